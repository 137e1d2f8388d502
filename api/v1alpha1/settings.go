package v1alpha1

// AccessLevel says whether tools that change anything exist.
// +kubebuilder:validation:Enum=ReadOnly;ReadWrite
type AccessLevel string

// The access levels.
const (
	ReadOnly  AccessLevel = "ReadOnly"
	ReadWrite AccessLevel = "ReadWrite"
)

// Approval says which calls a person must confirm.
// +kubebuilder:validation:Enum=None;Destructive;Writes
type Approval string

// The approval modes.
const (
	ApproveNone        Approval = "None"
	ApproveDestructive Approval = "Destructive"
	ApproveWrites      Approval = "Writes"
)

// Toolset names a built-in group of tools.
// +kubebuilder:validation:Enum=job_management;inventory_management;system_monitoring;user_management;security_compliance;platform_configuration;content_discovery;event_management;self_service;troubleshooting;modules;devtools
type Toolset string

// Settings is the server's part of the spec, and the whole of its config file.
// A running server applies a change to any of them without a restart.
type Settings struct {
	// AAPURL is the address of the AAP gateway or of AWX, with its path prefix if it has one.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && url(self).getScheme() in ['https', 'http'] && size(url(self).getHostname()) > 0",message="must be a URL that starts with https:// or http://"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^[^/]*//[^/]*@')",message="must not hold a user name or password"
	// +kubebuilder:validation:XValidation:rule="!self.matches('[?#]')",message="must not have a query or fragment"
	// +optional
	AAPURL string `json:"aapURL,omitempty"`

	// InsecureSkipVerify accepts any certificate from AAP. Prefer a CA bundle.
	// +optional
	InsecureSkipVerify bool `json:"insecureSkipVerify,omitempty"`

	// Enabled switches the MCP endpoints on. When false they answer 404, and the web page stays up.
	// +kubebuilder:default=true
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// AccessLevel is ReadOnly, where no tool that changes anything is listed or callable, or ReadWrite.
	// +kubebuilder:default=ReadOnly
	// +optional
	AccessLevel AccessLevel `json:"accessLevel,omitempty"`

	// Toolsets lists the toolsets to serve. Omit it to serve them all.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +nullable
	// +optional
	Toolsets []Toolset `json:"toolsets,omitempty"`

	// CustomToolsets regroups enabled tools under endpoints of their own. It enables no tool.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	CustomToolsets map[string][]string `json:"customToolsets,omitempty"`

	// DeniedTools removes these tools, and every other tool that performs the same operation.
	// +kubebuilder:validation:items:MinLength=1
	// +optional
	DeniedTools []string `json:"deniedTools,omitempty"`

	// TemplateLabels hides every template that has none of these labels, with its jobs, output and schedules.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:items:MinLength=1
	// +nullable
	// +optional
	TemplateLabels []string `json:"templateLabels,omitempty"`

	// Allow says which AAP users may connect. Omit it to let every AAP user in.
	// +nullable
	// +optional
	Allow *Allow `json:"allow,omitempty"`

	// Approval makes a person confirm Destructive calls or all Writes in their client.
	// +kubebuilder:default=None
	// +optional
	Approval Approval `json:"approval,omitempty"`

	// Redaction keeps secrets out of results.
	// +optional
	Redaction *Redaction `json:"redaction,omitempty"`

	// RateLimit is how many requests a second one user may send to one replica. The default is 50.
	// 0 lifts this limit and the limit on concurrent requests.
	// +kubebuilder:validation:Minimum=0
	// +optional
	RateLimit *int32 `json:"rateLimit,omitempty"`

	// DefaultPageSize is the number of rows in a list when the caller names none. The default is 25.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=200
	// +optional
	DefaultPageSize int32 `json:"defaultPageSize,omitempty"`

	// PublicURL is the address at which clients reach the server, without /mcp.
	// The operator fills in the address of the Route, Ingress or HTTPRoute.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && url(self).getScheme() in ['https', 'http'] && size(url(self).getHostname()) > 0",message="must be a URL that starts with https:// or http://"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^[^/]*//[^/]*@')",message="must not hold a user name or password"
	// +kubebuilder:validation:XValidation:rule="!self.matches('[?#]')",message="must not have a query or fragment"
	// +optional
	PublicURL string `json:"publicURL,omitempty"`

	// AllowedOrigins lists the web origins, other than the server's own, whose pages may call it.
	// +kubebuilder:validation:items:MinLength=1
	// +optional
	AllowedOrigins []string `json:"allowedOrigins,omitempty"`

	// OAuth points clients that have no token at AAP's authorization server, where AAP has one. The default is true.
	// +optional
	OAuth *bool `json:"oauth,omitempty"`
}

// Allow admits a user who matches any entry.
// +kubebuilder:validation:MinProperties=1
type Allow struct {
	// Users lists AAP user names.
	// +kubebuilder:validation:MinItems=1
	// +optional
	Users []string `json:"users,omitempty"`

	// Teams lists teams as Organization/Team.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:items:Pattern=`^.+/.+$`
	// +optional
	Teams []string `json:"teams,omitempty"`

	// Organizations lists organizations by name.
	// +kubebuilder:validation:MinItems=1
	// +optional
	Organizations []string `json:"organizations,omitempty"`
}

// Redaction replaces secrets in results, errors and logs with a marker.
type Redaction struct {
	// Enabled is true by default. False gives AAP's data as it is.
	// +kubebuilder:default=true
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// ExtraKeys lists further key names whose values are secret.
	// +kubebuilder:validation:items:MinLength=1
	// +optional
	ExtraKeys []string `json:"extraKeys,omitempty"`
}
