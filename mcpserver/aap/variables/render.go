package variables

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// render returns a document's text as it must be to hold an edit of its root. Each attempt makes the edit anew,
// so that its tree can be freed before the text is read back into another.
func render(edit func() (*document, *yaml.Node, error)) (string, error) {
	for _, write := range []func(*document, *yaml.Node) (string, error){(*document).splice, (*document).rewrite} {
		d, root, err := edit()
		switch {
		case err != nil:
			return "", err
		case root == d.root:
			return d.text, nil
		case d.isJSON && findUnlikeJSON(root) == nil:
			return d.renderJSON(root)
		}
		root = anchors{}.mend(root)
		want := encodeJSON(root, showTags)
		text, err := write(d, root)
		if err != nil {
			continue
		}
		if err := checkSize(text); err != nil {
			return "", err
		}
		// The text is read back, since a wrong value here would be stored without anyone seeing it.
		if got, err := parse(text); err == nil && encodeJSON(got.root, showTags) == want {
			return text, nil
		}
	}
	return "", errors.New("this change cannot be written without altering other variables; replace the whole text instead")
}

func (d *document) renderJSON(root *yaml.Node) (string, error) {
	text := encodeJSON(root, asWritten)
	if !strings.Contains(strings.TrimSpace(d.text), "\n") {
		return text, checkSize(text)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(text), "", "  "); err != nil {
		return "", err
	}
	return indented.String(), checkSize(indented.String())
}

// rewrite encodes the whole tree. It keeps comments but not spacing.
func (d *document) rewrite(root *yaml.Node) (string, error) {
	text, err := encodeYAML(root)
	return d.withLineEndings(text), err
}

// splice keeps every untouched top-level variable byte for byte, and encodes the others in their places.
func (d *document) splice(root *yaml.Node) (string, error) {
	old := d.root.Content
	if d.isJSON || d.root.Style != 0 || len(old) > 0 && old[0].Column != 1 {
		return "", errors.ErrUnsupported
	}
	values := map[*yaml.Node]*yaml.Node{}
	for entry := range slices.Chunk(root.Content, 2) {
		values[entry[0]] = entry[1]
	}
	lines := slices.Collect(strings.Lines(d.text))
	out, done := splicer{document: d}, 0
	for i := 0; i < len(old); i += 2 {
		key, value := old[i], values[old[i]]
		delete(values, key)
		if value == old[i+1] {
			continue
		}
		start, end := key.Line-1, len(lines)
		if i+2 < len(old) {
			end = old[i+2].Line - 1
		}
		if start < done || end <= start || end > len(lines) {
			return "", errors.ErrUnsupported
		}
		out.copy(lines[done:start])
		done = start + valueLines(lines[start:end], old[i+1])
		if value != nil {
			bare := *key
			bare.HeadComment, bare.FootComment = "", ""
			out.encode(&bare, withoutComments(value, lines[done:end]))
		}
	}
	end := len(lines)
	if i := slices.IndexFunc(lines[done:], isDocumentEnd); i >= 0 {
		end = done + i
	}
	out.copy(lines[done:end])
	for entry := range slices.Chunk(root.Content, 2) {
		if values[entry[0]] != nil {
			out.encode(entry...)
		}
	}
	out.copy(lines[end:])
	return out.String(), out.err
}

type splicer struct {
	strings.Builder
	*document
	err error
}

func (s *splicer) copy(lines []string) {
	for _, line := range lines {
		s.WriteString(line)
	}
}

func (s *splicer) encode(entry ...*yaml.Node) {
	text, err := encodeYAML(&yaml.Node{Kind: yaml.MappingNode, Content: entry})
	if s.Len() > 0 && !strings.HasSuffix(s.String(), "\n") {
		text = "\n" + text
	}
	s.WriteString(s.withLineEndings(text))
	s.err = errors.Join(s.err, err)
}

func (d *document) withLineEndings(text string) string {
	if end := strings.IndexByte(d.text, '\n'); end > 0 && d.text[end-1] == '\r' {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func isDocumentEnd(line string) bool { return strings.TrimRight(line, " \r\n") == "..." }

// valueLines counts the lines of an entry without the blank lines and comments that follow it.
func valueLines(lines []string, value *yaml.Node) int {
	for len(value.Content) > 0 {
		value = value.Content[len(value.Content)-1]
	}
	endsInText := value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	count := len(lines)
	for ; count > 1; count-- {
		line := lines[count-1]
		trimmed := strings.TrimSpace(line)
		if trimmed != "" && !isDocumentEnd(line) && (trimmed[0] != '#' || endsInText && line[0] != '#') {
			break
		}
	}
	return count
}

// withoutComments drops the comments that the parser hung on a value from the lines after it, which stay as they are.
func withoutComments(n *yaml.Node, after []string) *yaml.Node {
	if len(after) == 0 {
		return n
	}
	following := map[string]bool{}
	for _, line := range after {
		following[strings.TrimSpace(line)] = true
	}
	var strip func(*yaml.Node) *yaml.Node
	strip = func(n *yaml.Node) *yaml.Node {
		content, foot := make([]*yaml.Node, len(n.Content)), n.FootComment
		for i, child := range n.Content {
			content[i] = strip(child)
		}
		if first, _, _ := strings.Cut(foot, "\n"); following[strings.TrimSpace(first)] {
			foot = ""
		}
		if foot == n.FootComment && slices.Equal(content, n.Content) {
			return n
		}
		stripped := *n
		stripped.Content, stripped.FootComment = content, foot
		return &stripped
	}
	return strip(n)
}

// anchors holds the node that each anchor names at this point of a document.
type anchors map[string]*yaml.Node

// mend writes out each alias whose anchor an edit has changed or removed, so that it keeps its value.
func (a anchors) mend(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode && a[n.Value] == n.Alias {
		return n
	}
	n = target(n)
	content := make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		content[i] = a.mend(child)
	}
	mended := withContent(n, content)
	if mended.Anchor != "" {
		a[mended.Anchor] = mended
	}
	return mended
}
