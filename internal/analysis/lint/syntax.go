package lint

import (
	"iter"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// access is base.key or base[key].
type access struct {
	ast.Expr
	base, key ast.Expr
	safe      bool
}

func asAccess(node ast.Node) (access, bool) {
	switch n := node.(type) {
	case *ast.Select:
		return access{n, n.X, n.Name, n.Safe}, true
	case *ast.Index:
		return access{n, n.X, n.Key, n.Safe}, true
	}
	return access{}, false
}

// name returns the property that an access spells out, or "".
func (a access) name() string {
	if selection, ok := a.Expr.(*ast.Select); ok {
		return selection.Name.Name
	}
	name, _ := ast.Literal(a.key)
	return name
}

// shape returns a printable text that is equal for expressions that differ only in layout, comments and parentheses.
func shape(x ast.Expr) string { return strconv.Quote(builder.Key(x)) }

// propertiesOf yields the properties of an object that is written out. One whose key is computed has no name.
func propertiesOf(x ast.Expr) iter.Seq2[string, *ast.Property] {
	return func(yield func(string, *ast.Property) bool) {
		object, _ := x.(*ast.Object)
		for i := 0; object != nil && i < len(object.Members); i++ {
			if property, ok := object.Members[i].(*ast.Property); ok {
				if name, _ := ast.KeyName(property.Key); !yield(name, property) {
					return
				}
			}
		}
	}
}

// propertyAt follows names, in any letter case, through objects that are written out, and returns the last property or nil.
func propertyAt(x ast.Expr, names ...string) *ast.Property {
	for name, property := range propertiesOf(x) {
		if !strings.EqualFold(name, names[0]) {
			continue
		}
		if len(names) == 1 {
			return property
		}
		return propertyAt(property.Value, names[1:]...)
	}
	return nil
}

func valueAt(x ast.Expr, names ...string) ast.Expr {
	if property := propertyAt(x, names...); property != nil {
		return property.Value
	}
	return nil
}

func literalAt(x ast.Expr, names ...string) string {
	text, _ := ast.Literal(valueAt(x, names...))
	return text
}

func isSecureParam(symbol *model.Symbol) bool {
	return symbol != nil && symbol.Kind == model.Param && symbol.Decorator("secure") != nil
}

func isUnused(symbol *model.Symbol) bool {
	return len(symbol.Uses) == 0 && symbol.Decorator("export") == nil
}

// defaultValue returns the default of a parameter, or nil.
func defaultValue(symbol *model.Symbol) ast.Expr {
	if decl, ok := symbol.Decl.(*ast.Param); ok {
		return decl.Default
	}
	return nil
}

// azureType returns the type of an Azure resource without its version, and "" for any other symbol.
func azureType(symbol *model.Symbol) string {
	if !symbol.IsAzure() {
		return ""
	}
	return symbol.Block.Type.Name.Type
}

func isOfType(arm *model.Arm, resourceType string) bool {
	return strings.EqualFold(azureType(arm.Owner), resourceType)
}

func isString(t types.Type) bool {
	return t != types.Any && t != types.Error && t != types.Never && types.Assignable(t, types.AnyString)
}

func containsFold(text, lowerCasePart string) bool {
	return strings.Contains(strings.ToLower(text), lowerCasePart)
}

func (l *linter) source(n ast.Node) string { return l.Tree.Text(n.Span()) }

// callOf returns x if it calls the built-in function of this name, or nil.
func (l *linter) callOf(x ast.Node, name string) *ast.Call {
	if call, ok := x.(*ast.Call); ok && call.Name.Name == name && l.Calls[call].Function != nil {
		return call
	}
	return nil
}

func (l *linter) isListCall(call *ast.Call) bool {
	const prefix = "list"
	name := call.Name.Name
	return len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) && l.Calls[call].Function != nil
}

// readsByID reports whether a call is reference() or a list function that takes the id of its resource.
func (l *linter) readsByID(call *ast.Call) bool {
	return (call.Name.Name == "reference" || l.isListCall(call)) && len(call.Args) > 0 && l.Calls[call].Function.Namespace == "az"
}

// eachUse visits the nodes below root that name a symbol, other than a namespace.
func (l *linter) eachUse(root ast.Node, visit func(ast.Node, *model.Symbol)) {
	ast.Inspect(root, func(n ast.Node) bool {
		symbol := l.SymbolOf(n)
		if symbol == nil || symbol.Kind == model.Namespace || symbol.Decl == n || symbol.At == n.Span() {
			return true
		}
		visit(n, symbol)
		_, hasArguments := n.(*ast.Call)
		return hasArguments
	})
}

// enclosing returns the nearest node of type T above n, or nil.
func enclosing[T ast.Node](l *linter, n ast.Node) (found T) {
	for n = l.Parent(n); n != nil; n = l.Parent(n) {
		if found, ok := n.(T); ok {
			return found
		}
	}
	return found
}
