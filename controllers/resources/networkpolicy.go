package resources

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// NetworkPolicy limits who connects to the pods.
func (s Server) NetworkPolicy() Optional {
	return Optional{&networkingv1.NetworkPolicy{
		ObjectMeta: s.objectMeta(""),
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: *s.labelSelector(),
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
			Ingress:     []networkingv1.NetworkPolicyIngressRule{admit(mcpPort, s.clients()), admit(metricsPort, s.observers())},
		},
	}, ptr.Deref(s.Spec.NetworkPolicy.Enabled, true)}
}

// clients is empty, which admits all, where nothing tells in which namespace the proxy runs.
func (s Server) clients() []networkingv1.NetworkPolicyPeer {
	if !s.hasRoute() {
		return s.Spec.NetworkPolicy.From
	}
	return slices.Concat([]networkingv1.NetworkPolicyPeer{
		namespacesWith("policy-group.network.openshift.io/ingress", ""),
		// Routers on the host network have the label above only if the default router is one of them.
		namespacesWith("policy-group.network.openshift.io/host-network", ""),
		{PodSelector: &metav1.LabelSelector{}},
	}, s.Spec.NetworkPolicy.From)
}

func (s Server) observers() []networkingv1.NetworkPolicyPeer {
	operator := networkingv1.NetworkPolicyPeer{NamespaceSelector: &metav1.LabelSelector{}}
	if s.Cluster.OperatorNamespace != "" {
		operator = namespacesWith(corev1.LabelMetadataName, s.Cluster.OperatorNamespace)
	}
	operator.PodSelector = &metav1.LabelSelector{MatchLabels: map[string]string{nameLabel: Operator}}
	return slices.Concat([]networkingv1.NetworkPolicyPeer{
		operator,
		namespacesWith("network.openshift.io/policy-group", "monitoring"),
		namespacesWith(corev1.LabelMetadataName, "monitoring"),
	}, s.Spec.NetworkPolicy.MetricsFrom)
}

func namespacesWith(label, value string) networkingv1.NetworkPolicyPeer {
	return networkingv1.NetworkPolicyPeer{NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{label: value}}}
}

func admit(port int32, peers []networkingv1.NetworkPolicyPeer) networkingv1.NetworkPolicyIngressRule {
	return networkingv1.NetworkPolicyIngressRule{
		Ports: []networkingv1.NetworkPolicyPort{{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(port))}},
		From:  peers,
	}
}
