package ansible

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// Catalogue is what tools need of the documentation of some modules and roles.
type Catalogue struct {
	Version        string
	Modules, Roles []Doc
	// Problems names what was asked for and left out.
	Problems []string
}

// Catalogue reads the modules, each named singly, by collection or by namespace, and the roles with an argument spec.
// The answer is cached on disk until one of the files behind it changes.
func (n *Node) Catalogue(ctx context.Context, modules, roles []string) (Catalogue, error) {
	cache, err := n.env.cacheOf(modules, roles)
	if err != nil {
		return Catalogue{}, err
	}
	if catalogue, fresh := cache.load(); fresh {
		return catalogue, nil
	}

	began := time.Now()
	var (
		c            Catalogue
		installation Installation
		asked        errgroup.Group
	)
	asked.Go(func() (err error) {
		installation, err = n.Installation(ctx)
		return err
	})
	asked.Go(func() (err error) {
		if len(roles) > 0 {
			c.Roles, err = n.Docs(ctx, "role", roles...)
		}
		return err
	})
	names, err := n.expand(ctx, modules)
	if err == nil {
		c.Modules, c.Problems, err = n.moduleDocs(ctx, names)
	}
	if err := firstError(asked.Wait(), err); err != nil {
		return Catalogue{}, err
	}
	c.Version = installation.Version
	c.trim()
	for _, module := range c.Modules {
		if module.Attributes["check_mode"] == "" && !usesModuleLibrary(module.file) {
			module.Attributes["check_mode"] = "none"
		}
	}

	missing := c.missing(modules, roles)
	c.Problems = append(c.Problems, missing...)
	// There is no telling where something missing may appear.
	if len(missing) == 0 {
		cache.store(c, installation.sources(n.env, c, modules), began)
	}
	return c, nil
}

func firstError(errs ...error) error {
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}

// Covers reports whether an entry of a profile names a module, or its collection or namespace.
func Covers(entry, module string) bool {
	return module == entry || strings.HasPrefix(module, entry+".")
}

func (n *Node) expand(ctx context.Context, entries []string) ([]string, error) {
	var names, prefixes []string
	for _, entry := range entries {
		if strings.Count(entry, ".") < 2 {
			prefixes = append(prefixes, entry)
		} else {
			names = append(names, entry)
		}
	}
	if len(prefixes) > 0 {
		listing, err := n.listModules(ctx, prefixes)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(listing) {
			name, _, _ := strings.Cut(line, " ")
			if slices.ContainsFunc(prefixes, func(prefix string) bool { return Covers(prefix, name) }) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// listModules returns a line for each module, and perhaps for more than those of the collections.
func (n *Node) listModules(ctx context.Context, collections []string) (string, error) {
	// --list would parse every module's documentation, and --json fails with --list_files.
	args := append([]string{"--type=module", "--list_files", "--"}, collections...)
	listing, err := n.runner.text(ctx, Command{Environment: n.warm, Program: "ansible-doc", Args: args})
	// It refuses a namespace, and a collection that is not installed.
	if _, refused := errors.AsType[*exitError](err); refused && len(collections) > 0 {
		return n.listModules(ctx, nil)
	}
	return listing, err
}

// moduleDocs reads on several cores at once. One broken module fails a whole batch, which is then halved to find it.
func (n *Node) moduleDocs(ctx context.Context, names []string) (docs []Doc, problems []string, err error) {
	const smallestBatch, largestBatch = 16, 400
	var mu sync.Mutex
	var read func(batch []string) error
	read = func(batch []string) error {
		found, err := n.Docs(ctx, "module", batch...)
		_, refused := errors.AsType[*exitError](err)
		if refused && len(batch) > 1 {
			return firstError(read(batch[:len(batch)/2]), read(batch[len(batch)/2:]))
		}
		mu.Lock()
		defer mu.Unlock()
		if docs = append(docs, found...); refused {
			problems = append(problems, fmt.Sprintf("the documentation of %s cannot be read: %.300s", batch[0], err))
			return nil
		}
		return err
	}
	var batches errgroup.Group
	cores := runtime.GOMAXPROCS(0)
	batches.SetLimit(cores)
	for batch := range slices.Chunk(names, min(max(len(names)/cores+1, smallestBatch), largestBatch)) {
		batches.Go(func() error { return read(batch) })
	}
	err = batches.Wait()
	slices.SortFunc(docs, func(a, b Doc) int { return strings.Compare(a.Name, b.Name) })
	slices.Sort(problems)
	return docs, problems, err
}

// moduleLibrary finds an import of what Ansible gives to modules in Python and PowerShell.
var moduleLibrary = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^\s*(from|import) .*module_utils|^#(requires|ansiblerequires) .*(Ansible\.|module_utils)`)
})

// usesModuleLibrary takes the file of a module's documentation, which may lie beside its code. It is that library,
// and not Ansible, that skips a module without a check mode: a shell script runs, and an action plugin may.
func usesModuleLibrary(file string) bool {
	stem := strings.TrimSuffix(file, filepath.Ext(file))
	return slices.ContainsFunc([]string{file, stem + ".py", stem + ".ps1"}, func(path string) bool {
		code, _ := os.ReadFile(path)
		return moduleLibrary().Match(code)
	})
}

// trim drops the prose that no tool lists, which is most of the bytes.
func (c *Catalogue) trim() {
	for _, docs := range [][]Doc{c.Modules, c.Roles} {
		for i := range docs {
			docs[i].Notes, docs[i].Examples = nil, ""
			for j, returned := range docs[i].Returns {
				docs[i].Returns[j] = Option{Name: returned.Name}
			}
		}
	}
}

func (c *Catalogue) missing(modules, roles []string) (problems []string) {
	for _, entry := range modules {
		if !slices.ContainsFunc(c.Modules, func(doc Doc) bool { return Covers(entry, doc.Name) }) {
			problems = append(problems, fmt.Sprintf("no installed module matches %q", entry))
		}
	}
	for _, role := range roles {
		if !slices.ContainsFunc(c.Roles, func(doc Doc) bool { return doc.Name == role }) {
			problems = append(problems, fmt.Sprintf("the role %q is not installed, or has no argument spec for main", role))
		}
	}
	return problems
}
