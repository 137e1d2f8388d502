package aap

import (
	"bytes"
	"io"
	"net/http"
	"sync"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// Reply is a successful answer.
type Reply struct {
	Status int
	Body   string
	// buffer is the memory under Body.
	buffer *bytes.Buffer
}

// Release lets another reply use this one's memory, which spares a busy server most of its garbage. It is optional.
// Afterwards Body, and every string taken from it without a copy, is void.
func (r Reply) Release() {
	const largestKept = 1 << 20
	if r.buffer != nil && r.buffer.Cap() <= largestKept {
		clear(r.buffer.Bytes())
		r.buffer.Reset()
		released.Put(r.buffer)
	}
}

// JSON returns the body for reading with gjson.
func (r Reply) JSON() gjson.Result {
	return gjson.Parse(r.Body)
}

var released = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func readAtMost(response *http.Response, limit int64, share *tool.Share) (Reply, error) {
	const smallReply = 16 << 10
	buffer := new(bytes.Buffer)
	if response.ContentLength < 0 || response.ContentLength > smallReply {
		buffer = released.Get().(*bytes.Buffer)
	}
	err := share.Read(response.Request.Context(), buffer, io.LimitReader(response.Body, limit), min(response.ContentLength, limit))
	return Reply{Status: response.StatusCode, Body: unsafe.String(unsafe.SliceData(buffer.Bytes()), buffer.Len()), buffer: buffer}, err
}
