package console

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func TestEntries(t *testing.T) {
	sourcetest.WorkIn(t, "-- lib.bicep --\n@export()\nvar shared = 5\n")
	for _, c := range []struct{ input, output, mistake string }{
		{"\ufeff1 + 1\r\n\r\n// nothing\r\n/* at\nall */\n-3", "2\n-3\n", ""},
		{"var a = 1\nvar b = a + 1\nvar a = 10\nb", "11\n", ""},
		{"var a = 1\nvar a = nope\na", "1\n", "nope"},
		{"@description('x')\nfunc twice(n int) int =>\n  n * 2\ntwice(4)", "8\n", ""},
		{"type size = int\nvar n size = 'x'", "", "Error BCP"},
		{"var type = 'it\\'s ${trim('}')} (' // {\ntype", "'it\\'s } ('\n", ""},
		{"'''\none (\ntwo'''", "'one (\\ntwo'\n", ""},
		{"[for i in range(1, 1): { 'a-b': i }]\n[]\n{}\nnull", "[\n  {\n    'a-b': 1\n  }\n]\n[]\n{}\nnull\n", ""},
		{"import { shared } from 'lib.bicep'\nshared", "5\n", ""},
		{"'open\n7", "7\n", "Error BCP"},
		{"\xff\xfe7\x00\r\x00\n\x00", "7\n", ""},
		{"7", "7\n", ""},
		{"[1,", "", "Error BCP"},
		{"resourceGroup().name\n7", "7\n", "Error"},
		{"param p int\n7\nexit\n8", "7\n", "the console takes"},
	} {
		var stdout, stderr strings.Builder
		require.NoError(t, Run(t.Context(), strings.NewReader(c.input), &stdout, &stderr))
		assert.Equal(t, c.output, stdout.String(), c.input)
		assert.Contains(t, stderr.String(), c.mistake, c.input)
		assert.Equal(t, c.mistake == "", stderr.Len() == 0, stderr.String())
	}
}
