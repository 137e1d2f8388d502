package ansible

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/diagnosis"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/hostpattern"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// Node is Ansible with one set of settings and inventories, kept warm between runs. Close it after use.
type Node struct {
	runner      *Runner
	env, warm   Environment
	inventories []string
}

// Node returns a control node. It starts nothing until it is used.
func (r *Runner) Node(env Environment, inventories []string) *Node {
	return &Node{runner: r, env: env, warm: Environment{worker: &worker{env: env}}, inventories: inventories}
}

// Close ends the node's idle process and removes its files.
func (n *Node) Close() { n.warm.worker.close() }

// Installation describes the node's Ansible.
func (n *Node) Installation(ctx context.Context) (Installation, error) {
	return n.runner.Installation(ctx, n.warm)
}

// Doc returns the documentation of one plugin.
func (n *Node) Doc(ctx context.Context, pluginType, name string) (Doc, error) {
	return n.runner.Doc(ctx, n.warm, pluginType, name)
}

// Docs returns the documentation of those of the plugins that exist.
func (n *Node) Docs(ctx context.Context, pluginType string, names ...string) ([]Doc, error) {
	return n.runner.Docs(ctx, n.warm, pluginType, names...)
}

// Play runs a playbook file with the node's settings and inventories.
func (n *Node) Play(ctx context.Context, p Playbook) (Run, error) {
	p.Environment, p.Inventories = n.env.With(StrictInventory), n.inventories
	return n.runner.Play(ctx, p)
}

// StrictInventory is the setting without which an inventory with a typo in it is a warning and half the hosts.
const StrictInventory = "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=1"

func (e Environment) forTasks() Environment {
	e = e.Quiet().With(
		StrictInventory, "ANSIBLE_HOST_PATTERN_MISMATCH=error", "ANSIBLE_LOAD_CALLBACK_PLUGINS=1",
		"ANSIBLE_LOCALHOST_WARNING=1", // the only sign that an inventory is empty
		"ANSIBLE_INJECT_INVOCATION=1", // without which, from 2.21 on, no result tells which options are secret
	)
	// Pipelining keeps a module's arguments off the host's disk, where a stopped run would leave them.
	if e.Getenv("ANSIBLE_PIPELINING")+e.Getenv("ANSIBLE_SSH_PIPELINING") == "" && !e.configures("pipelining") {
		e = e.With("ANSIBLE_PIPELINING=1")
	}
	return e
}

// Tasks is one run of some tasks, as the ansible command would make it.
type Tasks struct {
	// Target is a host pattern.
	Target string
	// List is the tasks as a JSON array. What a caller gave must have gone through Untemplated.
	List        string
	Check, Diff bool
	Timeout     time.Duration
	OnEvent     func(Event)
}

// Run runs tasks on those hosts of the inventory that the target matches. If a part of the target matches none,
// nothing runs and the error says so.
func (n *Node) Run(ctx context.Context, t Tasks) (Run, error) {
	if err := n.checkTarget(ctx, t.Target); err != nil {
		return Run{}, err
	}
	scratch, err := newScratch()
	if err != nil {
		return Run{}, err
	}
	defer scratch.remove()
	file, err := scratch.write("tasks.json", t.List)
	if err != nil {
		return Run{}, err
	}
	// As a limit on "all", the target cannot reach the localhost that Ansible makes up.
	args, err := Playbook{Inventories: n.inventories, Limit: t.Target, Check: t.Check, Diff: t.Diff}.Options()
	if err != nil {
		return Run{}, err
	}
	// A playbook in the scratch folder would make relative paths point there.
	args = append(args, "--module-name=ansible.builtin.import_tasks", `--args={"file":`+string(tool.AppendString(nil, file))+"}", "all")
	run, err := n.runner.events(ctx, Command{Environment: n.warm, Program: "ansible", Args: args, Timeout: t.Timeout, scratch: scratch}, t.OnEvent)
	if err == nil && len(run.Events) == 0 {
		err = n.whyNothingRan(ctx, t.Target, run)
	}
	return run, err
}

// CheckPattern refuses a host pattern that names a file or nothing at all, or that a play would template.
func CheckPattern(pattern string) error {
	switch {
	case namesFile.MatchString(pattern):
		return errors.New(`a host pattern cannot name a file with "@"`)
	case IsTemplate(pattern):
		return errors.New("a host pattern cannot hold a template")
	// Ansible takes a limit of nothing but separators for no limit.
	case strings.TrimFunc(pattern, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(",:[]", r)
	}) == "":
		return fmt.Errorf("the host pattern %q names no host", pattern)
	}
	return nil
}

// checkTarget catches the one mismatch that Ansible passes over: a localhost that only it knows, beside real hosts.
func (n *Node) checkTarget(ctx context.Context, target string) error {
	if err := CheckPattern(target); err != nil {
		return err
	}
	// Of an empty inventory, a pattern can select nothing else. Ansible itself reports what is wrong with one.
	selection, _ := hostpattern.New().Match(target)
	if selection.Implicit == "" || selection.Implicit == target {
		return nil
	}
	inventory, err := n.Inventory(ctx)
	if err == nil && !slices.Contains(inventory.Hosts, selection.Implicit) {
		return inventory.lacks(selection.Implicit)
	}
	return err
}

func (n *Node) whyNothingRan(ctx context.Context, target string, run Run) error {
	_, part, mismatch := strings.Cut(run.Stderr, "Could not match supplied host pattern, ignoring:")
	if mismatch {
		target, _, _ = strings.Cut(strings.TrimSpace(part), "\n")
	}
	if mismatch || strings.Contains(run.Stderr, "no hosts to target") || strings.Contains(run.Stderr, "hosts list is empty") {
		inventory, err := n.Inventory(ctx)
		return cmp.Or(err, inventory.lacks(target))
	}
	if run.ExitCode == 0 {
		return nil
	}
	// Ansible goes on to quote the task, arguments and all.
	cause, _, _ := strings.Cut(run.Stderr, "\nOrigin: ")
	cause, _, _ = strings.Cut(cause, "\nThe error appears to be in")
	return fmt.Errorf("nothing ran: %w", Output{ExitCode: run.ExitCode, Stderr: cause}.Err())
}

// Inventory is the names in an inventory. It leaves out the variables, where credentials are kept.
type Inventory struct {
	Hosts []string `json:"hosts"`
	// Groups maps each group to its hosts, those of its child groups included.
	Groups map[string][]string `json:"groups"`
}

// Inventory reads the node's inventories.
func (n *Node) Inventory(ctx context.Context) (Inventory, error) {
	args, _ := Playbook{Inventories: n.inventories}.Options()
	// Unlike --list, the graph needs no vault password and prints no secret.
	graph, err := n.runner.text(ctx, Command{Environment: n.warm, Program: "ansible-inventory", Args: append(args, "--graph")})
	if err != nil {
		return Inventory{}, err
	}
	groups := map[string][]string{}
	var parents []string
	for line := range strings.Lines(graph) {
		name := strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(line), " |"), "--")
		parents = parents[:min(strings.Count(line, "  |"), len(parents))]
		if strings.HasPrefix(name, "@") && strings.HasSuffix(name, ":") {
			parents = append(parents, name[1:len(name)-1])
			groups[name[1:len(name)-1]] = append([]string{}, groups[name[1:len(name)-1]]...)
			continue
		}
		for _, group := range parents {
			groups[group] = append(groups[group], name)
		}
	}
	for group, hosts := range groups {
		slices.Sort(hosts)
		groups[group] = slices.Compact(hosts)
	}
	inventory := Inventory{Hosts: groups["all"], Groups: groups}
	maps.DeleteFunc(groups, func(group string, hosts []string) bool {
		return group == "all" || group == "ungrouped" && len(hosts) == 0
	})
	return inventory, nil
}

// Names returns the groups, then the hosts.
func (i Inventory) Names() []string {
	return slices.Concat([]string{"all"}, slices.Sorted(maps.Keys(i.Groups)), i.Hosts)
}

func (i Inventory) lacks(pattern string) error {
	const shown = 30
	names := i.Names()
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == pattern })
	return tool.Errorf("%.200q matches no host of the inventory%s, so nothing ran", pattern, tool.DidYouMean(pattern, others)).
		Then("The inventory has %s. Some targets: %s.", diagnosis.Count(len(i.Hosts), "host"), strings.Join(names[:min(len(names), shown)], ", "))
}
