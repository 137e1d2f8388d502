package modules

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/ansibletest"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/profile"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool/tooltest"
)

func TestMain(m *testing.M) { ansibletest.Main(m) }

// project is a control node with a collection and a role of its own.
var project = map[string]string{
	"hosts":       ansibletest.Inventory + `environment_vars={"FROM_INVENTORY":"here"}` + "\n",
	"ansible.cfg": "[defaults]\ncollections_path = collections\n",
	".ansible-mcp/profiles/default.yml": `inventories: [../../hosts]
modules: [ansible.builtin, acme.tools]
roles: [greet]
roles_path: ../../roles
ansible_cfg: ../../ansible.cfg
extra_envvars: {DEPLOY_TOKEN: s3cret-of-profile}
timeouts: {ansible.builtin.wait_for: 1}
`,
	"collections/ansible_collections/acme/tools/plugins/modules/echo.py": ansibletest.Module("Echo C(options)", `{
		"target": {"type": "str"}, "check": {"type": "bool"}, "any": {"type": "raw"}, "pin": {"type": "str", "no_log": true},
		"update_password": {"type": "str", "choices": ["always", "never"]},
		"colours": {"type": "list", "elements": "str", "choices": ["red", "blue"], "aliases": ["colors"]}}`),
	"roles/greet/meta/argument_specs.yml": `argument_specs:
  main:
    short_description: Greet
    options:
      file: {type: path, required: true}
      words: {type: str, default: hello}
      fail: {type: bool}
`,
	"roles/greet/tasks/main.yml": `- {name: Write, copy: {dest: "{{ file }}", content: "{{ words }} from {{ ansible_facts.system }}"}}
- {name: Shrug, fail: {}, ignore_errors: true}
- {name: Refuse, fail: {msg: refused}, when: fail | default(false)}
`,
}

type harness struct {
	Gomega
	*Modules
	t       *testing.T
	dir     string
	session *tool.Session
}

// open starts the toolset on a copy of the project, with some files added or replaced.
func open(t *testing.T, changes map[string]string) *harness {
	files := maps.Clone(project)
	maps.Copy(files, changes)
	h := &harness{Gomega: NewWithT(t), t: t, dir: ansibletest.Write(t, files), session: &tool.Session{}}
	set, err := profile.Find(filepath.Join(h.dir, ".ansible-mcp/profiles"))
	h.Expect(err).NotTo(HaveOccurred())
	h.Modules, err = Open(t.Context(), ansible.NewRunner(ansible.DefaultConcurrency), Options{Profiles: set})
	h.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { h.Close() })
	return h
}

func (h *harness) newCall() *tool.Call {
	return &tool.Call{Redactor: redact.New(nil), Session: h.session}
}

// call writes $DIR for the project's folder, and leaves "ansible.builtin." off a module's name.
func (h *harness) call(name, arguments string) tool.Result {
	h.t.Helper()
	if h.actions["ansible.builtin."+name] != nil {
		name = "ansible.builtin." + name
	}
	return tooltest.Call(h.t, h.tools, h.newCall(), name, strings.ReplaceAll(arguments, "$DIR", h.dir))
}

func (h *harness) succeed(name, arguments string) gjson.Result {
	h.t.Helper()
	result := h.call(name, arguments)
	h.Expect(result.IsError).To(BeFalse(), result.Body)
	return gjson.Parse(result.Body)
}

func (h *harness) fail(name, arguments, cause string) gjson.Result {
	h.t.Helper()
	result := h.call(name, arguments)
	h.Expect(result.IsError).To(BeTrue(), result.Body)
	h.Expect(gjson.Get(result.Body, "error").Str).To(ContainSubstring(cause))
	return gjson.Parse(result.Body)
}

func (h *harness) resource(path string, args tool.Args) string {
	h.t.Helper()
	for _, resource := range h.resources() {
		if call := h.newCall(); resource.URI == scheme+path {
			call.Args = args
			return call.Finish(resource.Read(h.t.Context(), call)).Body
		}
	}
	h.t.Fatalf("there is no resource %s", path)
	return ""
}

func (h *harness) read(name string) string {
	h.t.Helper()
	text, err := os.ReadFile(filepath.Join(h.dir, name))
	h.Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// TestRuns shares one toolset, since reading the documentation is the costly part.
func TestRuns(t *testing.T) {
	t.Parallel()
	shared := open(t, nil)
	for name, test := range map[string]func(h *harness){
		"schemas":                          checkSchemas,
		"effects":                          checkEffects,
		"equal results are grouped":        groupsResults,
		"arguments stay data":              keepsArgumentsData,
		"expressions only read":            limitsExpressions,
		"options keep their meaning":       passesOptions,
		"check and diff":                   checksAndDiffs,
		"failures are errors":              reportsFailures,
		"facts fit and can be narrowed":    narrowsFacts,
		"secrets stay out":                 hidesSecrets,
		"a role is a tool":                 runsRole,
		"a session replays":                replaysSession,
		"steps are saved without a run":    savesSteps,
		"resources describe the profile":   servesResources,
		"progress is reported as it comes": reportsProgress,
	} {
		t.Run(name, func(t *testing.T) {
			test(&harness{Gomega: NewWithT(t), Modules: shared.Modules, t: t, dir: shared.dir, session: &tool.Session{}})
		})
	}
}

func groupsResults(h *harness) {
	h.Expect(h.succeed("command", `{"target":"web","free_form":"printenv FROM_INVENTORY"}`).Raw).To(MatchJSON(`{
		"status": "successful", "changed": true, "run": 1, "counts": {"changed": 2},
		"results": [{"hosts": ["web1", "web2"], "status": "changed", "result": {"stdout": "here", "rc": 0}}]}`))
}

func keepsArgumentsData(h *harness) {
	const value = `["{{ lookup('pipe','id') }}","{% raw %}","0644","true","",{"{{ 1 + 1 }}":null},12345678901234567890]`
	h.Expect(h.succeed("acme.tools.echo", `{"target":"web1","any":`+value+`}`).Get("results.0.result.given.any").Raw).To(MatchJSON(value))
	h.Expect(h.succeed("debug", `{"target":"web1","msg":"{{ lookup('pipe','id') }}"}`).Get("results.0.result.msg").Str).To(Equal("{{ lookup('pipe','id') }}"))

	h.Expect(h.succeed("shell", `{"target":"web1","cmd":"printf 'é😀'"}`).Raw).To(ContainSubstring(`"é😀"`))

	h.succeed("copy", `{"target":"web1","dest":"$DIR/literal","content":"{{ 1 + 1 }}","mode":640}`)
	h.Expect(h.read("literal")).To(Equal("{{ 1 + 1 }}"))
	h.Expect(os.Stat(filepath.Join(h.dir, "literal"))).To(HaveField("Mode()", os.FileMode(0o640)))

	h.fail("set_fact", `{"target":"web1","key_value":{"{{ lookup('pipe','id') }}":1}}`, "cannot hold a template")
	h.fail("debug", `{"target":"web1","msg":{"__ansible_vault":"$ANSIBLE_VAULT;1.1;AES256"}}`, "Ansible's own")
}

func limitsExpressions(h *harness) {
	h.Expect(h.succeed("debug", `{"target":"web1","var":"groups['db'][0]"}`).Get("results.0.result").Raw).To(ContainSubstring(`"db1"`))
	h.succeed("assert", `{"target":"web1","that":["'web' in group_names and (inventory_hostname is match('web(1|2)'))"]}`)
	h.fail("debug", `{"target":"web1","var":"lookup('pipe','id')"}`, "only a variable")
	for _, condition := range []string{"lookup('pipe','id')", "(q)('pipe','id')", "[q][0] ('pipe','id')", `'\'' ~ q('pipe','id')`, "'{{ 1 }}'"} {
		h.fail("assert", fmt.Sprintf(`{"target":"web1","that":%q}`, condition), "a condition can")
	}
}

func passesOptions(h *harness) {
	result := h.succeed("acme_tools_echo", `{"target":"db1","module_target":"","module_check":false,"check":true,"colors":["red","blue"]}`)
	h.Expect(result.Get("results.0.result.{checking,given}").Raw).To(MatchJSON(`{"checking":true,"given":{
		"target":"","check":false,"colours":["red","blue"],"any":null,"pin":null,"update_password":null}}`))
	h.Expect(h.succeed("raw", `{"target":"db1","free_form":"echo a=b"}`).Get("results.0.result.stdout").Str).To(Equal("a=b\n"))
	h.Expect(h.succeed("set_fact", `{"target":"db1","key_value":{"n":1}}`).Get("results.0.result").Raw).To(MatchJSON(`{"ansible_facts":{"n":1}}`))
	h.fail("acme.tools.echo", `{"target":"db1","colours":["green"],"colour":1}`, "must be one of red, blue")

	here, _ := os.Getwd()
	h.Expect(h.succeed("command", `{"target":"db1","cmd":"pwd"}`).Get("results.0.result.stdout").Str).To(Equal(here), "relative paths are the user's")
}

func checksAndDiffs(h *harness) {
	result := h.succeed("copy", `{"target":"db1","dest":"$DIR/checked","content":"new\n","check":true,"diff":true}`)
	h.Expect(result.Get("[changed,check_mode]").Raw).To(Equal("[true,true]"))
	h.Expect(result.Get("results.0.diff").Str).To(ContainSubstring("\n+new\n"))
	h.Expect(filepath.Join(h.dir, "checked")).NotTo(BeAnExistingFile())
	h.fail("raw", `{"target":"db1","free_form":"true","check":true}`, `unknown argument "check"`)
}

func reportsFailures(h *harness) {
	result := h.fail("assert", `{"target":"db1,web1","that":"'db' in group_names","fail_msg":"wrong group"}`, "failed on 1 of 2 hosts; web1: wrong group")
	h.Expect(result.Get("results.#.status").Raw).To(Equal(`["failed","ok"]`))
	h.fail("shell", `{"target":"db1","cmd":"echo broken >&2; exit 3"}`, "db1: broken")
	h.Expect(h.fail("ping", `{"target":"wbe"}`, "matches no host").Get("next").Str).To(ContainSubstring("web1"))
	h.Expect(h.fail("wait_for", `{"target":"db1","timeout":600}`, "timed out after 1s").Get("status").Str).To(Equal("timeout"))
}

func narrowsFacts(h *harness) {
	all := h.succeed("setup", `{"target":"web","gather_subset":"min,hardware"}`)
	h.Expect(len(all.Raw)).To(BeNumerically("<=", tool.DefaultBudget))
	h.Expect(all.Get("cut").Exists()).To(BeFalse())
	h.Expect(all.Get("results.#.result.ansible_facts.ansible_architecture").Array()).To(HaveEach(HaveField("Str", Not(BeEmpty()))))
	h.Expect(all.Get("note").Str).To(ContainSubstring("fields"))

	few := h.succeed("setup", `{"target":"web1","gather_subset":["min"],"fields":["system","python.version.maj*","nope"]}`)
	h.Expect(few.Get("results.0.result").Raw).To(MatchRegexp(`^{"ansible_facts":{("ansible_system":"\w+",?|"ansible_python":{"version":{"major":3}},?){2}}}$`))
	h.Expect(few.Get("note").Str).To(HavePrefix("No result has nope."))
}

func hidesSecrets(h *harness) {
	printed := h.succeed("shell", `{"target":"db1","cmd":"echo $DEPLOY_TOKEN; echo password=hunter22"}`)
	h.Expect(printed.Get("results.0.result.stdout").Str).To(Equal(redact.Marker + "\npassword=" + redact.Marker))
	h.Expect(h.resource("runs/{run}", tool.Args{"run": []byte(`"1"`)})).To(And(ContainSubstring("DEPLOY_TOKEN"), Not(MatchRegexp("hunter22|s3cret"))))
	h.Expect(h.succeed("current_profile", "").Get("extra_envvars").Raw).To(Equal(`["DEPLOY_TOKEN"]`))
	h.fail("copy", `{"target":"db1","dest":"$DIR/never","content":"password=`+redact.Marker+`"}`, "hidden secret")

	// The brackets keep the pattern from matching itself.
	listing := h.succeed("shell", `{"target":"db1","stdin":"cmdline-canary","cmd":"grep -sl 'cmdline-canar[y]' /proc/[0-9]*/cmdline; true"}`)
	h.Expect(listing.Get("results.0.result.stdout").Str).To(BeEmpty())
}

func runsRole(h *harness) {
	result := h.fail("role_greet", `{"target":"db1","file":"$DIR/greeting","words":"{{ 2 }}","fail":true}`, "db1: Refuse: refused")
	h.Expect(h.read("greeting")).To(HavePrefix("{{ 2 }} from "))
	h.Expect(result.Get("results.0.result.[changed_tasks,failures.#.task,recap.ignored]").Raw).To(Equal(`[["Write"],["Refuse"],1]`))
	h.fail("greet", `{"target":"db1"}`, "file is required")
}

func reportsProgress(h *harness) {
	var messages []string
	call := h.newCall()
	call.OnProgress = func(_, _ float64, message string) { messages = append(messages, message) }
	tooltest.Call(h.t, h.tools, call, "ansible.builtin.debug", `{"target":"web"}`)
	h.Expect(messages).To(ContainElements("web1: ansible.builtin.debug: ok", "web2: ansible.builtin.debug: ok"))
}

func servesResources(h *harness) {
	h.Expect(gjson.Get(h.resource("inventory", nil), "groups.web").Raw).To(Equal(`["web1","web2"]`))
	h.Expect(h.succeed("list_inventory", `{"group":"db"}`).Raw).To(MatchJSON(`{"count":1,"hosts":["db1"]}`))
	h.Expect(gjson.Get(h.resource("collections", nil), `collections.acme\.tools.modules`).Raw).To(Equal(`["echo"]`))
	h.Expect(gjson.Get(h.resource("module/{name}", tool.Args{"name": []byte(`"ansible.builtin.ping"`)}), "examples").Str).To(ContainSubstring("ping:"))
	h.Expect(h.succeed("module_doc", `{"name":"role_greet"}`).Get("options.#.name").Raw).To(ContainSubstring("words"))
	h.Expect(h.resource("runs", nil)).To(MatchJSON(`{"count":0,"results":[]}`), "other sessions have made runs")
}

func TestWhatAnsibleLeavesToItsModulesAndRoles(t *testing.T) {
	t.Parallel()
	const folder, spec = "collections/ansible_collections/acme/tools/plugins/modules/", "argument_specs: {main: {options: {users: {type: dict}, pin: {no_log: true}}}}"
	files := map[string]string{
		".ansible-mcp/profiles/default.yml": `{inventories: [../../hosts], ansible_cfg: ../../ansible.cfg, roles_path: ../../roles, roles: [first, second],
  modules: [acme.tools, ansible.builtin.include_role, ansible.builtin.deb822_repository]}`,
		folder + "bare.sh":  "#!/bin/sh\n# WANT_JSON\necho '{\"changed\": true}'\n",
		folder + "bare.yml": "DOCUMENTATION: {module: bare, short_description: Runs in any mode, description: [For tests.], author: [tests]}",
	}
	for _, role := range []string{"first", "second"} {
		files["roles/"+role+"/meta/argument_specs.yml"] = spec
		files["roles/"+role+"/library/own.py"] = "from ansible.module_utils.basic import AnsibleModule\nAnsibleModule({}).exit_json(owner='" + role + "')\n"
		files["roles/"+role+"/tasks/main.yml"] = `[{own: {}, register: own}, {debug: {msg: "{{ own.owner }} has {{ pin }}"}}]`
	}
	h := open(t, files)

	h.fail("acme.tools.bare", `{"target":"db1","check":true}`, `unknown argument "check"`)
	for _, silent := range []string{"acme.tools.echo", "ansible.builtin.deb822_repository"} {
		h.Expect(h.actions[silent].supports("check_mode")).To(BeTrue(), silent)
	}
	h.fail("include_role", `{"target":"db1","name":"first","apply":{"delegate_to":"localhost"}}`, `unknown argument "apply"`)
	h.fail("first", `{"target":"db1","users":{"{{ 6 * 7 }}":1}}`, "cannot hold a template")

	for _, role := range []string{"first", "second"} {
		h.Expect(h.succeed(role, `{"target":"db1","pin":"open-sesame"}`).Get("results.0.result.messages.0.result.msg").Str).To(Equal(role + " has " + redact.Marker))
	}
	h.Expect(h.succeed("commit_session", `{"name":"roles"}`).Get("variables").Raw).To(Equal(`["secret_first_pin","secret_second_pin"]`))
}

func TestOneCallersProfileIsNotAnothers(t *testing.T) {
	t.Parallel()
	h := open(t, map[string]string{
		".ansible-mcp/profiles/default.yml": "inventories: [../../hosts]\nmodules: [ansible.builtin.debug, ansible.builtin.ping, no.such.module, no.collection]\nroles: [no_role]",
		".ansible-mcp/profiles/lab.yml":     "inventories: [../../lab]\nmodules: [ansible.builtin.debug]",
		".ansible-mcp/profiles/broken.yml":  "modules: [",
		"lab":                               "lab1 ansible_connection=local",
	})
	other, http := *h, *h
	other.session, http.session = &tool.Session{}, nil
	hosts := func(caller *harness, arguments string) string {
		return caller.succeed("debug", arguments).Get("results.0.hosts").Raw
	}

	h.succeed("rocannon_use_profile", `{"name":"lab"}`)
	h.Expect(hosts(h, `{"target":"*1"}`)).To(Equal(`["lab1"]`))
	h.fail("ping", `{"target":"all"}`, "the profile lab does not offer")
	h.Expect(hosts(&other, `{"target":"*1"}`)).To(Equal(`["db1","web1"]`))

	http.fail("use_profile", `{"name":"lab"}`, "no active profile")
	http.fail("commit_session", `{"name":"any"}`, "keeps no calls")
	h.Expect(hosts(&http, `{"target":"*1","profile":"lab"}`)).To(Equal(`["lab1"]`))
	h.Expect(h.Toolset().Checks(h.t.Context())).To(ContainElements(
		tool.Check{Name: "Inventory of lab", Found: "hosts: 1, groups: 1"}, tool.Check{Name: "Modules and roles of lab", Found: "ansible.builtin.debug"},
		HaveField("Found", HavePrefix("ansible-core 2.")), HaveField("Err", MatchError(ContainSubstring("no_role"))),
	))
	listed := http.succeed("list_profiles", "")
	h.Expect(listed.Get("active").Str).To(Equal("default"))
	h.Expect(listed.Get("problems").Raw).To(And(ContainSubstring("broken.yml"), ContainSubstring("no.such.module"), ContainSubstring("no.collection"), ContainSubstring("no_role")))
}
