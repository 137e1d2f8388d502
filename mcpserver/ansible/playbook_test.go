package ansible

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/ansibletest"
)

func TestPlay(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	dir := ansibletest.Write(t, map[string]string{"-site.yml": `
- hosts: nobody
- hosts: localhost
  gather_facts: false
  tasks:
    - {name: echo, debug: {msg: "{{ given }}"}}
    - {name: ignored, fail: {}, ignore_errors: true}
    - block: [{name: rescued, fail: {}}]
      rescue: [{name: skipped, debug: {}, when: false}]
    - {name: real, fail: {msg: broken}}
`})
	const given = `{"text":"{{ lookup('pipe','id') }}","mode":"0644","invocation":"data","list":["true","",1,null]}`
	run, err := NewRunner(1).Play(t.Context(), Playbook{Environment: Environment{Dir: dir}, Path: "-site.yml", Variables: `{"given":` + given + `}`})
	g.Expect(err).NotTo(HaveOccurred())

	var seen []string
	for _, event := range run.Events {
		seen = append(seen, fmt.Sprintf("%s %s %t", event.Kind, event.Task, event.IsFailure()))
	}
	g.Expect(seen).To(Equal([]string{
		"no_hosts  false", "ok echo false", "failed ignored false", "failed rescued false", "skipped skipped false", "failed real true",
	}), run.Stderr)
	g.Expect(gjson.GetBytes(run.Events[1].Result, "msg").Raw).To(MatchJSON(given))
	g.Expect(run.Recap).To(Equal(map[string]Counts{"localhost": {OK: 2, Failures: 1, Skipped: 1, Rescued: 1, Ignored: 1}}))
	g.Expect(run.ExitCode).To(Equal(2))
}

func TestAFailureThatIsRescuedAfterARealOneIsNotTheCause(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	const cleanUp = `always: [{block: [{name: rescued, fail: {}}, {debug: {}}], rescue: [{debug: {}}]}]`
	dir := ansibletest.Write(t, map[string]string{
		"hosts":                     "[all]\nplain\nagain\nincluded\nrole\n[all:vars]\nansible_connection=local\n",
		"fail.yml":                  `[{block: [{name: "{{ outcome }}", fail: {}}]}]`,
		"roles/site/tasks/main.yml": `[{block: [{import_tasks: fail.yml, vars: {outcome: rescued}}], rescue: [{block: [{name: real, fail: {}}]}], ` + cleanUp + `}]`,
		"roles/needy/meta/main.yml": `{dependencies: [weak]}`,
		"roles/weak/tasks/main.yml": `[{include_tasks: fail.yml}]`,
		"site.yml": `
- {hosts: "plain:included:role:again", gather_facts: false, tasks: [
    {when: inventory_hostname == "plain", block: [{name: real, fail: {}}], ` + cleanUp + `},
    {when: inventory_hostname == "again", block: [{name: rescued, fail: {}}], rescue: [{name: real, fail: {}}], ` + cleanUp + `},
    {when: inventory_hostname == "included", block: [{include_tasks: fail.yml, vars: {outcome: rescued}}],
      rescue: [{include_tasks: fail.yml, vars: {outcome: real}}], ` + cleanUp + `},
    {block: [{include_role: {name: needy}, vars: {outcome: rescued}}], rescue: [{debug: {}}]},
    {block: [{import_role: {name: weak}, vars: {outcome: rescued}}], rescue: [{debug: {}}]},
    {block: [&shared {name: rescued, fail: {}, when: not (done | default(false))}], rescue: [{set_fact: {done: true}}], always: [*shared]},
    {when: inventory_hostname == "role", include_role: {name: site}}]}
`,
	})
	run, err := NewRunner(1).Play(t.Context(), Playbook{Environment: Environment{Dir: dir}, Path: "site.yml", Inventories: []string{"hosts"}})
	g.Expect(err).NotTo(HaveOccurred())
	var causes []string
	for _, event := range run.Events {
		if event.IsFailure() {
			causes = append(causes, event.Host+" "+event.Task)
		}
	}
	g.Expect(causes).To(ConsistOf("plain real", "again real", "included real", "role real"), run.Stderr)
}

func TestALoopHasTheDiffsOfItsItemsAndNotTheirArguments(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	dir := ansibletest.Write(t, map[string]string{"site.yml": `
- hosts: localhost
  gather_facts: false
  tasks:
    - {copy: {dest: "{{ item }}", content: "{{ item }} text"}, loop: [a, b]}
    - {lineinfile: {path: c, line: "{{ item }} text", create: true}, with_items: [c]}
`})
	run, err := NewRunner(1).Play(t.Context(), Playbook{Environment: Environment{Dir: dir}, Path: "site.yml", Check: true, Diff: true})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(run.Events).To(HaveExactElements(
		HaveField("Diff", And(ContainSubstring("+a text"), ContainSubstring("+b text"))), HaveField("Diff", ContainSubstring("+c text")),
	))
	g.Expect(run.Events).To(HaveEach(HaveField("Result", Not(ContainSubstring("invocation")))))
}

func TestNoKeyOfAVariableIsATemplate(t *testing.T) {
	_, err := NewRunner(1).Play(t.Context(), Playbook{Path: "site.yml", Variables: `{"users":[{"{{ 6 * 7 }}":1}]}`})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("cannot hold a template")))
}

func TestALimitIsNeitherAFileNorEmpty(t *testing.T) {
	g := NewWithT(t)
	for _, limit := range []string{"@hosts.txt", "web, @hosts.txt", "web:@hosts.txt", ",", " ", ":"} {
		g.Expect(Playbook{Limit: limit}.Options()).Error().To(HaveOccurred(), limit)
	}
	g.Expect(Playbook{Limit: "-admin@web"}.Options()).To(Equal([]string{"--limit=-admin@web"}))
}
