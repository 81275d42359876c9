package catalog

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Each file is what a release wrote for sample("2024-01-01"). Users have such files, so they are never made again.
func TestACatalogOfEachFormatStillOpens(t *testing.T) {
	for format := 1; format <= formatVersion; format++ {
		file, err := openPath(host.OS{}, filepath.Join("testdata", fmt.Sprintf("format%d.types", format)))
		require.NoError(t, err)
		assert.EqualValues(t, format, file.format)
		c := stacked(file, mustRead(azureData))
		require.NoError(t, c.Verify())
		widget := c.Resource(types.ResourceName{Type: "Test.Rp/widgets", Version: "2024-01-01"})
		require.NotNil(t, widget)
		_, longest := types.Length(at(widget.Body, "name"))
		assert.Equal(t, types.Limit(24), longest)
		assert.Equal(t, "'L' | 'S'", types.Name(at(widget.Body, "properties", "size")))
		assert.True(t, at(widget.Body, "properties", "key").Has(types.Secure))
		assert.Equal(t, "listKeys", widget.Actions[0].Name)
		assert.Equal(t, format >= firstWithDocs, types.FindProperty(widget.Body, "name").Description() == "Its name.")
	}
}
