// Package actions works out changes to one file: fixes, ways to silence a finding, and formatting.
package actions

import (
	"errors"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/format"
	"github.com/bicepx/bicepx/parser"
)

// Action is a change that answers a finding.
type Action struct {
	diag.Fix
	For       diag.Diagnostic
	Preferred bool
}

// mostFindings is how many get actions at once. Nobody reads a longer menu.
const mostFindings = 100

// In returns the fixes of the findings that touch a span, and then the ways to silence them.
func In(file *model.File, span ast.Span) []Action {
	var fixes, silencers []Action
	touched := 0
	for _, d := range file.Diagnostics {
		if d.End.Offset < int(span.Start) || d.Start.Offset > int(span.End) {
			continue
		}
		if touched++; touched > mostFindings {
			break
		}
		for i, fix := range d.Fixes() {
			fixes = append(fixes, Action{fix, d, i == 0})
		}
		for _, fix := range declarations(file, d) {
			fixes = append(fixes, Action{Fix: fix, For: d})
		}
		repeated := slices.ContainsFunc(silencers, func(a Action) bool { return a.For.Code == d.Code && a.For.Start.Line == d.Start.Line })
		if edits := silence(file.Tree, d); edits != nil && !repeated {
			silencers = append(silencers, Action{Fix: diag.Fix{Title: "Disable " + d.Code + " for this line", Edits: edits}, For: d})
		}
	}
	return append(fixes, silencers...)
}

// silence returns the edit that puts a finding's code in a #disable-next-line, or nil if none would work.
func silence(tree *ast.File, d diag.Diagnostic) []diag.Edit {
	if d.Severity == diag.Error && messages.IsCompilerCode(d.Code) {
		return nil
	}
	start := tree.Lines[d.Start.Line-1]
	for _, comment := range tree.Comments {
		if comment.Kind == ast.DisableNextLine && tree.Line(comment.Range.Start) == d.Start.Line-1 {
			end := comment.Range.Start + int32(len(strings.TrimRight(tree.Text(comment.Range), " \t")))
			return messages.Replacing(ast.Span{Start: end, End: end}, " "+d.Code)
		}
	}
	inText := slices.ContainsFunc(cursor.Path(tree, start), func(n ast.Node) bool {
		_, isString := n.(*ast.String)
		return isString && n.Span().Start < start
	})
	if inText || cursor.Comment(tree, start) != nil {
		return nil
	}
	line := tree.Source[start:]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return messages.Replacing(ast.Span{Start: start, End: start}, indent+"#disable-next-line "+d.Code+messages.LineEnd(tree))
}

// FixAll returns the edit that applies every fix that cannot change what is deployed, or nil.
func FixAll(file *model.File) []diag.Edit {
	var safe []diag.Fix
	for _, d := range file.Diagnostics {
		if fixes := d.Fixes(); len(fixes) > 0 && fixes[0].Safe {
			safe = append(safe, fixes[0])
		}
	}
	return difference(file.Tree.Source, messages.Apply(file.Tree.Source, safe))
}

// Format returns the edit that lays a file out as its configuration says. Text with a syntax error gets none.
func Format(file *model.File) ([]diag.Edit, error) {
	tree, mistakes := parser.Parse(file.Path, file.Tree.Source)
	switch {
	case len(mistakes) > 0 || slices.ContainsFunc(tree.Decls, func(decl ast.Decl) bool { _, bad := decl.(*ast.BadDecl); return bad }):
		return nil, nil
	case file.Config.Problem != nil:
		return nil, errors.New(file.Config.Problem.Message)
	case file.Config.Features.LegacyFormatter:
		return nil, errors.New(messages.FormatLegacy.At(ast.Span{}, file.Config.Path).Message)
	}
	formatted, err := format.File(tree, file.Config.Formatting)
	if err != nil {
		return nil, err
	}
	return difference(tree.Source, formatted), nil
}

// difference replaces the lines from the first that differs to the last, so that the editor's marks elsewhere stay.
func difference(before, after string) []diag.Edit {
	if before == after {
		return nil
	}
	old, next := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	edit := diag.Edit{End: len(before)}
	for ; len(old) > 0 && len(next) > 0 && old[0] == next[0]; old, next = old[1:], next[1:] {
		edit.Start += len(old[0])
	}
	for ; len(old) > 0 && len(next) > 0 && old[len(old)-1] == next[len(next)-1]; old, next = old[:len(old)-1], next[:len(next)-1] {
		edit.End -= len(old[len(old)-1])
	}
	edit.Text = strings.Join(next, "")
	return []diag.Edit{edit}
}
