package ojson

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mustParse(t testing.TB, text string) Value {
	v, err := Parse(text)
	require.NoError(t, err, text)
	return v
}

func TestParseReadsARMsDialect(t *testing.T) {
	for text, want := range map[string]string{
		`{"b":1,"a":[true,null,1.50,-0.1e3]}`:   `{"b":1,"a":[true,null,1.50,-0.1e3]}`,
		"// x\n[1, /* y */ 2,\r\n] // z":        `[1,2]`,
		`{a: 'it\'s', "b": {},}`:                `{"a":"it's","b":{}}`,
		"\"a\r\nb\"":                            `"a\r\nb"`,
		`{"a":1,"b":2,"a":3}`:                   `{"a":3,"b":2}`,
		`"\ud83d\ude00 \ud83d\u0041 \/"`:        "\"😀 \ufffdA /\"",
		`[.5, 5., 99999999999999999999]`:        `[0.5,5.0,99999999999999999999]`,
		`"\u0001\u000b\u0085\u2028\u2029<é€\\"`: `"\u0001\u000b\u0085\u2028\u2029<é€\\"`,
	} {
		assert.Equal(t, want, Marshal(mustParse(t, text)))
	}
}

func TestParseSaysWhereItFails(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "line 1, column 1: expected a value, but the text ends",
		"{\n  \"é\" 1}":                 "line 2, column 7: expected ':', but found '1'",
		"[1 2]":                         "line 1, column 4: expected ',' or ']', but found '2'",
		"[,]":                           "line 1, column 2: expected a value, but found ','",
		`["a\`:                          "line 1, column 2: this string is never closed",
		`"\q"`:                          "line 1, column 2: this backslash starts no escape sequence",
		"1 /* x":                        "line 1, column 3: this comment is never closed",
		"012":                           `line 1, column 1: "012" is not a number`,
		"{} x":                          "line 1, column 4: expected the end of the text, but found 'x'",
		strings.Repeat("[", MaxDepth+1): "line 1, column 1001: arrays and objects nest more than 1000 deep",
	} {
		_, err := Parse(text)
		assert.EqualError(t, err, want)
	}
}

func TestWriterIndents(t *testing.T) {
	v := mustParse(t, `{"a":[1,{},[]],"b":{"c":null}}`)
	lines := []string{`{`, `  "a": [`, `    1,`, `    {},`, `    []`, `  ],`, `  "b": {`, `    "c": null`, `  }`, `}`}
	assert.Equal(t, lines, strings.Split(MarshalIndent(v), "\n"))
}

func TestEqualAndLookup(t *testing.T) {
	v := mustParse(t, `{"Key":{"x":1.0},"key":"exact"}`)
	assert.True(t, Equal(v, mustParse(t, `{"key":"exact","Key":{"x":1.00}}`)))
	assert.False(t, Equal(v, mustParse(t, `{"key":"exact","KEY":{"x":1.0}}`)))
	assert.Equal(t, "exact", StringAt(v, "key"))
	assert.Equal(t, Number("1.0"), At(v, "KEY", "X"))
	assert.Nil(t, At(v, "key", "x"))
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a":[1,2.5,"\u00e9\n"], /* c */ b:'x',}`)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := Parse(text)
		if err != nil {
			return
		}
		out := MarshalIndent(v)
		require.True(t, json.Valid([]byte(out)), out)
		require.True(t, Equal(v, mustParse(t, out)))
	})
}

func BenchmarkJSON(b *testing.B) {
	text := "[" + strings.Repeat(`{"type": "Microsoft.Storage/storageAccounts", "name": "[parameters('name')]", "n": [1, 2]},`, 5000) + "]"
	v := mustParse(b, text)
	b.Run("parse", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			mustParse(b, text)
		}
	})
	b.Run("write", func(b *testing.B) {
		var w Writer
		for b.Loop() {
			w.Reset()
			w.Value(v)
		}
		b.SetBytes(int64(len(w.Bytes())))
	})
}
