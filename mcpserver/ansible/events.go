package ansible

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Kind says what an event reports.
type Kind string

// The kinds of event. The last four are a task's result on one host; the items of a loop are in its "results".
const (
	PlayStarted Kind = "play"
	NoHosts     Kind = "no_hosts"
	TaskStarted Kind = "task"
	OK          Kind = "ok"
	Failed      Kind = "failed"
	Skipped     Kind = "skipped"
	Unreachable Kind = "unreachable"
)

// maxResultBytes bounds the events that one run keeps in memory.
const maxResultBytes = 64 << 20

// Event is one step of a run.
type Event struct {
	Kind   Kind   `json:"kind"`
	Play   string `json:"play"`
	Task   string `json:"task"`
	Role   string `json:"role"`
	Module string `json:"module"`
	// Path is the task's file and line.
	Path    string `json:"path"`
	Host    string `json:"host"`
	Changed bool   `json:"changed"`
	// Ignored is set by ignore_errors and ignore_unreachable.
	Ignored bool `json:"ignored"`
	// Unguarded is true for a failure that no block can rescue. A container's events do not tell.
	Unguarded bool `json:"unguarded"`
	// Rescued is known only once the run has ended.
	Rescued bool `json:"-"`
	// SecretOptions are those that the module declares as no_log.
	SecretOptions []string `json:"secret_options"`
	// Diff is a unified diff, in a run that asked for one.
	Diff string `json:"diff"`
	// Result is the module's own object. It is not redacted.
	Result json.RawMessage `json:"result"`
}

// IsFailure reports whether the event made its host fail.
func (e Event) IsFailure() bool {
	return (e.Kind == Failed || e.Kind == Unreachable) && !e.Ignored && !e.Rescued
}

// Counts is one host's line of the recap.
type Counts struct {
	OK          int `json:"ok,omitempty"`
	Changed     int `json:"changed,omitempty"`
	Failures    int `json:"failures,omitempty"`
	Unreachable int `json:"unreachable,omitempty"`
	Skipped     int `json:"skipped,omitempty"`
	Rescued     int `json:"rescued,omitempty"`
	Ignored     int `json:"ignored,omitempty"`
}

// Run is what happened in a playbook. Stdout holds only what was not an event.
type Run struct {
	Output
	// Events leaves out the starts of plays and tasks.
	Events []Event
	// Recap is nil if Ansible stopped early, as on a syntax error, and empty if no host ran anything.
	Recap map[string]Counts
}

// eventReader gathers a Run from the callback's lines.
type eventReader struct {
	run     Run
	onEvent func(Event)
	other   head
	line    []byte
	kept    int
	// abort ends a run whose events cannot be read.
	abort func(error)
}

func (r *eventReader) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		if r.line = append(r.line, part...); len(r.line) > maxResultBytes {
			r.abort(fmt.Errorf("the run was stopped: one task's result is larger than %d MB", maxResultBytes>>20))
			r.line = nil
		}
		if bytes.HasSuffix(r.line, []byte("\n")) {
			r.read(r.line)
			r.line = r.line[:0]
		}
	}
	return len(p), nil
}

func (r *eventReader) read(line []byte) {
	var record struct {
		Event
		Recap map[string]Counts `json:"recap"`
	}
	encoded, isEvent := bytes.CutPrefix(line, []byte("\x1e"))
	switch {
	case len(line) == 1:
	case !isEvent || json.Unmarshal(encoded, &record) != nil:
		_, _ = r.other.Write(line)
	case record.Recap != nil:
		r.run.Recap = record.Recap
		r.run.MarkRescued()
	default:
		r.add(record.Event)
	}
}

func (r *eventReader) add(event Event) {
	if r.onEvent != nil {
		r.onEvent(event)
	}
	if event.Kind == PlayStarted || event.Kind == TaskStarted {
		return
	}
	// Past the bound, only failures are worth their room, and only up to twice the bound.
	if size := r.kept + len(event.Result); size > maxResultBytes && !event.IsFailure() || size > 2*maxResultBytes {
		event.Diff, event.Result = "", json.RawMessage(`{"msg":"This result was not kept: the run returned too much."}`)
	}
	r.kept += len(event.Result) + len(event.Diff)
	r.run.Events = append(r.run.Events, event)
}

// MarkRescued marks as many failures as the recap says were rescued. Where the events do not tell which,
// it relies on order: a failure that is not rescued ends its host's play, so the rescued ones come first.
func (r *Run) MarkRescued() {
	marked := map[string]int{}
	for i, event := range r.Events {
		if event.Kind == Failed && !event.Ignored && !event.Unguarded && marked[event.Host] < r.Recap[event.Host].Rescued {
			r.Events[i].Rescued = true
			marked[event.Host]++
		}
	}
}
