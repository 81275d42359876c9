//go:build integration

package integration

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var screenshot = flag.String("screenshot", "", "the absolute path at which TestVSCode saves a picture of the editor")

func editorWorkspace(t *testing.T) *workspace {
	w := newWorkspace(t, "")
	require.NoError(t, os.CopyFS(w.dir, os.DirFS("testdata/editors")))
	return w
}

func existing(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	require.NoError(t, err)
	require.FileExists(t, path, "make integration makes it")
	return path
}

// assertEdited checks what both editors are made to do: complete a name, rename a parameter, and build.
func assertEdited(t *testing.T, w *workspace) {
	assert.Contains(t, read(t, w.dir, "main.bicep"), "'stshop${stage}'")
	assert.Contains(t, read(t, w.dir, "dev.bicepparam"), "param stage = 'dev'")
	assert.Contains(t, read(t, w.dir, "main.json"), `"value": "[parameters('location')]"`)
}

func TestNeovim(t *testing.T) {
	_, documented, found := strings.Cut(read(t, "../../../docs/editors.md"), "```lua\n")
	require.True(t, found)
	documented, _, _ = strings.Cut(documented, "```")
	w := editorWorkspace(t)
	w.write("init.lua", documented)
	w.run("nvim", "--headless", "-n", "-u", "init.lua", "-l", existing(t, "testdata/neovim.lua"))
	assertEdited(t, w)
}

func TestVSCode(t *testing.T) {
	w := editorWorkspace(t)
	// The processes get a namespace of their own, so that none of code-server's outlives the test.
	w.run("unshare", "--pid", "--kill-child", "--mount-proc", "sh", "-c", `ip link set lo up && "$@"`, "sh",
		"node", existing(t, "../../../editors/vscode/out/test/code-server.js"), existing(t, "../../../bin/bicepx.vsix"), *screenshot)
	assertEdited(t, w)
}
