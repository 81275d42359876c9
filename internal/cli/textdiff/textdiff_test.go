package textdiff

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUnified(t *testing.T) {
	assert.Empty(t, Unified("old", "new", "a\n", "a\n"))
	assert.Equal(t, "--- old\n+++ new\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n", Unified("old", "new", "a\nb\n", "a\nc\n"))
	assert.Contains(t, Unified("old", "new", "a", "a\n"), "No newline at end of file")
}

func TestOnlyALongDiffIsCutShort(t *testing.T) {
	const heading = 3
	added := func(lines int) string { return Unified("old", "new", "", strings.Repeat("a\n", lines)) }
	whole := added(maxLines - heading)
	assert.Equal(t, maxLines, strings.Count(whole, "\n"))
	assert.NotContains(t, whole, "more lines")
	cut := added(maxLines - heading + 5)
	assert.Equal(t, maxLines+1, strings.Count(cut, "\n"))
	assert.True(t, strings.HasSuffix(cut, "+a\n... and 5 more lines\n"))
}
