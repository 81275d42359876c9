// Package atomicfile replaces a file whole or not at all. It does not sync: what it writes can be built again, and a
// sync costs more than compiling the file.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/bicepx/bicepx/internal/host/source"
)

// writing is held for reading while a temporary file exists.
var writing sync.RWMutex

// Halt waits for the writes under way and blocks all later ones. A process calls it before it exits on a signal.
func Halt() { writing.Lock() }

// WriteFile is Write for content that is at hand.
func WriteFile(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write gives path the content that fill writes, unbuffered. It creates missing folders, follows a symbolic link and
// keeps the permissions of the file that it replaces. On an error the file is as it was.
func Write(path string, fill func(io.Writer) error) error {
	if err := write(path, fill); err != nil {
		return &Error{path, err}
	}
	return nil
}

// Error is a failure to write a file.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string {
	return fmt.Sprintf("cannot write %s: %s", e.Path, source.Reason(e.Err))
}
func (e *Error) Unwrap() error { return e.Err }

func write(path string, fill func(io.Writer) error) error {
	old, err := os.Lstat(path)
	if err == nil && old.Mode()&fs.ModeSymlink != 0 {
		if old, err = os.Stat(path); err == nil && old.Mode().IsRegular() {
			path, err = filepath.EvalSymlinks(path)
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replace(path, nil, fill)
	case err != nil:
		return err
	case old.IsDir():
		return source.ErrFolder
	case !old.Mode().IsRegular():
		return stream(path, fill)
	}
	return replace(path, old, fill)
}

// stream writes to something like /dev/stdout, which must not be replaced. A pipe with no reader fails at once.
func stream(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

func replace(path string, old fs.FileInfo, fill func(io.Writer) error) error {
	writing.RLock()
	defer writing.RUnlock()
	r := &replacement{path: path, info: old}
	defer r.discard() // on a panic too
	if old != nil {
		r.old, _ = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // one that cannot be read counts as different
	}
	if err := fill(r); err != nil {
		return err
	}
	return r.commit()
}
