package validate_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/validate"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const table = "'Microsoft.Network/routeTables@2023-11-01'"

// Each line of testdata has the errors that its ERROR comment lists, and no others. So do the three warnings.
func TestDiagnostics(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			for _, file := range archive.Files {
				require.False(t, !strings.HasPrefix(file.Name, "main") && bytes.Contains(file.Data, []byte("// ERROR")), "%s is not loaded", file.Name)
			}
			for _, file := range sourcetest.Load(t, archive) {
				got := map[int][]string{}
				for _, d := range file.Diagnostics {
					if line := d.Start.Line; d.Severity == diag.Error || d.Code == "BCP179" {
						if got[line] == nil {
							got[line] = []string{"ERROR"}
						}
						got[line] = append(got[line], d.Code)
					}
				}
				assert.Equal(t, sourcetest.Marks(file, "ERROR"), got, file.Path)
			}
		})
	}
}

// Without memory of each variable, this would take 2^60 steps.
func TestDiamondsOfVariables(t *testing.T) {
	source := "resource first " + table + " = { name: 'a' }\nvar v0 = first.id\n"
	for i := range 60 {
		source += fmt.Sprintf("var v%d = guid(v%d, v%d)\n", i+1, i, i)
	}
	file := sourcetest.Check(t, source+"resource last "+table+" = { name: v60, dependsOn: [first] }\n")
	require.Len(t, file.Diagnostics, 1)
	assert.Equal(t, "no-unnecessary-dependson", file.Diagnostics[0].Code)
}

func BenchmarkFile(b *testing.B) {
	file := sourcetest.Check(b, sourcetest.Chain(200))
	b.ReportAllocs()
	for b.Loop() {
		validate.File(file)
	}
}
