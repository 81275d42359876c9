package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Edit replaces a part of a file's source.
type Edit struct {
	Span ast.Span
	Text string
	Rule string
}

// mend is an edit, and where its finding starts.
type mend struct {
	Edit
	finding int
}

// Fixes returns the edits that mend findings still among the file's diagnostics, in order and without overlaps. An edit
// that another one displaced is offered again once the file is checked anew. A file that does not compile gets none.
func Fixes(file *model.File) []Edit {
	type key struct {
		rule   string
		offset int
	}
	standing := make(map[key]bool, len(file.Diagnostics))
	for _, d := range file.Diagnostics {
		if d.Severity == diag.Error && !slices.ContainsFunc(rules, func(r *rule) bool { return r.Code == d.Code }) {
			return nil
		}
		standing[key{d.Code, d.Start.Offset}] = true
	}
	l := &linter{File: file, mending: true}
	l.run()
	slices.SortStableFunc(l.mends, func(a, b mend) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	var edits []Edit
	for _, m := range l.mends {
		if standing[key{m.Rule, m.finding}] && (len(edits) == 0 || edits[len(edits)-1].Span.End <= m.Span.Start) {
			edits = append(edits, m.Edit)
		}
	}
	return edits
}

// replace offers an edit for the finding that was reported last, unless it would take a comment with it.
func (p *pass) replace(span ast.Span, text string) {
	if p.mending && !p.hasComment(span) {
		p.mends = append(p.mends, mend{Edit{span, text, p.rule.Code}, p.findings[len(p.findings)-1].Start.Offset})
	}
}

// remove offers to delete a declaration, property or item, with its line or the comma that it leaves over.
func (p *pass) remove(node ast.Node) {
	if !p.mending {
		return
	}
	source, span := p.Tree.Source, node.Span()
	before := strings.TrimRight(source[:span.Start], " \t")
	after := strings.TrimLeft(source[span.End:], " \t")
	startsLine := before == "" || strings.ContainsAny(before[len(before)-1:], "\r\n")
	switch {
	case strings.HasPrefix(after, ","):
		after = strings.TrimLeft(after[1:], " \t")
		if !startsLine || cutLineEnd(after) == after {
			p.replace(ast.Span{Start: span.Start, End: int32(len(source) - len(after))}, "")
			return
		}
	case strings.HasSuffix(before, ","):
		p.replace(ast.Span{Start: int32(len(before) - 1), End: span.End}, "")
		return
	case !startsLine:
		p.replace(span, "")
		return
	}
	rest := cutLineEnd(after)
	if rest == after && after != "" || p.followsComment(span.Start) {
		return
	}
	if blank := cutLineEnd(rest); before == "" || strings.HasSuffix(before, "\n\n") || strings.HasSuffix(before, "\n\r\n") {
		rest = blank
	}
	p.replace(ast.Span{Start: int32(len(before)), End: int32(len(source) - len(rest))}, "")
}

func cutLineEnd(text string) string {
	return strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
}

// followsComment reports whether the line above has a comment, which would come to describe or silence something else.
func (l *linter) followsComment(offset int32) bool {
	line := l.Tree.Line(offset)
	return line > 1 && l.hasComment(ast.Span{Start: l.Tree.Lines[line-2], End: offset})
}

func (l *linter) hasComment(span ast.Span) bool {
	comments := l.Tree.Comments
	i, _ := slices.BinarySearchFunc(comments, span.Start, func(c ast.Comment, start int32) int { return cmp.Compare(c.Range.End-1, start) })
	return i < len(comments) && comments[i].Range.Start < span.End
}

// removeTyped is remove for what makes a template language version 2.0, if something that is in use does so as well.
func (p *pass) removeTyped(node ast.Node) {
	if p.mending && state(p, func(p *pass) bool { return slices.ContainsFunc(p.Symbols, holdsLanguageVersion) }) {
		p.remove(node)
	}
}

func holdsLanguageVersion(symbol *model.Symbol) bool {
	switch symbol.Kind {
	case model.Function:
		return true
	case model.TypeAlias, model.Imported, model.Wildcard:
		return !isUnused(symbol)
	case model.Param:
		_, plain := symbol.Decl.(*ast.Param).Type.(*ast.TypeName)
		return !plain && types.IsNullable(symbol.Type)
	}
	return false
}
