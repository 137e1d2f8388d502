package devtools

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

type checkArguments struct {
	FilePath string `json:"filePath" alias:"path,playbook" desc:"The playbook"`
	selection
}

func checkTool() definition {
	return define(tool.Tool{
		Name: "check_playbook", Effect: tool.Read,
		Description: "Check a playbook without running it: syntax errors, lint findings, and the hosts and tasks that would run.",
		Keywords:    []string{"validate", "syntax-check", "list-hosts", "list-tasks", "preview", "review a playbook before running it"},
	}, programs{needs: []program{playbookProgram, lintProgram}}, checkPlaybook)
}

type checkReport struct {
	OK bool `json:"ok"`
	// Error is why Ansible would not start the playbook.
	Error     string        `json:"error_output,omitempty"`
	Project   string        `json:"project"`
	Warnings  []string      `json:"warnings,omitempty"`
	Plays     []*listedPlay `json:"plays,omitempty"`
	Lint      *lintReport   `json:"lint,omitempty"`
	LintError string        `json:"lint_error,omitempty"`
}

type listedPlay struct {
	Name      string   `json:"name"`
	HostCount int      `json:"host_count"`
	Hosts     []string `json:"hosts"`
	Tasks     []string `json:"tasks"`
}

func checkPlaybook(ctx context.Context, j job, args checkArguments) (any, error) {
	path, err := j.existing(args.FilePath)
	if err != nil {
		return nil, err
	}
	p, settings, err := j.playbook(path, args.selection)
	if err != nil {
		return nil, err
	}
	if !settings.contained {
		p.Environment = settings.onHost(p.Environment)
	}
	// Ansible runs any executable that it is given as an inventory, and a read must not let the caller pick one.
	if len(args.Inventory) > 0 {
		p.Environment = p.With("ANSIBLE_INVENTORY_ENABLED=auto,yaml,ini,toml")
	}
	report := checkReport{Project: j.projectOf(p)}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		var err error
		if report.Lint, err = j.lint(ctx, path, false); err != nil {
			report.LintError = err.Error()
		}
		return nil
	})
	group.Go(func() error {
		p.List = true
		run, err := j.runner.Play(ctx, p)
		if report.Warnings = j.warningsIn(run.Output); run.Err() != nil {
			report.Error = j.errorIn(run.Output)
		} else {
			report.Plays = readListing(run.Stdout)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	wouldRun := slices.ContainsFunc(report.Plays, func(p *listedPlay) bool { return p.HostCount > 0 && len(p.Tasks) > 0 })
	if report.Error == "" && !wouldRun {
		report.Warnings = append(report.Warnings, "No play has both a host and a task, so nothing would run.")
	}
	report.OK = wouldRun && report.Lint != nil && report.Lint.Passed
	return tool.Brief(report, "Narrow it with limit or tags, or call ansible_lint for the findings alone."), nil
}

// readListing reads what --list-hosts and --list-tasks print, which has no other format.
func readListing(text string) (plays []*listedPlay) {
	var section *[]string
	for line := range strings.Lines(text) {
		content, _, _ := strings.Cut(strings.TrimSpace(line), "\tTAGS: ")
		switch {
		case strings.HasPrefix(line, "  play #"):
			_, name, _ := strings.Cut(content, "): ")
			plays, section = append(plays, &listedPlay{Name: name, Hosts: []string{}, Tasks: []string{}}), nil
		case len(plays) == 0:
		case strings.HasPrefix(line, "    hosts ("):
			section = &plays[len(plays)-1].Hosts
		case strings.HasPrefix(line, "    tasks:"):
			section = &plays[len(plays)-1].Tasks
		case strings.HasPrefix(line, "      ") && section != nil:
			*section = append(*section, content)
		}
	}
	for _, play := range plays {
		play.HostCount = len(play.Hosts)
		slices.Sort(play.Hosts)
	}
	return plays
}
