package format

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/parser"
)

func printed(t *testing.T, draft *builder.File) string {
	t.Helper()
	text, err := Draft(draft, config.Default().Formatting)
	require.NoError(t, err)
	return text
}

func TestGeneratedExpressions(t *testing.T) {
	a, sum, choice := builder.Name("a"), builder.Expr("a + b"), builder.Expr("a ? b : c")
	for want, x := range map[string]ast.Expr{
		"a + b - (a + b)":                        builder.Expr("_0 - _0", sum),
		"(a + b) * a":                            builder.Join(ast.Multiply, nil, sum, a),
		"(a ? b : c) ? a ? b : c : a ? b : c":    builder.Expr("_0 ? _0 : _0", choice),
		"(a ? b : c)[a ? b : c].?d['e-f']":       builder.Select(builder.TrySelect(builder.Expr("_0[_0]", choice), "d"), "e-f"),
		"!(!a) && a":                             builder.Expr("!_0 && _1", builder.Not(a), builder.Not(builder.Not(a))),
		"[for x in (a ? b : c): -1]":             builder.Expr("[for x in _0: _1]", choice, builder.Int(-1)),
		"-9223372036854775808":                   builder.Int(int64(math.MinInt64)),
		`'it\'s \${x}\n$${a}\\'`:                 builder.Interpolate(builder.Text("it's $"), builder.Text("{x}\n$"), a, builder.Text(`\`)),
		"format('{{{0}}}', length([a]))":         builder.Interpolate(builder.Text("{"), builder.Sys("length", builder.Array(a)), builder.Text("}")),
		"map(a, length => sys.length(length))":   builder.Expr("sys.map(a, length => sys.length(length))"),
		"{ 'null': a, 'a b': a, c: a }":          builder.Object(builder.Property("null", a), builder.Property("a b", a), builder.Property("c", a)),
		"{\n  a: [\n    json('0.5')\n  ]\n}":     builder.Value(ojson.Object{{Key: "a", Value: ojson.Array{ojson.Number("0.5")}}}),
		"[\n  // first\n  a\n\n  a // second\n]": builder.Array(builder.Note("// first"), a, builder.Blank(), a, &builder.Comment{Text: "// second", Trailing: true}),
	} {
		assert.Equal(t, "var v = "+want+"\n", printed(t, builder.NewFile("a.bicep", nil, builder.Decl("var v = _0", x))))
	}
}

func TestLine(t *testing.T) {
	long := strings.Repeat("a", 200)
	value := builder.Value(ojson.Object{{Key: long, Value: ojson.Array{ojson.Number("0.5"), ojson.String("\n")}}})
	assert.Equal(t, "(a ?? { "+long+": [sys.json('0.5'), '\\n'] }).b", Line(builder.Select(builder.Expr("a ?? _0", value), "b")))
}

func TestGeneratedDeclarations(t *testing.T) {
	union := builder.Decl("type t = 'a' | 'b'").(*ast.TypeDecl).Type
	assert.Equal(t, "@secure()\n#disable-next-line x\nparam p (('a' | 'b')?)[]\n\nresource r 'T@1' = if (a) {\n  name: 'n'\n}\n",
		printed(t, builder.NewFile("a.bicep", nil, builder.Apart(
			builder.Decorate(builder.Decl("param p _0[]", &ast.NullableType{X: union}), builder.Sys("secure"), builder.Note("#disable-next-line x")),
			&ast.Resource{Name: builder.Name("r"), Type: builder.Text("T@1"), Value: builder.If(builder.Name("a"), builder.Block(builder.Property("name", builder.Text("n"))))},
		)...)))
}

// Draft itself checks that the text parses as the tree.
func TestEveryKindOfNodeIsPrintedWithoutItsSource(t *testing.T) {
	for _, extension := range []string{".bicep", ".bicepparam"} {
		tree := parse(t, "a"+extension, everything(t, extension))
		assert.Len(t, parse(t, tree.Path, printed(t, builder.NewFile(tree.Path, nil, tree.Decls...))).Decls, len(tree.Decls))
	}
}

// renamed returns a draft in which each name is a new node, so that nothing around one is a plain copy.
func renamed(tree *ast.File) *builder.File {
	var decls []ast.Decl
	for _, decl := range tree.Decls {
		decls = append(decls, builder.Rewrite(decl, func(n ast.Node) (ast.Node, bool) {
			if name, ok := n.(*ast.Ident); ok && len(name.Name)%2 == 1 {
				return builder.Name(name.Name), true
			}
			return nil, false
		}))
	}
	return builder.NewFile(tree.Path, tree, decls...)
}

func TestChangedCodeKeepsItsLayout(t *testing.T) {
	const source = `// first

/* second */
@description('\u{41}')
#disable-next-line x
var a = {
  // above
  b: c // after

  d: [
    e /* one */ // two
    'f' // three
    // last
  ]
  gg: '''
text'''
} // end
var h = { i: j }

// done
`
	assert.Equal(t, source, printed(t, renamed(parse(t, "a.bicep", source))))
}

func TestChangedCodeKeepsACommentAnywhere(t *testing.T) {
	for part := range strings.SplitSeq(everything(t, ".bicep"), "\n\n") {
		for offset := range len(part) {
			for _, comment := range []string{"/* kept */", " // kept\n"} {
				if tree, problems := parser.Parse("a.bicep", part[:offset]+comment+part[offset:]); len(problems) == 0 {
					text, err := Draft(renamed(tree), narrow())
					require.NoError(t, err, tree.Source)
					require.Contains(t, text, "kept", tree.Source)
				}
			}
		}
	}
}
