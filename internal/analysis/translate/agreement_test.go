package translate_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/semantic"
)

const (
	failure = "failure"
	header  = "var data = any({list: [1, 2], none: null, text: 'Ab'})\n"
)

// results are what one expression gives, as JSON or failure, in each of the three uses.
type results struct {
	folded              string // empty where the checker leaves it open
	parameter, deployed string
}

func load(t *testing.T, path, source string) *semantic.Program {
	program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: map[string]string{path: source}})
	require.NoError(t, err)
	return program
}

// evaluate reports false for an expression that the checker refuses.
func evaluate(t *testing.T, folder, source string) (results, bool) {
	r := results{parameter: failure, deployed: failure}
	program := load(t, filepath.Join(folder, "main.bicep"), header+"var p = "+source+"\noutput o array = [p]")
	if program.HasErrors() {
		return r, false
	}
	file := (*model.Program)(program).Entry()
	if value, ok := types.ValueOf(file.TypeOf(file.Tree.Decls[1].(*ast.Var).Value)); ok {
		r.folded = ojson.Marshal(value)
	}
	var template strings.Builder
	require.NoError(t, emit.Template(&template, program), source)
	if outputs, err := new(evaltest.Cloud).Deploy(evaltest.Parse(t, template.String()), nil); err == nil {
		r.deployed = ojson.Marshal(ojson.ArrayAt(outputs, "o")[0])
	}
	program = load(t, filepath.Join(folder, "main.bicepparam"), "using none\n"+header+"param p = "+source)
	if values := (*model.Program)(program).Entry().Values; values != nil {
		r.parameter = ojson.Marshal(ojson.At(values, "parameters", "p", "value"))
	}
	return r, true
}

func TestFoldingParametersAndDeploymentsAgree(t *testing.T) {
	folder := t.TempDir()
	for _, c := range []struct {
		source, want string
		folds        bool
	}{
		{"'ſ' =~ 's'", "false", true},
		{"'ſ' !~ 'S'", "true", true},
		{"'É' =~ 'é'", "true", true},
		{"'a' < 'B'", "true", true},
		{"1 == '1'", "false", true},
		{"null ?? 2", "2", true},
		{"1 ?? 1 / length([])", "1", true},
		{"data.none ?? data.text ?? data.missing", `"Ab"`, false},
		{"false && data.missing", "false", true},
		{"-7 / 2", "-3", true},
		{"-7 % 2", "-1", true},
		{"5000000000 * 2", "10000000000", true},
		{"9223372036854775807 + 1", failure, false},
		{"'{${true}${null}${-1}}'", `"{True-1}"`, true},
		{"'[${'x'}]'", `"[x]"`, true},
		{"any(data.?missing).a[^1]", "null", false},
		{"(data.?missing).a", failure, false},
		{"{a: 1, ...{b: [0, ...data.list]}}", `{"a":1,"b":[0,1,2]}`, false},
	} {
		want := results{parameter: c.want, deployed: c.want}
		if c.folds {
			want.folded = c.want
		}
		got, valid := evaluate(t, folder, c.source)
		assert.True(t, valid, c.source)
		assert.Equal(t, want, got, c.source)
	}
}

// forms has, for integers, strings and booleans, some leaves and then some forms in which #, § and ¬ stand for operands.
var forms = map[rune][2][]string{
	'#': {
		{"0", "1", "-7", "3", "5000000000", "9223372036854775807", "data.list[^1]", "data.list[5]"},
		{"(# + #)", "(# - #)", "(# * #)", "(# / #)", "(# % #)", "-(#)", "(¬ ? # : #)", "(null ?? #)", "(# ?? #)", "length(§)", "max(#, #)", "[#, ...[#]][1]"},
	},
	'§': {
		{"''", "'a'", "'A'", "'ſ'", "'s'", "'İ'", "'[{x}]'", "data.text"},
		{"'${#}-${¬}${§}'", "toUpper(§)", "take(§, #)", "(data.?none.a ?? §)", "(¬ ? § : §)", "{k: §}.k", "map([§], x => x)[0]"},
	},
	'¬': {
		{"true", "false"},
		{"(¬ && ¬)", "(¬ || ¬)", "!(¬)", "(# < #)", "(# >= #)", "(§ <= §)", "(§ > §)", "(§ == §)", "(# != §)", "(§ =~ §)", "(§ !~ §)", "contains(§, §)"},
	},
}

func generate(random *rand.Rand, kind rune, depth int) string {
	choices := forms[kind][min(depth, 1)]
	var out strings.Builder
	for _, r := range choices[random.IntN(len(choices))] {
		if _, isOperand := forms[r]; isOperand {
			out.WriteString(generate(random, r, random.IntN(depth)))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func TestRandomExpressionsAgree(t *testing.T) {
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	compared, folded := 0, 0
	for i := range 1500 {
		source := generate(random, []rune("#§¬")[i%3], 3)
		r, valid := evaluate(t, folder, source)
		if !valid {
			continue
		}
		compared++
		require.Equal(t, r.deployed, r.parameter, source)
		// A type says what the value is if there is one: x && false is false unless x fails.
		if r.folded != "" && r.deployed != failure {
			folded++
			require.Equal(t, r.deployed, r.folded, source)
		}
	}
	assert.Greater(t, compared, 1000)
	assert.Greater(t, folded, 400)
}
