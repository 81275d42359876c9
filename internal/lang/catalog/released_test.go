package catalog

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// The file is what a release wrote for sample("2024-01-01"). Users have such files, so it is never made again.
func TestACatalogOfFormat1StillOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/format1.types")
	require.NoError(t, err)
	c, err := fromText(string(data))
	require.NoError(t, err)
	require.NoError(t, c.Verify())
	widget := c.Resource(types.ResourceName{Type: "Test.Rp/widgets", Version: "2024-01-01"})
	require.NotNil(t, widget)
	_, longest := types.Length(at(widget.Body, "name"))
	assert.Equal(t, types.Limit(24), longest)
	assert.Equal(t, "'L' | 'S'", types.Name(at(widget.Body, "properties", "size")))
	assert.True(t, at(widget.Body, "properties", "key").Has(types.Secure))
	assert.Equal(t, "listKeys", widget.Actions[0].Name)
}
