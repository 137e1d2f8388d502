package platform

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/ansible-mcp/ansible-mcp/test/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// awkward draws text made of whatever could be mistaken for the end of a value.
var awkward = rapid.StringOfN(rapid.RuneFrom([]rune("ab\"'\\{}[],: \n<é😀")), 0, 12, -1)

func objects(depth int) *rapid.Generator[map[string]any] {
	values := []*rapid.Generator[any]{awkward.AsAny(), rapid.Float64().AsAny(), rapid.SampledFrom([]any{true, false, nil, 0})}
	if depth > 0 {
		values = append(values, objects(depth-1).AsAny(), rapid.SliceOfN(rapid.OneOf(objects(depth-1).AsAny(), awkward.AsAny()), 0, 3).AsAny())
	}
	return rapid.MapOfN(rapid.OneOf(rapid.SampledFrom([]string{"a", "b", "<"}), awkward), rapid.OneOf(values...), 0, 6)
}

func TestAProjectorReadsWhatADecoderWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, object := NewGomegaWithT(t), objects(2).Draw(t, "object")
		encoded, err := json.Marshal(object)
		if rapid.Bool().Draw(t, "indented") {
			encoded, err = json.MarshalIndent(object, "\r", "\t")
		}
		g.Expect(err).NotTo(HaveOccurred())

		const next = `,{"a":"of the next row"}]`
		p := newProjector(columnsOf("a < inner=b.a"))
		rest, whole := p.read(string(encoded) + next)
		g.Expect([]any{rest, whole}).To(Equal([]any{next, true}))
		nested, _ := object["b"].(map[string]any)
		for i, at := range []struct {
			in  map[string]any
			key string
		}{{object, "a"}, {object, "<"}, {nested, "a"}} {
			if value, present := at.in[at.key]; present {
				g.Expect(json.Marshal(value)).To(MatchJSON(p.cells[i]))
			} else {
				g.Expect(p.cells[i]).To(BeEmpty())
			}
		}

		_, whole = p.read(string(encoded[:rapid.IntRange(0, len(encoded)-1).Draw(t, "cut")]))
		g.Expect(whole).To(BeFalse())
	})
}

func TestHalfASurrogatePairHidesNoLaterMember(t *testing.T) {
	for _, object := range []string{`{"name":"\udce9","id":7}`, `{"\udce9":1,"id":7}`, `{"\ud800":1,"id":7}`} {
		NewWithT(t).Expect(strings.TrimPrefix(string(row(object, columnsOf("id"))), "{")).To(Equal(`"id":7`), object)
	}
}
