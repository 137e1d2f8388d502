package aap

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// Path is the segments of a URL below a service's root. Each stays one segment, whatever a caller put in it.
type Path []string

// At builds a Path, such as At("jobs", id, "stdout").
func At(segments ...any) Path {
	path := make(Path, len(segments))
	for i, segment := range segments {
		path[i] = fmt.Sprint(segment)
	}
	return path
}

func (p Path) escaped() (string, error) {
	var out strings.Builder
	for _, segment := range p {
		// Escaping is not enough for these: proxies decode a path before they resolve it.
		if strings.Trim(segment, ".") == "" || strings.ContainsAny(segment, `/\%;`) || strings.ContainsFunc(segment, unicode.IsControl) {
			return "", tool.Errorf("%.80q cannot be part of an AAP address", segment).Then("Give a plain id or name.")
		}
		out.WriteString(url.PathEscape(segment))
		out.WriteByte('/')
	}
	return out.String(), nil
}

// Request is one request to AAP.
type Request struct {
	// Method defaults to GET, and Service to the controller.
	Method, Service string
	Path            Path
	Query           url.Values
	// Body is encoded as JSON.
	Body any
	// Text accepts a reply that is not JSON.
	Text bool
	// Harmless marks a POST that only reads. A read tool can send no other.
	Harmless bool
}

// Backend is what the AAP toolsets are built on.
type Backend struct {
	*Client
	// TemplateLabels, if any, hide all other templates and their jobs from every request.
	TemplateLabels []string
	// PageSize is the default number of rows in a list.
	PageSize int
}

// API is AAP as one call sees it: under the caller's token, within the tool's effect and the template labels.
type API struct {
	Backend
	Call *tool.Call
	// admitted holds the objects that the call has found within the template labels, by path.
	admitted *sync.Map
}

// For returns the API for a call.
func (b Backend) For(call *tool.Call) API {
	api := API{Backend: b, Call: call}
	if len(b.TemplateLabels) > 0 {
		api.admitted = new(sync.Map)
	}
	return api
}

// Get reads from the controller.
func (a API) Get(ctx context.Context, path Path, query url.Values) (gjson.Result, error) {
	reply, err := a.Do(ctx, Request{Path: path, Query: query})
	return reply.JSON(), err
}

// Me returns the user who holds the call's token.
func (a API) Me(ctx context.Context) (gjson.Result, error) {
	platform, err := a.Platform(ctx)
	if err != nil {
		return gjson.Result{}, err
	}
	reply, err := a.Unscoped().Do(ctx, Request{Service: platform.Accounts(), Path: At("me")})
	return reply.JSON().Get("results.0"), err
}

// Post writes to the controller.
func (a API) Post(ctx context.Context, path Path, body any) (gjson.Result, error) {
	reply, err := a.Do(ctx, Request{Method: http.MethodPost, Path: path, Body: body})
	return reply.JSON(), err
}

// Do sends a request and reads the reply. Reads are retried; a write is sent once. Any status from 300 is an error.
func (a API) Do(ctx context.Context, request Request) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, exchangeTimeout)
	defer cancel()
	if len(a.TemplateLabels) > 0 {
		reply, err := a.doScoped(ctx, request)
		reply.buffer = nil // the scope remembers parts of it
		return reply, err
	}
	return a.do(ctx, request)
}

func (a API) do(ctx context.Context, request Request) (Reply, error) {
	x, err := a.prepare(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	return retrying(ctx, x, a.fetch)
}

// Stream sends a read and returns its body, of any size, for as long as ctx lasts.
func (a API) Stream(ctx context.Context, request Request) (io.ReadCloser, error) {
	request.Text = true
	if len(a.TemplateLabels) > 0 {
		var err error
		if request, _, err = a.confine(ctx, request); err != nil {
			return nil, err
		}
	}
	x, err := a.prepare(ctx, request)
	if err != nil {
		return nil, err
	}
	return retrying(ctx, x, func(ctx context.Context, x exchange) (io.ReadCloser, error) {
		response, err := a.send(ctx, x)
		if err != nil {
			return nil, err
		}
		return response.Body, nil
	})
}

func (a API) prepare(ctx context.Context, request Request) (exchange, error) {
	x := exchange{method: cmp.Or(request.Method, http.MethodGet), token: a.Call.Caller.Token, text: request.Text, call: a.Call}
	x.write = x.method != http.MethodGet && x.method != http.MethodOptions && !request.Harmless
	if x.write && a.Call.Effect != tool.Write && a.Call.Effect != tool.Destructive {
		return x, fmt.Errorf("a read tool cannot send %s %s", x.method, strings.Join(request.Path, "/"))
	}
	platform, err := a.Platform(ctx)
	if err != nil {
		return x, err
	}
	if !platform.Has(request.Service) {
		return x, platform.Absent(request.Service)
	}
	path, err := request.Path.escaped()
	if err != nil {
		return x, err
	}
	x.url = a.URL() + platform.Roots[cmp.Or(request.Service, Controller)] + path
	if len(request.Query) > 0 {
		x.url += "?" + request.Query.Encode()
	}
	if request.Body != nil {
		x.body, err = tool.Encode(request.Body)
	}
	return x, err
}
