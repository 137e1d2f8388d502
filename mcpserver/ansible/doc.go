package ansible

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxDocBytes is several times the documentation of the largest collection.
const maxDocBytes = 256 << 20

// PluginTypes returns the kinds of thing that ansible-doc documents.
func PluginTypes() []string {
	return strings.Fields("module role keyword become cache callback cliconf connection filter httpapi inventory lookup netconf shell strategy test vars")
}

// Doc is the documentation of a plugin, a keyword or a role's main entry point, with its markup cleaned.
type Doc struct {
	Name         string   `json:"name"`
	Summary      string   `json:"summary,omitempty"`
	Description  []string `json:"description,omitempty"`
	Deprecated   string   `json:"deprecated,omitempty"`
	VersionAdded string   `json:"version_added,omitempty"`
	Requirements []string `json:"requirements,omitempty"`
	Options      []Option `json:"options,omitempty"`
	// Attributes maps check_mode, diff_mode and the like to full, partial or none.
	Attributes map[string]string `json:"attributes,omitempty"`
	Notes      []string          `json:"notes,omitempty"`
	SeeAlso    []string          `json:"see_also,omitempty"`
	Returns    []Option          `json:"returns,omitempty"`
	Examples   string            `json:"examples,omitempty"`

	// file is a plugin's source, or the folder of a role or its collection.
	file string
}

// Option is an option or a return value.
type Option struct {
	Name        string            `json:"name"`
	Type        string            `json:"type,omitempty"`
	Elements    string            `json:"elements,omitempty"`
	Required    bool              `json:"required,omitempty"`
	NoLog       bool              `json:"no_log,omitempty"`
	Default     json.RawMessage   `json:"default,omitempty"`
	Choices     []json.RawMessage `json:"choices,omitempty"`
	Aliases     []string          `json:"aliases,omitempty"`
	Deprecated  string            `json:"deprecated,omitempty"`
	Description []string          `json:"description,omitempty"`
	Suboptions  []Option          `json:"suboptions,omitempty"`
}

// Doc returns the documentation of one plugin. An unknown name is an error, though not to ansible-doc.
func (r *Runner) Doc(ctx context.Context, env Environment, pluginType, name string) (Doc, error) {
	docs, err := r.Docs(ctx, env, pluginType, name)
	if err != nil {
		return Doc{}, err
	}
	if len(docs) == 0 {
		return Doc{}, fmt.Errorf("there is no documented %s named %.200q", pluginType, name)
	}
	return docs[0], nil
}

// Docs returns the documentation of those of the plugins that exist.
func (r *Runner) Docs(ctx context.Context, env Environment, pluginType string, names ...string) ([]Doc, error) {
	all, err := r.ansibleDoc(ctx, env, pluginType, append([]string{"--"}, names...)...)
	var docs []Doc
	for name, entry := range all.ForEach {
		if doc, documented := parseDoc(name.Str, entry); documented {
			docs = append(docs, doc)
		}
	}
	return docs, err
}

// Summaries returns the short description of every plugin of a type, by name.
func (r *Runner) Summaries(ctx context.Context, env Environment, pluginType string) (map[string]string, error) {
	all, err := r.ansibleDoc(ctx, env, pluginType, "--list")
	summaries := map[string]string{}
	for name, summary := range all.ForEach {
		summaries[name.Str] = CleanMarkup(cmp.Or(summary.Str, summary.Get("entry_points.main").Str))
	}
	return summaries, err
}

func (r *Runner) ansibleDoc(ctx context.Context, env Environment, pluginType string, args ...string) (gjson.Result, error) {
	args = slices.Concat([]string{"--json", "--type=" + pluginType}, args)
	text, err := r.text(ctx, Command{Environment: env, Program: "ansible-doc", Args: args, MaxOutput: maxDocBytes})
	return gjson.Parse(text), err
}

// text runs a program that must succeed, for what it prints.
func (r *Runner) text(ctx context.Context, c Command) (string, error) {
	c.Environment = c.Quiet()
	output, err := r.Run(ctx, c)
	if err != nil {
		return "", err
	}
	if err := output.Err(); err != nil {
		return "", fmt.Errorf("%s failed: %w", c.Program, err)
	}
	return output.Stdout, nil
}

func parseDoc(name string, entry gjson.Result) (Doc, bool) {
	parts := entry.Map()
	body := parts["doc"]
	switch {
	case parts["entry_points"].Exists():
		body = parts["entry_points"].Get("main")
	case parts["applies_to"].Exists():
		body = entry
	}
	fields := body.Map()
	doc := Doc{
		Name:         name,
		file:         cmp.Or(fields["filename"].Str, parts["path"].Str),
		Summary:      strings.Join(paragraphs(fields["short_description"]), " "),
		Description:  paragraphs(fields["description"]),
		Deprecated:   deprecation(fields["deprecated"]),
		VersionAdded: fields["version_added"].String(),
		Requirements: paragraphs(fields["requirements"]),
		Options:      parseOptions(fields["options"]),
		Attributes:   map[string]string{},
		Notes:        paragraphs(fields["notes"]),
		Returns:      parseOptions(parts["return"]),
		Examples:     strings.TrimSpace(cmp.Or(parts["examples"].Str, fields["examples"].Str)),
	}
	for attribute, value := range fields["attributes"].ForEach {
		if support := value.Get("support").Str; support != "" {
			doc.Attributes[attribute.Str] = support
		}
	}
	for _, related := range fields["seealso"].Array() {
		if other := cmp.Or(related.Get("module").Str, related.Get("plugin").Str, related.Get("link").Str); other != "" {
			doc.SeeAlso = append(doc.SeeAlso, other)
		}
	}
	return doc, body.IsObject()
}

func parseOptions(object gjson.Result) []Option {
	if !object.IsObject() {
		return nil
	}
	var options []Option
	for name, value := range object.ForEach {
		fields := value.Map()
		option := Option{
			Name:        name.Str,
			Type:        fields["type"].Str,
			Elements:    fields["elements"].Str,
			Required:    fields["required"].Bool(),
			NoLog:       fields["no_log"].Bool(),
			Aliases:     paragraphs(fields["aliases"]),
			Deprecated:  deprecation(fields["deprecated"]),
			Description: paragraphs(fields["description"]),
			// Modules and roles each have their word for it.
			Suboptions: slices.Concat(parseOptions(fields["suboptions"]), parseOptions(fields["options"])),
		}
		if fields["default"].Type != gjson.Null {
			option.Default = json.RawMessage(fields["default"].Get("@ugly").Raw)
		}
		for _, choice := range choices(fields["choices"]) {
			option.Choices = append(option.Choices, json.RawMessage(choice.Raw))
		}
		options = append(options, option)
	}
	return options
}

// choices reads a list, or the keys of an object that explains each.
func choices(value gjson.Result) []gjson.Result {
	if value.IsObject() {
		value = value.Get("@keys")
	}
	return value.Array()
}

// paragraphs reads a text or a list of texts.
func paragraphs(value gjson.Result) []string {
	var texts []string
	for _, each := range value.Array() {
		texts = append(texts, strings.TrimSpace(CleanMarkup(each.String())))
	}
	return texts
}

func deprecation(value gjson.Result) string {
	if !value.IsObject() {
		return ""
	}
	words := []string{"Deprecated."}
	words = append(words, paragraphs(value.Get("why"))...)
	return strings.Join(slices.Concat(words, paragraphs(value.Get("alternative")), paragraphs(value.Get("alternatives"))), " ")
}
