//go:build integration

package plan_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

var programs = flag.Uint64("programs", 1, "how many programs to mutate")

func TestAPlanShowsEachChangeOfTheCallsOnMicrosoftsEngine(t *testing.T) {
	checkMutations(t, armsim, 100, *programs)
}

// armsim leaves out reads and nested deployments.
func armsim(t *testing.T, state ojson.Object, all []deployment) [][]string {
	jobs := make([]ojson.Object, len(all))
	for i, d := range all {
		jobs[i] = ojson.Object{
			{Key: "template", Value: d.template}, {Key: "state", Value: state}, {Key: "parameters", Value: ojson.Object{{Key: "parameters", Value: d.parameters}}},
		}
	}
	calls := make([][]string, len(all))
	for i, result := range evaltest.Armsim(t, jobs...) {
		if ojson.StringAt(result, "status") != "Succeeded" {
			t.Log(ojson.Marshal(ojson.At(result, "error")))
			continue
		}
		for _, call := range ojson.ArrayAt(result, "calls") {
			if ojson.StringAt(call, "method") != "GET" && !strings.Contains(ojson.StringAt(call, "id"), "Microsoft.Resources/deployments/") {
				calls[i] = append(calls[i], ojson.Marshal(call))
			}
		}
	}
	return calls
}
