package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
)

// FoldKind says what a Fold hides.
type FoldKind uint8

// The kinds of Fold.
const (
	Code FoldKind = iota
	Comments
	Imports
	Region // from // #region to // #endregion
)

// Fold is lines that can be hidden behind the first, counted from 1.
type Fold struct {
	First, Last int
	Kind        FoldKind
}

// Folds returns at most one fold for a line, in order. A closing bracket stays visible, since an else may follow it.
func Folds(tree *ast.File) []Fold {
	var folds []Fold
	extend := func(span ast.Span, kind FoldKind) {
		first, last := tree.Line(span.Start), tree.Line(span.End)
		if end := len(folds) - 1; end >= 0 && folds[end].Kind == kind && folds[end].Last == first-1 {
			folds[end].Last = last
		} else {
			folds = append(folds, Fold{first, last, kind})
		}
	}
	for _, decl := range tree.Decls {
		if _, imports := decl.(*ast.Import); imports {
			extend(decl.Span(), Imports)
			continue
		}
		ast.Inspect(decl, func(n ast.Node) bool {
			switch n.(type) {
			case *ast.Object, *ast.Array, *ast.For, *ast.Call, *ast.String, *ast.ObjectType, *ast.TupleType:
				span := n.Span()
				last := tree.Line(span.End)
				if strings.Trim(tree.Source[tree.Lines[last-1]:span.End], " \t}])'") == "" {
					last--
				}
				folds = append(folds, Fold{tree.Line(span.Start), last, Code})
			}
			return true
		})
	}
	var regions []int
	for _, comment := range tree.Comments {
		line, text := tree.Line(comment.Range.Start), strings.TrimLeft(tree.Text(comment.Range), "/ \t")
		switch {
		case strings.HasPrefix(text, "#region"):
			regions = append(regions, line)
		case strings.HasPrefix(text, "#endregion") && len(regions) > 0:
			folds, regions = append(folds, Fold{regions[len(regions)-1], line, Region}), regions[:len(regions)-1]
		case strings.TrimSpace(tree.Source[tree.Lines[line-1]:comment.Range.Start]) == "":
			extend(comment.Range, Comments)
		}
	}
	folds = slices.DeleteFunc(folds, func(fold Fold) bool { return fold.Last <= fold.First })
	slices.SortFunc(folds, func(a, b Fold) int { return cmp.Or(a.First-b.First, b.Last-a.Last) })
	return slices.CompactFunc(folds, func(a, b Fold) bool { return a.First == b.First })
}
