package transport

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/dispatch"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/policy"
)

// writeTimeout frees the server of a client that has stopped reading.
const writeTimeout = 30 * time.Second

var revisionPath = gjson.Escape(mcp.MetaKeyProtocolVersion)

// answer hands an admitted caller's message to the library.
func (h *HTTP) answer(x exchange, endpoint *policy.Endpoint, body []byte) {
	method := gjson.GetBytes(body, "method").Str
	switch mcp.MCPMethod(method) {
	case mcp.MethodNotificationCancelled:
		// The library keys sessionless requests by id alone, so this could end another user's call.
		// A client cancels by closing its request.
		x.w.WriteHeader(http.StatusAccepted)
		return
	case mcp.MethodSubscriptionsListen:
		writeError(x.w, http.StatusNotFound, gjson.GetBytes(body, "id").Value(), mcp.METHOD_NOT_FOUND, "this stateless server has nothing to subscribe to")
		return
	}
	// A session id would put callers who send the same one in the same table of request ids.
	x.r.Header.Del(server.HeaderKeySessionID)

	meta := gjson.GetBytes(body, "params._meta")
	canStream := meta.Get("progressToken").Exists() && strings.Contains(strings.Join(x.r.Header.Values("Accept"), ","), "text/event-stream")
	if canStream {
		x.w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the progress back until the call has ended
	}
	var text string
	reply := &replyWriter{ResponseWriter: x.w, canStream: canStream, path: textPath, own: func(w io.Writer) error { return writeText(w, text) }}
	if mcp.MCPMethod(method) == mcp.MethodToolsList {
		reply.path, reply.own = toolsPath, func(w io.Writer) error { return writeListing(w, endpoint) }
	}
	ctx := context.WithValue(x.r.Context(), peerKey{}, peer{
		state: x.state, stateless: true, progress: canStream, carry: func(carried string) { text = carried },
		request: dispatch.Request{
			Caller: x.caller, Client: cmp.Or(x.r.UserAgent(), "http"), Endpoint: endpoint, Share: x.share, TraceParent: x.r.Header.Get("Traceparent"),
		},
	})
	if canStream || !isPlainCall(x.r.Header.Get(mcp.HeaderProtocolVersion), method, meta, body) {
		h.streamable.Handle(reply, &server.HTTPRequest{Method: http.MethodPost, URL: x.r.URL, Header: x.r.Header, Body: body, Context: ctx})
	} else if response := h.protocol.HandleMessage(ctx, body); response != nil {
		reply.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(reply).Encode(response) // a client that has gone needs no answer
	} else {
		reply.WriteHeader(http.StatusAccepted)
	}
}

// isPlainCall finds the calls in which the library's HTTP layer has nothing to check. It would still make a session
// and a goroutine for each, which is a fifth of a call's garbage.
func isPlainCall(revision, method string, meta gjson.Result, body []byte) bool {
	return mcp.MCPMethod(method) == mcp.MethodToolsCall && mcp.IsValidProtocolVersion(revision) && !mcp.IsModernProtocol(revision) &&
		!meta.Get(revisionPath).Exists() && gjson.ValidBytes(body)
}

// replyWriter is what the library answers through.
type replyWriter struct {
	http.ResponseWriter
	canStream bool
	// own writes the value at path.
	path string
	own  func(io.Writer) error
}

func (w *replyWriter) CanStream() bool { return w.canStream }

func (w *replyWriter) Flush() {
	_ = http.NewResponseController(w.ResponseWriter).Flush() // a broken connection also cancels the request
}

func (w *replyWriter) Write(message []byte) (int, error) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(writeTimeout)) // as above
	return writeMessage(w.ResponseWriter, message, w.path, w.own)
}
