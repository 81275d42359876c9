package workspace_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

// batch returns entries that share one module and have another of their own.
func batch(count int) (files map[string]string, paths []string) {
	files = map[string]string{"shared.bicep": "output answer int = 42"}
	for i := range count {
		entry, own := fmt.Sprintf("entry%d.bicep", i), fmt.Sprintf("own%d.bicep", i)
		files[own] = "output answer int = 1"
		files[entry] = "module a 'shared.bicep' = {}\nmodule b '" + own + "' = {}"
		paths = append(paths, at(entry))
	}
	return files, paths
}

func TestABatchFinishesAnEntryBeforeItBeginsTheNext(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	files, paths := batch(2)
	f := newFixture(t, files)
	var kept []*model.Program
	require.NoError(t, f.Setup().LoadAll(t.Context(), paths, func(_ int, program *model.Program) { kept = append(kept, program) }))
	require.Equal(t, []string{"shared.bicep", "own0.bicep", "entry0.bicep", "own1.bicep", "entry1.bicep"}, f.checked)
	require.Len(t, kept, 2)
}

func TestASharedFileThatWasCollectedIsLoadedOnceMore(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	files, paths := batch(6)
	for _, between := range []string{"entry1.bicep", "entry3.bicep"} {
		files[between] = "output answer int = 42"
	}
	paths = append(paths, at("shared.bicep"))
	f := newFixture(t, files)
	ready := make([]int, len(paths))
	require.NoError(t, f.Setup().LoadAll(t.Context(), paths, func(i int, program *model.Program) {
		var template strings.Builder
		require.NoError(t, emit.Template(&template, (*semantic.Program)(program)))
		require.Contains(t, template.String(), `"value": 42`)
		ready[i]++
		runtime.GC()
	}))
	require.Equal(t, []int{1, 1, 1, 1, 1, 1, 1}, ready)
	require.Equal(t, 2, strings.Count(strings.Join(f.checked, " "), "shared.bicep"))
}
