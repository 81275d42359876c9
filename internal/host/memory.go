package host

import (
	"bytes"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/bicepx/bicepx/internal/host/source"
)

// Overlay is unsaved text, by path, in front of a Host. Folders are listed as they are saved.
type Overlay struct {
	Host
	Texts map[string]string
}

// ReadFile returns the unsaved text, or else what is saved.
func (o Overlay) ReadFile(path string, limit int) ([]byte, error) {
	if text, unsaved := o.Texts[path]; unsaved {
		return head(path, text, limit)
	}
	return o.Host.ReadFile(path, limit)
}

func head(path, text string, limit int) ([]byte, error) {
	if text = text[:min(len(text), limit)]; len(text) > source.MaxSize {
		return nil, &fs.PathError{Op: "read", Path: path, Err: source.ErrTooLarge}
	}
	return []byte(text), nil
}

// Memory is a Host that touches nothing real. It has no links, its working directory is the root, and a folder exists
// if there is a file below it.
type Memory struct {
	Files map[string]string // by path
	Env   map[string]string // HOME is the user's home
	Time  time.Time
}

// ReadFile implements Host.
func (m *Memory) ReadFile(path string, limit int) ([]byte, error) {
	if text, found := m.Files[path]; found {
		return head(path, text, limit)
	}
	if _, err := m.ListFiles(path); err != nil {
		return nil, err
	}
	return nil, &fs.PathError{Op: "read", Path: path, Err: source.ErrFolder}
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

// Open implements Host.
func (m *Memory) Open(path string) (File, int64, error) {
	data, err := m.ReadFile(path, source.MaxSize+1)
	return memoryFile{bytes.NewReader(data)}, int64(len(data)), err
}

// ListFiles implements Host.
func (m *Memory) ListFiles(folder string) (names []string, err error) {
	const separator = string(filepath.Separator)
	if _, isFile := m.Files[folder]; isFile {
		return nil, &fs.PathError{Op: "list", Path: folder, Err: syscall.ENOTDIR}
	}
	err = &fs.PathError{Op: "open", Path: folder, Err: fs.ErrNotExist}
	for path := range m.Files {
		if name, below := strings.CutPrefix(path, strings.TrimSuffix(folder, separator)+separator); below {
			if err = nil; !strings.Contains(name, separator) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names, err
}

// SameFolder implements Host.
func (*Memory) SameFolder(a, b string) bool { return a == b }

// Abs implements Host.
func (*Memory) Abs(path string) string { return filepath.Join(string(filepath.Separator), path) }

// UserFolders implements Host.
func (m *Memory) UserFolders() (home, cache string) { return m.Env["HOME"], "" }

// LookupEnv implements Host.
func (m *Memory) LookupEnv(name string) (string, bool) {
	value, set := m.Env[name]
	return value, set
}

// EnvNames implements Host.
func (m *Memory) EnvNames() []string { return slices.Sorted(maps.Keys(m.Env)) }

// Now implements Host.
func (m *Memory) Now() time.Time { return m.Time }
