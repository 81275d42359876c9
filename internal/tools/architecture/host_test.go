package architecture

import (
	"go/ast"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// core returns the import path of every package that parsing, checking and emitting need in a browser.
func core(t *testing.T) []string {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "./parser", "./semantic", "./emit")
	list.Dir, list.Env, list.Stderr = root, append(os.Environ(), "GOOS=js", "GOARCH=wasm"), t.Output()
	output, err := list.Output()
	require.NoError(t, err)
	paths := strings.Fields(string(output))
	require.Contains(t, paths, module+"internal/workspace")
	return paths
}

func TestTheCoreNeedsNoNetworkCode(t *testing.T) {
	for _, path := range core(t) {
		for _, barred := range []string{"net/http", "crypto/tls", "os/exec", "oras.land/", "github.com/Azure", module + "internal/registry/remote"} {
			assert.False(t, strings.HasPrefix(path, barred), "the parser, checker or emitter depends on %s", path)
		}
	}
}

// A workspace can tell that a result still holds only if every input came through the host.
func TestTheCoreReachesTheWorldOnlyThroughTheHost(t *testing.T) {
	barredImports := []string{"os", "io/ioutil", "net", "math/rand", "math/rand/v2", "crypto/rand"}
	barredNames := []string{"time.Now", "time.Since", "time.Until", "time.Local", "filepath.Abs", "filepath.EvalSymlinks", "filepath.Glob", "filepath.Walk", "filepath.WalkDir"}
	for _, path := range core(t) {
		folder, ours := strings.CutPrefix(path, module)
		if !ours || strings.HasPrefix(folder, "internal/host") {
			continue
		}
		for _, file := range sourceFiles(t, folder, 0) {
			for _, spec := range file.Imports {
				assert.NotContains(t, barredImports, strings.Trim(spec.Path.Value, `"`), folder)
			}
			for node := range ast.Preorder(file) {
				if selector, ok := node.(*ast.SelectorExpr); ok {
					if from, ok := selector.X.(*ast.Ident); ok {
						name := from.Name + "." + selector.Sel.Name
						// The public functions choose the real host.
						assert.False(t, slices.Contains(barredNames, name) || name == "host.OS" && folder != "semantic", "%s uses %s", folder, name)
					}
				}
			}
		}
	}
}
