package variables

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// pieceNodes is the most that one encoder is given, since it keeps about a kilobyte for each node until it ends.
const pieceNodes = 2000

func encodeYAML(root *yaml.Node) (string, error) {
	var w yamlWriter
	w.collection(root, "")
	return w.String(), w.err
}

type yamlWriter struct {
	strings.Builder
	err error
}

// collection writes a large mapping or sequence as a block, a run of its entries at a time.
func (w *yamlWriter) collection(n *yaml.Node, indent string) {
	if countNodes(n) <= pieceNodes {
		w.piece(n, indent)
		return
	}
	width := 1
	if n.Kind == yaml.MappingNode {
		width = 2
	}
	run, inRun := &yaml.Node{Kind: n.Kind}, 0
	for entry := range slices.Chunk(n.Content, width) {
		size := countNodes(entry[width-1])
		if inRun > 0 && inRun+size > pieceNodes {
			w.piece(run, indent)
			run.Content, inRun = nil, 0
		}
		if size > pieceNodes {
			w.largeEntry(n.Kind, entry, indent)
		} else {
			run.Content, inRun = append(run.Content, entry...), inRun+size
		}
	}
	if inRun > 0 {
		w.piece(run, indent)
	}
	w.lines(n.FootComment, indent)
}

// largeEntry writes the key or the dash with an empty value, and the real value on the lines below.
func (w *yamlWriter) largeEntry(parent yaml.Kind, entry []*yaml.Node, indent string) {
	value, foot := entry[len(entry)-1], ""
	opening := []*yaml.Node{{
		Kind: yaml.ScalarNode, Style: value.Style & yaml.TaggedStyle, Tag: value.Tag, Anchor: value.Anchor,
		HeadComment: value.HeadComment, LineComment: value.LineComment,
	}}
	if parent == yaml.MappingNode {
		key := *entry[0]
		foot, key.FootComment = key.FootComment, ""
		opening = slices.Insert(opening, 0, &key)
	}
	w.piece(&yaml.Node{Kind: parent, Content: opening}, indent)
	w.collection(value, indent+"  ")
	w.lines(foot, indent)
}

func (w *yamlWriter) piece(n *yaml.Node, indent string) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	w.err = cmp.Or(w.err, encoder.Encode(encodable(n, false)), encoder.Close())
	w.lines(out.String(), indent)
}

func (w *yamlWriter) lines(text, indent string) {
	for line := range strings.Lines(text) {
		if line != "\n" {
			w.WriteString(indent)
		}
		w.WriteString(strings.TrimSuffix(line, "\n"))
		w.WriteByte('\n')
	}
}

// countNodes counts an alias as one node, as it is written.
func countNodes(n *yaml.Node) int {
	count := 1
	for _, child := range n.Content {
		count += countNodes(child)
	}
	return count
}

// encodable returns a copy of a tree without the forms whose meaning the encoder changes.
func encodable(original *yaml.Node, inFlow bool) *yaml.Node {
	n := *original
	if n.Style&yaml.TaggedStyle == 0 {
		n.Tag = ""
	}
	if n.Kind == yaml.ScalarNode {
		mendScalar(&n, inFlow)
		return &n
	}
	inFlow = inFlow || n.Style&yaml.FlowStyle != 0
	n.Content = make([]*yaml.Node, len(original.Content))
	for i, child := range original.Content {
		n.Content[i] = encodable(child, inFlow)
		// The comment of a block belongs after its key, or the encoder moves it to a later line.
		if value := n.Content[i]; n.Kind == yaml.MappingNode && i%2 == 1 && len(value.Content) > 0 && value.Style&yaml.FlowStyle == 0 {
			key := n.Content[i-1]
			key.LineComment, value.LineComment = cmp.Or(key.LineComment, value.LineComment), ""
		}
	}
	return &n
}

func mendScalar(n *yaml.Node, inFlow bool) {
	tagged := n.Style & yaml.TaggedStyle
	switch {
	case kindOf(n) != stringKind:
		// The encoder would quote these, and make strings of them.
		if inFlow && (n.Value == "" || strings.Contains(n.Value, ":")) {
			n.Value = scalarText(n)
		}
	case strings.ContainsAny(n.Value, "\u0085\u2028\u2029") || strings.Contains(n.Value, "\n") && !suitsBlock(n.Value):
		n.Style = tagged | yaml.DoubleQuotedStyle
	case n.Style&yaml.FoldedStyle != 0:
		n.Style = tagged | yaml.LiteralStyle
	}
}

// suitsBlock says whether text can be a block that needs no indentation hint and takes in no blank line after it.
func suitsBlock(text string) bool {
	return strings.TrimLeft(text, " \t\n") == text && !strings.HasSuffix(text, "\n\n")
}
