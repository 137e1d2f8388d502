package cmd

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/demoaap"
)

func asked(platform *demoaap.Platform) (endpoints []string) {
	for _, request := range platform.Requests() {
		endpoints = append(endpoints, path.Base(request.Path))
	}
	platform.ClearRequests()
	return endpoints
}

func TestACallReadsWhileItsTokenIsChecked(t *testing.T) {
	g, platform, reading := inShell(t), demoaap.New(demoaap.Options{}), make(chan struct{})
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path.Base(r.URL.Path) {
		case "jobs":
			close(reading)
		case "me":
			select {
			case <-reading:
			case <-time.After(30 * time.Second):
				t.Error("the read waited for the check")
			}
		}
		platform.ServeHTTP(w, r)
	}))
	defer upstream.Close()
	t.Setenv("AAP_TOKEN", demoaap.AdminToken)
	g.Expect(output(t, "call jobs_list --aap-url "+upstream.URL)).To(ContainSubstring("Deploy Web App"))
	g.Expect(asked(platform)).To(ConsistOf("api", "me", "jobs"))
}

func TestACallThatIsTurnedAwaySaysWhy(t *testing.T) {
	g := inShell(t)
	platform, url := startAAP(t)
	t.Setenv("BASE_URL", url)
	failure := func(line string) string {
		printed, err := output(t, "call "+line)
		g.Expect(err).To(MatchError(errFailed))
		return printed
	}

	t.Setenv("AAP_TOKEN", demoaap.OperatorToken)
	g.Expect(os.WriteFile("allow.yaml", []byte("allow: {users: [admin]}"), 0o600)).To(Succeed())
	g.Expect(failure("jobs_list --config allow.yaml")).To(ContainSubstring("operator is not among those who may connect"))
	g.Expect(asked(platform)).To(Equal([]string{"api", "me"}))

	t.Setenv("AAP_TOKEN", "wrong")
	g.Expect(failure("launch_job form=6 --access read-write")).To(ContainSubstring("wrong, expired or revoked"))
	g.Expect(asked(platform)).To(Equal([]string{"api", "me"}))
	g.Expect(failure("jobs_list")).To(ContainSubstring("wrong, expired or revoked"))

	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer down.Close()
	g.Expect(failure("jobs_list --aap-url " + down.URL)).To(And(ContainSubstring("502"), Not(ContainSubstring("expired"))))
}

func TestACallLearnsWhatItsToolNeeds(t *testing.T) {
	g := inShell(t)
	_, url := startAAP(t)
	t.Setenv("BASE_URL", url)
	t.Setenv("AAP_TOKEN", demoaap.AdminToken)
	g.Expect(output(t, "call platform_health")).To(MatchRegexp(`"verdict":"AAP 2\.\d`))

	const form = " form=6 --access read-write --signing-key key"
	g.Expect(os.WriteFile("key", []byte(strings.Repeat("k", 32)), 0o600)).To(Succeed())
	resolved, err := output(t, "call resolve_form"+form)
	plan := gjson.Get(resolved, "plan").Str
	g.Expect(plan, err).NotTo(BeEmpty())
	g.Expect(output(t, "call launch_job plan="+plan+form)).To(ContainSubstring("Job 38"))
}
