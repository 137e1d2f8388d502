package ansible

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/ansibletest"
)

func newNode(t *testing.T, files map[string]string, env ...string) (*Node, string) {
	files["hosts"] = ansibletest.Inventory
	dir := ansibletest.Write(t, files)
	node := NewRunner(DefaultConcurrency).Node(Environment{Dir: dir, Env: env}, []string{filepath.Join(dir, "hosts")})
	t.Cleanup(node.Close)
	return node, dir
}

func TestTargetsStayWithinTheInventory(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	node, dir := newNode(t, map[string]string{"names": "web1\n"})
	for target, cause := range map[string]string{
		"localhost":        `"localhost" matches no host`,
		"web1,localhost":   `"localhost" matches no host`,
		"web1:127.0.0.1":   `"127.0.0.1" matches no host`,
		"web:!wbe2":        `"wbe2" matches no host of the inventory (did you mean "web`,
		"empty":            `"empty" matches no host`,
		"--version":        `"--version" matches no host`,
		"@names":           "cannot name a file",
		"{{ groups.web }}": "cannot hold a template",
		"":                 "names no host",
		" , ":              "names no host",
	} {
		_, err := node.Run(t.Context(), Tasks{Target: target, List: `[{"ansible.builtin.command":"touch ran"}]`})
		g.Expect(err).To(MatchError(ContainSubstring(cause)), target)
	}
	g.Expect(filepath.Join(dir, "ran")).NotTo(BeAnExistingFile())
	g.Expect(node.Inventory(t.Context())).To(Equal(Inventory{
		Hosts:  []string{"db1", "web1", "web2"},
		Groups: map[string][]string{"web": {"web1", "web2"}, "db": {"db1"}, "site": {"db1", "web1", "web2"}, "empty": {}},
	}))
}

func TestAnEmptyInventoryIsAnErrorWhateverTheSettings(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	node, dir := newNode(t, map[string]string{"ansible.cfg": "[defaults]\nlocalhost_warning = false\n"})
	g.Expect(os.WriteFile(filepath.Join(dir, "hosts"), []byte("[web]\n"), 0o644)).To(Succeed())
	_, err := node.Run(t.Context(), Tasks{Target: "all", List: `[{"ansible.builtin.ping":{}}]`})
	g.Expect(err).To(MatchError(ContainSubstring("matches no host")))
}

func TestTheSettingsFileIsTheOneThatAnsibleReads(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	home := ansibletest.Write(t, map[string]string{
		".ansible.cfg": "[connection]\nPipelining = no\n", "named/ansible.cfg": "", "open/ansible.cfg": "", "own/ansible.cfg": "", "own/other.cfg": "",
	})
	g.Expect(os.Chmod(filepath.Join(home, "open"), 0o777)).To(Succeed())
	open := Environment{Dir: filepath.Join(home, "open")}.With("HOME=" + home)
	own := Environment{Dir: filepath.Join(home, "own"), Env: open.Env}
	for _, env := range []Environment{open, own.With("ANSIBLE_CONFIG=~/named"), own.With("ANSIBLE_CONFIG=$HOME/named"), own.With("ANSIBLE_CONFIG=other.cfg")} {
		g.Expect(NewRunner(1).text(t.Context(), Command{Environment: env, Program: "ansible", Args: []string{"--version"}})).
			To(ContainSubstring("config file = %s\n", env.configFiles()[0]))
	}
	g.Expect(open.forTasks().Getenv("ANSIBLE_PIPELINING")).To(BeEmpty())
	g.Expect(own.forTasks().Getenv("ANSIBLE_PIPELINING")).To(Equal("1"))
}

// The module answers as those of ansible-core 2.21 and 2.22 do, which the tests do not install.
func TestSecretOptionsAreKnownWhereAModuleNamesThemOnlyOnRequest(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	node, _ := newNode(t, map[string]string{
		"ansible.cfg": "[defaults]\nlibrary = library\n",
		"library/newer.sh": `#!/bin/sh
# WANT_JSON
[ -n "$ANSIBLE_INJECT_INVOCATION" ] || { echo '{}'; exit; }
echo '{"invocation": {"module_args": {"pin": "$REDACTED$", "user": "me"}}}'
`,
	})
	run, err := node.Run(t.Context(), Tasks{Target: "web1", List: `[{"newer":{}}]`})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(run.Events).To(ConsistOf(HaveField("SecretOptions", ConsistOf("pin"))))
}

func TestACancelledRunLeavesNothingBehind(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	g := NewWithT(t)
	node, dir := newNode(t, map[string]string{}, "ANSIBLE_REMOTE_TMP="+temporary)
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() {
		_, err := node.Run(ctx, Tasks{Target: "web1", List: `[{"ansible.builtin.shell":"trap '' TERM; echo $$ > pid; exec sleep 600"}]`})
		result <- err
	}()
	pid := pidIn(g, filepath.Join(dir, "pid"))
	cancel()
	g.Expect(<-result).To(MatchError(context.Canceled))
	expectGone(g, pid)

	node.Close()
	// The payload is the module's code, which its own killed process unpacked.
	g.Expect(os.ReadDir(temporary)).To(Or(BeEmpty(), HaveEach(HaveField("Name()", ContainSubstring("_payload_")))))
}

func TestTheWorkerIsReplacedWhenItsSettingsChangeOrItDies(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	node, dir := newNode(t, map[string]string{"ansible.cfg": "[defaults]\nforks = 7\n"})
	forks := func() (int64, error) {
		run, err := node.Run(t.Context(), Tasks{Target: "web1", List: `[{"ansible.builtin.debug":{"var":"ansible_forks"}}]`})
		if err != nil {
			return 0, err
		}
		return gjson.GetBytes(run.Events[0].Result, "ansible_forks").Int(), nil
	}
	g.Expect(forks()).To(BeEquivalentTo(7))

	g.Expect(os.WriteFile(filepath.Join(dir, "ansible.cfg"), []byte("not a section"), 0o644)).To(Succeed())
	g.Expect(forks()).Error().To(MatchError(And(ContainSubstring("cannot start Ansible"), ContainSubstring("ansible.cfg"))))

	g.Expect(os.WriteFile(filepath.Join(dir, "ansible.cfg"), []byte("[defaults]\nforks = 11\n"), 0o644)).To(Succeed())
	g.Expect(forks()).To(BeEquivalentTo(11))
}

func TestAnsibleBehindAWrapper(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	shims := ansibletest.Write(t, map[string]string{"ansible": fmt.Sprintf("#!/bin/sh\nexec %q \"$@\"\n", filepath.Join(ansibletest.Bin(), "ansible"))})
	g.Expect(os.Chmod(filepath.Join(shims, "ansible"), 0o755)).To(Succeed())
	node, _ := newNode(t, map[string]string{}, "PATH="+shims+":"+os.Getenv("PATH"))
	g.Expect(node.Installation(t.Context())).To(HaveField("Version", HavePrefix("2.")))
}

func TestTheCatalogueIsCachedUntilItsSourcesChange(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	const modules, spec = "collections/ansible_collections/acme/tools/plugins/modules/", "roles/greet/meta/argument_specs.yml"
	node, dir := newNode(t, map[string]string{
		"ansible.cfg":         "[defaults]\ncollections_path = collections\nroles_path = roles\n",
		modules + "one.py":    ansibletest.Module("first", "{}"),
		modules + "broken.py": "DOCUMENTATION = '''\n{ not: [ yaml\n'''\n",
		spec:                  "argument_specs: {main: {short_description: hello}}",
	})
	summaries := func(n *Node) (found []string) {
		catalogue, err := n.Catalogue(t.Context(), []string{"acme"}, []string{"greet"})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(catalogue.Problems).To(ConsistOf(ContainSubstring("acme.tools.broken")))
		for _, doc := range append(catalogue.Modules, catalogue.Roles...) {
			found = append(found, doc.Summary)
		}
		return found
	}
	edit := func(name, content string) {
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644)).To(Succeed())
		g.Expect(os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-time.Hour))).To(Succeed())
	}
	g.Expect(summaries(node)).To(Equal([]string{"first", "hello"}))

	closed := node.runner.Node(node.env, nil)
	closed.Close()
	g.Expect(summaries(closed)).To(Equal([]string{"first", "hello"}), "a warm start runs no program")

	edit(modules+"one.py", ansibletest.Module("later", "{}"))
	g.Expect(summaries(node)).To(Equal([]string{"later", "hello"}))
	edit(modules+"two.py", ansibletest.Module("added", "{}"))
	g.Expect(summaries(node)).To(Equal([]string{"later", "added", "hello"}))
	edit(spec, "argument_specs: {main: {short_description: howdy}}")
	g.Expect(summaries(node)).To(Equal([]string{"later", "added", "howdy"}))
}

func FuzzEvents(f *testing.F) {
	f.Add("noise\n\x1e{\"kind\":\"ok\",\"host\":\"a\",\"result\":{}}\n\x1e{\"kind\":\"recap\",\"recap\":{}}\n", 9)
	f.Fuzz(func(t *testing.T, stream string, split int) {
		split = min(max(split, 0), len(stream))
		var whole, parts eventReader
		_, _ = whole.Write([]byte(stream))
		_, _ = parts.Write([]byte(stream[:split]))
		_, _ = parts.Write([]byte(stream[split:]))
		NewWithT(t).Expect(parts.run).To(Equal(whole.run))
	})
}
