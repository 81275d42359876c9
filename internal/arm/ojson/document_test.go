package ojson_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const laidOut = `{
  "parameters": {
    "a\"b": [
      -12,
      0,
      true,
      null,
      "é\n\\",
      [],
      {}
    ]
  },
  "resources": [
    {
      "aa": 10,
      "ab": "a long text, of more than eight bytes",
      "resources": [
        false
      ]
    }
  ]
}`

func TestTheBulkOfALaidOutDocumentWaits(t *testing.T) {
	document, err := ojson.ParseDocument(laidOut+"\n", "resources")
	require.NoError(t, err)
	require.Equal(t, ojson.Object{}, document.Outline.Get("resources"))
	require.Equal(t, document.Whole().Get("parameters"), document.Outline.Get("parameters"))
	require.Len(t, document.Whole().Get("resources"), 1)
	require.Equal(t, strings.Split(laidOut, "\n"), strings.Split(document.Indented(), "\n"))
}

// requireSameAsParse holds for any text.
func requireSameAsParse(t *testing.T, text string) {
	document, err := ojson.ParseDocument(text, "resources")
	want, wantErr := ojson.Parse(text)
	require.Equal(t, wantErr, err, text)
	object, isObject := want.(ojson.Object)
	require.Equal(t, isObject, document != nil, text)
	if isObject {
		require.Equal(t, object, document.Whole(), text)
		require.Equal(t, object.Without("resources"), document.Outline.Without("resources"), text)
		require.Equal(t, ojson.MarshalIndent(object), document.Indented(), text)
	}
}

func TestADocumentIsWhatParsingAndWritingGive(t *testing.T) {
	pieces := []string{
		"", " ", "\n", "\r", "\t", ",", ":", `"`, "'", `\`, `\/`, `\u0041`, `\u001f`, "\u2028", "\u0085", "\x7f", "a", "b",
		"0", "1", "-", ".", "e", "99999999999999999999", "{", "}", "[", "]", "/**/",
	}
	for at := range len(laidOut) {
		for _, piece := range pieces {
			requireSameAsParse(t, laidOut[:at]+piece+laidOut[at:])
			requireSameAsParse(t, laidOut[:at]+piece+laidOut[at+1:])
		}
		requireSameAsParse(t, laidOut[:at])
	}
}

func FuzzDocument(f *testing.F) {
	f.Add(laidOut)
	f.Fuzz(requireSameAsParse)
}

func TestEveryCharacterSurvivesAtEveryPlace(t *testing.T) {
	random, characters := rand.New(rand.NewPCG(1, 2)), []rune("aaaaaaaaaaaa !#[]\"\\\x00\x1f\v\n\x7f\u0085é\u2028\u2029\u202a😀")
	for range 5000 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteRune(characters[random.IntN(len(characters))])
		}
		written, back := ojson.Marshal(ojson.String(text.String())), ""
		require.NoError(t, json.Unmarshal([]byte(written), &back))
		require.Equal(t, text.String(), back)
		require.False(t, strings.ContainsAny(written, "\u0085\u2028\u2029"), written)
	}
}
