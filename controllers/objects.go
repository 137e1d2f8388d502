package controllers

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	routev1 "github.com/openshift/api/route/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/controllers/resources"
)

// stall is an error that trying again does not mend.
type stall struct{ reason, message string }

func (s *stall) Error() string { return s.message }

// judgeApply turns the outcome of applyAll into a verdict, and hands back an error that is worth another try.
func judgeApply(err error) (verdict, error) {
	if stalled, ok := errors.AsType[*stall](err); ok {
		return failed(stalled.reason, "%s", stalled.message), nil
	}
	switch {
	case err == nil:
		return good(v1alpha1.ReasonApplied, "Every object matches the spec."), nil
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsForbidden(err), breaksSchema(err):
		return failed(v1alpha1.ReasonObjectRefused, "%v", err), nil
	default:
		return failed(v1alpha1.ReasonAPIError, "%v", err), err
	}
}

// breaksSchema knows the refusal of an unknown field or a duplicate list key, which server-side apply sends as a bare status 500.
func breaksSchema(err error) bool {
	return strings.Contains(err.Error(), "failed to create typed patch object")
}

// applyAll stops at the first failure, so that nothing mounts or exposes a stranger's object.
// What narrows access therefore comes first: the settings, and the removal of what is no longer wanted.
func (p *pass) applyAll(ctx context.Context, profile []byte) error {
	if blank := p.server.BlankRestrictions(); len(blank) > 0 {
		return &stall{v1alpha1.ReasonBlankRestriction, "Nothing was changed, because spec." + blank[0] +
			" has no value. Give it entries, or delete the key to lift the restriction, and apply the resource again."}
	}
	guards, fronts := p.optionalObjects()
	if err := errors.Join(p.applySettings(ctx), p.removeUnwanted(ctx, slices.Concat(guards, fronts))); err != nil {
		return err
	}
	if err := p.applyWanted(ctx, guards); err != nil {
		return err
	}
	if err := p.applyWorkload(ctx, profile); err != nil {
		return err
	}
	if err := p.dropCustomHost(ctx); err != nil {
		return err
	}
	if err := p.applyWanted(ctx, fronts); err != nil {
		return err
	}
	if err := p.applySettings(ctx); err != nil { // a new Route may have come with its host
		return err
	}
	return p.checkRouteCertificate(ctx)
}

// optionalObjects returns those that protect the pods and those that lead to them, of the kinds that the cluster knows.
func (p *pass) optionalObjects() (guards, fronts []resources.Optional) {
	s := p.server
	guards = []resources.Optional{s.NetworkPolicy(), s.DisruptionBudget()}
	fronts = []resources.Optional{s.RouterRole(), s.RouterRoleBinding(), s.Ingress()}
	if s.Cluster.Routes {
		fronts = append(fronts, s.Route())
	}
	if s.Cluster.HTTPRoutes {
		fronts = append(fronts, s.HTTPRoute())
	}
	fronts = append(fronts, s.MetricsService())
	if s.Cluster.ServiceMonitors {
		fronts = append(fronts, s.ServiceMonitor())
	}
	return guards, fronts
}

func (p *pass) applyWanted(ctx context.Context, objects []resources.Optional) error {
	for _, optional := range objects {
		if !optional.Wanted {
			continue
		}
		if err := p.apply(ctx, optional.Object); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) removeUnwanted(ctx context.Context, objects []resources.Optional) (err error) {
	for _, optional := range objects {
		if !optional.Wanted {
			err = errors.Join(err, p.remove(ctx, optional.Object))
		}
	}
	return err
}

func (p *pass) applySettings(ctx context.Context) error {
	address, _, err := p.exposure(ctx)
	if err != nil {
		return err
	}
	if p.server.Spec.Exposure == v1alpha1.ExposeService {
		address = "" // a Service has many addresses, and the server goes by the one that the client used
	}
	settings, err := p.server.Settings(address)
	if err != nil {
		return err
	}
	if err := p.apply(ctx, settings); err != nil {
		return err
	}
	p.settingsHash = v1alpha1.SettingsHash([]byte(settings.Data[resources.SettingsKey]))
	return nil
}

func (p *pass) applyWorkload(ctx context.Context, profile []byte) (err error) {
	if p.server.Image() == "" {
		return &stall{v1alpha1.ReasonImageNotSet, "Set spec.image, or RELATED_IMAGE_SERVER in the operator's environment."}
	}
	inputs := resources.PodInputs{Profile: profile}
	if inputs.SigningKey, err = p.applySigningKey(ctx); err != nil {
		return err
	}
	if inputs.ClusterTrust, err = p.applyClusterTrust(ctx); err != nil {
		return err
	}
	for _, object := range []client.Object{p.server.Service(), p.server.Deployment(inputs)} {
		if err := p.apply(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) applySigningKey(ctx context.Context) ([]byte, error) {
	secret, err := owned(ctx, p, p.server.SigningKey(nil))
	if err != nil {
		return nil, err
	}
	key := []byte(rand.Text() + rand.Text())
	if secret != nil && len(secret.Data[resources.SigningKeyKey]) >= resources.SigningKeySize {
		key = secret.Data[resources.SigningKeyKey]
	}
	return key, p.apply(ctx, p.server.SigningKey(key))
}

// applyClusterTrust says whether the bundle has arrived. Pods do not wait for it, since not every cluster with Routes injects one.
func (p *pass) applyClusterTrust(ctx context.Context) (injected bool, err error) {
	if !p.server.Cluster.Routes {
		return false, nil
	}
	if err := p.apply(ctx, p.server.ClusterTrust()); err != nil {
		return false, err
	}
	trust, err := owned(ctx, p, p.server.ClusterTrust())
	if trust != nil {
		_, injected = trust.Data[resources.ClusterTrustKey]
	}
	return injected, err
}

// dropCustomHost deletes a Route whose host has left the spec, since OpenShift ignores an update that clears a host.
func (p *pass) dropCustomHost(ctx context.Context) error {
	route := p.server.Route()
	desired := route.Object.(*routev1.Route)
	if !route.Wanted || desired.Spec.Host != "" {
		return nil
	}
	live, err := owned(ctx, p, desired)
	if live == nil || live.Annotations[resources.CustomHostAnnotation] == "" {
		return err
	}
	return p.remove(ctx, live)
}

// checkRouteCertificate notices what OpenShift does in silence while the feature is off: the router then serves its own certificate.
func (p *pass) checkRouteCertificate(ctx context.Context) error {
	route := p.server.Route()
	desired := route.Object.(*routev1.Route)
	if !route.Wanted || desired.Spec.TLS.ExternalCertificate == nil {
		return nil
	}
	live, err := owned(ctx, p, desired)
	if live == nil || live.Spec.TLS != nil && live.Spec.TLS.ExternalCertificate != nil {
		return err
	}
	return &stall{v1alpha1.ReasonObjectRefused, "This cluster drops the Route's externalCertificate. spec.route.tlsSecretName needs OpenShift 4.19 or later."}
}
