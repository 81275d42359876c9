package architecture

import (
	"go/parser"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/bicepx/bicepx/"

// layers lists the packages from the bottom up. One may import only from its own layer and those before it.
var layers = []struct {
	name     string
	packages string
}{
	{"the host", "diag version host"},
	{"ARM, which knows no Bicep", "arm"},
	{"syntax", "ast lang/messages lang/config parser syntax"},
	{"the language", "lang"},
	{"analysis", "analysis"},
	{"registries", "registry"},
	{"the workspace", "workspace"},
	{"the checker", "semantic tools/sourcetest"},
	{"output", "emit arm/eval/evaltest"},
	{"commands", "decompile deploy editor cli cmd tools"},
}

// layerOf returns the layer that lists a folder, or else the nearest folder above it, or -1.
func layerOf(folder string) int {
	for name := strings.TrimPrefix(folder, "internal/"); name != "."; name = path.Dir(name) {
		for i, layer := range layers {
			if slices.Contains(strings.Fields(layer.packages), name) {
				return i
			}
		}
	}
	return -1
}

// packages returns the folder of each package, and those of the module's packages that it imports outside its tests.
func packages(t *testing.T) map[string][]string {
	found := map[string][]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := path.Base(folder); name == "testdata" || name == "node_modules" || folder != "." && strings.HasPrefix(name, ".") {
			return fs.SkipDir
		}
		for _, file := range sourceFiles(t, folder, parser.ImportsOnly) {
			found[folder] = slices.Clip(found[folder]) // a package with no imports counts too
			for _, spec := range file.Imports {
				if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
					found[folder] = append(found[folder], imported)
				}
			}
		}
		return nil
	}))
	return found
}

func TestImportsRunOneWay(t *testing.T) {
	all := packages(t)
	require.Contains(t, all["emit"], "semantic")
	for folder, imports := range all {
		if !assert.GreaterOrEqual(t, layerOf(folder), 0, "%s is in no layer", folder) {
			continue
		}
		for _, imported := range imports {
			assert.LessOrEqual(t, layerOf(imported), layerOf(folder), "%s (%s) may not import %s", folder, layers[layerOf(folder)].name, imported)
		}
	}
}
