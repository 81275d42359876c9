// Package atomicfile replaces a file whole or not at all. It does not sync: what it writes can be built again, and a
// sync costs more than compiling the file.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"

	"github.com/bicepx/bicepx/internal/source"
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

func replace(path string, old fs.FileInfo, fill func(io.Writer) error) (err error) {
	writing.RLock()
	defer writing.RUnlock()
	file, err := createIn(filepath.Dir(path))
	if err != nil {
		return err
	}
	renamed := false
	defer func() { // on a panic too
		if !renamed {
			file.Close()
			os.Remove(file.Name())
		}
	}()
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if err := fill(file); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	err = os.Rename(file.Name(), path)
	renamed = err == nil
	return err
}

// createIn is os.CreateTemp with the permissions of an ordinary new file.
func createIn(folder string) (*os.File, error) {
	name := filepath.Join(folder, ".bicepx-"+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file, err := os.OpenFile(name, flags, 0o666)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(name, flags, 0o666)
}
