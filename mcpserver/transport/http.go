package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/audit"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/dispatch"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/policy"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

const (
	maxMessage = tool.MaxArguments
	// outageRetry is the Retry-After while AAP is down.
	outageRetry = 5 * time.Second
)

type peerKey struct{}

// HTTP serves the MCP endpoints as stateless Streamable HTTP.
type HTTP struct {
	current    func() *dispatch.State
	protocol   *protocol
	streamable *server.StreamableHTTPServer
}

// NewHTTP returns the endpoints. Each request is served under the state that current then returns.
func NewHTTP(version string, current func() *dispatch.State, logger *slog.Logger) *HTTP {
	protocol := newProtocol(version, false, func(ctx context.Context) peer { return ctx.Value(peerKey{}).(peer) })
	return &HTTP{current: current, protocol: protocol, streamable: server.NewStreamableHTTPServer(protocol.MCPServer,
		server.WithStateLess(true), server.WithDisableStreaming(true), server.WithStreamableHTTPLogger(logger))}
}

// Handler serves the MCP endpoints and their OAuth metadata, and passes every other path to the fallback.
func (h *HTTP) Handler(fallback http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if resource, ok := strings.CutPrefix(r.URL.Path, metadataPath); ok {
			serveMetadata(w, r, h.current(), resource)
		} else if name, ok := endpointName(r.URL.Path); ok {
			h.serve(exchange{w: w, r: r, state: h.current(), start: time.Now()}, name)
		} else {
			fallback.ServeHTTP(w, r)
		}
	})
}

// endpointName reads /mcp, /mcp/NAME and /NAME/mcp. Whatever else lies under /mcp is an unknown toolset.
func endpointName(path string) (name string, ok bool) {
	path = strings.Trim(path, "/")
	if name, ok = strings.CutPrefix(path+"/", "mcp/"); ok {
		return strings.TrimSuffix(name, "/"), true
	}
	return strings.CutSuffix(path, "/mcp")
}

// exchange is one HTTP request to an MCP endpoint.
type exchange struct {
	w      http.ResponseWriter
	r      *http.Request
	state  *dispatch.State
	start  time.Time
	caller tool.Caller
	share  *tool.Share
}

func (h *HTTP) serve(x exchange, name string) {
	if !*x.state.Settings.Enabled {
		x.refuse(http.StatusNotFound, audit.Denied, errors.New("this server is switched off"))
		return
	}
	if x.r.Method != http.MethodPost {
		x.w.Header().Set("Allow", http.MethodPost)
		writeError(x.w, http.StatusMethodNotAllowed, nil, mcp.INVALID_REQUEST, "this is a stateless MCP endpoint, which takes only POST")
		return
	}
	done, err := x.admit()
	if err != nil {
		x.turnAway(err)
		return
	}
	defer done()

	x.state = h.current() // authentication may have been the first to learn which services AAP has
	endpoint, err := x.state.Catalogue(x.caller).Endpoint(name)
	if err != nil {
		x.refuse(http.StatusNotFound, audit.Denied, err)
		return
	}
	x.share = new(tool.Share)
	defer x.share.Release()
	if body, ok := x.readMessage(); ok {
		h.answer(x, endpoint, body)
	}
}

var errNoToken = errors.New("this endpoint needs an Authorization header with a Bearer token")

func (x *exchange) admit() (done func(), err error) {
	token := BearerToken(x.r)
	if token == "" {
		return nil, errNoToken
	}
	if x.caller, err = x.state.Authenticate(x.r.Context(), token, source(x.r)); err != nil {
		return nil, err
	}
	return x.state.Limits.Admit(x.caller.Name)
}

// BearerToken returns a request's token, or "". Some proxies strip Authorization, or use it themselves.
func BearerToken(r *http.Request) string {
	for _, header := range []string{"Authorization", "X-Authorization"} {
		if scheme, token, _ := strings.Cut(r.Header.Get(header), " "); strings.EqualFold(scheme, "Bearer") {
			return strings.TrimSpace(token)
		}
	}
	return ""
}

// source tells senders apart behind a router, which appends the address that it saw. It decides only places in a queue.
func source(r *http.Request) string {
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	return fmt.Sprintf("%s %.64s", address, forwarded[strings.LastIndexByte(forwarded, ',')+1:])
}

// turnAway answers a caller who was not admitted. An outage is never reported as a bad token.
func (x *exchange) turnAway(err error) {
	decision, status, retryAfter := dispatch.DecisionOn(err), http.StatusServiceUnavailable, outageRetry
	exceeded, limited := errors.AsType[*policy.Exceeded](err)
	switch {
	case limited:
		status, retryAfter = http.StatusTooManyRequests, exceeded.RetryAfter
	case decision == audit.Denied:
		status, retryAfter = http.StatusForbidden, 0
	case decision == audit.Unauthenticated || errors.Is(err, errNoToken):
		decision, status, retryAfter = audit.Unauthenticated, http.StatusUnauthorized, 0
		x.w.Header().Set("WWW-Authenticate", challenge(x.r, x.state, !errors.Is(err, errNoToken)))
	}
	if retryAfter > 0 {
		x.w.Header().Set("Retry-After", strconv.Itoa(int(retryAfter.Seconds())))
	}
	x.refuse(status, decision, err)
}

func (x *exchange) refuse(status int, decision audit.Decision, err error) {
	failure, redactor := tool.AsError(err), x.state.LogRedactor.Values(BearerToken(x.r))
	failure.Cause = redactor.Text(failure.Cause)
	x.state.Record(x.r.Context(), &audit.Event{
		User: x.caller.Name, Client: redactor.Text(x.r.UserAgent()), Endpoint: redactor.Text(x.r.URL.Path),
		Decision: decision, Error: failure.Cause, Start: x.start,
	})
	writeError(x.w, status, nil, mcp.INVALID_REQUEST, failure.Advised())
}

func writeError(w http.ResponseWriter, status int, id any, code int, message string) {
	writeJSON(w, status, mcp.NewJSONRPCError(mcp.NewRequestId(id), code, message, nil))
}

func writeJSON(w http.ResponseWriter, status int, document any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, tool.ResultOf(document, nil).Body) // a client that has gone needs no answer
}

var errTooLarge = fmt.Errorf("the request is larger than %d MiB", maxMessage>>20)

func (x *exchange) readMessage() (body []byte, ok bool) {
	if x.r.ContentLength > maxMessage {
		x.refuse(http.StatusRequestEntityTooLarge, audit.Invalid, errTooLarge)
		return nil, false
	}
	if mediaType, _, _ := mime.ParseMediaType(x.r.Header.Get("Content-Type")); mediaType != "application/json" {
		x.refuse(http.StatusUnsupportedMediaType, audit.Invalid, errors.New("the Content-Type must be application/json"))
		return nil, false
	}
	var message bytes.Buffer
	err := x.share.Read(x.r.Context(), &message, http.MaxBytesReader(x.w, x.r.Body, maxMessage), x.r.ContentLength)
	body = message.Bytes()
	switch _, overLimit := errors.AsType[*http.MaxBytesError](err); {
	case overLimit:
		x.refuse(http.StatusRequestEntityTooLarge, audit.Invalid, errTooLarge)
	case errors.Is(err, tool.ErrBusy):
		x.turnAway(err)
	case err != nil:
		x.refuse(http.StatusBadRequest, audit.Invalid, fmt.Errorf("the request did not arrive whole: %w", err))
	case tool.TooDeep(string(body)):
		x.refuse(http.StatusBadRequest, audit.Invalid, tool.ErrTooDeep)
	case bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")):
		x.refuse(http.StatusBadRequest, audit.Invalid, errors.New("batches are not supported: send one message in each request"))
	default:
		return body, true
	}
	return nil, false
}
