package controllers_test

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	routev1 "github.com/openshift/api/route/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
)

func patchAs(ctx context.Context, manager string, object client.Object, patch string) {
	GinkgoHelper()
	Expect(k8s.Patch(ctx, object, client.RawPatch(types.StrategicMergePatchType, []byte(patch)), client.FieldOwner(manager))).To(Succeed())
}

func server(deployment *appsv1.Deployment) corev1.Container {
	return deployment.Spec.Template.Spec.Containers[0]
}

func defaultObjects() []client.Object {
	meta := named(objectName)
	return []client.Object{
		&corev1.ConfigMap{ObjectMeta: meta}, &corev1.Secret{ObjectMeta: meta}, &corev1.Service{ObjectMeta: meta},
		&appsv1.Deployment{ObjectMeta: meta}, &routev1.Route{ObjectMeta: meta},
		&networkingv1.NetworkPolicy{ObjectMeta: meta}, &policyv1.PodDisruptionBudget{ObjectMeta: meta},
	}
}

var _ = Describe("A resource's objects", func() {
	It("are hardened, replicated and owned, from a URL alone", func(ctx context.Context) {
		apply(ctx, aapURL)
		mcp := awaitReady(ctx)
		for _, object := range defaultObjects() {
			Expect(k8s.Get(ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
			Expect(metav1.IsControlledBy(object, mcp)).To(BeTrue(), "%T", object)
		}

		Expect(pods(ctx)).To(HaveLen(2), "the namespace admits restricted pods only")
		deployment := await[appsv1.Deployment](ctx, objectName)
		Expect(deployment.Spec.Template.Spec).To(And(
			HaveField("AutomountServiceAccountToken", HaveValue(BeFalse())),
			HaveField("EnableServiceLinks", HaveValue(BeFalse())),
			HaveField("SecurityContext.RunAsUser", BeNil()),
			HaveField("SecurityContext.FSGroup", BeNil())))
		Expect(server(deployment)).To(And(
			HaveField("Image", image),
			HaveField("Args", ContainElements("serve", "--managed-by="+namespace+"/aap", "--tls-cert=/etc/ansible-mcp/tls/tls.crt")),
			HaveField("SecurityContext.ReadOnlyRootFilesystem", HaveValue(BeTrue())),
			HaveField("Env", ContainElement(corev1.EnvVar{Name: "GOMEMLIMIT", Value: "483183819"}))))

		route := await[routev1.Route](ctx, objectName)
		Expect(*route.Spec.TLS).To(Equal(routev1.TLSConfig{Termination: "reencrypt", InsecureEdgeTerminationPolicy: "Redirect"}))
		Expect(route.Annotations).To(HaveKeyWithValue("haproxy.router.openshift.io/timeout", "300s"))

		rules := await[networkingv1.NetworkPolicy](ctx, objectName).Spec.Ingress
		Expect(rules[0].From[0].NamespaceSelector.MatchLabels).To(Equal(map[string]string{"policy-group.network.openshift.io/ingress": ""}))
		Expect(rules[0].From[1].NamespaceSelector.MatchLabels).To(Equal(map[string]string{"policy-group.network.openshift.io/host-network": ""}))
		Expect(rules[1].From[0]).To(And(
			HaveField("NamespaceSelector.MatchLabels", HaveKeyWithValue("kubernetes.io/metadata.name", "operators")),
			HaveField("PodSelector.MatchLabels", HaveKeyWithValue("app.kubernetes.io/name", "ansible-mcp-operator"))))
	})

	It("come back after a deletion", func(ctx context.Context) {
		apply(ctx, aapURL)
		awaitReady(ctx)
		for _, object := range defaultObjects() {
			key := client.ObjectKeyFromObject(object)
			Expect(k8s.Get(ctx, key, object)).To(Succeed())
			deleted := object.GetUID()
			Expect(k8s.Delete(ctx, object)).To(Succeed())
			Eventually(func() (types.UID, error) {
				err := k8s.Get(ctx, key, object)
				return object.GetUID(), err
			}).ShouldNot(Equal(deleted), "%T", object)
		}
		awaitReady(ctx)
	})

	It("lose what people change, add or remove, and keep what controllers add", func(ctx context.Context) {
		apply(ctx, aapURL)
		awaitReady(ctx)
		settings := await[corev1.ConfigMap](ctx, objectName)
		deployment := await[appsv1.Deployment](ctx, objectName)

		patchAs(ctx, "a-script", settings.DeepCopy(), `{"data":{"config.yaml":"accessLevel: ReadWrite"}}`)
		await[corev1.ConfigMap](ctx, objectName, HaveField("Data", settings.Data))
		patchAs(ctx, "a-script", settings.DeepCopy(), `{"metadata":{"labels":null}}`)
		await[corev1.ConfigMap](ctx, objectName, HaveField("Labels", settings.Labels))

		patchAs(ctx, "a-controller", deployment.DeepCopy(), `{"metadata":{"annotations":{"example.com/seen":"yes"}}}`)
		for manager, container := range map[string]string{
			"kubectl-edit":  `{"name":"server","args":["serve","--access=read-write"]}`,
			"kubectl-set":   `{"name":"server","env":[{"name":"ALLOW_WRITE_OPERATIONS","value":"true"}]}`,
			"kubectl-patch": `{"name":"server","livenessProbe":null}`,
		} {
			patchAs(ctx, manager, deployment.DeepCopy(), `{"spec":{"template":{"spec":{"containers":[`+container+`]}}}}`)
			await[appsv1.Deployment](ctx, objectName, HaveField("Spec", deployment.Spec), HaveField("Annotations", HaveKey("example.com/seen")))
		}
	})

	It("are not written to in a steady state", func(ctx context.Context) {
		apply(ctx, aapURL)
		awaitReady(ctx)
		// A pass asks each pod once, so the count of questions tells when a pass has begun and the one before it has ended.
		asked := make(chan struct{}, 1000)
		servers.distort(podNames(ctx)[0], func(*v1alpha1.Report) { asked <- struct{}{} })
		passes := 0
		runPasses := func() {
			for range 5 {
				passes++
				patchAs(ctx, "a-controller", &corev1.Service{ObjectMeta: named(objectName)}, fmt.Sprintf(`{"metadata":{"annotations":{"pass":"%d"}}}`, passes))
				Eventually(asked).Should(Receive())
			}
		}
		isObjectWrite := func(line string) bool { return isWrite(line) && !strings.Contains(line, "/events") }
		runPasses()
		before := requests.matching(isObjectWrite)
		runPasses()
		Expect(before).NotTo(BeEmpty())
		Expect(requests.matching(isObjectWrite)[len(before):]).To(BeEmpty())
	})

	It("are never a stranger's", func(ctx context.Context) {
		stranger := &corev1.ConfigMap{ObjectMeta: named(objectName), Data: map[string]string{"config.yaml": "accessLevel: ReadWrite"}}
		ingress := &networkingv1.Ingress{ObjectMeta: named(objectName), Spec: networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{{Host: "a.example"}}}}
		ingress.Labels = map[string]string{"app.kubernetes.io/managed-by": "ansible-mcp-operator"}
		Expect(k8s.Create(ctx, stranger)).To(Succeed())
		Expect(k8s.Create(ctx, ingress)).To(Succeed())
		apply(ctx, aapURL)

		awaitCondition(ctx, "Ready", "False NameConflict: ConfigMap aap-ansible-mcp exists")
		Expect(fetch[corev1.ConfigMap](ctx, objectName)()).To(Equal(stranger))
		awaitGone[appsv1.Deployment](ctx, objectName)

		Expect(k8s.Delete(ctx, stranger)).To(Succeed())
		awaitReady(ctx)
		Expect(fetch[networkingv1.Ingress](ctx, objectName)()).To(Equal(ingress))
	})

	It("have valid, distinct names whatever the resource is called", func(ctx context.Context) {
		long := strings.Repeat("a", 252)
		names := []string{long + "1", long + "2", strings.Repeat("b", 51), "1st", "prod.eu", "prod-eu"}
		for _, name := range names {
			Expect(k8s.Create(ctx, resource(name, aapURL+"replicas: 1"))).To(Succeed())
		}
		for _, name := range names {
			await[v1alpha1.AnsibleMCP](ctx, name, haveCondition("Ready", "True"), HaveField("Status.Replicas", int32(1)))
		}
		var routes routev1.RouteList
		Expect(k8s.List(ctx, &routes, client.InNamespace(namespace))).To(Succeed())
		Expect(routes.Items).To(HaveLen(len(names)))
		for _, route := range routes.Items {
			if len(route.Name+"-"+namespace) > 63 {
				Expect(len(route.Spec.Subdomain)).To(BeNumerically("~", 32, 31), "OpenShift could not make a host of %s", route.Name)
			}
		}
	})

	It("follow /scale, with a disruption budget only while replicated", func(ctx context.Context) {
		apply(ctx, aapURL)
		mcp := awaitReady(ctx)
		scale := &autoscalingv1.Scale{}
		Expect(k8s.SubResource("scale").Get(ctx, mcp, scale)).To(Succeed())
		Expect(scale.Status).To(And(HaveField("Replicas", int32(2)), HaveField("Selector", ContainSubstring("instance=aap"))))

		scale.ResourceVersion, scale.Spec.Replicas = "", 1
		Expect(k8s.SubResource("scale").Update(ctx, mcp, client.WithSubResourceBody(scale))).To(Succeed())
		apply(ctx, aapURL+"accessLevel: ReadWrite")
		Expect(awaitReady(ctx).Status.ReadyReplicas).To(BeEquivalentTo(1))
		awaitGone[policyv1.PodDisruptionBudget](ctx, objectName)
	})

	It("share one signing key, which lasts until it is deleted", func(ctx context.Context) {
		apply(ctx, aapURL)
		awaitReady(ctx)
		secret := await[corev1.Secret](ctx, objectName)
		Expect(len(secret.Data["signing-key"])).To(BeNumerically(">=", 32))
		apply(ctx, aapURL+"podLabels: {team: sre}")
		awaitReady(ctx)
		Expect(await[corev1.Secret](ctx, objectName).Data).To(Equal(secret.Data))

		before := podNames(ctx)
		Expect(k8s.Delete(ctx, secret)).To(Succeed())
		Eventually(podNames).WithContext(ctx).Should(And(HaveLen(2), Not(ContainElement(BeElementOf(before)))), "no pod may keep the old key")
	})

	It("carry the spec's scheduling, variables and trust", func(ctx context.Context) {
		apply(ctx, aapURL+`
env: [{name: OTEL_SERVICE_NAME, value: mcp}, {name: NO_PROXY, value: aap.example.com}]
resources: {limits: {memory: 100M}}
caBundle: {secretName: ca}
nodeSelector: {role: infra}
tolerations: [{key: infra, operator: Exists}]
affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]}}
topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
imagePullSecrets: [{name: registry}]
podAnnotations: {team: sre}`)
		deployment := await[appsv1.Deployment](ctx, objectName)
		Expect(server(deployment).Env).To(ConsistOf([]corev1.EnvVar{
			{Name: "HTTPS_PROXY", Value: "http://proxy.example.com"}, {Name: "NO_PROXY", Value: "aap.example.com"},
			{Name: "GOMEMLIMIT", Value: "90000000"}, {Name: "OTEL_SERVICE_NAME", Value: "mcp"},
		}))
		Expect(deployment.Spec.Template.Annotations).To(HaveKeyWithValue("team", "sre"))
		Expect(deployment.Spec.Template.Spec).To(And(
			HaveField("NodeSelector", HaveKey("role")),
			HaveField("Tolerations", HaveLen(1)),
			HaveField("Affinity.PodAntiAffinity", Not(BeNil())),
			HaveField("ImagePullSecrets", HaveLen(1)),
			HaveField("TopologySpreadConstraints", ConsistOf(And(
				HaveField("TopologyKey", "zone"), HaveField("LabelSelector", deployment.Spec.Selector), HaveField("MatchLabelKeys", []string{"pod-template-hash"}))))))
		volumes := deployment.Spec.Template.Spec.Volumes
		Expect(volumes[len(volumes)-1].Secret.Items).To(ConsistOf(HaveField("Key", "ca.crt")), "the Secret may hold the CA's key too")

		trust := await[corev1.ConfigMap](ctx, objectName+"-cluster-ca", HaveField("Labels", HaveKeyWithValue("config.openshift.io/inject-trusted-cabundle", "true")))
		patchAs(ctx, "cluster-network-operator", trust, `{"data":{"ca-bundle.crt":"certificates"}}`)
		await[appsv1.Deployment](ctx, objectName, WithTransform(server, HaveField("Args",
			ContainElements("--ca-bundle=/etc/ansible-mcp/cluster-ca/ca-bundle.crt", "--ca-bundle=/etc/ansible-mcp/ca/ca.crt"))))
		Expect(await[corev1.ConfigMap](ctx, trust.Name).Data).To(HaveKeyWithValue("ca-bundle.crt", "certificates"))
	})

	It("put the binary into a control node's image, in one pod that follows its profile", func(ctx context.Context) {
		profile := &corev1.ConfigMap{ObjectMeta: named("profile"), Data: map[string]string{"profile.yml": "modules: [ping]"}}
		Expect(k8s.Create(ctx, profile)).To(Succeed())
		apply(ctx, controlNode)
		Eventually(pods).WithContext(ctx).Should(HaveLen(1), "the namespace admits restricted pods only")

		deployment := await[appsv1.Deployment](ctx, objectName, HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(1))))
		Expect(deployment.Spec.Template.Spec.InitContainers[0]).To(And(
			HaveField("Image", image), HaveField("Args", []string{"prepare-pod", "binary", server(deployment).Command[0]})))
		Expect(server(deployment)).To(And(
			HaveField("Image", "example.com/ee:1"),
			HaveField("Args", ContainElements("--profile=/etc/ansible-mcp/profile/profile.yml", "--local-tokens=/etc/ansible-mcp/tokens")),
			HaveField("VolumeMounts", ContainElements(
				corev1.VolumeMount{Name: "home", MountPath: "/home/ansible-mcp"},
				corev1.VolumeMount{Name: "tmp", MountPath: "/tmp"},
				HaveField("MountPath", "/etc/ansible-mcp/secrets/ssh.key")))))

		patchAs(ctx, "user", profile, `{"data":{"profile.yml":"modules: [setup]"}}`)
		await[appsv1.Deployment](ctx, objectName, HaveField("Spec.Template.Annotations", Not(Equal(deployment.Spec.Template.Annotations))))
	})
})
