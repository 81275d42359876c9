//go:build integration

package eval_test

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

var (
	expressionCount = flag.Int("expressions", 6000, "how many different expressions to compare with armsim")
	seed            = flag.Uint64("seed", 1, "the seed of the expressions")
)

func TestExpressionsAgreeWithArmsim(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	var jobs []ojson.Object
	for seen := map[string]bool{}; len(jobs) < *expressionCount; {
		source := "[" + generate(random, "SSSIBAOV"[random.IntN(8)], 1+random.IntN(3)) + "]"
		scope := []string{"resourceGroup", "resourceGroup", "subscription", "managementGroup", "tenant"}[random.IntN(5)]
		if !seen[source] {
			seen[source] = true
			jobs = append(jobs, ojson.Object{{Key: "expr", Value: ojson.String(source)}, {Key: "scope", Value: ojson.String(scope)}})
		}
	}
	values, failures := 0, 0
	succeeded, call := map[string]bool{}, regexp.MustCompile(`(\w+)\(`)
	for i, result := range evaltest.Armsim(t, jobs...) {
		source, scope := ojson.StringAt(jobs[i], "expr"), ojson.StringAt(jobs[i], "scope")
		got, err := evaluate(source, scope)
		switch want := ojson.At(result, "value"); {
		case ojson.StringAt(result, "status") != "Succeeded" && err != nil:
			failures++
		case want == nil:
			t.Errorf("%s in a %s\n  ours %s\n  theirs %.200s", source, scope, ojson.Marshal(got), ojson.StringAt(result, "error", "message"))
		case err != nil || !sameInOrder(got, want):
			t.Errorf("%s in a %s\n  ours %s %v\n  theirs %s", source, scope, ojson.Marshal(got), err, ojson.Marshal(want))
		default:
			values++
			for _, match := range call.FindAllStringSubmatch(source, -1) {
				succeeded[match[1]] = true
			}
		}
	}
	for _, name := range armfn.Names() {
		assert.True(t, succeeded[name], "no expression with %s succeeded", name)
	}
	t.Logf("of %d expressions, %d give the same value and %d fail in both; %d functions", len(jobs), values, failures, len(succeeded))
}

// sameInOrder also compares the order of keys, which string() and the hashes of its result depend on.
func sameInOrder(a, b ojson.Value) bool {
	textA, _ := armfn.Call("string", ojson.Array{a})
	textB, _ := armfn.Call("string", ojson.Array{b})
	return textA == textB
}
