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
	"strings"
	"sync"
	"syscall"

	"github.com/bicepx/bicepx/internal/host/source"
)

var (
	// writing is held for reading while a file is being written or renamed.
	writing sync.RWMutex
	// waiting has the names of the temporary files that are staged.
	waiting sync.Map
)

// Halt waits for the writes under way, removes what is staged, and blocks all later writes. A process calls it before it
// exits on a signal.
func Halt() {
	writing.Lock()
	for name := range waiting.Range {
		os.Remove(name.(string))
	}
}

// WriteFile is Write for content that is at hand.
func WriteFile(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write gives path the content that fill writes, unbuffered. It creates missing folders, follows a symbolic link unless
// that leaves its repository, and keeps the owner and mode of the file that it replaces. On an error the file is as it was.
func Write(path string, fill func(io.Writer) error) error {
	staged, err := Stage(path, fill)
	if err != nil {
		return err
	}
	return staged.Commit()
}

// Staged is the new content of a file, which lies beside it until Commit or Discard.
type Staged struct {
	path string
	*replacement
}

// Stage is the first half of Write. What is no regular file, such as /dev/stdout, is written at once.
func Stage(path string, fill func(io.Writer) error) (Staged, error) {
	r, err := stage(path, fill)
	if err != nil {
		return Staged{}, &Error{path, err}
	}
	return Staged{path, r}, nil
}

// Overwrites reports whether Commit would replace other content.
func (s Staged) Overwrites() bool { return s.info != nil && s.temporary != nil }

// Commit is the second half of Write.
func (s Staged) Commit() error {
	writing.RLock()
	defer writing.RUnlock()
	return s.finish()
}

func (s Staged) finish() error {
	defer s.discard()
	if err := s.commit(); err != nil {
		return &Error{s.path, err}
	}
	return nil
}

// Discard leaves the file as it is. Once it or Commit has been called, neither does anything.
func (s Staged) Discard() { s.discard() }

// Error is a failure to write a file.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string {
	return fmt.Sprintf("cannot write %s: %s", e.Path, source.Reason(e.Err))
}
func (e *Error) Unwrap() error { return e.Err }

func stage(path string, fill func(io.Writer) error) (*replacement, error) {
	old, err := os.Lstat(path)
	if err == nil && old.Mode()&fs.ModeSymlink != 0 {
		if old, err = os.Stat(path); err == nil && old.Mode().IsRegular() {
			path, err = follow(path)
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return prepare(path, nil, fill)
	case err != nil:
		return nil, err
	case old.IsDir():
		return nil, source.ErrFolder
	case !old.Mode().IsRegular():
		return &replacement{}, stream(path, fill)
	}
	return prepare(path, old, fill)
}

var errLinkLeaves = errors.New("it is a link that leads out of its repository; remove it, or name the file that it leads to")

// follow resolves a link. One that came with a cloned repository must not choose which of the user's files is replaced.
func follow(link string) (string, error) {
	link, err := filepath.Abs(link)
	if err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return "", err
	}
	root, err := filepath.EvalSymlinks(filepath.Dir(link))
	for ; err == nil && root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, missing := os.Lstat(filepath.Join(root, ".git")); missing == nil {
			below, err := filepath.Rel(root, target)
			if first, _, _ := strings.Cut(below, string(filepath.Separator)); err != nil || first == ".." || strings.EqualFold(first, ".git") {
				return "", errLinkLeaves
			}
			break
		}
	}
	return target, err
}

// stream writes to something like /dev/stdout, which must not be replaced. A pipe with no reader fails at once.
func stream(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

func prepare(path string, old fs.FileInfo, fill func(io.Writer) error) (ready *replacement, err error) {
	writing.RLock()
	defer writing.RUnlock()
	r := &replacement{path: path, info: old}
	defer func() { // on a panic too
		if ready == nil {
			r.discard()
		}
	}()
	if old != nil {
		r.old, _ = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // one that cannot be read counts as different
	}
	if err := fill(r); err != nil {
		return nil, err
	}
	if err := r.close(); err != nil {
		return nil, err
	}
	return r, nil
}
