package launch

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap/jobs"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

const maxNesting = 5

// Step is one playbook run of a launch, with the settings that it will really get.
type Step struct {
	// Name is the template's, after those of the nested workflows that lead to it.
	Name string
	// InventoryID is 0 where it is not known.
	InventoryID int64
	Inventory   string
	Limit       string
	Note        string
}

// node is a node of a workflow template that runs a job template or another workflow, or syncs an inventory.
type node struct {
	row gjson.Result
	// template is missing if the caller may not read it, or if it was deleted.
	template gjson.Result
	survey   []Question
	children []node
}

// readNodes reads the nodes of a workflow template or job. The chain holds its id, after those of the workflows around it.
func readNodes(ctx context.Context, api aap.API, workflow aap.Path, chain []int64) ([]node, error) {
	if len(chain) > maxNesting {
		return nil, tool.Errorf("the workflow nests others more than %d deep, so what it would run cannot be checked", maxNesting)
	}
	rows, err := jobs.Nodes(ctx, api, workflow)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row gjson.Result) bool {
		runs := row.Get("summary_fields.unified_job_template.unified_job_type").Str
		return !slices.Contains([]string{jobs.Playbook, jobs.Workflow, jobs.InventoryUpdate, ""}, runs)
	})
	templates, err := templatesOf(ctx, api, rows)
	if err != nil {
		return nil, err
	}
	nodes := make([]node, len(rows))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(aap.MaxParallel)
	for i, row := range rows {
		id := row.Get("unified_job_template").Int()
		nodes[i] = node{row: row, template: templates[id]}
		// AAP fails a node that would start a workflow from within itself.
		if n := &nodes[i]; n.isWorkflow() && !slices.Contains(chain, id) {
			group.Go(func() (err error) {
				n.children, err = readNodes(ctx, api, aap.At(Workflow+"s", id), slices.Concat(chain, []int64{id}))
				return err
			})
			group.Go(func() (err error) {
				n.survey, err = readSurvey(ctx, api, n.template)
				return err
			})
		}
	}
	return nodes, group.Wait()
}

func templatesOf(ctx context.Context, api aap.API, nodes []gjson.Result) (map[int64]gjson.Result, error) {
	var ids []string
	for _, row := range nodes {
		if id := row.Get("unified_job_template"); id.Int() > 0 && !slices.Contains(ids, id.Raw) {
			ids = append(ids, id.Raw)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	request := aap.Request{Path: aap.At("unified_job_templates"), Query: url.Values{"id__in": {strings.Join(ids, ",")}, "order_by": {"id"}}}
	rows, _, err := api.List(ctx, request, len(ids))
	templates := map[int64]gjson.Result{}
	for _, row := range rows {
		templates[row.Get("id").Int()] = row
	}
	return templates, err
}

func (n node) isWorkflow() bool { return Kind(n.template.Get("type").Str) == Workflow }

func (n node) name() string {
	return cmp.Or(n.row.Get("summary_fields.unified_job_template.name").Str, n.row.Get("identifier").Str)
}

type origin int

const (
	fromTemplate origin = iota
	fromNode
	fromCaller
)

// setting is the value of a single-valued prompt. A null one is not set.
type setting struct {
	value gjson.Result
	// label is the name of the object whose id the value is.
	label  string
	origin origin
}

func settingOf(row gjson.Result, prompt string) setting {
	return setting{value: row.Get(prompt), label: row.Get("summary_fields." + prompt + ".name").Str}
}

func (s setting) String() string { return cmp.Or(s.label, s.value.String()) }

func (s setting) isSet() bool { return s.value.Type != gjson.Null }

func (s setting) equals(other setting) bool { return s.value.String() == other.value.String() }

// scopePrompts are those that decide what a playbook does, and where.
func scopePrompts() []Prompt {
	return slices.DeleteFunc(prompts(), func(p Prompt) bool { return p.Type == tool.ArrayType || !p.onWorkflows && p.Name != "job_type" })
}

func stepOf(name string, settings map[string]setting) Step {
	inventory := settings["inventory"]
	return Step{Name: name, InventoryID: inventory.value.Int(), Inventory: inventory.label, Limit: settings["limit"].value.Str}
}

func (p *Plan) planSteps() {
	t, settings := p.Template, map[string]setting{}
	for _, prompt := range scopePrompts() {
		settings[prompt.Name] = settingOf(t.Row, prompt.Name)
	}
	maps.Copy(settings, p.requested)
	if t.Kind == Workflow {
		p.planNodes(t.nodes, "", settings, slices.Sorted(maps.Keys(p.Variables)))
		return
	}
	p.Steps = []Step{stepOf(t.Name, settings)}
	if !settings["inventory"].isSet() && !p.hasProblem("inventory") {
		p.Refuse("inventory", Missing, "is required, since the template has none")
	}
	if t.Row.Get("project").Raw == "null" {
		p.Refuse("project", Missing, "is gone from the template, which its owner must mend in AAP")
	}
	if p.Slices() > 1 && p.Prompts.Has(CredentialPasswords) {
		p.Refuse(CredentialPasswords, NotPromptable, "do not reach the slices of a sliced job, which would fail to start")
	}
}

// Slices returns into how many jobs AAP splits the launch at most.
func (p *Plan) Slices() int64 {
	if wanted, ok := p.requested["job_slice_count"]; ok {
		return wanted.value.Int()
	}
	return p.Template.Row.Get("job_slice_count").Int()
}

// planNodes follows AAP: a workflow's setting beats its node's, and either reaches the node's template only if that prompts for it.
func (p *Plan) planNodes(nodes []node, prefix string, inherited map[string]setting, variables []string) {
	for _, n := range nodes {
		name := prefix + n.name()
		switch {
		case n.row.Get("unified_job_template").Int() == 0:
			p.Steps = append(p.Steps, Step{Name: name, Note: "its template was deleted, so the node will fail"})
		case n.row.Get("summary_fields.unified_job_template.unified_job_type").Str == jobs.InventoryUpdate:
			p.Synced = append(p.Synced, n.template.Get("inventory").Int())
		case !n.template.Exists():
			p.planUnseen(name, inherited)
		case n.isWorkflow():
			p.planNodes(n.children, name+" / ", p.settingsOf(n, name, inherited), p.variablesOf(n, name, variables))
		default:
			p.Steps = append(p.Steps, stepOf(name, p.settingsOf(n, name, inherited)))
		}
	}
}

func (p *Plan) planUnseen(name string, inherited map[string]setting) {
	p.Steps = append(p.Steps, Step{Name: name, Note: "you may not read its template, so its hosts are unknown"})
	for _, prompt := range scopePrompts() {
		if inherited[prompt.Name].origin == fromCaller {
			p.Refuse(prompt.Name, NotPromptable, "may be ignored by the node %q: you may not read its template, so that cannot be checked", name)
		}
	}
}

func (p *Plan) settingsOf(n node, name string, inherited map[string]setting) map[string]setting {
	settings := map[string]setting{}
	for _, prompt := range scopePrompts() {
		own, wanted := settingOf(n.template, prompt.Name), inherited[prompt.Name]
		if !wanted.isSet() {
			wanted = settingOf(n.row, prompt.Name)
			wanted.origin = fromNode
		}
		settings[prompt.Name] = own
		switch {
		case !wanted.isSet():
		case prompt.askedBy(n.template) || own.isSet() && wanted.equals(own):
			settings[prompt.Name] = wanted
		case wanted.origin == fromCaller:
			p.Refuse(prompt.Name, NotPromptable, "would be ignored by the node %q, whose template does not prompt for it", name)
		case wanted.origin == fromNode && wanted.value.String() != "":
			p.Refuse(prompt.Name, NotPromptable,
				"is set in the workflow for the node %q, whose template does not prompt for it, so AAP would run the node without it", name)
		}
	}
	return settings
}

// variablesOf returns the variables that a nested workflow takes. A job template takes all, whatever it prompts for.
// An answer that the caller had no way to leave out cannot be a reason to refuse, so it is only noted.
func (p *Plan) variablesOf(n node, name string, variables []string) (taken []string) {
	var unavoidable []string
	for _, variable := range variables {
		inner, inSurvey := questionFor(n.survey, variable)
		_, misfit := inner.convert(gjson.ParseBytes(p.Variables[variable]))
		outer, _ := p.Template.Question(variable)
		switch {
		case inSurvey && (misfit == nil || outer.IsPassword()) || !inSurvey && takesVariables(n.template):
			taken = append(taken, variable)
		case inSurvey:
			p.Refuse(variable, Invalid, "would be ignored by the nested workflow %q, where it %v", name, misfit)
		case outer.Required || slices.Contains(p.Defaulted, variable):
			unavoidable = append(unavoidable, variable)
		default:
			p.Refuse(variable, NotPromptable, "would be ignored by the nested workflow %q, which does not prompt for it", name)
		}
	}
	if len(unavoidable) > 0 {
		p.Steps = append(p.Steps, Step{Name: name, Note: "this nested workflow does not take " + strings.Join(unavoidable, ", ")})
	}
	return taken
}
