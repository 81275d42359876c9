package docs

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func TestExamplesMoveToTheChildThatARuleNames(t *testing.T) {
	sourcetest.WorkIn(t, "-- m/tests/RG.min/main.test.bicep --\n-- m/tests/all/main.test.bicep --\n-- m/examples/dependencies.bicep --\n-- m/rg/main.bicep --\n")
	s, err := settingsOf(&config.Config{Documentation: []byte(`{"examples": {"reassignments": [{"from": {"include": ["**/rg.*/**"]}, "to": "rg"}]}}`)})
	require.NoError(t, err)
	for module, name := range map[string]string{"m/main.bicep": "all", "m/rg/main.bicep": "RG.min"} {
		path, err := filepath.Abs(module)
		require.NoError(t, err)
		examples, err := s.examplesOf(path)
		require.NoError(t, err)
		assert.Equal(t, []example{{name: name}}, examples)
	}
}

func TestSettingsThatCannotBeMetAreRefused(t *testing.T) {
	for _, text := range []string{`{"template": {"file": "a.scriban"}}`, `{"output": {"file": "../a.md"}}`, `{"output": {"file": "a.bicep"}}`, `{"output": 1}`} {
		_, err := settingsOf(&config.Config{Documentation: []byte(text)})
		assert.ErrorContains(t, err, "documentation", text)
	}
}

func TestTextStaysText(t *testing.T) {
	assert.Equal(t, "a &lt;b> `<c>` ` &lt;d>", phrase("a <b>\r\n`<c>` ` <d>"))
	assert.Equal(t, "`` a`b ``", code("a`b"))
	assert.Equal(t, "````bicep\n```\n````", codeBlock("```"))
}
