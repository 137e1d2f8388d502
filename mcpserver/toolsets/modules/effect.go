package modules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// readers are the modules known not to change anything, evaluate expressions or return the content of files,
// each with the options that would, which its tool leaves out. Names and attributes are no guide:
// hostname has the facts attribute, and many an _info module takes a program to run.
var readers = map[string][]string{
	"ansible.builtin.package_facts":        nil,
	"ansible.builtin.ping":                 nil,
	"ansible.builtin.service_facts":        nil,
	"ansible.builtin.setup":                {"fact_path"},
	"ansible.builtin.stat":                 nil,
	"ansible.posix.firewalld_info":         nil,
	"ansible.posix.rhel_facts":             nil,
	"ansible.windows.setup":                {"fact_path"},
	"ansible.windows.win_ping":             nil,
	"ansible.windows.win_service_info":     nil,
	"community.general.listen_ports_facts": nil,
}

// withholds reports whether a module's tool leaves an option out. With apply, a call could set become, delegate_to or check_mode.
func withholds(module, option string) bool {
	return slices.Contains(readers[module], option) || option == "apply" && strings.HasPrefix(module, "ansible.builtin.include_")
}

var (
	runsOrDeletes = regexp.MustCompile(`^(include|import)_|(^|_)(command|shell|powershell|script|raw|exec|expect|query|reboot|shutdown|delete|remove)$`)
	removal       = regexp.MustCompile(`(?i)^"(absent|removed?|deleted?|destroyed|purged|terminated|stopped)"$`)
)

func effectOf(module ansible.Doc) tool.Effect {
	if _, reads := readers[module.Name]; reads {
		return tool.Read
	}
	if module.Attributes["raw"] == "full" || runsOrDeletes.MatchString(shortName(module.Name)) || slices.ContainsFunc(module.Options, canRemove) {
		return tool.Destructive
	}
	return tool.Write
}

func canRemove(option ansible.Option) bool {
	for _, choice := range option.Choices {
		if removal.Match(choice) {
			return true
		}
	}
	// Some, such as package, leave their states to the prose.
	return option.Name == "state" && strings.Contains(strings.Join(option.Description, " "), "absent")
}

func shortName(name string) string {
	return name[strings.LastIndexByte(name, '.')+1:]
}
