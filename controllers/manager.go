// Package controllers is the operator: it keeps the objects and the status of every AnsibleMCP true to its spec.
package controllers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	routev1 "github.com/openshift/api/route/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/discovery"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/controllers/resources"
)

// Workers is how many resources are reconciled at once.
const Workers = 8

// Options configures the operator.
type Options struct {
	// Image is the server's image for a resource that names none.
	Image string
	// Namespace is where the operator runs.
	Namespace string
	// WatchNamespaces is empty for all namespaces.
	WatchNamespaces []string
	// Proxy holds the variables to hand on to every pod.
	Proxy []corev1.EnvVar

	LeaderElect bool
	// ProbeAddress and MetricsAddress are "0" to turn that listener off.
	ProbeAddress, MetricsAddress string
	// MetricsCertDir holds tls.crt and tls.key. Without it the metrics have a self-signed certificate.
	MetricsCertDir string
}

// OptionsFromEnvironment reads what the operator's Deployment and OLM put into its environment.
func OptionsFromEnvironment() Options {
	options := Options{
		Image:           os.Getenv("RELATED_IMAGE_SERVER"),
		Namespace:       os.Getenv("POD_NAMESPACE"),
		WatchNamespaces: strings.Fields(strings.ReplaceAll(os.Getenv("WATCH_NAMESPACE"), ",", " ")),
	}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"} {
		if value := os.Getenv(name); value != "" {
			// The kubelet expands $(NAME) and $$ in a value, and a proxy's password may hold either.
			options.Proxy = append(options.Proxy, corev1.EnvVar{Name: name, Value: strings.ReplaceAll(value, "$", "$$")})
		}
	}
	return options
}

// NewScheme knows every kind that the operator reads or writes.
func NewScheme() (*runtime.Scheme, error) {
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, v1alpha1.AddToScheme, routev1.Install, gatewayv1.Install)
	return scheme, kinds.AddToScheme(scheme)
}

// Run runs the operator until the context ends.
func Run(ctx context.Context, config *rest.Config, options Options) error {
	if err := checkMetricsCertificate(options.MetricsCertDir); err != nil {
		return err
	}
	scheme, err := NewScheme()
	if err != nil {
		return err
	}
	mgr, err := manager.New(config, manager.Options{
		Scheme:                        scheme,
		Cache:                         cacheOptions(options.WatchNamespaces),
		Client:                        client.Options{Cache: &client.CacheOptions{Unstructured: true}, FieldOwner: resources.Operator},
		HealthProbeBindAddress:        options.ProbeAddress,
		LeaderElection:                options.LeaderElect,
		LeaderElectionID:              resources.Operator,
		LeaderElectionNamespace:       options.Namespace,
		LeaderElectionReleaseOnCancel: true,
		Metrics: metricsserver.Options{
			BindAddress:    options.MetricsAddress,
			SecureServing:  true,
			CertDir:        options.MetricsCertDir,
			FilterProvider: authorizeMetrics,
		},
	})
	if err != nil {
		return fmt.Errorf("start the operator (is the cluster reachable, with the AnsibleMCP CRD installed?): %w", err)
	}
	err = errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("ping", healthz.Ping), addController(mgr, options))
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// cacheOptions keeps other people's objects out of the operator's memory.
func cacheOptions(namespaces []string) cache.Options {
	options := cache.Options{
		DefaultLabelSelector: labels.SelectorFromSet(labels.Set{resources.ManagedByLabel: resources.Operator}),
		ByObject: map[client.Object]cache.ByObject{
			&v1alpha1.AnsibleMCP{}: {Label: labels.Everything(), Transform: cache.TransformStripManagedFields()},
			&corev1.Pod{}:          {Transform: cache.TransformStripManagedFields()},
			&corev1.ConfigMap{}:    {Transform: keepKeysOnly},
		},
	}
	if len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
	}
	for _, namespace := range namespaces {
		options.DefaultNamespaces[namespace] = cache.Config{}
	}
	return options
}

// keepKeysOnly drops the values of a ConfigMap, which nothing reads from the cache. A cluster's trust bundle is over 200 KB.
func keepKeysOnly(object any) (any, error) {
	if configMap, ok := object.(*corev1.ConfigMap); ok {
		for key := range configMap.Data {
			configMap.Data[key] = ""
		}
	}
	return object, nil
}

func addController(mgr manager.Manager, options Options) error {
	r := &reconciler{
		client:   mgr.GetClient(),
		live:     mgr.GetAPIReader(),
		recorder: mgr.GetEventRecorder(resources.Operator),
		reports:  newReportClient(),
		cluster:  resources.Cluster{Image: options.Image, OperatorNamespace: options.Namespace, Proxy: options.Proxy},
	}
	watches := builder.ControllerManagedBy(mgr).
		For(&v1alpha1.AnsibleMCP{}).
		Watches(&corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(ownerOfPod)).
		// The name need not be unique, since a process may run the operator more than once.
		WithOptions(controller.Options{MaxConcurrentReconciles: Workers, SkipNameValidation: new(true)})
	for _, kind := range []client.Object{
		&corev1.ConfigMap{}, &corev1.Secret{}, &corev1.Service{}, &appsv1.Deployment{}, &policyv1.PodDisruptionBudget{},
		&networkingv1.NetworkPolicy{}, &networkingv1.Ingress{}, &rbacv1.Role{}, &rbacv1.RoleBinding{},
	} {
		watches = watches.Owns(kind)
	}
	built, err := watches.Build(r)
	if err != nil {
		return err
	}
	r.apis = &apiFinder{manager: mgr, controller: built, watched: sets.New[schema.GroupVersionKind]()}
	r.apis.discovery, err = discovery.NewDiscoveryClientForConfig(mgr.GetConfig())
	return err
}

func ownerOfPod(_ context.Context, pod client.Object) []reconcile.Request {
	name, owned := pod.GetAnnotations()[resources.OwnerAnnotation]
	if !owned {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: pod.GetNamespace(), Name: name}}}
}
