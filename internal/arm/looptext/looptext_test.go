package looptext

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func object(t *testing.T, text string) ojson.Object {
	t.Helper()
	data, err := ojson.Parse(text)
	require.NoError(t, err)
	return ojson.ObjectAt(data)
}

// mended returns a template whose variable v has a loop with that input, mended for the value of its parameter p.
func mended(t *testing.T, variables, input, given string) Mended {
	t.Helper()
	template := object(t, `{"variables": {`+variables+`"copy": [{"name": "v", "count": 1, "input": `+input+`}]}}`)
	before := ojson.Marshal(template)
	result := MendFor(func() ojson.Object { return template }, object(t, `{"p": {"value": `+given+`}}`))
	require.Equal(t, before, ojson.Marshal(template), "the template may be shared")
	return result
}

func TestOnlyExpressionsThatGiveTheCallersTextAreQuoted(t *testing.T) {
	const input = `{"own": "[[own]", "plain": "[parameters('p').plain]", "text": "[createArray('{', parameters('p').text, copyIndex('v', 1))]",
		"read": "[createArray(parameters('p').text, reference('r'))]"}`
	got := ojson.ArrayAt(mended(t, "", input, `{"plain": "a", "text": "[a]"}`).JSON, "variables", "copy")[0]
	want := object(t, input).With("text", ojson.String(`[format('[createArray(''{{'', parameters(''p'').text, {0})]', copyIndex('v', 1))]`))
	assert.Equal(t, want, ojson.ObjectAt(got, "input"))
	assert.Equal(t, object(t, input), Unquoted(want))
}

func TestOnlyAQuotedExpressionIsUnquoted(t *testing.T) {
	for _, text := range []ojson.String{"[format('[a {0}]', copyIndex())]", "[format('[f(''{0}'')]', copyIndex())]", "[format('[f({0})]', parameters('p'))]", "[format('[{1}]')]"} {
		assert.Equal(t, text, Unquoted(text))
	}
}

func TestATemplateIsNotReadWithoutText(t *testing.T) {
	assert.Nil(t, MendFor(func() ojson.Object { panic("read") }, object(t, `{"p": {"value": ["a", "[a", {"b": "a]"}]}}`)).JSON)
}

func TestAMendedExpressionMayBecomeTooLong(t *testing.T) {
	input := `"[coalesce(parameters('p'), '` + strings.Repeat("{", 50_000) + `')]"`
	assert.Greater(t, mended(t, "", input, `"[a]"`).TooLong, 100_000)
}

func TestHostileTemplatesEnd(t *testing.T) {
	var doubling strings.Builder
	doubling.WriteString(`"d0": "[parameters('p')]", `)
	for i := range 200 {
		fmt.Fprintf(&doubling, `"d%d": {"a": "[variables('d%[2]d')]", "b": ["[variables('d%[2]d')]"]}, `, i+1, i)
	}
	assert.NotNil(t, mended(t, doubling.String(), `"[variables('d200')]"`, `"[a]"`).JSON)
	for _, input := range []string{"[variables('a')]", "[concat(variables('a'))]", "[if(1)]", "[map(parameters('p'))]", "[toObject(1, lambda())]", "[format()]", "[nonsense"} {
		assert.Nil(t, mended(t, `"a": "[variables('b')]", "b": "[variables('a')]", `, `"`+input+`"`, `"[a]"`).JSON, input)
	}
}
