package catalog

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/bicepx/bicepx/internal/host/source"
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
func UpdatedPath() (string, error) {
	folder := os.Getenv("BICEPX_CACHE")
	if folder == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		folder = filepath.Join(userCache, "bicepx")
	}
	return filepath.Join(folder, "azure.types"), nil
}

// Open returns the user's updated catalog of Azure's types, or else the built-in one. It reads a page or two, and the
// rest on demand. A file stays open until the Catalog is unreachable.
func Open() (*Catalog, error) {
	if path, err := UpdatedPath(); err == nil {
		c, err := openPath(path)
		if err == nil {
			return c, nil
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return nil, unusable(path, err)
		}
	}
	return Embedded(), nil
}

func openPath(path string) (*Catalog, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, source.ErrNotRegular
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	c := &Catalog{Path: path}
	if info, err = file.Stat(); err == nil { // an update may have replaced it meanwhile
		err = c.readRoot(c.openFile(file, info.Size()))
	}
	if err != nil {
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
	for number := range c.pages {
		c.page(number)
	}
	return c.Err()
}
