package inputs

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func TestExclude(t *testing.T) {
	sourcetest.WorkIn(t, "-- here/a.bicep --\n-- here/old/deep/b.bicep --\n-- here/older/c.bicep --\n-- there/d.bicep --\n")
	t.Chdir("here")
	for glob, want := range map[string]string{
		"old/**": "acd", "./old/": "acd", "old": "acd", "old*": "ad", "*.bicep": "bcd", "**/{b,d}.bicep": "ac", "../there": "abc", "deep": "abcd",
	} {
		files, err := Choose([]string{".", "../there"}, "", []string{glob}, ".bicep")
		require.NoError(t, err)
		var got strings.Builder
		for _, file := range files {
			got.WriteString(filepath.Base(file.Path)[:1])
		}
		assert.Equal(t, want, got.String(), glob)
	}
	for glob, want := range map[string]string{"[": "not a valid glob", "**": "leaves no file"} {
		_, err := Choose([]string{"."}, "", []string{glob}, ".bicep")
		assert.ErrorContains(t, err, want)
	}
}
