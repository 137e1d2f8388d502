// Package variables reads and edits Ansible variables as AAP stores them: YAML or JSON text.
//
// Every function takes text, which for an object is its JSON. YAML means what it means to Ansible, so yes is true,
// 0644 is 420 and 1e3 is a string. Errors are worded for the caller who sent the text.
package variables

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
)

// ToJSON returns variables as a compact JSON object, for a launch or a schedule. It refuses what would not arrive
// with the same meaning: a tag such as !vault or !unsafe, and the redaction marker.
func ToJSON(text string) (string, error) {
	return withinMemory("", text, func() (string, error) { return toJSON(text) })
}

func toJSON(text string) (string, error) {
	doc, err := parse(text)
	if err != nil {
		return "", err
	}
	if _, err := (restorer{}).restore(doc.root, counterpart{}, ""); err != nil {
		return "", err
	}
	if lost := findUnlikeJSON(doc.root); lost != nil {
		return "", fmt.Errorf("line %d: JSON cannot carry %s, and these variables travel as JSON; "+
			"send a plain value, or keep this one in the project's files or a credential", lost.Line, unlikeJSON(lost))
	}
	return encodeJSON(doc.root, normalNumbers), nil
}

// Merge returns the stored text after removing some variables and then setting others. Objects merge at every depth;
// any other value is replaced. A name to remove may be a path such as "monitoring.url". All else keeps its value,
// comments and tags, and JSON stays JSON unless a change needs YAML. Markers in changes are restored as by Restore.
func Merge(r *redact.Redactor, stored, changes string, remove []string) (string, error) {
	if strings.TrimSpace(stored) == "" && len(remove) == 0 {
		return Replace(r, "", changes)
	}
	return withinMemory(stored, changes, func() (string, error) {
		return render(func() (*document, *yaml.Node, error) { return merged(r, stored, changes, remove) })
	})
}

func merged(r *redact.Redactor, stored, changes string, remove []string) (*document, *yaml.Node, error) {
	old, err := parseStored(stored)
	if err != nil {
		return nil, nil, err
	}
	written, err := parse(changes)
	if err != nil {
		return nil, nil, err
	}
	restored, err := restoreFrom(r, old, written)
	if err != nil {
		return nil, nil, err
	}
	kept, err := without(old.root, remove, "")
	if err != nil {
		return nil, nil, err
	}
	return old, merge(kept, restored, keepOthers), nil
}

// Replace returns the text to store so that the variables are those written and no others. Stored is empty for a new
// resource. Written YAML keeps its own layout; an object takes that of the stored text. Markers are restored as by Restore.
func Replace(r *redact.Redactor, stored, written string) (string, error) {
	return withinMemory(stored, written, func() (string, error) {
		return render(func() (*document, *yaml.Node, error) { return replaced(r, stored, written) })
	})
}

func replaced(r *redact.Redactor, stored, written string) (*document, *yaml.Node, error) {
	doc, err := parse(written)
	if err != nil {
		return nil, nil, err
	}
	old, err := parseStored(stored)
	if err != nil && holdsMarker(doc.root) {
		return nil, nil, err
	}
	if err != nil || strings.TrimSpace(stored) == "" {
		old = &document{root: newMapping(), isJSON: true}
	}
	if old.text != "" && doc.text == r.Text(old.text) {
		return &document{text: stored, root: old.root}, old.root, nil
	}
	restored, err := restoreFrom(r, old, doc)
	if err != nil {
		return nil, nil, err
	}
	if doc.isJSON && !old.isJSON {
		return old, merge(old.root, restored, dropOthers), nil
	}
	return doc, restored, nil
}

// Restore returns the JSON value written, with each redaction marker replaced by what it stands for at the same place
// in the JSON value stored. It refuses a marker that stands for nothing there; stored is empty if there is no value.
func Restore(r *redact.Redactor, stored, written string) (string, error) {
	return withinMemory(stored, written, func() (string, error) { return restoreJSON(r, stored, written) })
}

func restoreJSON(r *redact.Redactor, stored, written string) (string, error) {
	doc, err := parseJSONValue(written)
	if err != nil {
		return "", err
	}
	if !holdsMarker(doc.root) {
		return written, nil
	}
	old := &document{isJSON: true}
	if stored != "" {
		if old, err = parseJSONValue(stored); err != nil {
			return "", fmt.Errorf("the stored value: %w", err)
		}
	}
	restored, err := restoreFrom(r, old, doc)
	if err != nil {
		return "", err
	}
	return encodeJSON(restored, asWritten), nil
}

func parseStored(text string) (*document, error) {
	doc, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("the stored variables cannot be edited, only replaced whole: %w", err)
	}
	return doc, nil
}

func parseJSONValue(text string) (*document, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	if !json.Valid([]byte(text)) {
		return nil, errors.New("not valid JSON")
	}
	root, err := fromJSON(gjson.Parse(text), 0)
	return &document{text: text, root: root, isJSON: true}, err
}
