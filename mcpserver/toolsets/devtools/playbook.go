package devtools

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/diagnosis"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// selection is what decides the hosts and tasks of a playbook, for running it and for listing them alike.
type selection struct {
	Inventory []string  `json:"inventory,omitempty" desc:"Files or folders; by default those of the project's settings"`
	Limit     string    `json:"limit,omitempty" desc:"A host pattern"`
	Tags      []string  `json:"tags,omitempty"`
	SkipTags  []string  `json:"skipTags,omitempty" alias:"skip_tags"`
	Variables tool.Args `json:"variables,omitempty" alias:"extra_vars,extraVars" desc:"Extra variables; their text is never templated"`
	inEnvironment
}

// playbook prepares a playbook of the workspace to run in its project.
func (j job) playbook(path string, s selection) (ansible.Playbook, navigatorSettings, error) {
	p := ansible.Playbook{
		Environment: j.in(j.project(path)).With(ansible.StrictInventory), Path: j.absolute(path),
		Limit: s.Limit, Tags: s.Tags, SkipTags: s.SkipTags, Variables: string(j.call.Args["variables"]),
	}
	// A task can print a variable's value far from its name.
	j.call.Redactor = j.call.Redactor.ValuesIn(cmp.Or(p.Variables, "{}"))

	settings, err := j.navigatorSettings(path)
	if err != nil {
		return p, settings, err
	}
	j.call.Redactor = j.call.Redactor.ValuesIn(cmp.Or(settings.variables.Raw, "{}"))
	if j.isFolder(path) {
		return p, settings, tool.Errorf("%q is a folder, not a playbook", path)
	}
	// Ansible would take an empty tag for none, and run everything.
	if slices.ContainsFunc(slices.Concat(s.Tags, s.SkipTags), func(tag string) bool { return strings.Trim(tag, ", \t\n") == "" }) {
		return p, settings, tool.Errorf("a tag is empty")
	}
	for _, given := range s.Inventory {
		inventory, err := j.existing(given)
		if err != nil {
			return p, settings, err
		}
		p.Inventories = append(p.Inventories, j.absolute(inventory))
	}
	err = settings.applyTo(&p)
	return p, settings, err
}

// errorIn returns the error with which Ansible stopped outside any task, or else its last words.
func (j job) errorIn(output ansible.Output) string {
	const lastLines = 20
	lines := strings.Split(j.relative(j.redacted(strings.TrimSpace(output.Stdout+"\n"+output.Stderr))), "\n")
	return cmp.Or(diagnosis.ErrorIn(lines), diagnosis.Excerpt(lines[max(len(lines)-lastLines, 0):]))
}

// warningParagraph takes in the lines that follow, since ansible-core wraps a warning before 2.19.
var warningParagraph = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\[WARNING\]: (.*(?:\n[^\[\n].*)*)`) })

// warningsIn returns Ansible's distinct warnings, such as that a part of the limit matches no host.
func (j job) warningsIn(output ansible.Output) (warnings []string) {
	const most = 10
	for _, match := range warningParagraph().FindAllStringSubmatch(j.relative(j.redacted(output.Stderr)), -1) {
		warning := fmt.Sprintf("%.500s", strings.Join(strings.Fields(strings.ReplaceAll(match[1], "-\n", "-")), " "))
		if !slices.Contains(warnings, warning) && len(warnings) < most {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// projectOf returns the folder in which a playbook runs, as a caller would name it.
func (j job) projectOf(p ansible.Playbook) string {
	project, _ := filepath.Rel(j.dir, p.Dir)
	return project
}
