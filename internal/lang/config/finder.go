package config

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
)

// FileName is the name of the configuration that applies to the files in and below its folder.
const FileName = "bicepconfig.json"

// Finder finds the configuration of files, and reads each folder's once. It is safe for concurrent use.
type Finder struct {
	host    host.Host
	folders sync.Map       // a folder's path to a func() *Config
	chosen  func() *Config // nil unless one applies to every file
}

// NewFinder returns a Finder that reads from a host.
func NewFinder(h host.Host) *Finder { return &Finder{host: h} }

// Choose makes the file at path, unless that is empty, take the place of every bicepconfig.json. It returns f.
func (f *Finder) Choose(path string) *Finder {
	if path != "" {
		f.chosen = sync.OnceValue(func() *Config {
			path := f.host.Abs(path)
			text, err := source.ReadText(f.host, path)
			c := f.placeCache(load(f.host, path, text, err).checkCloud(f.host))
			c.Chosen = true
			return c
		})
	}
	return f
}

// For returns the configuration of a file, given by its absolute path: the chosen one, or the nearest. See Config.Problem.
func (f *Finder) For(path string) *Config {
	if f.chosen != nil {
		return f.chosen()
	}
	return f.in(filepath.Dir(path))
}

func (f *Finder) in(folder string) *Config {
	find, known := f.folders.Load(folder)
	if !known {
		find, _ = f.folders.LoadOrStore(folder, sync.OnceValue(func() *Config { return f.search(folder) }))
	}
	return find.(func() *Config)()
}

func (f *Finder) search(folder string) *Config {
	path := filepath.Join(folder, FileName)
	text, err := source.ReadText(f.host, path)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, source.ErrFolder) && !errors.Is(err, syscall.ENOTDIR) {
		return f.placeCache(load(f.host, path, text, err).checkCloud(f.host))
	}
	if parent := filepath.Dir(folder); parent != folder {
		return f.in(parent)
	}
	return f.placeCache(Default())
}

// DependsOn reports whether a change to path, which need not exist, can change this configuration of a file.
func (c *Config) DependsOn(file, path string) bool {
	folder := strings.TrimSuffix(path, FileName)
	return path == c.Path || slices.Contains(c.extended, path) ||
		filepath.Base(path) == FileName && strings.HasPrefix(file, folder) && len(path) >= len(c.Path)
}

// placeCache resolves ~, and a relative path from the working directory, as Microsoft's compiler does.
func (f *Finder) placeCache(c *Config) *Config {
	path := cmp.Or(strings.TrimSpace(c.CacheRootDirectory), "~/.bicep")
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
		if home, _ := f.host.UserFolders(); home != "" {
			path = filepath.Join(home, strings.TrimLeft(rest, `/\`))
		}
	}
	c.CacheRootDirectory = f.host.Abs(path)
	return c
}
