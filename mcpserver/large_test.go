package mcpserver_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/servertest"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// The memory for large text belongs to the process, so these tests run alone.

var megabyteOfSpace = strings.Repeat(" ", 1<<20)

// padding makes AAP's replies to the paths with a suffix large.
func padding(suffix string) func(http.Handler) http.Handler {
	return intercepting(suffix, func(w http.ResponseWriter, r *http.Request, platform http.Handler) {
		reply := httptest.NewRecorder()
		platform.ServeHTTP(reply, r)
		w.WriteHeader(reply.Code)
		fmt.Fprint(w, reply.Body, megabyteOfSpace)
	})
}

// takeAllShares stands for other users' large calls.
func takeAllShares(t *testing.T) (release func()) {
	var others [2]tool.Share
	for i := range others {
		NewWithT(t).Expect(others[i].Read(t.Context(), new(bytes.Buffer), http.NoBody, 8<<20)).To(Succeed())
	}
	release = sync.OnceFunc(func() { others[0].Release(); others[1].Release() })
	t.Cleanup(release)
	return release
}

func TestALargeCallWaitsForOthersAndASmallOneDoesNot(t *testing.T) {
	s := servertest.Start(t, servertest.Setup{Between: padding("/hosts/")})
	for _, call := range []string{callOf("hosts_list", "{}"), callOf("me_list", "{}") + megabyteOfSpace, callOf("hosts_list", "{}")} {
		release, answered := takeAllShares(t), make(chan servertest.Reply)
		go func() { answered <- s.Post("/mcp", admin, call) }()
		s.Expect(s.Post("/mcp", admin, callOf("me_list", "{}")).Body).To(ContainSubstring("username"))
		s.Consistently(answered, 300*time.Millisecond).ShouldNot(Receive())
		release()
		s.Expect((<-answered).Get("result.content.0.text").Str).To(HavePrefix(`{"count":`))
	}
}

func TestALaunchIsNeverToldToTryAgainOnceItIsSent(t *testing.T) {
	s := servertest.Start(t, servertest.Setup{Config: readWrite, Between: func(platform http.Handler) http.Handler {
		var launched atomic.Bool
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if launched.CompareAndSwap(false, r.Method == http.MethodPost); launched.Load() {
				padding("/")(platform).ServeHTTP(w, r)
			} else {
				platform.ServeHTTP(w, r)
			}
		})
	}})
	takeAllShares(t)
	s.Expect(s.Post("/mcp", admin, callOf("launch_job", `{"form":"Hello World","wait":true}`)).Body).To(ContainSubstring("succeeded"))
}
