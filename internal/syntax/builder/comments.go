package builder

import (
	"reflect"
	"slices"
	"sort"
	"strings"

	"github.com/bicepx/bicepx/ast"
)

// Comment is a comment or directive of a draft. It can be a declaration, a member, an item of an array or a decorator.
type Comment struct {
	ast.Bad
	declaration
	Text     string // with its // or #; empty for a blank line
	Trailing bool   // it ends the line of what comes before
}

// declaration lies deeper than Bad, so that a Comment has one number and span.
type declaration struct{ ast.BadDecl }

// Note returns a comment or directive for a line of its own.
func Note(text string) *Comment { return &Comment{Text: text} }

// Blank returns a blank line. At the start of a list it shows only in that each item gets a line.
func Blank() *Comment { return &Comment{} }

// Apart returns the declarations that are not nil, with a blank line before each.
func Apart(decls ...ast.Decl) (spaced []ast.Decl) {
	for _, decl := range decls {
		if decl != nil {
			spaced = append(spaced, Blank(), decl)
		}
	}
	return spaced
}

// CommentIn returns the comment that a node, or a decorator, is, or nil.
func CommentIn(n ast.Node) *Comment {
	if decorator, ok := n.(*ast.Decorator); ok {
		n = decorator.X
	}
	comment, _ := n.(*Comment)
	return comment
}

// carrier takes the comments of a source into a draft. Those in parsed nodes stay there. Those around an item of a list
// go with each item that stands for it. Any other goes above the nearest member or declaration.
type carrier struct {
	*File
	kept []bool // for each comment of the source
}

// Commented returns the declarations with every comment of the source, and its blank lines, among them.
func (f *File) Commented() []ast.Decl {
	if f.Source == nil {
		return f.Decls
	}
	c := carrier{f, make([]bool, len(f.Source.Comments))}
	groups := make([][]ast.Decl, len(f.Decls))
	firsts, last := map[ast.Node]int{}, 0
	for i, decl := range f.Decls {
		groups[i] = []ast.Decl{c.within(decl).(ast.Decl)}
		if original := f.original(decl); original != nil {
			if _, seen := firsts[original]; !seen {
				firsts[original], groups[i] = i, around(c, decl.Span(), groups[i])
			}
			last = i + 1
		}
	}
	var decls []ast.Decl
	var done int32
	for i, group := range groups {
		if first, known := firsts[f.original(f.Decls[i])]; known && first == i {
			span, at := f.Decls[i].Span(), slices.IndexFunc(group, func(d ast.Decl) bool { return CommentIn(d) == nil })
			decls = append(decls, strays[ast.Decl](c, ast.Span{Start: done, End: span.Start}, true)...)
			group, done = slices.Insert(group, at, strays[ast.Decl](c, span, false)...), max(done, span.End)
		}
		if decls = append(decls, group...); i+1 == last {
			decls = append(decls, strays[ast.Decl](c, ast.Span{End: int32(len(f.Source.Source))}, true)...)
		}
	}
	return decls
}

func (c carrier) within(node ast.Node) ast.Node {
	switch node.(type) {
	case ast.Expr, ast.Decl, ast.Member, ast.Type: // what the printer can take from the source
		if c.IsParsed(node) {
			for i, end := c.CommentFrom(node.Span().Start), c.CommentFrom(node.Span().End); i < end; i++ {
				c.kept[i] = true
			}
			return node
		}
	}
	switch n := node.(type) {
	case *ast.String:
		return n // an interpolation has no room for comments
	case *ast.Object:
		return &ast.Object{Members: carry(c, n, n.Members)}
	case *ast.Array:
		return &ast.Array{Items: carry(c, n, n.Items)}
	case *Comment:
	case ast.Decl:
		// A directive between the decorators and the keyword must stay there.
		if base := embedded[ast.DeclBase](n); len(base.Decorators) > 0 && base.Keyword.End > 0 && c.original(n) != nil {
			n = MapChildren(n, c.within)
			return Decorate(n, strays[ast.Expr](c, ast.Span{Start: base.Range.Start, End: base.Keyword.Start}, false)...)
		}
	}
	return MapChildren(node, c.within)
}

// carry returns the items of a list that has changed.
func carry[T ast.Node](c carrier, list ast.Node, items []T) (all []T) {
	isCopy := reflect.TypeOf(c.original(list)) == reflect.TypeOf(list)
	if isCopy && strings.IndexAny(strings.TrimLeft(c.Source.Text(list.Span())[1:], " \t"), "\r\n") == 0 {
		all = append(all, as[T](Blank()))
	}
	for _, item := range items {
		lines := []T{c.within(item).(T)}
		if c.original(item) != nil {
			lines = around(c, item.Span(), append(strays[T](c, item.Span(), false), lines...))
		}
		all = append(all, lines...)
	}
	if end := list.Span().End - 1; isCopy {
		all = append(all, above[T](c, end)...)
	}
	return all
}

// around puts some lines between the comments above a span and those that end its last line.
func around[T ast.Node](c carrier, span ast.Span, lines []T) []T {
	lines = append(above[T](c, span.Start), lines...)
	for i := c.CommentFrom(span.End); i < len(c.kept); i++ {
		next := c.Source.Comments[i].Range
		if strings.Trim(c.Source.Source[span.End:next.Start], " \t,") != "" {
			break
		}
		comment := c.take(i)
		comment.Trailing, lines, span = true, append(lines, as[T](comment)), next
	}
	return lines
}

// above returns the lines of comments, and the blank ones, that come right before an offset.
func above[T ast.Node](c carrier, offset int32) (lines []T) {
	for i := c.CommentFrom(offset) - 1; ; i-- {
		end, breaks := c.gapBefore(offset)
		if breaks > 1 {
			lines = append(lines, as[T](Blank()))
		}
		if i < 0 || c.Source.Comments[i].Range.End < end {
			break
		}
		offset = c.Source.Comments[i].Range.Start
		if end, breaks = c.gapBefore(offset); breaks == 0 && end > 0 {
			break
		}
		lines = append(lines, as[T](c.take(i)))
	}
	slices.Reverse(lines)
	return lines
}

// strays returns the comments in a span that have no place yet.
func strays[T ast.Node](c carrier, span ast.Span, spaced bool) (lines []T) {
	for i, end := c.CommentFrom(span.Start), c.CommentFrom(span.End); i < end; i++ {
		if c.kept[i] {
			continue
		}
		if _, breaks := c.gapBefore(c.Source.Comments[i].Range.Start); spaced && breaks > 1 {
			lines = append(lines, as[T](Blank()))
		}
		lines = append(lines, as[T](c.take(i)))
	}
	return lines
}

// gapBefore returns where the white space before an offset starts, and how many lines end in it.
func (c carrier) gapBefore(offset int32) (start int32, breaks int) {
	start = int32(len(strings.TrimRight(c.Source.Source[:offset], " \t\r\n")))
	return start, c.Source.Line(offset) - c.Source.Line(start)
}

// CommentFrom returns the index of the first comment of Source that does not start before an offset.
func (f *File) CommentFrom(offset int32) int {
	return sort.Search(len(f.Source.Comments), func(i int) bool { return f.Source.Comments[i].Range.Start >= offset })
}

func (c carrier) take(i int) *Comment {
	c.kept[i] = true
	return Note(c.Source.Text(c.Source.Comments[i].Range))
}

func as[T ast.Node](comment *Comment) T { return ast.Node(comment).(T) }
