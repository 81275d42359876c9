package catalog

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Both are generated from Microsoft's packages, under the MIT licence: see the README beside them.
var (
	//go:embed data/azure.types
	azureData string
	//go:embed data/kubernetes.types
	kubernetesData string
)

// UpdatedPath returns where the user's own catalog is kept.
func UpdatedPath(h host.Host) (string, error) {
	folder, _ := h.LookupEnv("BICEPX_CACHE")
	if folder == "" {
		_, userCache := h.UserFolders()
		if userCache == "" {
			return "", errors.New("there is no folder for caches; set BICEPX_CACHE to one")
		}
		folder = filepath.Join(userCache, "bicepx")
	}
	return filepath.Join(folder, "azure.types"), nil
}

// Open returns the newer of the user's catalog of Azure's types and the built-in one, with the other behind it. It reads
// a page or two, and the rest on demand. A file stays open until the Catalog is unreachable.
func Open(h host.Host) (*Catalog, error) {
	if path, err := UpdatedPath(h); err == nil {
		c, err := openPath(h, path)
		if err == nil {
			return stacked(c, mustRead(azureData)), nil
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return nil, unusable(path, err)
		}
	}
	return Embedded(), nil
}

// stacked puts the newer catalog in front. Many weeks can share one newest date, so the count of versions decides next.
func stacked(updated, builtIn *Catalog) *Catalog {
	if cmp.Or(cmp.Compare(updated.Newest, builtIn.Newest), cmp.Compare(updated.VersionCount, builtIn.VersionCount)) < 0 {
		builtIn.older = updated
		return builtIn
	}
	updated.older = builtIn
	return updated
}

// Older returns the catalog that answers for the versions that this one lacks, or nil.
func (c *Catalog) Older() *Catalog { return c.older }

// updated returns the user's catalog, or the built-in one if there is no other.
func (c *Catalog) updated() *Catalog {
	if c.older != nil && c.Path == "" {
		return c.older
	}
	return c
}

// Reopen is Open, but returns last, with all that it has decoded, if that holds the same. It may be nil.
func Reopen(h host.Host, last *Catalog) (*Catalog, error) {
	c, err := Open(h)
	if err != nil || last == nil || last.Err() != nil {
		return c, err
	}
	now, was := c.updated(), last.updated()
	if now.Path != was.Path || !slices.Equal(now.checksums, was.checksums) {
		return c, nil
	}
	if file, isOpen := now.file.(host.File); isOpen {
		file.Close()
	}
	return last, nil
}

func openPath(h host.Host, path string) (*Catalog, error) {
	file, size, err := h.Open(path)
	if err != nil {
		return nil, err
	}
	c := &Catalog{Path: path}
	if err := c.readRoot(c.openFile(file, size)); err != nil {
		file.Close()
		return nil, err
	}
	return c, nil
}

func fromText(data string) (*Catalog, error) {
	c := &Catalog{}
	return c, c.readRoot(c.openText(data))
}

func mustRead(data string) *Catalog {
	c, err := fromText(data)
	if err != nil {
		panic("a built-in catalog must be generated again: " + err.Error())
	}
	return c
}

var (
	embedded   = sync.OnceValue(func() *Catalog { return mustRead(azureData) })
	kubernetes = sync.OnceValue(func() *Catalog { return mustRead(kubernetesData) })
)

// Embedded returns the built-in catalog of Azure's types.
func Embedded() *Catalog { return embedded() }

// Kubernetes returns the built-in kubernetes extension.
func Kubernetes() *types.Extension { return kubernetes().extension }

// Verify reads the whole catalog, and returns Err.
func (c *Catalog) Verify() error {
	file := c.updated()
	for number := range file.pages {
		file.page(number)
	}
	return c.Err()
}
