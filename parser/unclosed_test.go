package parser

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
)

// unfinished maps a declaration that is still being typed to its shape and its errors.
var unfinished = map[string][2]string{
	"var a = {\n  b: 1\n  c: {\n    d: e": {"Var(a Object(Property(b 1) Property(c Object(Property(d e)))))", "4:9 BCP018"},
	"var a = {\n  b: {\n  c: 1\n}":        {"Var(a Object(Property(b Object) Property(c 1)))", "2:7 BCP018"},
	"var a = {\n  b: {\n    c: 1\n}":      {"Var(a Object(Property(b Object(Property(c 1)))))", "3:9 BCP018"},
	"var a = {\nb: 1\ntype: 2":            {"Var(a Object(Property(b 1) Property(type 2)))", "3:8 BCP018"},
	"var a = { b: f(1 }":                  {"Var(a Object(Property(b Call(f 1))))", "1:18 BCP018"},
	"var a = { b: 'c }":                   {"Var(a Object(Property(b Bad)))", "1:14 BCP004"},
	"var a = {\n  b:":                     {"Var(a Object(Property(b Bad)))", "2:5 BCP018, 2:5 BCP009"},
	"var a = {\n  b\n  c: 1\n}":           {"Var(a Object(Property(b Bad) Property(c 1)))", "2:4 BCP018"},
	"var a = [\n  b // c":                 {"Var(a Array(b))", "2:9 BCP018"},
	"var a = f(b, g(c":                    {"Var(a Call(f b Call(g c)))", "1:17 BCP018"},
	"var a = f(b,":                        {"Var(a Call(f b Bad))", "1:13 BCP018, 1:13 BCP009"},
	"var a = b[c.d":                       {"Var(a Index(b Select(c d)))", "1:14 BCP018"},
	"var a = b[c d]":                      {"Var(a Index(b c))", "1:13 BCP018"},
	"var a = (b":                          {"Var(a Paren(b))", "1:11 BCP018"},
	"var a = b.?":                         {"Var(a Select(b ))", "1:12 BCP020"},
	"var a = b::":                         {"Var(a Nested(b ))", "1:12 BCP020"},
	"var a = [for b in c: {\n  d: b":      {"Var(a For(b c Object(Property(d b))))", "2:7 BCP018"},
	"var a = '${b}-${c.d":                 {"Var(a String(b Select(c d)))", "1:20 BCP004"},
	"var a = '${f(b}'":                    {"Var(a String(Call(f b)))", "1:15 BCP018"},
	"var a = '${f('${b":                   {"Var(a String(Call(f String(b))))", "1:18 BCP004"},
	"type a = {\n  b: [int,":              {"TypeDecl(a ObjectType(Field(b TupleType(Field(int)))))", "2:11 BCP018"},
	"type a = {\n  @b(1\n  c: int\n}":     {"TypeDecl(a ObjectType(Field(Decorator(Call(b 1)) c int)))", "2:7 BCP018"},
	"type a = b<'c'":                      {"TypeDecl(a GenericType(b 'c'))", "1:15 BCP018"},
	"@a([\n  1\nparam b int":              {"Param(Decorator(Call(a Array(1))) b int)", "2:4 BCP018"},
	"import { a, b":                       {"Import(ImportItem(a) ImportItem(b) Bad)", "1:14 BCP018"},
	"func a(b int":                        {"Func(a FuncParam(b int) Bad Bad)", "1:13 BCP018"},

	"resource a 'T' = if (b {\n  c: 1\n}":                 {"Resource(a String If(Arm(Paren(b) Object(Property(c 1)))))", "1:24 BCP018"},
	"resource a 'T' = if (b) {\nelse existing {\n  c: 1":  {"Resource(a String If(Arm(Paren(b) Object) Arm:existing(Object(Property(c 1)))))", "1:26 BCP018, 3:7 BCP018"},
	"resource a 'T' = {\n  resource b 'c' = {\n    d: 1":  {"Resource(a String Object(Resource(b String Object(Property(d 1)))))", "3:9 BCP018"},
	"resource a 'T' = [for b in c: {\n  d: 1\n]":          {"Resource(a String For(b c Object(Property(d 1))))", "2:7 BCP018"},
	"resource a 'T' = {\nresource b 'T' = {\nc: [\n1\n]}": {"Resource(a String Object) Resource(b String Object(Property(c Array(1))))", "1:19 BCP018"},
}

func TestUnfinishedTextKeepsItsParts(t *testing.T) {
	for source, want := range unfinished {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			file, diagnostics := Parse("a.bicep", strings.ReplaceAll(source+"\n\nresource z 'T' = {}\n", "\n", lineEnd))
			requireSound(t, file)
			assert.Equal(t, want, [2]string{strings.TrimSuffix(shapes(file), " Resource(z String Object)"), places(diagnostics)}, source)
			assert.Equal(t, "resource z 'T' = {}", file.Text(file.Decls[len(file.Decls)-1].Span()), source)
		}
	}
}

func TestAnUnclosedListReachesOverItsBlankLines(t *testing.T) {
	for source, want := range map[string]string{
		"var a = {\n  b: 1\n  \nvar c = 1":   "{\n  b: 1\n  ",
		"var a = [\r\n\r\n@b()\r\nvar c = 1": "[\r\n",
		"var a = {\n  b: 1\n":                "{\n  b: 1\n",
		"var a = f(1, ":                      "f(1, ",
	} {
		file, _ := Parse("a.bicep", source)
		assert.Equal(t, want, file.Text(file.Decls[0].(*ast.Var).Value.Span()))
	}
}

// part is a node, as far as two trees of one text can be compared.
type part struct {
	span  ast.Span
	shape string
}

// partsOf returns the declarations, properties and fields of a file.
func partsOf(file *ast.File) (parts []part) {
	for _, decl := range file.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			switch n.(type) {
			case ast.Decl, *ast.Property, *ast.Field:
				parts = append(parts, part{n.Span(), shape(file, n)})
			}
			return true
		})
	}
	return parts
}

func TestATruncatedFileKeepsWhatCameBefore(t *testing.T) {
	for _, name := range []string{"everything.bicep", "everything.bicepparam"} {
		source := sample(t, name)
		whole := partsOf(parseValid(t, name, source))
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			cut := random.IntN(len(source))
			file, _ := Parse(name, source[:cut])
			requireSound(t, file)
			kept := partsOf(file)
			for _, earlier := range whole {
				if int(earlier.span.End) < cut && !slices.Contains(kept, earlier) {
					require.Failf(t, "a part is lost", "%s in:\n%s", earlier.shape, source[earlier.span.Start:cut])
				}
			}
		}
	}
}

func TestAnUnfinishedDeclarationLeavesTheOthers(t *testing.T) {
	source := sample(t, "everything.bicep")
	whole := parseValid(t, "a.bicep", source)
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		i := random.IntN(len(whole.Decls))
		span := whole.Decls[i].Span()
		typed := whole.Text(span)[:random.Int32N(span.End-span.Start)]
		if strings.Contains(typed, "'''") || strings.Contains(typed, "/*") || strings.HasPrefix(typed, "@") && !strings.Contains(typed, "{") {
			continue // these rightly run on, and a decorator belongs to whatever follows
		}
		file, _ := Parse("a.bicep", source[:span.Start]+typed+source[span.End:])
		requireSound(t, file)
		var kept []string
		for _, decl := range file.Decls {
			kept = append(kept, file.Text(decl.Span()))
		}
		for j, other := range whole.Decls {
			if j != i && !slices.Contains(kept, whole.Text(other.Span())) {
				require.Failf(t, "a declaration is lost", "%s\nafter typing:\n%s", whole.Text(other.Span()), typed)
			}
		}
	}
}

func TestCuttingAnythingOutLeavesASoundTree(t *testing.T) {
	source := sample(t, "everything.bicep")
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		text := source
		for range 1 + random.IntN(6) {
			start := random.IntN(len(text))
			text = text[:start] + text[min(start+1+random.IntN(30), len(text)):]
		}
		file, _ := Parse("a.bicep", text)
		requireSound(t, file)
	}
}
