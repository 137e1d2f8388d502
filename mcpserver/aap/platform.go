package aap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// The services of AAP. AWX is a controller alone.
const (
	Controller = "controller"
	Gateway    = "gateway"
	EDA        = "eda"
	Hub        = "galaxy"
	Lightspeed = "lightspeed"
)

const (
	lookTimeout = 10 * time.Second
	// failureLifetime spares an AAP that is down a look for every request.
	failureLifetime = time.Second
)

// ErrNotAAP marks an answer that neither AAP nor AWX would give.
var ErrNotAAP = errors.New("this is not the API of AAP or AWX")

var gatewayRoots = map[string]string{
	Controller: "/api/controller/v2/",
	Gateway:    "/api/gateway/v1/",
	EDA:        "/api/eda/v1/",
	Hub:        "/api/galaxy/",
	Lightspeed: "/api/lightspeed/v1/",
}

// Platform is what stands at the AAP URL.
type Platform struct {
	// Product is AAP or AWX.
	Product string
	Version string
	// Roots maps each installed service to the path of its API, below the URL's own prefix.
	Roots map[string]string
}

// Has reports whether a service is installed. "" is the controller.
func (p *Platform) Has(service string) bool {
	return p.Roots[cmp.Or(service, Controller)] != ""
}

// Accounts returns the service that keeps users, teams and organizations.
func (p *Platform) Accounts() string {
	if p.Has(Gateway) {
		return Gateway
	}
	return Controller
}

// Absent returns the error for a call that needs a service which is not installed.
func (p *Platform) Absent(service string) *tool.Error {
	name := map[string]string{
		Gateway: "the platform gateway", EDA: "Event-Driven Ansible", Hub: "automation hub", Lightspeed: "Ansible Lightspeed",
	}[service]
	return tool.Errorf("this needs %s, which this %s does not have", cmp.Or(name, "the automation controller"), p.Product)
}

type look struct {
	at  time.Time
	err error
}

// Known returns the platform as last seen, or nil if AAP has never answered.
func (c *Client) Known() *Platform {
	return c.platform.Load()
}

// Platform returns the platform as last seen, and looks if AAP has never answered.
func (c *Client) Platform(ctx context.Context) (*Platform, error) {
	if platform := c.Known(); platform != nil {
		return platform, nil
	}
	if last := c.lastLook.Load(); last != nil && last.err != nil && time.Since(last.at) < failureLifetime {
		return nil, last.err
	}
	return c.Look(ctx)
}

// Look asks AAP what it is. A failure shows in Report, and leaves the platform as last seen.
func (c *Client) Look(ctx context.Context) (*Platform, error) {
	outcome := c.detection.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookTimeout)
		defer cancel()
		platform, err := c.detect(ctx)
		if err == nil && !reflect.DeepEqual(platform, c.Known()) { // a new pointer tells the server to reassemble
			c.platform.Store(platform)
		}
		c.lastLook.Store(&look{at: time.Now(), err: err})
		return nil, err
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case done := <-outcome:
		return c.Known(), done.Err
	}
}

func (c *Client) detect(ctx context.Context) (*Platform, error) {
	root, err := c.getAnonymously(ctx, "/api/")
	if unanswered(err) {
		return nil, err
	}
	platform := &Platform{Product: "AAP", Roots: map[string]string{}}
	for service, path := range gatewayRoots {
		if root.Get("apis." + service).Exists() {
			platform.Roots[service] = path
		}
	}
	switch {
	case root.Get("apis").IsObject():
		platform.Roots[Gateway] = gatewayRoots[Gateway]
	case root.Get("current_version").Exists():
		platform.Product, platform.Roots[Controller] = "AWX", "/api/v2/"
		if strings.HasSuffix(root.Get("current_version").Str, gatewayRoots[Controller]) {
			platform.Product, platform.Roots[Controller] = "AAP", gatewayRoots[Controller]
		}
	default:
		cause := fmt.Errorf("%s/api/: %w", c.URL(), ErrNotAAP)
		if err != nil {
			cause = fmt.Errorf("%w (%w)", cause, err)
		}
		return nil, tool.Errorf("%w", cause).Then("Set aapURL to the address of the web interface, without /api.")
	}
	if !c.skipVersion {
		platform.Version = c.VersionOf(ctx, platform)
	}
	return platform, nil
}

// VersionOf returns a platform's version, and asks for it if it is not known. It is only for display, so a failure gives "".
func (c *Client) VersionOf(ctx context.Context, platform *Platform) string {
	if platform.Version != "" {
		return platform.Version
	}
	ping, _ := c.getAnonymously(ctx, platform.Roots[platform.Accounts()]+"ping/")
	return ping.Get("version").String()
}

// unanswered tells an outage from an answer, which a 404 or a web page is.
func unanswered(err error) bool {
	status := StatusOf(err)
	return err != nil && (status == 0 || status >= http.StatusInternalServerError)
}

func (c *Client) getAnonymously(ctx context.Context, path string) (gjson.Result, error) {
	reply, err := c.fetch(ctx, exchange{method: http.MethodGet, url: c.URL() + path})
	return reply.JSON(), err
}

// Issuer returns the address of AAP's OAuth authorization server, or "" if it does not announce one.
func (c *Client) Issuer(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	document, err := c.getAnonymously(ctx, "/o/.well-known/openid-configuration")
	if unanswered(err) {
		return "", err
	}
	issuer, err := url.Parse(document.Get("issuer").Str)
	if err != nil || Origin(issuer)+strings.TrimRight(issuer.Path, "/") != Origin(c.base)+c.base.Path+"/o" {
		return "", nil
	}
	return document.Get("issuer").Str, nil
}

// Report describes the outcome of the latest Look.
func (c *Client) Report() *v1alpha1.AAPReport {
	report := &v1alpha1.AAPReport{Reason: v1alpha1.AAPReachable}
	if platform := c.Known(); platform != nil {
		report.Product, report.Version = platform.Product, platform.Version
	}
	switch last := c.lastLook.Load(); {
	case last == nil:
		report.Reason = v1alpha1.AAPConnecting
	case last.err == nil:
	case untrusted(last.err):
		report.Reason, report.Message = v1alpha1.AAPCertificateNotTrusted, last.err.Error()
	case errors.Is(last.err, ErrNotAAP):
		report.Reason, report.Message = v1alpha1.AAPNotRecognized, last.err.Error()
	default:
		report.Reason, report.Message = v1alpha1.AAPUnreachable, last.err.Error()
	}
	return report
}
