package platform

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

const (
	defaultPageSize = 25
	maxHubPageSize  = 100
	// spareRoom is kept for the way to go on, and for markers that are longer than the secrets they replace.
	spareRoom = 700
)

var list = &verb{name: "list", effect: tool.Read, arguments: listArguments, run: runList}

func listArguments(o *operation) []field {
	var free []field
	if o.on.filtersFreely() {
		search := text("search", "")
		search.Hidden = o.on.searched != ""
		free = []field{
			search,
			object("filter", `AAP lookups, as {"id__gt":5}`),
			text("order_by", "Field; -field descends").alias("order"),
			text("role_level", "").hidden(),
		}
		if !o.on.hasFilter("type") {
			free = append(free, text("type", "").hidden())
		}
	}
	return slices.Concat(o.ownFilters(), free, pageArguments(o), viewArguments(o))
}

func pageArguments(o *operation) []field {
	size := number("page_size", "")
	if o.on.service == aap.Hub {
		size = size.alias("limit")
	}
	return []field{number("page", ""), size, number("offset", "Rows to skip, in place of page")}
}

// A window is the rows that a call asks for.
type window struct {
	// start is the number of rows before the first one wanted.
	start, size int
	byOffset    bool
}

func (in *invocation) window(maxSize int) (window, error) {
	const largest = 1 << 30
	page, size, offset := in.args.Get("page").Int(), in.args.Get("page_size").Int(), in.args.Get("offset").Int()
	if min(page, size, offset) < 0 || max(page, offset) > largest {
		return window{}, tool.Errorf("page, page_size and offset must be between 0 and %d", largest)
	}
	w := window{size: min(cmp.Or(int(size), in.api.PageSize, defaultPageSize), maxSize), byOffset: offset > 0}
	w.start = cmp.Or(int(offset), max(int(page)-1, 0)*w.size)
	return w, nil
}

func runList(ctx context.Context, in *invocation) (any, error) {
	query, err := in.query(ctx)
	if err != nil {
		return nil, err
	}
	if in.on.service == aap.Hub {
		return in.hubPage(ctx, query)
	}
	w, err := in.window(aap.MaxPageSize)
	if err != nil {
		return nil, err
	}
	return in.numberedPage(ctx, query, w)
}

func (in *invocation) numberedPage(ctx context.Context, query url.Values, w window) (any, error) {
	pageNumber := w.start/w.size + 1
	query.Set("page_size", strconv.Itoa(w.size))
	if query.Del("page"); pageNumber > 1 {
		query.Set("page", strconv.Itoa(pageNumber))
	}
	reply, err := in.get(ctx, query)
	if err != nil {
		return nil, err
	}
	defer reply.Release() // a page holds copies
	count, more := gjson.Get(reply.Body, "count"), gjson.Get(reply.Body, "next").Str != ""
	p, err := in.project(count.Raw, rowsOf(reply.Body, "results"), w.start%w.size)
	if err != nil {
		return nil, err
	}
	// A site can cap its pages lower than asked, which moves where each of them starts.
	actual := w.size
	if more {
		actual = p.rows
	} else if pageNumber > 1 {
		actual = (int(count.Int()) - p.rows) / (pageNumber - 1)
	}
	if actual > 0 && actual < w.size {
		if w.size = actual; w.byOffset {
			return in.numberedPage(ctx, query, w)
		}
		w.start = (pageNumber - 1) * actual
	}
	return p.finish(w, more), nil
}

func (in *invocation) hubPage(ctx context.Context, query url.Values) (any, error) {
	w, err := in.window(maxHubPageSize)
	if err != nil {
		return nil, err
	}
	query.Set("limit", strconv.Itoa(w.size))
	if w.start > 0 {
		query.Set("offset", strconv.Itoa(w.start))
	}
	reply, err := in.get(ctx, query)
	if err != nil {
		return nil, err
	}
	count := gjson.Get(reply.Body, "meta.count")
	p, err := in.project(count.Raw, rowsOf(reply.Body, "data"), 0)
	if err != nil {
		return nil, err
	}
	return p.finish(w, w.start+p.rows < int(count.Int())), nil
}

// rowsOf returns text that starts with the array in a member of the reply. AAP puts that member after a few small
// ones, and then there is no need to scan the array for its end.
func rowsOf(reply, key string) string {
	if head, rest, found := strings.Cut(reply, `"`+key+`":`); found && redact.ValidJSON(head+`"":0}`) {
		return skipSpace(rest)
	}
	return gjson.Get(reply, key).Raw
}

// A page is a result in the making.
type page struct {
	// out ends inside the array of results.
	out []byte
	// draft is the memory under out, which finish passes on to another page.
	draft  *[]byte
	budget int
	// rows counts those of the reply, shown those in out, and cut those that did not fit.
	rows, shown, cut int
}

var drafts = sync.Pool{New: func() any { return new([]byte) }}

// project writes the rows of an array, after the first skip of them, for as long as they fit the budget.
func (in *invocation) project(count, array string, skip int) (page, error) {
	columns, err := in.pickedColumns(func() []gjson.Result { return gjson.Parse(array).Array() })
	if err != nil {
		return page{}, err
	}
	asItIs := columns == nil && in.wantsAll()
	if columns == nil {
		columns = in.columns
	}
	projector := newProjector(columns)
	p := page{budget: in.budget(), draft: drafts.Get().(*[]byte)}
	p.out = append(append(append((*p.draft)[:0], `{"count":`...), cmp.Or(count, "null")...), `,"results":[`...)

	rest, whole := strings.CutPrefix(array, "[")
	for rest = skipSpace(rest); whole && !strings.HasPrefix(rest, "]"); p.rows++ {
		object, before := rest, len(p.out)
		rest, whole = projector.read(object)
		object, rest = object[:len(object)-len(rest)], skipSpace(strings.TrimPrefix(skipSpace(rest), ","))
		switch {
		case p.rows < skip:
			continue
		case p.cut > 0:
		case asItIs:
			p.out = append(tool.AppendComma(p.out), object...)
		default:
			p.out = append(projector.appendCells(append(tool.AppendComma(p.out), '{')), '}')
		}
		if p.cut > 0 || p.shown > 0 && len(p.out) > p.budget-spareRoom {
			p.out, p.cut = p.out[:before], p.cut+1
		} else {
			p.shown++
		}
	}
	if !whole {
		return page{}, tool.Errorf("AAP's reply is not a list of objects").Then("A proxy may be answering in AAP's place.")
	}
	return p, nil
}

// finish closes the page with the arguments that get the next rows.
func (p page) finish(w window, more bool) tool.Result {
	out := append(p.out, ']')
	switch next := w.start + p.shown; {
	case p.cut > 0:
		out = fmt.Appendf(out, `,"next":{"offset":%d},"cut":"%d more rows of this page did not fit. Repeat the call with offset %[1]d."`, next, p.cut)
	case more && w.byOffset:
		out = fmt.Appendf(out, `,"next":{"offset":%d}`, next)
	case more:
		out = fmt.Appendf(out, `,"next":{"page":%d}`, w.start/w.size+2)
	}
	if cap(out) <= 2*tool.MaxBudget {
		*p.draft = out
		defer drafts.Put(p.draft)
	}
	return closed(out).Within(p.budget, "Ignore next: repeat the call with offset "+strconv.Itoa(w.start)+
		" plus the number of rows shown. Giving page_size makes room for longer rows.")
}
