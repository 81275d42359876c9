package registry

import (
	"math/big"
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/internal/lang/config"
)

// The files of a cache entry that a build reads.
const (
	TemplateFile = "main.json"
	TypesFile    = "types.tgz"
)

// File returns the path of a module: an ARM template or template spec in the cache, or the Bicep file of a Mock.
func (r Reference) File() string {
	if r.Kind == Mock {
		return r.mock
	}
	return filepath.Join(r.Dir, TemplateFile)
}

func artifactDir(cacheRoot string, r Reference) string {
	version := strings.Replace(r.Digest, ":", "#", 1)
	if r.Tag != "" {
		version = r.Tag + "$" + capitals(r.Tag)
	}
	return filepath.Join(cacheRoot, "br", strings.ReplaceAll(r.Registry, ":", "$"), strings.ReplaceAll(r.Repository, "/", "$"), version)
}

// capitals returns the places of a tag's capital letters as a hexadecimal bit mask, which keeps v1 and V1 apart on file
// systems that ignore case.
func capitals(tag string) string {
	var mask big.Int
	for i, r := range tag {
		if 'A' <= r && r <= 'Z' {
			mask.SetBit(&mask, i, 1)
		}
	}
	return strings.TrimPrefix(mask.Text(16), "0")
}

// Request names something to put in the module cache.
type Request struct {
	Reference Reference
	Extension bool // or else a module
	Config    *config.Config
}

// File returns the file in the cache that a build reads.
func (r Request) File() string {
	if r.Extension {
		return filepath.Join(r.Reference.Dir, TypesFile)
	}
	return r.Reference.File()
}
