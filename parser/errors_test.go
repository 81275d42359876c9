package parser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/diag"
)

func places(diagnostics []diag.Diagnostic) string {
	var all []string
	for _, d := range diagnostics {
		all = append(all, fmt.Sprintf("%d:%d %s", d.Start.Line, d.Start.Column, d.Code))
	}
	return strings.Join(all, ", ")
}

var mistakes = map[string]string{
	"var a = '😀' ~":                          "1:14 BCP001, 1:14 BCP019",
	"/* open":                                "1:1 BCP002",
	"var a = 'b":                             "1:9 BCP003",
	"var a = 'b\nvar c = 1":                  "1:9 BCP004",
	"var a = '${b\nvar c = 1":                "1:13 BCP004",
	`var a = 'b\`:                            "1:9 BCP005",
	`var a = '\q \u{110000} \u1'`:            "1:10 BCP006, 1:13 BCP133, 1:24 BCP133",
	"var a = '''b''":                         "1:9 BCP140",
	"#disable-next-line // none":             "1:20 BCP226",
	"var a = 1 #disable-next-line b":         "1:11 BCP001, 1:11 BCP019",
	"var " + strings.Repeat("a", 256) + "=1": "1:5 BCP024",

	"wrong\nvar a = 1":               "1:1 BCP007",
	"param\n":                        "1:6 BCP013",
	"param a\n":                      "1:8 BCP279",
	"param a int 1":                  "1:13 BCP008",
	"var a\n":                        "1:6 BCP018",
	"var a =\n":                      "1:8 BCP009",
	"output\n":                       "1:7 BCP016",
	"resource a = {\n}":              "1:12 BCP068, 1:15 BCP018, 2:1 BCP007",
	"module a 'b' = 1":               "1:16 BCP118",
	"module a 'b' = [for a in b: 1]": "1:29 BCP167",
	"@\nvar a = 1":                   "1:2 BCP123",
	"@a() var b = 1\n":               "1:6 BCP019",
	"import a from 'b'":              "1:8 BCP354, 1:8 BCP012",
	"import { 'a' } from 'b'":        "1:10 BCP375",
	"extension a b":                  "1:13 BCP305",
	"func f(a int) int a":            "1:19 BCP018, 1:20 BCP009",

	"var a = 18446744073709551616": "1:9 BCP010",
	"var a = b.":                   "1:11 BCP020",
	"var a = b[]":                  "1:11 BCP117",
	"var a = b.?c()":               "1:11 BCP322",
	"var a = !!b":                  "1:10 BCP009",
	"var a = (\n1)":                "1:10 BCP243",
	"var a = (1) => 1":             "1:10 BCP015",
	"var a = '${b c}${[]}'":        "1:14 BCP064, 1:18 BCP087",
	"var a = [1 2,\n3]":            "1:12 BCP236, 1:14 BCP238",
	"var a = f(1\n2,)":             "1:12 BCP237, 2:3 BCP009",
	"var a = {\n1: 2\nb\nc: 3\n}":  "2:1 BCP022, 3:2 BCP018",
	"var a = {\nb: +\n":            "2:4 BCP009, 2:5 BCP018",
	"var a = [for (b) in c: d]":    "1:14 BCP249",
	"type a = 'b' |\n":             "1:15 BCP300",

	"resource a 'T' = {\n@b()\n}":                        "2:1 BCP132",
	"resource a 'T' = {} else {}":                        "1:21 BCX001",
	"resource a 'T' = [for b in c: {}]\nelse {}":         "2:1 BCX001",
	"resource a 'T' = if (b) {} else {} else {}":         "1:36 BCX002",
	"module a 'p' = if (b) {} else existing {}":          "1:31 BCX003",
	"module a 'p' update = {}":                           "1:14 BCX003",
	"resource a 'T' existing = if (b) update {}":         "1:34 BCX004",
	"resource a 'T' existing update = {}":                "1:25 BCX005",
	"resource a 'T' = if (b) {} else existing update {}": "1:42 BCX005",
	"resource a 'T' = if (b) {} else\nvar c = 1":         "1:32 BCP018",
}

func TestMistakes(t *testing.T) {
	for source, want := range mistakes {
		t.Run(source, func(t *testing.T) {
			file, diagnostics := Parse("a.bicep", source)
			assert.Equal(t, want, places(diagnostics))
			requireSound(t, file)
		})
	}
}

func TestMistakesInParametersFiles(t *testing.T) {
	_, diagnostics := Parse("a.bicepparam", "using\nusing a\nusing 'a' b\nextends\nparam a int = 1\noutput b int = 1")
	assert.Equal(t, "1:6 BCP354, 2:7 BCP012, 3:11 BCP436, 4:8 BCP404, 5:9 BCP018, 5:16 BCP009, 6:1 BCP337", places(diagnostics))
}

func TestDeclarationsSurviveMistakes(t *testing.T) {
	file, _ := Parse("a.bicep", "param\nvar a = { b: , c: 1\n d: 2 }\n???\nresource r 'T' = if a {}\n@e()\n")
	assert.Equal(t, "Param( Bad) Var(a Object(Property(b Bad) Property(c 1) Property(d 2))) BadDecl "+
		"Resource(r String If(Arm(Bad Object))) BadDecl(Decorator(Call(e)))", shapes(file))
}

func TestTheCauseIsNamed(t *testing.T) {
	for source, cause := range map[string]string{
		"var a = \u2018b\u2019": "quote",
		`var a = "b"`:           "quotes",
		"var\u00a0a = 1":        "space",
		"var a = 'Zo\xeb'":      "UTF-8",
		"var Zo\xeb = 1":        "UTF-8",
	} {
		_, diagnostics := Parse("a.bicep", source)
		require.NotEmpty(t, diagnostics, source)
		assert.Contains(t, diagnostics[0].Message, cause)
	}
}

func TestDepthLimit(t *testing.T) {
	for _, form := range [][4]string{
		{"var a = ", "[", "1", "]"},
		{"var a = ", "{b: ", "1", "}"},
		{"var a = ", "(", "1", ")"},
		{"var a = ", "f(", "1", ")"},
		{"var a = ", "'${", "1", "}'"},
		{"var a = ", "b => ", "1", ""},
		{"var a = ", "", "1", " + 1"},
		{"var a = ", "", "b", ".c"},
		{"var a = ", "b ? 1 : ", "1", ""},
		{"var a = ", "[for b in c: ", "1", "]"},
		{"type a = ", "{b: ", "int", "}"},
		{"type a = ", "", "int", "[]"},
		{"type a = ", "", "int", "!"},
		{"", "resource a 'T' = {\n", "", "}\n"},
	} {
		t.Run(form[1]+form[3], func(t *testing.T) {
			nested := func(n int) string {
				return form[0] + strings.Repeat(form[1], n) + form[2] + strings.Repeat(form[3], n)
			}
			parseValid(t, "a.bicep", nested(maxDepth-1))
			file, diagnostics := Parse("a.bicep", nested(20*maxDepth))
			require.Len(t, diagnostics, 1)
			assert.Equal(t, "BCX009", diagnostics[0].Code)
			assert.Empty(t, file.Decls)
		})
	}
}

func TestChainsInsideChainsAddUp(t *testing.T) {
	chain := strings.Repeat("+1", maxDepth/2)
	parseValid(t, "a.bicep", "var a = [1"+chain+", 1"+chain+", 1"+chain+"]")
	_, diagnostics := Parse("a.bicep", "var a = ((1"+chain+")"+chain+")"+chain)
	require.Len(t, diagnostics, 1)
	assert.Equal(t, "BCX009", diagnostics[0].Code)
}

func TestErrorLimit(t *testing.T) {
	_, diagnostics := Parse("a.bicep", strings.Repeat("~\n", 5*maxErrors))
	require.Len(t, diagnostics, maxErrors+1)
	assert.Equal(t, "BCX007", diagnostics[maxErrors].Code)
}
