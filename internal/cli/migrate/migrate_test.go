package migrate

import (
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func TestLinksLeadNeitherOutNorToTheInput(t *testing.T) {
	sourcetest.WorkIn(t, `
-- work/main.json --
{"resources": [{"type": "Microsoft.Resources/deployments", "apiVersion": "2022-09-01", "name": "part",
  "properties": {"expressionEvaluationOptions": {"scope": "inner"}, "template": {"resources": []}}}]}
-- elsewhere/other.txt --
`)
	job := Job{File: "work/main.json", Force: true, Stdout: io.Discard, Stderr: io.Discard}
	if err := os.Symlink("../elsewhere", "work/modules"); err != nil {
		t.Skip("this system makes no links")
	}
	require.ErrorContains(t, job.Template(t.Context(), false), "is a link")
	assert.NoFileExists(t, "elsewhere/part.bicep")
	assert.NoFileExists(t, "work/main.bicep")

	require.NoError(t, os.Symlink("main.json", "work/main.bicep"))
	assert.ErrorContains(t, job.Template(t.Context(), false), "is an input")
}
