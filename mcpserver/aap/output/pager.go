package output

import (
	"fmt"
	"strings"
)

const (
	// numberRoom is what a line's number and ending can add to it.
	numberRoom = 12
	// linesPerBudget is how many of the longest lines fit a result.
	linesPerBudget = 4
)

// pager keeps the lines that a query picks, and no more than fit its budget.
type pager struct {
	Page
	size, room int
	// find returns where a line matches, or -1.
	find func(line string) int
}

func newPager(q Query) *pager {
	return &pager{Page: Page{query: q, Next: q.start()}, room: q.budget() - headingRoom, find: finder(q.Grep)}
}

// add takes the next redacted line, and reports whether more are wanted.
func (p *pager) add(line Line) bool {
	q := &p.query
	if line.Number <= q.start() {
		return true
	}
	if q.End > 0 && line.Number > q.End {
		return false
	}
	if at := p.find(line.Text); at >= 0 {
		line.Text = excerpt(line.Text, at, p.room/linesPerBudget)
		if p.Later = !q.fromEnd() && p.size+len(line.Text)+numberRoom > p.room; p.Later {
			return false
		}
		p.keep(line)
	}
	p.Next = line.Number
	return true
}

// keep adds a line, and drops the earliest to make room.
func (p *pager) keep(line Line) {
	p.Lines, p.size = append(p.Lines, line), p.size+len(line.Text)+numberRoom
	for p.size > p.room || p.query.Tail > 0 && len(p.Lines) > p.query.Tail {
		p.size -= len(p.Lines[0].Text) + numberRoom
		p.Lines, p.Earlier = p.Lines[1:], true
	}
}

// excerpt shortens a long line to the part around a position. It copies, so that the long line can be freed.
func excerpt(line string, at, size int) string {
	if len(line) <= size {
		return line
	}
	start := max(0, min(at-size/4, len(line)-size))
	return fmt.Sprintf("%s [bytes %d to %d of a line of %d; grep shows the part around a match]",
		strings.ToValidUTF8(line[start:start+size], ""), start, start+size, len(line))
}
