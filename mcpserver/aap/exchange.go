package aap

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

const (
	// MaxReply is the most that is read of one reply, unless it is streamed.
	MaxReply = 32 << 20
	// maxErrorReply is the most that is read of an error.
	maxErrorReply = 64 << 10
	// exchangeTimeout covers a request with its retries and its body, and stays under the 60 s at which clients give up.
	exchangeTimeout = 45 * time.Second

	readAttempts = 3
	firstBackoff = 150 * time.Millisecond
	// maxRetryAfter is the longest Retry-After that is waited out rather than passed on.
	maxRetryAfter = 3 * time.Second
)

// exchange is one request, ready to send.
type exchange struct {
	method, url, token, body string
	// text asks for something other than JSON.
	text bool
	// write is true for a request that must not be sent twice.
	write bool
	call  *tool.Call
}

// fetch sends the request once and reads the whole reply.
func (c *Client) fetch(ctx context.Context, x exchange) (Reply, error) {
	response, err := c.send(ctx, x)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	tool.TakeTurn()
	reply, err := readAtMost(response, MaxReply+1, x.call.ShareForReply())
	switch body := reply.Body; {
	case errors.Is(err, tool.ErrBusy):
		return Reply{}, err
	case err != nil:
		return Reply{}, c.connectionError(err, x.write)
	case len(body) > MaxReply:
		return Reply{}, tool.Errorf("AAP's reply is larger than %d MiB", MaxReply>>20).Then("Ask for a smaller page.")
	case !x.text && !whole(body, response):
		return Reply{}, garbledError(response, x.write)
	}
	return reply, nil
}

// whole reports whether a body is empty or complete JSON. Validating every reply would double the cost of a list,
// so that is left for bodies that end oddly and for those whose length HTTP itself did not vouch for.
func whole(body string, response *http.Response) bool {
	body = strings.TrimSpace(body)
	if body == "" {
		return response.Request.Method != http.MethodGet || response.StatusCode == http.StatusNoContent
	}
	framed := response.ContentLength >= 0 || len(response.TransferEncoding) > 0
	return framed && body[0] == '{' && strings.HasSuffix(body, "}]}") || redact.ValidJSON(body)
}

// send sends the request once. It returns only successful responses, with the body unread.
func (c *Client) send(ctx context.Context, x exchange) (*http.Response, error) {
	var connected atomic.Bool
	if x.write {
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	}
	request, err := http.NewRequestWithContext(ctx, x.method, x.url, strings.NewReader(x.body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {c.userAgent}}
	if x.text {
		request.Header.Set("Accept", "*/*")
	}
	if x.body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	if x.token != "" {
		request.Header.Set("Authorization", "Bearer "+x.token)
	}

	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.connectionError(err, connected.Load())
	}
	if x.call != nil {
		x.call.NoteUpstream(x.write, response.StatusCode, cmp.Or(response.Header.Get("X-Api-Request-Id"), response.Header.Get("X-Request-Id")))
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		refusal, _ := readAtMost(response, maxErrorReply, nil) // the status says enough if the body breaks off
		return nil, statusError(response, refusal.Body, x.write)
	}
	return response, nil
}

// retrying repeats a read that failed in a way that may pass. A write gets one attempt.
func retrying[T any](ctx context.Context, x exchange, attempt func(context.Context, exchange) (T, error)) (T, error) {
	for attempts, backoff := 1, firstBackoff; ; attempts, backoff = attempts+1, backoff*3 {
		value, err := attempt(ctx, x)
		passing, ok := errors.AsType[*passingError](err)
		if !ok || x.write || attempts == readAttempts || passing.retryAfter > maxRetryAfter {
			return value, err
		}
		select {
		case <-ctx.Done():
			return value, err
		case <-time.After(max(passing.retryAfter, backoff/2+rand.N(backoff))):
		}
	}
}

func retryAfter(response *http.Response) time.Duration {
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return time.Duration(seconds) * time.Second
}
