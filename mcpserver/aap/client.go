// Package aap is the client for Ansible Automation Platform and AWX.
package aap

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	dialTimeout = 10 * time.Second
	// replyTimeout is just past the gateway's own, whose 504 says more than a cut connection.
	replyTimeout = 35 * time.Second
	maxRedirects = 3
	idleConns    = 128
	readBuffer   = 32 << 10
)

// Options say how to reach AAP.
type Options struct {
	// URL is the gateway or AWX, with its path prefix if it has one.
	URL string
	// RootCAs is nil for the system's roots.
	RootCAs            *x509.CertPool
	InsecureSkipVerify bool
	UserAgent          string
	// SkipVersion leaves Platform.Version empty, which saves a round trip.
	SkipVersion bool
}

// Client holds the connections to one AAP. It has no token of its own: see For.
type Client struct {
	base        *url.URL
	userAgent   string
	skipVersion bool
	http        *http.Client

	detection singleflight.Group
	platform  atomic.Pointer[Platform]
	lastLook  atomic.Pointer[look]
}

// New returns a client. It contacts nothing yet, so it succeeds while AAP is down.
func New(options Options) (*Client, error) {
	base, err := url.Parse(strings.TrimRight(options.URL, "/"))
	if err != nil {
		return nil, fmt.Errorf("the AAP URL: %w", err)
	}
	c := &Client{base: base, userAgent: options.UserAgent, skipVersion: options.SkipVersion}
	c.http = &http.Client{CheckRedirect: c.checkRedirect, Transport: &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSClientConfig:       &tls.Config{RootCAs: options.RootCAs, InsecureSkipVerify: options.InsecureSkipVerify},
		TLSHandshakeTimeout:   dialTimeout,
		ResponseHeaderTimeout: replyTimeout,
		MaxIdleConnsPerHost:   idleConns,
		// Shorter than the routers' and nginx's, so that a write rarely meets a connection that is being closed.
		IdleConnTimeout: 25 * time.Second,
		ReadBufferSize:  readBuffer,
	}}
	return c, nil
}

// URL returns AAP's address, without a trailing slash.
func (c *Client) URL() string {
	return c.base.String()
}

// Close drops the idle connections. Requests under way finish.
func (c *Client) Close() {
	c.http.CloseIdleConnections()
}

// checkRedirect follows only reads, and only within AAP: Go would send the token on to a subdomain or
// another port, and would turn a redirected POST into a GET that seems to succeed.
func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	if via[0].Method != http.MethodGet || len(via) > maxRedirects || Origin(next.URL) != Origin(c.base) {
		return http.ErrUseLastResponse
	}
	return nil
}

// Origin returns a URL's scheme and host in a form that can be compared: lower case, without a default port.
func Origin(u *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}
