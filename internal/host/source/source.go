// Package source reads the files that a user's program is made of.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest file that is read, in bytes.
const MaxSize = 64 << 20

// What ReadFile refuses, wrapped in an fs.PathError.
var (
	ErrFolder     = error(syscall.EISDIR)
	ErrNotRegular = errors.New("it is a device, pipe or socket, not a file")
	ErrTooLarge   = errors.New("it is larger than the limit of 64 MB")
)

// Files gives the content of files by their absolute paths. It is safe for concurrent use.
type Files interface {
	ReadFile(path string) ([]byte, error)
}

// Disk is the file system.
type Disk struct{}

// ReadFile reads a regular file of at most MaxSize bytes. It never waits for a device or a pipe.
func (Disk) ReadFile(path string) ([]byte, error) { return readHead(path, MaxSize+1) }

// readHead reads up to limit bytes. A file past MaxSize is refused unless the limit lies below that.
func readHead(path string, limit int) ([]byte, error) {
	info, err := os.Stat(path) // before opening, which can itself act on a device
	if err != nil {
		return nil, err
	}
	if err := readable(info, limit); err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// The size bounds the read, since some of the kernel's files call themselves regular and never end.
	data := make([]byte, min(info.Size(), int64(limit)))
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return data, nil
}

func readable(info fs.FileInfo, limit int) error {
	switch {
	case info.IsDir():
		return ErrFolder
	case !info.Mode().IsRegular():
		return ErrNotRegular
	case min(info.Size(), int64(limit)) > MaxSize:
		return ErrTooLarge
	}
	return nil
}

// Overlay is unsaved text, by absolute path, in front of the disk.
type Overlay map[string]string

// ReadFile returns the unsaved text, or else what is on the disk.
func (o Overlay) ReadFile(path string) ([]byte, error) {
	text, unsaved := o[path]
	switch {
	case !unsaved:
		return Disk{}.ReadFile(path)
	case len(text) > MaxSize:
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return []byte(text), nil
}

// ReadText reads a file as Decode does.
func ReadText(files Files, path string) (string, error) {
	data, err := files.ReadFile(path)
	if err != nil {
		return "", err
	}
	return Decode(data), nil
}

// Decode turns UTF-8, or UTF-16 with a byte-order mark, into text without the mark. Bytes that are neither are
// kept, so that the parser can point at them.
func Decode(data []byte) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // these decoders never fail
	return text
}

// Reason says why a file could not be read or written, without repeating its path.
func Reason(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "it does not exist"
	}
	if errors.Is(err, ErrFolder) {
		return "it is a folder"
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err.Error()
	}
	return err.Error()
}

// Assets reads what the load functions name, from unsaved text or the disk.
type Assets struct{ Overlay Overlay }

// ReadFile returns the first limit bytes of a regular file.
func (a Assets) ReadFile(path string, limit int) ([]byte, error) {
	if text, unsaved := a.Overlay[path]; unsaved {
		return []byte(text[:min(len(text), limit)]), nil
	}
	return readHead(path, limit)
}

// ListFiles returns the names of the files that a folder holds on the disk, in order.
func (Assets) ListFiles(folder string) ([]string, error) {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return nil, &fs.PathError{Op: "list", Path: folder, Err: syscall.ENOTDIR}
	}
	entries, err := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		isFolder := entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := os.Stat(filepath.Join(folder, entry.Name()))
			isFolder = err == nil && info.IsDir()
		}
		if !isFolder {
			names = append(names, entry.Name())
		}
	}
	return names, err
}
