package launch

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// Kind is a type of template.
type Kind string

// The kinds. Ids are unique across them.
const (
	Job      Kind = "job_template"
	Workflow Kind = "workflow_job_template"
	Any      Kind = ""
)

// Collection returns where templates of the kind are looked up.
func (k Kind) Collection() aap.Collection {
	if k == Any {
		return aap.Collection{
			Path: aap.At("unified_job_templates"), Noun: "job or workflow template",
			Filter: url.Values{"type": {string(Job + "," + Workflow)}},
		}
	}
	return aap.In(k + "s")
}

// Template is a job or workflow template, with all that decides what a launch of it accepts.
type Template struct {
	Kind Kind
	ID   int64
	Name string
	// Row is the template as AAP lists it.
	Row    gjson.Result
	Survey []Question

	// requirements is the reply of its launch endpoint.
	requirements gjson.Result
	nodes        []node
}

// Find reads the template that a Ref stands for.
func Find(ctx context.Context, api aap.API, kind Kind, ref aap.Ref) (*Template, error) {
	row, err := api.Find(ctx, kind.Collection(), ref)
	if err != nil {
		return nil, err
	}
	return Load(ctx, api, row)
}

// Load reads the rest of a listed template. It refuses one that the caller may not run.
func Load(ctx context.Context, api aap.API, row gjson.Result) (*Template, error) {
	t := &Template{Kind: Kind(row.Get("type").Str), ID: row.Get("id").Int(), Name: row.Get("name").Str, Row: row}
	if row.Get("summary_fields.user_capabilities.start").Type == gjson.False {
		return nil, &tool.Error{
			Cause:  fmt.Sprintf("AAP does not let you run %q", t.Name),
			Status: http.StatusForbidden,
			Next:   "Your AAP user lacks the execute role on it. Ask an AAP administrator.",
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		t.requirements, err = api.Get(ctx, t.At("launch"), nil)
		return err
	})
	group.Go(func() (err error) {
		t.Survey, err = readSurvey(ctx, api, row)
		return err
	})
	if t.Kind == Workflow {
		group.Go(func() (err error) {
			// Labelling a workflow allows all its steps, and a limit can only be checked against their templates.
			t.nodes, err = readNodes(ctx, api.Unscoped(), aap.At(Workflow+"s", t.ID), []int64{t.ID})
			return err
		})
	}
	return t, group.Wait()
}

// At returns a path below the template's.
func (t *Template) At(below string) aap.Path {
	return aap.At(t.Kind+"s", t.ID, below)
}

// Prompts returns those that the template asks for.
func (t *Template) Prompts() []Prompt {
	return slices.DeleteFunc(prompts(), func(p Prompt) bool { return !p.askedBy(t.Row) })
}

// Asks reports whether the template has a prompt.
func (t *Template) Asks(prompt string) bool {
	return slices.ContainsFunc(t.Prompts(), func(p Prompt) bool { return p.Name == prompt })
}

// TakesVariables reports whether the template accepts variables that its survey does not ask for.
func (t *Template) TakesVariables() bool {
	return takesVariables(t.Row)
}

func takesVariables(template gjson.Result) bool {
	return template.Get("ask_variables_on_launch").Bool()
}

// Default returns the template's own setting for a prompt, or for ExtraVars. Objects come with their id and name.
func (t *Template) Default(prompt string) gjson.Result {
	return t.requirements.Get("defaults." + prompt)
}

// PasswordsNeeded names the passwords that the template's own credentials ask for.
func (t *Template) PasswordsNeeded() []string {
	return texts(t.requirements.Get("passwords_needed_to_start"))
}

// Question returns the survey's question for a variable.
func (t *Template) Question(variable string) (Question, bool) {
	return questionFor(t.Survey, variable)
}

// Fingerprint changes whenever an edit in AAP could change what a launch does.
func (t *Template) Fingerprint() string {
	hash := sha256.New()
	writeSettings(hash, t.Row)
	fmt.Fprint(hash, t.requirements.Get("defaults").Raw)
	for _, question := range t.Survey {
		fmt.Fprint(hash, question.source)
	}
	writeNodes(hash, t.nodes)
	return string(hash.Sum(nil))
}

func writeNodes(to io.Writer, nodes []node) {
	for _, n := range nodes {
		writeSettings(to, n.row)
		writeSettings(to, n.template)
		writeNodes(to, n.children)
	}
}

// writeSettings leaves out the fields that change with every run.
func writeSettings(to io.Writer, row gjson.Result) {
	for key, value := range row.ForEach {
		switch key.Str {
		case "related", "summary_fields", "modified", "status", "last_job_run", "last_job_failed", "next_job_run":
		default:
			fmt.Fprintf(to, "%s:%s,", key.Raw, value.Raw)
		}
	}
}

func texts(list gjson.Result) []string {
	var all []string
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}
