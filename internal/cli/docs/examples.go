package docs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/parser"
)

// filter has globs, which ignore letter case.
type filter struct{ Include, Exclude []string }

func (f filter) takes(path string) bool {
	matches := func(glob string) bool {
		return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(path))
	}
	return slices.ContainsFunc(f.Include, matches) && !slices.ContainsFunc(f.Exclude, matches)
}

type exampleSource struct {
	Path string // from the module's folder
	filter
}

// reassignment moves examples of a module to the page of the module in its subfolder To.
type reassignment struct {
	From filter
	To   string
}

type example struct{ name, description, text string }

// examplesOf returns the files that show how the module at a path is used.
func (s settings) examplesOf(module string) ([]example, error) {
	folder := filepath.Dir(module)
	paths, err := s.search(folder)
	if err != nil {
		return nil, err
	}
	for _, rule := range s.Examples.Reassignments {
		if info, err := os.Stat(filepath.Join(folder, rule.To)); err == nil && info.IsDir() {
			paths = slices.DeleteFunc(paths, rule.moves(folder))
		}
		if parent := filepath.Dir(folder); strings.EqualFold(filepath.Base(folder), rule.To) {
			inherited, err := s.search(parent)
			if err != nil {
				return nil, err
			}
			paths = append(paths, slices.DeleteFunc(inherited, func(path string) bool { return !rule.moves(parent)(path) })...)
		}
	}
	slices.Sort(paths)
	var examples []example
	for _, path := range slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == module }) {
		text, err := source.ReadText(host.OS{}, path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the example %s: %s", path, source.Reason(err))
		}
		tree, _ := parser.Parse(path, text) // an example is shown as it is
		examples = append(examples, example{cmp.Or(metadata(tree, "name"), exampleName(path)), metadata(tree, "description"), text})
	}
	return examples, nil
}

func (r reassignment) moves(folder string) func(path string) bool {
	return func(path string) bool {
		relative, _ := cli.Below(folder, path)
		return r.From.takes(relative)
	}
}

// search leaves links alone, which could put any file of the machine on the page.
func (s settings) search(folder string) (paths []string, err error) {
	sources := s.Examples.Sources
	if sources == nil {
		helpers := []string{"**/dependencies*.bicep"}
		sources = []exampleSource{
			{"examples", filter{[]string{"*.bicep", "**/main.bicep"}, helpers}},
			{"tests", filter{[]string{"**/*.test.bicep"}, helpers}},
		}
	}
	for _, from := range sources {
		root := filepath.Join(folder, from.Path)
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if relative, _ := cli.Below(root, path); err == nil && entry.Type().IsRegular() && isBicep(path) && from.takes(relative) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot search %s for examples: %s", root, source.Reason(err))
		}
	}
	return paths, nil
}

func isBicep(path string) bool {
	return slices.Contains([]string{".bicep", ".bicepparam"}, strings.ToLower(filepath.Ext(path)))
}

func exampleName(path string) string {
	if name, _, _ := strings.Cut(filepath.Base(path), "."); name != "main" {
		return name
	}
	return filepath.Base(filepath.Dir(path))
}

func metadata(tree *ast.File, name string) (text string) {
	for _, decl := range tree.Decls {
		if entry, ok := decl.(*ast.Metadata); ok && entry.Name.Name == name {
			text, _ = ast.Literal(entry.Value)
		}
	}
	return text
}
