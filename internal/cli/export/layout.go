package export

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/cli"
)

// layout says where files go in the output folder. Those under the entry file's folder keep their places. The others
// go, with their places among each other, into one more folder.
type layout struct {
	root    string // the entry file's folder
	common  string // the nearest folder that holds every file
	outside string
}

func newLayout(entry string, paths []string) layout {
	at := layout{root: filepath.Dir(entry), common: filepath.Dir(entry), outside: "outside"}
	taken := map[string]bool{}
	for _, path := range paths {
		for !isUnder(at.common, path) && at.common != filepath.Dir(at.common) {
			at.common = filepath.Dir(at.common)
		}
		if at.isInside(path) {
			first, _, _ := strings.Cut(at.of(path), string(filepath.Separator))
			taken[strings.ToLower(first)] = true
		}
	}
	for i := 2; taken[at.outside]; i++ {
		at.outside = "outside" + strconv.Itoa(i)
	}
	return at
}

func (l layout) isInside(path string) bool { return isUnder(l.root, path) }

// of returns the path of a file from the output folder.
func (l layout) of(path string) string {
	if inside, ok := cli.Below(l.root, path); ok {
		return filepath.FromSlash(inside)
	}
	outside, _ := filepath.Rel(l.common, path)
	return filepath.Join(l.outside, outside)
}

func isUnder(folder, path string) bool {
	_, below := cli.Below(folder, path)
	return below
}
