package armexpr

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestParseAndPrint(t *testing.T) {
	for text, want := range map[string]string{
		"[ concat( 'it''s' ,\n-1,+2 ) ]":        "[concat('it''s', -1, 2)]",
		"[ns . fn()['a'].$b['c-d'][0][f('x')]]": "[ns.fn().a.$b['c-d'][0][f('x')]]",
		"['[x]']":                               "[[x]",
		"[[x]":                                  "[[x]",
		"[[x] y":                                "[[x] y",
		"plain":                                 "plain",
	} {
		e, err := ParseString(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, Embed(e))
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "character 1: expected a string, a number or a call",
		"f(1,)":                                  "character 5: expected a string",
		"true":                                   "character 5: expected '('",
		"1.5":                                    "character 2: expected the end",
		"'a'[0]":                                 "character 4: expected the end",
		"f('a)":                                  "never closed",
		"9223372036854775808":                    "fits 64 bits",
		strings.Repeat("f(", MaxDepth+2):         "nests more than",
		"f()" + strings.Repeat(".a", MaxDepth+2): "nests more than",
	} {
		_, err := ParseString("[" + text + "]")
		assert.ErrorContains(t, err, want)
	}
}

func TestPrint(t *testing.T) {
	var b Builder
	data, err := ojson.Parse(`{"it's": [null, true, 5000000000, 1.50]}`)
	require.NoError(t, err)
	assert.Equal(t, "createObject('it''s', createArray(null(), true(), json('5000000000'), json('1.5')))", Print(b.Constant(data)))
	assert.Equal(t, "string('a')[int(1)['b c']].d", Print(b.Member(b.Index(b.Str("a"), b.Member(b.Int(1), "b c")), "d")))
	assert.Equal(t, "5000000000", Print(&Expr{Kind: Int, Verbatim: true, Text: "5000000000"}))
}

func TestPrinterRefuses(t *testing.T) {
	huge := Heap.Str("x")
	for range 80 {
		huge = Heap.Call("concat", huge, huge)
	}
	p := Printer{Limit: 1 << 20}
	p.Print(huge)
	assert.True(t, p.Refused == huge && p.Text == nil)

	loop := Heap.Node(Loop, "", Heap.Array(0), True)
	p = Printer{Limit: 1 << 20}
	p.Print(Heap.Call("length", loop))
	assert.Same(t, loop, p.Refused)
}

func FuzzParse(f *testing.F) {
	f.Add("ns.f('a''b', -1)['x y'].z[g()]")
	f.Fuzz(func(t *testing.T, text string) {
		e, err := ParseString("[" + text + "]")
		if err != nil {
			return
		}
		again, err := ParseString(Embed(e))
		require.NoError(t, err)
		require.Equal(t, Print(e), Print(again))
	})
}

func TestSpellNumber(t *testing.T) {
	for number, want := range map[ojson.Number]string{
		"1.50": "1.5", "2.0": "2", "1e3": "1000", "0.0001": "0.0001", "0.00001": "1E-05", "-1.5e20": "-1.5E+20",
		"123456789012345678901234567890": "123456789012345678901234567890",
	} {
		assert.Equal(t, want, spellNumber(number))
	}
}
