package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AnsibleMCPStatus is what the operator sees, and what the pods say of themselves.
type AnsibleMCPStatus struct {
	// ObservedGeneration is the latest generation that the operator has applied, or found that it cannot apply.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// URL is the MCP endpoint with every enabled tool. The web page is at / on the same host.
	// +optional
	URL string `json:"url,omitempty"`

	// Endpoints lists the URL of every MCP endpoint.
	// +optional
	Endpoints []string `json:"endpoints,omitempty"`

	// AccessLevel is the level in force: ReadWrite as long as any pod allows writes.
	// +optional
	AccessLevel AccessLevel `json:"accessLevel,omitempty"`

	// ToolCount is the number of tools on offer.
	// +optional
	ToolCount int32 `json:"toolCount,omitempty"`

	// AAPProduct says what the pods found at aapURL.
	// +optional
	AAPProduct string `json:"aapProduct,omitempty"`

	// AAPVersion is that product's version.
	// +optional
	AAPVersion string `json:"aapVersion,omitempty"`

	// Replicas is the number of pods.
	// +optional
	Replicas int32 `json:"replicas"`

	// ReadyReplicas is the number of pods that take requests.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`

	// Selector selects the pods, for an autoscaler.
	// +optional
	Selector string `json:"selector,omitempty"`

	// Conditions name the cause of anything that is wrong.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// The types of condition. True is the good state of each, and Unknown means that work is under way.
const (
	// ConditionReady sums up the five that follow it.
	ConditionReady              = "Ready"
	ConditionReferencesResolved = "ReferencesResolved"
	ConditionApplied            = "Applied"
	ConditionDeployed           = "Deployed"
	ConditionSettingsLoaded     = "SettingsLoaded"
	ConditionExposed            = "Exposed"

	ConditionAAPReachable        = "AAPReachable"
	ConditionCertificateVerified = "CertificateVerified"
	ConditionMonitored           = "Monitored"
)

// The reasons of conditions. AAPReachable also has the reasons of an AAPReport.
const (
	ReasonServing     = "Serving"
	ReasonSwitchedOff = "SwitchedOff"

	ReasonResolved         = "Resolved"
	ReasonSecretMissing    = "SecretMissing"
	ReasonConfigMapMissing = "ConfigMapMissing"
	ReasonKeyMissing       = "KeyMissing"

	ReasonApplied          = "Applied"
	ReasonBlankRestriction = "BlankRestriction"
	ReasonNameConflict     = "NameConflict"
	ReasonObjectRefused    = "ObjectRefused"
	ReasonImageNotSet      = "ImageNotSet"
	ReasonAPIError         = "APIError"

	ReasonRolledOut                 = "RolledOut"
	ReasonRollingOut                = "RollingOut"
	ReasonServingCertificatePending = "ServingCertificatePending"
	ReasonImageNotPulled            = "ImageNotPulled"
	ReasonContainerNotStarted       = "ContainerNotStarted"
	ReasonCrashing                  = "Crashing"
	ReasonUnschedulable             = "Unschedulable"
	ReasonPodsRefused               = "PodsRefused"
	ReasonRolloutStalled            = "RolloutStalled"
	ReasonScaledToZero              = "ScaledToZero"

	ReasonLoaded             = "Loaded"
	ReasonLoading            = "Loading"
	ReasonWaitingForPods     = "WaitingForPods"
	ReasonPodNotAnswering    = "PodNotAnswering"
	ReasonSettingsRejected   = "SettingsRejected"
	ReasonFileRejected       = "FileRejected"
	ReasonSettingsOverridden = "SettingsOverridden"

	ReasonExposed                   = "Exposed"
	ReasonAddressPending            = "AddressPending"
	ReasonRouteNotAdmitted          = "RouteNotAdmitted"
	ReasonServingCertificateRefused = "ServingCertificateRefused"
	ReasonHTTPRouteNotAccepted      = "HTTPRouteNotAccepted"
	ReasonAPIMissing                = "APIMissing"

	ReasonVerificationOn      = "VerificationOn"
	ReasonVerificationSkipped = "VerificationSkipped"
	ReasonPlainHTTP           = "PlainHTTP"
)
