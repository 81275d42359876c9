package config

import (
	"errors"
	"io/fs"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/bicepx/bicepx/internal/host/source"
)

// Finder finds the configuration of files, and reads each folder's once. It is safe for concurrent use.
type Finder struct {
	files   source.Files
	folders sync.Map // a folder's path to a func() *Config
}

// NewFinder returns a Finder that reads from files.
func NewFinder(files source.Files) *Finder { return &Finder{files: files} }

// For returns the nearest configuration of a file, given by its absolute path. See Config.Problem.
func (f *Finder) For(path string) *Config { return f.in(filepath.Dir(path)) }

func (f *Finder) in(folder string) *Config {
	find, known := f.folders.Load(folder)
	if !known {
		find, _ = f.folders.LoadOrStore(folder, sync.OnceValue(func() *Config { return f.search(folder) }))
	}
	return find.(func() *Config)()
}

func (f *Finder) search(folder string) *Config {
	path := filepath.Join(folder, "bicepconfig.json")
	text, err := source.ReadText(f.files, path)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, source.ErrFolder) && !errors.Is(err, syscall.ENOTDIR) {
		return load(f.files, path, text, err)
	}
	if parent := filepath.Dir(folder); parent != folder {
		return f.in(parent)
	}
	return Default()
}
