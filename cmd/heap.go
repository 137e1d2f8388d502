package cmd

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastHeap is the size below which the heap is not worth collecting. Go has no setting for it, and with a live heap
// of 6 MB it would collect every two hundred calls. A fixed, higher GOGC would also multiply a large heap.
const leastHeap = 24 << 20

// keepLeastHeap sets GOGC from the size of the live heap, now and after every collection.
func keepLeastHeap(current int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := gcPercent(live[0].Value.Uint64())
	if percent != current {
		debug.SetGCPercent(percent)
	}
	runtime.AddCleanup(new(*byte), keepLeastHeap, percent)
}

// gcPercent moves in steps, because each change stops the world.
func gcPercent(live uint64) int {
	const usual, step, smallest = 100, 50, 4 << 20
	return max(usual, int(leastHeap*100/max(live, smallest))/step*step-100)
}
