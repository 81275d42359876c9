package semantic

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/bench/workload"
	"github.com/bicepx/bicepx/internal/bodies"
	"github.com/bicepx/bicepx/internal/catalog"
	"github.com/bicepx/bicepx/internal/config"
	"github.com/bicepx/bicepx/internal/model"
	"github.com/bicepx/bicepx/parser"
)

func BenchmarkCheck(b *testing.B) {
	entries, err := workload.Write(b.TempDir(), 1)
	require.NoError(b, err)
	text, err := os.ReadFile(filepath.Join(filepath.Dir(entries[0]), "machines.bicep"))
	require.NoError(b, err)
	tree, _ := parser.Parse("machines.bicep", string(text))
	env := checkEnv{azure: catalog.Embedded(), bodies: &bodies.Cache{}}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		check(&model.File{Tree: tree, Config: config.Default()}, env)
	}
}
