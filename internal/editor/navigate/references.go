package navigate

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/editor/project"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/parser"
)

// At returns the name at an offset, and what it stands for. The target is nil if there is none.
func At(file *model.File, offset int32) (ast.Span, *Target) {
	if n := cursor.Node(file.Tree, offset); n != nil {
		return nameSpan(n), Resolve(file, n)
	}
	return ast.Span{}, nil
}

// nameSpan leaves out the quotes around a name.
func nameSpan(n ast.Node) ast.Span {
	span := n.Span()
	if text, quoted := n.(*ast.String); quoted && !text.Multiline {
		return ast.Span{Start: span.Start + 1, End: span.End - 1}
	}
	return span
}

// Occurrences returns where one file names a target.
func Occurrences(file *model.File, target *Target) []Place { return readerOf(file).places(target) }

func (r reader) places(target *Target) (places []Place) {
	for _, decl := range r.Tree.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			if cursor.Name(n) == target.Name && target.is(r.resolve(n)) {
				symbol := cmp.Or(r.SymbolOf(n), r.SymbolOf(r.Parent(n)))
				declares := symbol != nil && symbol.Kind == target.Kind && symbol.At == n.Span()
				places = append(places, Place{r.Path, r.Tree, nameSpan(n), declares})
			}
			return true
		})
	}
	return places
}

// References returns every place that names a target, its declaration too, by path and position.
func References(ctx context.Context, snapshot *project.Snapshot, target *Target) ([]Place, error) {
	if !target.isShared() {
		return Occurrences(target.File, target), nil
	}
	s, err := search(ctx, snapshot, target)
	if err != nil {
		return nil, err
	}
	return s.places(), nil
}

// survey is the files that may name a target.
type survey struct {
	target *Target
	paths  []string
	files  []*model.File
	// linked are those that reach the target's file under another path, where it counts as another file.
	linked []string
}

// search parses the files that hold the target's name, and checks only those that also name its file.
func search(ctx context.Context, snapshot *project.Snapshot, target *Target) (*survey, error) {
	s := &survey{target: target, paths: []string{target.File.Path}}
	configs := config.NewFinder(snapshot.Host)
	saved, _ := os.Stat(target.File.Path) // nil if it was never saved
	var mutex sync.Mutex
	add := func(list *[]string, path string) {
		mutex.Lock()
		defer mutex.Unlock()
		*list = append(*list, path)
	}
	visit := func(path, text string) {
		// A parameters file may inherit the name, and a string may spell it with escapes.
		if !strings.Contains(text, target.Name) && !strings.Contains(text, `\u{`) && !strings.Contains(text, "extends") {
			return
		}
		tree, _ := parser.Parse(path, text)
		for link, written := range model.Links(tree.Decls...) {
			_, extends := link.(*ast.Extends)
			used := resolvePath(path, cursor.Name(written), configs)
			if used == target.File.Path || extends && target.Kind == model.Param {
				add(&s.paths, path)
			} else if other, err := os.Stat(used); err == nil && saved != nil && os.SameFile(saved, other) {
				add(&s.linked, path)
			}
		}
	}
	var err error
	if target.isShared() {
		err = snapshot.Each(ctx, visit)
	}
	if err == nil {
		slices.Sort(s.paths)
		s.paths = slices.Compact(s.paths)
		s.files, err = snapshot.Load(ctx, s.paths)
	}
	return s, err
}

func resolvePath(from, written string, configs *config.Finder) string {
	if !registry.IsReference(written) {
		return filepath.Join(filepath.Dir(from), written)
	}
	if reference, problem := registry.Parse(written, configs.For(from)); problem == nil {
		return reference.File()
	}
	return ""
}

// readers returns one for each file, and for each that a parameters file extends.
func (s *survey) readers() (all []reader) {
	for _, file := range s.files {
		if file.Tree == nil {
			continue
		}
		for r := readerOf(file); r.File != nil; _, r.File = r.Extends() {
			all = append(all, r)
		}
	}
	return all
}

func (s *survey) places() (places []Place) {
	for _, r := range s.readers() {
		places = append(places, r.places(s.target)...)
	}
	slices.SortFunc(places, func(a, b Place) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return slices.Compact(places)
}
