// Package auth finds out who holds a token, and whether they may connect.
package auth

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

const (
	// identityLifetime bounds how long a revoked token can list tools, and a removed member can connect.
	// AAP still judges every call.
	identityLifetime  = 30 * time.Second
	rejectionLifetime = 5 * time.Second
	cachedTokens      = 10_000
	maxTokenLength    = 8 << 10
)

// The ways in which a caller is turned away. Any other error is an outage, or a *policy.Exceeded.
var (
	ErrBadToken   = errors.New("the token is wrong, expired or revoked")
	ErrNotAllowed = errors.New("is not among those who may connect to this server")
)

type digest = [sha256.Size]byte

// identity is what AAP said about a token. It does not hold the token.
type identity struct {
	name    string
	refusal error
	expires time.Time
}

// Users identifies the holders of AAP tokens.
type Users struct {
	client *aap.Client
	allow  *v1alpha1.Allow
	// Rejected tokens have a cache of their own, so that a stream of them evicts nobody.
	known, rejected *lru.Cache[digest, identity]
	lookups         singleflight.Group
	strangers       *throttle
}

// NewUsers admits the users whom allow matches, or all if it is nil.
func NewUsers(client *aap.Client, allow *v1alpha1.Allow) *Users {
	return &Users{
		client: client, allow: allow, strangers: newThrottle(),
		known: newCache[digest, identity](cachedTokens), rejected: newCache[digest, identity](cachedTokens),
	}
}

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // fails only for a size below 1
	return cache
}

// Identify returns the name of a token's holder, also with ErrNotAllowed. The source tells senders apart for throttling.
func (u *Users) Identify(ctx context.Context, token, source string) (string, error) {
	if len(token) > maxTokenLength || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", ErrBadToken
	}
	key := sha256.Sum256([]byte(token))
	who, seenBefore := u.known.Get(key)
	if !seenBefore {
		who, _ = u.rejected.Get(key)
	}
	if time.Now().Before(who.expires) {
		return who.name, who.refusal
	}

	outcome := u.lookups.DoChan(string(key[:]), func() (any, error) {
		ctx := context.WithoutCancel(ctx) // other requests may be waiting for this answer
		if !seenBefore {
			leave, err := u.strangers.enter(ctx, source)
			if err != nil {
				return identity{}, err
			}
			defer leave()
		}
		return u.refresh(ctx, token, key)
	})
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case done := <-outcome:
		who = done.Val.(identity)
		return who.name, errors.Join(done.Err, who.refusal)
	}
}

// Forget makes the next request with a token ask AAP again.
func (u *Users) Forget(token string) {
	u.known.Remove(sha256.Sum256([]byte(token)))
}

func (u *Users) refresh(ctx context.Context, token string, key digest) (identity, error) {
	who, err := u.ask(ctx, token)
	if aap.StatusOf(err) == http.StatusUnauthorized {
		who = identity{refusal: ErrBadToken, expires: time.Now().Add(rejectionLifetime)}
		u.known.Remove(key)
		u.rejected.Add(key, who)
		u.strangers.noteFailure()
		return who, nil
	}
	if err == nil {
		u.known.Add(key, who)
	}
	return who, err
}

func (u *Users) ask(ctx context.Context, token string) (identity, error) {
	platform, err := u.client.Platform(ctx)
	if err != nil {
		// Not wrapped: a proxy's 401 on the anonymous look says nothing about this token.
		return identity{}, &tool.Error{Cause: err.Error(), Next: tool.AsError(err).Next}
	}
	api := aap.Backend{Client: u.client}.For(&tool.Call{Caller: tool.Caller{Token: token}, Effect: tool.Read})
	me, err := api.Me(ctx)
	if err != nil {
		return identity{}, err
	}
	who := identity{name: me.Get("username").Str, expires: time.Now().Add(identityLifetime)}
	if who.name == "" {
		return identity{}, errors.New("AAP's answer about the token names no user")
	}
	allowed, err := admits(ctx, api, u.allow, platform.Accounts(), me)
	if err == nil && !allowed {
		who.refusal = fmt.Errorf("%s %w", who.name, ErrNotAllowed)
	}
	return who, err
}
