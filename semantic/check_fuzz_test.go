package semantic_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/semantic"
)

// FuzzCheck holds that no text is an internal fault, and that a text without errors gives a template.
func FuzzCheck(f *testing.F) {
	f.Setenv("BICEPX_CACHE", f.TempDir())
	own, _ := filepath.Glob("testdata/check/*.txtar")
	golden, _ := filepath.Glob("../testdata/*/*.txtar")
	for _, path := range append(own, golden...) {
		archive, err := txtar.ParseFile(path)
		require.NoError(f, err)
		for _, file := range archive.Files {
			if strings.HasSuffix(file.Name, ".bicep") && len(file.Data) < 4096 {
				f.Add(string(file.Data))
			}
		}
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "../") {
			t.Skip("it could read files outside the test's folder")
		}
		path := filepath.Join(root, "main.bicep")
		program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: map[string]string{
			path:                               text,
			filepath.Join(root, "child.bicep"): "param colour string\noutput total int = length(colour)\n@export()\ntype size = 1 | 2\n",
		}})
		require.NoError(t, err)
		diagnostics := append(program.Diagnostics(), emit.Check(program)...)
		for _, d := range diagnostics {
			require.NotEqual(t, messages.InternalFault.Code, d.Code, d.Message)
		}
		if !messages.HasError(diagnostics) {
			var template strings.Builder
			require.NoError(t, emit.Template(&template, program))
			require.True(t, json.Valid([]byte(template.String())))
		}
	})
}
