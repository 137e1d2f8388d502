// Package dispatch is the one path that every call takes, whatever it came by:
// authenticate, policy, bind arguments, approval, handler, redact, size budget, audit.
package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/audit"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/policy"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// Request is a call as it arrives.
type Request struct {
	Caller tool.Caller
	// Unverified marks a caller whose AAP token has not been checked: the user of stdio or the command line.
	// Their local tools work while AAP is down, so the check waits for a tool that needs it.
	Unverified bool
	// OnlyCall marks the one call of a process, for which no identity can be cached.
	OnlyCall bool
	Client   string
	Endpoint *policy.Endpoint
	Tool     string
	// Arguments is a JSON object.
	Arguments  string
	Session    *tool.Session
	OnProgress func(done, total float64, message string)
	Approval   Approval
	Share      *tool.Share
	// TraceParent is the W3C trace context that the client sent, if any.
	TraceParent string
}

// Outcome is the answer to a Request: a result, or a question for the user.
type Outcome struct {
	tool.Result
	// Structured is true if the listed tool has an output schema, which the result follows.
	Structured bool
	// Unknown is true if the request named no existing tool.
	Unknown  bool
	Question *Question
}

// Cause returns why the call failed, or "" if it did not.
func (o Outcome) Cause() string {
	if !o.IsError {
		return ""
	}
	return cmp.Or(gjson.Get(o.Body, "error").String(), "the call failed")
}

// Call looks up a tool and runs it.
func (s *State) Call(ctx context.Context, request Request) Outcome {
	t, refusal := request.Endpoint.Lookup(request.Tool)
	outcome := s.run(ctx, request, t, refusal)
	outcome.Unknown = errors.Is(refusal, policy.ErrUnknownTool)
	outcome.Structured = refusal == nil && t.Output != nil && outcome.IsJSON && !outcome.IsError
	return outcome
}

// Read runs the handler of a resource or prompt as a read tool.
func (s *State) Read(ctx context.Context, request Request, name string, arguments []tool.Schema, handler tool.Handler) Outcome {
	return s.run(ctx, request, &tool.Tool{Name: name, Effect: tool.Read, Input: tool.Input(arguments...), Handler: handler}, nil)
}

func (s *State) run(ctx context.Context, request Request, t *tool.Tool, refusal error) Outcome {
	p := passage{State: s, request: request, call: &tool.Call{
		Caller: request.Caller, Redactor: s.Redactor, Session: request.Session, OnProgress: request.OnProgress, Share: request.Share,
	}}
	p.event = audit.Event{Client: request.Client, Endpoint: request.Endpoint.Path(), Start: time.Now(), TraceParent: request.TraceParent}

	tool.TakeTurn()
	var outcome Outcome
	switch value, err := p.pass(ctx, t, refusal); question := value.(type) {
	case *Question:
		outcome.Question = question
	default:
		outcome.Result = p.call.Finish(value, err)
	}
	p.record(ctx, outcome)
	return outcome
}

// passage is one call on its way.
type passage struct {
	*State
	request Request
	call    *tool.Call
	event   audit.Event
}

// pass takes the steps up to the handler. Each sets the decision that stands if it fails.
func (p *passage) pass(ctx context.Context, t *tool.Tool, refusal error) (any, error) {
	if t != nil {
		p.event.Via, p.event.Tool, p.event.Effect = p.event.Tool, t.Name, t.Effect
	}
	if p.event.Decision = audit.Denied; refusal != nil {
		return nil, refusal
	}
	if !p.request.Unverified || !p.Rules.NeedsAAP(t) {
		return p.proceed(ctx, t)
	}
	if p.request.OnlyCall && t.Effect == tool.Read && t.Forward == nil && p.Settings.Allow == nil {
		return p.proceedWhileVerifying(ctx, t)
	}
	if err := p.admit(p.Users.Identify(ctx, p.call.Caller.Token, "")); err != nil {
		return nil, err
	}
	return p.proceed(ctx, t)
}

// proceedWhileVerifying saves a read the round trip that names the caller, so its handler sees no name.
// A refusal still takes the place of the result.
func (p *passage) proceedWhileVerifying(ctx context.Context, t *tool.Tool) (any, error) {
	var name string
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		name, err = p.Users.Identify(ctx, p.request.Caller.Token, "")
		return err
	})
	p.call.Caller.Name = ""
	value, err := p.proceed(ctx, t)
	if refusal := group.Wait(); p.admit(name, refusal) != nil {
		return nil, refusal
	}
	return value, err
}

// admit notes what AAP said of the caller's token, and returns the refusal.
func (p *passage) admit(name string, refusal error) error {
	if p.call.Caller.Name = name; refusal != nil {
		p.event.Decision = DecisionOn(refusal)
	}
	return refusal
}

// proceed takes the steps that follow the check of the caller.
func (p *passage) proceed(ctx context.Context, t *tool.Tool) (any, error) {
	args, err := t.Input.Bind(p.request.Arguments)
	if p.event.Decision = audit.Invalid; err != nil {
		return nil, err
	}
	p.call.Args, p.call.Effect, p.request.Arguments = args, t.Effect, args.JSON()
	if t.Forward != nil {
		target, arguments, err := t.Forward(p.call)
		if target != nil {
			p.request.Arguments = arguments
		}
		return p.pass(ctx, target, err)
	}

	if p.Rules.NeedsApproval(t) {
		if question, err := p.approve(t); question != nil {
			return question, nil
		} else if err != nil {
			return nil, err
		}
	}
	p.event.Decision = audit.Allowed
	return p.handle(ctx, t)
}

func (p *passage) handle(ctx context.Context, t *tool.Tool) (value any, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a tool panicked", "tool", t.Name, "panic", p.forLog("").Text(fmt.Sprint(fault)), "stack", string(debug.Stack()))
			value, err = nil, tool.Errorf("%s failed because of a fault in this server", t.Name).
				Then("The server's log has the details. If the tool changes things, check what it did before you call again.")
		}
	}()
	return t.Handler(ctx, p.call)
}

func (p *passage) record(ctx context.Context, outcome Outcome) {
	p.event.User, p.event.Upstream, p.event.ResultSize = p.call.Caller.Name, p.call.Upstream(), len(outcome.Body)
	p.event.Arguments = p.loggedArguments(outcome)
	if cause := outcome.Cause(); outcome.IsError {
		p.event.Error = p.forLog(cause).Text(cause)
	}
	if p.event.Upstream.Status == http.StatusUnauthorized {
		p.Users.Forget(p.call.Caller.Token)
	}
	p.Record(ctx, &p.event)
}
