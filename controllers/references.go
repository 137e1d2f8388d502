package controllers

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
)

// reference is a Secret or ConfigMap that a field of the spec names, with the keys that it must have.
type reference struct {
	field  string
	name   v1alpha1.ObjectName
	object client.Object
	keys   []string
}

func referencesOf(spec v1alpha1.AnsibleMCPSpec, profile *corev1.ConfigMap) []reference {
	keyPair := []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey}
	all := []reference{{"service.tlsSecretName", spec.Service.TLSSecretName, &corev1.Secret{}, keyPair}}
	if spec.Route != nil {
		all = append(all, reference{"route.tlsSecretName", spec.Route.TLSSecretName, &corev1.Secret{}, keyPair})
	}
	if spec.Ingress != nil {
		all = append(all, reference{"ingress.tlsSecretName", spec.Ingress.TLSSecretName, &corev1.Secret{}, keyPair})
	}
	if bundle := spec.CABundle; bundle != nil {
		all = append(all,
			reference{"caBundle.configMapName", bundle.ConfigMapName, &corev1.ConfigMap{}, []string{bundle.KeyOrDefault()}},
			reference{"caBundle.secretName", bundle.SecretName, &corev1.Secret{}, []string{bundle.KeyOrDefault()}})
	}
	if node := spec.ControlNode; node != nil {
		all = append(all,
			reference{"controlNode.profileConfigMapName", node.ProfileConfigMapName, profile, []string{node.ProfileKeyOrDefault()}},
			reference{"controlNode.tokensSecretName", node.TokensSecretName, &corev1.Secret{}, nil})
		for _, name := range node.SecretNames {
			all = append(all, reference{"controlNode.secretNames", name, &corev1.Secret{}, nil})
		}
	}
	return slices.DeleteFunc(all, func(r reference) bool { return r.name == "" })
}

// checkReferences also returns the content of a control node's profile.
// It reads from the API server, since to watch these objects would be to watch all of their kind.
func (p *pass) checkReferences(ctx context.Context) (verdict, []byte, error) {
	profile := &corev1.ConfigMap{}
	verdicts := []verdict{good(v1alpha1.ReasonResolved, "Every Secret and ConfigMap that the spec names exists.")}
	for _, ref := range referencesOf(p.server.Spec, profile) {
		err := p.live.Get(ctx, client.ObjectKey{Namespace: p.server.Namespace, Name: string(ref.name)}, ref.object)
		if client.IgnoreNotFound(err) != nil {
			return verdict{}, nil, fmt.Errorf("read %s, which spec.%s names: %w", ref.name, ref.field, err)
		}
		verdicts = append(verdicts, ref.judge(!apierrors.IsNotFound(err)))
	}
	content, err := json.Marshal([]any{profile.Data, profile.BinaryData})
	return worst(verdicts...), content, err
}

func (r reference) judge(exists bool) verdict {
	var kind, missing string
	var keys []string
	switch object := r.object.(type) {
	case *corev1.Secret:
		kind, missing, keys = "Secret", v1alpha1.ReasonSecretMissing, slices.Sorted(maps.Keys(object.Data))
	case *corev1.ConfigMap:
		kind, missing = "ConfigMap", v1alpha1.ReasonConfigMapMissing
		keys = slices.Concat(slices.Sorted(maps.Keys(object.Data)), slices.Sorted(maps.Keys(object.BinaryData)))
	}
	if !exists {
		return failed(missing, "%s %s, which spec.%s names, does not exist.", kind, r.name, r.field)
	}
	for _, key := range r.keys {
		if !slices.Contains(keys, key) {
			return failed(v1alpha1.ReasonKeyMissing, "%s %s, which spec.%s names, has no key %s. It has %q.", kind, r.name, r.field, key, keys)
		}
	}
	return good(v1alpha1.ReasonResolved, "%s %s exists.", kind, r.name)
}
