// Package heap tunes the garbage collector of the bicepx process, whose runs are mostly short. It leaves alone a process
// that has GOGC set.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

const (
	// By how many percent the heap may outgrow what is alive: as a rule, and with the ballast of a batch.
	usualGrowth, batchGrowth = 150, 100
	// manyFiles is where preparing for a batch starts to pay.
	manyFiles = 16
)

var (
	// endOfDelay runs after the first collection. It is nil unless that was delayed.
	endOfDelay atomic.Pointer[runtime.Cleanup]
	// ballast counts as alive, and so puts collections further apart. It is never touched, and so takes no memory.
	ballast atomic.Pointer[[][]byte]
)

// DelayCollection lets the heap reach 80 MB before the first garbage collection, so that most runs need none. After
// that it grows in step with what is alive.
func DelayCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(2000) // the first goal is that share of 4 MB
	endOfDelay.Store(new(runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usualGrowth)))
}

// Expect prepares, in the background, for compiling a number of files. It does nothing unless DelayCollection came first.
func Expect(files int) {
	if files < manyFiles {
		return
	}
	cleanup := endOfDelay.Swap(nil)
	if cleanup == nil {
		return
	}
	cleanup.Stop()
	go func() {
		// Go cannot be asked for huge pages, but it allocates from the lowest free addresses, and these keep the advice.
		debug.SetGCPercent(-1)
		for _, piece := range untouched(128) {
			adviseHugePages(piece)
		}
		ballast.Store(new(untouched(64)))
		runtime.GC()
		debug.SetGCPercent(batchGrowth)
	}()
}

// untouched allocates megabytes in pieces, since Go clears, and so touches, the whole of one that borders on used memory.
func untouched(megabytes int) [][]byte {
	const each = 4
	pieces := make([][]byte, megabytes/each)
	for i := range pieces {
		pieces[i] = make([]byte, each<<20)
	}
	return pieces
}
