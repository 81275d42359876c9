//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// takeOwner has nothing to do where a new file inherits its rights from its folder.
func takeOwner(*os.File, fs.FileInfo) bool { return true }
