package condition_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/condition"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

const declarations = `param a bool
param b bool
param c bool
param maybe bool?
param n int
param s string
param xs array
param o object
var notA = !a
var alias = notA
var off = false
func first(x array) string => 'mine'
`

// meanings returns the formula of each expression.
func meanings(t *testing.T, expressions ...string) (*condition.Table, []condition.Formula) {
	t.Helper()
	source := declarations + "var all = [\n" + strings.Join(expressions, "\n") + "\n]\n"
	path := filepath.Join(t.TempDir(), "main.bicep")
	program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: map[string]string{path: source}})
	require.NoError(t, err)
	require.False(t, program.HasErrors(), program.Diagnostics())
	file := (*model.Program)(program).Entry()
	table := condition.NewTable(file)
	var formulas []condition.Formula
	for _, x := range file.Tree.Decls[len(file.Tree.Decls)-1].(*ast.Var).Value.(*ast.Array).Items {
		formulas = append(formulas, table.Of(x))
	}
	return table, formulas
}

func TestSameOnlyWithinAGroup(t *testing.T) {
	groups := [][]string{
		{"a", "( a /* c */ )", "!(!a)", "!alias", "a == true", "a != off", "a && (a || b)", "a ? true : false"},
		{"!a", "notA", "alias", "a == false"},
		{"a && b", "b && a", "!(notA || !b)"},
		{"false", "off", "a && alias"},
		{"s == 'x'", "'x' == s", "!(s != '''x''')"},
		{"s == 'y'"}, {"s =~ 'x'", "!('x' !~ s)"}, {"s == '${s}x'"}, {"s == 'x${s}'"},
		{"n < 1", "1 > n", "!(n >= 1)"}, {"n <= 1", "!(n > 1)"}, {"n - 1"}, {"1 - n"},
		{"maybe"}, {"maybe == true"}, {"maybe != false"},
		{"contains(xs,'x')", "sys.contains(xs, 'x')"}, {"first(xs)"}, {"sys.first(xs)"},
		{"o.p", "o['p']", "(o).p!"}, {"o.?p"}, {"o[s]"}, {"o.s"}, {"xs[1]"}, {"xs[^1]"}, {"o.?p.q"}, {"(o.?p).q"},
		{"map(xs, x => map(xs, y => x))", "map(xs, y => map(xs, x => y))"}, {"map(xs, x => map(xs, y => y))"},
		{"a ? s : 'x'", "notA ? 'x' : s"}, {"a ? 'x' : s"},
	}
	var all []string
	var groupOf []int
	for i, group := range groups {
		for _, x := range group {
			all, groupOf = append(all, x), append(groupOf, i)
		}
	}
	_, formulas := meanings(t, all...)
	for i := range all {
		for j := range i {
			assert.Equal(t, groupOf[i] == groupOf[j], formulas[i] == formulas[j], "%s and %s", all[i], all[j])
		}
	}
}

// Each random condition comes with its truth table, a bit for each choice of a, b and c.
func TestFormulasAgreeWithTruthTables(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var generate func(depth int) (string, uint8)
	generate = func(depth int) (string, uint8) {
		if depth == 0 {
			i := random.IntN(3)
			return "abc"[i : i+1], [...]uint8{0xf0, 0xcc, 0xaa}[i]
		}
		x, p := generate(depth - 1)
		y, q := generate(random.IntN(depth))
		i := random.IntN(4)
		return fmt.Sprintf([...]string{"(%s && %s)", "(%s || !%s)", "(%s != %s)", "(a ? %s : %s)"}[i], x, y), [...]uint8{p & q, p | ^q, p ^ q, 0xf0&p | 0x0f&q}[i]
	}
	texts, truths := make([]string, 150), make([]uint8, 150)
	for i := range texts {
		texts[i], truths[i] = generate(1 + i%4)
	}
	table, formulas := meanings(t, texts...)
	for i := range texts {
		for j := range texts {
			require.Equal(t, truths[i] == truths[j], formulas[i] == formulas[j], "%s and %s", texts[i], texts[j])
			require.Equal(t, truths[i]&^truths[j] == 0, table.Implies(formulas[i], formulas[j]), "%s and %s", texts[i], texts[j])
		}
	}
}

// With all of one half met first, the diagram of this condition has 2^40 decisions.
func TestWorkIsBounded(t *testing.T) {
	var half, pairs []string
	for i := range 40 {
		half, pairs = append(half, fmt.Sprintf("o.x%d", i)), append(pairs, fmt.Sprintf("o.x%d && o.y%d", i, i))
	}
	_, formulas := meanings(t, strings.Join(half, " && "), strings.Join(pairs, " || "), "!("+strings.Join(pairs, " || ")+")")
	assert.NotContains(t, []condition.Formula{condition.True, condition.False, formulas[0]}, formulas[1])
	assert.Equal(t, formulas[1].Not(), formulas[2])
}
