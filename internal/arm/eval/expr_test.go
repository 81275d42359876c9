package eval_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func withOutput(source string) ojson.Object {
	return ojson.Object{{Key: "outputs", Value: ojson.Object{{Key: "o", Value: ojson.Object{{Key: "value", Value: ojson.String(source)}}}}}}
}

// evaluate gives the value of one expression in a deployment to a kind of scope.
func evaluate(source, scope string) (ojson.Value, error) {
	if scope == "resourceGroup" {
		scope = ""
	}
	template := withOutput(source).With("$schema", ojson.String("https://example.com/"+scope+"DeploymentTemplate.json"))
	outputs, err := new(evaltest.Cloud).Deploy(template, nil)
	return outputs.Get("o"), err
}

// offline evaluates an expression in an unknown scope, with the secure parameter s.
func offline(source string, secret ojson.Value) (ojson.Value, error) {
	kind := map[bool]string{true: "secureObject", false: "secureString"}[secret.Kind() == ojson.ObjectKind]
	template := withOutput(source).With("parameters", ojson.Object{{Key: "s", Value: ojson.Object{{Key: "type", Value: ojson.String(kind)}}}})
	d, err := eval.Deploy(template, evaltest.Parameters(ojson.Object{{Key: "s", Value: secret}}), eval.Options{})
	if err != nil {
		return nil, err
	}
	return d.Outputs.Get("o"), nil
}

func render(t testing.TB, v ojson.Value) string {
	var renderer eval.Renderer
	rendered := renderer.JSON(v)
	require.NoError(t, renderer.Err())
	return ojson.Marshal(rendered)
}

func TestIDsDependOnTheScope(t *testing.T) {
	const subscription = "/subscriptions/" + evaltest.Subscription
	for _, c := range []struct{ scope, source, want string }{
		{"resourceGroup", "resourceId('g', 'A.B/c', 'n')", subscription + "/resourceGroups/g/providers/A.B/c/n"},
		{"resourceGroup", "subscriptionResourceId('Microsoft.Resources/resourceGroups', 'g')", subscription + "/resourceGroups/g"},
		{"subscription", "resourceId('Microsoft.Resources/resourceGroups', 'g')", subscription + "/resourceGroups/g"},
		{"subscription", "resourceId('g', 'A.B/c', 'n')", ""},
		{"managementGroup", "resourceId('A.B/c', 'n')", "/providers/A.B/c/n"},
		{"tenant", "subscriptionResourceId('A.B/c', 'n')", ""},
		{"tenant", "resourceGroup()", ""},
	} {
		got, err := evaluate("["+c.source+"]", c.scope)
		assert.Equal(t, c.want == "", err != nil, c.source)
		assert.Equal(t, c.want, ojson.StringAt(got))
	}
}

func TestUnknownsFlowThrough(t *testing.T) {
	const r = "reference('r', '1')"
	for source, want := range map[string]string{
		"toUpper(concat('a', 'b', R.x))":                                  `"[toUpper(concat('a', 'b', R.x))]"`,
		"createObject('a', R.x, 'b', add(1, 2))":                          `{"a":"[R.x]","b":3}`,
		"createObject(R.x, 1)":                                            `{"[R.x]":1}`,
		"length(concat(createArray(R), createArray(1)))":                  `2`,
		"union(createObject('a', R.x), createObject('b', 1)).b":           `1`,
		"union(createObject('a', 1), createObject('a', R.x))":             `"[union(createObject('a', 1), createObject('a', R.x))]"`,
		"if(R.x, add(1, 1), div(1, 0))":                                   `"[if(R.x, 2, fail('div(): cannot divide by zero'))]"`,
		"and(R.x, false())":                                               `false`,
		"coalesce(null(), R.x, 1)":                                        `"[coalesce(R.x, 1)]"`,
		"coalesce(null(), 1, div(1, 0))":                                  `1`,
		"coalesce(R.x, div(1, 0))":                                        `"[coalesce(R.x, fail('div(): cannot divide by zero'))]"`,
		"map(createArray(1), lambda('i', R[lambdaVariables('i')]))":       `["[R[1]]"]`,
		"filter(R.x, lambda('i', less(lambdaVariables('i'), add(1, 1))))": `"[filter(R.x, lambda('i', less(lambdaVariables('i'), 2)))]"`,
		"resourceGroup().id":                                              `"[resourceGroup().id]"`,
		"empty(resourceId('A.B/c', 'n'))":                                 `false`,
		"split(resourceId('A.B/c', 'n'), '/')[4]":                         `"[resourceGroup().name]"`,
		"last(split(resourceId('A.B/c', R.x), '/'))":                      `"[last(split(format('/subscriptions/{0}/resourceGroups/{1}/providers/A.B/c/{2}', subscription().subscriptionId, resourceGroup().name, R.x), '/'))]"`,
		"length(union(createArray(resourceId('A.B/c', 'm'), resourceId('A.B/c', 'n')), createArray(resourceId('A.B/c', 'n'))))": `2`,
		"length(union(createArray(R.x), createArray(R.y)))":                                                                     `"[length(union(createArray(R.x), createArray(R.y)))]"`,
	} {
		v, err := offline("["+regexp.MustCompile(`\bR\b`).ReplaceAllString(source, r)+"]", ojson.String(""))
		require.NoError(t, err, source)
		assert.Equal(t, want, strings.ReplaceAll(render(t, v), r, "R"))
	}
}

// Putting a secret, or an unknown, in place of a string must change nothing about the value that an expression has.
func TestSecretsAndUnknownsKeepTheMeaning(t *testing.T) {
	const secret = "hunter2"
	random, compared := rand.New(rand.NewPCG(1, 2)), 0
	for range 4000 {
		source := "[" + generate(random, "SIBAOV"[random.IntN(6)], 3) + "]"
		if !strings.Contains(source, "'a'") || strings.Contains(strings.ToLower(source), "resourceid") {
			continue
		}
		want, wantErr := offline(strings.ReplaceAll(source, "'a'", "'"+secret+"'"), ojson.String(""))
		masked, err := offline(strings.ReplaceAll(source, "'a'", "parameters('s')"), ojson.String(secret))
		if err != nil {
			require.Error(t, wantErr, source)
			require.NotContains(t, err.Error(), secret, source)
			continue
		}
		require.NotContains(t, render(t, masked), secret, source)
		if wantErr != nil || eval.HasExpression(eval.Normal(want)) {
			continue
		}
		require.Equal(t, ojson.Marshal(eval.Normal(want)), ojson.Marshal(eval.Normal(masked)), source)
		var renderer eval.Renderer
		again, err := offline(eval.Text(masked), ojson.String(secret))
		require.NoError(t, err, source)
		require.Equal(t, ojson.Marshal(renderer.JSON(want)), ojson.Marshal(eval.Normal(again)), source)
		compared++
	}
	assert.Greater(t, compared, 300)
}

func doubling(step string) ojson.Object {
	variables := ojson.Object{{Key: "v0", Value: ojson.String("[createArray('text')]")}}
	for i := 1; i <= 60; i++ {
		source := strings.ReplaceAll(step, "V", fmt.Sprintf("variables('v%d')", i-1))
		variables = append(variables, ojson.Member{Key: fmt.Sprint("v", i), Value: ojson.String(source)})
	}
	return withOutput("[variables('v60')]").With("variables", variables)
}

func TestLimits(t *testing.T) {
	const loop = "map(range(0, 10000), lambda('i', "
	recursive := evaltest.Parse(t, `{"functions": [{"namespace": "n", "members": {"f": {"output": {"value": "[if(utcNow(), n.f(), n.f())]"}}}}]}`)
	for name, c := range map[string]struct {
		template ojson.Object
		want     string
	}{
		"shared arrays": {doubling("[createArray(V, V)]"), "limit of 64 MiB"},
		"long arrays":   {doubling("[concat(V, V)]"), "limit of 16 MiB"},
		"long strings":  {doubling("[format('{0}{0}', V)]"), "limit of"},
		"unknown text":  {doubling("[concat(utcNow(), string(V), string(V))]"), "limit of 64 MiB"},
		"comparisons":   {doubling("[createArray(V, V, equals(V, V))]"), "limit of"},
		"loops":         {withOutput("[" + loop + loop + loop + "1))))))]"), "steps"},
		"recursion":     {append(withOutput("[n.f()]"), recursive...), "steps"},
	} {
		d, err := eval.Deploy(c.template, nil, eval.Options{})
		if err == nil {
			var renderer eval.Renderer
			renderer.JSON(d.Outputs)
			err = renderer.Err()
		}
		assert.ErrorContains(t, err, c.want, name)
	}
}

func TestVariablesAndFunctionsOutsideADeployment(t *testing.T) {
	template := evaltest.Parse(t, `{"variables": {"n": "[n.double(2)]", "late": "[resourceGroup().name]"}, "functions": [{"namespace": "n",
		"members": {"double": {"parameters": [{"name": "x", "type": "int"}], "output": {"value": "[mul(parameters('x'), 2)]"}}}}]}`)
	v, err := eval.Variable(template, "n")
	require.NoError(t, err)
	assert.Equal(t, ojson.Int(4), v)
	_, err = eval.Variable(template, "late")
	require.ErrorContains(t, err, "only in a deployment")
	_, err = eval.Function(template, "n.double", []ojson.Value{ojson.String("2")})
	require.ErrorContains(t, err, "argument 1: the value must be of the type int")
}

// FuzzExpression wants no crash and no leak, and a rendered value that is itself a valid expression.
func FuzzExpression(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 150 {
		source := generate(random, "SIBAOV"[i%6], 2)
		f.Add(strings.Replace(source, []string{"'a'", "1", "'b'"}[i%3], []string{"parameters('s')", "reference('r', '1').x", "resourceGroup().id"}[i/3%3], 1))
	}
	f.Fuzz(func(t *testing.T, source string) {
		const secret = "q7Zw-Secret-9x"
		v, err := offline("["+source+"]", ojson.String(secret))
		shown := fmt.Sprint(err)
		if err == nil {
			shown = eval.Text(v)
			_, err = armexpr.ParseString(shown)
			require.NoError(t, err, shown)
		}
		if !strings.Contains(source, "Zw") {
			require.NotContains(t, shown, secret)
		}
	})
}
