package cmd

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyASmallHeapIsCollectedLessOften(t *testing.T) {
	for live, percent := range map[uint64]int{0: 500, 6 << 20: 300, 7 << 20: 200, 12 << 20: 100, 1 << 30: 100} {
		NewWithT(t).Expect(gcPercent(live)).To(Equal(percent), "%d bytes", live)
	}
}
