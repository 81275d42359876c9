package outline

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Class says what a word is.
type Class uint8

// The classes.
const (
	Keyword Class = iota
	Namespace
	Type
	Parameter
	Variable
	Property
	Function
	Decorator
)

// ClassNames has the name of each Class.
var ClassNames = []string{"keyword", "namespace", "type", "parameter", "variable", "property", "function", "decorator"}

// Token is one word. Strings, numbers and comments are left to the editor's grammar.
type Token struct {
	Span     ast.Span
	Class    Class
	Declares bool
}

// Tokens returns the keywords and names of a file, in order.
func Tokens(file *model.File) []Token {
	t := tokenizer{File: file}
	for _, decl := range file.Tree.Decls {
		t.node(decl)
	}
	return t.tokens
}

type tokenizer struct {
	*model.File
	tokens []Token
}

func (t *tokenizer) node(n ast.Node) {
	switch n.(type) {
	case *ast.Ident, *ast.TypeName:
		if cursor.Name(n) != "" {
			t.tokens = append(t.tokens, t.name(n))
		}
	case ast.Decl, *ast.For, *ast.If, *ast.Arm, *ast.ImportItem, *ast.ResourceType:
		done := n.Span().Start
		ast.Children(n, func(child ast.Node) {
			t.keywords(done, child.Span().Start)
			t.node(child)
			done = max(done, child.Span().End)
		})
		t.keywords(done, n.Span().End)
	default:
		ast.Children(n, t.node)
	}
}

const keywords = " as assert else existing extends extension extensionConfig for from func if import in metadata module none output param resource" +
	" targetScope test type update using var with "

// keywords takes those between the parts of a node, which the tree does not keep.
func (t *tokenizer) keywords(start, end int32) {
	for at := start; at < end; at++ {
		if !cursor.IsWordByte(t.Tree.Source[at]) {
			continue
		}
		word := cursor.Word(t.Tree.Source, at)
		if word.Start == at && strings.Contains(keywords, " "+t.Tree.Text(word)+" ") && cursor.Comment(t.Tree, at) == nil {
			t.tokens = append(t.tokens, Token{Span: word, Class: Keyword})
		}
		at = word.End
	}
}

func (t *tokenizer) name(n ast.Node) Token {
	token, symbol, parent := Token{Span: n.Span(), Class: Variable}, t.SymbolOf(n), t.Parent(n)
	whole, _ := cursor.Access(t.File, n)
	if outer := t.SymbolOf(parent); outer != nil && (whole != nil || outer.At == n.Span()) {
		symbol = outer
	}
	if _, isType := n.(*ast.TypeName); isType {
		token.Class = Type
	}
	switch parent := parent.(type) {
	case *ast.Call:
		if parent.Name == n {
			token.Class = Function
			if _, decorates := t.Parent(parent).(*ast.Decorator); decorates {
				token.Class = Decorator
			}
			return token
		}
	case *ast.GenericType:
		token.Class = Type
	case *ast.Property:
		if parent.Key == n {
			token.Class = Property
		}
	case *ast.Field:
		if parent.Key == n {
			token.Class = Property
		}
	case *ast.ImportItem:
		symbol = t.SymbolOf(parent)
	}
	if whole != nil && token.Class == Variable {
		token.Class = Property
	}
	if symbol != nil {
		token.Class, token.Declares = classOf(cursor.Kind(symbol)), symbol.At == n.Span()
	}
	return token
}

func classOf(kind model.SymbolKind) Class {
	switch kind {
	case model.Param, model.Assignment, model.FuncParam, model.LambdaParam:
		return Parameter
	case model.TypeAlias:
		return Type
	case model.Function:
		return Function
	case model.Namespace, model.Wildcard, model.This, model.Base:
		return Namespace
	}
	return Variable
}
