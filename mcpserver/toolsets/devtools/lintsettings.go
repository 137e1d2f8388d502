package devtools

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// lintSettingsFiles are in the order in which ansible-lint tries them.
var lintSettingsFiles = []string{".ansible-lint", ".ansible-lint.yml", ".ansible-lint.yaml", ".config/ansible-lint.yml", ".config/ansible-lint.yaml"}

// lintSettings returns the arguments that keep a project's settings from making ansible-lint write. With a write_list
// in them it rewrites files on every run, and no option turns that off, so it gets a copy without one.
func (j job) lintSettings(project string, fix bool) (args []string, remove func(), err error) {
	var settings map[string]any
	file, err := readSettings(&settings, lintSettingsCandidates(j.absolute(project))...)
	all := len(settings)
	if delete(settings, "sarif_file"); !fix {
		delete(settings, "write_list")
	}
	if err != nil || len(settings) == all {
		return nil, func() {}, err
	}
	// This is the one setting that is relative to its file, behind any link.
	if file, err = filepath.EvalSymlinks(file); err != nil {
		return nil, nil, err
	}
	folders, _ := settings["rulesdir"].([]any)
	for i, folder := range folders {
		if path := fmt.Sprint(folder); strings.IndexAny(path, "/~$") != 0 {
			folders[i] = filepath.Join(filepath.Dir(file), path)
		}
	}
	text, err := yaml.Marshal(settings)
	if err != nil {
		return nil, nil, err
	}
	dir, remove, err := scratch()
	if err != nil {
		return nil, nil, err
	}
	harmless := filepath.Join(dir, lintSettingsFiles[0])
	if err := os.WriteFile(harmless, text, 0o600); err != nil {
		remove()
		return nil, nil, err
	}
	return []string{"--config-file=" + harmless}, remove, nil
}

// lintSettingsCandidates looks where ansible-lint does: upward, as far as the top of a Git repository.
func lintSettingsCandidates(project string) (files []string) {
	for _, dir := range ancestors(project) {
		for _, name := range lintSettingsFiles {
			files = append(files, filepath.Join(dir, name))
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	return files
}

// readSettings decodes the first of the files that exists, and returns its name, or "" if none does.
func readSettings(into any, files ...string) (string, error) {
	for _, file := range files {
		if _, err := os.Stat(file); err != nil {
			continue
		}
		text, err := os.ReadFile(file)
		if err == nil {
			err = yaml.Unmarshal(text, into)
		}
		if err != nil {
			return "", fmt.Errorf("the settings in %s cannot be read: %w", file, err)
		}
		return file, nil
	}
	return "", nil
}
