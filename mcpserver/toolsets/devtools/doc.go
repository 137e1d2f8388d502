package devtools

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// pluginType is an argument that takes the types of ansible-doc.
type pluginType string

func (pluginType) Schema() tool.Schema { return tool.String("", "").OneOf(ansible.PluginTypes()...) }

type docArguments struct {
	Name    string     `json:"name" desc:"Such as ansible.builtin.copy"`
	Type    pluginType `json:"type,omitempty" desc:"By default module, or else the one type that has the name"`
	Detail  string     `json:"detail,omitempty" enum:"brief,full" desc:"full has every paragraph, the notes and the return values"`
	Project string     `json:"project,omitempty" desc:"A folder whose own collections, roles and plugins count too"`
	inEnvironment
}

func docTool() definition {
	return define(tool.Tool{
		Name: "ansible_doc", Effect: tool.Read,
		Description: "Read the options and examples of an installed module, filter, lookup or other plugin, or of a role or playbook keyword.",
		Keywords:    []string{"ansible-doc", "documentation", "parameters", "reference", "look up how to use a module"},
	}, programs{needs: []program{docProgram}}, readDoc)
}

var pluginName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]*$`) })

func readDoc(ctx context.Context, j job, args docArguments) (any, error) {
	if !pluginName().MatchString(args.Name) {
		return nil, tool.Errorf("%.200q is not a plugin's name, such as ansible.builtin.copy", args.Name)
	}
	dir, err := j.existing(cmp.Or(args.Project, "."))
	if err != nil {
		return nil, err
	}
	project := j.project(dir)
	doc, err := j.findDoc(ctx, j.in(project).With("ANSIBLE_PLAYBOOK_DIR="+j.absolute(project)), string(args.Type), args.Name)
	if err != nil {
		return nil, err
	}
	if args.Detail == "full" {
		return doc, nil
	}
	doc.Notes, doc.Returns, doc.SeeAlso = nil, nil, nil
	shorten(doc.Options)
	return tool.Brief(doc, `Call again with detail "full".`), nil
}

type typedDoc struct {
	Type string `json:"type"`
	ansible.Doc
}

// findDoc looks at the other types only if the given one, or else module, lacks the name.
func (j job) findDoc(ctx context.Context, env ansible.Environment, given, name string) (typedDoc, error) {
	kind := cmp.Or(given, "module")
	docs, err := j.runner.Docs(ctx, env, kind, name)
	if err != nil {
		return typedDoc{}, err
	}
	if len(docs) > 0 {
		return typedDoc{kind, docs[0]}, nil
	}

	// Ansible-doc takes one type at a time, and a node spares each run the start of Ansible.
	node := j.runner.Node(env, nil)
	defer node.Close()
	others := slices.DeleteFunc(ansible.PluginTypes(), func(other string) bool { return other == kind })
	answers := make([][]ansible.Doc, len(others))
	var asking sync.WaitGroup
	for i, other := range others {
		asking.Go(func() { answers[i], _ = node.Docs(ctx, other, name) }) // a type that fails says why when it is given
	}
	asking.Wait()
	var found typedDoc
	var types []string
	for i, docs := range answers {
		if len(docs) > 0 {
			found, types = typedDoc{others[i], docs[0]}, append(types, others[i])
		}
	}
	switch {
	case ctx.Err() != nil:
		return typedDoc{}, context.Cause(ctx)
	case len(types) == 0:
		return typedDoc{}, tool.Errorf("there is no documented %s named %.200q, and nothing else of that name", kind, name).
			Then("ade_environment_info lists the installed collections.")
	case len(types) > 1 || given != "":
		return typedDoc{}, tool.Errorf("there is no documented %s named %.200q", kind, name).Then("Give type as %s.", strings.Join(types, " or "))
	}
	return found, nil
}

// shorten keeps the first paragraph of each option.
func shorten(options []ansible.Option) {
	for i, option := range options {
		options[i].Description = option.Description[:min(len(option.Description), 1)]
		shorten(option.Suboptions)
	}
}
