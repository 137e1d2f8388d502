package troubleshooting

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap/jobs"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/diagnosis"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

const (
	longQueued    = 10 * time.Minute
	longRunning   = 6 * time.Hour
	licenceNotice = 30 * 24 * time.Hour
	namedStuck    = 10
)

// part is one side of the platform's health. Its details are nil if the caller may see nothing of it.
type part struct {
	name  string
	check func(ctx context.Context, api aap.API) (details any, problems []string, err error)

	details  any
	problems []string
	err      error
}

func platformHealth(ctx context.Context, api aap.API, _ struct{}) (any, error) {
	platform, err := api.Platform(ctx)
	if err != nil {
		return nil, err
	}
	parts := []*part{
		{name: "services", check: checkServices}, {name: "nodes", check: checkNodes}, {name: "capacity", check: checkCapacity},
		{name: "jobs", check: checkJobs}, {name: "subscription", check: checkSubscription},
	}
	var checks sync.WaitGroup
	for _, p := range parts {
		checks.Go(func() { p.details, p.problems, p.err = p.check(ctx, api) })
	}
	version := api.VersionOf(ctx, platform)
	checks.Wait()

	health := struct {
		Verdict  string         `json:"verdict"`
		Problems []string       `json:"problems,omitempty"`
		Unseen   []string       `json:"not_visible_to_you,omitempty"`
		Details  map[string]any `json:"details"`
	}{Details: map[string]any{}}
	for _, p := range parts {
		switch {
		case aap.StatusOf(p.err) == http.StatusUnauthorized:
			return nil, p.err
		case aap.Unseen(p.err) || p.err == nil && p.details == nil:
			health.Unseen = append(health.Unseen, p.name)
		case p.err != nil:
			health.Problems = append(health.Problems, fmt.Sprintf("The %s could not be read: %v.", p.name, p.err))
		default:
			health.Details[p.name], health.Problems = p.details, append(health.Problems, p.problems...)
		}
	}
	health.Verdict = strings.TrimSpace(platform.Product + " " + version)
	switch {
	case len(health.Problems) > 0:
		health.Verdict += fmt.Sprintf(" has %s. %s", diagnosis.Count(len(health.Problems), "problem"), health.Problems[0])
	case len(health.Unseen) > 0:
		health.Verdict += " is healthy in the parts that you may see."
	default:
		health.Verdict += " is healthy."
	}
	return tool.Brief(health, "List the instances or instance groups for the rest."), nil
}

func checkServices(ctx context.Context, api aap.API) (any, []string, error) {
	if !api.Known().Has(aap.Gateway) {
		_, err := api.Get(ctx, aap.At("ping"), nil)
		return map[string]string{aap.Controller: "good"}, nil, err
	}
	reply, err := api.Do(ctx, aap.Request{Service: aap.Gateway, Path: aap.At("status")})
	statuses := map[string]string{}
	var problems []string
	// AAP 2.5 gives the services by name, and later versions as a list.
	for key, service := range reply.JSON().Get("services").ForEach {
		name, status := cmp.Or(service.Get("service_name").Str, key.String()), service.Get("status").Str
		if statuses[name] = status; status != "good" {
			problems = append(problems, fmt.Sprintf("The service %s reports %q.", name, status))
		}
	}
	return statuses, problems, err
}

func checkNodes(ctx context.Context, api aap.API) (any, []string, error) {
	nodes, count, err := api.List(ctx, aap.Request{Path: aap.At("instances")}, aap.MaxPageSize)
	if count == 0 {
		return nil, nil, err
	}
	states := map[string]int{}
	var problems []string
	for _, node := range nodes {
		state, errors := node.Get("node_state").Str, api.Call.Redactor.Text(node.Get("errors").Str)
		if !node.Get("enabled").Bool() {
			state = "disabled"
		} else if state != "ready" || errors != "" {
			problems = append(problems, strings.TrimSpace(fmt.Sprintf("The node %s is %s. %.200s", node.Get("hostname").Str, state, errors)))
		}
		states[state]++
	}
	return states, problems, nil
}

func checkCapacity(ctx context.Context, api aap.API) (any, []string, error) {
	groups, count, err := api.List(ctx, aap.Request{Path: aap.At("instance_groups")}, aap.MaxPageSize)
	if count == 0 {
		return nil, nil, err
	}
	use := map[string]string{}
	for _, group := range groups {
		load := fmt.Sprintf("%d of %d used", group.Get("consumed_capacity").Int(), group.Get("capacity").Int())
		if group.Get("is_container_group").Bool() {
			load = "container group"
		}
		use[group.Get("name").Str] = fmt.Sprintf("%s, %s running", load, diagnosis.Count(group.Get("jobs_running").Int(), "job"))
	}
	var problems []string
	for _, name := range fullGroups(groups) {
		problems = append(problems, fmt.Sprintf("The instance group %s has no free capacity.", name))
	}
	return use, problems, nil
}

func checkJobs(ctx context.Context, api aap.API) (any, []string, error) {
	rows, count, err := api.List(ctx, activeJobs(), aap.MaxPageSize)
	queue := struct {
		Active int       `json:"active"`
		Stuck  []outline `json:"stuck,omitempty"`
	}{Active: count}
	stuck := 0
	for _, row := range rows {
		job := jobs.Job{Result: row}
		since, patience := job.Get("created").Time(), longQueued
		if job.Status() == "running" {
			since, patience = job.Get("started").Time(), longRunning
		}
		// A workflow may wait days for an approval, and its own jobs are in the list.
		if waits := job.Type() == jobs.Workflow && job.Status() == "running"; waits || since.IsZero() || time.Since(since) < patience {
			continue
		}
		if stuck++; stuck <= namedStuck {
			queue.Stuck = append(queue.Stuck, outlineOf(job, "for "+time.Since(since).Round(time.Minute).String()))
		}
	}
	if stuck == 0 {
		return queue, nil, err
	}
	return queue, []string{fmt.Sprintf("%s may be stuck; diagnose_job says why.", diagnosis.Count(stuck, "job"))}, err
}

func checkSubscription(ctx context.Context, api aap.API) (any, []string, error) {
	config, err := api.Get(ctx, aap.At("config"), nil)
	licence := config.Get("license_info")
	if !licence.Get("license_type").Exists() {
		return nil, nil, err
	}
	details := map[string]any{"type": licence.Get("license_type").Str}
	var problems []string
	if licence.Get("valid_key").Raw == "false" {
		problems = append(problems, "AAP has no valid subscription.")
	}
	if date := licence.Get("license_date").Int(); date > 0 {
		expiry := time.Unix(date, 0).UTC()
		details["expires"] = expiry.Format(time.DateOnly)
		if left := time.Until(expiry); left <= 0 {
			problems = append(problems, fmt.Sprintf("The subscription expired on %s.", details["expires"]))
		} else if left < licenceNotice {
			problems = append(problems, fmt.Sprintf("The subscription expires on %s.", details["expires"]))
		}
	}
	if free := licence.Get("free_instances"); free.Exists() {
		if details["free_hosts"] = free.Int(); licence.Get("compliant").Raw == "false" && free.Int() <= 0 {
			problems = append(problems, "More hosts are automated than the subscription covers.")
		}
	}
	return details, problems, nil
}
