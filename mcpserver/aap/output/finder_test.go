package output

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/ansible-mcp/ansible-mcp/test/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func TestASearchFindsWhatItsExpressionDoes(t *testing.T) {
	joined := func(most int, pieces string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(strings.Fields(pieces)), 1, most), func(drawn []string) string { return strings.Join(drawn, "") })
	}
	const letters = "a B s S k \u017f \u212a σ ς İ i 1 "
	patterns := joined(6, letters+`. .* ? * + | ^ $ \d \b [sk] [^a] {0,2} {2} (as|Bk) (a|) (?:sk) (?-i) (?-i:B)`)
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(joined(6, letters+"\xff"), 30, 30).Draw(t, "lines")
		for _, pattern := range rapid.SliceOfN(patterns, 30, 30).Draw(t, "patterns") {
			pattern += "()" // which makes it an expression
			expression, err := regexp.Compile("(?i)" + pattern)
			if err != nil {
				continue
			}
			find := finder(pattern)
			for _, line := range lines {
				if found := find(line) >= 0; found != expression.MatchString(line) {
					t.Fatalf("%q in %q: found is %t", pattern, line, found)
				}
			}
		}
	})
}

func TestALineWithoutTheRequiredTextsIsNotMatched(t *testing.T) {
	for pattern, passes := range map[string]bool{
		`play.*recap`: false, `changed.*web\d+`: false, `^(fatal|failed): `: false, `(web){2,}`: false, `(ok|CHANGED).*db`: true, `(web)?\d`: true,
	} {
		tree, err := syntax.Parse("(?i)"+pattern, syntax.Perl)
		NewWithT(t).Expect(prefilter(tree)("changed: [db1]"), err).To(Equal(passes), pattern)
	}
}
