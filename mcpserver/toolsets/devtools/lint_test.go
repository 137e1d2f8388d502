package devtools

import (
	"os/exec"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
)

const (
	sloppyTasks    = "---\n- name: ping it\n  ansible.builtin.ping:\n"
	sloppyPlaybook = `---
- name: Site
  hosts: all
  tasks:
    - name: look
      ansible.builtin.command: date
`
)

func TestFindingsHaveTheirLineInBothForms(t *testing.T) {
	// The test's own working folder is another, and the file's name could pass for an option.
	d := newDesk(t, map[string]string{"--fix é.yml": sloppyPlaybook})
	d.Expect(d.ok("ansible_lint", `{"filePath":"--fix é.yml"}`).Get("findings.#.[rule,file,line]").Raw).
		To(MatchJSON(`[["name[casing]","--fix é.yml",5],["no-changed-when","--fix é.yml",5]]`))
	d.Expect(d.read("--fix é.yml")).To(Equal(sloppyPlaybook))
}

func TestSettingsCannotMakeALintWrite(t *testing.T) {
	d := newDesk(t, map[string]string{
		"site.yml": sloppyPlaybook, "shared/lint.yml": "---\nwrite_list: [all]\nsarif_file: out.sarif\nskip_list: [no-changed-when]\nrulesdir: [rules]\nuse_default_rules: true\n",
		"shared/rules/own.py": `from ansiblelint.rules import AnsibleLintRule
class Own(AnsibleLintRule):
    """No dates."""
    id, tags, description, version_changed = "no-date", ["idiom"], "No dates.", "1.0.0"
    def match(self, line):
        return line.endswith(" date")
`,
	})
	d.link(".ansible-lint", "shared/lint.yml")
	d.Expect(d.ok("ansible_lint", `{"filePath":"."}`).Get("findings.#.[rule,file]").Raw).To(MatchJSON(`[["name[casing]","site.yml"],["no-date","site.yml"]]`))
	d.Expect(d.read("site.yml")).To(Equal(sloppyPlaybook))
	d.Expect(d.absolute("out.sarif")).NotTo(BeAnExistingFile())
}

func TestAFixShowsAllThatItChangesAndStaysInside(t *testing.T) {
	beside := "../" + workspaceName + "-old/tasks/main.yml"
	d := newDesk(t, map[string]string{
		"site.yml": `---
- name: Site
  hosts: all
  roles: [web]
  tasks:
    - name: Old
      ansible.builtin.import_tasks: ` + beside + "\n",
		"roles/web/tasks/main.yml": sloppyTasks + "  vars:\n    web_password: 'hunter2-hunter2'\n", beside: sloppyTasks,
		"all/notes.txt": "", "env/pyvenv.cfg": "", "env/lib/tasks/main.yml": sloppyTasks,
	})
	result := d.ok("ansible_lint", `{"filePath":".","fix":true}`)
	d.Expect(result.Get("changed_files").Value()).To(ContainElement("roles/web/tasks/main.yml"))
	d.Expect(result.Get("diff").Str).To(And(ContainSubstring("+- name: Ping it"), ContainSubstring("web_password"), Not(ContainSubstring("hunter2"))))
	d.Expect(d.read("roles/web/tasks/main.yml")).To(ContainSubstring("hunter2"))
	d.Expect([]string{d.read(beside), d.read("env/lib/tasks/main.yml")}).To(HaveEach(sloppyTasks))

	d.link("tasks/linked.yml", "../"+beside)
	d.Expect(d.failure("ansible_lint", `{"filePath":".","fix":true}`)).To(ContainSubstring("tasks/linked.yml"))
}

func TestNothingCheckedIsNotClean(t *testing.T) {
	d := newDesk(t, map[string]string{"docs/notes.txt": "hello\n"})
	d.Expect(d.failure("ansible_lint", `{"filePath":"docs"}`)).To(ContainSubstring("nothing to check"))
}

func TestAnUnreadableReportIsNotClean(t *testing.T) {
	d := newDesk(t, map[string]string{"site.yml": sloppyPlaybook})
	for _, script := range []string{"echo 'Modified 1 file.'", "", "echo '[]'; echo Traceback >&2; exit 1", "echo '[]'; exit 2"} {
		d.standIn("../bin/ansible-lint", "ansible-lint 26.3.0", "echo '# fixed' >> site.yml\n"+script)
		d.Expect(d.failure("ansible_lint", `{"filePath":"site.yml","fix":true}`)).To(And(ContainSubstring("no usable report"), ContainSubstring("+# fixed")))
	}
	d.Expect(d.argumentsOf("../bin/ansible-lint")).To(ContainElement("--offline"))
}

func TestEveryRuleSaysHowToMend(t *testing.T) {
	d := newDesk(t, nil)
	list := exec.Command("ansible-lint", "--offline", "--nocolor", "--list-rules", "--project-dir="+d.dir)
	list.Dir = d.dir
	output, err := list.Output()
	d.Expect(err).NotTo(HaveOccurred())
	rules := regexp.MustCompile(`(?m)^- ([a-z-]+)`).FindAllStringSubmatch(string(output), -1)
	d.Expect(rules).NotTo(BeEmpty())
	for _, rule := range rules {
		d.Expect(mends).To(HaveKey(rule[1]))
	}
}
