package devtools

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

type lintArguments struct {
	FilePath string `json:"filePath" alias:"path" desc:"A file or folder; . is the whole workspace"`
	Fix      bool   `json:"fix,omitempty" desc:"Rewrite what ansible-lint can mend, also in included files, and return the diff"`
	inEnvironment
}

func lintTool(readOnly bool) definition {
	d := define(tool.Tool{
		Name: "ansible_lint", Effect: tool.Write,
		Description: "Lint Ansible content with ansible-lint, offline. Each finding has its rule, file, line and how to mend it.",
		Keywords:    []string{"linter", "style", "yamllint", "code quality", "find mistakes in a role or collection", "fix a playbook automatically"},
	}, programs{needs: []program{lintProgram}}, func(ctx context.Context, j job, args lintArguments) (any, error) {
		if args.Fix && readOnly {
			return nil, tool.Errorf("fix needs ReadWrite access, and this server is read-only").Then("Call again without fix, and edit the files yourself.")
		}
		path, err := j.existing(args.FilePath)
		if err != nil {
			return nil, err
		}
		if args.Fix {
			return j.fix(ctx, path)
		}
		report, err := j.lint(ctx, path, false)
		return tool.Brief(report, "Mend these and lint again, or lint one file or folder at a time."), err
	})
	if readOnly {
		d.withoutWriting("fix")
	}
	return d
}

// withoutWriting makes a tool a read, and stops listing the argument that its handler then refuses.
func (d *definition) withoutWriting(argument string) {
	d.Effect = tool.Read
	i := slices.IndexFunc(d.Input.Properties, func(s tool.Schema) bool { return s.Name == argument })
	d.Input.Properties[i].Hidden = true
}

type lintReport struct {
	// Passed is ansible-lint's own verdict, which findings that are only warnings leave true.
	Passed   bool            `json:"passed"`
	Count    int             `json:"count"`
	Findings []finding       `json:"findings"`
	Rules    map[string]rule `json:"rules,omitempty"`
}

type finding struct {
	Rule    string `json:"rule"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"`
	Warning bool   `json:"warning,omitempty"`
}

// rule is what all findings of one rule share.
type rule struct {
	Mend string `json:"mend,omitempty"`
	URL  string `json:"url,omitempty"`
}

// codeClimateIssue is a finding as ansible-lint prints it. The line is in one of two places.
type codeClimateIssue struct {
	Rule                       string `json:"check_name"`
	Description, Severity, URL string
	Content                    struct{ Body string }
	Location                   struct {
		Path      string
		Lines     struct{ Begin int }
		Positions struct{ Begin struct{ Line int } }
	}
}

// The exit codes of ansible-lint for content that breaks a rule, and for content that no longer does.
const (
	exitFindings = 2
	exitAllFixed = 8
)

func (j job) lint(ctx context.Context, path string, fix bool) (*lintReport, error) {
	project := j.project(path)
	args, remove, err := j.lintSettings(project, fix)
	if err != nil {
		return nil, err
	}
	defer remove()
	args = slices.Concat([]string{"--offline", "--nocolor", "--format=codeclimate", "--project-dir=" + j.absolute(project)}, args, j.lintExclusions(project))
	if fix {
		args = append(args, "--fix") // in --fix=all, it would take a file or folder named "all" for the target
	}
	// Given ".", ansible-lint looks at nothing and passes.
	if within, _ := filepath.Rel(project, path); within != "." {
		args = append(args, "--", "./"+within)
	}
	output, err := j.runner.Run(ctx, ansible.Command{Environment: j.in(project).Quiet(), Program: lintProgram.name, Args: args})
	if err != nil {
		return nil, err
	}

	var issues []codeClimateIssue
	err = json.Unmarshal([]byte(output.Stdout), &issues)
	passed := output.ExitCode == 0 || output.ExitCode == exitAllFixed
	if output.Stderr = j.redacted(output.Stderr); err != nil || !passed && (output.ExitCode != exitFindings || len(issues) == 0) {
		return nil, tool.Errorf("ansible-lint gave no usable report: %w", cmp.Or(output.Err(), err))
	}
	if len(issues) == 0 && (strings.Contains(output.Stderr, " in 0 files processed") || strings.Contains(output.Stderr, " on 0 files")) {
		return nil, tool.Errorf("ansible-lint found nothing to check in %q", path).Then("It reads YAML files that its settings do not exclude.")
	}
	return j.lintReport(project, issues, passed), nil
}

func (j job) lintReport(project string, issues []codeClimateIssue, passed bool) *lintReport {
	report := &lintReport{Passed: passed, Count: len(issues), Findings: []finding{}, Rules: map[string]rule{}}
	for _, issue := range issues {
		file := issue.Location.Path
		if !filepath.IsAbs(file) {
			file = filepath.Join(project, file)
		}
		report.Findings = append(report.Findings, finding{
			Rule: issue.Rule, File: j.relative(file), Line: cmp.Or(issue.Location.Positions.Begin.Line, issue.Location.Lines.Begin),
			Message: j.relative(issue.Description), Detail: j.relative(issue.Content.Body), Warning: issue.Severity == "minor",
		})
		family, _, _ := strings.Cut(issue.Rule, "[")
		report.Rules[family] = rule{Mend: mends[family], URL: issue.URL}
	}
	return report
}

// lintExclusions keeps ansible-lint out of virtual environments, and within the project: it takes
// a folder beside it whose name starts alike, such as site-old beside site, for a part of it.
func (j job) lintExclusions(project string) (args []string) {
	excluded := []string{".cache", ".git", ".hg", ".svn", ".tox"} // its defaults, which any --exclude replaces
	for _, venv := range j.venvs(project) {
		excluded = append(excluded, "/"+venv+"/")
	}
	parent, name := filepath.Split(j.absolute(j.resolved(project)))
	beside, _ := os.ReadDir(parent)
	for _, entry := range beside {
		if entry.Name() != name && strings.HasPrefix(entry.Name(), name) {
			excluded = append(excluded, parent+entry.Name())
		}
	}
	for _, path := range excluded {
		args = append(args, "--exclude="+path)
	}
	return args
}
