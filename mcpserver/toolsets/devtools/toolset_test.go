package devtools

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool/tooltest"
)

func TestSchemas(t *testing.T) {
	d := newDesk(t, nil)
	for _, level := range []v1alpha1.AccessLevel{v1alpha1.ReadOnly, v1alpha1.ReadWrite} {
		tools := d.Toolset(v1alpha1.Settings{AccessLevel: level}).Tools
		tooltest.CheckRules(t, tools)
		var listing []byte
		for _, each := range tools {
			d.Expect(each.Keywords).NotTo(BeEmpty(), each.Name)
			listing = append(each.AppendListing(listing), '\n')
		}
		tooltest.Golden(t, fmt.Sprintf("testdata/%s.jsonl", strings.ToLower(string(level))), string(listing))
	}
}

func TestThePeersArgumentsBind(t *testing.T) {
	d := newDesk(t, nil)
	calls := map[string]string{
		"zen_of_ansible": `{}`, "list_available_tools": `{}`, "ade_environment_info": `{}`, "adt_check_env": `{}`,
		"ansible_content_best_practices": `{"topic":"roles"}`,
		"ansible_lint":                   `{"filePath":"a.yml","fix":true}`,
		"ansible_navigator":              `{"userMessage":"a","filePath":"a.yml","mode":"interactive","environment":"auto","disableExecutionEnvironment":true}`,
		"create_ansible_projects":        `{"projectType":"playbook","namespace":"a","collectionName":"b","projectDirectory":"c","path":"c"}`,
		"ade_setup_environment": `{"osType":"linux","osDistro":"fedora","packageManager":"dnf","envName":"v","pythonVersion":"3.12",
			"collections":["a.b"],"installRequirements":true,"requirementsFile":"r.txt"}`,
		"define_and_build_execution_env": `{"baseImage":"a","tag":"b","destinationPath":"c","collections":["a.b"],"systemPackages":["git"],
			"pythonPackages":["six"],"generatedYaml":"version: 3"}`,
	}
	for _, each := range d.Toolset(d.settings).Tools {
		if arguments, known := calls[each.Name]; known {
			d.Expect(each.Input.Bind(arguments)).Error().NotTo(HaveOccurred(), each.Name)
			delete(calls, each.Name)
		}
	}
	d.Expect(calls).To(BeEmpty())
}

func TestArgumentsAreCheckedAgainstTheSchema(t *testing.T) {
	d := newDesk(t, nil)
	d.Expect(d.failure("ansible_lint", `{"fixx":true}`)).To(And(ContainSubstring("filePath is required"), ContainSubstring(`did you mean \"fix\"`)))
	d.Expect(d.failure("create_ansible_projects", `{"projectType":"role","namespace":"acme","collectionName":"web"}`)).To(ContainSubstring("one of collection, playbook"))
}

func TestPathsStayInTheWorkspace(t *testing.T) {
	d := newDesk(t, map[string]string{"site.yml": "[]", "../outside/site.yml": "[]", "../outside/pyvenv.cfg": "", "../" + workspaceName + "2/site.yml": "[]"})
	d.link("up", "../outside")
	d.link("absolute", d.home+"/outside")
	d.link("dangling", "../outside/new")
	paths := []string{"../outside", "a/../../outside", d.home + "/outside", d.dir + "2", "up", "up/site.yml", "up/new/deeper", "absolute", "dangling"}
	for _, call := range [][2]string{
		{"ansible_lint", `{"filePath":%s,"fix":true}`},
		{"check_playbook", `{"filePath":%s}`},
		{"ansible_navigator", `{"filePath":%s}`},
		{"ansible_navigator", `{"filePath":"site.yml","inventory":[%s]}`},
		{"ansible_navigator", `{"filePath":"site.yml","environment":%s}`},
		{"ansible_doc", `{"name":"ping","project":%s}`},
		{"create_ansible_projects", `{"projectType":"collection","namespace":"acme","collectionName":"web","path":%s}`},
		{"define_and_build_execution_env", `{"baseImage":"fedora:43","destinationPath":%s}`},
		{"ade_setup_environment", `{"envName":%s}`},
		{"ade_setup_environment", `{"requirementsFile":%s}`},
	} {
		for _, path := range paths {
			d.Expect(d.failure(call[0], fmt.Sprintf(call[1], quoted(path)))).To(MatchRegexp("outside the workspace|stay within the workspace"), "%s %s", call, path)
		}
	}
	d.Expect(os.ReadDir(d.home + "/outside")).To(HaveLen(2))

	d.link("alias.yml", "site.yml")
	for given, want := range map[string]string{"./a/../site.yml": "site.yml", d.dir + "/site.yml": "site.yml", "alias.yml": "alias.yml", d.dir: "."} {
		d.Expect(d.existing(given)).To(Equal(want))
	}
	d.Expect(d.failure("ansible_lint", `{"filePath":"sight.yml"}`)).To(ContainSubstring(`did you mean \"site.yml\"`))
}

func TestAMissingOrOldProgramGivesTheInstallCommand(t *testing.T) {
	d := newDesk(t, map[string]string{"site.yml": "[]"})
	d.base = d.base.With("PATH=" + d.home + "/bin")
	d.Expect(d.failure("ansible_lint", `{"filePath":"site.yml"}`)).To(And(ContainSubstring("not installed"), ContainSubstring("pipx install --force 'ansible-lint>=24.2'")))
	d.Expect(d.ok("list_available_tools", `{}`).Get(`tools.#(name=="ansible_doc").unavailable`).Str).To(ContainSubstring("'ansible-core>=2.17'"))

	d.standIn("../bin/ansible-playbook", "ansible-playbook [core 2.9.27]", "")
	d.Expect(d.failure("ansible_navigator", `{"filePath":"site.yml"}`)).To(ContainSubstring("2.17 or later is needed, and this is 2.9.27"))
	d.Expect(d.absolute("../bin/ansible-playbook.arguments")).NotTo(BeAnExistingFile())
}

func TestCheckingTheEnvironmentInstallsNothing(t *testing.T) {
	d := newDesk(t, nil)
	installers := []string{"pip", "pip3", "pipx", "python3"}
	for _, installer := range installers {
		d.standIn("../bin/"+installer, "Python 3.12.1", "")
	}
	result := d.ok("adt_check_env", `{}`)
	d.Expect(result.Get(`[complete,programs.#(name=="python3").version,programs.#(name=="ansible-builder").install]`).Raw).
		To(MatchJSON(`[false,"3.12.1","pipx install --force 'ansible-builder>=3.0'"]`))
	for _, installer := range installers {
		d.Expect(d.absolute("../bin/" + installer + ".arguments")).NotTo(BeAnExistingFile())
	}
}

func TestTheListSaysWhyAToolIsUnavailable(t *testing.T) {
	d := newDesk(t, nil)
	d.settings = v1alpha1.Settings{DeniedTools: []string{"ansible_doc"}}
	tools := d.ok("list_available_tools", `{}`).Get("tools")
	d.Expect(tools.Array()).To(HaveLen(len(d.Toolset(d.settings).Tools)))
	d.Expect(tools.Get(`[#(name=="ansible_doc").unavailable,#(name=="ansible_navigator").unavailable,#(name=="ansible_lint").unavailable]`).Raw).
		To(MatchJSON(`["the server's settings deny it","the server is read-only"]`))
}

func TestGuidelinesAreFoundByTopic(t *testing.T) {
	d := newDesk(t, nil)
	for topic, start := range map[string]string{
		"": "Ask for one of these topics: Project layout", "kubernetes": "Ask for one", "role": "## Roles", "How should I name things?": "## Naming",
		"inventory": "## Inventories", "vault": "## Secrets", "tests": "## Testing", "JINJA2": "## Jinja", "plugin": "## Modules and plugins",
		"best practices for collections": "## Collections", "yaml format": "## YAML",
	} {
		d.Expect(d.call("ansible_content_best_practices", `{"topic":`+quoted(topic)+`}`).Body).To(HavePrefix(start), topic)
	}
	d.Expect(d.call("zen_of_ansible", `{}`).Body).To(Equal(zen))
}

func TestDocumentationOfAnyPluginType(t *testing.T) {
	d := newDesk(t, nil)
	brief := d.ok("ansible_doc", `{"name":"ansible.builtin.copy"}`)
	d.Expect(brief.Get(`[options.#(name=="dest").required,returns,cut]`).Raw).To(Equal("[true]"))
	d.Expect(d.ok("ansible_doc", `{"name":"env","detail":"full"}`).Get("[type,returns.0.name]").Raw).To(Equal(`["lookup","_list"]`))
	d.Expect(d.failure("ansible_doc", `{"name":"vars"}`)).To(ContainSubstring("Give type as keyword or lookup."))
	d.Expect(d.failure("ansible_doc", `{"name":"ansible.builtin.to_json","type":"test"}`)).To(ContainSubstring("Give type as filter."))
	d.Expect(d.failure("ansible_doc", `{"name":"no_such_thing"}`)).To(ContainSubstring("no documented module"))
	d.Expect(d.failure("ansible_doc", `{"name":"--list"}`)).To(ContainSubstring("not a plugin's name"))

	d.ok("create_ansible_projects", `{"projectType":"playbook","namespace":"acme","collectionName":"web"}`)
	d.Expect(d.ok("ansible_doc", `{"name":"acme.web.hello","type":"role","project":"web"}`).Get("options.0.name").Str).To(Equal("hello_name"))
}
