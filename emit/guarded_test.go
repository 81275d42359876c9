package emit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const (
	loopsAndFlags = `param none array = []
param two array = ['x', 'y']
param on bool = false
param given object = { a: 'given' }
resource few TABLE = [for n in none: { name: n }]
resource all TABLE = [for n in two: { name: n }]
resource off TABLE = if (on) { name: 'off' }
resource offs TABLE = [for n in two: if (on) { name: 'off${n}' }]
resource kids ROUTE = [for (n, i) in none: { parent: few[i], name: 'k' }]
resource olds ROUTE existing = [for (n, i) in none: { parent: few[i], name: 'old' }]
module parts 'echo.bicep' = [for n in none: { name: n, params: { p: [] } }]
module part 'echo.bicep' = if (on) { name: 'part', params: { p: [] } }
var ids = [for (n, i) in none: few[i].id]
output got array = []
`
	symbolicNames = "type T = string\n"
)

func reader(value string) string {
	return "resource r TABLE = { name: 'r', properties: { v: " + value + " } }"
}

func guardedTrial(t *testing.T, source string) trial {
	t.Helper()
	words := strings.NewReplacer("ROUTE", "'Microsoft.Network/routeTables/routes@2023-11-01'", "STATE", "properties.provisioningState")
	return newTrial(t, words.Replace(loopsAndFlags+source), ojson.Array{})
}

// skippedIndexes are out of range, and never evaluated.
func skippedIndexes() []string {
	return []string{
		reader("on ? few[0].STATE : ''"), reader("on ? few[^1].id : ''"), reader("on ? all[length(none) - 1].id : ''"),
		reader("on && few[0].STATE == ''"), reader("!on || few[0].STATE == ''"), reader("given.a ?? few[0].id"), reader("given.a ?? few[0].STATE"),
		reader("on ? parts[0].outputs.p : []"), reader("on ? kids[0].id : ''"), reader("on ? olds[0].STATE : ''"),
		reader("on ? ids[0] : ''"), reader("ids[?0]"), reader("map(none, n => few[0].id)"), reader("[for n in none: few[0].STATE]"),
		"var v = few[0].STATE\n" + reader("on ? v : ''"),
		"var v = on ? few[0].id : ''\n" + reader("v"),
		"resource old ROUTE existing = if (on) { parent: few[0], name: 'one' }\n" + reader("old.?id"),
		"resource r TABLE = { name: 'r', dependsOn: on ? [few[0]] : [] }",
		"resource r TABLE = [for (n, i) in two: { name: 'r${n}', properties: { v: on ? few[i].id : '' } }]",
		"resource r TABLE = [for c in [{ use: false, at: 9 }]: { name: 'r', properties: { v: c.use ? all[c.at].id : '' } }]",
	}
}

// guarded deploy although an index is out of range, or although ?? has a read of what is not deployed on its right.
func guarded(t *testing.T) (trials []trial) {
	for _, version := range []string{"", symbolicNames} {
		for _, source := range append(skippedIndexes(),
			"resource r TABLE = if (on) { name: 'r', properties: { v: few[0].STATE } }",
			"resource r TABLE = [for i in range(0, 2): if (i > 0) { name: 'r${i}', properties: { v: all[i - 1].STATE } }]",
			reader("given.?a ?? off!.STATE"), reader("given.?a ?? '${offs[0]!.STATE}!'"), reader("given.?a ?? part!.outputs.p"),
			reader("given.?b ?? given.?a ?? off!.listKeys()"), "var v = off!.STATE\n"+reader("given.?a ?? v"),
		) {
			trials = append(trials, guardedTrial(t, version+source))
		}
	}
	for _, value := range []string{"all[0].STATE ?? off!.STATE", "all[0].STATE ?? offs[1]!.STATE", "map([given], g => g.?a ?? part!.outputs.p)"} {
		trials = append(trials, guardedTrial(t, symbolicNames+reader(value)))
	}
	needed := guardedTrial(t, symbolicNames+reader("all[0].properties.?routes ?? off!.STATE"))
	needed.want = nil
	return append(trials, needed)
}

func TestWhatIsSkippedDoesNotFail(t *testing.T) { evaluateAll(t, guarded(t)) }

func TestAnIndexThatMayBeMissingWaitsForTheWholeLoop(t *testing.T) {
	waits := func(source string) string {
		return ojson.Marshal(ojson.At(guardedTrial(t, symbolicNames+source).template, "resources", "r", "dependsOn"))
	}
	for _, source := range skippedIndexes() {
		assert.Regexp(t, `^\[("\w+",?)+\]$`, waits(source), source)
	}
	looping := func(head, index string) string {
		return "resource r TABLE = [for " + head + ": { name: 'r${string(n)}', properties: { v: on ? all[" + index + "].id : '' } }]"
	}
	for _, source := range []string{
		reader("all[0].id"),
		"resource fixed TABLE = [for n in range(0, 2): { name: 'f${n}' }]\n" + reader("on ? fixed[1].id : ''"),
		"@minLength(1)\nparam some array\nresource fixed TABLE = [for n in some: { name: n }]\n" + reader("on ? fixed[0].id : ''"),
		looping("(n, i) in two", "i"),
		looping("n in range(0, length(on ? two : []))", "n"),
		looping("(n, i) in filter(two, x => x != 'x')", "i"),
		"var pairs = [for (x, i) in two: map(none, y => union(y, { at: i }))]\n" + looping("n in flatten(pairs)", "n.at"),
	} {
		assert.Contains(t, waits(source), "[{0}]", source)
	}
}

func TestAFallbackThatCannotFailKeepsItsForm(t *testing.T) {
	for _, source := range []string{
		reader("given.?a ?? off.?STATE"), reader("given.?a ?? off.id"), reader("given.?a ?? (on ? off!.STATE : '')"), reader("on ? given.?a ?? off!.STATE : ''"),
		"resource r TABLE = if (on && !empty(two)) { name: 'r', properties: { v: given.?a ?? off!.STATE } }",
	} {
		assert.Contains(t, ojson.Marshal(guardedTrial(t, source).template), "coalesce(tryGet(parameters('given'), 'a'), ", source)
	}
}
