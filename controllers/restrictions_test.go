package controllers_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// send gives kubectl a file with these lines in its spec, besides the URL.
func send(ctx context.Context, verb string, lines ...string) {
	GinkgoHelper()
	file := filepath.Join(GinkgoT().TempDir(), "aap.yaml")
	text := "apiVersion: mcp.ansible.com/v1alpha1\nkind: AnsibleMCP\nmetadata: {name: aap}\nspec:\n  " + aapURL + "  " + strings.Join(lines, "\n  ")
	Expect(os.WriteFile(file, []byte(text), 0o600)).To(Succeed())
	Expect(openShift.Kubectl(ctx, append(strings.Fields(verb), "--namespace", namespace, "--filename", file)...)).Error().NotTo(HaveOccurred())
}

var _ = Describe("A restriction whose entries are commented out", func() {
	DescribeTable("stays in force until its key is deleted", func(ctx context.Context, verb, key, entry string) {
		send(ctx, "apply", key+":", "  "+entry)
		awaitReady(ctx)
		restricted := await[corev1.ConfigMap](ctx, objectName, HaveField("Data", ContainElement(ContainSubstring(key)))).Data

		send(ctx, verb, key+":", "  # "+entry)
		awaitCondition(ctx, "Ready", "False BlankRestriction: .*spec."+key+" has no value")
		Expect(fetch[corev1.ConfigMap](ctx, objectName)()).To(HaveField("Data", restricted))

		send(ctx, verb)
		await[corev1.ConfigMap](ctx, objectName, HaveField("Data", Not(ContainElement(ContainSubstring(key)))))
		awaitReady(ctx)
	},
		Entry("on a client-side apply", "apply", "templateLabels", "- chat"),
		Entry("on a server-side apply", "apply --server-side", "allow", "users: [ops-bot]"),
		Entry("on a replace", "replace", "toolsets", "- job_management"),
	)

	It("starts no server, and gives way to a patch", func(ctx context.Context) {
		send(ctx, "apply", "allow:", "  # users: [ops-bot]")
		awaitCondition(ctx, "Ready", "False BlankRestriction")
		awaitGone[appsv1.Deployment](ctx, objectName)

		Expect(openShift.Kubectl(ctx, "patch", "ansiblemcp/aap", "--namespace", namespace, "--type=merge", "-p", `{"spec":{"allow":{"users":["a"]}}}`)).Error().NotTo(HaveOccurred())
		awaitReady(ctx)
	})
})
