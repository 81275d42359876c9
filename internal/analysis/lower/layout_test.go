package lower_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/format"
	"github.com/bicepx/bicepx/parser"
)

func TestLayoutNeverChangesATemplate(t *testing.T) {
	for _, c := range deployCases(t) {
		t.Run(c.name, func(t *testing.T) { checkLayouts(t, uint64(len(c.name)), c.files["main.bicep"], c.files) })
	}
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { checkLayouts(t, seed, generate(seed).String(), agentModule) })
	}
}

// checkLayouts compiles a file as it is, disturbed, that formatted to some width, and the text of its plain form.
func checkLayouts(t *testing.T, seed uint64, source string, others map[string]string) {
	random, symbolic := rand.New(rand.NewPCG(seed, 0)), seed%2 == 1
	template := func(source string) string { return ojson.MarshalIndent(compile(t, source, others, symbolic)) }
	want := template(source)

	checked := func(source string) *model.File { return (*model.Program)(load(t, source, others, symbolic)).Entry() }
	disturbed := disturb(facts.Of(checked(source)), random)
	require.Equal(t, want, template(disturbed), disturbed)

	tree, _ := parser.Parse("main.bicep", disturbed)
	options := config.Default().Formatting
	options.Width = random.IntN(120)
	formatted, err := format.File(tree, options)
	require.NoError(t, err)
	require.Equal(t, want, template(formatted), formatted)

	if plain := checked(disturbed).Lowered; plain != nil {
		others = maps.Clone(others)
		text := printAll(t, plain, others)
		require.Equal(t, want, template(text), text)
		for _, comment := range tree.Comments {
			require.Contains(t, text, tree.Text(comment.Range))
		}
	}
}

// printAll returns the text of a generated file, and adds that of its generated modules to some files.
func printAll(t *testing.T, plain *model.File, files map[string]string) string {
	for _, module := range plain.Modules {
		if module.Target.Origin != nil {
			files[filepath.Base(module.Target.Path)] = printAll(t, module.Target, files)
		}
	}
	text, err := format.Draft(plain.Origin.Draft, plain.Config.Formatting)
	require.NoError(t, err)
	return text
}

// disturb returns a file with spaces, comments and parentheses at random places.
func disturb(file *facts.File, random *rand.Rand) string {
	source := file.Tree.Source
	before, after := make([]string, len(source)+1), make([]string, len(source)+1)
	for _, decl := range file.Tree.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			span := n.Span()
			switch n.(type) {
			case ast.Decl:
				before[span.Start] += fmt.Sprintf("// above %d ? { [\n", n.ID())
			case *ast.Decorator, ast.Type:
				return false
			}
			if x, ok := n.(ast.Expr); ok && takesParentheses(file, x) && random.IntN(3) == 0 {
				pair := [...][2]string{{"(", ")"}, {"((", "))"}, {"( /* ? { */ ", "  )"}, {" ", fmt.Sprintf(" /* %d */", n.ID())}}[random.IntN(4)]
				before[span.Start], after[span.End] = before[span.Start]+pair[0], pair[1]+after[span.End]
			}
			return true
		})
	}
	var out strings.Builder
	for i := range before {
		out.WriteString(after[i] + before[i] + source[i:min(i+1, len(source))])
	}
	return out.String()
}

// takesParentheses leaves out where they are an error, and where they mean something in plain Bicep:
//
//   - after safe access, they end the chain that null skips;
//   - Microsoft's compiler takes a resource in them for a read, so (a).id waits for a and is no ARM variable;
//   - around a module's outputs they hide from that compiler which one is read, and so they do around a lambda.
func takesParentheses(file *facts.File, x ast.Expr) bool {
	if _, isLambda := x.(*ast.Lambda); isLambda || file.Locate(x).Unevaluated {
		return false
	}
	if model.Contains(x, func(n ast.Node) bool {
		call, isCall := n.(*ast.Call)
		_, isLoop := n.(*ast.For)
		return isLoop || isCall && file.FlagsOf(call).Has(builtins.SecureParamOnly)
	}) {
		return false
	}
	if ref := file.RefOf(x); len(ref.Symbols) > 0 {
		_, isContainer := file.Parent(x).(*ast.Nested)
		return !isContainer && file.Named(x) != nil && file.IsLowered(ref.Symbols[0].Block.Arms[0])
	}
	if outputs, ok := x.(*ast.Select); ok && outputs.Name.Name == "outputs" {
		return slices.ContainsFunc(file.RefOf(outputs.X).Symbols, (*model.Symbol).HasAdditions) && !outputs.Safe
	}
	if symbol := file.SymbolOf(x); symbol != nil && (symbol.Kind == model.Namespace || symbol.Kind == model.This) {
		return false
	}
	switch parent := file.Parent(x).(type) {
	case *ast.Property:
		key, _ := ast.KeyName(parent.Key)
		return x == parent.Value && key != "params"
	case *ast.Call:
		return x != parent.Name && file.FlagsOf(parent)&builtins.IgnoresArgumentValue == 0
	case *ast.Select:
		return x == parent.X && !hasSafeAccess(x)
	case *ast.Index:
		return x == parent.Key || !hasSafeAccess(x)
	case *ast.For:
		return x == parent.Source
	case *ast.Lambda:
		return x == parent.Body
	case *ast.Var:
		return x == parent.Value
	case *ast.Output:
		return x == parent.Value
	case *ast.Array:
		_, isSpread := x.(*ast.Spread)
		return !isSpread
	case *ast.Paren, *ast.Unary, *ast.Binary, *ast.Ternary, *ast.String, *ast.Spread:
		return true
	}
	return false
}

func hasSafeAccess(chain ast.Expr) bool {
	switch x := chain.(type) {
	case *ast.Select:
		return x.Safe || hasSafeAccess(x.X)
	case *ast.Index:
		return x.Safe || hasSafeAccess(x.X)
	case *ast.NonNull:
		return hasSafeAccess(x.X)
	}
	return false
}

func TestConditionsAreComparedByMeaning(t *testing.T) {
	for condition, combinations := range map[string]int{
		"kind == 'new'": 2, "!(kind != 'new')": 2, "!(!('new' == kind))": 2, "isNew": 2, "isOld == false": 2, "kind != 'new'": 2,
		"kind == 'other'": 4, "kind =~ 'new'": 4,
	} {
		template := compile(t, `param kind string
var isNew = kind == 'new'
var isOld = !isNew
resource table `+typeOf[table]+` = if (kind == 'new') { name: 'a' } else existing { name: 'b' }
resource hop `+typeOf[route]+` = if (`+condition+`) { parent: table, name: 'c' } else { parent: table, name: 'd' }
`, nil, true)
		assert.Len(t, ojson.ObjectAt(template, "resources"), 2+combinations, condition)
	}
}
