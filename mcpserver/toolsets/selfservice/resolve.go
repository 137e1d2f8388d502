package selfservice

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap/launch"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/diagnosis"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/sign"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// planner holds the tools that make and check plan tokens.
type planner struct{ key sign.Key }

// resolution is a checked form with the hosts that it would touch.
type resolution struct {
	*launch.Plan
	radius []*reach
}

// resolve checks an entry. It finds the hosts of every step if everyStep is set, and otherwise only of those with a limit.
func (e *entry) resolve(ctx context.Context, api aap.API, use launch.Use, everyStep bool) (resolution, error) {
	plan, err := e.template.Prepare(ctx, api, e.values, use)
	if err != nil {
		return resolution{}, err
	}
	plan.Problems = slices.Concat(e.problems, plan.Problems)
	radius, err := blastRadius(ctx, api, plan, everyStep)
	return resolution{plan, radius}, err
}

// facts are what a plan token vouches for.
func (r resolution) facts(user string) []string {
	facts := []string{"launch plan", user, strconv.FormatInt(r.Template.ID, 10), r.Body().JSON(), r.Template.Fingerprint()}
	for _, step := range r.radius {
		facts = append(append(facts, strconv.Itoa(len(step.allHosts))), step.allHosts...)
	}
	return facts
}

func (p planner) resolveForm(ctx context.Context, api aap.API, args filledOrStored) (any, error) {
	e, err := args.read(ctx, api)
	if err != nil {
		return nil, err
	}
	r, err := e.resolve(ctx, api, launch.Now, true)
	if err != nil {
		return nil, err
	}
	result := struct {
		Complete bool                `json:"complete"`
		Verdict  string              `json:"verdict"`
		Plan     string              `json:"plan,omitempty"`
		Form     formOutline         `json:"form"`
		Problems []launch.Problem    `json:"problems,omitempty"`
		Accepted tool.Args           `json:"accepted_so_far,omitzero"`
		Request  tool.Args           `json:"request,omitzero"`
		Names    map[string][]string `json:"names,omitempty"`
		Defaults []string            `json:"from_defaults,omitempty"`
		Slices   int64               `json:"slices,omitempty"`
		Radius   []*reach            `json:"blast_radius,omitempty"`
		Caveat   string              `json:"blast_radius_note,omitempty"`
	}{Complete: len(r.Problems) == 0, Form: outlineOf(r.Template.Row), Names: r.Names, Defaults: r.Defaulted, Radius: r.radius}
	result.Form.Description = ""
	if len(r.radius) > 0 {
		result.Caveat = "These are the enabled hosts that the limit matches in the inventory as last synced. The playbook's own hosts lines decide which of them it touches."
	}
	if r.Slices() > 1 {
		result.Slices = r.Slices()
	}
	if result.Complete {
		user, err := callerName(ctx, api)
		if err != nil {
			return nil, err
		}
		result.Request, result.Plan = masked(r.Plan), p.key.Sign(r.facts(user)...)
		result.Verdict = fmt.Sprintf("Ready; nothing has run. Once the user agrees, give launch_job the same values and this plan, within %.0f minutes.", sign.Lifetime.Minutes())
	} else {
		result.Accepted, result.Problems = masked(r.Plan), describeProblems(api.Call, r.Plan)
		result.Verdict = fmt.Sprintf("Not ready: %s. Ask the user, and call again with all the values.", diagnosis.Count(len(r.Problems), "problem"))
	}
	return tool.ResultOf(result, nil), nil
}

// callerName asks AAP where a read has started before its caller was named, as from a shell.
func callerName(ctx context.Context, api aap.API) (string, error) {
	if name := api.Call.Caller.Name; name != "" {
		return name, nil
	}
	me, err := api.Me(ctx)
	return me.Get("username").Str, err
}

// describeProblems adds the field to each missing answer, so that it can be asked for without a look at the form.
func describeProblems(call *tool.Call, plan *launch.Plan) []launch.Problem {
	problems := slices.Clone(plan.Problems)
	for i, problem := range problems {
		if question, inSurvey := plan.Template.Question(problem.Field); inSurvey && problem.Kind == launch.Missing {
			described := fieldOfQuestion(call, plan.Template, question)
			problems[i].Field, problems[i].Details = described.Name, described
		}
	}
	return problems
}

type launchArguments struct {
	filledOrStored
	Plan string `json:"plan,omitempty" desc:"From resolve_form"`
	waiting
}

func (p planner) launchJob(ctx context.Context, api aap.API, args launchArguments) (any, error) {
	deadline := args.Wait.deadline(time.Now())
	e, err := args.read(ctx, api)
	if err != nil {
		return nil, err
	}
	r, err := e.resolve(ctx, api, launch.Now, args.Plan != "")
	if err != nil {
		return nil, err
	}
	if args.Plan != "" && r.Err() == nil {
		if err := p.key.Verify(args.Plan, r.facts(api.Call.Caller.Name)...); err != nil {
			return nil, stalePlan(err)
		}
	}
	job, err := r.Launch(ctx, api)
	if err != nil {
		return nil, err
	}
	return reportStarted(ctx, api, job, deadline, r.radius), nil
}

func stalePlan(err error) error {
	failure := tool.Errorf("the plan %w", err)
	if errors.Is(err, sign.ErrMismatch) {
		failure = tool.Errorf("the plan %w: the values, the user, the template or its hosts are not those of resolve_form", err)
	}
	return failure.Then("Nothing was launched. Call resolve_form again, and show the user what it now says.")
}
