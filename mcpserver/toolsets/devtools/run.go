package devtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/diagnosis"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/outcome"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

type runArguments struct {
	FilePath string `json:"filePath,omitempty" alias:"path,playbook" desc:"The playbook"`
	selection
	Check   bool   `json:"check,omitempty" desc:"Only report what would change"`
	Diff    bool   `json:"diff,omitempty" desc:"Show changes to files"`
	Image   string `json:"image,omitempty" desc:"Run in this execution environment"`
	OnHost  *bool  `json:"disableExecutionEnvironment,omitempty" desc:"true: run on this machine; false: in a container; omitted: as ansible-navigator.yml says, or here if there is none"`
	Timeout int    `json:"timeout,omitempty" min:"1" max:"86400" desc:"Seconds; 300 by default"`

	// These are for clients of Ansible's own server. With no terminal, both modes give the same result.
	UserMessage string `json:"userMessage,omitempty" hidden:""`
	Mode        string `json:"mode,omitempty" enum:"stdout,interactive" hidden:""`
}

func runTool() definition {
	return define(tool.Tool{
		Name: "ansible_navigator", Effect: tool.Destructive,
		Description: "Run a playbook of the workspace, on this machine or in an execution environment. A failed play comes back with its causes, grouped.",
		Keywords:    []string{"ansible-playbook", "execute", "dry run", "check mode", "container", "test a playbook locally", "debug a failing playbook"},
	}, programs{mayUse: []program{playbookProgram, navigatorProgram}}, runPlaybook)
}

func runPlaybook(ctx context.Context, j job, args runArguments) (any, error) {
	path, err := j.playbookNamed(args)
	if err != nil {
		return nil, err
	}
	p, settings, err := j.playbook(path, args.selection)
	if err != nil {
		return nil, err
	}
	contained, err := args.contained(settings)
	if err != nil {
		return nil, err
	}
	p.Check, p.Diff, p.OnEvent = p.Check || args.Check, args.Diff, j.onEvent
	p.Timeout = cmp.Or(time.Duration(args.Timeout)*time.Second, ansible.DefaultTimeout)

	report, needed, play := runReport{RanIn: "host"}, playbookProgram, j.runner.Play
	if contained {
		report.RanIn, needed = "execution environment", navigatorProgram
		play = func(ctx context.Context, p ansible.Playbook) (ansible.Run, error) {
			return j.navigate(ctx, p, args.Image)
		}
	} else {
		p.Environment = settings.onHost(p.Environment)
	}
	if err := j.require(ctx, needed); err != nil {
		if contained {
			return nil, fmt.Errorf("nothing ran: this needs a container unless disableExecutionEnvironment is true, and %w", err)
		}
		return nil, err
	}
	run, err := play(ctx, p)
	if err != nil && !errors.Is(err, ansible.ErrTimeout) && ctx.Err() == nil && len(run.Events) == 0 {
		return nil, err
	}
	j.describe(&report, p, run, err)
	result := tool.Brief(report, "Narrow the run with limit or tags. Do not repeat a change just to read its result.")
	result.IsError = report.Error != ""
	return result, nil
}

// contained never depends on what is installed, so that a missing program cannot move a run to the host.
func (a runArguments) contained(settings navigatorSettings) (bool, error) {
	switch {
	case a.Image != "" && a.OnHost != nil && *a.OnHost:
		return false, tool.Errorf("image and disableExecutionEnvironment contradict each other")
	case a.Image != "":
		return true, checkImageName("image", a.Image)
	case a.OnHost != nil:
		return !*a.OnHost, nil
	}
	return settings.contained, nil
}

var (
	plainRequest = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:please )?(?:(?:run|execute|start|launch) )?(?:the )?(?:playbook )?["']?(.+?)["']?(?: playbook)?(?: (?:with|using) ansible-navigator)?[.!]?$`)
	})
	asksForCheck = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)check[ _-]mode|dry[ _-]?run|--check`) })
)

// playbookNamed takes a playbook from a message only if that says nothing else, which a run would then ignore.
func (j job) playbookNamed(args runArguments) (string, error) {
	if !args.Check && asksForCheck().MatchString(args.UserMessage) {
		return "", tool.Errorf("nothing ran: userMessage speaks of a dry run, but check is not set").Then("Set check, or leave userMessage out.")
	}
	if args.FilePath != "" {
		return j.existing(args.FilePath)
	}
	var found []string
	if request := plainRequest().FindStringSubmatch(strings.TrimSpace(args.UserMessage)); request != nil {
		for _, name := range []string{request[1], "playbooks/" + request[1]} {
			for _, extension := range []string{"", ".yml", ".yaml"} {
				if path, err := j.existing(name + extension); err == nil && !j.isFolder(path) {
					found = append(found, path)
				}
			}
		}
	}
	switch len(found) {
	case 0:
		return "", tool.Errorf("filePath is required").Then("Give the playbook in filePath, and any inventory, limit, tags, variables or check in those arguments.")
	case 1:
		return found[0], nil
	}
	return "", tool.Errorf("userMessage fits several playbooks: %s", strings.Join(found, ", ")).Then("Give one in filePath.")
}

// runReport is the result of a run, verdict first.
type runReport struct {
	Error   string `json:"error,omitempty"`
	Next    string `json:"next,omitempty"`
	Status  string `json:"status"`
	Changed bool   `json:"changed"`
	Check   bool   `json:"check_mode,omitempty"`
	RanIn   string `json:"ran_in"`
	Project string `json:"project"`
	diagnosis.Report
	Warnings []string          `json:"warnings,omitempty"`
	Results  []outcome.Outcome `json:"results"`
}

// describe takes the error that ended the run early, if any.
func (j job) describe(r *runReport, p ansible.Playbook, run ansible.Run, err error) {
	r.Check, r.Project, r.Warnings = p.Check, j.projectOf(p), j.warningsIn(run.Output)
	r.Report, r.Results = j.diagnose(run), outcome.Group(outcome.OfPlay(run))
	r.Changed = slices.ContainsFunc(run.Events, func(e ansible.Event) bool { return e.Changed })
	ranTask := slices.ContainsFunc(run.Events, func(e ansible.Event) bool { return e.Host != "" && !strings.HasSuffix(e.Module, "gather_facts") })

	r.Status = "failed"
	switch {
	case errors.Is(err, ansible.ErrTimeout):
		r.Status, r.Error, r.Next = "timeout", err.Error(), "Hosts may be changed in part; look before you run it again with a longer timeout."
	case err != nil:
		r.Error, r.Next = err.Error(), "Hosts may be changed in part; look before you run it again."
	case run.ExitCode != 0 && r.Cause() != "":
		r.Error = r.Cause()
	case run.ExitCode != 0:
		r.Error = fmt.Sprintf("the run stopped with exit code %d: %s", run.ExitCode, j.errorIn(run.Output))
	case len(r.Results) == 0 || !ranTask && len(p.Tags) > 0:
		r.Error, r.Next = "no task ran: no host or no task was selected", "check_playbook shows what the inventory, limit and tags select."
	default:
		r.Status = "successful"
	}
}

func (j job) diagnose(run ansible.Run) diagnosis.Report {
	var results []diagnosis.Result
	for _, e := range run.Events {
		if e.Kind == ansible.Failed || e.Kind == ansible.Unreachable {
			results = append(results, diagnosis.Result{
				Host: e.Host, Task: e.Task, Role: e.Role, Module: e.Module, Location: j.relative(e.Path),
				Unreachable: e.Kind == ansible.Unreachable, Ignored: e.Ignored, Data: gjson.ParseBytes(e.Result),
			})
		}
	}
	var recap *diagnosis.Recap
	if run.Recap != nil {
		recap = &diagnosis.Recap{Failed: map[string]int{}, Unreachable: map[string]int{}}
		for host, counts := range run.Recap {
			recap.Failed[host], recap.Unreachable[host] = counts.Failures, counts.Unreachable
		}
	}
	return diagnosis.Diagnose(results, recap, j.call.Redaction())
}
