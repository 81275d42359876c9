package heap

import "syscall"

// adviseHugePages has the kernel fill memory 2 MB at a time, which costs far less than 512 faults.
func adviseHugePages(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // a kernel without them is only slower
}
