package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
)

// Exposure is the kind of object through which clients reach the server.
// +kubebuilder:validation:Enum=Route;Ingress;HTTPRoute;Service
type Exposure string

// The kinds of exposure.
const (
	ExposeRoute     Exposure = "Route"
	ExposeIngress   Exposure = "Ingress"
	ExposeHTTPRoute Exposure = "HTTPRoute"
	ExposeService   Exposure = "Service"
)

// Host is a DNS name.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$')",message="must be a lower-case DNS name, without a scheme, port or path"
type Host string

// Route adjusts the OpenShift Route.
// +kubebuilder:validation:XValidation:rule="!has(self.tlsSecretName) || has(self.host)",message="tlsSecretName needs the host that its certificate names"
type Route struct {
	// Host is the name that clients use. Omit it to let OpenShift choose one.
	// +optional
	Host Host `json:"host,omitempty"`

	// TLSSecretName names a kubernetes.io/tls Secret with the certificate for the host. The Route refers to it, and holds no key.
	// It needs OpenShift 4.19 or later.
	// +optional
	TLSSecretName ObjectName `json:"tlsSecretName,omitempty"`

	// TimeoutSeconds is how long the router waits for a silent call. The default is 300.
	// +kubebuilder:validation:Minimum=30
	// +kubebuilder:validation:Maximum=86400
	// +optional
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`

	// Labels are added to the Route, as a router shard may require.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations are added to the Route.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Ingress describes an Ingress that ends TLS.
type Ingress struct {
	// Host is the name that clients use.
	Host Host `json:"host"`

	// ClassName names the IngressClass. Omit it for the cluster's default.
	// +optional
	ClassName ObjectName `json:"className,omitempty"`

	// TLSSecretName names a kubernetes.io/tls Secret with the certificate for the host.
	// Omit it for the controller's default certificate, if it has one. OpenShift's own controller needs the Secret.
	// +optional
	TLSSecretName ObjectName `json:"tlsSecretName,omitempty"`

	// Annotations are added to the Ingress.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// HTTPRoute describes a Gateway API HTTPRoute.
type HTTPRoute struct {
	// Host is the name that clients use.
	Host Host `json:"host"`

	// Gateway is the Gateway to attach to. It ends TLS.
	Gateway Gateway `json:"gateway"`

	// TimeoutSeconds is how long the gateway lets a call take. The default is 300.
	// +kubebuilder:validation:Minimum=30
	// +kubebuilder:validation:Maximum=86400
	// +optional
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`

	// Annotations are added to the HTTPRoute.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Gateway refers to a Gateway.
type Gateway struct {
	// Name is the Gateway's name.
	Name ObjectName `json:"name"`

	// Namespace is the Gateway's namespace. Omit it for the resource's own.
	// +optional
	Namespace ObjectName `json:"namespace,omitempty"`

	// SectionName names one listener, which should be an HTTPS one. Omit it to attach to them all.
	// +optional
	SectionName ObjectName `json:"sectionName,omitempty"`
}

// Service adjusts the Service.
type Service struct {
	// Type is the Service's type. The default is ClusterIP.
	// +kubebuilder:validation:Enum=ClusterIP;NodePort;LoadBalancer
	// +optional
	Type corev1.ServiceType `json:"type,omitempty"`

	// TLSSecretName names a kubernetes.io/tls Secret with which the pods serve HTTPS themselves.
	// +optional
	TLSSecretName ObjectName `json:"tlsSecretName,omitempty"`

	// Annotations are added to the Service.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// NetworkPolicy limits connections to the pods. It does not limit those that they open.
type NetworkPolicy struct {
	// Enabled is true by default. False removes the NetworkPolicy.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// From lists who may reach the MCP port. With a Route they join OpenShift's routers, the host network and the pods of the namespace.
	// With any other exposure the port is open to all unless this is set.
	// +optional
	From []networkingv1.NetworkPolicyPeer `json:"from,omitempty"`

	// MetricsFrom lists who may reach the metrics port, besides the operator, OpenShift's monitoring and the namespace named monitoring.
	// +optional
	MetricsFrom []networkingv1.NetworkPolicyPeer `json:"metricsFrom,omitempty"`
}

// Monitoring adjusts the ServiceMonitor.
type Monitoring struct {
	// Enabled is true by default. False removes the ServiceMonitor.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// Labels are added to the ServiceMonitor, so that a Prometheus selects it.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
}
