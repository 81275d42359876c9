//go:build integration

package emit_test

import (
	"slices"
	"testing"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestTheEngineGivesBackWhatTheSourceSays(t *testing.T) {
	trials := slices.Concat(survivals(t, 2), indirections(t), guarded(t))
	jobs := make([]ojson.Object, len(trials))
	for i, c := range trials {
		jobs[i] = ojson.Object{{Key: "template", Value: c.template}}
		if c.parameters != nil {
			jobs[i] = jobs[i].With("parameters", c.parameters)
		}
	}
	for i, result := range evaltest.Armsim(t, jobs...) {
		failure := ""
		if ojson.StringAt(result, "status") != "Succeeded" {
			failure = ojson.Marshal(ojson.At(result, "error"))
		}
		trials[i].check(t, ojson.At(result, "outputs"), failure)
	}
}
