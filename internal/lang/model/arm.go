package model

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// The names under which a template keeps what only Bicep has. Templates of any compiler must agree on them.
const (
	FunctionNamespace    = "__bicep"
	ExportKey            = "__bicep_export!"
	ExportedVariablesKey = "__bicep_exported_variables!"
	ImportedFromKey      = "__bicep_imported_from!"
	DerivedTypeKey       = "__bicep_resource_derived_type!"
)

// IsIdentity reports whether a property of an Azure resource is known without reading the resource.
func IsIdentity(property string) bool {
	return property == "id" || property == "name" || property == "type" || property == "apiVersion"
}

// NeedsOnlyIdentity reports whether a use of a resource takes a part of its identity or calls one of its functions, and
// so does not wait for the resource to be read.
func (f *File) NeedsOnlyIdentity(resource *Symbol, use ast.Node) bool {
	for {
		switch parent := f.Parent(use).(type) {
		case *ast.NonNull:
		case *ast.Select:
			return IsIdentity(parent.Name.Name)
		case *ast.Call:
			return ast.Node(parent.Receiver) == use
		case *ast.Index:
			if name, isName := f.TypeOf(parent.Key).(*types.StringLiteral); isName {
				return IsIdentity(name.Value)
			}
			if resource.Block.Loop == nil {
				return false
			}
		default:
			return false
		}
		use = f.Parent(use)
	}
}

// Operation spells a binary operator with ARM's functions, given how to make a call of one.
func Operation[T any](call func(name string, args ...T) T, op ast.Operator, x, y T) T {
	switch op {
	case ast.NotEqual:
		return call("not", call("equals", x, y))
	case ast.EqualIgnoreCase:
		return call("equals", call("toLower", x), call("toLower", y))
	case ast.NotEqualIgnoreCase:
		return call("not", Operation(call, ast.EqualIgnoreCase, x, y))
	}
	return call(operatorFunctions[op], x, y)
}

var operatorFunctions = [...]string{
	ast.Multiply: "mul", ast.Divide: "div", ast.Modulo: "mod", ast.Add: "add", ast.Subtract: "sub",
	ast.Less: "less", ast.LessOrEqual: "lessOrEquals", ast.Greater: "greater", ast.GreaterOrEqual: "greaterOrEquals",
	ast.Equal: "equals", ast.And: "and", ast.Or: "or", ast.Coalesce: "coalesce",
}
