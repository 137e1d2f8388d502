package tool

import (
	"bytes"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

func TestLargeTextsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		read := func(share *Share, size int, announced bool) error {
			var buffer bytes.Buffer
			length := map[bool]int64{true: int64(size), false: -1}[announced]
			err := share.Read(t.Context(), &buffer, strings.NewReader(strings.Repeat("x", size)), length)
			if err == nil {
				g.Expect(buffer.Len()).To(Equal(size))
			}
			return err
		}
		var first, second, third, ordinary Share
		g.Expect(read(&first, 2*allShares, true)).To(Succeed())
		g.Expect(read(&second, allShares-largestShare, true)).To(Succeed())

		for _, announced := range []bool{true, false} {
			g.Expect(read(&third, largeText, announced)).To(MatchError(ErrBusy))
			g.Expect(read(&ordinary, largeText-1, announced)).To(Succeed())
			g.Expect(read(&second, largeText, announced)).To(Succeed(), "a holder never waits")
			g.Expect(read(nil, largeText, announced)).To(Succeed())
		}

		time.AfterFunc(time.Second, second.Release)
		g.Expect(read(&third, 3*largeText, false)).To(Succeed())
		first.Release()
		third.Release()
		g.Expect(read(&third, largeText, true)).To(Succeed())
		g.Expect(shares.TryAcquire(allShares)).To(BeTrue(), "a request that has ended takes nothing")
		shares.Release(allShares)
	})
}
