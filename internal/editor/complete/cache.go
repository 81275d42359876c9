package complete

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/internal/registry"
)

// cachedModule is a module of which the cache has at least one tag.
type cachedModule struct {
	repository string // with its registry
	tags       []string
}

// listCache reads the module cache, where $ stands for the colon of a port and for a slash, and ends a tag.
func listCache(root string) (modules []cachedModule) {
	names := func(path ...string) (names []string) {
		entries, _ := os.ReadDir(filepath.Join(path...)) // an empty cache has no folders
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}
	for _, host := range names(root, "br") {
		for _, repository := range names(root, "br", host) {
			module := cachedModule{repository: strings.ReplaceAll(host, "$", ":") + "/" + strings.ReplaceAll(repository, "$", "/")}
			for _, version := range names(root, "br", host, repository) {
				_, err := os.Stat(filepath.Join(root, "br", host, repository, version, registry.TemplateFile))
				if tag, _, tagged := strings.Cut(version, "$"); tagged && err == nil {
					module.tags = append(module.tags, tag)
				}
			}
			if module.tags != nil {
				modules = append(modules, module)
			}
		}
	}
	return modules
}
