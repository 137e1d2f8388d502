package platform

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/demoaap"
)

// The files in testdata/calls are scripts for the simulated platform. Each call takes three lines:
//
//	tool {arguments}
//	> the write that it must send, and no other; or else its last read
//	< what its result must hold: path=JSON or path~text, separated by semicolons
//
// $name stands for the id of a sample object, $approval for the pending one, and $new for the id in the result of the latest write.
// awx.txt runs without a gateway, and in held.txt no job finishes.
type scriptedCall struct{ tool, arguments, request, result string }

var samples = map[string][2]string{
	"hello": {"job_templates", "Hello World"}, "deploy": {"job_templates", "Deploy Web App"},
	"broken": {"job_templates", "Broken Playbook"}, "sliced": {"job_templates", "Sliced Ping"},
	"rotate": {"job_templates", "Rotate Secrets"}, "prompting": {"job_templates", "Prompt For Everything"},
	"vault": {"credential_types", "Vault"}, "teamMember": {"role_definitions", "Team Member"},
	"release": {"workflow_job_templates", "Release Pipeline"}, "nightly": {"workflow_job_templates", "Nightly Maintenance"},
	"helloJob": {"jobs", "Hello World"}, "brokenJob": {"jobs", "Broken Playbook"}, "stuckJob": {"jobs", "Edge Rollout"},
	"nightlyJob": {"workflow_jobs", "Nightly Maintenance"}, "releaseJob": {"workflow_jobs", "Release Pipeline"},
	"production": {"inventories", "Production"}, "staging": {"inventories", "Staging"}, "edge": {"inventories", "Edge"},
	"db01": {"hosts", "db01.example.com"}, "bastion": {"hosts", "bastion.example.com"},
	"web": {"groups", "web"}, "db": {"groups", "db"}, "stagingWeb": {"groups", "staging_web"}, "stagingDB": {"groups", "staging_db"},
	"edgeSource": {"inventory_sources", "Edge from git"}, "playbooks": {"projects", "Playbooks"},
	"ssh": {"credentials", "Linux SSH"}, "apiToken": {"credentials", "Acme API Token"}, "store": {"credentials", "Secret Store"},
	"hubToken": {"credentials", "Private Hub"}, "machine": {"credential_types", "Machine"},
	"acme": {"organizations", "Acme"}, "globex": {"organizations", "Globex"}, "developers": {"teams", "Developers"}, "sre": {"teams", "Acme/SRE"},
	"operator": {"users", "operator"}, "auditor": {"users", "auditor"}, "ldap": {"authenticators", "Corporate LDAP"},
	"execute": {"role_definitions", "JobTemplate Execute"}, "email": {"notification_templates", "Ops Email"},
	"maintenance": {"labels", "maintenance"}, "weekly": {"schedules", "Weekly patching"},
	"edgePool": {"instance_groups", "edge"}, "edgeNode": {"instances", "edge-1"}, "cloudTools": {"execution_environments", "Cloud tools"},
}

var placeholder = regexp.MustCompile(`\$[a-zA-Z0-9]+\b\$?`)

func simulated(t *testing.T, options demoaap.Options) (*session, *demoaap.Platform) {
	t.Helper()
	platform := demoaap.New(options)
	s := connect(t, platform)
	return s, platform
}

func readScripts(t *testing.T) map[string][]scriptedCall {
	g, scripts := NewWithT(t), map[string][]scriptedCall{}
	paths, err := filepath.Glob("testdata/calls/*.txt")
	g.Expect(err).NotTo(HaveOccurred())
	for _, path := range paths {
		data, err := os.ReadFile(path)
		g.Expect(err).NotTo(HaveOccurred())
		for entry := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n\n") {
			lines := strings.Split(entry, "\n")
			g.Expect(lines).To(HaveExactElements(Not(BeEmpty()), HavePrefix("> "), HavePrefix("< ")))
			name, arguments, _ := strings.Cut(lines[0], " ")
			script := strings.TrimSuffix(filepath.Base(path), ".txt")
			scripts[script] = append(scripts[script], scriptedCall{name, arguments, lines[1][2:], lines[2][2:]})
		}
	}
	return scripts
}

func TestEveryToolHasAScriptedCall(t *testing.T) {
	called := map[string]bool{}
	for _, script := range readScripts(t) {
		for _, call := range script {
			called[call.tool] = true
		}
	}
	for _, each := range allTools(aap.Backend{}) {
		if !called[each.Name] {
			t.Errorf("no script in testdata/calls calls %s", each.Name)
		}
	}
}

func TestScriptedCalls(t *testing.T) {
	for name, script := range readScripts(t) {
		t.Run(name, func(t *testing.T) {
			s, platform := simulated(t, demoaap.Options{AWX: name == "awx"})
			if name == "held" {
				platform.Hold(demoaap.Running)
			}
			newest := ""
			expand := func(text string) string {
				return placeholder.ReplaceAllStringFunc(text, func(word string) string {
					if object, ok := samples[word[1:]]; ok {
						return strconv.Itoa(platform.ID(object[0], object[1]))
					}
					if word == "$approval" {
						return s.ok("workflow_approvals_list", `{"status":"pending"}`).Get("results.0.id").Raw
					}
					return strings.Replace(word, "$new", newest, 1)
				})
			}
			for _, call := range script {
				call = scriptedCall{call.tool, expand(call.arguments), expand(call.request), expand(call.result)}
				if id := gjson.Get(s.check(call), "id"); id.Exists() && len(s.writes()) > 0 {
					newest = id.Raw
				}
			}
		})
	}
}

// check makes a scripted call and returns its result.
func (s *session) check(call scriptedCall) string {
	result := s.call(call.tool, call.arguments)
	if result.IsError || strings.Contains(result.Body, "made-up") {
		s.t.Errorf("%s %s failed or leaked: %s", call.tool, call.arguments, result.Body)
		return ""
	}
	sent := strings.Join(s.writes(), " ; ")
	if sent == "" {
		sent = s.sent[len(s.sent)-1]
	}
	if sent != call.request {
		s.t.Errorf("%s sent\n%s, not\n%s", call.tool, sent, call.request)
	}
	s.holds(result.Body, call.result)
	return result.Body
}

var expectationParts = regexp.MustCompile(`^((?:\(.*?\)|[^=~])*)([=~])(.*)$`)

// holds checks a result against the third line of a scripted call.
func (s *session) holds(result, expectations string) {
	s.t.Helper()
	for expectation := range strings.SplitSeq(expectations, "; ") {
		parts := expectationParts.FindStringSubmatch(expectation)
		path, exact, want, got := parts[1], parts[2] == "=", parts[3], result
		if path != "" {
			got = gjson.Get(result, path).Raw
		}
		if exact && got != want || !strings.Contains(got, want) {
			s.t.Errorf("want %s, got %.300s in %.400s", expectation, got, result)
		}
	}
}
