// Package cursor tells what stands at a place in a checked file, and what may stand there.
package cursor

import (
	"reflect"
	"slices"
	"sort"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// Touches reports whether an offset lies in a span or at one of its ends.
func Touches(span ast.Span, offset int32) bool { return span.Start <= offset && offset <= span.End }

// Path returns the nodes that touch an offset, outermost first. Of two neighbours that do, it takes the first.
func Path(tree *ast.File, offset int32) (path []ast.Node) {
	var next ast.Node
	consider := func(n ast.Node) {
		if next == nil && Touches(n.Span(), offset) {
			next = n
		}
	}
	for _, decl := range tree.Decls {
		consider(decl)
	}
	for next != nil {
		path, next = append(path, next), nil
		ast.Children(path[len(path)-1], consider)
	}
	return path
}

// Node returns the innermost node at an offset, or nil.
func Node(tree *ast.File, offset int32) ast.Node {
	if path := Path(tree, offset); path != nil {
		return path[len(path)-1]
	}
	return nil
}

// Comment returns the comment or directive that typing at an offset would add to, or nil.
func Comment(tree *ast.File, offset int32) *ast.Comment {
	i := sort.Search(len(tree.Comments), func(i int) bool { return tree.Comments[i].Range.End >= offset })
	if i == len(tree.Comments) {
		return nil
	}
	comment := &tree.Comments[i]
	if offset <= comment.Range.Start || offset == comment.Range.End && comment.Kind == ast.BlockComment {
		return nil
	}
	return comment
}

// IsWordByte reports whether a name can hold a byte.
func IsWordByte(c byte) bool { return '0' <= c && c <= '9' || spelling.IsIdentifier(string(c)) }

// Word returns the letters and digits around an offset.
func Word(source string, offset int32) ast.Span {
	span := ast.Span{Start: offset, End: offset}
	for span.Start > 0 && IsWordByte(source[span.Start-1]) {
		span.Start--
	}
	for int(span.End) < len(source) && IsWordByte(source[span.End]) {
		span.End++
	}
	return span
}

// Name returns what an Ident, a TypeName or a String without holes spells, and else "".
func Name(n ast.Node) string {
	switch n := n.(type) {
	case *ast.TypeName:
		return n.Name
	case ast.Expr:
		name, _ := ast.KeyName(n)
		return name
	}
	return ""
}

// Access returns, for the b of a.b, a['b'], a::b or a.b(), in a value or a type, the whole and a. Else both are nil.
func Access(file *model.File, key ast.Node) (whole, base ast.Node) {
	var own ast.Node
	switch parent := file.Parent(key).(type) {
	case *ast.Select:
		own, base = parent.Name, parent.X
	case *ast.TypeSelect:
		own, base = parent.Name, parent.X
	case *ast.Nested:
		own, base = parent.Name, parent.X
	case *ast.Call:
		own, base = parent.Name, parent.Receiver
	case *ast.GenericType:
		own, base = parent.Name, parent.X
	case *ast.Index:
		if _, quoted := parent.Key.(*ast.String); quoted {
			own, base = parent.Key, parent.X
		}
	case *ast.TypeIndex:
		own, base = parent.Key, parent.X
	}
	if own != key || base == nil {
		return nil, nil
	}
	return file.Parent(key), base
}

// Arm returns the arm of a resource or module whose body an object is, or nil.
func Arm(file *model.File, body *ast.Object) *model.Arm {
	for n := file.Parent(body); n != nil; n = file.Parent(n) {
		if symbol := file.SymbolOf(n); symbol != nil && symbol.Decl == n && symbol.Block != nil {
			if at := slices.IndexFunc(symbol.Block.Arms, func(arm *model.Arm) bool { return arm.Body == body }); at >= 0 {
				return symbol.Block.Arms[at]
			}
			break
		}
	}
	return nil
}

// Kind returns a symbol's kind, or for an import that of what it imports.
func Kind(symbol *model.Symbol) model.SymbolKind {
	if symbol.Export != nil {
		return symbol.Export.Kind
	}
	return symbol.Kind
}

// Functions returns what decides which built-in functions a file has.
func Functions(file *model.File) builtins.Context {
	return builtins.Context{Params: file.Tree.Params, TargetScope: file.TargetScope, Features: file.Config.Features}
}

// Namespace returns sys, az or this if a node names one of them, under whatever alias, and else "".
func Namespace(file *model.File, n ast.Node) string {
	symbol := file.SymbolOf(n)
	if symbol == nil || symbol.Kind != model.Namespace && symbol.Kind != model.This {
		return ""
	}
	if decl, ok := symbol.Decl.(*ast.Extension); ok {
		return Name(decl.Spec)
	}
	return symbol.Name
}

// Builtin returns the built-in function that a call names, even where it may not be called, or nil.
func Builtin(file *model.File, call *ast.Call) *builtins.Function {
	if function := file.Calls[call].Function; function != nil || file.SymbolOf(call) != nil {
		return function
	}
	namespaces := []string{"sys", "az"}
	if call.Receiver != nil {
		namespaces = []string{Namespace(file, call.Receiver)}
	}
	for _, namespace := range namespaces {
		if function := builtins.Lookup(namespace, call.Name.Name, Functions(file)); function != nil {
			return function
		}
	}
	return nil
}

// Keyword returns the span of a declaration's keyword, which is empty for one that could not be parsed.
func Keyword(decl ast.Decl) ast.Span {
	return reflect.ValueOf(decl).Elem().FieldByName("Keyword").Interface().(ast.Span) // every one embeds ast.DeclBase
}
