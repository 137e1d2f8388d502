package controllers_test

import (
	"context"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const controlNode = "controlNode: {image: example.com/ee:1, profileConfigMapName: profile, tokensSecretName: tokens, secretNames: [ssh.key]}\n"

// formDefaults fills in every default as the console's form does: also inside an object that the user has not touched.
func formDefaults(object apiextensionsv1.JSONSchemaProps) map[string]any {
	filled := map[string]any{}
	for name, field := range object.Properties {
		if field.Default != nil {
			filled[name] = field.Default
		} else if inner := formDefaults(field); len(inner) > 0 {
			filled[name] = inner
		}
	}
	return filled
}

var _ = Describe("The CRD", func() {
	It("refuses bad input and names the cause", func(ctx context.Context) {
		for spec, cause := range map[string]string{
			"{}":                                     "set aapURL",
			"aapURL: ''":                             "starts with https://",
			"aapURL: aap.example.com":                "starts with https://",
			"aapURL: ftp://aap.example.com":          "starts with https://",
			"aapURL: 'https:///awx'":                 "starts with https://",
			"aapURL: 'https://aap.example.com '":     "starts with https://",
			"aapURL: https://admin:pw@aap.example":   "user name or password",
			"aapURL: https://token@aap.example/awx":  "user name or password",
			"aapURL: https://aap.example/#/home":     "query or fragment",
			aapURL + "publicURL: mcp.example.com":    "starts with https://",
			aapURL + "accesLevel: ReadWrite":         `unknown field "spec.accesLevel"`,
			aapURL + "accessLevel: readwrite":        `"ReadOnly", "ReadWrite"`,
			aapURL + "toolsets: [job_mgmt]":          `"job_management"`,
			aapURL + "toolsets: []":                  "at least 1 items",
			aapURL + "toolsets: [modules]":           "needs controlNode",
			aapURL + "toolsets: [devtools]":          "needs a workspace",
			aapURL + "templateLabels: []":            "at least 1 items",
			aapURL + "allow: {}":                     "at least 1 properties",
			aapURL + "allow: {users: []}":            "at least 1 items",
			aapURL + "allow: {teams: [SRE]}":         "spec.allow.teams",
			aapURL + "replicas: -1":                  "greater than or equal to 0",
			aapURL + "route: {host: 'https://a.b'}":  "without a scheme",
			aapURL + "route: {tlsSecretName: tls}":   "needs the host",
			aapURL + "ingress: {host: a.example}":    "exposure: Ingress together",
			aapURL + "exposure: Ingress":             "exposure: Ingress together",
			aapURL + "exposure: HTTPRoute":           "exposure: HTTPRoute together",
			aapURL + "exposure: Service\nroute: {}":  "route needs exposure: Route",
			aapURL + "service: {type: LoadBalancer}": "needs exposure: Service",
			aapURL + "service: {tlsSecretName: tls}": "needs exposure: Service",
			aapURL + "caBundle: {key: ca.crt}":       "either configMapName or secretName",
			aapURL + "env: [{name: A}, {name: A}]":   "Duplicate value",
			controlNode + "toolsets: [self_service]": "needs aapURL",
			"controlNode: {image: example.com/ee:1}": "tokensSecretName: Required",

			aapURL + "caBundle: {secretName: ca, key: ../token}":            "spec.caBundle.key",
			aapURL + "caBundle: {secretName: ca}\ninsecureSkipVerify: true": "would ignore caBundle",
			aapURL + "podLabels: {app.kubernetes.io/instance: other}":       "the operator sets",
		} {
			Expect(k8s.Create(ctx, resource("aap", spec), client.DryRunAll)).To(MatchError(ContainSubstring(cause)), spec)
		}
	})

	It("accepts the URLs that people have", func(ctx context.Context) {
		for _, url := range []string{"https://aap.example:443/awx/", "http://awx.awx.svc", "https://[2001:db8::1]:8443", "https://aap.example/a@b"} {
			Expect(k8s.Create(ctx, resource("aap", "aapURL: "+url), client.DryRunAll)).To(Succeed(), url)
		}
	})

	It("accepts every sample", func(ctx context.Context) {
		samples, err := filepath.Glob("../config/samples/*.yaml")
		Expect(samples, err).NotTo(BeEmpty())
		for _, path := range samples {
			if filepath.Base(path) == "kustomization.yaml" {
				continue
			}
			sample, err := openShift.Read(filepath.Join("controllers", path))
			Expect(err).NotTo(HaveOccurred())
			sample.SetNamespace(namespace)
			Expect(k8s.Create(ctx, sample, client.DryRunAll)).To(Succeed(), path)
		}
	})

	It("accepts what the form of OpenShift's console sends for a URL alone", func(ctx context.Context) {
		crd := openShift.CRDs[0].Spec.Versions[0].Schema.OpenAPIV3Schema
		spec := formDefaults(crd.Properties["spec"])
		Expect(spec).To(HaveKey("accessLevel"))
		spec["aapURL"] = "https://aap.example.com"
		mcp := resource("aap", "{}")
		mcp.Object["spec"] = spec
		Expect(k8s.Create(ctx, mcp, client.DryRunAll)).To(Succeed())
	})

	It("defaults to read-only and to no image", func(ctx context.Context) {
		mcp := resource("aap", aapURL)
		Expect(k8s.Create(ctx, mcp, client.DryRunAll)).To(Succeed())
		Expect(mcp.Object["spec"]).To(And(HaveKeyWithValue("accessLevel", "ReadOnly"), Not(HaveKey("image"))))
	})
})
