package ansible

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// Untemplated returns JSON with every string marked so that Ansible takes it as it is.
// The mark works only in a file that is JSON throughout; YAML's !unsafe changes the type of "0644".
func Untemplated(document string) (string, error) {
	value := gjson.Parse(document)
	// Ansible would decode such an object, and so decrypt any vaulted text that a caller sends.
	if hasKey(value, func(key string) bool { return strings.HasPrefix(key, "__ansible_") }) {
		return "", errors.New(`keys that start with "__ansible_" are Ansible's own and cannot be passed`)
	}
	return string(appendUntemplated(nil, value)), nil
}

// Variables is Untemplated for variables. A key cannot be marked, and a play can make a value of it, as with dict2items.
func Variables(document string) (string, error) {
	if hasKey(gjson.Parse(document), IsTemplate) {
		return "", errors.New("the name of a variable, or a key within one, cannot hold a template")
	}
	return Untemplated(document)
}

// IsTemplate reports whether Ansible would template a string that is not marked.
func IsTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#") || strings.HasPrefix(text, "#jinja2:")
}

// hasKey reports whether any object within a value has a matching key.
func hasKey(value gjson.Result, matches func(key string) bool) bool {
	if value.Type != gjson.JSON {
		return false
	}
	for key, member := range value.ForEach {
		if matches(key.Str) || hasKey(member, matches) {
			return true
		}
	}
	return false
}

func appendUntemplated(out []byte, value gjson.Result) []byte {
	switch {
	case value.Type == gjson.String:
		return append(tool.AppendString(append(out, `{"__ansible_unsafe":`...), value.Str), '}')
	case value.IsArray():
		out = append(out, '[')
		for _, item := range value.ForEach {
			out = appendUntemplated(tool.AppendComma(out), item)
		}
		return append(out, ']')
	case value.IsObject():
		out = append(out, '{')
		for key, member := range value.ForEach {
			out = appendUntemplated(tool.AppendKey(out, key.Str), member)
		}
		return append(out, '}')
	default:
		return append(out, value.Raw...)
	}
}
