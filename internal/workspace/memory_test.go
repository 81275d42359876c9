package workspace_test

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/bicepx/bicepx/internal/host"
)

// memory is a host that touches nothing real. It has no links and no updated catalog.
type memory struct {
	Files map[string]string // by path
	Env   map[string]string // HOME is the user's home
	Time  time.Time
}

func (m *memory) ReadFile(path string, limit int) ([]byte, error) {
	text, found := m.Files[path]
	if !found {
		return nil, fs.ErrNotExist
	}
	return []byte(text[:min(len(text), limit)]), nil
}

func (m *memory) ListFiles(folder string) (names []string, err error) {
	for _, path := range slices.Sorted(maps.Keys(m.Files)) {
		if filepath.Dir(path) == folder {
			names = append(names, filepath.Base(path))
		}
	}
	if names == nil {
		return nil, fs.ErrNotExist
	}
	return names, nil
}

func (m *memory) LookupEnv(name string) (string, bool) {
	value, set := m.Env[name]
	return value, set
}

func (*memory) Open(string) (host.File, int64, error) { return nil, 0, fs.ErrNotExist }
func (*memory) SameFolder(a, b string) bool           { return a == b }
func (*memory) Abs(path string) string                { return filepath.Join(string(filepath.Separator), path) }
func (m *memory) UserFolders() (home, cache string)   { return m.Env["HOME"], "" }
func (m *memory) EnvNames() []string                  { return slices.Sorted(maps.Keys(m.Env)) }
func (m *memory) Now() time.Time                      { return m.Time }
