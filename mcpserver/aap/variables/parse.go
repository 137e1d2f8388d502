package variables

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

const (
	maxBytes = 2 << 20
	// maxEntries and maxMarks bound the parser's memory, which grows with the number of values and not with their size.
	maxEntries = 200_000
	maxMarks   = 400_000
	maxDepth   = 64
	// maxExpandedBytes bounds the variables with every alias written out, at nodeBytes a value and its text.
	maxExpandedBytes = 8 << 20
	nodeBytes        = 8
)

var errTooDeep = fmt.Errorf("the variables are nested more than %d levels deep, or an alias refers to itself", maxDepth)

// document is parsed text. Edits never change its nodes: they copy the path to what they change,
// so a node that is still in the tree is known to be untouched.
type document struct {
	text   string
	root   *yaml.Node
	isJSON bool
}

// parse tries JSON and then YAML, as AAP does: the two disagree on such values as 1e3.
func parse(text string) (*document, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	doc := &document{text: strings.TrimPrefix(text, "\ufeff")}
	var err error
	if doc.isJSON = json.Valid([]byte(doc.text)); doc.isJSON {
		doc.root, err = fromJSON(gjson.Parse(doc.text), 0)
	} else {
		doc.root, err = fromYAML(doc.text)
	}
	switch {
	case err != nil:
		return nil, err
	case doc.root.Kind == yaml.ScalarNode && (doc.root.Value == "" || kindOf(doc.root) == nullKind):
		doc.root = newMapping()
	case doc.root.Kind != yaml.MappingNode:
		return nil, errors.New(`variables must be names with values, such as "region: eu" or {"region": "eu"}, not a list or a single value`)
	}
	return doc, nil
}

func checkSize(text string) error {
	if len(text) > maxBytes {
		return fmt.Errorf("the variables take %d bytes, and the limit is %d", len(text), maxBytes)
	}
	if strings.Count(text, "\n")+strings.Count(text, ",") > maxEntries {
		return fmt.Errorf("the variables have more than %d lines and commas", maxEntries)
	}
	if countMarks(text) > maxMarks {
		return fmt.Errorf("the variables have more than %d brackets, dashes, colons and commas", maxMarks)
	}
	return nil
}

func fromYAML(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		return newMapping(), nil
	}
	if err == nil {
		err = decoder.Decode(&second)
	}
	if err == nil {
		return nil, fmt.Errorf("line %d: a second YAML document begins, and variables are one", second.Line)
	}
	if !errors.Is(err, io.EOF) {
		cause := strings.TrimPrefix(err.Error(), "yaml: ")
		// The library names every line but the first.
		if verb, _, _ := strings.Cut(cause, " "); verb == "found" || verb == "did" || verb == "mapping" {
			cause = "line 1: " + cause
		}
		return nil, fmt.Errorf("the variables are neither JSON nor YAML: %s", cause)
	}
	budget := maxExpandedBytes
	return first.Content[0], check(first.Content[0], 0, &budget)
}

// check follows every alias, so that no later walk needs a limit or can meet what Ansible would not load.
func check(n *yaml.Node, depth int, budget *int) error {
	n = target(n)
	if depth > maxDepth {
		return errTooDeep
	}
	if *budget -= nodeBytes + len(n.Value); *budget < 0 {
		return fmt.Errorf("the variables take more than %d bytes with their aliases written out", maxExpandedBytes)
	}
	if n.Kind == yaml.ScalarNode {
		return checkScalar(n)
	}
	for i, child := range n.Content {
		if err := check(child, depth+1, budget); err != nil {
			return err
		}
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			if err := checkEntry(child, n.Content[i+1]); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkEntry(key, value *yaml.Node) error {
	if target(key).Kind != yaml.ScalarNode {
		return fmt.Errorf(`line %d: a name cannot be a list or an object; quote a value that begins with "{{"`, key.Line)
	}
	if isMergeKey(key) {
		for _, source := range mergeSources(value) {
			if target(source).Kind != yaml.MappingNode {
				return fmt.Errorf("line %d: << takes an object or a list of objects", key.Line)
			}
		}
	}
	return nil
}

func fromJSON(value gjson.Result, depth int) (*yaml.Node, error) {
	switch {
	case depth > maxDepth:
		return nil, errTooDeep
	case value.Type == gjson.String:
		return newString(value.Str), nil
	case value.Type == gjson.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: yamlNumber(value.Raw)}, nil
	case value.Type != gjson.JSON:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}, nil
	}
	n := &yaml.Node{Kind: yaml.SequenceNode}
	if value.IsObject() {
		n.Kind = yaml.MappingNode
	}
	for key, member := range value.All() {
		child, err := fromJSON(member, depth+1)
		if err != nil {
			return nil, err
		}
		if n.Kind == yaml.MappingNode {
			n.Content = append(n.Content, newString(key.Str))
		}
		n.Content = append(n.Content, child)
	}
	return n, nil
}
