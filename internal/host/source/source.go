// Package source reads the files that a user's program is made of.
package source

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest file that is read, in bytes.
const MaxSize = 64 << 20

// What Read refuses, wrapped in an fs.PathError.
var (
	ErrFolder     = error(syscall.EISDIR)
	ErrNotRegular = errors.New("it is a device, pipe or socket, not a file")
	ErrTooLarge   = errors.New("it is larger than the limit of 64 MB")
)

// Files is the part of a host.Host that reads files.
type Files interface {
	ReadFile(path string, limit int) ([]byte, error)
}

// Read returns a whole file of at most MaxSize bytes.
func Read(files Files, path string) ([]byte, error) { return files.ReadFile(path, MaxSize+1) }

// ReadText reads a file as Decode does.
func ReadText(files Files, path string) (string, error) {
	data, err := Read(files, path)
	if err != nil {
		return "", err
	}
	return decode(unsafe.String(unsafe.SliceData(data), len(data))), nil // nothing else has the data, so it needs no copy
}

// Decode turns UTF-8, or UTF-16 with a byte-order mark, into text without the mark. Bytes that are neither are
// kept, so that the parser can point at them.
func Decode(data []byte) string { return decode(string(data)) }

func decode(data string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), data) // these decoders never fail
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
