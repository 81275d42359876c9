package inputs

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSelect(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("infra/app", 0o777))
	for _, name := range []string{"infra/Main.BICEP", "infra/app/main.bicep", "infra/app/main.json"} {
		require.NoError(t, os.WriteFile(name, nil, 0o666))
	}
	if os.Symlink("..", "infra/app/up") != nil {
		t.Skip("symbolic links cannot be made here")
	}
	for name, c := range map[string]struct {
		args    []string
		pattern string
		want    []string
	}{
		"a folder with a cycle":    {args: []string{"infra"}, want: []string{"Main.BICEP", "app/main.bicep"}},
		"a link that is named":     {args: []string{"infra/app/up"}, want: []string{"Main.BICEP", "app/main.bicep"}},
		"each file once, in order": {args: []string{"infra/app/main.bicep", "./infra", "infra/app"}, want: []string{"main.bicep", "Main.BICEP"}},
		"a pattern with a cycle":   {pattern: "./infra/**/*", want: []string{"Main.BICEP", "app/main.bicep"}},
		"a pattern from above":     {pattern: "infra/app/../*/main.*", want: []string{"app/main.bicep"}},
		"a pattern that is a path": {pattern: "infra/app/main.bicep", want: []string{"main.bicep"}},
	} {
		files, err := Select(c.args, c.pattern, ".bicep")
		require.NoError(t, err, name)
		var got []string
		for _, file := range files {
			assert.True(t, filepath.IsAbs(file.Path), name)
			got = append(got, filepath.ToSlash(file.Relative))
		}
		assert.Equal(t, c.want, got, name)
	}
}
