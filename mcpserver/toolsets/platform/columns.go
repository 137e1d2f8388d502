package platform

import (
	"strings"
	"unsafe"

	"github.com/buger/jsonparser"
	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap/output"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// A column is one value of a row, and where to find it in AAP's object.
type column struct {
	name string
	// label is the name as the key of a JSON member.
	label string
	// key is the object's member, and below a gjson path in that.
	// Without a key, the path starts at the object itself, which costs a second pass.
	key, below string
	// quiet leaves out false and 0 too, and always keeps even what is empty.
	quiet, always bool
	shape         shape
}

// A shape says how a value is tidied.
type shape int

const (
	verbatim shape = iota
	// moment loses its microseconds.
	moment
	// terminal loses its colour codes.
	terminal
)

// columnsOf reads a list of columns. Each is a field's name, name=path, name+ for an id with its object's name beside
// it, or name? for a flag or count that shows only when set. Of two columns with one name, an object has only one.
func columnsOf(spec string) []column {
	var columns []column
	for word := range strings.FieldsSeq(spec) {
		word, quiet := strings.CutSuffix(word, "?")
		word, named := strings.CutSuffix(word, "+")
		name, path, moved := strings.Cut(word, "=")
		if !moved {
			path = name
		}
		c := newColumn(name, path)
		c.quiet = quiet
		if columns = append(columns, c); named {
			columns = append(columns, nameColumn(name))
		}
	}
	return columns
}

func newColumn(name, path string) column {
	c := column{name: name, label: string(append(tool.AppendString(make([]byte, 0, 64), name), ':'))}
	if c.below = path; !strings.HasPrefix(path, "[") {
		c.key, c.below, _ = strings.Cut(path, ".")
	}
	switch name[strings.LastIndexByte(name, '_')+1:] {
	case "created", "modified", "started", "finished", "timestamp", "login", "seen", "updated", "at", "run":
		c.shape = moment
	case "stdout":
		c.shape = terminal
	}
	return c
}

// nameColumn finds the name of the object whose id is in a field.
func nameColumn(idField string) column {
	return newColumn(idField+"_name", "summary_fields."+idField+".name")
}

// A projector turns objects into rows. It is the hot path of every list, so it reads each object once.
type projector struct {
	columns []column
	// cells holds the JSON of each column's value.
	cells []string
	// wanted rules out most keys without a look at the columns.
	wanted *[256]bool
}

func newProjector(columns []column) projector {
	p := projector{columns, make([]string, len(columns)), new([256]bool)}
	for i := range columns {
		p.wanted[fingerprint([]byte(columns[i].key))] = true
	}
	return p
}

func fingerprint(key []byte) byte {
	if len(key) == 0 {
		return 0
	}
	return key[0]*31 + key[len(key)-1]*7 + byte(len(key))
}

// read fills the cells from the object at the start of text, and returns the text after it.
// gjson would make a value of every member, where this library only finds their ends.
func (p projector) read(text string) (rest string, whole bool) {
	clear(p.cells)
	end := len("{")
	err := jsonparser.ObjectEach(unsafe.Slice(unsafe.StringData(text), len(text)), func(key, value []byte, kind jsonparser.ValueType, after int) error {
		if end = after; !p.wanted[fingerprint(key)] {
			return nil
		}
		raw := text[end-len(value) : end]
		if kind == jsonparser.String {
			raw = text[end-len(value)-len(`""`) : end]
		}
		for i := range p.columns {
			switch c := &p.columns[i]; {
			case c.key != string(key):
			case c.below == "":
				p.cells[i] = raw
			case kind != jsonparser.String:
				p.cells[i] = gjson.Get(raw, c.below).Raw
			}
		}
		return nil
	})
	if err != nil {
		return text, false
	}
	rest, whole = strings.CutPrefix(skipSpace(text[end:]), "}")
	for i := range p.columns {
		if c := &p.columns[i]; c.key == "" && c.below != "" {
			p.cells[i] = gjson.Get(text[:len(text)-len(rest)], c.below).Raw
		}
	}
	return rest, whole
}

// appendCells adds what read found to an open JSON object.
func (p projector) appendCells(out []byte) []byte {
	for i := range p.columns {
		c, cell := &p.columns[i], p.cells[i]
		if cell == "" || !c.always && isEmpty(cell) || c.quiet && (cell == "false" || cell == "0") {
			continue
		}
		out = append(tool.AppendComma(out), c.label...)
		switch {
		case c.shape == moment && hasMicroseconds(cell):
			out = append(append(out, cell[:len(`"2006-01-02T15:04:05`)]...), `Z"`...)
		case c.shape == terminal && cell[0] == '"':
			out = tool.AppendString(out, strings.TrimSpace(output.Plain(gjson.Parse(cell).Str)))
		default:
			out = append(out, cell...)
		}
	}
	return out
}

func isEmpty(raw string) bool {
	return raw == "null" || raw == `""` || raw == "[]" || raw == "{}"
}

func hasMicroseconds(raw string) bool {
	const shape = `"2006-01-02T15:04:05.000000Z"`
	return len(raw) == len(shape) && raw[len(`"2006-01-02T15:04:05`)] == '.' && strings.HasSuffix(raw, `Z"`) &&
		!strings.Contains(raw, `\`)
}

func skipSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}
