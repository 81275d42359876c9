package lower_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/lower"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// chain returns a declaration of a route table with arms, and then count more from a pattern. In it, NEXT and PREVIOUS
// are the symbols of the declaration and of the one before it.
func chain(count int, pattern string) string {
	var out strings.Builder
	out.WriteString("param create bool\nparam flags array\nparam id string\n" +
		"resource r0 " + typeOf[table] + " = if (create) { name: 'new', location: 'westus' } else existing { name: 'old' }\n")
	for i := range count {
		out.WriteString(strings.NewReplacer("NEXT", fmt.Sprint("r", i+1), "PREVIOUS", fmt.Sprint("r", i), "NUMBER", fmt.Sprint(i),
			"TABLE", typeOf[table], "ROUTE", typeOf[route], "LOCK", typeOf[lock]).Replace(pattern) + "\n")
	}
	return out.String()
}

var chains = map[string]string{
	"names from names":      "resource NEXT TABLE = if (flags[NUMBER]) { name: '${PREVIOUS.name}a', tags: { id: PREVIOUS.id } } else existing { name: '${PREVIOUS.name}b' }",
	"reads of reads":        "resource NEXT TABLE = if (flags[NUMBER]) { name: 'NEXT', properties: PREVIOUS.properties } else existing { id: id }",
	"children":              "resource NEXT ROUTE = { parent: r0, name: 'NEXT' }",
	"locks with one choice": "resource NEXT LOCK = if (create) { scope: r0, name: '${PREVIOUS.name}a', properties: { level: 'ReadOnly' } } else existing { scope: r0, name: 'NEXT' }",
	"updates":               "resource NEXT TABLE update = { name: id, tags: { NEXT: 'a' } }",
}

func TestOutputGrowsWithTheArms(t *testing.T) {
	for name, pattern := range chains {
		t.Run(name, func(t *testing.T) {
			size := func(count int) (bytes, edges int) {
				template := compile(t, chain(count, pattern), nil, false)
				bytes = len(ojson.Marshal(template.Without("resources")))
				for _, resource := range ojson.ArrayAt(template, "resources") {
					bytes += len(ojson.Marshal(resource.(ojson.Object).Without("dependsOn")))
					edges += len(ojson.ArrayAt(resource, "dependsOn"))
				}
				return bytes, edges
			}
			small, _ := size(20)
			large, edges := size(60)
			assert.Less(t, float64(large)/float64(small), 3.2)
			if name == "names from names" {
				// With existing arms in between, any earlier resource may be the one to wait for.
				assert.Equal(t, 60*61/2, edges)
			} else {
				assert.LessOrEqual(t, edges, 3*60)
			}
		})
	}
}

func TestArmsThatExcludeEachOtherAreNotCombined(t *testing.T) {
	source := chain(12, "resource NEXT LOCK = if (!create) existing { scope: PREVIOUS, name: 'a' } else { scope: PREVIOUS, name: 'b', properties: { level: 'ReadOnly' } }")
	assert.Len(t, ojson.ObjectAt(compile(t, source, nil, true), "resources"), 2*13)
}

func TestTooManyCombinationsAreRefused(t *testing.T) {
	source := chain(60, "resource NEXT LOCK existing = if (flags[NUMBER]) { scope: PREVIOUS, name: 'a' } else { scope: PREVIOUS, name: 'b' }")
	var codes []string
	for _, d := range load(t, source, nil, false).Diagnostics() {
		codes = append(codes, d.Code)
	}
	assert.Contains(t, codes, "BCX032")
}

func BenchmarkLower(b *testing.B) {
	for name, pattern := range chains {
		for _, count := range []int{30, 120} {
			source := chain(count, pattern)
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					require.False(b, load(b, source, nil, false).HasErrors())
				}
			})
		}
	}
}

func caseNamed(t *testing.T, name string) deployCase {
	for _, c := range deployCases(t) {
		if c.name == name {
			return c
		}
	}
	require.Fail(t, "no such case", name)
	return deployCase{}
}

func TestAdditionsLeaveTheLanguageVersionAlone(t *testing.T) {
	for _, name := range []string{"by-id-with-dependents", "update", "loop", "update-as-arm", "id-that-waits"} {
		assert.Nil(t, compileCase(t, caseNamed(t, name), false).Get("languageVersion"), name)
	}
}

func TestSecretsCrossOnlyAsSecureValues(t *testing.T) {
	nested := ojson.At(compileCase(t, caseNamed(t, "secrets-cross"), false), "resources", "rule_existing", "properties")
	assert.Equal(t, "inner", ojson.StringAt(nested, "expressionEvaluationOptions", "scope"))
	assert.Equal(t, "secureobject", strings.ToLower(ojson.StringAt(nested, "template", "parameters", annotations.BodyParameter, "type")))
	outputs := ojson.ObjectAt(nested, "template", "outputs")
	require.Len(t, outputs, 3)
	for _, output := range outputs {
		assert.Equal(t, "secureobject", strings.ToLower(ojson.StringAt(output.Value, "type")), output.Key)
	}
}

func TestGeneratedDeploymentsHaveNamesOfTheirOwn(t *testing.T) {
	long := strings.Repeat("long", 30)
	files := map[string]string{"tag.bicep": "resource " + long + "A " + typeOf[table] + " update = [for i in range(0, 2): { name: 't${i}', scope: resourceGroup('hub') }]\n" +
		"resource " + long + "B " + typeOf[table] + " update = { name: 't0', scope: resourceGroup('hub') }\n"}
	template := compile(t, "module one 'tag.bicep' = { name: 'one' }\nmodule two 'tag.bicep' = { name: 'two' }\n"+
		"module three 'tag.bicep' = { name: 'one', scope: resourceGroup('hub') }\n", files, false)
	// Each deployment is made to say its name.
	text := strings.ReplaceAll(ojson.Marshal(template), `"contentVersion"`, `"outputs":{"name":{"type":"string","value":"[deployment().name]"}},"contentVersion"`)
	options := evaltest.Options(template)
	options.Cloud, options.Transparent = &evaltest.Cloud{State: ojson.Object{
		{Key: hub + "/providers/Microsoft.Network/routeTables/t0", Value: ojson.Object{}}, {Key: hub + "/providers/Microsoft.Network/routeTables/t1", Value: ojson.Object{}},
	}}, func(ojson.Object) bool { return true }
	deployed, err := eval.Deploy(object(t, text), nil, options)
	require.NoError(t, err)
	names := map[string]bool{}
	for _, use := range deployed.Nested {
		for _, update := range use.Nested {
			for _, generated := range []*eval.Deployment{update, update.Nested[0]} {
				name := ojson.StringAt(generated.Outputs, "name")
				assert.Regexp(t, `^[\w-]{1,64}$`, name)
				names[name] = true
			}
		}
	}
	assert.Len(t, names, 3*3*2)
}

func TestTemplateSaysWhichArmIsLive(t *testing.T) {
	template := compile(t, `param teams array
@stable(['properties.resourceGuid'])
resource own `+typeOf[table]+` = if (length(teams) > 1) { name: 'own' }
resource tables `+typeOf[table]+` = [for team in teams: if (team == 'a') { name: team } else if (team == 'b') existing { name: team }]
resource apart `+typeOf[table]+` = if (empty(teams)) { name: 'x' } else existing { name: 'y' }
`, nil, false)
	notes, err := annotations.Read(template)
	require.NoError(t, err)
	const tableType, prefix = "Microsoft.Network/routeTables@2023-11-01", home + "/providers/Microsoft.Network/routeTables/"
	pair := []annotations.Mode{annotations.Deploy, annotations.Existing}
	require.Equal(t, []annotations.Declaration{
		{Symbol: "own", Type: tableType, Arms: pair[:1], Variable: "own_live", Stable: []string{"properties.resourceGuid"}},
		{Symbol: "tables", Type: tableType, Arms: pair, Variable: "tables_live", MayReadDeployed: true},
		{Symbol: "apart", Type: tableType, Arms: pair, Variable: "apart_live"},
	}, notes.Declarations)

	deployed, err := eval.Deploy(template, evaltest.Parameters(object(t, `{"teams": ["b", "c", "a"]}`)), evaltest.Options(template))
	require.NoError(t, err)
	own, _ := annotations.Instances(deployed.Variable("own_live"))
	assert.Equal(t, []annotations.Instance{{Arm: 1, ID: ojson.String(prefix + "own")}}, own)
	tables, _ := annotations.Instances(deployed.Variable("tables_live"))
	require.Len(t, tables, 3)
	assert.Equal(t, annotations.Instance{Arm: 2, ID: ojson.String(prefix + "b")}, tables[0])
	assert.Zero(t, tables[1].Arm)
	assert.Equal(t, annotations.Instance{Arm: 1, ID: ojson.String(prefix + "a")}, tables[2])
}

func TestAFaultInGeneratedCodeIsReportedAtItsOriginal(t *testing.T) {
	source := chain(0, "") + "output guid string = toLower(r0.properties.resourceGuid)\n"
	file := (*model.Program)(load(t, source, nil, false)).Entry()
	// This checker objects to the read of the second arm.
	lower.File(file, func(plain *model.File) {
		for _, decl := range plain.Tree.Decls {
			if output, ok := decl.(*ast.Output); ok {
				plain.Report(messages.ReadTooLarge, output.Value.(*ast.Call).Args[0].(*ast.Ternary).Else)
			}
		}
	})
	fault := file.Diagnostics[len(file.Diagnostics)-1]
	assert.Equal(t, messages.InternalFault.Code, fault.Code)
	assert.Equal(t, "r0.properties.resourceGuid", source[fault.Start.Offset:fault.End.Offset])
	assert.Nil(t, file.Lowered)
}

func TestAnInterpolationCanReadAWholeLoop(t *testing.T) {
	template := compile(t, "resource tables "+typeOf[table]+" = [for n in ['a', 'b']: if (n == 'a') { name: n } else { name: '${n}2' }]\n"+
		"output count string = '{${length(tables)}}'\n", nil, false)
	got := evaluator(t, []job{{template: template}})[0]
	require.Empty(t, got.failure)
	assert.Equal(t, "{2}", ojson.StringAt(got.outputs, "count"))
}
