package selfservice_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/demoaap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/toolsets/selfservice"
)

func TestTheBlastRadius(t *testing.T) {
	s := connect(t)
	radius := func(values string) string {
		result := s.OK("resolve_form", `{"form":"Prompt For Everything","values":{%s}}`, values)
		return result.Get("[complete,blast_radius.0.host_count,blast_radius.0.terms_matching_nothing,blast_radius.0.note]").Raw
	}
	s.Expect(radius(``)).To(Equal(`[true,4]`))
	s.Expect(radius(`"inventory":"Production","limit":"web:!canary:wbe"`)).To(Equal(`[true,18,["wbe"]]`))
	s.Expect(radius(`"limit":"staging_web:&staging_db"`)).To(Equal(`[false,0]`))
	s.Expect(radius(`"limit":"localhost"`)).To(HavePrefix(`[true,1,"localhost is not in the inventory`))
	s.Expect(radius(`"inventory":"Cloud","limit":"new"`)).To(Equal(`[true,0,["new"],"no host matches now, but the inventory is synced on launch"]`))
	s.Expect(radius(`"limit":"@retry"`)).To(MatchRegexp(`^\[true,".*only Ansible can tell`))

	s.edit("hosts", "stage-db01.example.com", `{"enabled":false}`)
	s.Expect(radius(`"limit":"staging_db"`)).To(Equal(`[false,0]`))
	s.asOperator()
	s.Expect(s.OK("resolve_form", `{"form":"Provision VM"}`).Get("blast_radius").Raw).To(MatchRegexp(`^\[{"inventory":"Local","note":"you may not read`))
}

func TestEachNodeShowsTheLimitThatItWillGet(t *testing.T) {
	s := connect(t)
	restart, patch := s.ID("job_templates", "Restart Service"), s.ID("job_templates", "Patch Linux")
	inner := s.addWorkflow(`"name":"Inner","ask_limit_on_launch":true`, map[int]string{patch: `,"limit":"db"`})
	s.addWorkflow(`"name":"Outer","ask_limit_on_launch":true,"ask_variables_on_launch":true`, map[int]string{restart: "", inner: ""})
	nodes := func(values string) any {
		return s.OK("resolve_form", `{"form":"Outer","values":{%s}}`, values).Get("blast_radius.#.[node,limit,host_count].@tostr").Value()
	}
	s.Expect(nodes(``)).To(ConsistOf(`["Restart Service",4]`, MatchRegexp(`^\["Inner / Patch Linux","db",\d\]`)))
	s.Expect(nodes(`"limit":"*web01*"`)).To(ConsistOf(`["Restart Service","*web01*",1]`, `["Inner / Patch Linux","*web01*",1]`))
	s.Expect(s.Refused("launch_job", `{"form":"Outer","values":{"limit":"canary"}}`)).To(ContainSubstring(`of the node "Restart Service"`))
	s.Expect(s.Refused("launch_job", `{"form":"Outer","values":{"extra_vars":{"dry":true}}}`)).To(ContainSubstring(`ignored by the nested workflow "Inner"`))

	s.edit("job_templates", "Patch Linux", `{"ask_limit_on_launch":false}`)
	s.Expect(s.Refused("launch_job", `{"form":"Outer","values":{"limit":"all"}}`)).To(ContainSubstring(`ignored by the node "Inner / Patch Linux"`))
	s.Expect(s.Refused("launch_job", `{"form":"Outer"}`)).To(ContainSubstring("AAP would run the node without it"))
}

func TestDisabledHostsAreReadOnlyForAnExclusionThatNeedsThem(t *testing.T) {
	s := connect(t)
	hostsAndReads := func(limit string) []int64 {
		s.ClearRequests()
		result, reads := s.OK("resolve_form", `{"form":"Deploy Web App","values":{"app_version":"2","limit":%q}}`, limit), int64(0)
		s.Expect(result.Get("complete").Bool()).To(BeTrue())
		for _, request := range s.Requests() {
			if strings.HasSuffix(request.Path, "/script/") {
				reads++
			}
		}
		return []int64{result.Get("blast_radius.0.host_count").Int(), reads}
	}
	web := hostsAndReads("web")[0]
	s.edit("hosts", "web05.example.com", `{"enabled":false}`)
	s.Expect(hostsAndReads("web:!canary")).To(Equal([]int64{web - 3, 1}))
	s.Expect(hostsAndReads("web:!web05.example.com")).To(Equal([]int64{web - 1, 2}))
}

func TestAMistypedExclusionIsRefused(t *testing.T) {
	s := connect(t)
	s.Expect(s.Refused("launch_job", `{"form":"Deploy Web App","values":{"app_version":"2","limit":"web:!cannary"}}`)).
		To(ContainSubstring(`excludes "cannary", which is no group or host (did you mean "canary"?)`))
	for name, arguments := range map[string]string{
		"job_templates_launch_create":        `"id":"Patch Linux"`,
		"schedules_update":                   `"id":"Weekly patching"`,
		"ad_hoc_commands_create":             `"inventory":"Production","credential":"Linux SSH","module_name":"ping"`,
		"inventories_ad_hoc_commands_create": `"id":"Production","credential":"Linux SSH","module_name":"ping"`,
	} {
		s.Expect(s.Refused(name, `{%s,"limit":"web:!cannary"}`, arguments)).To(ContainSubstring(`excludes "cannary"`), name)
	}
	s.edit("hosts", "web05.example.com", `{"enabled":false}`)
	s.OK("launch_job", `{"form":"Deploy Web App","values":{"app_version":"2","limit":"web:!retired*:!web05.example.com"}}`)

	s.edit("job_templates", "Restart Service", `{"limit":"all:!maintenance"}`)
	s.OK("launch_job", `{"form":"Restart Service"}`)

	// Only the second node's inventory has the group.
	s.addWorkflow(`"name":"Both","ask_limit_on_launch":true`, map[int]string{s.ID("job_templates", "Restart Service"): "", s.ID("job_templates", "Patch Linux"): ""})
	s.OK("launch_job", `{"form":"Both","values":{"limit":"all:!canary"}}`)
	s.Expect(s.Refused("launch_job", `{"form":"Both","values":{"limit":"all:!cannary"}}`)).To(ContainSubstring(`excludes "cannary"`))
}

func TestALimitMayNameHostsThatAWorkflowIsAboutToSync(t *testing.T) {
	s := connect(t)
	s.edit("job_templates", "Edge Rollout", `{"ask_limit_on_launch":true}`)
	s.addWorkflow(`"name":"Grow","ask_limit_on_launch":true`, map[int]string{s.ID("job_templates", "Edge Rollout"): "", s.ID("inventory_sources", "Edge from git"): ""})
	s.Expect(s.OK("resolve_form", `{"form":"Grow","values":{"limit":"new"}}`).Get("complete").Bool()).To(BeTrue())
}

func TestAPlanHoldsOnlyForWhatWasShown(t *testing.T) {
	const values = `{"limit":"canary"}`
	for name, change := range map[string]func(session) string{
		"other values": func(session) string { return `{"limit":"web"}` },
		"another user": func(s session) string { s.asOperator(); return values },
		"another playbook": func(s session) string {
			s.edit("job_templates", "Deploy Web App", `{"playbook":"ping.yml"}`)
			return values
		},
		"other hosts": func(s session) string { s.edit("hosts", "web01.example.com", `{"enabled":false}`); return values },
	} {
		t.Run(name, func(t *testing.T) {
			s := connect(t)
			plan := s.OK("resolve_form", `{"form":"Deploy Web App","values":%s}`, values).Get("plan").Str
			s.Expect(s.Refused("launch_job", `{"form":"Deploy Web App","values":%s,"plan":%q}`, change(s), plan)).To(ContainSubstring("the plan does not match"))
		})
	}

	s := connect(t)
	plan := s.OK("resolve_form", `{"form":"Deploy Web App","values":%s}`, values).Get("plan").Str
	s.OK("launch_job", `{"form":"Deploy Web App","wait":true}`)
	s.Tools = selfservice.Toolset(s.Backend, key).Tools // another replica
	s.OK("launch_job", `{"form":%d,"values":{"app_version":"1.4.2","limit":["canary"]},"plan":%q}`, s.ID("job_templates", "Deploy Web App"), plan)
}

func TestAJobThatLostItsLimitToALastMomentEditIsCancelled(t *testing.T) {
	s := connect(t)
	s.Hold(demoaap.Pending)
	s.OnRequest = func(r *http.Request) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/launch/") {
			s.edit("job_templates", "Deploy Web App", `{"ask_limit_on_launch":false}`)
		}
	}
	s.Expect(s.Call("launch_job", `{"form":"Deploy Web App","values":{"limit":"canary"}}`)).
		To(And(HaveField("IsError", true), HaveField("Body", MatchRegexp("without limit.*cancelled at once"))))
	s.Expect(s.OK("get_job", `{"id":"Deploy Web App"}`).Get("status").Str).To(Equal("canceled"))
}

func TestWaitingReportsProgressAndEndsWithTheJob(t *testing.T) {
	s := connect(t)
	s.Hold(demoaap.Running)
	id := s.OK("launch_job", `{"form":"Sliced Ping"}`).Get("id").Int()
	s.Expect(s.OK("get_job", `{"id":%d,"wait":0.3}`, id).Get("[status,next]").Raw).To(MatchRegexp(`running.*get_job with id %d`, id))

	var reports []float64
	s.OnProgress = func(done, _ float64, message string) {
		s.Expect(message).To(HaveSuffix("is running."))
		if reports = append(reports, done); len(reports) == 2 {
			s.Release()
		}
	}
	s.Expect(s.OK("get_job", `{"id":%d,"wait":true}`, id).Get("[type,status,jobs.#]").Raw).To(Equal(`["workflow_job","successful",3]`))
	s.Expect(reports[1]).To(BeNumerically(">", reports[0]))
}

func TestWaitingStopsAtAnApprovalOfANestedWorkflow(t *testing.T) {
	s := connect(t)
	s.addWorkflow(`"name":"Outer"`, map[int]string{s.ID("workflow_job_templates", "Release Pipeline"): `,"extra_data":{"ticket":"1"}`})
	s.Expect(s.OK("launch_job", `{"form":"Outer","wait":true}`).Get("verdict").Str).To(MatchRegexp(`waits for workflow approval \d+ "Approve the release"`))
}

func TestALaunchThatCannotBeFollowedIsNoError(t *testing.T) {
	s := connect(t)
	s.AddUser(demoaap.User{Name: "brief", Token: "brief", Superuser: true})
	s.Caller.Token = "brief"
	revoke := sync.OnceFunc(func() { s.Revoke("brief") })
	s.OnProgress = func(float64, float64, string) { revoke() }
	s.Expect(s.OK("launch_job", `{"form":"Hello World","wait":true}`).Get("next").Str).To(ContainSubstring("Do not launch it again"))
}

func TestCancel(t *testing.T) {
	s := connect(t)
	id := s.OK("cancel_job", `{"id":"Release Pipeline"}`).Get("id").Int()
	s.Expect(s.OK("get_job", `{"id":%d,"wait":true}`, id).Get("status").Str).To(Equal("canceled"))
	s.Expect(s.Refused("cancel_job", `{"id":"%d"}`, id)).To(ContainSubstring("already ended as canceled"))
	s.Expect(s.Refused("cancel_job", `{"id":"Deploy Web App"}`)).To(ContainSubstring("no unfinished job"))
}

func TestARelaunchKeepsWhatIsNotChanged(t *testing.T) {
	s := connect(t)
	id := s.OK("launch_job", `{"form":"Prompt For Everything","values":{"inventory":"Production","limit":"canary","job_type":"check",
		"credentials":["Staging SSH"],"instance_groups":["default"],"forks":3,"extra_vars":{"a":1,"db_password":"kept-secret"}}}`).Get("id").Int()
	s.OK("relaunch_job", `{"id":%d,"values":{"limit":"","verbosity":3,"extra_vars":{"a":2}}}`, id)
	s.Expect(s.sent("/launch")).To(MatchRegexp(`^{"credentials":\[3\],.*"extra_vars":{"a":2,"db_password":"kept-secret"},"forks":3,"instance_groups":\[2\],` +
		`"inventory":1,"job_type":"check","limit":"canary","verbosity":3}$`))

	failed := s.OK("get_job", `{"id":"Deploy Web App"}`).Get("id").Int()
	s.OK("relaunch_job", `{"id":%d,"failed_hosts_only":true,"values":{"app_version":"1.4.3"}}`, failed)
	s.Expect(s.sent("/launch")).To(Equal(`{"extra_vars":{"app_version":"1.4.3"},"limit":"web05.example.com,web06.example.com,web20.example.com"}`))
	s.Expect(s.Refused("relaunch_job", `{"id":%d,"failed_hosts_only":true,"values":{"limit":"all"}}`, failed)).To(ContainSubstring("sets the limit itself"))
}

func TestRunsOfOneNameAreToldApartByTheirOutcome(t *testing.T) {
	s := connect(t)
	s.Expect(s.Refused("relaunch_job", `{"id":"Deploy Web App"}`)).To(MatchRegexp(`"status":"failed","finished":"20.*"status":"successful","finished":"20`))
}

func TestAChangedRelaunchAsksForPasswordsAgain(t *testing.T) {
	s := connect(t)
	s.Expect(s.Refused("relaunch_job", `{"id":"Provision VM","values":{"cpus":8}}`)).To(ContainSubstring("admin_password is a secret that was not kept"))
	s.OK("relaunch_job", `{"id":"Provision VM","values":{"cpus":8,"admin_password":"typed-again"}}`)
	s.Expect(s.sent("/launch")).To(And(ContainSubstring(`"cpus":8`), ContainSubstring(`"vm_name":"shop01"`)))
}

func TestASlicedRelaunchNeverReachesFurtherThanItsJob(t *testing.T) {
	s := connect(t)
	s.edit("job_templates", "Sliced Ping", `{"limit":"staging_db","ask_job_type_on_launch":true}`)
	id := s.OK("launch_job", `{"form":"Sliced Ping","values":{"job_type":"check"},"wait":true}`).Get("id").Int()
	s.OK("relaunch_job", `{"id":%d}`, id)
	s.edit("job_templates", "Sliced Ping", `{"limit":""}`)
	s.Expect(s.Refused("relaunch_job", `{"id":%d}`, id)).To(ContainSubstring(`would relaunch it with limit "" in place of "staging_db"`))
}

func TestAWorkflowRelaunchedWithoutItsLimitIsCancelled(t *testing.T) {
	s := connect(t)
	s.addWorkflow(`"name":"Patching","limit":"canary","ask_limit_on_launch":true`, map[int]string{s.ID("job_templates", "Patch Linux"): ""})
	id := s.OK("launch_job", `{"form":"Patching","wait":true}`).Get("id").Int()
	s.OK("relaunch_job", `{"id":%d,"wait":true}`, id)
	s.edit("workflow_job_templates", "Patching", `{"limit":""}`)
	s.Hold(demoaap.Pending)
	s.Expect(s.Call("relaunch_job", `{"id":%d}`, id)).
		To(And(HaveField("IsError", true), HaveField("Body", MatchRegexp("with limit .* in place of .*canary.*cancelled at once"))))
	s.Expect(s.OK("get_job", `{"id":"Patching"}`).Get("status").Str).To(Equal("canceled"))
}

func TestARelaunchNeverReachesFurtherThanItsJob(t *testing.T) {
	s := connect(t)
	s.edit("job_templates", "Hello World", `{"limit":"staging_db","job_type":"check"}`)
	id := s.OK("launch_job", `{"form":"Hello World","wait":true}`).Get("id").Int()
	s.OK("relaunch_job", `{"id":%d}`, id)
	s.edit("job_templates", "Hello World", `{"limit":"","job_type":"run","ask_verbosity_on_launch":true}`)
	s.Expect(s.Refused("relaunch_job", `{"id":%d}`, id)).To(ContainSubstring(`limit "" in place of "staging_db", job_type "run" in place of "check"`))
	s.Expect(s.Refused("relaunch_job", `{"id":%d,"values":{"verbosity":1}}`, id)).To(ContainSubstring("limit is not prompted for"))

	workflow := s.OK("get_job", `{"id":"Nightly Maintenance"}`)
	s.Expect(s.Refused("relaunch_job", `{"id":%s,"failed_hosts_only":true}`, workflow.Get("id").Raw)).To(ContainSubstring(`"failed_jobs":[%s]`, workflow.Get("jobs.0.id").Raw))
	slice := s.OK("get_job", `{"id":"Sliced Ping"}`).Get("jobs.0.id").Raw
	s.Expect(s.Refused("relaunch_job", `{"id":%s,"values":{"forks":0}}`, slice)).To(ContainSubstring("is one slice"))

	orphan := s.OK("get_job", `{"id":"Deploy Web App"}`).Get("id").Int()
	s.Send(fmt.Sprint("DELETE job_templates/", s.ID("job_templates", "Deploy Web App")), "")
	s.Expect(s.Refused("relaunch_job", `{"id":%d,"failed_hosts_only":true}`, orphan)).To(ContainSubstring("on all hosts"))

	command := s.Send("POST ad_hoc_commands", `{"inventory":2,"credential":1,"module_name":"ping"}`).Get("id").Int()
	s.Expect(s.Refused("relaunch_job", `{"id":%d}`, command)).To(ContainSubstring("does not run ad hoc commands"))
}

func TestASlicedJobIsRelaunchedWithWhatItsSlicesHad(t *testing.T) {
	s := connect(t)
	id := s.OK("launch_job", `{"form":"Prompt For Everything","values":{"job_slice_count":2,"job_type":"check"},"wait":true}`).Get("id").Int()
	s.Expect(s.OK("relaunch_job", `{"id":%d,"values":{"forks":2}}`, id).Get("type").Str).To(Equal("workflow_job"))
	s.Expect(s.sent("/launch")).To(ContainSubstring(`"forks":2,"job_slice_count":2,"job_type":"check"`))
}

func TestALimitIsRefusedWhereANodeCannotBeChecked(t *testing.T) {
	s := connect(t)
	s.Send("POST workflow_job_template_nodes", `{"workflow_job_template":%d,"unified_job_template":%d}`,
		s.ID("workflow_job_templates", "Release Pipeline"), s.ID("job_templates", "Install Packages"))
	s.asOperator()
	s.Expect(s.Refused("launch_job", `{"form":"Release Pipeline","values":{"ticket":"1","limit":"all"}}`)).To(ContainSubstring("you may not read its template"))
	s.Expect(s.OK("resolve_form", `{"form":"Release Pipeline","values":{"ticket":"1"}}`).Get(`[complete,blast_radius.#(node=="Install Packages").note]`).Raw).
		To(Equal(`[true,"you may not read its template, so its hosts are unknown"]`))
}
