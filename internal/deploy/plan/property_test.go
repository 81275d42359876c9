package plan_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/plan"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
)

// deployment is a template and what a parameters file gives it.
type deployment struct{ template, parameters ojson.Object }

// engine deploys each onto a state, and returns its calls in some order, or nil if it fails.
type engine func(t *testing.T, state ojson.Object, all []deployment) [][]string

func inMemory(_ *testing.T, state ojson.Object, all []deployment) [][]string {
	calls := make([][]string, len(all))
	for i, d := range all {
		cloud, options := &evaltest.Cloud{State: state}, evaltest.Options(d.template)
		options.Cloud, options.Transparent = cloud, func(ojson.Object) bool { return true }
		if _, err := eval.Deploy(d.template, d.parameters, options); err == nil {
			for _, write := range cloud.Writes {
				calls[i] = append(calls[i], write.Key+ojson.Marshal(write.Value))
			}
		}
	}
	return calls
}

func TestAPlanShowsEachChangeOfTheCalls(t *testing.T) { checkMutations(t, inMemory, 0, 2) }

// choice is a place in mutations.txtar, with its alternatives: «a¦b».
var choice = regexp.MustCompile(`«([^»]*)»`)

// checkMutations makes a program of random choices for each seed, and changes each choice of it in turn.
func checkMutations(t *testing.T, run engine, firstSeed, seeds uint64) {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	source, err := os.ReadFile("testdata/mutations.txtar")
	require.NoError(t, err)
	text, folder := strings.ReplaceAll(string(source), "~/", evaltest.Group+"/providers/"), t.TempDir()
	choices := choice.FindAllStringSubmatch(text, -1)
	var state ojson.Object
	compile := func(chosen []int) deployment {
		at, files := -1, map[string]string{}
		for _, file := range txtar.Parse([]byte(choice.ReplaceAllStringFunc(text, func(string) string {
			at++
			return strings.Split(choices[at][1], "¦")[chosen[at]]
		}))).Files {
			files[filepath.Join(folder, file.Name)] = string(file.Data)
		}
		state = evaltest.Parse(t, files[filepath.Join(folder, "state.json")])
		return deployment{evaltest.Compile(t, filepath.Join(folder, "main.bicep"), files), evaltest.Parse(t, files[filepath.Join(folder, "parameters.json")])}
	}
	differing := 0
	for seed := firstSeed; seed < firstSeed+seeds; seed++ {
		random, chosen := rand.New(rand.NewPCG(seed, 0)), make([]int, len(choices))
		count := func(at int) int { return strings.Count(choices[at][1], "¦") + 1 }
		for at := range chosen {
			chosen[at] = random.IntN(count(at))
		}
		all := []deployment{compile(chosen)}
		for at := range chosen {
			mutated := slices.Clone(chosen)
			mutated[at] = (chosen[at] + 1 + random.IntN(count(at)-1)) % count(at)
			all = append(all, compile(mutated))
		}
		calls := run(t, state, all)
		require.NotNil(t, calls[0], "seed %d fails to deploy", seed)
		scope := []snapshot.Scope{{}, {SubscriptionID: evaltest.Subscription, ResourceGroup: "rg"}}[seed%2]
		taken := func(d deployment) *snapshot.Snapshot {
			s, err := snapshot.Take(d.template, d.parameters, scope)
			require.NoError(t, err)
			return s
		}
		old := taken(all[0])
		assert.Empty(t, plan.Diff(reopened(t, old), old).Changes, "seed %d differs from itself", seed)
		assert.NotContains(t, written(t, old), "hunter2", "seed %d", seed)
		for at, mutant := range all[1:] {
			if slices.Equal(slices.Sorted(slices.Values(calls[0])), slices.Sorted(slices.Values(calls[at+1]))) {
				continue
			}
			differing++
			p := plan.Make(reopened(t, old), taken(mutant), "")
			line := 1 + strings.Count(text[:choice.FindAllStringIndex(text, -1)[at][0]], "\n")
			assert.NotEmpty(t, p.Changes, "seed %d hides a change of %s in line %d", seed, choices[at][0], line)
			assert.NotContains(t, plan.JSON(p), "hunter2")
		}
	}
	t.Logf("%d of %d mutations changed the calls", differing, int(seeds)*len(choices))
	assert.Greater(t, differing, int(seeds)*len(choices)/2)
}
