package semantic

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/bench/workload"
	"github.com/bicepx/bicepx/internal/workspace"
	"github.com/bicepx/bicepx/parser"
)

func BenchmarkCheck(b *testing.B) {
	entries, err := workload.Write(b.TempDir(), 1)
	require.NoError(b, err)
	text, err := os.ReadFile(filepath.Join(filepath.Dir(entries[0]), "machines.bicep"))
	require.NoError(b, err)
	tree, _ := parser.Parse("machines.bicep", string(text))
	env := workspace.Env{Azure: catalog.Embedded(), Bodies: &bodies.Cache{}}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		check(&model.File{Tree: tree, Config: config.Default()}, env)
	}
}
