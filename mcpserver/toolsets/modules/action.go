package modules

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

const (
	rolePrefix = "role_"
	// longestProperty is the limit of some models on an argument's name.
	longestProperty = 64
	// FreeForm is the option under which a module's unnamed argument is listed.
	FreeForm = "free_form"
)

// action is a module or a role, with the tool that runs it.
type action struct {
	doc  ansible.Doc
	role bool
	tool *tool.Tool
	// options maps the name of each argument that is the module's own to the name that the module knows.
	options map[string]string
	// sites are the profiles that offer it.
	sites []*site
}

// ownArguments are the tool's, so a module's options of these names are listed with "module_" before them.
func (m *Modules) ownArguments() []string {
	names := []string{"target", "check", "diff", "fields"}
	if len(m.sites) > 1 {
		names = append(names, "profile")
	}
	return names
}

func (m *Modules) define(a *action, name string) {
	properties := []tool.Schema{tool.String("target", "Hosts or groups of the inventory, as an Ansible pattern").Needed()}
	properties = append(properties, a.optionSchemas(m.ownArguments())...)
	if a.supports("check_mode") {
		properties = append(properties, tool.Boolean("check", "Only report what would change"))
	}
	if a.supports("diff_mode") {
		properties = append(properties, tool.Boolean("diff", "Show changes as a diff"))
	}
	properties = append(properties, tool.Array("fields", "Keys or facts to return, as dotted paths with *", tool.String("", "")))
	properties = append(properties, m.profileArgument()...)

	a.tool = &tool.Tool{
		Name:        name,
		Aliases:     []string{a.doc.Name},
		Description: strings.TrimSpace(a.doc.Deprecated + " " + cmp.Or(a.doc.Summary, "Run") + " (" + a.kind() + " " + a.doc.Name + ")"),
		Keywords:    []string{a.doc.Name, shortName(a.doc.Name), describe(a.doc.Description)},
		Effect:      tool.Destructive,
		Input:       tool.Schema{Type: tool.ObjectType, Properties: properties, Verbatim: true},
		Output:      &outputSchema,
		Meta:        a.meta(),
		Handler:     func(ctx context.Context, call *tool.Call) (any, error) { return m.run(ctx, call, a) },
	}
	if !a.role {
		a.tool.Effect = effectOf(a.doc)
	}
}

func (a *action) kind() string {
	if a.role {
		return "role"
	}
	return "module"
}

// supports takes silence for yes, since a module that cannot check is skipped, and a diff that it cannot make is left out.
// The catalogue says "none" of one that may run all the same.
func (a *action) supports(attribute string) bool {
	return a.doc.Attributes[attribute] != "none"
}

func (a *action) optionSchemas(reserved []string) []tool.Schema {
	a.options = map[string]string{}
	var schemas []tool.Schema
	for _, option := range a.doc.Options {
		if !a.role && withholds(a.doc.Name, option.Name) {
			continue
		}
		s := optionSchema(option, a.role)
		known := a.adapt(&s)
		s.Aliases = slices.Clone(s.Aliases)
		if listed := lastWords(notInProperty.ReplaceAllString(s.Name, "_"), longestProperty); listed != s.Name {
			s.Name, s.Aliases = listed, append(s.Aliases, s.Name)
		}
		if slices.Contains(reserved, s.Name) {
			s.Name = "module_" + s.Name
		}
		for a.options[s.Name] != "" {
			s.Name += "_"
		}
		for i, alias := range s.Aliases {
			if slices.Contains(reserved, alias) {
				s.Aliases[i] = "module_" + alias
			}
		}
		a.options[s.Name] = known
		schemas = append(schemas, s)
	}
	return schemas
}

// adapt mends the options that exist only in documentation, and returns the name that the module knows.
func (a *action) adapt(s *tool.Schema) string {
	switch {
	case a.role:
	case slices.Contains([]string{FreeForm, "free-form", "_raw_params"}, s.Name):
		s.Name, s.Also, s.Description = FreeForm, nil, "The module's free-form text, such as the command to run"
		return "_raw_params"
	case a.doc.Name == "ansible.builtin.set_fact" && s.Name == spread:
		*s = tool.Object(spread, "The variables to set").Needed()
	case a.doc.Name == "ansible.builtin.debug" && s.Name == "msg":
		s.Also = anyType
	}
	return s.Name
}

func (a *action) meta() map[string]any {
	type details struct {
		Name         string   `json:"name"`
		Requirements []string `json:"requirements,omitempty"`
		Returns      []string `json:"returns,omitempty"`
		SeeAlso      []string `json:"seealso,omitempty"`
		VersionAdded string   `json:"version_added,omitempty"`
		Deprecated   string   `json:"deprecated,omitempty"`
	}
	about := details{a.doc.Name, a.doc.Requirements, nil, a.doc.SeeAlso, a.doc.VersionAdded, a.doc.Deprecated}
	for _, returned := range a.doc.Returns {
		about.Returns = append(about.Returns, returned.Name)
	}
	tags := []string{"ansible." + a.kind()}
	if collection := collectionOf(a.doc.Name); collection != "" {
		namespace, _, _ := strings.Cut(collection, ".")
		tags = append(tags, collection, namespace)
	}
	return map[string]any{"tags": tags, "ansible": about}
}

// collectionOf returns "" for a role that is in none.
func collectionOf(name string) string {
	if words := strings.Split(name, "."); len(words) > 2 {
		return words[0] + "." + words[1]
	}
	return ""
}
