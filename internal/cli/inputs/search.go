package inputs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/charlievieth/fastwalk"

	"github.com/bicepx/bicepx/internal/host/source"
)

// matching returns the files in a folder that a glob matches, as search does.
func matching(folder, glob string) ([]string, error) {
	name, atAnyDepth := strings.CutPrefix(glob, "**/")
	if info, err := os.Stat(folder); err != nil || !info.IsDir() || !atAnyDepth || strings.Contains(name, "/") || !doublestar.ValidatePattern(name) {
		return doublestar.Glob(os.DirFS(folder), glob, doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
	}
	// Glob would read every folder twice, on one core.
	return search(folder, func(string) bool { return false }, func(file string) bool { return doublestar.MatchUnvalidated(name, file) })
}

// search returns the files at any depth of a folder whose names are wanted, relative to it, with slashes and in no
// order. It enters no folder with a name to skip, and follows no link.
func search(folder string, skip, want func(name string) bool) (found []string, err error) {
	var mutex sync.Mutex
	err = fastwalk.Walk(&fastwalk.Config{NumWorkers: runtime.GOMAXPROCS(0) + 1}, folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("cannot search %s: %s", path, source.Reason(err))
		case fastwalk.DirEntryDepth(entry) == 0:
		case entry.IsDir() && skip(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && want(entry.Name()):
			relative, err := filepath.Rel(folder, path)
			mutex.Lock()
			defer mutex.Unlock()
			found = append(found, filepath.ToSlash(relative))
			return err
		}
		return nil
	})
	return found, err
}
