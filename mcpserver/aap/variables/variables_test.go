package variables_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap/variables"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
)

var redactor = redact.New(nil)

// marked lets a test write the marker as §.
func marked(text string) string { return strings.ReplaceAll(text, "§", redact.Marker) }

// The expected values are PyYAML's.
func TestToJSONMeansWhatAnsibleMeans(t *testing.T) {
	for value, want := range map[string]string{
		"yes": "true", "Off": "false", "y": `"y"`, "yEs": `"yEs"`, `"yes"`: `"yes"`, "~": "null", "": "null",
		"0644": "420", "0o644": `"0o644"`, "089": `"089"`, "0x1F": "31", "0b101": "5", "1_000": "1000", "+7": "7", "-0": "0",
		"12:30": "750", "-1:00:09": "-3609", "12:60": `"12:60"`, "1:30.5": "90.5", "123456789012345678901234567890": "123456789012345678901234567890",
		"1.10": "1.1", "1.": "1.0", ".5": "0.5", "-.5": `"-.5"`, "1e3": `"1e3"`, "1.0e3": `"1.0e3"`, "1.0e+3": "1000.0", "1.0e+20": "1e+20", "1.2.3": `"1.2.3"`,
		"2027-01-02": `"2027-01-02"`, "!!str 12": `"12"`, `!!int "12"`: "12", "!!float 1": "1.0", "<b>&": `"<b>&"`, "東京 🚀": `"東京 🚀"`,
		"{on: 1, 2: b}": `{"true":1,"2":"b"}`, "|\n  a\n  b": `"a\nb"`, `"{{ x }}"`: `"{{ x }}"`,
		"[&d {a: 1, b: 2}, &e {a: 3, c: 4}, {<<: [*d, *e], b: 5}]": `[{"a":1,"b":2},{"a":3,"c":4},{"a":1,"c":4,"b":5}]`,
	} {
		NewWithT(t).Expect(variables.ToJSON("v: "+value)).To(Equal(`{"v":`+want+`}`), value)
	}
}

func TestToJSONReadsTextAsPeopleSaveIt(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{
		"a: 1\nb: x\n", "\ufeffa: 1\r\nb: x\r\n", "---\n# note\na: 1 # one\n\nb: x\n...\n", "  a: 1\n  b: x", "a: 0\nb: x\na: 1",
		`{"a": 1, "b": "x"}`, "\ufeff{\r\n\t\"a\": 1,\r\n\t\"b\": \"\\u0078\"\r\n}\r\n", `{'a': 1, 'b': 'x',}`,
	} {
		g.Expect(variables.ToJSON(text)).To(Equal(`{"a":1,"b":"x"}`), text)
	}
	for _, text := range []string{"", " \n", "---", "# nothing", "{}", "null", `""`} {
		g.Expect(variables.ToJSON(text)).To(Equal(`{}`), text)
	}
	g.Expect(variables.ToJSON(`{"a":1e3,"b":"yes","c":"\ud83d\ude80\/","<<":2.0}`)).To(Equal(`{"a":1000.0,"b":"yes","c":"🚀/","<<":2.0}`))
}

func TestToJSONNamesTheCause(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for text, cause := range map[string]string{
		"a: 1\nb: !vault |\n  $ANSIBLE_VAULT": "line 2: JSON cannot carry the tag !vault",
		"a: [!unsafe '{{ x }}']":              "the tag !unsafe",
		"a: .inf":                             "not finite",
		"a: !!int x":                          "does not fit its tag",
		"a: 1\nb: {{ x }}":                    "line 2: a name cannot be",
		"a: 1\n\tb: 2":                        "line 2",
		"a: 1\n---\nb: 2":                     "second YAML document",
		"a: [b:]":                             "ends in a colon",
		"```yaml\na: 1\n```":                  "line 1: found character",
		"a=1":                                 "names with values",
		"[1]":                                 "names with values",
		"<<: 1":                               "<< takes an object",
		"a: \xff":                             "UTF-8",
		marked("a: {b: [x§]}"):                "a.b[0] holds " + redact.Marker,
		"a: &a [*a]":                          "refers to itself",
		bomb:                                  "aliases written out",
		"a: " + strings.Repeat("9", 5000):     "digits",
		"a: " + strings.Repeat("x", 2<<20):    "the limit is",
		strings.Repeat("a: 1\n", 200_001):     "lines and commas",
		strings.Repeat("[", 1<<18):            "max depth",
		strings.Repeat("- ", 400_001):         "brackets, dashes",
		strings.Repeat(`{"a":`, 99) + "1" + strings.Repeat("}", 99): "levels deep",
	} {
		_, err := variables.ToJSON(text)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(cause)))
	}
}

const handWritten = `---
# Who we are
name:   web   # short

mode: 0644
version: 1.10
raw: !unsafe '{{ not_a_template }}'
db_password: !vault |
    $ANSIBLE_VAULT;1.1;AES256
    6162636465

# Where to report
monitoring:
    url: https://svc:hunter2@monitor.example.com  # primary
    api_token: "t0k3n-value"
    # more to come
ports: [80, 443]
`

func TestMergeTouchesOnlyWhatItIsGiven(t *testing.T) {
	edit := func(old, edited string) string { return strings.Replace(handWritten, old, edited, 1) }
	for name, c := range map[string]struct {
		stored, changes string
		remove          []string
		want            string
	}{
		"one value":    {handWritten, `{"name":"db"}`, nil, edit("name:   web   # short", "name: db # short")},
		"equal values": {handWritten, `{"mode":420,"version":1.1,"raw":"{{ not_a_template }}","ports":[80,443]}`, nil, handWritten},
		"new names":    {handWritten, `{"on":"yes","n":1e3,"t":"12:30"}`, nil, handWritten + "\"on\": \"yes\"\nn: 1.0e+3\nt: \"12:30\"\n"},
		"YAML changes": {handWritten, "# why\numask: 0022 # strict", nil, handWritten + "# why\numask: 0022 # strict\n"},
		"stays unsafe": {handWritten, `{"raw":"{{ other }}"}`, nil, edit("not_a_template", "other")},
		"removal":      {handWritten, "", []string{"mode", "db_password"}, strings.Replace(edit("mode: 0644\n", ""), "db_password: !vault |\n    $ANSIBLE_VAULT;1.1;AES256\n    6162636465\n", "", 1)},
		"nested": {handWritten, `{"monitoring":{"every":5}}`, nil, edit(
			"    url: https://svc:hunter2@monitor.example.com  # primary\n    api_token: \"t0k3n-value\"\n",
			"  url: https://svc:hunter2@monitor.example.com # primary\n  api_token: \"t0k3n-value\"\n  every: 5\n")},
		"a path":            {"a:\n  b: 1\n  c: 2\na.b: 3\n", "", []string{"a.c", "a.b"}, "a:\n  b: 1\n"},
		"remove, then set":  {"a: {b: 1}\n", `{"a":{"c":2}}`, []string{"a"}, "a:\n  c: 2\n"},
		"list items":        {"l:\n  - 0644 # mode\n  - !unsafe x\n", `{"l":["new",420,"x"]}`, nil, "l:\n  - new\n  - 0644 # mode\n  - !unsafe x\n"},
		"an anchor changes": {"a: &x 1\nb: *x\nc: *x\n", `{"a":2}`, nil, "a: 2\nb: &x 1\nc: *x\n"},
		"inherited":         {"d: &d {a: 1}\ne:\n  <<: *d\n", `{"e":{"a":2}}`, nil, "d: &d {a: 1}\ne:\n  <<: *d\n  a: 2\n"},
		"inherited removal": {"d: &d {a: 1, b: 2}\ne:\n  <<: *d\n", "", []string{"e.a"}, "d: &d {a: 1, b: 2}\ne:\n  b: 2\n"},
		"repeated name":     {"a: 1\nb: 2\na: 3\n", "", []string{"a"}, "b: 2\n"},
		"BOM and CRLF":      {"\ufeff# é\r\na: 1\r\nб: да", `{"a":2,"c":"東京"}`, nil, "# é\r\na: 2\r\nб: да\r\nc: 東京\r\n"},
		"only a header":     {"--- # vars", `{"a":1}`, nil, "--- # vars\na: 1\n"},
		"an end marker":     {"a: 1\n...\n", `{"b":2}`, nil, "a: 1\nb: 2\n...\n"},
		"indented":          {"  a: 0644 # mode\n  b: 1\n", `{"b":2}`, nil, "a: 0644 # mode\nb: 2\n"},
		"nothing stored":    {"", "a: 1 # one", nil, "a: 1 # one"},
		"JSON":              {`{"z": 1.10, "big": 12345678901234567890, "a": "<"}`, "b: yes\nm: 0644", nil, `{"z":1.10,"big":12345678901234567890,"a":"<","b":true,"m":420}`},
		"indented JSON":     {"{\n  \"a\": 1\n}", `{"b":null}`, nil, "{\n  \"a\": 1,\n  \"b\": null\n}"},
		"JSON gains a tag":  {`{"a":"no"}`, "b: !unsafe x", nil, "a: \"no\"\nb: !unsafe x\n"},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(variables.Merge(redactor, c.stored, c.changes, c.remove)).To(Equal(c.want))
		})
	}
}

func TestMergeRefuses(t *testing.T) {
	g := NewWithT(t)
	_, err := variables.Merge(redactor, "a: {b: 1}", "", []string{"a.c"})
	g.Expect(err).To(MatchError(`cannot remove "a.c", which is not set; these are: b`))
	_, err = variables.Merge(redactor, "a: [", "b: 1", nil)
	g.Expect(err).To(MatchError(ContainSubstring("only replaced whole")))
	g.Expect(variables.Replace(redactor, "a: [", "b: 1")).To(Equal("b: 1"))
}

func TestReplace(t *testing.T) {
	g := NewWithT(t)
	shown := redactor.Text(handWritten)
	g.Expect(shown).NotTo(Or(ContainSubstring("hunter2"), ContainSubstring("t0k3n"), ContainSubstring("6162")))
	g.Expect(variables.Replace(redactor, handWritten, shown)).To(Equal(handWritten))
	g.Expect(variables.Merge(redactor, handWritten, shown, nil)).To(Equal(handWritten))

	edited, err := variables.Replace(redactor, handWritten, strings.Replace(shown, "mode: 0644", "mode: 0600 # tighter", 1))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(edited).To(And(ContainSubstring("mode: 0600 # tighter\n"), ContainSubstring("svc:hunter2@"), ContainSubstring(`"t0k3n-value"`),
		ContainSubstring("db_password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  6162636465\n"), ContainSubstring("# more to come")))

	g.Expect(variables.Replace(redactor, "a: 0644 # mode\nb: 2\ntoken: abc\n", marked(`{"a":420,"token":"§"}`))).To(Equal("a: 0644 # mode\ntoken: abc\n"))
}

func TestALargeDocument(t *testing.T) {
	g := NewWithT(t)
	var stored strings.Builder
	var remove []string
	for i := range 10_000 {
		fmt.Fprintf(&stored, "service_%d: # %s\n  password: secret-%d\n", i, strings.Repeat("x", 60), i)
		if i%2 == 1 {
			remove = append(remove, fmt.Sprint("service_", i))
		}
	}
	g.Expect(stored.Len()).To(BeNumerically(">", 1_000_000))
	merged, err := variables.Merge(redactor, stored.String(), marked("service_0: {password: §, port: 1}"), remove)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(strings.Count(merged, "password: secret-")).To(Equal(5000))
}
