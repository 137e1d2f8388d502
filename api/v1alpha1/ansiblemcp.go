package v1alpha1

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AnsibleMCP is an MCP endpoint for Ansible Automation Platform, AWX or an Ansible control node.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=ansiblemcps,shortName=amcp
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="Access",type=string,JSONPath=`.status.accessLevel`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="AAP",type=string,JSONPath=`.status.conditions[?(@.type=="AAPReachable")].reason`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.status.url`
// +kubebuilder:printcolumn:name="Tools",type=integer,JSONPath=`.status.toolCount`,priority=1
// +kubebuilder:printcolumn:name="Pods",type=integer,JSONPath=`.status.readyReplicas`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AnsibleMCP struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to serve, and how to run and expose it.
	// +required
	Spec AnsibleMCPSpec `json:"spec"`

	// Status says what is being served.
	// +optional
	Status AnsibleMCPStatus `json:"status,omitzero"`
}

// AnsibleMCPList is a list of AnsibleMCP.
// +kubebuilder:object:root=true
type AnsibleMCPList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AnsibleMCP `json:"items"`
}

// AnsibleMCPSpec is the server's settings, and how to run and expose the server.
// +kubebuilder:validation:XValidation:rule="has(self.aapURL) || has(self.controlNode)",message="set aapURL, or controlNode to serve Ansible modules alone"
// +kubebuilder:validation:XValidation:rule="has(self.aapURL) || !has(self.toolsets) || self.toolsets.all(t, t == 'modules')",message="every toolset but modules needs aapURL"
// +kubebuilder:validation:XValidation:rule="has(self.controlNode) || !has(self.toolsets) || !('modules' in self.toolsets)",message="the modules toolset needs controlNode"
// +kubebuilder:validation:XValidation:rule="!has(self.toolsets) || !('devtools' in self.toolsets)",message="the devtools toolset needs a workspace, which a pod does not have"
// +kubebuilder:validation:XValidation:rule="!has(self.route) || self.exposure == 'Route'",message="route needs exposure: Route"
// +kubebuilder:validation:XValidation:rule="has(self.ingress) == (self.exposure == 'Ingress')",message="set ingress and exposure: Ingress together"
// +kubebuilder:validation:XValidation:rule="has(self.httpRoute) == (self.exposure == 'HTTPRoute')",message="set httpRoute and exposure: HTTPRoute together"
// +kubebuilder:validation:XValidation:rule="!has(self.service) || !has(self.service.tlsSecretName) || self.exposure == 'Service'",message="service.tlsSecretName needs exposure: Service"
// +kubebuilder:validation:XValidation:rule="!has(self.service) || !has(self.service.type) || self.service.type != 'LoadBalancer' || self.exposure == 'Service'",message="service.type: LoadBalancer needs exposure: Service"
// +kubebuilder:validation:XValidation:rule="!has(self.caBundle) || !has(self.insecureSkipVerify) || !self.insecureSkipVerify",message="insecureSkipVerify would ignore caBundle: set one of them"
type AnsibleMCPSpec struct {
	Settings `json:",inline"`

	// Exposure says how clients reach the server: by an OpenShift Route, an Ingress, a Gateway API HTTPRoute, or the Service alone.
	// +kubebuilder:default=Route
	// +optional
	Exposure Exposure `json:"exposure,omitempty"`

	// Route adjusts the Route, which re-encrypts to the pods and redirects HTTP to HTTPS.
	// +optional
	Route *Route `json:"route,omitempty"`

	// Ingress describes the Ingress.
	// +optional
	Ingress *Ingress `json:"ingress,omitempty"`

	// HTTPRoute describes the HTTPRoute.
	// +optional
	HTTPRoute *HTTPRoute `json:"httpRoute,omitempty"`

	// Service adjusts the Service, which listens on port 3000.
	// +optional
	Service Service `json:"service,omitzero"`

	// NetworkPolicy says who may open connections to the pods.
	// +optional
	NetworkPolicy NetworkPolicy `json:"networkPolicy,omitzero"`

	// Monitoring adjusts the ServiceMonitor, which is made where the cluster has that API.
	// +optional
	Monitoring Monitoring `json:"monitoring,omitzero"`

	// CABundle names further certificate authorities to trust for AAP. The pods follow its changes without a restart.
	// +optional
	CABundle *CABundle `json:"caBundle,omitempty"`

	// ControlNode runs the server in an execution environment, and offers its modules and roles as tools.
	// +optional
	ControlNode *ControlNode `json:"controlNode,omitempty"`

	// Replicas is the number of pods. A control node runs one, and a second only while that is replaced.
	// +kubebuilder:default=2
	// +kubebuilder:validation:Minimum=0
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`

	// Image is the server's image. Omit it to run the image that came with the operator.
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	Image string `json:"image,omitempty"`

	// ImagePullPolicy says when the images are pulled.
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	// +optional
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`

	// ImagePullSecrets names the Secrets that hold registry credentials.
	// +listType=map
	// +listMapKey=name
	// +optional
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`

	// Resources replaces the default requests (50m CPU, 64Mi) and limit (512Mi); for a control node, 100m, 256Mi and 2Gi.
	// Go's memory limit follows the container's.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	// Env sets variables in the pods, such as OTEL_EXPORTER_OTLP_ENDPOINT. They win over the cluster's proxy settings.
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []corev1.EnvVar `json:"env,omitempty"`

	// PodLabels are added to the pods.
	// +kubebuilder:validation:XValidation:rule="['name', 'instance', 'managed-by'].all(k, !(('app.kubernetes.io/' + k) in self))",message="the operator sets app.kubernetes.io/name, instance and managed-by"
	// +optional
	PodLabels map[string]string `json:"podLabels,omitempty"`

	// PodAnnotations are added to the pods.
	// +optional
	PodAnnotations map[string]string `json:"podAnnotations,omitempty"`

	// NodeSelector keeps the pods to nodes with these labels.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// Tolerations let the pods run on tainted nodes.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// Affinity draws the pods to, or keeps them from, nodes and other pods.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// TopologySpreadConstraints replaces the default, which prefers different nodes.
	// A constraint without a labelSelector selects this resource's pods of one revision.
	// +optional
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`

	// PriorityClassName is the pods' priority class.
	// +optional
	PriorityClassName ObjectName `json:"priorityClassName,omitempty"`
}

// ObjectName is the name of another object.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
type ObjectName string

// DataKey is a key of a ConfigMap or Secret.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^\.?[-_a-zA-Z0-9][-._a-zA-Z0-9]*$`
type DataKey string

// CABundle is a file of PEM certificates in the resource's namespace.
// +kubebuilder:validation:XValidation:rule="has(self.configMapName) != has(self.secretName)",message="set either configMapName or secretName"
type CABundle struct {
	// ConfigMapName names the ConfigMap that holds the certificates.
	// +optional
	ConfigMapName ObjectName `json:"configMapName,omitempty"`

	// SecretName names the Secret that holds the certificates. No other key of it is mounted.
	// +optional
	SecretName ObjectName `json:"secretName,omitempty"`

	// Key is the key that holds the certificates. The default is ca.crt.
	// +optional
	Key DataKey `json:"key,omitempty"`
}

// KeyOrDefault stands in for a default in the schema, for which OpenShift's console would add a caBundle to every resource.
func (b CABundle) KeyOrDefault() string {
	return cmp.Or(string(b.Key), "ca.crt")
}

// ControlNode is an execution environment, with what Ansible needs to run in it.
type ControlNode struct {
	// Image is the execution environment. It needs ansible-core on its PATH.
	// +kubebuilder:validation:Pattern=`^\S+$`
	Image string `json:"image"`

	// ProfileConfigMapName names the ConfigMap that holds the profile, and any files beside it, such as an inventory.
	// A change to it replaces the pod.
	ProfileConfigMapName ObjectName `json:"profileConfigMapName"`

	// ProfileKey is the key of the profile in that ConfigMap. The default is profile.yml.
	// +optional
	ProfileKey DataKey `json:"profileKey,omitempty"`

	// TokensSecretName names the Secret of local tokens. Each key is a holder's name, and its value is the token.
	TokensSecretName ObjectName `json:"tokensSecretName"`

	// SecretNames lists Secrets, such as SSH keys and vault passwords, to mount at /etc/ansible-mcp/secrets/NAME.
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +optional
	SecretNames []ObjectName `json:"secretNames,omitempty"`

	// RunAsUser is the user ID for an image whose own user is root or a name. Omit it on OpenShift, which assigns one.
	// +kubebuilder:validation:Minimum=1
	// +optional
	RunAsUser *int64 `json:"runAsUser,omitempty"`
}

// ProfileKeyOrDefault stands in for a default in the schema, as CABundle.KeyOrDefault does.
func (n ControlNode) ProfileKeyOrDefault() string {
	return cmp.Or(string(n.ProfileKey), "profile.yml")
}
