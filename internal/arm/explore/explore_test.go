package explore_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/explore"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func explored(t *testing.T, template string) explore.Result {
	return explore.Template(evaltest.Parse(t, template), 100_000, func(*explore.Place) explore.Meaning { return explore.Unsure }, func(explore.Finding) bool { return false })
}

func TestAReadByIDInATemplateThatHasNoSource(t *testing.T) {
	const read = "reference(resourceId('A.B/c', 'one'), '2020-01-01').x"
	for output, witness := range map[string]string{
		read: `{"make":false}`,
		"if(parameters('make'), " + read + ", '')": "",
		"if(parameters('make'), '', " + read + ")": "", // only where it is not made, so it exists
	} {
		result := explored(t, `{"parameters": {"make": {"type": "bool"}},
			"resources": [{"condition": "[parameters('make')]", "type": "A.B/c", "apiVersion": "2020-01-01", "name": "one"}],
			"outputs": {"o": {"type": "string", "value": "[`+output+`]"}}}`)
		var got strings.Builder
		for _, f := range result.Findings {
			got.WriteString(ojson.Marshal(f.Witness))
		}
		assert.Equal(t, witness, got.String(), output)
		assert.Empty(t, result.Undecided, output)
	}
}

// pigeons returns flags, and the condition that they put each pigeon into a hole of its own, with one hole too few.
func pigeons(holes int) (parameters []string, condition string) {
	var all []string
	flag := func(pigeon, hole int) string { return fmt.Sprintf("parameters('p%dh%d')", pigeon, hole) }
	for pigeon := range holes + 1 {
		var some []string
		for hole := range holes {
			parameters, some = append(parameters, fmt.Sprintf("p%dh%d", pigeon, hole)), append(some, flag(pigeon, hole))
			for other := range pigeon {
				all = append(all, "not(and("+flag(pigeon, hole)+", "+flag(other, hole)+"))")
			}
		}
		all = append(all, "or("+strings.Join(some, ", ")+")")
	}
	return parameters, "and(" + strings.Join(all, ", ") + ")"
}

func TestAHardPlaceIsUndecidedAndLeavesTheOthersTheirBudget(t *testing.T) {
	for holes, undecided := range map[int]int{4: 0, 13: 1} {
		names, condition := pigeons(holes)
		result := explored(t, `{"parameters": {"`+strings.Join(names, `": {"type": "bool"}, "`)+`": {"type": "bool"}}, "outputs": {
			"hard": {"type": "int", "value": "[if(`+condition+`, createArray()[0], 0)]"},
			"easy": {"type": "int", "value": "[if(parameters('p0h0'), createArray()[1], 0)]"}}}`)
		assert.Len(t, result.Undecided, undecided)
		require.Len(t, result.Findings, 1)
		assert.Equal(t, "easy", result.Findings[0].Name)
	}
}

func TestAHardProofIsGivenUp(t *testing.T) {
	for holes, proven := range map[int]bool{4: true, 13: false} {
		names, condition := pigeons(holes)
		prover := explore.NewProver()
		for _, name := range names {
			prover.Parameter(name, func() ojson.Value { return ojson.Object{ojson.Text("type", "bool")} })
		}
		x, err := armexpr.ParseString("[" + condition + "]")
		require.NoError(t, err)
		assert.Equal(t, proven, prover.Impossible(x))
	}
}

func TestAWalkPastTheLimitDecidesNothing(t *testing.T) {
	result := explored(t, `{"parameters": {"n": {"type": "int"}}, "outputs": {"o": {"type": "array", "value":
		"[map(range(0, 800), lambda('a', map(range(0, 800), lambda('b', map(range(0, 800), lambda('c', lambdaVariables('c')))))))]"}}}`)
	assert.True(t, result.Incomplete)
	assert.Empty(t, result.Findings)
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{
		"if(parameters('b'), parameters('o').a[1], first(parameters('a')))", "split(parameters('s'), '/')[parameters('n')]",
		"reduce(parameters('a'), 0, lambda('x', 'y', add(lambdaVariables('x'), lambdaVariables('y'))))", "tryGet(parameters('o'), 'a', 'b')",
		"length(concat(parameters('a'), range(parameters('n'), 2)))", "union(parameters('o'), createObject('a', null())).a", "format()", "map(lambda())",
		"add(parameters('n'), 'a')", "less(parameters('s'), 1)", "range(parameters('s'), parameters('o'))", "reference(null())", "extensionResourceId()",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		result := explored(t, `{"parameters": {"b": {"type": "bool"}, "s": {"type": "string", "defaultValue": ""}, "n": {"type": "int", "nullable": true},
			"a": {"type": "array", "defaultValue": []}, "o": {"type": "object"}}, "outputs": {"o": {"value": `+ojson.Marshal(ojson.String("["+expression+"]"))+`}}}`)
		for _, finding := range result.Findings {
			require.NoError(t, armfn.Known(finding.Witness))
		}
	})
}
