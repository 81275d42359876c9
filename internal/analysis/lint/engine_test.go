//go:build integration

package lint_test

import (
	"flag"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/analysis/lint"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/inputs"
	"github.com/bicepx/bicepx/internal/deploy/plan"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

var programs = flag.Uint64("programs", 30, "how many programs to generate")

func TestASafeFixKeepsWhatMicrosoftsEngineDeploys(t *testing.T) {
	checkFixes(t, func(t *testing.T, runs []run) []string {
		jobs, outcomes := make([]ojson.Object, len(runs)), make([]string, len(runs))
		for i, r := range runs {
			jobs[i] = ojson.Object{
				{Key: "template", Value: r.template}, {Key: "state", Value: evaltest.Parse(t, foundTable)},
				{Key: "parameters", Value: ojson.Object{{Key: "parameters", Value: evaltest.Parameters(r.values)}}},
			}
		}
		for i, result := range evaltest.Armsim(t, jobs...) {
			if ojson.StringAt(result, "status") == "Succeeded" {
				outcomes[i] = ojson.Marshal(ojson.Array{evaltest.ArmsimWrites(result).Sorted(), ojson.ObjectAt(result, "outputs")})
			}
		}
		return outcomes
	}, 10_000, *programs)
}

// Each file of the folders in $SOURCES is mended in memory. What it deploys is compared with each parameter unknown.
func TestASafeFixKeepsWhatRealFilesDeploy(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("SOURCES"))
	if _, err := os.Stat(append(folders, "")[0]); err != nil {
		t.Skip("SOURCES names no folder of Bicep files")
	}
	files, err := inputs.Select(folders, "", ".bicep")
	require.NoError(t, err)
	var fixable sync.Map
	require.NoError(t, semantic.LoadAll(t.Context(), inputs.PathsOf(files), semantic.Options{NoRestore: true}, func(i int, program *semantic.Program) {
		if file := (*model.Program)(program).Entry(); file.Tree != nil && lint.Mend(file, false) != file.Tree.Source {
			fixable.Store(files[i].Path, true)
		}
	}))
	changed, evaluated := 0, 0
	for _, file := range files {
		if _, ok := fixable.Load(file.Path); !ok {
			continue
		}
		m, ok := mend(t, file.Path, map[string]string{})
		if !ok {
			continue
		}
		changed++
		assert.Equal(t, order(m.before), order(m.after), file.Path)
		var unknown ojson.Object
		for _, parameter := range ojson.ObjectAt(m.before, "parameters") {
			unknown = unknown.With(parameter.Key, ojson.Object{ojson.Text("expression", "[externalInputs('"+parameter.Key+"')]")})
		}
		before, err := snapshot.Take(m.before, unknown, snapshot.Scope{})
		after, errAfter := snapshot.Take(m.after, unknown, snapshot.Scope{})
		if assert.Equal(t, err == nil, errAfter == nil, "%s: %v, %v", file.Path, err, errAfter) && err == nil {
			evaluated++
			assert.Empty(t, plan.Text(false, plan.Diff(before, after)), file.Path)
		}
	}
	t.Logf("%d of %d files were mended, and %d of those can be evaluated", changed, len(files), evaluated)
	assert.Positive(t, evaluated)
}
