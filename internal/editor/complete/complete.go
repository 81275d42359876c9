// Package complete lists what can be written at a place in a file.
//
// It works on the tree as it is, whose missing parts are empty nodes. It never filters by what has been typed: editors
// do that as the typing goes on.
package complete

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/editor/describe"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Kind says what an Item is.
type Kind uint8

// The kinds of Item. An editor lists equally good matches in this order.
const (
	Value Kind = iota
	Template
	Property
	Local
	Parameter
	Variable
	Resource
	Module
	Type
	Keyword
	Folder
	File
	Function
	Namespace
)

// Stop marks the places in an Item's Text that the user is to fill in.
const Stop = "\x00"

// Item is one choice.
type Item struct {
	Label  string
	Kind   Kind
	Doc    describe.Doc
	Text   string   // what replaces Span; its further lines are indented by tabs, from the cursor's line
	Span   ast.Span // on the cursor's line, and around the cursor
	Filter string   // what the typed part of Span is matched with, if not Label
}

type completer struct {
	*model.File
	azure  func() (*catalog.Catalog, error)
	offset int32
	path   []ast.Node
	span   ast.Span // what the next items replace
	items  []Item
	err    error
}

// At returns the choices at an offset, best first. It asks for Azure's types only if it needs them.
func At(file *model.File, offset int32, azure func() (*catalog.Catalog, error)) ([]Item, error) {
	c := &completer{File: file, azure: azure, offset: offset, path: cursor.Path(file.Tree, offset), span: cursor.Word(file.Tree.Source, offset)}
	if !c.directives() && cursor.Comment(file.Tree, offset) == nil && !c.afterArm() {
		c.inCode()
	}
	slices.SortStableFunc(c.items, func(a, b Item) int { return int(a.Kind) - int(b.Kind) })
	return c.items, c.err
}

func (c *completer) add(item Item) {
	if item.Text == "" {
		item.Text = item.Label
	}
	if item.Span == (ast.Span{}) {
		item.Span = c.span
	}
	c.items = append(c.items, item)
}

func (c *completer) keywords(words ...string) {
	for _, word := range words {
		c.add(Item{Label: word, Kind: Keyword, Doc: describe.Keyword(word)})
	}
}

// before returns the line up to the word at the cursor, without blanks around it.
func (c *completer) before() string {
	return strings.Trim(c.Tree.Source[c.Tree.Lines[c.Tree.Line(c.offset)-1]:c.span.Start], " \t")
}

// after returns the line from the word at the cursor on, without blanks around it.
func (c *completer) after() string {
	rest := c.Tree.Source[c.span.End:]
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		rest = rest[:end]
	}
	return strings.Trim(rest, " \t")
}

// passed reports whether a separator stands between a node and the cursor.
func (c *completer) passed(n ast.Node, separator string) bool {
	return n.Span().End <= c.offset && strings.Contains(c.Tree.Source[n.Span().End:c.offset], separator)
}

func (c *completer) inCode() {
	if len(c.path) == 0 {
		c.betweenDeclarations()
		return
	}
	n := c.path[len(c.path)-1]
	switch n := n.(type) {
	case *ast.String:
		if len(n.Holes) == 0 && !n.Multiline {
			c.span = n.Range
			c.inString(n, n.Head)
		} else if strings.HasSuffix(c.before(), "${") {
			c.values(nil)
		}
	case *ast.Bad:
		if text := c.Tree.Source[n.Range.Start:c.offset]; strings.HasPrefix(text, "'") && !strings.ContainsAny(text[1:], "'\r\n") {
			c.span.Start = n.Range.Start
			c.inString(n, c.Tree.Text(c.span)[1:])
		} else {
			c.inside(c.Parent(n), n)
		}
	case *ast.Ident, *ast.TypeName, *ast.Bool, *ast.Null:
		c.inside(c.Parent(n), n)
	case *ast.Int:
	default:
		c.inside(n, nil)
	}
}

// inside completes a part of a node: a word or a missing part at the cursor, or else nil, in the blanks between parts.
func (c *completer) inside(parent, part ast.Node) {
	switch n := parent.(type) {
	case *ast.Select:
		c.access(n, n.X, part)
	case *ast.Nested:
		if part == n.X {
			c.values(nil)
		} else {
			c.children(n.X)
		}
	case *ast.Call:
		c.call(n, part)
	case *ast.Index:
		if part != n.X && c.passed(n.X, "[") && (part != nil || c.offset < n.Range.End) {
			c.indexKeys(n)
		}
		c.operand(part)
	case *ast.Decorator:
		c.decorators(n, nil)
	case *ast.Object:
		c.keys(n, nil)
	case *ast.Property:
		if c.passed(n.Key, ":") {
			c.value(n.Value)
		} else if part == n.Key {
			c.keys(c.Parent(n).(*ast.Object), n)
		}
	case *ast.Array:
		if part != nil || c.isWithin(n, ']') {
			c.values(cursor.ExpectedItem(c.File, n))
		} else if c.offset == n.Range.Start {
			c.value(n)
		}
	case *ast.For:
		c.loop(n, part)
	case *ast.If, *ast.Arm:
		c.arm(n)
	case *ast.Lambda:
		if name, ok := part.(*ast.Ident); !ok || !slices.Contains(n.Params, name) {
			c.operand(part)
		}
	case *ast.ImportItem:
		if part == n.Name {
			c.exports(c.Parent(n).(*ast.Import), n)
		}
	case *ast.FuncParam:
		if c.offset > n.Name.Range.End {
			c.types()
		}
	case *ast.Field:
		if n.Key == nil || c.passed(n.Key, ":") {
			c.types()
		}
	case ast.Decl:
		c.declaration(n, part)
	case *ast.Paren:
		if part != nil || c.isWithin(n, ')') {
			c.value(n.X)
		}
	case ast.Expr:
		c.operand(part)
	case ast.Type:
		c.inType(n, part)
	}
}

// isWithin reports whether the cursor is between the brackets of a node, whose closer may be missing.
func (c *completer) isWithin(n ast.Node, closer byte) bool {
	span := n.Span()
	return c.offset > span.Start && (c.offset < span.End || c.Tree.Source[span.End-1] != closer)
}

func (c *completer) operand(part ast.Node) {
	if x, ok := part.(ast.Expr); ok {
		c.value(x)
	} else if before := c.before(); before == "" || strings.ContainsAny(before[len(before)-1:], "+-*/%<>=~&|?:!([,") {
		c.values(nil)
	}
}

func (c *completer) value(x ast.Expr) { c.values(cursor.Expected(c.File, x)) }

func (c *completer) call(call *ast.Call, part ast.Node) {
	decorator, _ := c.Parent(call).(*ast.Decorator)
	switch {
	case call.Receiver != nil && c.offset <= call.Name.Range.End:
		c.access(call, call.Receiver, part)
	case part == call.Name && decorator != nil:
		c.decorators(decorator, nil)
	case part == call.Name:
		c.value(call)
	case part != nil || c.isWithin(call, ')'):
		c.values(cursor.ExpectedArgument(c.File, call, describe.ArgumentAt(c.Tree, call, c.offset)))
	}
}

func (c *completer) access(whole, base ast.Expr, part ast.Node) {
	decorator, _ := c.Parent(whole).(*ast.Decorator)
	switch {
	case decorator != nil && part == base:
		c.decorators(decorator, nil)
	case decorator != nil:
		c.decorators(decorator, base)
	case part == base:
		c.values(nil)
	case c.passed(base, "."):
		c.members(base)
	}
}

func (c *completer) loop(loop *ast.For, part ast.Node) {
	filter, _ := loop.Body.(*ast.Call) // what if (c) is until a value follows it
	switch {
	case filter != nil && filter.Name.Name == "if" && c.isWithin(loop, ']') && c.offset > filter.Range.End:
		c.value(filter)
	case c.passed(loop.Source, ":") && c.offset <= loop.Body.Span().End:
		if c.blockOf(loop) != nil {
			c.bodies(loop)
		} else {
			c.value(loop.Body)
		}
	case c.offset == loop.Range.Start:
		c.value(loop)
	case c.passed(loop.Item, " in") && c.offset <= loop.Source.Span().End:
		c.values(nil)
	case part != loop.Item && part != loop.Index && c.offset > loop.Item.Range.End && !c.passed(loop.Item, " in"):
		c.keywords("in")
	}
}
