package devtools

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const (
	imageToolName = "define_and_build_execution_env"
	smallest      = "version: 3\nimages: {base_image: {name: \"fedora:43\"}}\n"
)

func TestADefinitionSuitsItsBaseImage(t *testing.T) {
	d := newDesk(t, nil)
	for base, want := range map[string]string{
		"registry.example.com/ubi9/ubi-minimal:9.6":   `["python3.12","ansible-core","/usr/bin/microdnf"]`,
		"registry.example.com/centos:stream10":        `["python3","ansible-core"]`,
		"registry.example.com/aap/ee-minimal-rhel9:2": `["/usr/bin/microdnf"]`,
		"registry.example.com/awx-ee:latest":          `[]`,
	} {
		dir := strings.ReplaceAll(base, "/", " ")
		d.ok(imageToolName, `{"baseImage":"`+base+`","tag":"ee:1","destinationPath":"`+dir+`","collections":["a.b>=1.0, <2","c.d:1.10"],
			"pythonPackages":["x: y # z","no"],"systemPackages":["gcc [compile]"]}`)
		written, err := checkDefinition(d.read(dir + "/" + definitionFile))
		d.Expect(err).NotTo(HaveOccurred())
		d.Expect(written.Get("[dependencies.python_interpreter.package_system,dependencies.ansible_core.package_pip,options.package_manager_path]").Raw).To(MatchJSON(want))
		d.Expect(written.Get("dependencies.[galaxy.collections,python,system]").Raw).
			To(MatchJSON(`[[{"name":"a.b","version":">=1.0,<2"},{"name":"c.d","version":"1.10"}],["x: y # z","no"],["gcc [compile]"]]`))
	}
}

func TestAnInvalidDefinitionIsNotWritten(t *testing.T) {
	d := newDesk(t, nil)
	for text, cause := range map[string]string{
		strings.Replace(smallest, "3", "1", 1):                    "/version",
		"version: 3\n":                                            "missing property 'images'",
		smallest + "dependencies: {pyhton: [six]}":                "'pyhton' not allowed",
		smallest + "dependencies: {galaxy: [a.b]}":                "/dependencies/galaxy",
		smallest + "options: {user: 1000}":                        "/options/user",
		smallest + "additional_build_files: [{src: a, dest: ..}]": "/additional_build_files/0/dest",
		smallest + "version: 3\n":                                 "already set",
		smallest + "---\n" + smallest:                             "more than one",
		"```yaml\n" + smallest + "```":                            "Markdown",
		"# nothing":                                               "want object",
		smallest + "options: {user: __REDACTED__}":                "in place of a secret",
	} {
		d.Expect(d.failure(imageToolName, `{"generatedYaml":`+quoted(text)+`}`)).To(ContainSubstring(cause))
	}
	for arguments, cause := range map[string]string{
		`{}`:                                   "baseImage or generatedYaml is required",
		`{"baseImage":"a\"\nRUN id"}`:          "must be an image's name",
		`{"baseImage":"a:1","tag":"--squash"}`: "must be an image's name",
		`{"baseImage":"a","pythonPackages":["--index-url=x"]}`: "is not a package",
		`{"baseImage":"a"}`:                "has no tag",
		`{"baseImage":"a:1","build":true}`: "'ansible-builder>=3.0'",
		`{"collections":["a.b"],"generatedYaml":` + quoted(smallest) + `}`: "does not name a.b",
	} {
		d.Expect(d.failure(imageToolName, arguments)).To(ContainSubstring(cause))
	}
	d.Expect(d.absolute(definitionFile)).NotTo(BeAnExistingFile())
}

func TestADefinitionAsPeopleSaveItIsValid(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{imageSample, "\ufeff" + strings.ReplaceAll(imageSample, "\n", "\r\n"), smallest + "options: {skip_pip_check: yes}\n...\n"} {
		g.Expect(checkDefinition(text)).Error().NotTo(HaveOccurred())
	}
}

func TestADefinitionNeverOverwritesOrFollowsALink(t *testing.T) {
	d := newDesk(t, map[string]string{"mine/" + definitionFile: "mine", "../outside.yml": "theirs"})
	d.link("out/"+definitionFile, "../../outside.yml")
	d.link("in/"+definitionFile, "../new.yml")
	for dir, cause := range map[string]string{"mine": "is left as it is", "in": "is left as it is", "out": "stay within the workspace"} {
		d.Expect(d.failure(imageToolName, `{"baseImage":"fedora:43","destinationPath":"`+dir+`"}`)).To(ContainSubstring(cause))
	}
	d.Expect([]string{d.read("mine/" + definitionFile), d.read("../outside.yml")}).To(Equal([]string{"mine", "theirs"}))
	d.Expect(d.absolute("new.yml")).NotTo(BeAnExistingFile())
}

func TestBuilding(t *testing.T) {
	d := newDesk(t, map[string]string{"../secret": "", "files/a.cfg": ""})
	d.standIn("../bin/ansible-builder", "3.1.0", `[ ! -e ../../broken ] || { echo 'No match for argument: gti'; exit 1; }`)
	peersSecondCall := `"baseImage":"registry.access.redhat.com/ubi9/ubi-minimal:latest","tag":"ee:2","destinationPath":"é e",
		"collections":["ansible.utils"],"pythonPackages":["netaddr>=1"],"generatedYaml":` + quoted(imageSample)
	d.Expect(d.ok(imageToolName, "{"+peersSecondCall+"}").Get("[written,built]").Raw).To(Equal("[true,false]"))
	d.Expect(d.absolute("../bin/ansible-builder.arguments")).NotTo(BeAnExistingFile())
	d.Expect(d.ok(imageToolName, "{"+peersSecondCall+`,"build":true}`).Get("[written,built]").Raw).To(Equal("[false,true]"))
	d.Expect(d.argumentsOf("../bin/ansible-builder")).To(Equal([]string{"build", "--file=WORKSPACE/é e/" + definitionFile, "--tag=ee:2", "--context=SCRATCH"}))

	d.Expect(os.WriteFile(d.home+"/broken", nil, 0o644)).To(Succeed())
	d.Expect(d.failure(imageToolName, `{"destinationPath":"é e","build":true}`)).To(ContainSubstring("No match for argument: gti"))

	d.link("files/b.cfg", "../../secret")
	for _, more := range []string{"dependencies: {python: ../secret}", "additional_build_files: [{src: 'files/*.cfg', dest: a}]", "additional_build_files: [{src: " + d.home + ", dest: a}]"} {
		d.Expect(d.failure(imageToolName, `{"build":true,"generatedYaml":`+quoted(smallest+more)+`}`)).To(MatchRegexp("outside the workspace|stay within the workspace"))
	}
}
