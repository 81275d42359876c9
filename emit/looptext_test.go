package emit

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALoadedLibraryWithDoubledBracketsKeepsItsCopyLoop(t *testing.T) {
	const source = "var library = [loadJsonContent('rule.json'), { effect: '[[own()]' }]\nvar rules = [for p in library: { effect: p.effect }]\noutput rules array = rules"
	for effect, copies := range map[string]bool{"[[parameters('effect')]": true, "[parameters('effect')]": false} {
		var template strings.Builder
		require.NoError(t, Template(&template, load(t, files{"main.bicep": source, "rule.json": `{"effect": "` + effect + `"}`})))
		assert.Equal(t, copies, strings.Contains(template.String(), `"copy"`), effect)
	}
}
