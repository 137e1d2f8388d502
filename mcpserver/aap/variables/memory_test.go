package variables

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/redact"
)

func sites(count int, indent string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%[1]ssite_%[2]d: # rack\n%[1]s  port: %[2]d\n%[1]s  tags: [a, b]\n%[1]s  motd: |\n%[1]s    one\n\n%[1]s    two\n", indent, i)
	}
	return text.String()
}

func TestLargeDocumentsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, large := NewWithT(t), strings.Repeat("abcdef: 1\n", 100_000)
		var running, done atomic.Int32
		var callers sync.WaitGroup
		finish := make(chan struct{})
		for range 40 {
			callers.Go(func() {
				_, err := withinMemory(large, "a: 2", func() (string, error) {
					running.Add(1)
					<-finish
					return "", nil
				})
				if err == nil {
					done.Add(1)
				}
			})
		}
		synctest.Wait()
		g.Expect(running.Load()).To(BeEquivalentTo(2))
		g.Expect(Merge(nil, "a: 1\n", "a: 2", nil)).To(Equal("a: 2\n"))

		close(finish)
		callers.Wait()
		g.Expect(done.Load()).To(BeEquivalentTo(40))
	})
}

func TestWorkThatNoPodHasRoomForIsRefused(t *testing.T) {
	dense := "a:\n" + strings.Repeat("- b: c\n", 190_000)
	_, err := Replace(nil, dense, dense+"password: "+redact.Marker)
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("too many values")))
}

func TestTheEstimateCoversTheTree(t *testing.T) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const n = 10_000
	for _, text := range []string{
		sites(n/5, ""),
		"a:\n" + strings.Repeat("- - - - b: c\n", n),
		"a: {" + strings.Repeat("b,", n) + "}",
		"a: [" + strings.Repeat("[[[]]],", n) + "]",
		`{"a":[` + strings.Repeat(`{"b":1},`, n) + "1]}",
	} {
		before := live()
		doc, err := parse(text)
		NewWithT(t).Expect(live()-before, err).To(BeNumerically("<", memoryFor(text)), text[:20])
		runtime.KeepAlive(doc)
	}
}

func TestALargeValueIsWrittenInPiecesWithItsLayout(t *testing.T) {
	g := NewWithT(t)
	stored := "# Head\ntop: # all of it\n  n: 1\n  # Sites\n  sites: &sites\n" + sites(500, "    ") +
		"  raw: !unsafe\n" + strings.Repeat("    - '{{ x }}'\n", 3000) + "  again: *sites\nlast: 1\n"
	g.Expect(Merge(nil, stored, "top: {n: 2}", nil)).To(Equal(strings.Replace(stored, "n: 1", "n: 2", 1)))

	g.Expect(Merge(nil, "top:\n  n: 1\n  rows: [["+strings.Repeat("a, ", 3000)+"b]]\n", "top: {n: 2}", nil)).
		To(Equal("top:\n  n: 2\n  rows:\n    -\n" + strings.Repeat("      - a\n", 3000) + "      - b\n"))
}
