package devtools

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
	pyyaml "sigs.k8s.io/yaml"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

var (
	// readyImage matches the base images that have Ansible already.
	readyImage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|/)ee-|-ee([-:@]|$)`) })
	// oldPython matches Enterprise Linux 8 and 9, whose own Python is too old for a supported ansible-core.
	oldPython = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(ubi|stream|rhel|linux:)[89]`) })
)

// generateDefinition returns the text of a version 3 definition.
func generateDefinition(args imageArguments) (string, error) {
	type object = map[string]any
	collections, err := parseCollections(args.Collections)
	if err = cmp.Or(err, checkImageName("baseImage", args.BaseImage), checkPackages(args.PythonPackages), checkPackages(args.SystemPackages)); err != nil {
		return "", err
	}
	dependencies, options := object{}, object{}
	if !readyImage().MatchString(args.BaseImage) {
		python := map[bool]string{false: "python3", true: "python3.12"}[oldPython().MatchString(args.BaseImage)]
		dependencies["python_interpreter"] = object{"package_system": python, "python_path": "/usr/bin/" + python}
		dependencies["ansible_core"] = object{"package_pip": "ansible-core"}
		dependencies["ansible_runner"] = object{"package_pip": "ansible-runner"}
	}
	if len(collections) > 0 {
		dependencies["galaxy"] = object{"collections": collections}
	}
	for kind, packages := range map[string][]string{"python": args.PythonPackages, "system": args.SystemPackages} {
		if len(packages) > 0 {
			dependencies[kind] = packages
		}
	}
	if strings.Contains(args.BaseImage, "minimal") || strings.Contains(args.BaseImage, "ee-supported") {
		options["package_manager_path"] = "/usr/bin/microdnf"
	}
	if args.Tag != "" {
		options["tags"] = []string{args.Tag}
	}

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(struct {
		Version      int
		Images       object
		Dependencies object
		Options      object `yaml:",omitempty"`
	}{3, object{"base_image": object{"name": args.BaseImage}}, dependencies, options})
	return "---\n" + text.String(), err
}

// checkPackages refuses what pip or bindep would read as an option or as several lines.
func checkPackages(packages []string) error {
	for _, name := range packages {
		if trimmed := strings.TrimSpace(name); trimmed == "" || trimmed[0] == '-' || strings.ContainsAny(name, "\r\n") {
			return tool.Errorf("%.200q is not a package", name)
		}
	}
	return nil
}

var definitionSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(imageSchema))
	compiler := jsonschema.NewCompiler()
	if err = cmp.Or(err, compiler.AddResource(imageSchemaURI, document)); err != nil {
		return nil, err
	}
	return compiler.Compile(imageSchemaURI)
})

// checkDefinition returns a valid definition as JSON. Like ansible-builder, it reads YAML 1.1, in which "yes" is true.
func checkDefinition(text string) (gjson.Result, error) {
	converted, err := pyyaml.YAMLToJSONStrict([]byte(text))
	if err != nil {
		return gjson.Result{}, tool.Errorf("the definition is not valid YAML: %w", err).Then("Give the file's text alone, without Markdown fences.")
	}
	documents := yaml.NewDecoder(strings.NewReader(text))
	if documents.Decode(new(yaml.Node)) == nil && !errors.Is(documents.Decode(new(yaml.Node)), io.EOF) {
		return gjson.Result{}, tool.Errorf("the definition has more than one YAML document")
	}
	schema, err := definitionSchema()
	if err != nil {
		return gjson.Result{}, err
	}
	definition := gjson.ParseBytes(converted)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(definition.Value())); ok {
		problems := problemsOf(invalid)
		slices.Sort(problems)
		return gjson.Result{}, tool.Errorf("the definition is not valid: %s", strings.Join(problems, "; ")).Then("The resource %s has the schema.", imageSchemaURI)
	}
	for _, image := range definition.Get("images.base_image").ForEach {
		if _, tag, _ := strings.Cut(image.Str, ":"); tag == "" {
			return gjson.Result{}, tool.Errorf("ansible-builder refuses the base image %.200q, which has no tag or digest", image.Str).Then("Add one, such as :latest.")
		}
	}
	return definition, nil
}

func problemsOf(invalid *jsonschema.ValidationError) (problems []string) {
	if len(invalid.Causes) == 0 {
		return []string{invalid.Error()}
	}
	for _, cause := range invalid.Causes {
		problems = append(problems, problemsOf(cause)...)
	}
	return problems
}

// checkAgainst refuses arguments that a definition from elsewhere would leave without effect.
func (a imageArguments) checkAgainst(definition gjson.Result) error {
	collections, err := parseCollections(a.Collections)
	if err = cmp.Or(err, checkImageName("tag", a.Tag)); err != nil {
		return err
	}
	var missing []string
	if a.BaseImage != "" && definition.Get("images.base_image.name").Str != a.BaseImage {
		missing = append(missing, a.BaseImage)
	}
	wanted := map[string][]string{"python": a.PythonPackages, "system": a.SystemPackages}
	for _, c := range collections {
		wanted["galaxy"] = append(wanted["galaxy"], c.Name)
	}
	for kind, names := range wanted {
		listed := wordsOf(definition.Get("dependencies." + kind).String())
		for _, name := range names {
			if words := wordsOf(name); len(words) > 0 && !slices.Contains(listed, words[0]) {
				missing = append(missing, name)
			}
		}
	}
	if slices.Sort(missing); len(missing) > 0 {
		return tool.Errorf("the definition does not name %s", strings.Join(missing, ", ")).Then("Add that to it, or leave those arguments out.")
	}
	return nil
}

// wordsOf splits requirements at their versions, extras and punctuation.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\\\"',:;<=>!~[]{}", r) })
}
