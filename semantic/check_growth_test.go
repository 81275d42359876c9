package semantic_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/diag"
)

func repeat(count int, format string) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

func assertNoCompilerError(t *testing.T, text string) {
	t.Helper()
	for _, d := range checkText(t, text) {
		assert.False(t, d.Severity == diag.Error && strings.HasPrefix(d.Code, "BC"), d.String())
	}
}

// Each link makes a type larger. Where the checker stops following that, it must not come to a wrong conclusion.
func TestLongChainsLoseDetailWithoutErrors(t *testing.T) {
	for name, chain := range map[string]struct{ first, link, last string }{
		"strings":  {"'a'", "c ? v%[2]d : 'k%[1]d'", "output o string = v600"},
		"variants": {"{k: 'a'}", "c ? v%[2]d : {k: 'k%[1]d'}", "output o string = v600.k"},
		"objects":  {"{a: 1}", "c ? v%[2]d : {k%[1]d: 1}", "output o int = v600.a"},
		"spread":   {"{a: 1}", "{k%[1]d: 'x', ...v%[2]d, z%[1]d: 1}", "output o {a: int, k1: string} = v600"},
		"union":    {"{a: 1}", "union(v%[2]d, {k%[1]d: 1})", "output o int = v600.a"},
		"concat":   {"[0]", "concat(v%[2]d, [%[1]d])", "output o int = v600[600]"},
		"items":    {"[0]", "[...v%[2]d, %[1]d]", "output o int[] = v600"},
	} {
		t.Run(name, func(t *testing.T) {
			assertNoCompilerError(t, "param c bool\nvar v0 = "+chain.first+"\n"+repeat(600, "var v%[1]d = "+chain.link)+chain.last)
		})
	}
}

// Each level merges the merges of the level below, which doubles the work unless that is cut off.
func TestMergesOfMergesEnd(t *testing.T) {
	levels := repeat(60, "var a%[1]d = c ? {l: a%[2]d, r: b%[2]d} : {l: b%[2]d, r: a%[2]d}\nvar b%[1]d = c ? {l: b%[2]d, r: b%[2]d} : {l: a%[2]d, q: a%[2]d}")
	assertNoCompilerError(t, "param c bool\nvar a0 = {}\nvar b0 = {}\n"+levels+
		"type tree = {l: tree?, r: tree?}\noutput whole tree = a60\noutput part object = a60"+strings.Repeat(".l", 50))
}

func TestEveryOneOfManyMistakesIsReported(t *testing.T) {
	const count = 2000
	text := "var wide = {\n" + repeat(count, "key%[1]d: %[2]d") + "}\n" + repeat(count, "var v%[1]d = wide.kye%[2]d")
	found := 0
	for _, d := range checkText(t, text) {
		if d.Code == "BCP053" || d.Code == "BCP083" {
			found++
		}
	}
	assert.Equal(t, count, found)
}

func TestInnermostNameWins(t *testing.T) {
	assertNoCompilerError(t, `
resource table 'Microsoft.Network/routeTables@2023-11-01' = {
  name: 'a'
  resource first 'routes' existing = { name: 'b' }
  resource second 'routes' existing = [for first in ['c']: { name: first }]
  resource third 'routes' existing = { name: join(map([first.name], first => toUpper(first)), '') }
}`)
}
