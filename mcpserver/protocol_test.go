package mcpserver_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/demoaap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/servertest"
)

func TestEveryRevisionListsAndCalls(t *testing.T) {
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", servertest.Handshake, servertest.Modern} {
		for _, transport := range []string{"http", "stdio"} {
			t.Run(revision+" "+transport, func(t *testing.T) {
				s := servertest.Start(t, servertest.Setup{Options: ownersToken})
				dial := servertest.Dial{Protocol: revision}
				client := s.Connect("/mcp", admin, dial)
				if transport == "stdio" {
					client = s.ConnectStdio(false, dial)
				}
				s.Expect(client.InitializeResult().ProtocolVersion).To(Equal(revision))
				s.Expect(client.InitializeResult().Instructions).To(ContainSubstring("diagnose_job"))
				s.Expect(client.ToolNames()).To(ContainElements("jobs_list", "diagnose_job"))
				s.Expect(client.OK("jobs_list", `{"status":"failed","page_size":"2","search":""}`).Get("results.#.status").Raw).To(Equal(`["failed","failed"]`))

				prompts, err := client.ListPrompts(t.Context(), nil)
				s.Expect(err).NotTo(HaveOccurred())
				arguments := map[string]string{}
				for _, argument := range prompts.Prompts[0].Arguments {
					arguments[argument.Name] = "Deploy Web App"
				}
				prompt, err := client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: prompts.Prompts[0].Name, Arguments: arguments})
				s.Expect(err).NotTo(HaveOccurred())
				s.Expect(prompt.Messages[0].Content.(*mcp.TextContent).Text).To(ContainSubstring("Deploy Web App"))
				s.Expect(client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "stand-in"})).Error().To(MatchError(ContainSubstring("no prompt")))
				s.Expect(client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "file:///etc/passwd"})).Error().To(MatchError(ContainSubstring("no resource")))
			})
		}
	}
}

func TestToolFailuresAreResultsAndUnknownToolsAreNot(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Setup{})
	for arguments, cause := range map[string]string{
		`{"id":999999}`: "404", `{}`: "id is required", `{"id":1,"idd":2}`: `unknown argument \"idd\"`, `[1]`: "must be an object",
		`{"id":9007199254740993}`: "9007199254740993",
	} {
		reply := s.Post("/mcp", admin, callOf("jobs_retrieve", arguments))
		s.Expect(reply.Get("result.isError").Bool()).To(BeTrue(), reply.Body)
		s.Expect(reply.Get("result.content.0.text").Str + fmt.Sprint(s.AAP.Requests())).To(ContainSubstring(cause))
	}
	for _, name := range []string{"job_list", "stand-in"} {
		s.Expect(s.Post("/mcp", admin, callOf(name, "{}")).Get("error.code").Int()).To(BeEquivalentTo(-32602))
	}
	s.Expect(s.Post("/mcp", admin, callOf("job_list", "{}")).Body).To(ContainSubstring("jobs_list"))
}

// A call that names an older revision in its header takes a short cut past the library's HTTP layer.
func TestARevisionHeaderChangesNoAnswer(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Setup{})
	call := callOf("jobs_retrieve", `{"id":1}`)
	for body, status := range map[string]int{
		call: http.StatusOK, callOf("jobs_retrieve", `{}`): http.StatusOK, callOf("job_list", `{}`): http.StatusOK,
		callOf("jobs_retrieve", `{"id":1},"_meta":{"progressToken":1}`):                                       http.StatusOK,
		callOf("jobs_retrieve", `{"id":1},"_meta":7`):                                                         http.StatusOK,
		callOf("jobs_retrieve", `{"id":1},"_meta":{"io.modelcontextprotocol\/protocolVersion":"2026-07-28"}`): http.StatusBadRequest,
		strings.Replace(call, `"id":1,`, `"id":"a",`, 1):                                                      http.StatusOK,
		strings.Replace(call, `"id":1,`, ``, 1):                                                               http.StatusAccepted,
		strings.Replace(call, `"2.0"`, `"1.0"`, 1):                                                            http.StatusOK,
		strings.Replace(call, `"params"`, `"method":"notifications/cancelled","params"`, 1):                   http.StatusOK,
		call[:len(call)-1]: http.StatusBadRequest,
	} {
		with, without := s.Post("/mcp", admin, body, "Mcp-Protocol-Version", servertest.Handshake), s.Post("/mcp", admin, body)
		s.Expect([]int{with.Status, without.Status}).To(HaveEach(status), body)
		s.Expect(with.Header.Get("Content-Type")).To(Equal(without.Header.Get("Content-Type")), body)
		s.Expect(with.Get("[id,result,error.code]").Raw).To(Equal(without.Get("[id,result,error.code]").Raw), body)
	}
	s.Expect(s.Post("/mcp", admin, call, "Mcp-Protocol-Version", "2020-01-01").Status).To(Equal(http.StatusBadRequest))
}

func TestEndpoints(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Setup{Config: "toolsets: [job_management, troubleshooting]\ncustomToolsets: {on_call: [diagnose_job, controller.jobs_list, hosts_list]}"})
	names := func(path string) string { return s.Post(path, admin, listTools).Get("result.tools.#.name").Raw }
	s.Expect(names("/mcp/on_call")).To(Equal(`["diagnose_job","jobs_list"]`), "a custom toolset enables nothing")
	s.Expect(names("/mcp/troubleshooting")).To(And(ContainSubstring("diagnose_job"), Not(ContainSubstring("jobs_list"))))
	s.Expect(names("/troubleshooting/mcp")).To(Equal(names("/mcp/troubleshooting/")))
	s.Expect(names("/mcp")).To(And(ContainSubstring("diagnose_job"), ContainSubstring("jobs_list"), Not(ContainSubstring(`"hosts_list"`))))
	s.Expect(s.Post("/mcp/troubleshooting", admin, callOf("jobs_list", "{}")).Body).To(ContainSubstring("not in the toolset troubleshooting"))

	for _, path := range []string{"/mcp/nothing", "/nothing/mcp", "/mcp/inventory_management", "/mcp/job_management/x"} {
		reply := s.Post(path, admin, listTools)
		s.Expect(reply.Status).To(Equal(http.StatusNotFound), path)
		s.Expect(reply.Body).To(ContainSubstring("troubleshooting, job_management, on_call, discover"))
	}
	for _, method := range []string{http.MethodGet, http.MethodDelete} {
		s.Expect(s.Request(method, s.URL+"/mcp", "", "Authorization", "Bearer "+admin).Status).To(Equal(http.StatusMethodNotAllowed))
	}
	for _, path := range []string{"/healthz", "/readyz", "/api/v1/health"} {
		s.Expect(s.Request(http.MethodGet, s.URL+path, "").Status).To(Equal(http.StatusOK))
	}
	s.Expect(s.Request(http.MethodGet, s.URL+"/metrics", "").Status).To(Equal(http.StatusNotFound))
}

func TestAReplyStreamsOnlyIfTheClientAcceptsItAndAskedForProgress(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Setup{Config: readWrite, Platform: demoaap.Options{JobDuration: 600 * time.Millisecond}})
	const both, progress = "application/json, text/event-stream", `,"_meta":{"progressToken":7}`
	for _, c := range []struct{ accept, meta, want string }{
		{"", progress, "application/json"}, {"*/*", progress, "application/json"}, {"application/json", progress, "application/json"},
		{both, "", "application/json"}, {both, progress, "text/event-stream"},
	} {
		reply := s.Post("/mcp", admin, callOf("launch_job", `{"form":"Hello World","wait":true}`+c.meta), "Accept", c.accept)
		s.Expect(reply.Header.Get("Content-Type")).To(HavePrefix(c.want), "%+v", c)
		s.Expect(reply.Header.Get("X-Accel-Buffering")).To(Equal(map[string]string{"text/event-stream": "no"}[c.want]))
		s.Expect(reply.Body).To(ContainSubstring("succeeded"))
		s.Expect(strings.Contains(reply.Body, "notifications/progress")).To(Equal(c.want == "text/event-stream"))
	}
}

func TestNothingOutlivesARequest(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Setup{})
	reply := s.Post("/mcp", admin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}`)
	s.Expect(reply.Header).NotTo(HaveKey("Mcp-Session-Id"))
	s.Expect(reply.Get("result.capabilities").Map()).To(And(HaveKey("tools"), Not(HaveKey("tasks"))))
	s.Expect(s.Post("/mcp", admin, `{"jsonrpc":"2.0","id":1,"method":"tasks/list"}`).Get("error.code").Int()).To(BeEquivalentTo(-32601))
	s.Expect(s.Post("/mcp", admin, listTools, "Mcp-Session-Id", "from-another-pod").Status).To(Equal(http.StatusOK))
	s.Expect(s.Post("/mcp", "", listTools, "Mcp-Session-Id", "from-another-pod").Status).To(Equal(http.StatusUnauthorized))
}

func TestOtherSitesCannotUseABrowser(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Setup{
		Config: "publicURL: https://mcp.example.com/\nallowedOrigins: [https://tools.example.com]",
		HTTP:   mcpserver.HTTPOptions{AllowedHosts: []string{"proxy.example.com"}},
	})
	for _, c := range []struct {
		header, value string
		status        int
	}{
		{"Origin", "https://other.example.com", 403}, {"Origin", "null", 403}, {"Origin", "http://mcp.example.com", 403},
		{"Origin", "http://localhost:1", 403}, {"Host", "other.example.com", 403}, {"Host", "localhost.example.com", 403},
		{"Origin", "https://mcp.example.com:443", 200}, {"Origin", "https://tools.example.com", 200}, {"Origin", s.URL, 200},
		{"Host", "localhost:3000", 200}, {"Host", "[::1]:3000", 200}, {"Host", "MCP.example.com", 200}, {"Host", "proxy.example.com:8443", 200},
	} {
		s.Expect(s.Post("/mcp", admin, listTools, c.header, c.value).Status).To(Equal(c.status), "%+v", c)
	}
	preflight := s.Request(http.MethodOptions, s.URL+"/mcp", "", "Origin", "https://tools.example.com", "Access-Control-Request-Headers", "authorization")
	s.Expect(preflight.Status).To(Equal(http.StatusNoContent))
	s.Expect(preflight.Header.Get("Access-Control-Allow-Headers")).To(Equal("authorization"))
	s.Expect(s.Post("/mcp", admin, listTools, "Content-Type", "text/plain").Status).To(Equal(http.StatusUnsupportedMediaType))
}

// It counts what the process allocates, so it cannot be parallel.
func TestInputPastALimitIsRefusedInLittleMemory(t *testing.T) {
	s := servertest.Start(t, servertest.Setup{Config: readWrite})
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for _, c := range []struct{ body, cause string }{
		{callOf("jobs_list", `{"search":"`+strings.Repeat("x", 5<<20)+`"}`), "larger than 4 MiB"},
		{"[" + listTools + "]", "batches are not supported"},
		{strings.Repeat(" ", 100) + "[" + listTools + "]", "batches are not supported"},
		{callOf("jobs_list", `{"filter":{"a":`+nested(200)+`}}`), "more than 100 levels"},
		{callOf("jobs_list", `{"filter":{"a":`+nested(1<<20)+`}}`), "more than 100 levels"},
		{callOf("job_templates_launch_create", fmt.Sprintf(`{"id":"Prompt For Everything","extra_vars":%q}`, laughs)), "alias"},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/li`, "-32700"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.Expect(s.Post("/mcp", admin, c.body).Body).To(ContainSubstring(c.cause), "%.100s", c.body)
		runtime.ReadMemStats(&after)
		s.Expect(after.TotalAlloc-before.TotalAlloc).To(BeNumerically("<", 32e6), "%.100s", c.body)
	}
	s.Expect(writesTo(s)).To(BeEmpty())
}

func TestStdioAnswersAPipelineAndPrintsOnlyProtocol(t *testing.T) {
	s := servertest.New(t, servertest.Setup{Options: ownersToken})
	in := listTools + "\r\n\nnot json\n" + strings.Replace(callOf("me_list", "{}"), `"id":1`, `"id":"two"`, 1)
	var out bytes.Buffer
	s.Expect(s.ServeStdio(t.Context(), false, strings.NewReader(in), &out)).To(Succeed())
	for line := range strings.Lines(out.String()) {
		s.Expect(gjson.Valid(line)).To(BeTrue(), line)
	}
	s.Expect(gjson.Get(out.String(), `..#(id==1).result.tools.#`).Int()).To(BeNumerically(">", 100))
	s.Expect(gjson.Get(out.String(), `..#(id=="two").result.content.0.text`).Str).To(ContainSubstring("admin"))
	s.Expect(gjson.Get(out.String(), `..#.error.code`).Raw).To(Equal("[-32700]"))

	s.Expect(s.ServeStdio(t.Context(), false, strings.NewReader(strings.Repeat("x", 9<<20)), &out)).To(MatchError(ContainSubstring("larger than 8 MiB")))
	s.Expect(servertest.New(t, servertest.Setup{}).ServeStdio(t.Context(), false, nil, &out)).To(MatchError(ContainSubstring("set AAP_TOKEN")))
}

func TestCancellingEndsTheRequestToAAP(t *testing.T) {
	arrived, ended := make(chan bool, 1), make(chan bool, 1)
	s := servertest.Start(t, servertest.Setup{Options: ownersToken, Between: intercepting("/jobs/", func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		arrived <- true
		<-r.Context().Done()
		ended <- true
	})})
	for _, client := range []*servertest.Client{s.Connect("/mcp", admin, servertest.Dial{}), s.ConnectStdio(false, servertest.Dial{})} {
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-arrived; cancel() }()
		s.Expect(client.CallTool(ctx, &mcp.CallToolParams{Name: "jobs_list"})).Error().To(MatchError(context.Canceled))
		s.Eventually(ended).Should(Receive())
		s.Expect(client.OK("me_list", "{}").Raw).To(ContainSubstring("admin"))
	}
}

func TestAResultsTextArrivesAsItWas(t *testing.T) {
	const description = "\"q\" \\ <b>& \u2028 日本 \x7f\ttab\nline"
	s := servertest.Start(t, servertest.Setup{Config: readWrite, Options: ownersToken})
	quoted := gjson.AppendJSONString(nil, description)
	for i, client := range []*servertest.Client{s.Connect("/mcp", admin, servertest.Dial{}), s.ConnectStdio(false, servertest.Dial{})} {
		client.OK("hosts_create", `{"name":"h%d","inventory":"Staging","description":%s}`, i, quoted)
		for _, view := range []string{`"fields":["description"]`, `"detail":"full"`} {
			s.Expect(client.OK("hosts_list", `{"page_size":200,"order_by":"-id",%s}`, view).Get("results.0.description").Str).To(Equal(description))
		}
	}
}

func TestNestingCannotOverflowTheStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(32 << 20))
	deep := strings.Repeat("[", 3<<20)
	s := servertest.Start(t, servertest.Setup{Config: readWrite, Options: ownersToken, Between: intercepting("/jobs/", func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		_, _ = io.WriteString(w, deep)
	})})
	client := s.Connect("/mcp", admin, servertest.Dial{})
	inAnswer, _ := client.Call("resolve_form", `{"form":"Provision VM","values":{"features":%q}}`, deep)
	s.Expect(inAnswer).To(ContainSubstring("must be among"))
	asVariables, _ := client.Call("job_templates_launch_create", `{"id":"Prompt For Everything","extra_vars":%q}`, deep+"&*")
	s.Expect(asVariables).To(ContainSubstring("the limit is"))
	s.Expect(client.Failure("jobs_list", "{}")).To(ContainSubstring("not complete JSON"))

	var out bytes.Buffer
	s.Expect(s.ServeStdio(t.Context(), false, strings.NewReader(callOf("me_list", deep)), &out)).To(Succeed())
	s.Expect(gjson.Get(out.String(), "error.code").Int()).To(BeEquivalentTo(-32700))
}
