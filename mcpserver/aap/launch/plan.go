package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/hostpattern"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// The kinds of Problem.
const (
	Missing       = "missing"
	Invalid       = "invalid"
	NotPromptable = "not_promptable"
)

const (
	maxVariables  = 1000
	namedProblems = 5
)

// Problem is one reason for which a launch cannot go ahead.
type Problem struct {
	Field   string `json:"field"`
	Kind    string `json:"problem"`
	Message string `json:"message"`
	Details any    `json:"details,omitempty"`
}

// Use is what a plan is for.
type Use int

// The uses. AAP keeps no credential passwords with a Saved launch, such as a schedule.
const (
	Now Use = iota
	Saved
)

// Plan is a checked launch.
type Plan struct {
	Template *Template
	// Prompts and Variables are what is sent: converted, with ids for names, and without what changes nothing.
	Prompts   tool.Args
	Variables map[string]json.RawMessage
	// Names holds the names of the objects that Prompts has ids of.
	Names map[string][]string
	// Defaulted names the answers that came from the survey's defaults.
	Defaulted []string
	// Steps are the playbook runs that the launch leads to.
	Steps []Step
	// Synced holds the inventories that a workflow's own nodes update.
	Synced   []int64
	Problems []Problem

	// requested holds the single-valued prompts that the caller gave, also those that equal the template's.
	requested map[string]setting
	// inventories holds those that were read, by id.
	inventories map[int64]*hostpattern.Inventory
}

// Prepare checks values against the template. What is wrong with them is in the plan's Problems, all at once.
func (t *Template) Prepare(ctx context.Context, api aap.API, values Values, use Use) (*Plan, error) {
	t.HidePasswords(api.Call, values)
	if len(values.Variables) > maxVariables {
		return nil, tool.Errorf("a launch takes at most %d variables, not %d", maxVariables, len(values.Variables))
	}
	p := &Plan{
		Template: t, Prompts: tool.Args{}, Variables: map[string]json.RawMessage{},
		Names: map[string][]string{}, requested: map[string]setting{},
	}
	p.checkVariables(values)
	p.checkMisplaced(values)
	given := p.bindPrompts(values.Prompts)
	picks, err := p.pickObjects(ctx, api, given)
	if err != nil {
		return nil, err
	}
	for _, prompt := range prompts() {
		if value, ok := given[prompt.Name]; ok && prompt.picksObjects() {
			p.takeObjects(prompt, picks[prompt.Name])
		} else if ok {
			p.takeSetting(prompt, setting{value: value})
		}
	}
	p.checkPasswords(values.Prompts.Get(CredentialPasswords), picks["credentials"], use)
	p.planSteps()
	return p, p.checkExclusions(ctx, api)
}

// HidePasswords keeps the passwords among values out of the result and the audit log.
func (t *Template) HidePasswords(call *tool.Call, values Values) {
	hideCredentialPasswords(call, values.Prompts.Get(CredentialPasswords))
	for _, question := range t.Survey {
		if answer := gjson.ParseBytes(values.Variables[question.Variable]).String(); question.IsPassword() && answer != Encrypted && answer != "" {
			call.Hide(answer)
		}
	}
}

// Refuse records a problem, unless the field already has it.
func (p *Plan) Refuse(field, kind, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if !slices.ContainsFunc(p.Problems, func(other Problem) bool { return other.Field == field && other.Message == message }) {
		p.Problems = append(p.Problems, Problem{Field: field, Kind: kind, Message: message})
	}
}

func (p *Plan) hasProblem(field string) bool {
	return slices.ContainsFunc(p.Problems, func(problem Problem) bool { return problem.Field == field })
}

// isMasked refuses a value that was copied from a redacted result.
func (p *Plan) isMasked(field string, value gjson.Result) bool {
	masked := strings.Contains(value.Raw, redact.Marker) || strings.Contains(value.Raw, Encrypted)
	if masked {
		p.Refuse(field, Invalid, "holds the marker of a hidden value, not the value itself")
	}
	return masked
}

func (p *Plan) checkVariables(values Values) {
	for _, question := range p.Template.Survey {
		p.checkAnswer(question, gjson.ParseBytes(values.Variables[question.Variable]), slices.Contains(values.AskAgain, question.Variable))
	}
	for _, name := range values.AskAgain {
		if values.Variables[name] == nil && !p.hasProblem(name) {
			p.Refuse(name, Missing, "is a secret that was not kept, so it must be given again")
		}
	}
	own := p.Template.ownVariables()
	for _, name := range slices.Sorted(maps.Keys(values.Variables)) {
		value := gjson.ParseBytes(values.Variables[name])
		switch _, inSurvey := p.Template.Question(name); {
		case inSurvey || p.isMasked(name, value):
		case p.Template.TakesVariables():
			p.Variables[name] = values.Variables[name]
		case !sameValue(own[name], values.Variables[name]):
			p.Refuse(name, NotPromptable, "is not in the survey%s, and the template takes no other variables, so AAP would ignore it",
				tool.DidYouMean(name, p.Template.fieldNames()))
		}
	}
}

// sameValue reports whether a value equals one that may be absent.
func sameValue(own, value json.RawMessage) bool {
	return len(own) > 0 && reflect.DeepEqual(gjson.ParseBytes(own).Value(), gjson.ParseBytes(value).Value())
}

// ownVariables returns the variables that the template sets itself, or none if they cannot be read.
func (t *Template) ownVariables() map[string]json.RawMessage {
	own := Values{Variables: map[string]json.RawMessage{}}
	_ = own.AddVariables(t.Default(ExtraVars))
	return own.Variables
}

func (t *Template) fieldNames() []string {
	var names []string
	for _, question := range t.Survey {
		names = append(names, question.Variable)
	}
	for _, prompt := range t.Prompts() {
		names = append(names, prompt.Name)
	}
	return names
}

// checkAnswer sends defaults as AAP's own form does: AAP wants required answers sent, and skips the default of a multiselect.
func (p *Plan) checkAnswer(q Question, answer gjson.Result, askAgain bool) {
	switch {
	case q.unanswered(answer) && askAgain:
		p.Refuse(q.Variable, Missing, "is a secret that was not kept, so it must be given again")
	case q.unanswered(answer) && q.Default.Exists():
		p.Variables[q.Variable] = json.RawMessage(q.Default.Raw)
		p.Defaulted = append(p.Defaulted, q.Variable)
	case q.unanswered(answer) && q.Required:
		p.Refuse(q.Variable, Missing, "is required by the survey (%s)", q.Text)
	case q.unanswered(answer):
	case q.IsPassword() && q.Default.Exists() && answer.Str == Encrypted, !p.isMasked(q.Variable, answer):
		if converted, err := q.convert(answer); err != nil {
			p.Refuse(q.Variable, Invalid, "%v", err)
		} else {
			p.Variables[q.Variable] = json.RawMessage(converted.Raw)
		}
	}
}

// bindPrompts returns the prompts that were given a usable value.
func (p *Plan) bindPrompts(args tool.Args) map[string]gjson.Result {
	given := map[string]gjson.Result{}
	for _, prompt := range prompts() {
		value := args.Get(prompt.Name)
		if value.Type == gjson.Null || value.Raw == `""` || p.isMasked(prompt.Name, value) {
			continue
		}
		value, err := bindOne(prompt.Schema, value.Raw)
		if prompt.Type == tool.StringType && value.IsArray() {
			value = quoted(strings.Join(texts(value), ","))
		}
		switch {
		case err != nil:
			p.Refuse(prompt.Name, Invalid, "%v", err)
		case value.Raw == "[]":
		case value.Type == gjson.String && strings.Trim(value.Str, ",: \t\r\n") == "":
			// AAP and Ansible read such a limit as none at all, and run on every host.
			p.Refuse(prompt.Name, Invalid, "names nothing; leave it out to keep the template's own")
		default:
			given[prompt.Name] = value
		}
	}
	return given
}

// takeSetting accepts a value that the template prompts for, or that it has anyway.
func (p *Plan) takeSetting(prompt Prompt, wanted setting) {
	own := settingOf(p.Template.Row, prompt.Name)
	switch {
	case prompt.Name == "scm_branch" && !wanted.equals(own) && p.Template.Row.Get("summary_fields.project.allow_override").Type == gjson.False:
		p.Refuse(prompt.Name, NotPromptable, "cannot be changed: the project does not allow another branch")
		return
	case prompt.askedBy(p.Template.Row):
		p.Prompts[prompt.Name] = json.RawMessage(wanted.value.Raw)
	case !wanted.equals(own):
		p.refuseUnprompted(prompt)
		return
	}
	wanted.origin = fromCaller
	p.requested[prompt.Name] = wanted
}

func (p *Plan) refuseUnprompted(prompt Prompt) {
	p.Refuse(prompt.Name, NotPromptable, "is not prompted for by the template (ask_%s_on_launch is off), so AAP would run without it", prompt.flag)
}

// Err returns the plan's problems as one error, or nil.
func (p *Plan) Err() error {
	if len(p.Problems) == 0 {
		return nil
	}
	var named []string
	for _, problem := range p.Problems[:min(len(p.Problems), namedProblems)] {
		named = append(named, problem.Field+" "+problem.Message)
	}
	failure := tool.Errorf("%q cannot run as asked: %s", p.Template.Name, strings.Join(named, "; ")).
		Then("Nothing was launched or saved. Correct the values and call again.")
	if slices.ContainsFunc(p.Problems, func(problem Problem) bool { return problem.Kind == NotPromptable }) {
		failure.Next += " Ask the user before you drop a value: the job would then do something else."
	}
	if len(p.Problems) > namedProblems || slices.ContainsFunc(p.Problems, func(problem Problem) bool { return problem.Details != nil }) {
		failure.Details = map[string]any{"problems": p.Problems}
	}
	return failure
}
