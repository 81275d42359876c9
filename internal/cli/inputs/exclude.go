package inputs

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/host"
)

// Choose is Select, and then Without.
func Choose(args []string, pattern string, exclude []string, extensions ...string) ([]File, error) {
	files, err := Select(args, pattern, extensions...)
	if err != nil {
		return nil, err
	}
	return Without(files, exclude, func(file File) string { return file.Path })
}

// Without drops the files that a glob of exclude matches, or that lie in a folder which one matches.
func Without[F any](files []F, exclude []string, pathOf func(F) string) ([]F, error) {
	for _, written := range exclude {
		whole := path.Clean(filepath.ToSlash(written))
		if written == "" || !doublestar.ValidatePattern(whole) {
			return nil, fmt.Errorf("--exclude %q is not a valid glob", written)
		}
		base, glob := doublestar.SplitPattern(whole)
		folder := host.OS{}.Abs(filepath.FromSlash(base))
		files = slices.DeleteFunc(files, func(file F) bool {
			absolute := host.OS{}.Abs(pathOf(file))
			relative, inside := cli.Below(folder, absolute)
			inside = inside || strings.HasPrefix(whole, "**/") // that is at any depth, of a folder elsewhere too
			return inside && (doublestar.MatchUnvalidated(glob, relative) || doublestar.MatchUnvalidated(glob+"/**/*", relative))
		})
	}
	if len(files) == 0 {
		return nil, errors.New("--exclude leaves no file")
	}
	return files, nil
}
