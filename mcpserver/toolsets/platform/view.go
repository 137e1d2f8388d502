package platform

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

var (
	// retrieve reads one object, and document reads data that has no fixed fields, such as variables or settings.
	retrieve = &verb{name: "read", effect: tool.Read, byID: true, arguments: viewArguments, run: runRetrieve}
	document = &verb{name: "read", effect: tool.Read, arguments: viewArguments, run: runDocument}
)

var detailArgument = choice("detail", "", "summary full")

func viewArguments(*operation) []field {
	return []field{texts("fields", "Only these"), detailArgument}
}

func (in *invocation) wantsAll() bool {
	return in.args.Get("detail").Str == "full"
}

// budget is the size that a result may have: a caller who asks for more than the default gets more.
func (in *invocation) budget() int {
	if in.wantsAll() || in.args.Has("fields") || in.args.Get("page_size").Int() > 0 {
		return tool.MaxBudget
	}
	return tool.DefaultBudget
}

// pickedColumns returns the columns that fields names, or nil. A name that none of the objects has is an error.
func (in *invocation) pickedColumns(objects func() []gjson.Result) ([]column, error) {
	var names []string
	for _, item := range in.args.Get("fields").Array() {
		names = append(names, strings.FieldsFunc(item.Str, func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	if len(names) == 0 {
		return nil, nil
	}
	available := slices.Concat(in.columns, columnsOf(in.on.details))
	all := objects()
	for _, object := range all {
		available = appendColumnsOf(available, object)
		if !slices.ContainsFunc(names, func(name string) bool { return !hasColumn(available, name) }) {
			break
		}
	}
	var picked []column
	for _, name := range names {
		if !hasColumn(available, name) && len(all) > 0 {
			valid := columnNames(available)
			return nil, tool.Errorf("there is no field %.80q%s", name, tool.DidYouMean(name, valid)).Then("The fields are: %s.", strings.Join(valid, ", "))
		}
		if hasColumn(picked, name) {
			continue
		}
		for _, c := range available {
			if c.name == name {
				c.always, c.quiet = true, false
				picked = append(picked, c)
			}
		}
	}
	return picked, nil
}

// appendColumnsOf adds a column for each member of an object that has none yet, with names beside ids.
func appendColumnsOf(columns []column, object gjson.Result) []column {
	summaries := object.Get("summary_fields").Map()
	known := make(map[string]bool, len(columns))
	for _, c := range columns {
		known[c.name] = true
	}
	const usualMembers = 64
	columns = slices.Grow(columns, usualMembers)
	for key, value := range object.ForEach {
		if !known[key.Str] {
			own := newColumn(key.Str, "")
			own.key = key.Str
			columns = append(columns, own)
		}
		if value.Type == gjson.Number && summaries[key.Str].Get("name").Exists() && !known[key.Str+"_name"] {
			columns = append(columns, nameColumn(key.Str))
		}
	}
	return columns
}

func hasColumn(columns []column, name string) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return c.name == name })
}

func columnNames(columns []column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return slices.Compact(names)
}

// row returns an object's columns as a JSON object that is still open.
func row(object string, columns []column) []byte {
	const usualRow = 1 << 10
	p := newProjector(columns)
	p.read(skipSpace(object))
	return p.appendCells(append(make([]byte, 0, usualRow), '{'))
}

func closed(open []byte) tool.Result {
	return tool.JSON(string(append(open, '}')))
}

func runRetrieve(ctx context.Context, in *invocation) (any, error) {
	reply, err := in.get(ctx, nil)
	if err != nil {
		return nil, err
	}
	const more = `Name the fields that you need in fields, or set detail to "full".`
	columns, err := in.pickedColumns(func() []gjson.Result { return []gjson.Result{reply.JSON()} })
	switch {
	case err != nil:
		return nil, err
	case columns == nil && in.wantsAll():
		return tool.JSON(reply.Body).Within(in.budget(), more), nil
	case columns == nil:
		columns = slices.Concat(in.columns, columnsOf(in.on.details))
		dull := strings.Fields("url related summary_fields " + in.on.bulky)
		chosen := len(columns)
		columns = appendColumnsOf(columns, reply.JSON())
		others := slices.DeleteFunc(columns[chosen:], func(c column) bool { return slices.Contains(dull, c.name) })
		columns = columns[:chosen+len(others)]
	}
	return closed(row(reply.Body, columns)).Within(in.budget(), more), nil
}

func runDocument(ctx context.Context, in *invocation) (any, error) {
	query, err := in.filters(ctx, in.takes)
	if err != nil {
		return nil, err
	}
	reply, err := in.get(ctx, query)
	if err != nil {
		return nil, err
	}
	if list := reply.JSON(); list.IsArray() {
		return tool.JSON(fmt.Sprintf(`{"count":%d,"results":%s}`, list.Get("#").Int(), list.Raw)).Within(in.budget(), `Set detail to "full".`), nil
	}
	columns, err := in.pickedColumns(func() []gjson.Result { return []gjson.Result{reply.JSON()} })
	switch {
	case err != nil:
		return nil, err
	case columns != nil:
		for i := range columns {
			columns[i].shape = verbatim // the data is the user's own, and may be written back
		}
		return closed(row(reply.Body, columns)), nil
	case in.wantsAll():
		return tool.JSON(reply.Body).Within(tool.MaxBudget, "Name the keys that you need in fields."), nil
	}
	return abridged(reply.JSON(), strings.Fields(in.on.bulky)).Within(tool.DefaultBudget, `Set detail to "full".`), nil
}

// abridged leaves out the bulky members of a document, then its largest until the rest fit, and names them all.
func abridged(document gjson.Result, bulky []string) tool.Result {
	type member struct{ key, value gjson.Result }
	var members []member
	for key, value := range document.ForEach {
		members = append(members, member{key, value})
	}
	bySize := slices.SortedStableFunc(slices.Values(members), func(a, b member) int { return cmp.Compare(len(b.value.Raw), len(a.value.Raw)) })
	size, omitted := len(document.Raw), map[string]bool{}
	omit := func(m member) {
		omitted[m.key.Str], size = true, size-len(m.value.Raw)
	}
	for _, m := range members {
		if slices.Contains(bulky, m.key.Str) {
			omit(m)
		}
	}
	const smallest = 80
	for _, m := range bySize {
		if size > tool.DefaultBudget-spareRoom && len(m.value.Raw) >= smallest && !omitted[m.key.Str] {
			omit(m)
		}
	}

	out := []byte{'{'}
	var names []string
	for _, m := range members {
		if omitted[m.key.Str] {
			names = append(names, m.key.Str)
		} else {
			out = append(append(append(tool.AppendComma(out), m.key.Raw...), ':'), m.value.Raw...)
		}
	}
	if len(names) > 0 {
		out = tool.AppendString(tool.AppendKey(out, "cut"), "Name these in fields to see them: "+strings.Join(names, ", "))
	}
	return closed(out)
}
