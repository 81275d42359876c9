package check_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/analysis/check"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const (
	agentType  = "Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31"
	emptyCloud = `{"$readOnly": {"Microsoft.ManagedIdentity/userAssignedIdentities": {"properties": {"principalId": "p"}}}}`
	refusal    = "refused on purpose"
	module     = "@minLength(2)\nparam name string\nparam zones array\nparam zonal bool\noutput zone string = zonal ? zones[0] : name\n"
)

// generator writes programs whose parameters are all flags.
type generator struct {
	*rand.Rand
	flags int
	strings.Builder
}

func (g *generator) condition(depth int) string {
	switch n := g.IntN(8); {
	case depth == 0 || n == 0:
		return []string{"", "!"}[g.IntN(2)] + fmt.Sprint("f", g.IntN(g.flags))
	case n == 1:
		return fmt.Sprintf("((%s ? 'a' : 'b') == (%s ? 'a' : 'c'))", g.condition(depth-1), g.condition(depth-1))
	case n == 2:
		return fmt.Sprintf("((%s ? 1 : 5) + (%s ? 0 : 2) > 2)", g.condition(depth-1), g.condition(depth-1))
	case n == 3:
		return fmt.Sprintf("!empty(filter([%s, %s], on => on))", g.condition(depth-1), g.condition(depth-1))
	default:
		return fmt.Sprintf("(%s %s %s)", g.condition(depth-1), []string{"&&", "||", "==", "&&"}[n-4], g.condition(depth-1))
	}
}

// guard mostly implies a condition, so that about half of the programs are sound.
func (g *generator) guard(needed string) string {
	if g.IntN(3) == 0 {
		return g.condition(2)
	}
	return fmt.Sprintf("(%s && !(!(%s) || %s))", g.condition(1), needed, g.condition(0))
}

func (g *generator) declaration(i int) {
	c := "(" + g.condition(2) + ")"
	body := func(name string) string { return fmt.Sprintf("{ name: '%s%d', location: 'x' }", name, i) }
	switch g.IntN(7) {
	case 0:
		fmt.Fprintf(g, "resource r%d '%s' = if %s %s\noutput o%[1]d string = %[5]s ? r%[1]d!.properties.principalId : ''\n", i, agentType, c, body("r"), g.guard(c))
	case 1:
		fmt.Fprintf(g, "resource r%d '%s' = if %s %s\nresource twin%[1]d '%[2]s' = if (%[5]s) %[4]s\n", i, agentType, c, body("r"), g.guard("!"+c))
	case 2:
		fmt.Fprintf(g, "var v%d = any(%s ? { a: ['x'] } : %s)\noutput o%[1]d string = %[4]s ? v%[1]d.a[0] : ''\n", i, c, []string{"null", "{}", "{ a: [] }"}[g.IntN(3)], g.guard(c))
	case 3:
		fmt.Fprintf(g, "module m%d 'module.bicep' = if (%s) { params: { name: any(%s ? 'ab' : 'a'), zones: [], zonal: false } }\n", i, g.guard(c), c)
	case 4:
		other := "(" + g.condition(1) + ")"
		fmt.Fprintf(g, "module m%d 'module.bicep' = if %s { params: { name: 'ab', zones: %s ? ['1'] : [], zonal: %s } }\n", i, other, c, g.guard(c))
		fmt.Fprintf(g, "output o%d string = %s ? m%[1]d!.outputs.zone : ''\n", i, g.guard(other))
	case 5:
		other := "(" + g.condition(1) + ")"
		fmt.Fprintf(g, "resource r%d '%s' = if %s %s else if %s %s\n", i, agentType, c, body("r"), other, body("s"))
		fmt.Fprintf(g, "output o%d string = %s ? r%[1]d!.properties.principalId : ''\n", i, g.guard("("+c+" || "+other+")"))
	case 6:
		fmt.Fprintf(g, "var v%d = concat(%s ? ['a'] : [], ['b'])\noutput o%[1]d array = [for n in range(0, %[3]s ? 2 : 1): v%[1]d[n]]\n", i, c, g.guard(c))
	}
}

func generate(seed uint64) (source string, flags int) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 19))}
	g.flags = 1 + g.IntN(8)
	for i := range g.flags {
		fmt.Fprintf(g, "param f%d bool%s\n", i, []string{"", " = true", " = false"}[g.IntN(3)])
	}
	if g.IntN(3) == 0 { // first, so that the evaluator meets it before any fault
		fmt.Fprintf(g, "var valid = %s ? fail('%s') : true\n", g.condition(2), refusal)
	}
	if g.IntN(2) == 0 {
		g.WriteString("type symbolic = string\n")
	}
	for i := range 1 + g.IntN(4) {
		g.declaration(i)
	}
	return g.String(), g.flags
}

// fails deploys onto an empty cloud.
func fails(t *testing.T, template, values ojson.Object) bool {
	cloud := &evaltest.Cloud{State: evaltest.Parse(t, emptyCloud)}
	_, err := cloud.Deploy(template, values)
	return err != nil && !strings.Contains(err.Error(), refusal)
}

func TestAFaultIsFoundExactlyWhenSomeCombinationFails(t *testing.T) {
	const programs = 150
	archive := &txtar.Archive{Files: []txtar.File{{Name: "module.bicep", Data: []byte(module)}}}
	flags := make([]int, programs)
	for seed := range programs {
		var source string
		source, flags[seed] = generate(uint64(seed))
		archive.Files = append(archive.Files, txtar.File{Name: fmt.Sprintf("main%d.bicep", seed), Data: []byte(source)})
	}
	faulty := 0
	for seed, entry := range sourcetest.Load(t, archive) {
		template, some := templateOf(t, entry), false
		for bits := 0; bits < 1<<flags[seed] && !some; bits++ {
			values := make(ojson.Object, flags[seed])
			for i := range values {
				values[i] = ojson.Member{Key: fmt.Sprint("f", i), Value: ojson.Bool(bits>>i&1 == 1)}
			}
			some = fails(t, template, values)
		}
		result := check.File(entry, template, never)
		require.Equal(t, some, len(result.Findings) > 0, entry.Tree.Source)
		require.Empty(t, result.Undecided, entry.Tree.Source)
		for _, f := range result.Findings {
			require.True(t, fails(t, template, f.Witness), "%s\n%s", entry.Tree.Source, ojson.Marshal(f.Witness))
		}
		if some {
			faulty++
			require.True(t, slices.ContainsFunc(result.Findings, func(f check.Finding) bool { return f.Masks == nil }), entry.Tree.Source)
		}
	}
	assert.InDelta(t, programs/2, faulty, programs/3, "both answers are common")
}
