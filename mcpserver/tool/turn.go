package tool

import "runtime"

// TakeTurn puts a call that the network has just woken behind those that already wait for a core.
// Go would keep it in the queue of one thread, where it stalls while the system runs something else on that thread's
// core, and newer calls overtake it on the other threads.
func TakeTurn() {
	runtime.Gosched()
}
