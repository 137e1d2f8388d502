package modules

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/recording"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// spread is the placeholder in set_fact's documentation. Its members become the module's options.
const spread = "key_value"

// arguments returns a call's arguments as the module or role knows them, once they are sure to stay data.
func (a *action) arguments(bound tool.Args) (tool.Args, error) {
	args := tool.Args{}
	for name, value := range bound {
		switch known := a.options[name]; {
		case known == spread && !a.role:
			for key, member := range bound.Get(name).ForEach {
				args[key.Str] = json.RawMessage(member.Raw)
			}
		case known != "":
			args[known] = value
		}
	}
	if strings.Contains(args.JSON(), redact.Marker) {
		return nil, tool.Errorf("an argument holds %s, which stands for a hidden secret, so nothing was done", redact.Marker).Then("Ask the user for the real value.")
	}
	if option, check := expressionOf(a.doc.Name); check != nil {
		for _, expression := range args.Get(option).Array() {
			if err := check(expression.String()); err != nil {
				return nil, fmt.Errorf("%s: %w", option, err)
			}
		}
	}
	return args, nil
}

// tasks returns the JSON task list that makes the call.
func (a *action) tasks(args tool.Args) (string, error) {
	mark := ansible.Untemplated
	// The arguments of a role, of set_fact and of set_stats are variables.
	if a.role || strings.HasPrefix(a.doc.Name, "ansible.builtin.set_") {
		mark = ansible.Variables
	}
	marked, err := mark(args.JSON())
	if err != nil {
		return "", err
	}
	if option, _ := expressionOf(a.doc.Name); args.Has(option) {
		if marked, err = sjson.SetRaw(marked, option, string(args[option])); err != nil {
			return "", err
		}
	}
	type task = map[string]any
	tasks := []task{{a.doc.Name: json.RawMessage(marked)}}
	if a.role {
		tasks = []task{
			{"ansible.builtin.gather_facts": task{}},
			{"ansible.builtin.include_role": task{"name": a.doc.Name}, "vars": json.RawMessage(marked)},
		}
	}
	return tool.Encode([]task{{"block": tasks, "environment": recording.HostEnvironment}})
}

// step returns the call as it is recorded, whether or not results are redacted, and the secrets that it leaves out.
// Declared are the options that the module itself calls secret.
func (a *action) step(call *tool.Call, at *site, target string, args tool.Args, declared []string) (recording.Step, []string) {
	f := secretFinder{redactor: call.Redactor, declared: declared}
	if f.redactor == nil {
		f.redactor = redact.New(nil)
	}
	whole := string(f.mask(nil, gjson.Parse(args.JSON()), ansible.Option{Suboptions: a.doc.Options}, false))
	f.redactor = f.redactor.Values(f.secrets...)
	step := recording.Step{Target: target, Name: a.doc.Name, Role: a.role, Args: string(f.mask(nil, gjson.Parse(whole), ansible.Option{Suboptions: a.doc.Options}, false))}

	var source string
	switch src := args.Get("src").Str; {
	case a.role && at.RolesPath != "":
		source = filepath.Join(at.RolesPath, a.doc.Name)
	case slices.Contains(readsLocalSource, shortName(a.doc.Name)) && src != "" && !filepath.IsAbs(src) && !args.Get("remote_src").Bool():
		dir, _ := os.Getwd()
		source = dir + "/" + src
	}
	if _, err := os.Stat(source); err == nil {
		step.Source = source
	}
	return step, f.secrets
}

var readsLocalSource = []string{"copy", "template", "unarchive", "win_copy", "win_template"}

// secretFinder replaces the secrets in arguments with the marker.
type secretFinder struct {
	redactor *redact.Redactor
	declared []string
	secrets  []string
}

// mask follows the documentation, since an option with choices, such as update_password, holds no secret whatever its name.
func (f *secretFinder) mask(out []byte, value gjson.Result, option ansible.Option, secret bool) []byte {
	switch {
	case len(option.Choices) > 0 || value.IsBool() || value.Type == gjson.Null || value.Raw == `""`:
		return append(out, value.Raw...)
	case value.IsArray():
		out = append(out, '[')
		for _, item := range value.ForEach {
			out = f.mask(tool.AppendComma(out), item, option, secret)
		}
		return append(out, ']')
	case value.IsObject():
		out = append(out, '{')
		for key, member := range value.ForEach {
			var suboption ansible.Option
			if i := slices.IndexFunc(option.Suboptions, func(o ansible.Option) bool { return o.Name == key.Str }); i >= 0 {
				suboption = option.Suboptions[i]
			}
			out = f.mask(tool.AppendKey(out, key.Str), member, suboption, secret || suboption.NoLog || slices.Contains(f.declared, key.Str) || f.redactor.SecretKey(key.Str))
		}
		return append(out, '}')
	case secret && value.Str != redact.Marker:
		f.secrets = append(f.secrets, value.String())
		return tool.AppendString(out, redact.Marker)
	case value.Type == gjson.String:
		return tool.AppendString(out, f.redactor.Text(value.Str))
	default:
		return append(out, value.Raw...)
	}
}
