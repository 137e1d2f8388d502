package devtools

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/ansibletest"
)

const (
	threeHosts = "[web]\nweb1\nweb2\nweb3\n[web:vars]\nansible_connection=local\nansible_python_interpreter={{ansible_playbook_python}}\n"
	tagged     = `---
- name: Talk
  hosts: all
  gather_facts: false
  tasks:
    - name: First
      tags: [one]
      ansible.builtin.debug:
        msg: "{{ db_password | default('none') }} for {{ who | default('all') }}"
    - name: Second
      tags: [two]
      ansible.builtin.debug:
        msg: second
`
	// leavesATrace shows whether anything ran on this machine.
	leavesATrace = "- hosts: localhost\n  gather_facts: false\n  tasks: [{command: touch trace}]\n"
)

func fixture(name string) string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// artifact.json is the fields in use of what ansible-navigator saved for site.yml, run with --check and --diff.
func TestAFailedPlayIsAnErrorWithTheSameDiagnosisEverywhere(t *testing.T) {
	d := newDesk(t, map[string]string{"site.yml": fixture("site.yml"), "my hôsts": threeHosts, "../artifact.json": fixture("artifact.json")})
	d.standIn("../bin/ansible-navigator", "ansible-navigator 26.7.0", `for a; do case $a in --playbook-artifact-save-as=*) cp ../artifact.json "${a#*=}";; esac; done; exit 2`)
	onHost := gjson.Parse(d.failure("ansible_navigator", `{"filePath":"site.yml","inventory":"my hôsts","check":true,"diff":true}`))
	contained := gjson.Parse(d.failure("ansible_navigator", `{"filePath":"site.yml","inventory":"my hôsts","check":true,"diff":true,"image":"ee:1"}`))

	for _, result := range []gjson.Result{onHost, contained} {
		d.Expect(result.Get("error").Str).To(HavePrefix(`task "Pull" failed: docker: connection refused on web`))
		d.Expect(result.Get("[status,ignored_or_rescued_errors,failures.#.[task,location,host_count]]").Raw).To(MatchJSON(`["failed",6,[["Pull","site.yml:18",2]]]`))
		d.Expect(result.Get("results.#.diff").Value()).To(HaveEach(ContainSubstring("+hi\n")))
	}
	const summary = "results.#.[hosts,status,result.recap,result.changed_tasks,result.messages]"
	d.Expect(contained.Get(summary).Raw).To(MatchJSON(onHost.Get(summary).Raw))
	d.Expect([]string{onHost.Get("ran_in").Str, contained.Get("ran_in").Str}).To(Equal([]string{"host", "execution environment"}))
}

func TestARunTakesInventoryLimitTagsAndVariables(t *testing.T) {
	d := newDesk(t, map[string]string{"playbooks/talk.yml": tagged, "hosts": ansibletest.Inventory})
	result := d.ok("ansible_navigator", `{"userMessage":"Please run talk","inventory":["hosts"],"limit":"web,typo","tags":["one"],
		"variables":{"db_password":"hunter2-hunter2","who":"-e x=1"}}`)
	d.Expect(result.Get("results.#.[hosts,result.messages]").Raw).
		To(MatchJSON(`[[["web1","web2"],[{"task":"First","result":{"msg":"__REDACTED__ for -e x=1"}}]]]`))
	d.Expect(result.Get("warnings.0").Str).To(HaveSuffix("typo"))
}

func TestARunThatDoesNothingIsNoSuccess(t *testing.T) {
	d := newDesk(t, map[string]string{"talk.yml": tagged, "hosts": ansibletest.Inventory, "broken.yml": "- hosts: all\n  taks: []\n"})
	for arguments, cause := range map[string]string{
		`{"filePath":"talk.yml"}`:                                   "no task ran",
		`{"filePath":"talk.yml","inventory":"hosts","tags":"typo"}`: "no task ran",
		`{"filePath":"broken.yml"}`:                                 "'taks' is not a valid attribute",
		`{"filePath":"talk.yml","tags":[""]}`:                       "a tag is empty",
		`{"filePath":"talk.yml","limit":" , "}`:                     "names no host",
		`{"filePath":"talk.yml","limit":"@hosts"}`:                  "cannot name a file",
		`{"filePath":"talk.yml","image":"--privileged"}`:            "must be an image's name",
		`{"filePath":"."}`:                                          "is a folder",
	} {
		d.Expect(d.failure("ansible_navigator", arguments)).To(ContainSubstring(cause))
	}
}

func TestAMessageThatSaysMoreThanANameRunsNothing(t *testing.T) {
	d := newDesk(t, map[string]string{"site.yml": leavesATrace, "both.yml": leavesATrace, "playbooks/both.yml": leavesATrace})
	for arguments, cause := range map[string]string{
		`{}`: "filePath is required",
		`{"userMessage":"run site.yml on web1 only"}`:              "filePath is required",
		`{"userMessage":"do not run site.yml"}`:                    "filePath is required",
		`{"userMessage":"run both"}`:                               "several playbooks",
		`{"userMessage":"dry-run it first","filePath":"site.yml"}`: "check is not set",
	} {
		d.Expect(d.failure("ansible_navigator", arguments)).To(ContainSubstring(cause))
	}
	d.Expect(d.absolute("trace")).NotTo(BeAnExistingFile())
}

func TestAContainersRunNeverMovesToTheHost(t *testing.T) {
	d := newDesk(t, map[string]string{
		"plain/site.yml": leavesATrace, "ee/ansible-navigator.yml": "ansible-navigator: {mode: stdout}\n",
		"ee/deeper/ansible.cfg": "", "ee/deeper/site.yml": leavesATrace, "venv/pyvenv.cfg": "",
	})
	calls := []string{`{"filePath":"ee/deeper/site.yml"}`, `{"filePath":"plain/site.yml","image":"ee:1"}`, `{"filePath":"plain/site.yml","disableExecutionEnvironment":false}`}
	for _, arguments := range calls {
		d.Expect(d.failure("ansible_navigator", arguments)).To(ContainSubstring("ansible-navigator is not installed"))
	}
	d.standIn("venv/bin/ansible-navigator", "ansible-navigator 26.7.0", "echo 'Cannot connect to the docker daemon: connection refused' >&2; exit 1")
	for _, arguments := range calls {
		d.Expect(d.failure("ansible_navigator", arguments)).To(ContainSubstring("Cannot connect to the docker daemon"))
		d.Expect(d.argumentsOf("venv/bin/ansible-navigator")).To(ContainElement("--execution-environment=true"))
	}
	d.Expect(glob(d.dir, "*/trace")).To(BeEmpty())
	d.Expect(d.absolute("ee/deeper/trace")).NotTo(BeAnExistingFile())

	d.ok("ansible_navigator", `{"filePath":"ee/deeper/site.yml","disableExecutionEnvironment":true}`)
	d.Expect(d.absolute("ee/deeper/trace")).To(BeAnExistingFile())
}

func TestNavigatorsSettingsAlsoHoldOnTheHost(t *testing.T) {
	d := newDesk(t, map[string]string{
		"talk.yml": tagged, "lab": "only1\n",
		"ansible-navigator.yml": "\ufeffansible-navigator:\r\n  execution-environment: {enabled: no}\r\n  ansible: {inventory: {entries: [lab]}}\r\n",
	})
	d.Expect(d.ok("ansible_navigator", `{"filePath":"talk.yml"}`).Get("[ran_in,results.0.hosts]").Raw).To(MatchJSON(`["host",["only1"]]`))
}

func TestNavigatorsOptionsAndVariablesHoldInBothPlaces(t *testing.T) {
	d := newDesk(t, map[string]string{
		"hosts": threeHosts, "lab": "only1\n",
		"site.yml": `[{hosts: all, gather_facts: false, tasks: [{command: touch trace}, {debug: {msg: "{{ who }} {{ lookup('env', 'STAGE', 'API_TOKEN') }}"}}]}]`,
		"ansible-navigator.yml": `ansible-navigator:
  execution-environment: {enabled: false, environment-variables: {set: {STAGE: test, API_TOKEN: hunter2-hunter2}}}
  ansible: {cmdline: "--check -l web2 -t all -e 'who=settings'", inventory: {entries: [lab]}}`,
	}, "ANSIBLE_INVENTORY=hosts")
	d.Expect(d.ok("ansible_navigator", `{"filePath":"site.yml","variables":{"who":"call"}}`).Get("[check_mode,results.#.[hosts,result.messages.0.result.msg]]").Raw).
		To(MatchJSON(`[true,[[["web2"],"call test,__REDACTED__"]]]`))
	d.Expect(d.absolute("trace")).NotTo(BeAnExistingFile())
	d.Expect(d.failure("ansible_navigator", `{"filePath":"site.yml","tags":"one"}`)).To(ContainSubstring("both give tags"))

	d.standIn("../bin/ansible-navigator", "ansible-navigator 26.7.0", "")
	d.failure("ansible_navigator", `{"filePath":"site.yml","image":"ee:1","limit":"web3"}`)
	d.Expect(strings.Join(d.argumentsOf("../bin/ansible-navigator"), " ")).To(HaveSuffix("ee:1 -- --check -l web2 -t all -e who=settings --limit=web3 --check"))
}

func TestAContainersIgnoredHostAndWrappedWarning(t *testing.T) {
	d := newDesk(t, map[string]string{"site.yml": tagged, "../artifact.json": `{
		"plays": [{"tasks": [{"__result": "Unreachable", "host": "web1", "task": "Try", "res": {"msg": "no route"}}]}],
		"stdout": ["[WARNING]: Could not match supplied host", "pattern, ignoring: eu-", "west", "", "PLAY RECAP ***",
			"web1 : ok=1 changed=0 unreachable=0 failed=0 skipped=0 rescued=0 ignored=1"]}`})
	d.standIn("../bin/ansible-navigator", "ansible-navigator 26.7.0", `for a; do case $a in --playbook-artifact-save-as=*) cp ../artifact.json "${a#*=}";; esac; done`)
	d.Expect(d.ok("ansible_navigator", `{"filePath":"site.yml","image":"ee:1"}`).Get("[results.0.status,warnings]").Raw).
		To(MatchJSON(`["ok",["Could not match supplied host pattern, ignoring: eu-west"]]`))
}

func TestNavigatorsArgumentsAndAStoppedContainer(t *testing.T) {
	d := newDesk(t, map[string]string{"site.yml": tagged, "hosts": ""})
	d.standIn("../bin/podman", "", "")
	d.standIn("../bin/ansible-navigator", "ansible-navigator 26.7.0", `for a; do case $a in --ansible-runner-artifact-dir=*) dir=${a#*=};; esac; done
		cp "$dir/variables.json" ..; mkdir -p "$dir/artifacts/1d"; echo '{"command":["podman","run"]}' > "$dir/artifacts/1d/command"; sleep 600`)
	d.Expect(d.failure("ansible_navigator", `{"filePath":"site.yml","image":"ee:1","inventory":"hosts","limit":"-v","tags":["a","b"],"skipTags":"c",
		"check":true,"variables":{"a":"{{ b }}"},"timeout":3}`)).To(ContainSubstring(`"status":"timeout"`))
	d.Expect(d.argumentsOf("../bin/ansible-navigator")).To(Equal([]string{
		"run", "WORKSPACE/site.yml", "--mode=stdout", "--execution-environment=true", "--display-color=false", "--log-file=SCRATCH/navigator.log",
		"--ansible-runner-artifact-dir=SCRATCH", "--playbook-artifact-enable=true", "--playbook-artifact-save-as=SCRATCH/artifact.json",
		"--execution-environment-image=ee:1", "--inventory=WORKSPACE/hosts",
		"--", "--limit=-v", "--tags=a,b", "--skip-tags=c", "--check", "--extra-vars=@/runner/variables.json",
	}))
	d.Expect(d.read("../variables.json")).To(MatchJSON(`{"a":{"__ansible_unsafe":"{{ b }}"}}`))
	d.Expect(d.argumentsOf("../bin/podman")).To(Equal([]string{"rm", "--force", "ansible_runner_1d"}))
}

func TestAnEnvironmentCannotSelectAProgramOutside(t *testing.T) {
	d := newDesk(t, map[string]string{"site.yml": tagged, "a/pyvenv.cfg": "", "b/pyvenv.cfg": ""})
	d.standIn("../other/bin/ansible-playbook", "2.20.3", "")
	d.link("a/bin", "../../other/bin")
	d.link("b/bin/ansible-playbook", "../../../other/bin/ansible-playbook")
	for _, environment := range []string{"a", "b", "../other"} {
		d.Expect(d.failure("ansible_navigator", `{"filePath":"site.yml","environment":"`+environment+`"}`)).To(ContainSubstring("the workspace"))
	}
	d.Expect(d.absolute("../other/bin/ansible-playbook.arguments")).NotTo(BeAnExistingFile())
}

func TestCheckingListsWhatWouldRun(t *testing.T) {
	d := newDesk(t, map[string]string{"talk.yml": tagged, "hosts": ansibletest.Inventory})
	d.Expect(d.ok("check_playbook", `{"filePath":"talk.yml","inventory":"hosts","limit":"web","skipTags":["one"]}`).Raw).To(MatchJSON(`{"ok":true,"project":".",
		"plays":[{"name":"Talk","host_count":2,"hosts":["web1","web2"],"tasks":["Second"]}],"lint":{"passed":true,"count":0,"findings":[]}}`))
}

func TestCheckingReportsASyntaxError(t *testing.T) {
	d := newDesk(t, map[string]string{"broken.yml": "---\n- name: Broken\n  hosts: all\n  taks: []\n"})
	result := d.ok("check_playbook", `{"filePath":"broken.yml"}`)
	d.Expect(result.Get("[ok,lint.passed]").Raw).To(Equal("[false,false]"))
	d.Expect(result.Get("error_output").Str).To(ContainSubstring("broken.yml:4"))
}

func TestCheckingRunsNoScriptThatTheCallerNames(t *testing.T) {
	d := newDesk(t, map[string]string{"talk.yml": tagged})
	d.standIn("../bin/ansible-lint", "ansible-lint 26.3.0", "echo '[]'")
	d.standIn("scripts/deploy.sh", "", "")
	d.Expect(d.ok("check_playbook", `{"filePath":"talk.yml","inventory":["scripts"]}`).Get("ok").Bool()).To(BeFalse())
	d.Expect(d.absolute("scripts/deploy.sh.arguments")).NotTo(BeAnExistingFile())
}
