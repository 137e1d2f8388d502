package tool

import (
	"slices"
	"sync"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
)

// Caller is who makes a call.
type Caller struct {
	// Name is the AAP user name, or "local:" and the name of a local token.
	Name string
	// Token is the caller's AAP token. It never holds a local token.
	Token string
	// Local lets the caller use this machine: a holder of a local token, or the user who started the process.
	Local bool
}

// Call is one use of a tool. Its methods are safe for concurrent use.
type Call struct {
	Caller Caller
	// Effect is that of the tool being called.
	Effect Effect
	Args   Args
	// Redactor is applied to the result afterwards. Handlers use it before they search, cut or record text.
	Redactor *redact.Redactor
	// Session is nil except on stdio and in the REPL, where one user has the process to themselves.
	Session *Session
	// OnProgress is nil unless the client asked for progress.
	OnProgress func(done, total float64, message string)
	// Share is nil where one user has the process to themselves.
	Share *Share

	mu       sync.Mutex
	secrets  []string
	upstream Upstream
}

// Upstream sums up a call's requests to AAP.
type Upstream struct {
	Requests int
	// Status and RequestID are those of the latest write, or else of the latest read.
	Status    int
	RequestID string
	wrote     bool
}

// Progress tells the client how far the work is. Done must grow with each report; a total of 0 means unknown.
func (c *Call) Progress(done, total float64, message string) {
	if c.OnProgress != nil {
		c.OnProgress(done, total, c.Redaction().Text(message))
	}
}

// Hide keeps values that no key name gives away, such as survey passwords, out of the result and the audit log.
func (c *Call) Hide(secrets ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.secrets = append(c.secrets, secrets...)
}

// Hidden returns the values given to Hide.
func (c *Call) Hidden() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.secrets)
}

// Redaction returns the call's Redactor, extended by the values given to Hide.
func (c *Call) Redaction() *redact.Redactor {
	return c.Redactor.Values(c.Hidden()...)
}

// NoteUpstream records one of AAP's replies for the audit log.
func (c *Call) NoteUpstream(write bool, status int, requestID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.upstream.Requests++
	if write || !c.upstream.wrote {
		c.upstream.Status, c.upstream.RequestID, c.upstream.wrote = status, requestID, write
	}
}

// Upstream returns what NoteUpstream recorded.
func (c *Call) Upstream() Upstream {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.upstream
}

// ShareForReply returns the Share, or nil once the call has written: its caller must not then be told to try again.
func (c *Call) ShareForReply() *Share {
	if c == nil || c.Upstream().wrote {
		return nil
	}
	return c.Share
}

// Session is a connection that outlasts one call.
type Session struct {
	// Load adds the named tools to the connection's tool list.
	Load func(tools ...string)
	// PromptsChanged tells the client to list the prompts again.
	PromptsChanged func()
}

// Finish turns what a handler returned into what the caller may see: redacted, and within its budget.
func (c *Call) Finish(value any, err error) Result {
	result, redactor := ResultOf(value, err), c.Redaction()
	if result.IsError {
		redactor = redactor.ValuesIn(c.Args.JSON()) // AAP's errors echo what they refuse
	}
	if result.IsJSON {
		result.Body = redactor.JSON(result.Body)
	} else {
		result.Body = redactor.Text(result.Body)
	}
	return result.Fit()
}
