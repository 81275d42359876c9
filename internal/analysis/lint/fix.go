package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Mend returns a file's source after the linter's fixes, the unsafe ones too if asked. A fix that another one displaced
// is offered again once the new text is checked. A file that does not compile stays as it is.
func Mend(file *model.File, unsafe bool) string {
	var fixes []diag.Fix
	for _, d := range file.Diagnostics {
		switch offered := d.Fixes(); {
		case !slices.ContainsFunc(rules, func(r *rule) bool { return r.Code == d.Code }):
			if d.Severity == diag.Error {
				return file.Tree.Source
			}
		case offered != nil && (unsafe || offered[0].Safe):
			fixes = append(fixes, offered[0])
		}
	}
	return messages.Apply(file.Tree.Source, fixes)
}

// Whether a fix is sure to leave what is deployed as it is.
const safeFix, unsafeFix = true, false

// replace offers a fix for the finding that was reported last, unless it would take a comment with it.
func (p *pass) replace(safe bool, title string, span ast.Span, text string) {
	if last := &p.findings[len(p.findings)-1]; !p.hasComment(span) {
		*last = last.WithFix(diag.Fix{Title: title, Edits: messages.Replacing(span, text), Safe: safe})
	}
}

// remove offers to delete a declaration, property or item.
func (p *pass) remove(safe bool, title string, node ast.Node) {
	if span, ok := p.extent(node); ok {
		p.replace(safe, title, span, "")
	}
}

// extent returns a node with its line or the comma that it would leave over, unless a comment belongs to it.
func (l *linter) extent(node ast.Node) (ast.Span, bool) {
	source, span := l.Tree.Source, node.Span()
	before := strings.TrimRight(source[:span.Start], " \t")
	after := strings.TrimLeft(source[span.End:], " \t")
	startsLine := before == "" || strings.ContainsAny(before[len(before)-1:], "\r\n")
	switch {
	case strings.HasPrefix(after, ","):
		after = strings.TrimLeft(after[1:], " \t")
		if !startsLine || cutLineEnd(after) == after {
			return ast.Span{Start: span.Start, End: int32(len(source) - len(after))}, true
		}
	case strings.HasSuffix(before, ","):
		return ast.Span{Start: int32(len(before) - 1), End: span.End}, true
	case !startsLine:
		return span, true
	}
	rest := cutLineEnd(after)
	if rest == after && after != "" || l.followsComment(span.Start) {
		return span, false
	}
	if blank := cutLineEnd(rest); before == "" || strings.HasSuffix(before, "\n\n") || strings.HasSuffix(before, "\n\r\n") {
		rest = blank
	}
	return ast.Span{Start: int32(len(before)), End: int32(len(source) - len(rest))}, true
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
func (p *pass) removeTyped(safe bool, title string, node ast.Node) {
	if state(p, func(p *pass) bool { return slices.ContainsFunc(p.Symbols, holdsLanguageVersion) }) {
		p.remove(safe, title, node)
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

// keepsItsType reports whether ARM holds a value to its type. A property, or what ! asserts, may yet be null.
func (l *linter) keepsItsType(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.String, *ast.Int:
		return true
	case *ast.Call:
		return l.Calls[x].Function != nil && !slices.Contains([]string{"first", "last", "reduce"}, x.Name.Name)
	}
	symbol := l.SymbolOf(x)
	if symbol == nil {
		return false
	}
	_, isText := symbol.Value().(*ast.String)
	return isText || symbol.Kind == model.Param
}
