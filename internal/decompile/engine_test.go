//go:build integration

package decompile

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// TestOnMicrosoftsEngine deploys each template, and what is built from its Bicep, with ARM's own engine.
func TestOnMicrosoftsEngine(t *testing.T) {
	path := entry(t)
	var jobs []ojson.Object
	var names []string
	var fails []bool
	add := func(name, text string, runs ...ojson.Value) {
		result, err := Template(t.Context(), text, Options{Path: path})
		require.NoError(t, err, name)
		for _, run := range runs {
			state := slices.Concat(ojson.ObjectAt(run, "state"), object("/subscriptions/"+evaltest.Subscription+"/resourceGroups/hub", object()))
			for _, template := range []ojson.Object{evaltest.Parse(t, text), rebuilt(t, result)} {
				job := object("template", template, "parameters", object("parameters", evaltest.Parameters(ojson.ObjectAt(run, "parameters"))), "state", state)
				if evaltest.Options(template).ResourceGroup == "" {
					job = job.With("scope", ojson.String("subscription"))
				}
				jobs = append(jobs, job)
			}
			names, fails = append(names, name), append(fails, ojson.At(run, "fails") != nil)
		}
	}
	for _, g := range goldens(t) {
		add(g.path, g.template(), g.runs(t)...)
	}
	for seed := range 15 {
		add("seed "+strconv.Itoa(seed), ojson.Marshal(generate(uint64(seed))), ojson.Object{})
	}
	results := evaltest.Armsim(t, jobs...)
	for i, name := range names {
		want, got := results[2*i], results[2*i+1]
		for _, result := range []ojson.Value{want, got} {
			assert.Equal(t, fails[i], ojson.StringAt(result, "status") != "Succeeded", "%s: %s", name, ojson.Marshal(ojson.At(result, "error")))
		}
		assertAlike(t, outcome{writes: evaltest.ArmsimWrites(want), outputs: ojson.ObjectAt(want, "outputs")},
			outcome{writes: evaltest.ArmsimWrites(got), outputs: ojson.ObjectAt(got, "outputs")}, name)
	}
}
