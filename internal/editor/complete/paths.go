package complete

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/describe"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// quoted offers a whole string. If it is unfinished, the cursor stays inside.
func (c *completer) quoted(item Item, text string, unfinished bool) {
	item.Text, item.Filter = spelling.Quote(text), text
	if strings.HasPrefix(c.Tree.Text(c.span), "'") {
		item.Filter = item.Text
	}
	if unfinished {
		item.Text = "'" + spelling.Escape(text) + Stop + "'"
	}
	c.add(item)
}

// paths offers the files and published modules that a declaration or arm can name.
func (c *completer) paths(decl ast.Node, typed string) {
	if _, extends := decl.(*ast.Extends); extends {
		c.localPaths(typed, func(name string) bool { return strings.EqualFold(filepath.Ext(name), ".bicepparam") })
		return
	}
	if _, using := decl.(*ast.Using); using && !strings.HasPrefix(c.Tree.Text(c.span), "'") {
		c.keywords("none")
	}
	if registry.IsReference(typed) {
		c.cachedModules(typed)
		return
	}
	c.localPaths(typed, isTemplate)
	schemes := []string{"br:", "ts:", "ts/"}
	for _, alias := range slices.Sorted(maps.Keys(c.Config.ModuleAliases.Registries)) {
		schemes = append(schemes, "br/"+alias+":")
	}
	for _, alias := range slices.Sorted(maps.Keys(c.Config.ModuleAliases.TemplateSpecs)) {
		schemes = append(schemes, "ts/"+alias+":")
	}
	for _, scheme := range schemes {
		if strings.HasPrefix(scheme, typed) {
			c.quoted(Item{Label: scheme, Kind: Namespace}, scheme, true)
		}
	}
}

func isTemplate(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{".bicep", ".json", ".jsonc", ".arm"}, filepath.Ext(name)) &&
		name != "bicepconfig.json" && !strings.HasSuffix(name, "parameters.json")
}

// localPaths offers what lies in the folder that has been typed so far.
func (c *completer) localPaths(typed string, wanted func(name string) bool) {
	prefix := typed[:strings.LastIndexByte(typed, '/')+1]
	folder := filepath.Join(filepath.Dir(c.Path), prefix)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return
	}
	for _, entry := range entries {
		name, isFolder := entry.Name(), entry.IsDir()
		if entry.Type()&os.ModeSymlink != 0 {
			info, err := os.Stat(filepath.Join(folder, name))
			isFolder = err == nil && info.IsDir()
		}
		switch {
		case isFolder && name != ".git":
			c.quoted(Item{Label: name + "/", Kind: Folder}, prefix+name+"/", true)
		case !isFolder && wanted(name) && filepath.Join(folder, name) != c.Path:
			c.quoted(Item{Label: name, Kind: File}, prefix+name, false)
		}
	}
	c.quoted(Item{Label: "../", Kind: Folder}, prefix+"../", true)
}

// cachedModules offers the modules in the cache, and after a module's colon its versions. It never asks a registry.
func (c *completer) cachedModules(typed string) {
	scheme, rest, _ := strings.Cut(typed, ":")
	prefix := ""
	if name, aliased := strings.CutPrefix(scheme, "br/"); aliased {
		alias := c.Config.ModuleAliases.Registries[name]
		prefix = strings.TrimSuffix(alias.Registry+"/"+alias.ModulePath, "/") + "/"
	} else if scheme != "br" {
		return
	}
	for _, module := range listCache(c.Config.CacheRootDirectory) {
		path, below := strings.CutPrefix(module.repository, prefix)
		if !below {
			continue
		}
		slices.SortFunc(module.tags, func(a, b string) int { return semver.Compare("v"+b, "v"+a) })
		if strings.HasPrefix(rest, path+":") {
			c.items = nil
			for _, tag := range module.tags {
				c.quoted(Item{Label: tag, Kind: Value}, scheme+":"+path+":"+tag, false)
			}
			return
		}
		c.quoted(Item{Label: path, Kind: Module, Doc: describe.Doc{Code: module.tags[0]}}, scheme+":"+path+":"+module.tags[0], false)
	}
}

// resourceTypes offers types, each with its newest stable API version, and after @ the versions of one. A resource
// that is nested gets the children of its container.
func (c *completer) resourceTypes(resource *model.Symbol, typed string) {
	parent := ""
	if resource != nil && resource.Container() != nil {
		container := resource.Container().Block.Type
		if container == nil {
			return
		}
		parent = container.Name.Type + "/"
	}
	written, _, versioned := strings.Cut(typed, "@")
	qualifier := written[:strings.IndexByte(written, ':')+1]
	for _, provider := range c.catalogs() {
		if versioned {
			for _, version := range slices.Backward(provider.Versions(parent + written[len(qualifier):])) {
				c.quoted(Item{Label: version, Kind: Value}, written+"@"+version, false)
			}
			continue
		}
		for _, name := range provider.Types() {
			if len(name) <= len(parent) || !strings.EqualFold(name[:len(parent)], parent) {
				continue
			}
			if child := name[len(parent):]; parent == "" {
				c.quoted(Item{Label: name, Kind: Type}, qualifier+types.ResourceName{Type: name, Version: newest(provider.Versions(name))}.String(), false)
			} else if !strings.Contains(child, "/") {
				c.quoted(Item{Label: child, Kind: Type}, child, false)
			}
		}
	}
}

// newest returns the last stable version, or else the last.
func newest(versions []string) string {
	for _, version := range slices.Backward(versions) {
		if len(version) <= len("2000-01-01") {
			return version
		}
	}
	return slices.Max(append(versions, ""))
}

func (c *completer) catalogs() (all []*catalog.Catalog) {
	var azure *catalog.Catalog
	if azure, c.err = c.azure(); c.err == nil {
		all = append(all, azure)
	}
	add := func(extension *types.Extension) {
		if extension == nil {
			return
		}
		if provider, ok := extension.Provider.(*catalog.Catalog); ok {
			all = append(all, provider)
		}
	}
	for _, decl := range c.Tree.Decls {
		if extension, ok := decl.(*ast.Extension); ok {
			add(c.Extensions[extension])
		}
	}
	for _, implicit := range c.ImplicitExtensions {
		add(implicit.Types)
	}
	return all
}
