package devtools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"
	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

var navigatorSettingsFiles = []string{"ansible-navigator.yml", "ansible-navigator.yaml", "ansible-navigator.json"}

// navigatorSettings is what ansible-navigator's settings say about where and how a playbook runs, and on which hosts.
type navigatorSettings struct {
	file        string
	contained   bool
	inventories []string
	// cmdline holds options of ansible-playbook.
	cmdline []string
	// variables is the object of the environment variables to set.
	variables gjson.Result
}

// navigatorSettings reads those nearest to a playbook, or else the user's own.
func (j job) navigatorSettings(playbook string) (settings navigatorSettings, err error) {
	var prefixes []string
	for _, dir := range ancestors(filepath.Dir(playbook)) {
		prefixes = append(prefixes, j.absolute(dir)+"/")
	}
	candidates := []string{j.env.Getenv("ANSIBLE_NAVIGATOR_CONFIG")}
	for _, prefix := range append(prefixes, j.env.Getenv("HOME")+"/.") {
		for _, name := range navigatorSettingsFiles {
			candidates = append(candidates, prefix+name)
		}
	}
	var document struct {
		Navigator struct {
			Container struct {
				Enabled   *bool
				Variables struct{ Set json.RawMessage } `json:"environment-variables"`
			} `json:"execution-environment"`
			Ansible struct {
				Cmdline   string
				Inventory struct{ Entries []string }
			}
		} `json:"ansible-navigator"`
	}
	if settings.file, err = readSettings(&document, candidates...); err != nil {
		return settings, err
	}
	settings.variables = gjson.ParseBytes(document.Navigator.Container.Variables.Set)
	if settings.cmdline, err = shlex.Split(cmp.Or(j.env.Getenv("ANSIBLE_NAVIGATOR_CMDLINE"), document.Navigator.Ansible.Cmdline)); err != nil {
		return settings, fmt.Errorf("ansible-navigator's cmdline cannot be read: %w", err)
	}
	// This wins over the file, and Ansible reads it by itself.
	if j.env.Getenv("ANSIBLE_INVENTORY") != "" {
		document.Navigator.Ansible.Inventory.Entries = nil
	}
	for _, entry := range document.Navigator.Ansible.Inventory.Entries {
		// The workspace's settings are written for a run in their own folder.
		if strings.HasPrefix(settings.file, j.dir+"/") && strings.IndexAny(entry, "/~$") != 0 && !strings.Contains(entry, ",") {
			entry = filepath.Join(filepath.Dir(settings.file), entry)
		}
		settings.inventories = append(settings.inventories, entry)
	}
	switch variable, enabled := strings.ToLower(j.env.Getenv("ANSIBLE_NAVIGATOR_EXECUTION_ENVIRONMENT")), document.Navigator.Container.Enabled; {
	case variable != "":
		settings.contained = variable != "false" && variable != "no"
	case enabled != nil:
		settings.contained = *enabled
	default:
		settings.contained = settings.file != "" || j.env.Getenv("ANSIBLE_NAVIGATOR_EXECUTION_ENVIRONMENT_IMAGE") != ""
	}
	return settings, nil
}

// applyTo gives a playbook what ansible-navigator would, in a container or not.
func (s navigatorSettings) applyTo(p *ansible.Playbook) error {
	// Ansible adds these up, and would run more than the call names.
	if len(p.Inventories) > 0 && s.hasOption("-i", "--inv") || len(p.Tags) > 0 && s.hasOption("-t", "--ta") {
		return tool.Errorf("the call and ansible-navigator's cmdline both give an inventory, or both give tags, and Ansible would use all of them").
			Then("Leave them out of the call, or ask the user to take them out of cmdline.")
	}
	p.Extra, p.Check = s.cmdline, s.hasOption("-C", "--ch")
	if p.Inventories == nil {
		p.Inventories = s.inventories
	}
	if s.file != "" {
		p.Environment = p.With("ANSIBLE_NAVIGATOR_CONFIG=" + s.file)
	}
	return nil
}

// hasOption goes by the start of a word, since an option can be shortened, or joined to its value.
func (s navigatorSettings) hasOption(short, long string) bool {
	return slices.ContainsFunc(s.cmdline, func(word string) bool { return strings.HasPrefix(word, short) || strings.HasPrefix(word, long) })
}

// onHost returns an environment with the variables that ansible-navigator sets, also without a container.
func (s navigatorSettings) onHost(env ansible.Environment) ansible.Environment {
	for name, value := range s.variables.Map() {
		env = env.With(name + "=" + value.String())
	}
	return env
}
