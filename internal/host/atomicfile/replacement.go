package atomicfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/bicepx/bicepx/internal/host/source"
)

// replacement is the new content of a file. It is only compared with the old content for as long as the two agree,
// since most outputs of a rebuild are unchanged and replacing a file costs more than compiling a small one.
type replacement struct {
	path      string
	info      fs.FileInfo // of the old file, or nil
	old       *os.File    // or nil
	matched   int64
	temporary *os.File // nil until the contents differ, and once it has been renamed
	inPlace   bool     // the temporary file could not be given the owner of the old one
}

var chunks = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func (r *replacement) Write(data []byte) (int, error) {
	if r.temporary == nil {
		if r.continuesWith(data) {
			r.matched += int64(len(data))
			return len(data), nil
		}
		if err := r.diverge(); err != nil {
			return 0, err
		}
	}
	return r.temporary.Write(data)
}

func (r *replacement) continuesWith(data []byte) bool {
	if r.old == nil || r.matched+int64(len(data)) > r.info.Size() {
		return false
	}
	buffer := chunks.Get().(*[64 << 10]byte)
	defer chunks.Put(buffer)
	for want := range slices.Chunk(data, len(buffer)) {
		got := buffer[:len(want)]
		if _, err := io.ReadFull(r.old, got); err != nil || !bytes.Equal(got, want) {
			return false
		}
	}
	return true
}

// diverge starts the temporary file with the part that agreed.
func (r *replacement) diverge() (err error) {
	if r.temporary, err = createIn(filepath.Dir(r.path)); err != nil {
		return err
	}
	if r.info != nil {
		r.inPlace = !takeOwner(r.temporary, r.info)
		_ = r.temporary.Chmod(r.info.Mode()) // some file systems have no permissions to keep
	}
	if r.matched > 0 {
		_, err = io.CopyN(r.temporary, io.NewSectionReader(r.old, 0, r.matched), r.matched)
	}
	return err
}

// close ends the new content.
func (r *replacement) close() error {
	defer r.old.Close() // Windows replaces no open file
	if r.temporary == nil {
		// An unchanged file still gets a new time, or make would build it for ever.
		if r.old != nil && r.matched == r.info.Size() && os.Chtimes(r.path, time.Time{}, time.Now()) == nil {
			return nil
		}
		if err := r.diverge(); err != nil {
			return err
		}
	}
	waiting.Store(r.temporary.Name(), true)
	return r.temporary.Close()
}

func (r *replacement) commit() error {
	if r.temporary == nil {
		return nil
	}
	if r.inPlace {
		return r.copyOver()
	}
	if err := os.Rename(r.temporary.Name(), r.path); err != nil {
		return err
	}
	waiting.Delete(r.temporary.Name())
	r.temporary = nil
	return nil
}

// copyOver is the only way to keep the owner of another user's file. If it fails half way, the new content stays beside it.
func (r *replacement) copyOver() error {
	name := r.temporary.Name()
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		waiting.Delete(name)
		r.temporary = nil
		return errors.New(source.Reason(err) + "; its new content is in " + name)
	}
	return nil
}

func (r *replacement) discard() {
	r.old.Close()
	if r.temporary != nil {
		r.temporary.Close()
		os.Remove(r.temporary.Name())
		waiting.Delete(r.temporary.Name())
		r.temporary = nil
	}
}

// createIn is os.CreateTemp with the permissions of an ordinary new file.
func createIn(folder string) (*os.File, error) {
	name := filepath.Join(folder, ".bicepx-"+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL | syscall.O_NONBLOCK // the last saves Go four system calls
	file, err := os.OpenFile(name, flags, 0o666)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(name, flags, 0o666)
}
