package ansible

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"
)

// OldestVersion is the oldest ansible-core that is known to leave marked strings untemplated.
const OldestVersion = "2.17"

// Installation is what "ansible --version" tells.
type Installation struct {
	Version string
	Python  string
	// Package is the folder of Ansible's own code.
	Package         string
	CollectionPaths []string
}

// Installation describes the Ansible that an environment finds.
func (r *Runner) Installation(ctx context.Context, env Environment) (Installation, error) {
	text, err := r.text(ctx, Command{Environment: env, Program: "ansible", Args: []string{"--version"}})
	if err != nil {
		return Installation{}, err
	}
	fields := map[string]string{}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " = ")
		fields[key] = value
	}
	_, version, _ := strings.Cut(text, "[core ")
	version, _, _ = strings.Cut(version, "]")
	python := fields["python version"]
	found := Installation{
		Version:         version,
		Python:          strings.TrimSuffix(python[strings.LastIndex(python, "(/")+1:], ")"),
		Package:         fields["ansible python module location"],
		CollectionPaths: filepath.SplitList(fields["ansible collection location"]),
	}
	// A pre-release such as 2.21.0rc1 is no semantic version.
	if minor := version[:max(strings.LastIndexByte(strings.Split(version, ".dev")[0], '.'), 0)]; semver.Compare("v"+minor, "v"+OldestVersion) < 0 {
		return found, fmt.Errorf("ansible-core %s or later is needed, and this is %s", OldestVersion, cmp.Or(version, "older than 2.11"))
	}
	return found, nil
}

// configFiles returns the places of ansible.cfg, in the order in which Ansible tries them.
func (e Environment) configFiles() []string {
	here, _ := filepath.Abs(filepath.Join(e.Dir, "ansible.cfg"))
	files := []string{here, filepath.Join(e.Getenv("HOME"), ".ansible.cfg"), "/etc/ansible/ansible.cfg"}
	const writableByAll = 0o002
	if info, err := os.Stat(filepath.Dir(here)); err == nil && info.Mode()&writableByAll != 0 {
		files = files[1:]
	}
	named := e.Getenv("ANSIBLE_CONFIG")
	if named == "" {
		return files
	}
	if named = os.Expand(named, e.Getenv); strings.HasPrefix(named, "~/") {
		named = filepath.Join(e.Getenv("HOME"), named[1:])
	} else if !filepath.IsAbs(named) {
		named = filepath.Join(filepath.Dir(here), named)
	}
	if info, err := os.Stat(named); err == nil && info.IsDir() {
		named = filepath.Join(named, "ansible.cfg")
	}
	return append([]string{named}, files...)
}

// configures reports whether the ansible.cfg in use sets a key, in any letter case.
func (e Environment) configures(key string) bool {
	for _, file := range e.configFiles() {
		text, err := os.ReadFile(file)
		if err != nil {
			continue
		}
		for line := range strings.Lines(strings.ToLower(string(text))) {
			if strings.HasPrefix(strings.TrimSpace(line), key) {
				return true
			}
		}
		break
	}
	return false
}
