// Package host is all that compiling knows of the world: files, the environment and the clock.
package host

import (
	"io"
	"io/fs"
	"time"

	"github.com/bicepx/bicepx/internal/host/source"
)

// Host is the machine that a program is compiled on. Paths are absolute. It is safe for concurrent use.
type Host interface {
	// ReadFile returns the first limit bytes of a regular file, which are the caller's. A limit past source.MaxSize refuses a larger file.
	ReadFile(path string, limit int) ([]byte, error)
	// Open is for a regular file that is too large to read whole. It returns the size too.
	Open(path string) (File, int64, error)
	// ListFiles returns the names of the files in a folder, in order and without its folders. A file is syscall.ENOTDIR.
	ListFiles(folder string) ([]string, error)
	// SameFolder reports whether two paths lead to one folder.
	SameFolder(a, b string) bool
	// Abs resolves a path from the working directory.
	Abs(path string) string

	// UserFolders returns the user's home and the folder for their caches, each "" if there is none.
	UserFolders() (home, cache string)
	LookupEnv(name string) (string, bool)
	EnvNames() []string

	Now() time.Time
}

// File is an open file.
type File interface {
	io.ReaderAt
	io.Closer
}

// Overlay is unsaved text, by path, in front of a Host. Folders are listed as they are saved.
type Overlay struct {
	Host
	Texts map[string]string
}

// ReadFile returns the unsaved text, or else what is saved.
func (o Overlay) ReadFile(path string, limit int) ([]byte, error) {
	text, unsaved := o.Texts[path]
	if !unsaved {
		return o.Host.ReadFile(path, limit)
	}
	if text = text[:min(len(text), limit)]; len(text) > source.MaxSize {
		return nil, &fs.PathError{Op: "read", Path: path, Err: source.ErrTooLarge}
	}
	return []byte(text), nil
}
