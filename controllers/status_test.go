package controllers_test

import (
	"context"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
)

func events(ctx context.Context) (lines []string, err error) {
	var list eventsv1.EventList
	err = k8s.List(ctx, &list, client.InNamespace(namespace))
	for _, event := range list.Items {
		lines = append(lines, event.Type+" "+event.Reason)
	}
	return lines, err
}

// lookAgain brings the operator's next look at the pods forward.
func lookAgain(ctx context.Context, mark string) {
	GinkgoHelper()
	patchAs(ctx, "a-controller", &corev1.Service{ObjectMeta: named(objectName)}, `{"metadata":{"annotations":{"look":"`+mark+`"}}}`)
}

var _ = Describe("A resource's status", func() {
	It("describes the endpoint", func(ctx context.Context) {
		apply(ctx, aapURL+"route: {host: described.example.com}")
		Expect(awaitReady(ctx)).To(And(
			haveCondition("AAPReachable", "True Reachable"),
			haveCondition("CertificateVerified", "True"),
			HaveField("Status", And(
				HaveField("ObservedGeneration", int64(1)),
				HaveField("URL", "https://described.example.com/mcp"),
				HaveField("Endpoints", ContainElement("https://described.example.com/mcp/discover")),
				HaveField("AccessLevel", v1alpha1.ReadOnly),
				HaveField("ToolCount", int32(7)),
				HaveField("AAPVersion", "24.6.1")))))
		Expect(await[corev1.ConfigMap](ctx, objectName).Data["config.yaml"]).To(ContainSubstring("publicURL: https://described.example.com\n"))
		Eventually(events).WithContext(ctx).Should(And(ContainElement("Normal Serving"), Not(ContainElement(HavePrefix("Warning")))))
	})

	It("is Ready only once every pod has loaded a change, for which none restarts", func(ctx context.Context) {
		apply(ctx, aapURL+"accessLevel: ReadWrite")
		awaitReady(ctx)
		before := podNames(ctx)
		servers.distort(before[1], func(r *v1alpha1.Report) { r.SettingsHash, r.AccessLevel = "earlier", v1alpha1.ReadWrite })

		apply(ctx, aapURL+"accessLevel: ReadOnly")
		mcp := awaitCondition(ctx, "Ready", "False Loading: Pod "+before[1])
		Expect(mcp.Status.AccessLevel).To(Equal(v1alpha1.ReadWrite), "one pod still allows writes")
		first := await[corev1.Pod](ctx, before[1]).Annotations
		await[corev1.Pod](ctx, before[1], HaveField("Annotations", Not(Equal(first))))

		servers.restore(before[1])
		Expect(awaitReady(ctx).Status.AccessLevel).To(Equal(v1alpha1.ReadOnly))
		apply(ctx, aapURL+"enabled: false")
		awaitCondition(ctx, "Ready", "True SwitchedOff")
		Expect(podNames(ctx)).To(Equal(before))
		Eventually(events).WithContext(ctx).Should(ContainElements("Normal ReadWrite", "Normal ReadOnly", "Normal SwitchedOff"))
	})

	It("tells of settings that a pod refuses or overrides, and of a pod that is silent", func(ctx context.Context) {
		apply(ctx, aapURL+"replicas: 1")
		awaitReady(ctx)
		pod := podNames(ctx)[0]
		servers.distort(pod, func(r *v1alpha1.Report) {
			r.RejectedHash, r.SettingsHash, r.SettingsError = r.SettingsHash, "earlier", `unknown tool "jobs_lst"`+strings.Repeat("é", 20_000)
		})
		apply(ctx, aapURL+"replicas: 1\ndeniedTools: [jobs_lst]")
		Expect(awaitCondition(ctx, "Ready", `False SettingsRejected: .* unknown tool "jobs_lst"`)).To(haveCondition("AAPReachable", "Unknown SettingsRejected"))
		Eventually(events).WithContext(ctx).Should(ContainElement("Warning SettingsRejected"))

		servers.distort(pod, func(r *v1alpha1.Report) { r.Overrides = []string{"--access overrides accessLevel"} })
		awaitCondition(ctx, "Ready", "False SettingsOverridden: .*--access overrides accessLevel")

		servers.distort(pod, func(r *v1alpha1.Report) { r.SettingsError = "the token is too short" })
		awaitCondition(ctx, "Ready", "False FileRejected: .*withdraws a local token.*: the token is too short")

		servers.distort(pod, func(*v1alpha1.Report) { panic(http.ErrAbortHandler) })
		Expect(awaitCondition(ctx, "Ready", "False PodNotAnswering: Pod "+pod)).To(haveCondition("AAPReachable", "Unknown PodNotAnswering"))
	})

	It("tells of trouble with AAP, which neither ends Ready nor touches the pods", func(ctx context.Context) {
		apply(ctx, aapURL)
		awaitReady(ctx)
		before := podNames(ctx)
		for _, reason := range []string{v1alpha1.AAPUnreachable, v1alpha1.AAPCertificateNotTrusted} {
			servers.distort(before[1], func(r *v1alpha1.Report) { r.AAP = &v1alpha1.AAPReport{Reason: reason, Message: "the cause"} })
			lookAgain(ctx, reason)
			Expect(awaitCondition(ctx, "AAPReachable", "False "+reason+": .*the cause")).To(haveCondition("Ready", "True"))
		}
		servers.restore(before[1])
		Eventually(events).WithContext(ctx).Should(ContainElements("Warning Unreachable", "Warning CertificateNotTrusted", "Normal Reachable"))
		Expect(podNames(ctx)).To(Equal(before))
	})

	It("shows that AAP's certificate goes unchecked", func(ctx context.Context) {
		apply(ctx, aapURL+"insecureSkipVerify: true\nreplicas: 0")
		Expect(awaitCondition(ctx, "CertificateVerified", "False VerificationSkipped")).To(haveCondition("Ready", "False ScaledToZero"))
		apply(ctx, "aapURL: http://aap.example.com\nreplicas: 0")
		awaitCondition(ctx, "CertificateVerified", "False PlainHTTP")
	})

	It("names a missing Secret or key, and recovers unprompted", func(ctx context.Context) {
		apply(ctx, aapURL+"caBundle: {secretName: ca}")
		awaitCondition(ctx, "Ready", "False SecretMissing: Secret ca, which spec.caBundle.secretName names")
		secret := &corev1.Secret{ObjectMeta: named("ca"), StringData: map[string]string{"bundle-ca.crt": "certificates"}}
		Expect(k8s.Create(ctx, secret)).To(Succeed())
		awaitCondition(ctx, "Ready", `False KeyMissing: .* no key ca.crt. It has \["bundle-ca.crt"\]`)
		patchAs(ctx, "user", secret, `{"stringData":{"ca.crt":"certificates"}}`)
		awaitReady(ctx)
	})

	It("names why a rollout fails, while the old pods still obey the switches", func(ctx context.Context) {
		apply(ctx, aapURL+"accessLevel: ReadWrite")
		awaitReady(ctx)
		apply(ctx, aapURL+"image: example.com/absent:1")
		await[v1alpha1.AnsibleMCP](ctx, "aap",
			haveCondition("Ready", "False ImageNotPulled: .* example.com/absent:1"), HaveField("Status.AccessLevel", v1alpha1.ReadOnly))

		apply(ctx, aapURL+"accessLevel: ReadWrite\nenv: [{name: CRASH, value: 'true'}]")
		await[v1alpha1.AnsibleMCP](ctx, "aap",
			haveCondition("Ready", `False Crashing: .*\(Error\). Error: unknown tool "jobs_lst"$`), HaveField("Status.AccessLevel", v1alpha1.ReadWrite))

		apply(ctx, aapURL+"nodeSelector: {'not a label': x}")
		mcp := await[v1alpha1.AnsibleMCP](ctx, "aap",
			haveCondition("Ready", "False ObjectRefused: apply Deployment .*nodeSelector"), HaveField("Status.AccessLevel", v1alpha1.ReadOnly))
		Expect(mcp.Status.ObservedGeneration).To(Equal(mcp.Generation))

		const constraint = "{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}"
		apply(ctx, aapURL+"topologySpreadConstraints: ["+constraint+", "+constraint+"]")
		awaitCondition(ctx, "Ready", "False ObjectRefused: apply Deployment .*duplicate entries")

		apply(ctx, aapURL)
		awaitReady(ctx)
		Expect(await[appsv1.Deployment](ctx, objectName).Status.Replicas).To(BeEquivalentTo(2))
	})

	It("gives kubectl the access level, readiness and URL", func(ctx context.Context) {
		apply(ctx, aapURL+"route: {host: listed.example.com}")
		awaitReady(ctx)
		Expect(openShift.Kubectl(ctx, "get", "ansiblemcp", "--namespace", namespace)).To(
			MatchRegexp(`aap +ReadOnly +True +Serving +Reachable +https://listed.example.com/mcp`))
	})
})

func patchStatus(ctx context.Context, object client.Object, status string) {
	GinkgoHelper()
	Expect(k8s.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"status":`+status+`}`)))).To(Succeed())
}
