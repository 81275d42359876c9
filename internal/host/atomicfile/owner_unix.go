//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// takeOwner gives a new file the user and group of an old one, and reports whether it has them now.
func takeOwner(file *os.File, old fs.FileInfo) bool {
	want, ok := old.Sys().(*syscall.Stat_t)
	if !ok || file.Chown(int(want.Uid), int(want.Gid)) == nil {
		return true
	}
	info, err := file.Stat()
	if err != nil {
		return false
	}
	got := info.Sys().(*syscall.Stat_t)
	return got.Uid == want.Uid && got.Gid == want.Gid
}
