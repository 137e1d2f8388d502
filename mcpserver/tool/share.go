package tool

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// largeText is the size from which a message or a reply needs a share. Work on it makes several copies.
	largeText = 256 << 10
	// allShares is the large text of all requests together. No one request takes it all, or it would wait for every other.
	allShares, largestShare = 16 << 20, 12 << 20
	// unannounced is the share of large text that gives no length.
	unannounced = 2 << 20
	shareWait   = 15 * time.Second
)

// shares belongs to the process, as its memory does.
var shares = semaphore.NewWeighted(allShares)

// ErrBusy ends a wait for a share.
var ErrBusy = errors.New("the server is busy with other large requests; try again in a few seconds")

// A Share is one request's part of the memory for large text, so that many such requests take turns.
// It is taken once: requests that held one and waited for more could wait for each other. A nil Share never waits.
type Share struct {
	mu sync.Mutex
	// size is negative once the share has been given back.
	size int64
}

// Read adds all of a body to a buffer, once there is memory for it. A negative length is unknown.
func (s *Share) Read(ctx context.Context, buffer *bytes.Buffer, body io.Reader, length int64) error {
	need := length
	if length < 0 {
		if n, err := buffer.ReadFrom(io.LimitReader(body, largeText)); err != nil || n < largeText {
			return err
		}
		need = unannounced
	}
	if s != nil && need >= largeText {
		if err := s.take(ctx, min(need, largestShare)); err != nil {
			return err
		}
	}
	buffer.Grow(int(length) + bytes.MinRead)
	_, err := buffer.ReadFrom(body)
	return err
}

func (s *Share) take(ctx context.Context, size int64) error {
	ctx, cancel := context.WithTimeoutCause(ctx, shareWait, ErrBusy)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.size != 0 {
		return nil
	}
	if shares.Acquire(ctx, size) != nil {
		return context.Cause(ctx)
	}
	s.size = size
	return nil
}

// Release gives the share back. It is not taken again.
func (s *Share) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.size > 0 {
		shares.Release(s.size)
	}
	s.size = -1
}
