package driver

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/cli/inputs"
)

func TestASlimTemplateIsWeighedAsItIsWritten(t *testing.T) {
	heavy := "'" + strings.Repeat("x", 3_500_000) + "'"
	for _, c := range []struct {
		source string
		slim   bool
		want   string
	}{
		{"metadata notes = " + heavy, false, "close to ARM's limit"},
		{"metadata notes = " + heavy, true, ""},
		{"output notes array = [" + strings.Repeat("'"+strings.Repeat("x", 1000)+"'\n", 3500) + "]", true, "Even with --slim the template is 3.35 MB"},
	} {
		path := filepath.Join(t.TempDir(), "main.bicep")
		require.NoError(t, os.WriteFile(path, []byte(c.source), 0o600))
		var stdout, stderr strings.Builder
		batch := Batch{Args: []string{path}, Slim: c.slim, Stdout: &stdout, Stderr: &stderr}
		require.NoError(t, Build(t.Context(), batch, inputs.Destination{Stdout: true}, false))
		assert.Contains(t, stderr.String(), c.want)
		assert.Equal(t, c.want == "", stderr.Len() == 0)
	}
}
