package resources

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	// A pod keeps serving this long after it is told to stop, so that routers drop it first. OpenShift's reloads every 5 s.
	shutdownDelaySeconds = 10
	// The server then drains for 30 s at most.
	gracePeriodSeconds = shutdownDelaySeconds + 35
)

// PodInputs is what the pods depend on that lives in other objects.
type PodInputs struct {
	// SigningKey and Profile are read once by a starting server, so a change to either replaces the pods.
	SigningKey, Profile []byte
	// ClusterTrust says that OpenShift has filled the ConfigMap of that name.
	ClusterTrust bool
}

// Image is the server's image. It is empty if neither the resource nor the operator names one.
func (s Server) Image() string {
	return cmp.Or(s.Spec.Image, s.Cluster.Image)
}

// Deployment runs the server. No setting appears in it, so a change of settings restarts nothing.
func (s Server) Deployment(inputs PodInputs) *appsv1.Deployment {
	pod := s.pod(inputs)
	encoded, _ := json.Marshal(pod) // plain values always encode
	return &appsv1.Deployment{
		ObjectMeta: s.objectMeta(""),
		Spec: appsv1.DeploymentSpec{
			Replicas:             new(s.Replicas()),
			Selector:             s.labelSelector(),
			RevisionHistoryLimit: new(int32(2)),
			Strategy: appsv1.DeploymentStrategy{
				Type: appsv1.RollingUpdateDeploymentStrategyType,
				RollingUpdate: &appsv1.RollingUpdateDeployment{
					MaxUnavailable: new(intstr.FromInt32(0)),
					MaxSurge:       new(intstr.FromString("25%")),
				},
			},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{
					Labels: merged(s.Spec.PodLabels, s.Selector()),
					Annotations: merged(s.Spec.PodAnnotations, map[string]string{
						OwnerAnnotation:  s.Name,
						InputsAnnotation: digest(slices.Concat(encoded, inputs.SigningKey, inputs.Profile)),
					}),
				},
				Spec: pod,
			},
		},
	}
}

// pod leaves the user and group unset: OpenShift assigns them, and refuses others.
func (s Server) pod(inputs PodInputs) corev1.PodSpec {
	pod := podBuilder{
		spec: corev1.PodSpec{
			AutomountServiceAccountToken:  new(false),
			EnableServiceLinks:            new(false),
			TerminationGracePeriodSeconds: new(int64(gracePeriodSeconds)),
			SecurityContext: &corev1.PodSecurityContext{
				RunAsNonRoot:   new(true),
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			ImagePullSecrets:          s.Spec.ImagePullSecrets,
			NodeSelector:              s.Spec.NodeSelector,
			Tolerations:               s.Spec.Tolerations,
			Affinity:                  s.Spec.Affinity,
			TopologySpreadConstraints: s.topologySpread(),
			PriorityClassName:         string(s.Spec.PriorityClassName),
		},
		server: s.serverContainer(),
	}
	pod.flag("config", path.Join(pod.mount("settings", configMapVolume(s.objectName(""))), SettingsKey))
	pod.flag("signing-key", path.Join(pod.mount("signing-key", secretVolume(s.objectName(""))), SigningKeyKey))
	if name := s.servingSecretName(); name != "" {
		folder := pod.mount("tls", secretVolume(name))
		pod.flag("tls-cert", path.Join(folder, corev1.TLSCertKey))
		pod.flag("tls-key", path.Join(folder, corev1.TLSPrivateKeyKey))
	}
	if inputs.ClusterTrust {
		pod.flag("ca-bundle", path.Join(pod.mount("cluster-ca", configMapVolume(s.objectName(clusterTrustSuffix))), ClusterTrustKey))
	}
	if bundle := s.Spec.CABundle; bundle != nil {
		key := bundle.KeyOrDefault()
		volume := configMapVolume(string(bundle.ConfigMapName), key)
		if bundle.SecretName != "" {
			volume = secretVolume(string(bundle.SecretName), key)
		}
		pod.flag("ca-bundle", path.Join(pod.mount("ca", volume), key))
	}
	if s.Spec.ControlNode != nil {
		s.addControlNode(&pod)
	}
	pod.setEnv(s.Spec.Env...)
	pod.spec.Containers = []corev1.Container{pod.server}
	return pod.spec
}

func (s Server) serverContainer() corev1.Container {
	service := s.objectName("")
	server := s.container("server", s.Image())
	server.Args = []string{
		"serve",
		"--managed-by=" + s.Namespace + "/" + s.Name,
		fmt.Sprintf("--listen=:%d", mcpPort),
		fmt.Sprintf("--metrics-listen=:%d", metricsPort),
		fmt.Sprintf("--shutdown-delay=%ds", shutdownDelaySeconds),
		// A mesh's sidecar connects over loopback, where the server checks the Host header.
		fmt.Sprintf("--allowed-hosts=%s,%[1]s.%s,%s,%[3]s.cluster.local", service, s.Namespace, s.ServiceHost()),
	}
	server.Ports = []corev1.ContainerPort{
		{Name: mcpPortName, ContainerPort: mcpPort, Protocol: corev1.ProtocolTCP},
		{Name: MetricsPortName, ContainerPort: metricsPort, Protocol: corev1.ProtocolTCP},
	}
	server.StartupProbe = probe("/healthz", 1, 300)
	server.ReadinessProbe = probe("/readyz", 5, 3)
	server.LivenessProbe = probe("/healthz", 10, 6)
	server.Env = slices.Concat(s.Cluster.Proxy, s.goMemoryLimit())
	return server
}

func (s Server) container(name, image string) corev1.Container {
	return corev1.Container{
		Name:            name,
		Image:           image,
		ImagePullPolicy: s.Spec.ImagePullPolicy,
		Resources:       s.resources(),
		// This is how the last words of a server that cannot start reach the resource's status.
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			ReadOnlyRootFilesystem:   new(true),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
}

func probe(path string, periodSeconds, failures int32) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:     corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromString(MetricsPortName)}},
		PeriodSeconds:    periodSeconds,
		TimeoutSeconds:   3,
		FailureThreshold: failures,
	}
}

func (s Server) resources() corev1.ResourceRequirements {
	if s.Spec.Resources != nil {
		return *s.Spec.Resources
	}
	cpu, memory, limit := "50m", "64Mi", "512Mi"
	if s.Spec.ControlNode != nil {
		cpu, memory, limit = "100m", "256Mi", "2Gi"
	}
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(limit)},
	}
}

func (s Server) goMemoryLimit() []corev1.EnvVar {
	limit, limited := s.resources().Limits[corev1.ResourceMemory]
	if !limited || limit.IsZero() {
		return nil
	}
	share := limit.Value() / 10 * 9
	if s.Spec.ControlNode != nil {
		share = limit.Value() / 4 // the rest is for Ansible's processes
	}
	return []corev1.EnvVar{{Name: "GOMEMLIMIT", Value: strconv.FormatInt(share, 10)}}
}

func (s Server) topologySpread() []corev1.TopologySpreadConstraint {
	constraints := slices.Clone(s.Spec.TopologySpreadConstraints)
	if len(constraints) == 0 {
		constraints = []corev1.TopologySpreadConstraint{{MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.ScheduleAnyway}}
	}
	for i := range constraints {
		constraint := &constraints[i]
		if constraint.LabelSelector != nil {
			continue
		}
		constraint.LabelSelector = s.labelSelector()
		if len(constraint.MatchLabelKeys) == 0 {
			// The scheduler would count the pods that a rollout is replacing, and could leave all the new ones on one node.
			constraint.MatchLabelKeys = []string{appsv1.DefaultDeploymentUniqueLabelKey}
		}
	}
	return constraints
}
