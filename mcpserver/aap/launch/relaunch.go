package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap/jobs"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// maxFailedHosts keeps a limit within what a command line holds.
const maxFailedHosts = 2000

// Relaunch runs a job, a workflow job or an ad hoc command again. The launch arguments among args are changes to it.
func Relaunch(ctx context.Context, api aap.API, job jobs.Job, args tool.Args, failedHostsOnly bool) (jobs.Job, error) {
	changes, err := ValuesOf(args)
	if err != nil {
		return jobs.Job{}, err
	}
	if changes.Prompts.Get("job_type").Str == "run" && job.Get("job_type").Str == "run" {
		delete(changes.Prompts, "job_type")
	}
	if changes.OnlyPasswords() {
		return Repeat(ctx, api, job, changes.Prompts.Get(CredentialPasswords), failedHostsOnly)
	}
	template, values, err := Previous(ctx, api, job, failedHostsOnly)
	if err != nil {
		return jobs.Job{}, err
	}
	return template.start(ctx, api, values.With(changes))
}

// OnlyPasswords reports whether the values change nothing of what a job does.
func (v Values) OnlyPasswords() bool {
	return len(v.Variables) == 0 && (len(v.Prompts) == 0 || len(v.Prompts) == 1 && v.Prompts.Has(CredentialPasswords))
}

// Repeat uses AAP's own relaunch, which keeps survey passwords and takes no changes.
func Repeat(ctx context.Context, api aap.API, job jobs.Job, passwords gjson.Result, failedHostsOnly bool) (jobs.Job, error) {
	hideCredentialPasswords(api.Call, passwords)
	if err := checkRepeatable(ctx, api, job, failedHostsOnly); err != nil {
		return jobs.Job{}, err
	}
	unsure, err := checkDrift(ctx, api, job, failedHostsOnly)
	if err != nil {
		return jobs.Job{}, err
	}
	needed := job.Get("passwords_needed_to_start")
	if job.Type() == jobs.AdHoc {
		requirements, err := api.Get(ctx, job.At("relaunch"), nil)
		if err != nil {
			return jobs.Job{}, err
		}
		needed = requirements.Get("passwords_needed_to_start")
	}
	plan := Plan{Template: &Template{Name: job.Get("name").Str}, Prompts: tool.Args{}}
	if plan.takePasswords(passwords, texts(needed)); plan.Err() != nil {
		return jobs.Job{}, plan.Err()
	}
	if failedHostsOnly {
		plan.Prompts["hosts"] = json.RawMessage(`"failed"`)
	}
	var body any = plan.Prompts
	if job.Type() == jobs.AdHoc && plan.Prompts.Has(CredentialPasswords) {
		body = plan.Prompts[CredentialPasswords]
	}
	reply, err := api.Post(ctx, job.At("relaunch"), body)
	again := jobs.Job{Result: reply}
	if drift := driftOf(unsure, job.Result, reply); err == nil && drift != "" {
		err = takeBack(ctx, api, again, tool.Errorf("the template has changed, so AAP started %s with %s", again.Title(), drift))
	}
	return again, err
}

func checkRepeatable(ctx context.Context, api aap.API, job jobs.Job, failedHostsOnly bool) error {
	switch {
	case !slices.Contains([]string{jobs.Playbook, jobs.Workflow, jobs.AdHoc}, job.Type()):
		return tool.Errorf("%s cannot be relaunched", job.Title()).Then("Start a new one from its project, inventory source or template.")
	case !failedHostsOnly:
		return nil
	case job.Type() == jobs.Workflow:
		nodes, err := jobs.Nodes(ctx, api, job.At())
		if err != nil {
			return err
		}
		failed := []int64{}
		for _, node := range nodes {
			if child, ok := jobs.OfNode(node); ok && child.Failed() && child.Type() == jobs.Playbook {
				failed = append(failed, child.ID())
			}
		}
		return tool.Errorf("AAP relaunches %s only as a whole", job.Title()).
			Then("Relaunch each of its failed jobs on the failed hosts instead.").With(map[string]any{"failed_jobs": failed})
	case job.Type() == jobs.AdHoc:
		return tool.Errorf("AAP relaunches an ad hoc command only on all its hosts")
	case job.Active():
		return tool.Errorf("%s has not finished, so its failed hosts are not known yet", job.Title())
	case job.Get("job_template").Int() == 0:
		return tool.Errorf("the template of %s was deleted, and AAP would then run it on all hosts, not on the failed ones", job.Title())
	}
	return nil
}

// checkDrift refuses a relaunch that would not do what the job did. AAP keeps only the job's prompts, and takes the
// rest from the template as it is now, so a limit or check mode that has since been removed there would be lost.
// Where AAP does not show which prompts it kept, as for a workflow, those that only the new job can settle are returned.
func checkDrift(ctx context.Context, api aap.API, job jobs.Job, failedHostsOnly bool) (unsure []string, err error) {
	id := job.Get("unified_job_template").Int()
	if id == 0 {
		return nil, checkOrphan(ctx, api, job)
	}
	ran, err := asItRan(ctx, api, job)
	if err != nil {
		return nil, err
	}
	kind := Kind(ran.Type() + "_template")
	var template, saved gjson.Result
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		template, err = api.Get(groupCtx, aap.At(kind+"s", id), nil)
		return err
	})
	if kind == Job {
		group.Go(func() (err error) {
			if saved, err = api.Get(groupCtx, ran.At("create_schedule"), nil); aap.Unseen(err) {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var inherited []string
	for _, prompt := range scopePrompts() {
		switch {
		case job.Get("is_sliced_job").Bool() && !prompt.askedBy(template): // slices are nodes, and get only what is prompted for now
			inherited = append(inherited, prompt.Name)
		case saved.Get("prompts." + prompt.Name).Exists(), prompt.Name == "limit" && failedHostsOnly:
		case !saved.Exists() && prompt.askedBy(template):
			unsure = append(unsure, prompt.Name)
		default:
			inherited = append(inherited, prompt.Name)
		}
	}
	if drift := driftOf(inherited, ran.Result, template); drift != "" {
		return nil, tool.Errorf("the template has changed since %s, and AAP would relaunch it with %s", job.Title(), drift).
			Then("Nothing was launched. Tell the user, and launch the template anew with the values that they want.")
	}
	if kind == Job {
		return unsure, nil
	}
	workflow, err := Load(ctx, api, template)
	if err != nil {
		return nil, err
	}
	return unsure, workflow.checkNodes(job)
}

// checkOrphan checks a workflow job whose template was deleted. AAP relaunches it with its own nodes.
func checkOrphan(ctx context.Context, api aap.API, job jobs.Job) error {
	if job.Type() != jobs.Workflow || job.Get("is_sliced_job").Bool() {
		return nil
	}
	nodes, err := readNodes(ctx, api, job.At(), []int64{job.ID()})
	if err != nil {
		return err
	}
	return (&Template{Kind: Workflow, Name: job.Get("name").Str, nodes: nodes}).checkNodes(job)
}

// checkNodes refuses what a launch with the job's values would be refused for, since AAP relaunches a workflow with
// its nodes and their templates as they are now.
func (t *Template) checkNodes(job jobs.Job) error {
	used := Values{Variables: map[string]json.RawMessage{}}
	if err := used.AddVariables(job.Get(ExtraVars)); err != nil {
		return err
	}
	p := &Plan{Template: t, Variables: used.Variables, requested: map[string]setting{}}
	own := t.ownVariables()
	for name, value := range used.Variables {
		if question, inSurvey := t.Question(name); inSurvey && sameValue(json.RawMessage(question.Default.Raw), value) {
			p.Defaulted = append(p.Defaulted, name)
		} else if sameValue(own[name], value) {
			delete(p.Variables, name)
		}
	}
	for _, prompt := range scopePrompts() {
		if given := settingOf(job.Result, prompt.Name); given.isSet() && !given.equals(settingOf(t.Row, prompt.Name)) {
			given.origin = fromCaller
			p.requested[prompt.Name] = given
		}
	}
	if p.planSteps(); len(p.Problems) > 0 {
		failure := tool.AsError(p.Err())
		return failure.Then("Nothing was launched. Tell the user: the workflow's nodes would not take what %s ran with.", job.Title())
	}
	return nil
}

// driftOf describes the prompts whose settings differ, or returns "".
func driftOf(prompts []string, before, after gjson.Result) string {
	var drifts []string
	for _, prompt := range prompts {
		if was, now := settingOf(before, prompt), settingOf(after, prompt); !was.equals(now) {
			drifts = append(drifts, fmt.Sprintf("%s %.200q in place of %.200q", prompt, now, was))
		}
	}
	return strings.Join(drifts, ", ")
}
