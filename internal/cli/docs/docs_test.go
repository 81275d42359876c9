package docs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/cli/inputs"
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

func TestOnlyAPageThatWasNotGeneratedIsKept(t *testing.T) {
	sourcetest.WorkIn(t, "-- main.bicep --\nparam a string\n-- README.md --\n# Mine\n")
	generate := func() (string, error) {
		var stderr strings.Builder
		err := Generate(t.Context(), driver.Batch{Args: []string{"main.bicep"}, OnlyErrors: true, Stderr: &stderr}, inputs.Destination{})
		return stderr.String(), err
	}
	read := func(name string) string {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		return string(text)
	}
	said, err := generate()
	require.NoError(t, err)
	assert.Contains(t, said, "README.md.bak")
	assert.Contains(t, read("README.md"), "## Parameters")

	said, err = generate()
	require.NoError(t, err)
	assert.Empty(t, said)

	require.NoError(t, os.WriteFile("README.md", []byte("# Mine again"), 0o600))
	said, err = generate()
	require.Error(t, err)
	assert.Contains(t, said, "which exists")
	assert.Equal(t, []string{"# Mine again", "# Mine\n"}, []string{read("README.md"), read("README.md.bak")})
}
