package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayCollection lets the heap reach 80 MB before the first garbage collection, so that most runs need none. After
// that it grows in step with what is alive.
func delayCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const first, later = 2000, 150 // percent; the first goal is that share of 4 MB
	debug.SetGCPercent(first)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, later)
}
