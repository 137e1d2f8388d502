package mcpserver_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ansible-mcp/ansible-mcp/mcpserver"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/demoaap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/dispatch"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/servertest"
	"github.com/ansible-mcp/ansible-mcp/test/standin"
)

// faults are the ways in which AAP, or what stands before it, fails to answer, each with what its error must say.
var faults = map[string]struct {
	cause  string
	answer func(w http.ResponseWriter)
}{
	"429":             {"limiting requests", func(w http.ResponseWriter) { w.WriteHeader(http.StatusTooManyRequests) }},
	"502":             {"502 Bad Gateway: the reply is a web page", func(w http.ResponseWriter) { http.Error(w, "<html>made-up</html>", http.StatusBadGateway) }},
	"503":             {"no healthy upstream", func(w http.ResponseWriter) { http.Error(w, "no healthy upstream", http.StatusServiceUnavailable) }},
	"a login page":    {"not complete JSON", func(w http.ResponseWriter) { fmt.Fprint(w, "<html>made-up</html>") }},
	"half a document": {"not complete JSON", func(w http.ResponseWriter) { fmt.Fprint(w, `{"count":1,"results":[{"id":1}`) }},
	"half a body": {"unexpected EOF", func(w http.ResponseWriter) {
		w.Header().Set("Content-Length", "1000")
		fmt.Fprint(w, `{"count":1,"results":[{"id":1}]}`)
	}},
	"a cut connection": {"cannot reach AAP", func(http.ResponseWriter) { panic(http.ErrAbortHandler) }},
}

func TestAReadIsRetriedAndThenExplained(t *testing.T) {
	t.Parallel()
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var failures atomic.Int32
			s := servertest.Start(t, servertest.Setup{Between: intercepting("/jobs/", func(w http.ResponseWriter, r *http.Request, platform http.Handler) {
				if failures.Add(-1) >= 0 {
					fault.answer(w)
				} else {
					platform.ServeHTTP(w, r)
				}
			})})
			client := s.Connect("/mcp", admin, servertest.Dial{})
			failures.Store(2)
			s.Expect(client.OK("jobs_list", "{}").Get("count").Int()).To(BeNumerically(">", 1))
			failures.Store(100)
			s.Expect(client.Failure("jobs_list", "{}")).To(And(ContainSubstring(fault.cause), Not(ContainSubstring("made-up"))))
			s.Expect(failures.Load()).To(BeNumerically(">=", 95))
		})
	}
}

func TestALaunchIsNeverSentTwiceAndAnUnknownFateIsSaid(t *testing.T) {
	t.Parallel()
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			s := servertest.Start(t, servertest.Setup{Config: readWrite, Between: intercepting("/launch/", func(w http.ResponseWriter, r *http.Request, platform http.Handler) {
				if r.Method == http.MethodGet {
					platform.ServeHTTP(w, r)
					return
				}
				platform.ServeHTTP(httptest.NewRecorder(), r)
				fault.answer(w)
			})})
			client := s.Connect("/mcp", admin, servertest.Dial{})
			for tool, arguments := range map[string]string{launch: hello, "launch_job": `{"form":"Hello World"}`} {
				s.AAP.ClearRequests()
				failure := client.Failure(tool, "%s", arguments)
				s.Expect(failure).To(ContainSubstring(fault.cause))
				s.Expect(strings.Contains(failure, "may or may not have taken effect")).To(Equal(name != "429"), failure)
				s.Expect(writesTo(s)).To(HaveLen(1))
			}
		})
	}
}

// The caller's deadline stands in for the client's own of 45 s, which ends a request in the same way.
func TestAnAAPThatIsTooSlow(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, servertest.Setup{Options: ownersToken, Config: readWrite, Between: intercepting("/hosts/", func(_ http.ResponseWriter, r *http.Request, platform http.Handler) {
		platform.ServeHTTP(httptest.NewRecorder(), r)
		<-r.Context().Done()
	})})
	within := func(name, arguments string) string {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		return s.Call(ctx, dispatch.Request{Tool: name, Arguments: arguments}, nil).Body
	}
	s.Expect(within("hosts_list", "{}")).To(MatchRegexp("did not answer in time.*no problem with your token"))
	s.Expect(within("hosts_create", `{"name":"new","inventory":1}`)).To(MatchRegexp("did not answer in time.*may or may not have taken effect"))
	s.Expect(writesTo(s)).To(HaveLen(1))
}

func TestARestartOfAAPCostsOnlyTheCallsDuringIt(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	s := servertest.Start(t, servertest.Setup{Config: readWrite, Between: intercepting("/", func(w http.ResponseWriter, r *http.Request, platform http.Handler) {
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		platform.ServeHTTP(w, r)
	})})
	client := s.Connect("/mcp", admin, servertest.Dial{})
	client.OK("jobs_list", "{}")
	down.Store(true)
	s.Upstream.CloseClientConnections()
	s.Expect(client.Failure(launch, hello)).To(And(ContainSubstring("cannot reach AAP"), ContainSubstring("no problem with your token")))
	down.Store(false)
	client.OK(launch, hello)
	s.Expect(writesTo(s)).To(HaveLen(1))
}

func TestATokenRevokedMidWait(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Setup{Config: readWrite})
	s.AAP.Hold(demoaap.Running)
	go func() {
		s.Eventually(func() []demoaap.Request { return writesTo(s) }).ShouldNot(BeEmpty())
		s.AAP.Revoke(admin)
	}()
	text, _ := s.Connect("/mcp", admin, servertest.Dial{}).Call("launch_job", `{"form":"Hello World","wait":true}`)
	s.Expect(text).To(And(ContainSubstring(`"id":`), ContainSubstring("401")), "the job's id is not lost")
	s.Expect(writesTo(s)).To(HaveLen(1))
}

func TestTheTokenFollowsNoRedirectOrLinkToAnotherHost(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s reached another host", r.URL) }))
	defer elsewhere.Close()
	s := servertest.Start(t, servertest.Setup{Config: readWrite, Between: intercepting("/", func(w http.ResponseWriter, r *http.Request, platform http.Handler) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/hosts/"):
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		case r.Method == http.MethodPost:
			http.Redirect(w, r, "/api/controller/v2/jobs/1/", http.StatusFound)
		default:
			recorded := httptest.NewRecorder()
			platform.ServeHTTP(recorded, r)
			w.WriteHeader(recorded.Code)
			fmt.Fprint(w, strings.ReplaceAll(recorded.Body.String(), `"next":"/`, `"next":"`+elsewhere.URL+"/"))
		}
	})})
	client := s.Connect("/mcp", admin, servertest.Dial{})
	s.Expect(client.Failure("hosts_list", "{}")).To(ContainSubstring("where the token is not sent"))
	s.Expect(client.Failure(launch, hello)).To(ContainSubstring("redirects"), "a redirected POST must not pass for a launch")
	s.Expect(client.OK("jobs_list", `{"page_size":1}`).Get("next").Raw).To(Equal(`{"page":2}`))
}

// issue writes a new authority, and a certificate of its for localhost, as ca.crt, tls.crt and tls.key.
func issue(g *WithT, dir string) (*standin.Authority, tls.Certificate) {
	authority, err := standin.NewAuthority()
	g.Expect(err).NotTo(HaveOccurred())
	certificate, key, err := authority.Issue("localhost")
	g.Expect(err).NotTo(HaveOccurred())
	for name, content := range map[string][]byte{"ca.crt": authority.PEM(), "tls.crt": certificate, "tls.key": key} {
		g.Expect(os.WriteFile(filepath.Join(dir, name), content, 0o600)).To(Succeed())
	}
	pair, err := tls.X509KeyPair(certificate, key)
	g.Expect(err).NotTo(HaveOccurred())
	return authority, pair
}

func TestAAPsCertificateIsRotated(t *testing.T) {
	t.Parallel()
	g, first, second := NewWithT(t), t.TempDir(), t.TempDir()
	var serving atomic.Pointer[tls.Certificate]
	_, certificate := issue(g, first)
	serving.Store(&certificate)
	upstream := httptest.NewUnstartedServer(demoaap.New(demoaap.Options{}))
	upstream.TLS = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return serving.Load(), nil }}
	upstream.Config.ErrorLog = log.New(io.Discard, "", 0)
	upstream.StartTLS()
	defer upstream.Close()
	bundle := filepath.Join(first, "ca.crt")
	s := servertest.Start(t, servertest.Setup{
		NoAAP: true, Config: "aapURL: " + strings.Replace(upstream.URL, "127.0.0.1", "localhost", 1) + "/", Options: mcpserver.Options{CABundles: []string{bundle}},
	})
	call := func() string { return s.Post("/mcp", admin, callOf("me_list", "{}")).Body }
	s.Expect(call()).To(ContainSubstring("is_superuser"))

	_, rotated := issue(g, second)
	serving.Store(&rotated)
	upstream.CloseClientConnections()
	s.Expect(call()).To(And(ContainSubstring("stand-in CA"), ContainSubstring("is not trusted")))
	s.Expect(os.Rename(filepath.Join(second, "ca.crt"), bundle)).To(Succeed())
	s.Eventually(call, servertest.Patience, "100ms").Should(ContainSubstring("is_superuser"))
}

func TestTheServersCertificateIsRotated(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	authority, _ := issue(NewWithT(t), dir)
	s := servertest.Start(t, servertest.Setup{HTTP: mcpserver.HTTPOptions{TLSCert: filepath.Join(dir, "tls.crt"), TLSKey: filepath.Join(dir, "tls.key")}})
	handshake := func() error {
		connection, err := tls.Dial("tcp", strings.TrimPrefix(s.URL, "http://"), &tls.Config{RootCAs: authority.Pool(), ServerName: "localhost"})
		if err != nil {
			return err
		}
		return connection.Close()
	}
	s.Expect(handshake()).To(Succeed())
	s.Expect(os.WriteFile(filepath.Join(dir, "tls.key"), []byte("half a key"), 0o600)).To(Succeed())
	s.Eventually(func() string { return s.Report().SettingsError }).Should(ContainSubstring("tls.key"))
	s.Expect(handshake()).To(Succeed())
	authority, _ = issue(s.WithT, dir)
	s.Eventually(handshake, servertest.Patience, "100ms").Should(Succeed())
}

func TestShutdownAnswersEveryLaunchThatItBegan(t *testing.T) {
	t.Parallel()
	const callers = 20
	arrived, release := make(chan bool), make(chan bool)
	s := servertest.Start(t, servertest.Setup{Config: readWrite, Between: intercepting("/launch/", func(w http.ResponseWriter, r *http.Request, platform http.Handler) {
		if r.Method == http.MethodPost {
			arrived <- true
			<-release
		}
		platform.ServeHTTP(w, r)
	})})
	var calls sync.WaitGroup
	for range callers {
		calls.Go(func() { s.Expect(s.Post("/mcp", admin, callOf(launch, hello)).Body).To(ContainSubstring("pending")) })
		<-arrived
	}
	stopped := make(chan bool)
	go func() { s.Stop(); close(stopped) }()
	s.Consistently(stopped, "300ms").ShouldNot(BeClosed())
	close(release)
	calls.Wait()
	s.Eventually(stopped).Should(BeClosed())
	s.Expect(writesTo(s)).To(HaveLen(callers))
}

func TestSlowAndVanishingClientsHoldNothingForLong(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Setup{Config: readWrite})
	send := func(text string) net.Conn {
		connection, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		s.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { connection.Close() })
		s.Expect(connection.SetDeadline(time.Now().Add(servertest.Patience))).To(Succeed())
		s.Expect(io.WriteString(connection, text)).Error().NotTo(HaveOccurred())
		return connection
	}
	head := func(token string, length int) string {
		return fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", token, length)
	}
	dawdler := send("POST /mcp HTTP/1.1\r\nHost: local")

	s.Expect(bufio.NewReader(send(head(admin, 1<<30))).ReadString('\n')).To(ContainSubstring("413"), "before any of the body is sent")
	s.Expect(bufio.NewReader(send(head("wrong", 1<<20))).ReadString('\n')).To(ContainSubstring("401"), "before any of the body is sent")
	message := callOf(launch, hello)
	for range 40 { // more than may be under way at once
		send(head(admin, len(message)+1) + message).Close()
	}
	s.Eventually(s.Audit).Should(HaveLen(42))
	s.Expect(writesTo(s)).To(BeEmpty())
	s.Expect(s.Post("/mcp", admin, listTools).Status).To(Equal(http.StatusOK))
	s.Expect(io.ReadAll(dawdler)).Error().NotTo(HaveOccurred(), "the server hangs up")
}
