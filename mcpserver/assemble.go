package mcpserver

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/auth"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/dispatch"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/policy"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/settings"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/sign"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/toolsets/discover"
)

var errNothingToServe = errors.New("there is nothing to serve: give --aap-url (or BASE_URL, or aapURL in the config file), " +
	"a --profile or a --workspace, or try --demo")

// ingredients are the inputs that can change while the server runs.
type ingredients struct {
	file        []byte
	roots       *x509.CertPool
	key         sign.Key
	tokens      auth.LocalTokens
	certificate *tls.Certificate
	issuer      string
}

// assembly is a State with what it was made from.
type assembly struct {
	*dispatch.State
	ingredients
	client   *aap.Client
	platform *aap.Platform
}

// change swaps in a server built from edited ingredients, or leaves the present one. The caller holds the lock.
func (s *Server) change(edit func(*ingredients) error) error {
	previous := s.current.Load()
	edited := previous.ingredients
	if err := edit(&edited); err != nil {
		return err
	}
	next, err := s.assemble(edited, previous)
	if err != nil {
		return err
	}
	s.current.Store(next)
	if previous.client != nil && next.client != previous.client {
		previous.client.Close()
	}
	if next.client != previous.client {
		select {
		case s.relook <- struct{}{}:
		default:
		}
	}
	s.onChange()
	return nil
}

// assemble keeps the connections, caches and counters of the previous assembly wherever their settings are the same.
func (s *Server) assemble(from ingredients, previous *assembly) (*assembly, error) {
	resolved, err := settings.Resolve(from.file, s.options.Overrides)
	if err != nil {
		return nil, s.inConfigFile(err)
	}
	if resolved.AAPURL == "" && len(s.local) == 0 {
		return nil, errNothingToServe
	}
	next := &assembly{ingredients: from, State: &dispatch.State{
		Settings: resolved, LocalTokens: from.tokens, Key: from.key, Record: s.record,
		Limits: previous.Limits, LogRedactor: redact.New(resolved.Redaction.ExtraKeys),
	}}
	if *resolved.Redaction.Enabled {
		next.Redactor = next.LogRedactor
	}
	if !reflect.DeepEqual(resolved.RateLimit, previous.Settings.RateLimit) {
		next.Limits = policy.NewLimits(int(*resolved.RateLimit))
	}
	if err := s.connect(next, previous); err != nil {
		return nil, err
	}

	if next.Rules, err = policy.NewRules(resolved.Settings, s.toolsets(next), next.platform); err != nil {
		return nil, err
	}
	next.Catalogues = map[policy.Audience]func() *policy.Catalogue{}
	for _, audience := range []policy.Audience{{}, {AAP: true}, {Local: true}, {AAP: true, Local: true}} {
		next.Catalogues[audience] = sync.OnceValue(func() *policy.Catalogue { return next.Rules.Catalogue(audience, discover.Toolset) })
	}
	return next, nil
}

func (s *Server) connect(next, previous *assembly) (err error) {
	now, before := next.Settings, previous.Settings
	if now.AAPURL != before.AAPURL {
		next.issuer = ""
	}
	if now.AAPURL == "" {
		return nil
	}
	next.Issuer, next.client, next.Users = next.issuer, previous.client, previous.Users
	if now.AAPURL != before.AAPURL || now.InsecureSkipVerify != before.InsecureSkipVerify || next.roots != previous.roots {
		next.client, err = aap.New(aap.Options{
			URL: now.AAPURL, RootCAs: next.roots, InsecureSkipVerify: now.InsecureSkipVerify, UserAgent: "ansible-mcp/" + s.options.Version,
			SkipVersion: s.options.OneCall,
		})
		if err != nil {
			return err
		}
	}
	if next.client != previous.client || !reflect.DeepEqual(now.Allow, before.Allow) {
		next.Users = auth.NewUsers(next.client, now.Allow)
	}
	next.platform = next.client.Known()
	return nil
}

// inConfigFile names the file in an error that does not come from a flag or variable.
func (s *Server) inConfigFile(err error) error {
	if _, overridesAlone := settings.Resolve(nil, s.options.Overrides); overridesAlone != nil {
		return overridesAlone
	}
	return fmt.Errorf("%s: %w", s.options.ConfigFile, err)
}

// warn logs the settings that do not do what a reader of the config file would think.
func (s *Server) warn(assembled *assembly) {
	for _, shadowed := range assembled.Settings.Shadowed {
		s.options.Log.Warn("a setting in the config file has no effect", "reason", shadowed)
	}
	if assembled.Settings.InsecureSkipVerify {
		s.options.Log.Warn("AAP's certificate is not verified, so tokens can be intercepted; prefer --ca-bundle")
	}
}
