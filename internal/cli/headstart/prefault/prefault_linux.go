package prefault

import (
	"syscall"
	"unsafe"
)

const (
	populateForWriting = 23 // MADV_POPULATE_WRITE, which changes no content
	step, total        = 256 << 10, 3 << 20
)

// mark is too large for a size class, so it lies where the heap has got to.
var mark = make([]byte, 33<<10)

func init() {
	go func() {
		for at := uintptr(0); at < total; at += step {
			// An older kernel refuses, as any does past the end of what Go has mapped. Either way, the start is only slower.
			_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, uintptr(unsafe.Pointer(&mark[0]))+at, step, populateForWriting)
		}
	}()
}
