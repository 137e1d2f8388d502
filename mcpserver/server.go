// Package mcpserver assembles the MCP server from its settings, and keeps it in step with them.
package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/user"
	"sync"
	"sync/atomic"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/audit"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/audit/telemetry"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/dispatch"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/policy"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/settings"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/sign"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/toolsets/modules"
)

// Options are what stays the same for the life of a server.
type Options struct {
	Version    string
	ConfigFile string
	// Overrides win over the config file; a later one wins over an earlier.
	Overrides []settings.Override
	// CABundles, SigningKey and LocalTokens are paths. Like the config file, they are read again when they change.
	CABundles   []string
	SigningKey  string
	LocalTokens string
	// Profile and Workspace switch on the modules and devtools toolsets.
	Profile, Workspace string
	// Modules, if it holds profiles, stands in for Profile.
	Modules modules.Options
	// AAPToken is that of the user who started the process. It is never used for a request over HTTP.
	AAPToken string
	// OneCall marks a process that ends after one Call, and so gains nothing from what it learns about AAP first.
	OneCall bool
	// Log takes the audit lines and the server's own messages. The default is JSON on standard error.
	Log *slog.Logger
}

// Server is an MCP server, ready for any transport.
type Server struct {
	options Options
	local   []func(settings.Resolved) tool.Toolset
	modules *modules.Modules
	metrics *audit.Metrics
	record  audit.Recorder
	closers []func() error
	current atomic.Pointer[assembly]
	// relook asks for AAP to be looked at now.
	relook chan struct{}

	// mu orders changes, and guards what follows.
	mu      sync.Mutex
	watched []*watched
	// rejectedHash is that of the latest config file, if it was refused.
	rejectedHash string
	onChange     func()
}

// New reads the settings and assembles a server. It does not need AAP to be up.
// With nothing else to serve, it serves the nearest profiles.
func New(ctx context.Context, options Options) (*Server, error) {
	s, err := open(ctx, options)
	if errors.Is(err, errNothingToServe) && hasNearestProfiles() {
		options.Profile = "default"
		return open(ctx, options)
	}
	return s, err
}

func open(ctx context.Context, options Options) (*Server, error) {
	options.Log = cmp.Or(options.Log, slog.New(slog.NewJSONHandler(os.Stderr, nil)))
	s := &Server{options: options, relook: make(chan struct{}, 1), onChange: func() {}}
	s.metrics = audit.NewMetrics(options.Version, s.Report)
	s.record = audit.All(audit.Log(options.Log), s.metrics.Record)
	for _, step := range []func(context.Context) error{s.openTelemetry, s.openLocalToolsets, s.load} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

func (s *Server) openTelemetry(ctx context.Context) error {
	pseudonym := func(user string) string { return s.current.Load().Key.Pseudonym(user) }
	exporter, err := telemetry.Open(ctx, s.options.Version, pseudonym, s.options.Log)
	if exporter != nil {
		s.record, s.closers = audit.All(s.record, exporter.Record), append(s.closers, exporter.Close)
	}
	return err
}

func (s *Server) load(context.Context) error {
	initial := ingredients{key: sign.NewKey()}
	for _, source := range s.sources() {
		if err := s.watch(source, &initial); err != nil {
			return err
		}
	}
	assembled, err := s.assemble(initial, &assembly{State: &dispatch.State{}})
	if err != nil {
		return err
	}
	s.current.Store(assembled)
	s.warn(assembled)
	return nil
}

// Close releases what the server holds.
func (s *Server) Close() error {
	var err error
	for _, closer := range s.closers {
		err = errors.Join(err, closer())
	}
	if assembled := s.current.Load(); assembled != nil && assembled.client != nil {
		assembled.client.Close()
	}
	return err
}

// State returns the settings in force, with all that follows from them.
func (s *Server) State() *dispatch.State {
	if assembled := s.current.Load(); assembled.client != nil && assembled.client.Known() != assembled.platform {
		s.mu.Lock()
		defer s.mu.Unlock()
		if assembled = s.current.Load(); assembled.client != nil && assembled.client.Known() != assembled.platform {
			_ = s.change(func(*ingredients) error { return nil }) // these settings were accepted before
		}
	}
	return s.current.Load().State
}

// Owner is the user who started the process: the caller on stdio and on the command line.
func (s *Server) Owner() tool.Caller {
	name := "user"
	if account, err := user.Current(); err == nil {
		name = account.Username
	}
	return tool.Caller{Name: "local:" + name, Token: s.options.AAPToken, Local: true}
}

// Catalogue returns what exists for the Owner.
func (s *Server) Catalogue() *policy.Catalogue {
	return s.State().Catalogue(s.Owner())
}

// Call makes one call as the Owner, in this process. The request needs only its Tool and Arguments.
// Where a person must approve the call, confirm is asked; it may be nil.
func (s *Server) Call(ctx context.Context, request dispatch.Request, confirm func(question string) bool) dispatch.Outcome {
	state := s.State()
	request.Caller, request.Unverified, request.Client = s.Owner(), true, cmp.Or(request.Client, "command line")
	request.Endpoint, request.OnlyCall = state.Catalogue(request.Caller).Everything(), s.options.OneCall
	if confirm == nil {
		request.Approval.CannotAsk = "there is no terminal to ask on"
	}
	outcome := state.Call(ctx, request)
	if question := outcome.Question; question != nil {
		request.Approval = dispatch.Approval{State: question.State, Accepted: confirm(question.Message)}
		outcome = state.Call(ctx, request)
	}
	return outcome
}

// Report says what the server is serving, and what is wrong.
func (s *Server) Report() v1alpha1.Report {
	s.State()
	s.mu.Lock()
	defer s.mu.Unlock()
	assembled := s.current.Load()
	catalogue := assembled.Catalogues[policy.Audience{AAP: true, Local: assembled.LocalTokens.Any()}]()
	report := v1alpha1.Report{
		SettingsHash: v1alpha1.SettingsHash(assembled.file),
		RejectedHash: s.rejectedHash,
		Overrides:    assembled.Settings.Shadowed,
		Enabled:      *assembled.Settings.Enabled,
		AccessLevel:  assembled.Settings.AccessLevel,
		ToolCount:    int32(len(catalogue.All().Tools)),
	}
	if report.Enabled {
		report.Endpoints = catalogue.Paths()
	}
	for _, w := range s.watched {
		if w.problem != nil {
			report.SettingsError = cmp.Or(report.SettingsError, w.problem.Error())
		}
	}
	if assembled.client != nil {
		report.AAP = assembled.client.Report()
	}
	return report
}
