package troubleshooting

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap/jobs"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap/variables"
)

const (
	maxDifferences = 10
	maxValue       = 100
)

// comparison is a job against its template's last successful run before it.
type comparison struct {
	ID          int64        `json:"id,omitempty"`
	Finished    string       `json:"finished,omitempty"`
	Differences []difference `json:"differences,omitempty"`
	Note        string       `json:"note,omitempty"`
}

type difference struct {
	Field string `json:"field"`
	Was   string `json:"was"`
	Now   string `json:"now"`
}

func compareWithLastSuccess(ctx context.Context, api aap.API, job jobs.Job) (*comparison, error) {
	template := job.Get("unified_job_template")
	if template.Int() == 0 {
		return nil, nil
	}
	runs, _, err := api.List(ctx, aap.Request{Path: job.At()[:1], Query: url.Values{
		"unified_job_template": {template.Raw}, "status": {"successful"}, "id__lt": {strconv.FormatInt(job.ID(), 10)}, "order_by": {"-id"},
	}}, 1)
	switch {
	case aap.Unseen(err):
		return nil, nil
	case len(runs) == 0:
		return &comparison{Note: "AAP has no earlier successful run."}, err
	}
	good := jobs.Job{Result: runs[0]}
	found := &comparison{ID: good.ID(), Finished: good.Get("finished").Str}
	differences := slices.Concat(settingDifferences(api, good, job), variableDifferences(api, good, job))
	found.Differences = differences[:min(len(differences), maxDifferences)]
	switch {
	case len(differences) == 0:
		found.Note = "It had the same revision, inventory, limit and variables, hidden values aside."
	case len(differences) > maxDifferences:
		found.Note = fmt.Sprintf("There are %d differences in all.", len(differences))
	}
	return found, nil
}

func settingDifferences(api aap.API, good, job jobs.Job) []difference {
	var differences []difference
	for _, field := range []string{
		"scm_revision", "scm_branch", "scm_url", "playbook", "inventory", "limit", "job_type", "job_tags", "skip_tags", "execution_environment",
	} {
		was, now := good.Get(field), job.Get(field)
		learntWhileRunning := field == "scm_revision" || field == "execution_environment"
		if !was.Exists() || was.String() == now.String() || learntWhileRunning && now.String() == "" {
			continue
		}
		shown := func(run jobs.Job) string {
			if name := run.Get("summary_fields." + field + ".name"); name.Exists() {
				return fmt.Sprintf("%s (%s)", name.Str, run.Get(field).Raw)
			}
			return fmt.Sprintf("%.*s", maxValue, api.Call.Redactor.Text(run.Get(field).String()))
		}
		differences = append(differences, difference{field, shown(good), shown(job)})
	}
	return differences
}

// variableDifferences compares what is left after redaction, so that it tells nothing of a secret.
func variableDifferences(api aap.API, good, job jobs.Job) []difference {
	var unread error
	read := func(run jobs.Job) map[string]gjson.Result {
		object, err := variables.ToJSON(run.Get("extra_vars").Str)
		unread = cmp.Or(unread, err)
		return gjson.Parse(api.Call.Redactor.JSON(object)).Map()
	}
	shown := func(value gjson.Result) string {
		if !value.Exists() {
			return "(not set)"
		}
		return fmt.Sprintf("%.*s", maxValue, value.String())
	}
	was, now := read(good), read(job)
	if unread != nil {
		return []difference{{"extra_vars", "(not compared)", fmt.Sprintf("(not compared: %.*s)", maxValue, unread)}}
	}
	names := maps.Clone(was)
	maps.Copy(names, now)
	var differences []difference
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if was[name].Exists() != now[name].Exists() || !reflect.DeepEqual(was[name].Value(), now[name].Value()) {
			differences = append(differences, difference{"extra_vars." + name, shown(was[name]), shown(now[name])})
		}
	}
	return differences
}
