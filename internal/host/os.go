package host

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/bicepx/bicepx/internal/host/source"
)

// OS is the real Host.
type OS struct{}

// ReadFile never waits for a device or a pipe.
func (o OS) ReadFile(path string, limit int) ([]byte, error) {
	file, size, err := o.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// The size bounds the read, since some of the kernel's files call themselves regular and never end.
	if size = min(size, int64(limit)); size > source.MaxSize {
		return nil, &fs.PathError{Op: "read", Path: path, Err: source.ErrTooLarge}
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, size), data); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return data, nil
}

// Open implements Host.
func (OS) Open(path string) (File, int64, error) {
	info, err := os.Stat(path) // before opening, which can itself act on a device
	switch {
	case err != nil:
		return nil, 0, err
	case info.IsDir():
		return nil, 0, &fs.PathError{Op: "read", Path: path, Err: source.ErrFolder}
	case !info.Mode().IsRegular():
		return nil, 0, &fs.PathError{Op: "read", Path: path, Err: source.ErrNotRegular}
	}
	file, err := os.OpenFile(path, os.O_RDONLY|nonBlocking, 0)
	if err != nil {
		return nil, 0, err
	}
	if info, err = file.Stat(); err != nil { // it may have been replaced meanwhile
		file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// ListFiles follows symbolic links.
func (OS) ListFiles(folder string) ([]string, error) {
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

// SameFolder implements Host.
func (OS) SameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Abs leaves the path as it is if the working directory is gone.
func (OS) Abs(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// UserFolders implements Host.
func (OS) UserFolders() (home, cache string) {
	home, _ = os.UserHomeDir()
	cache, _ = os.UserCacheDir()
	return home, cache
}

// LookupEnv implements Host.
func (OS) LookupEnv(name string) (string, bool) { return os.LookupEnv(name) }

// EnvNames implements Host.
func (OS) EnvNames() []string {
	names := os.Environ()
	for i, entry := range names {
		names[i], _, _ = strings.Cut(entry, "=")
	}
	return names
}

// Now implements Host.
func (OS) Now() time.Time { return time.Now() }
