package main

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/tools/bench/workload"
	"github.com/bicepx/bicepx/semantic"
)

func compile(t testing.TB, entries []string) {
	require.NoError(t, semantic.LoadAll(t.Context(), entries, semantic.Options{NoRestore: true}, func(_ int, program *semantic.Program) {
		assert.Empty(t, program.Diagnostics())
		assert.NoError(t, emit.Template(io.Discard, program))
	}))
}

func TestWorkloadBuildsCleanly(t *testing.T) {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	entries, err := workload.Write(t.TempDir(), 2)
	require.NoError(t, err)
	compile(t, entries)
}

// BenchmarkPipeline is all of a build but writing the files.
func BenchmarkPipeline(b *testing.B) {
	b.Setenv("BICEPX_CACHE", b.TempDir())
	entries, err := workload.Write(b.TempDir(), 50)
	require.NoError(b, err)
	b.ReportAllocs()
	for b.Loop() {
		compile(b, entries)
	}
}
