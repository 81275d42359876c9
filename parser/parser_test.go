package parser

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(data)
}

func parseValid(t *testing.T, path, source string) *ast.File {
	t.Helper()
	file, diagnostics := Parse(path, source)
	require.Empty(t, diagnostics)
	requireSound(t, file)
	return file
}

// requireSound checks what every tree promises: no nil child, dense IDs, and children in order inside their parents.
func requireSound(t *testing.T, file *ast.File) {
	t.Helper()
	seen, count := make([]bool, file.Nodes), 0
	var check func(n ast.Node, within *ast.Span)
	check = func(n ast.Node, within *ast.Span) {
		span := n.Span()
		if seen[n.ID()] || span.Start > span.End || !within.Contains(span) {
			require.Failf(t, "unsound tree", "%T %d at %v in %v", n, n.ID(), span, *within)
		}
		seen[n.ID()], within.Start = true, span.Start
		count++
		ast.Children(n, func(child ast.Node) { check(child, &span) })
	}
	whole := spanOf(0, len(file.Source))
	for _, decl := range file.Decls {
		check(decl, &whole)
	}
	require.Equal(t, file.Nodes, count)
}

// shape writes a tree as Kind(children), and a leaf as its text.
func shape(file *ast.File, node ast.Node) string {
	var parts []string
	kind := reflect.TypeOf(node).Elem().Name()
	switch n := node.(type) {
	case *ast.Ident, *ast.TypeName, *ast.Int, *ast.Bool, *ast.Null, *ast.LiteralType:
		return file.Text(n.Span())
	case *ast.Binary:
		kind = n.Op.String()
	case *ast.Unary:
		kind = n.Op.String()
	case *ast.Arm:
		kind += [...]string{"", ":existing", ":update"}[n.Mode]
	case *ast.Resource:
		kind += [...]string{"", ":existing", ":update"}[n.Mode]
	}
	ast.Children(node, func(child ast.Node) { parts = append(parts, shape(file, child)) })
	if parts == nil {
		return kind
	}
	return kind + "(" + strings.Join(parts, " ") + ")"
}

func shapes(file *ast.File) string {
	var all []string
	for _, decl := range file.Decls {
		all = append(all, shape(file, decl))
	}
	return strings.Join(all, " ")
}

func TestShapes(t *testing.T) {
	for source, want := range map[string]string{
		"var x = a ?? b || c && d == e < f + g * -h": "Var(x ??(a ||(b &&(c ==(d <(e +(f *(g -(h)))))))))",
		"var x = a - b - c / d % e":                  "Var(x -(-(a b) %(/(c d) e)))",
		"var x = a <= b != c >= d =~ e > f !~ g":     "Var(x !~(=~(!=(<=(a b) >=(c d)) >(e f)) g))",
		"var x = a\n  ? b\n  : c ? d : e":            "Var(x Ternary(a b Ternary(c d e)))",
		"var x = !a.b[0]::c!.f(1)":                   "Var(x !(Call(NonNull(Nested(Index(Select(a b) 0) c)) f 1)))",
		"var x = f(\n  a => a,\n  (b, c) =>\n  b\n)": "Var(x Call(f Lambda(a a) Lambda(b c b)))",
		"var x = [for (a, i) in b: {}]":              "Var(x For(a i b Object))",
		"var x int = [...a, (1)]":                    "Var(x int Array(Spread(a) Paren(1)))",
		"param p 'a' | b[]? = null":                  "Param(p UnionType('a' NullableType(ArrayType(b))) null)",
		"type t = { *: a.*, b: [c[*], -1] }":         "TypeDecl(t ObjectType(Field(TypeValues(a)) Field(b TupleType(Field(TypeItems(c)) Field(-1)))))",
		"output o resource = r":                      "Output(o ResourceType r)",
		"func f(a int) int => a":                     "Func(f FuncParam(a int) int a)",
		"@a()\n\n@b.c(1)\nmetadata m = 1":            "Metadata(Decorator(Call(a)) Decorator(Call(b c 1)) m 1)",
		"import { a as b } from 'f'":                 "Import(ImportItem(a b) String)",
		"extension e with {} as as":                  "Extension(e Object as)",

		"resource r 'T' update = {}":                                        "Resource:update(r String Object)",
		"resource r 'T' =\n  if (a) {}":                                     "Resource(r String If(Arm(Paren(a) Object)))",
		"resource r 'T' = if (a) update {} else if (b) {} else existing {}": "Resource(r String If(Arm:update(Paren(a) Object) Arm(Paren(b) Object) Arm:existing(Object)))",
		"module m 'p' = [for x in y: if (x) {} // c\n\nelse {}\n]":          "Module(m String For(x y If(Arm(Paren(x) Object) Arm(Object))))",
		"resource update 'T' = {\nresource existing 'c' = if (else) {}\nelse: 1\nresource: 2\n}": "Resource(update String Object(" +
			"Resource(existing String If(Arm(Paren(else) Object))) Property(else 1) Property(resource 2)))",
	} {
		t.Run(source, func(t *testing.T) { assert.Equal(t, want, shapes(parseValid(t, "a.bicep", source))) })
	}
}

func TestParametersFile(t *testing.T) {
	file := parseValid(t, "A.BicepParam", "using none\nparam a = 1\nextends 'b'\nextensionConfig e with {}")
	assert.True(t, file.Params)
	assert.Equal(t, "Using Assignment(a 1) Extends(String) ExtensionConfig(e Object)", shapes(file))
	parseValid(t, "a.bicepparam", sample(t, "everything.bicepparam"))
}

func TestStringValues(t *testing.T) {
	for source, want := range map[string][]string{
		`''`:                          {""},
		`'a\n\r\t\\\'\${b} $ \u{e9}'`: {"a\n\r\t\\'${b} $ é"},
		`'\u{D83D}\u{DE00}\u{1F600}'`: {"😀😀"},
		`'a${1}b\'${'${2}'}c'`:        {"a", "b'", "c"},
		"'''\r\na\\n${b}\r\n''''":     {"a\\n${b}\r\n'"},
		"$$'''\n${a}$$${b}\nc'''":     {"${a}$", "\nc"},
	} {
		t.Run(source, func(t *testing.T) {
			var got []string
			ast.Inspect(parseValid(t, "a.bicep", "var x = "+source).Decls[0], func(n ast.Node) bool {
				if s, ok := n.(*ast.String); ok && got == nil {
					got = append(got, s.Head)
					for _, hole := range s.Holes {
						got = append(got, hole.After)
					}
				}
				return true
			})
			assert.Equal(t, want, got)
		})
	}
}

func TestComments(t *testing.T) {
	file := parseValid(t, "a.bicep", "/* a\nb */ var x = '// no' // caf\xe9\r\n  #disable-next-line A b-c  // why\n#restore-diagnostics A")
	var got []string
	for _, comment := range file.Comments {
		got = append(got, fmt.Sprint(comment.Kind, " ", file.Text(comment.Range)))
	}
	assert.Equal(t, []string{"1 /* a\nb */", "0 // caf\xe9", "2 #disable-next-line A b-c", "0 // why", "4 #restore-diagnostics A"}, got)
}

func TestLineEnds(t *testing.T) {
	source := sample(t, "everything.bicep")
	want := parseValid(t, "a.bicep", source)
	for _, lineEnd := range []string{"\r\n", "\r"} {
		got := parseValid(t, "a.bicep", strings.ReplaceAll(source, "\n", lineEnd))
		require.Equal(t, shapes(want), shapes(got))
		for i, decl := range got.Decls {
			assert.Equal(t, want.Line(want.Decls[i].Span().Start), got.Line(decl.Span().Start))
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f, "everything.bicepparam"), true)
	for part := range strings.SplitSeq(sample(f, "everything.bicep"), "\n\n") {
		f.Add(part, false)
	}
	for source := range mistakes {
		f.Add(source, false)
	}
	for source := range unfinished {
		f.Add(source, false)
	}
	f.Fuzz(func(t *testing.T, source string, params bool) {
		path := "a.bicep"
		if params {
			path += "param"
		}
		file, diagnostics := Parse(path, source)
		requireSound(t, file)
		if len(diagnostics) > 0 {
			return
		}
		for _, decl := range file.Decls {
			ast.Inspect(decl, func(n ast.Node) bool {
				require.False(t, isBad(n) || isAbsent(n), "%T at %v has no diagnostic", n, n.Span())
				return true
			})
		}
	})
}

func BenchmarkParse(b *testing.B) {
	source := strings.Repeat(sample(b, "everything.bicep"), 10)
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		Parse("a.bicep", source)
	}
}

// BenchmarkFirstParse includes building the productions, which a process pays for once.
func BenchmarkFirstParse(b *testing.B) {
	source := "param a int\nvar b = a\nresource r 'T' = {}\noutput c int = b\n"
	b.ReportAllocs()
	for b.Loop() {
		new(parser).parseFile(&ast.File{Source: source})
	}
}
