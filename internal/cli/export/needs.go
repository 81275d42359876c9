package export

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/registry"
)

// needs is the local files of a program. What comes from a registry stays there.
type needs struct {
	units  []unit   // the entry first
	assets []string // copied as they are
	seen   map[*model.File]bool
}

// unit is a Bicep file as it was written, or a module that was generated for one.
type unit struct {
	file  *model.File
	links []link
}

// link is a place where a unit names a file or folder.
type link struct {
	at    ast.Expr
	path  string
	fixed bool // the path cannot be changed
}

func (n *needs) paths() []string {
	paths := slices.Clone(n.assets)
	for _, u := range n.units {
		if paths = append(paths, u.file.Path); u.file.Config.Path != "" && !u.file.Config.Chosen {
			paths = append(paths, u.file.Config.Path)
		}
	}
	return paths
}

func (n *needs) addFile(file *model.File) (err error) {
	if n.seen[file] {
		return nil
	}
	n.seen[file] = true
	if file.Tree == nil {
		n.assets = append(n.assets, file.Path)
		return nil
	}
	at := len(n.units)
	n.units = append(n.units, unit{file: file})
	// addLink returns the file that a path names, unless it is in a registry.
	addLink := func(path ast.Expr, fixed bool) (string, bool) {
		text, _ := file.Constant(path)
		if text == "" || registry.IsReference(text) {
			return "", false
		}
		full := filepath.Join(filepath.Dir(file.Path), text)
		n.units[at].links = append(n.units[at].links, link{path, full, fixed})
		return full, true
	}
	for link, path := range model.Links(file.Tree.Decls...) {
		if target := file.Targets[link]; target != nil {
			if _, local := addLink(path, false); local {
				err = cmp.Or(err, n.addFile(target))
			} else if target.Tree != nil {
				err = cmp.Or(err, fmt.Errorf("%s uses a module through moduleAliasesMock, which lower cannot carry over; name it by its path", file.Path))
			}
		}
	}
	for _, decl := range file.Tree.Decls {
		ast.Inspect(decl, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Extension:
				if path, local := addLink(node.Spec, false); local {
					n.assets = append(n.assets, path)
				} else if name, ok := node.Spec.(*ast.Ident); ok {
					err = cmp.Or(err, n.addConfigured(file, name.Name))
				}
			case *ast.Call:
				if function := file.Calls[node].Function; function != nil && function.Namespace == "sys" && strings.HasPrefix(function.Name, "load") {
					isFolder := function.Name == "loadDirectoryFileInfo"
					path, _ := addLink(node.Args[0], isFolder)
					err = cmp.Or(err, n.addLoaded(path, isFolder))
				}
			}
			return true
		})
	}
	for _, name := range file.Config.ImplicitExtensions {
		err = cmp.Or(err, n.addConfigured(file, name))
	}
	if file.Lowered != nil {
		n.addGenerated(file.Lowered, n.units[at].links)
	}
	return err
}

// addGenerated adds the modules that lowering made for a file. They lie beside it, and may hold copies of its links.
func (n *needs) addGenerated(plain *model.File, links []link) {
	for _, module := range plain.Modules {
		if target := module.Target; target.Origin != nil && !n.seen[target] {
			n.seen[target], n.units = true, append(n.units, unit{target, links})
			n.addGenerated(target, links)
		}
	}
}

func (n *needs) addLoaded(path string, isFolder bool) error {
	if !isFolder {
		n.assets = append(n.assets, path)
		return nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if !entry.IsDir() {
			n.assets = append(n.assets, filepath.Join(path, entry.Name()))
		}
	}
	return err
}

// addConfigured adds the archive of an extension that the settings name by a path. They are copied as they are.
func (n *needs) addConfigured(file *model.File, name string) error {
	written := file.Config.Extensions[name]
	if written == "" || registry.IsReference(written) {
		return nil
	}
	path, root := filepath.Join(filepath.Dir(file.Config.Path), written), filepath.Dir(n.units[0].file.Path)
	if file.Config.Chosen && filepath.Dir(file.Config.Path) != root {
		return fmt.Errorf("%s names the extension %s by a path, and lower can carry that over only if it lies in %s", file.Config.Path, name, root)
	}
	if !isUnder(root, path) || !isUnder(root, file.Config.Path) {
		return fmt.Errorf("%s names the extension %s by a path, and lower can carry that over only if both lie under %s", file.Config.Path, name, root)
	}
	n.assets = append(n.assets, path)
	return nil
}
