package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/diag"
)

func TestTerminalShowsTheLine(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	const text = "// first\r\n\tvar é = wrong // \x1b[2J\r\n// last"
	require.NoError(t, os.WriteFile("main.bicep", []byte(text), 0o666))
	start := strings.Index(text, "wrong")
	d := diag.Diagnostic{
		Path:     filepath.Join(folder, "main.bicep"),
		Start:    diag.Position{Offset: start, Line: 2, Column: 10},
		End:      diag.Position{Offset: start + len("wrong"), Line: 2, Column: 15},
		Severity: diag.Error, Code: "BCP057", Message: "It is wrong.", Hint: "Mend it.",
	}
	var plain, coloured strings.Builder
	(&terminal{}).print(&plain, d)
	assert.Equal(t, `main.bicep(2,10) : Error BCP057: It is wrong.
 2 |   var é = wrong // \u{1B}[2J
   |           ^^^^^
   = Mend it.

`, plain.String())
	(&terminal{color: true}).print(&coloured, d)
	assert.Contains(t, coloured.String(), "\x1b[1;31m^^^^^\x1b[0m")
}

func TestExcerptOfALongLine(t *testing.T) {
	before, marked, after := excerpt(strings.Repeat("a", 5000)+"bb"+strings.Repeat("c", 5000), 5000, 5002)
	assert.Equal(t, "..."+strings.Repeat("a", 100), before)
	assert.Equal(t, "bb", marked)
	assert.Equal(t, strings.Repeat("c", 98)+"...", after)
}
