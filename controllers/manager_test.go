package controllers_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/sjson"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/transport"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/controllers"
	"github.com/ansible-mcp/ansible-mcp/test/cluster"
	"github.com/ansible-mcp/ansible-mcp/test/standin"
)

var _ = Describe("The operator", func() {
	It("lists and watches only its own objects", func(ctx context.Context) {
		apply(ctx, aapURL+"replicas: 0")
		awaitCondition(ctx, "Applied", "True")
		watches := requests.matching(func(line string) bool {
			return strings.Contains(line, "watch=true") && !strings.Contains(line, "ansiblemcps")
		})
		Expect(watches).To(And(ContainElement(ContainSubstring("/secrets?")), HaveEach(ContainSubstring("managed-by%3Dansible-mcp-operator"))))
	})

	It("reads its options from the environment", func() {
		GinkgoT().Setenv("WATCH_NAMESPACE", "one, two,")
		GinkgoT().Setenv("HTTPS_PROXY", "http://user:pa$$word@proxy.example.com")
		Expect(controllers.OptionsFromEnvironment()).To(And(
			HaveField("WatchNamespaces", []string{"one", "two"}),
			HaveField("Proxy", ContainElement(corev1.EnvVar{Name: "HTTPS_PROXY", Value: "http://user:pa$$$$word@proxy.example.com"}))))
	})
})

var _ = Describe("On plain Kubernetes, with no node, the operator", Ordered, func() {
	var plain *cluster.Cluster
	off := controllers.Options{ProbeAddress: "0", MetricsAddress: "0"}

	BeforeAll(func() {
		var err error
		plain, err = cluster.Start()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(plain.Stop)
	})
	BeforeEach(func(ctx context.Context) {
		k8s = plain.Client
		DeferCleanup(func() { k8s = openShift.Client })
		Expect(plain.CreateNamespace(ctx, namespace)).To(Succeed())
	})
	runInOwnNamespace := func(ctx context.Context, options controllers.Options, wrappers ...transport.WrapperFunc) (stop func()) {
		user, err := plain.Operator(ctx, namespace)
		Expect(err).NotTo(HaveOccurred())
		options.WatchNamespaces = []string{namespace}
		config := user.Config()
		config.Wrap(transport.Wrappers(wrappers...))
		return inBackground(func(ctx context.Context) error { return controllers.Run(ctx, config, options) })
	}

	It("needs rights in its own namespace alone, and changes nothing when it restarts", func(ctx context.Context) {
		stop := runInOwnNamespace(ctx, off)
		apply(ctx, aapURL)
		awaitCondition(ctx, "Ready", "False ImageNotSet")
		apply(ctx, aapURL+"image: "+image)
		awaitCondition(ctx, "Ready", "False APIMissing: This cluster has no Route API")
		deployment, secret := await[appsv1.Deployment](ctx, objectName), await[corev1.Secret](ctx, objectName)
		Expect(server(deployment).Args).NotTo(ContainElement(HavePrefix("--tls-cert")), "no service CA would issue one")

		stop()
		apply(ctx, aapURL+"accessLevel: ReadWrite\nimage: "+image)
		runInOwnNamespace(ctx, off)
		awaitCondition(ctx, "Applied", "True")
		Expect(fetch[appsv1.Deployment](ctx, objectName)()).To(Equal(deployment))
		Expect(fetch[corev1.Secret](ctx, objectName)()).To(Equal(secret))
	})

	It("passes on what the cluster's controllers say of the pods", func(ctx context.Context) {
		runInOwnNamespace(ctx, off)
		apply(ctx, aapURL+"exposure: Service\nimage: "+image)
		deployment := await[appsv1.Deployment](ctx, objectName)
		patchStatus(ctx, deployment, `{"observedGeneration":1,"conditions":[{"type":"Progressing","status":"False","message":"timed out"}]}`)
		awaitCondition(ctx, "Ready", "False RolloutStalled: timed out")
		patchStatus(ctx, deployment, `{"conditions":[{"type":"ReplicaFailure","status":"True","message":"exceeded quota"}]}`)
		awaitCondition(ctx, "Ready", "False PodsRefused: exceeded quota")

		pod := createPod(ctx, deployment)
		patchStatus(ctx, pod, `{"containerStatuses":[{"name":"server","state":{"waiting":{"reason":"CreateContainerConfigError","message":"image will run as root"}}}]}`)
		awaitCondition(ctx, "Ready", "False ContainerNotStarted: .*image will run as root")
		for _, reason := range []string{"ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed"} {
			patchStatus(ctx, pod, fmt.Sprintf(`{"containerStatuses":[{"name":"server","state":{"waiting":{"reason":%q,"message":%[1]q}}}]}`, reason))
			awaitCondition(ctx, "Ready", "False ImageNotPulled: .*"+reason)
		}
		patchStatus(ctx, pod, `{"containerStatuses":[{"name":"server","state":{"waiting":{"reason":"CrashLoopBackOff"}},
			"lastState":{"terminated":{"exitCode":128,"reason":"StartError","message":"exec: no such file"}}}]}`)
		awaitCondition(ctx, "Ready", "False ContainerNotStarted: .*exec: no such file")
		traceback := `Error: cannot start Ansible` + strings.Repeat(`\n  File ...`, 150) + `\nNo module named jinja2`
		patchStatus(ctx, pod, `{"containerStatuses":[{"name":"server","state":{"waiting":null,"terminated":{"exitCode":2,"message":"`+traceback+`"}}}]}`)
		awaitCondition(ctx, "Ready", "(?s)False Crashing: .*cannot start Ansible.*No module named jinja2$")
		patchStatus(ctx, pod, `{"conditions":[{"type":"PodScheduled","status":"False","reason":"Unschedulable","message":"0/3 nodes"}]}`)
		Expect(awaitCondition(ctx, "Ready", "False Unschedulable: .*0/3 nodes").Status.AccessLevel).To(Equal(v1alpha1.AccessLevel("")))

		By("not blaming a pod of an earlier spec")
		apply(ctx, aapURL+"exposure: Service\nnodeSelector: {size: large}\nimage: "+image)
		await[appsv1.Deployment](ctx, objectName, HaveField("Generation", BeEquivalentTo(2)))
		patchStatus(ctx, deployment, `{"observedGeneration":2,"conditions":[{"type":"ReplicaFailure","status":"True","message":"denied by policy"}]}`)
		awaitCondition(ctx, "Ready", "False PodsRefused: denied by policy")
	})

	It("holds a lease, answers probes, and shows metrics only to those whom RBAC allows", func(ctx context.Context) {
		address := func() string {
			port, err := standin.FreePort()
			Expect(err).NotTo(HaveOccurred())
			return fmt.Sprint("localhost:", port)
		}
		options := controllers.Options{
			LeaderElect: true, Namespace: namespace, WatchNamespaces: []string{namespace},
			ProbeAddress: address(), MetricsAddress: address(), MetricsCertDir: GinkgoT().TempDir(),
		}
		authority, err := standin.NewAuthority()
		Expect(err).NotTo(HaveOccurred())
		certificate, key, err := authority.Issue("localhost")
		Expect(err).NotTo(HaveOccurred())
		Expect(os.WriteFile(filepath.Join(options.MetricsCertDir, "tls.crt"), certificate, 0o600)).To(Succeed())
		Expect(controllers.Run(ctx, plain.Config, options)).To(MatchError(ContainSubstring("tls.key: no such file")))
		Expect(os.WriteFile(filepath.Join(options.MetricsCertDir, "tls.key"), key, 0o600)).To(Succeed())
		inBackground(func(ctx context.Context) error { return controllers.Run(ctx, plain.Config, options) })
		await[coordinationv1.Lease](ctx, "ansible-mcp-operator", HaveField("Spec.HolderIdentity", HaveValue(Not(BeEmpty()))))

		web := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authority.Pool()}, DisableKeepAlives: true}}
		statusOf := func(url, token string) (int, error) {
			request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
			Expect(err).NotTo(HaveOccurred())
			request.Header.Set("Authorization", "Bearer "+token)
			response, err := web.Do(request)
			if err != nil {
				return 0, err
			}
			return response.StatusCode, response.Body.Close()
		}
		account, token := &corev1.ServiceAccount{ObjectMeta: named("prometheus")}, &authenticationv1.TokenRequest{}
		Expect(k8s.Create(ctx, account)).To(Succeed())
		Expect(k8s.SubResource("token").Create(ctx, account, token)).To(Succeed())

		metrics := "https://" + options.MetricsAddress + "/metrics"
		Eventually(statusOf).WithArguments("http://"+options.ProbeAddress+"/readyz", "").Should(Equal(http.StatusOK))
		Eventually(statusOf).WithArguments(metrics, "").Should(Equal(http.StatusUnauthorized))
		Expect(statusOf(metrics, "made-up")).To(Equal(http.StatusUnauthorized))
		Expect(statusOf(metrics, token.Status.Token)).To(Equal(http.StatusForbidden))
		Expect(plain.Kubectl(ctx, "create", "clusterrolebinding", "scrape", "--clusterrole=system:monitoring", "--serviceaccount="+namespace+":prometheus")).Error().NotTo(HaveOccurred())
		Eventually(statusOf).WithArguments(metrics, token.Status.Token).Should(Equal(http.StatusOK))
	})

	It("names the certificate that the pods wait for where there are Routes and no service CA", func(ctx context.Context) {
		Expect(plain.Install(cluster.Routes)).To(Succeed())
		runInOwnNamespace(ctx, off)
		apply(ctx, aapURL+"image: "+image)
		createPod(ctx, await[appsv1.Deployment](ctx, objectName))
		awaitCondition(ctx, "Ready", "False ServingCertificatePending: .*aap-ansible-mcp-tls")

		service := &corev1.Service{ObjectMeta: named(objectName)}
		patchAs(ctx, "service-ca-operator", service, `{"metadata":{"annotations":{
			"service.beta.openshift.io/serving-cert-generation-error":"exceeded quota",
			"service.beta.openshift.io/serving-cert-generation-error-num":"10"}}}`)
		awaitCondition(ctx, "Ready", "False ServingCertificateRefused: .*exceeded quota")
		Expect(k8s.Delete(ctx, service)).To(Succeed())
		awaitCondition(ctx, "Ready", "False ServingCertificatePending")
	})

	It("tells of a Route's certificate that OpenShift before 4.19 drops", func(ctx context.Context) {
		Expect(plain.Install(cluster.Routes)).To(Succeed())
		runInOwnNamespace(ctx, off, dropExternalCertificate)
		createKeyPair(ctx, "own")
		apply(ctx, aapURL+"route: {host: own.example.com, tlsSecretName: own}\nimage: "+image)
		awaitCondition(ctx, "Ready", "False ObjectRefused: .*route.tlsSecretName needs OpenShift 4.19")
		apply(ctx, aapURL+"route: {host: own.example.com}\nimage: "+image)
		awaitCondition(ctx, "Applied", "True")
	})
})

func dropExternalCertificate(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		if r.Method == http.MethodPatch && strings.Contains(r.URL.Path, "/routes/") {
			body, readErr := io.ReadAll(r.Body)
			body, err := sjson.DeleteBytes(body, "spec.tls.externalCertificate")
			if err := errors.Join(readErr, err); err != nil {
				return nil, err
			}
			r = r.Clone(r.Context())
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		}
		return next.RoundTrip(r)
	})
}

func createPod(ctx context.Context, deployment *appsv1.Deployment) *corev1.Pod {
	GinkgoHelper()
	pod := &corev1.Pod{ObjectMeta: deployment.Spec.Template.ObjectMeta, Spec: deployment.Spec.Template.Spec}
	pod.Namespace, pod.Name = namespace, "one"
	Expect(k8s.Create(ctx, pod)).To(Succeed())
	return pod
}
