package devtools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

const (
	// runnerFolder is where ansible-runner mounts its own folder in the container.
	runnerFolder = "/runner"
	maxArtifact  = 256 << 20
	killTimeout  = 30 * time.Second
)

// navigate runs a playbook in an execution environment. Its results come from the artifact that ansible-navigator saves.
func (j job) navigate(ctx context.Context, p ansible.Playbook, image string) (ansible.Run, error) {
	dir, remove, err := scratch()
	if err != nil {
		return ansible.Run{}, err
	}
	defer remove()
	args, err := navigatorArguments(p, image, dir)
	if err != nil {
		return ansible.Run{}, err
	}
	// The recap is read from what the default callback prints.
	env := p.With("ANSIBLE_STDOUT_CALLBACK=default")
	output, err := j.runner.Run(ctx, ansible.Command{Environment: env, Program: navigatorProgram.name, Args: args, Timeout: p.Timeout})
	if err != nil {
		return ansible.Run{Output: output}, errors.Join(err, j.killContainer(ctx, dir))
	}

	artifact := filepath.Join(dir, "artifact.json")
	if info, err := os.Stat(artifact); err == nil && info.Size() > maxArtifact {
		return ansible.Run{}, tool.Errorf("the playbook ran and ended with exit code %d, but its results are larger than %d MB", output.ExitCode, maxArtifact>>20)
	}
	text, err := os.ReadFile(artifact)
	if err != nil || !json.Valid(text) {
		return ansible.Run{}, tool.Errorf("ansible-navigator ended with exit code %d and no results: %s", output.ExitCode, j.errorIn(output)).
			Then("It was not run on this machine instead; disableExecutionEnvironment does that.")
	}
	return j.readArtifact(gjson.ParseBytes(text), output.ExitCode, p.Diff), nil
}

// navigatorArguments writes the variables to the folder, which only this user can read, to keep them off the command line.
func navigatorArguments(p ansible.Playbook, image, dir string) ([]string, error) {
	args := []string{
		"run", p.Path, "--mode=stdout", "--execution-environment=true", "--display-color=false",
		"--log-file=" + filepath.Join(dir, "navigator.log"), "--ansible-runner-artifact-dir=" + dir,
		"--playbook-artifact-enable=true", "--playbook-artifact-save-as=" + filepath.Join(dir, "artifact.json"),
	}
	if image != "" {
		args = append(args, "--execution-environment-image="+image)
	}
	// As ansible-navigator's own option, an inventory is also mounted.
	for _, inventory := range p.Inventories {
		args = append(args, "--inventory="+inventory)
	}
	p.Inventories = nil
	options, err := p.Options()
	if err != nil {
		return nil, err
	}
	if p.Variables != "" {
		variables, err := ansible.Variables(p.Variables)
		if err = cmp.Or(err, os.WriteFile(filepath.Join(dir, "variables.json"), []byte(variables), 0o600)); err != nil {
			return nil, err
		}
		options = append(options, "--extra-vars=@"+runnerFolder+"/variables.json")
	}
	return slices.Concat(args, []string{"--"}, options), nil
}

// killContainer ends the container of a stopped run, which outlives its client. Ansible-runner records how it started it.
func (j job) killContainer(ctx context.Context, dir string) error {
	for _, record := range glob(dir, "artifacts/*/command") {
		text, _ := os.ReadFile(record)
		// The container can write to the record, so it does not get to name a program.
		engine := map[bool]string{false: "podman", true: "docker"}[gjson.GetBytes(text, "command.0").Str == "docker"]
		name := "ansible_runner_" + filepath.Base(filepath.Dir(record))
		kill := ansible.Command{Environment: j.env, Program: engine, Args: []string{"rm", "--force", name}, Timeout: killTimeout}
		if _, err := j.succeed(context.WithoutCancel(ctx), kill); err != nil {
			return fmt.Errorf("the container %s may still be running: %w", name, err)
		}
	}
	return nil
}

var recapLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\S+)\s+: ok=(\d+)\s+changed=(\d+)\s+unreachable=(\d+)\s+failed=(\d+)\s+skipped=(\d+)\s+rescued=(\d+)\s+ignored=(\d+)`)
})

func (j job) readArtifact(artifact gjson.Result, exitCode int, withDiff bool) ansible.Run {
	run := ansible.Run{Output: ansible.Output{ExitCode: exitCode}}
	for _, play := range artifact.Get("plays").ForEach {
		for _, task := range play.Get("tasks").ForEach {
			event := eventOf(task)
			if withDiff && event.Changed {
				event.Diff = j.diffOf(task.Get("res"))
			}
			if event.Kind != "in progress" {
				run.Events = append(run.Events, event)
			}
		}
	}
	var printed strings.Builder
	for _, line := range artifact.Get("stdout").ForEach {
		printed.WriteString(line.Str + "\n")
		if strings.HasPrefix(line.Str, "PLAY RECAP") {
			run.Recap = map[string]ansible.Counts{}
		} else if fields := recapLine().FindStringSubmatch(line.Str); fields != nil && run.Recap != nil {
			count := func(i int) int { n, _ := strconv.Atoi(fields[i]); return n }
			run.Recap[fields[1]] = ansible.Counts{
				OK: count(2), Changed: count(3), Unreachable: count(4), Failures: count(5), Skipped: count(6), Rescued: count(7), Ignored: count(8),
			}
		}
	}
	run.Stderr = printed.String() // a container's terminal has one stream
	run.MarkRescued()
	// Only the recap tells of ignore_unreachable.
	for i, event := range run.Events {
		if counts, known := run.Recap[event.Host]; known && event.Kind == ansible.Unreachable && counts.Unreachable == 0 {
			run.Events[i].Ignored = true
		}
	}
	return run
}

func eventOf(task gjson.Result) ansible.Event {
	event := ansible.Event{
		Kind: ansible.Kind(strings.ToLower(task.Get("__result").Str)), Host: task.Get("host").Str, Play: task.Get("play").Str,
		Task: task.Get("task").Str, Role: task.Get("role").Str, Module: task.Get("task_action").Str, Path: task.Get("task_path").Str,
		Changed: task.Get("__changed").Bool(),
	}
	if event.Kind == "ignored" {
		event.Kind, event.Ignored = ansible.Failed, true
	}
	result := []byte{'{'}
	for key, value := range task.Get("res").ForEach {
		if key.Str != "invocation" && !strings.HasPrefix(key.Str, "_ansible_") {
			result = append(tool.AppendKey(result, key.Str), value.Get("@ugly").Raw...)
		}
	}
	event.Result = append(result, '}')
	return event
}

// diffOf renders the changes in a result and in the items of its loop, which the artifact holds as before and after.
func (j job) diffOf(result gjson.Result) string {
	var text strings.Builder
	for _, each := range append(result.Get("results").Array(), result) {
		for _, change := range each.Get("diff").Array() {
			name := cmp.Or(change.Get("before_header").Str, change.Get("after_header").Str, each.Get("dest").Str, each.Get("path").Str)
			text.WriteString(change.Get("prepared").Str + j.diff(strings.TrimPrefix(name, "/"), change.Get("before").String(), change.Get("after").String()))
		}
	}
	return text.String()
}
