package controllers

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/controllers/resources"
)

// observe builds the status from the objects and from what the pods say.
func (p *pass) observe(ctx context.Context, references, applied verdict) (status v1alpha1.AnsibleMCPStatus, err error) {
	address, exposed, err := p.exposure(ctx)
	if err != nil {
		return status, err
	}
	deployment, err := owned(ctx, p, p.server.Deployment(resources.PodInputs{}))
	if err != nil {
		return status, err
	}
	pods, err := p.listPods(ctx)
	if err != nil {
		return status, err
	}
	deployed, err := p.judgeRollout(ctx, deployment, pods)
	if err != nil {
		return status, err
	}
	answers := p.askPods(ctx, pods)
	if err := p.refreshPods(ctx, answers); err != nil {
		return status, err
	}

	status = describe(v1alpha1.ServerAddress(cmp.Or(p.server.Spec.PublicURL, address)), answers)
	status.ObservedGeneration = p.server.Status.ObservedGeneration
	status.Selector = labels.FormatLabels(p.server.Selector())
	if deployment != nil {
		status.Replicas, status.ReadyReplicas = deployment.Status.Replicas, deployment.Status.ReadyReplicas
	}
	status.Conditions = slices.Clone(p.server.Status.Conditions)
	loaded := p.judgeSettings(answers)
	p.setCondition(&status, v1alpha1.ConditionReady, p.judgeReady(references, applied, deployed, loaded, exposed))
	p.setCondition(&status, v1alpha1.ConditionReferencesResolved, references)
	p.setCondition(&status, v1alpha1.ConditionApplied, applied)
	p.setCondition(&status, v1alpha1.ConditionDeployed, deployed)
	p.setCondition(&status, v1alpha1.ConditionSettingsLoaded, loaded)
	p.setCondition(&status, v1alpha1.ConditionExposed, exposed)
	p.setCondition(&status, v1alpha1.ConditionAAPReachable, p.judgeAAP(answers, loaded))
	p.setCondition(&status, v1alpha1.ConditionCertificateVerified, judgeVerification(p.server.Spec.Settings))
	p.setCondition(&status, v1alpha1.ConditionMonitored, p.judgeMonitoring(applied))
	return status, nil
}

// describe goes by the pod that allows the most, so that the status never looks safer than the endpoint is.
func describe(address string, answers []answer) (status v1alpha1.AnsibleMCPStatus) {
	var paths []string
	for _, a := range answers {
		if a.err != nil {
			continue
		}
		if a.AccessLevel == v1alpha1.ReadWrite {
			status.AccessLevel = v1alpha1.ReadWrite
		}
		status.AccessLevel = cmp.Or(status.AccessLevel, v1alpha1.ReadOnly)
		status.ToolCount = max(status.ToolCount, a.ToolCount)
		paths = append(paths, a.Endpoints...)
		if a.AAP != nil && a.AAP.Product != "" {
			status.AAPProduct, status.AAPVersion = a.AAP.Product, a.AAP.Version
		}
	}
	if address != "" {
		status.URL = address + "/mcp"
		slices.Sort(paths)
		for _, path := range slices.Compact(paths) {
			status.Endpoints = append(status.Endpoints, address+path)
		}
	}
	return status
}

func (p *pass) judgeReady(parts ...verdict) verdict {
	switch cause := worst(parts...); {
	case cause.status != metav1.ConditionTrue:
		cause.status = metav1.ConditionFalse
		return cause
	case !ptr.Deref(p.server.Spec.Enabled, true):
		return good(v1alpha1.ReasonSwitchedOff, "spec.enabled is false: every pod answers 404 on its MCP endpoints.")
	default:
		return good(v1alpha1.ReasonServing, "Every pod serves this generation.")
	}
}

func judgeVerification(settings v1alpha1.Settings) verdict {
	switch {
	case settings.AAPURL == "":
		return verdict{}
	case strings.HasPrefix(strings.ToLower(settings.AAPURL), "http:"):
		return failed(v1alpha1.ReasonPlainHTTP, "spec.aapURL is not HTTPS, so tokens travel to AAP in the clear.")
	case settings.InsecureSkipVerify:
		return failed(v1alpha1.ReasonVerificationSkipped, "spec.insecureSkipVerify is set, so tokens go to whoever answers at AAP's address.")
	default:
		return good(v1alpha1.ReasonVerificationOn, "The pods check AAP's certificate.")
	}
}

func (p *pass) judgeMonitoring(applied verdict) verdict {
	switch {
	case !p.server.WantsMonitoring():
		return verdict{}
	case !p.server.Cluster.ServiceMonitors:
		return failed(v1alpha1.ReasonAPIMissing, "This cluster has no ServiceMonitor API. The pods still serve /metrics.")
	case applied.status != metav1.ConditionTrue:
		return applied
	default:
		return good(v1alpha1.ReasonApplied, "A ServiceMonitor selects the pods.")
	}
}

func (p *pass) setCondition(status *v1alpha1.AnsibleMCPStatus, conditionType string, v verdict) {
	if v == (verdict{}) {
		meta.RemoveStatusCondition(&status.Conditions, conditionType)
		return
	}
	meta.SetStatusCondition(&status.Conditions, metav1.Condition{
		Type: conditionType, Status: v.status, Reason: v.reason, Message: v.message, ObservedGeneration: p.server.Generation,
	})
}

// publish writes the status if it has changed, and tells of the changes in Events.
func (p *pass) publish(ctx context.Context, status v1alpha1.AnsibleMCPStatus) error {
	before := p.server.Status
	if equality.Semantic.DeepEqual(before, status) {
		return nil
	}
	mcp := p.server.DeepCopy()
	mcp.Status = *status.DeepCopy()
	if err := p.client.Status().Update(ctx, mcp); apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil // the newer version brings another pass
	} else if err != nil {
		return fmt.Errorf("write the status: %w", err)
	}

	for _, now := range status.Conditions {
		if was := meta.FindStatusCondition(before.Conditions, now.Type); isNews(was, now) {
			p.recorder.Eventf(mcp, nil, eventType(now, status), now.Reason, now.Type, "%s", now.Message)
		}
	}
	if before.AccessLevel != status.AccessLevel && status.AccessLevel != "" {
		p.recorder.Eventf(mcp, nil, corev1.EventTypeNormal, string(status.AccessLevel), "AccessLevel", "The access level in force is %s.", status.AccessLevel)
	}
	return nil
}

// isNews leaves out the conditions that Ready speaks for, waits that Ready tells of, and a first verdict that all is well.
func isNews(was *metav1.Condition, now metav1.Condition) bool {
	if was != nil && was.Reason == now.Reason {
		return false
	}
	switch now.Type {
	case v1alpha1.ConditionReady:
		return true
	case v1alpha1.ConditionAAPReachable, v1alpha1.ConditionCertificateVerified:
		return now.Status == metav1.ConditionFalse || now.Status == metav1.ConditionTrue && was != nil && was.Status == metav1.ConditionFalse
	default:
		return false
	}
}

// eventType warns of a fault, and not of a resource that is only on its way to Ready.
func eventType(condition metav1.Condition, status v1alpha1.AnsibleMCPStatus) string {
	isFault := func(c metav1.Condition) bool {
		return c.Type != v1alpha1.ConditionReady && c.Reason == condition.Reason && c.Status == metav1.ConditionFalse
	}
	if slices.ContainsFunc(status.Conditions, isFault) {
		return corev1.EventTypeWarning
	}
	return corev1.EventTypeNormal
}
