package ansible

import (
	"cmp"
	"context"
	_ "embed" // for the callback
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

//go:embed python/ansible_mcp_events.py
var callbackSource []byte

// Playbook is one run of a playbook file.
type Playbook struct {
	Environment
	Path string
	// Inventories are files or folders.
	Inventories    []string
	Limit          string
	Tags, SkipTags []string
	// Variables is a JSON object. Its strings are never templated, and never reach a command line.
	Variables   string
	Check, Diff bool
	// Extra are options from the user's settings, never from a caller. They come first, so that the others win.
	Extra []string
	// List prints the hosts and tasks on stdout, and runs nothing.
	List    bool
	Timeout time.Duration
	// OnEvent, if set, is called with each event as it happens.
	OnEvent func(Event)
}

// namesFile finds "@file" in a host pattern, wherever Ansible may split it. "user@host" is a name.
var namesFile = regexp.MustCompile(`(^|[^\pL\pN])@`)

// Options returns the arguments of ansible-playbook for all but the playbook and the variables.
func (p Playbook) Options() ([]string, error) {
	if p.Limit != "" {
		if err := CheckPattern(p.Limit); err != nil {
			return nil, err
		}
	}
	args := slices.Clone(p.Extra)
	for _, inventory := range p.Inventories {
		args = append(args, "--inventory="+inventory)
	}
	for _, option := range [][2]string{{"--limit=", p.Limit}, {"--tags=", strings.Join(p.Tags, ",")}, {"--skip-tags=", strings.Join(p.SkipTags, ",")}} {
		if option[1] != "" {
			args = append(args, option[0]+option[1])
		}
	}
	if p.Check {
		args = append(args, "--check")
	}
	if p.Diff {
		args = append(args, "--diff")
	}
	if p.List {
		args = append(args, "--list-hosts", "--list-tasks")
	}
	return args, nil
}

// Play runs a playbook. A failed play is no error: see the Run's exit code and events.
// On a timeout or cancellation, the events so far are returned with the error.
func (r *Runner) Play(ctx context.Context, p Playbook) (Run, error) {
	args, err := p.Options()
	if err != nil {
		return Run{}, err
	}
	scratch, err := newScratch()
	if err != nil {
		return Run{}, err
	}
	defer scratch.remove()
	if p.Variables != "" {
		variables, err := Variables(p.Variables)
		if err != nil {
			return Run{}, err
		}
		file, err := scratch.write("variables.json", variables)
		if err != nil {
			return Run{}, err
		}
		args = append(args, "--extra-vars=@"+file)
	}
	args = append(args, "--", p.Path)
	env, err := scratch.withEvents(p.Environment)
	if err != nil {
		return Run{}, err
	}
	return r.events(ctx, Command{Environment: env, Program: "ansible-playbook", Args: args, Timeout: p.Timeout}, p.OnEvent)
}

func (r *Runner) events(ctx context.Context, c Command, onEvent func(Event)) (Run, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	reader := &eventReader{onEvent: onEvent, other: head{limit: DefaultMaxOutput}, abort: abort}
	c.stdout = reader
	output, err := r.Run(ctx, c)
	output.Stdout, output.Truncated = reader.other.kept.String(), reader.other.cut
	reader.run.Output = output
	return reader.run, err
}

// scratch is a private folder for what a run needs on disk. Removing it leaves no secret behind, even after a kill.
type scratch string

func newScratch() (scratch, error) {
	dir, err := os.MkdirTemp("", "ansible-mcp-")
	return scratch(dir), err
}

func (s scratch) remove() { _ = os.RemoveAll(string(s)) }

func (s scratch) write(name, content string) (string, error) {
	path := filepath.Join(string(s), name)
	return path, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
}

// withEvents returns an environment in which Ansible prints events and keeps its temporary files in the folder.
func (s scratch) withEvents(e Environment) (Environment, error) {
	file, err := s.write("callback/ansible_mcp_events.py", string(callbackSource))
	usual := cmp.Or(e.Getenv("ANSIBLE_HOME"), "~/.ansible") + "/plugins/callback:/usr/share/ansible/plugins/callback"
	return e.With(
		"ANSIBLE_CALLBACK_PLUGINS="+filepath.Dir(file)+":"+cmp.Or(e.Getenv("ANSIBLE_CALLBACK_PLUGINS"), usual),
		"ANSIBLE_STDOUT_CALLBACK=ansible_mcp_events",
		"ANSIBLE_LOCAL_TEMP="+string(s),
	), err
}
