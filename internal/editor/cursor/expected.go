package cursor

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Expected returns the type that an expression should have, or nil. It goes on where the checker gave up, as it does
// in unfinished text.
func Expected(file *model.File, x ast.Expr) types.Type {
	if t := file.Expected(x); t != nil {
		return t
	}
	switch parent := file.Parent(x).(type) {
	case *ast.Paren, *ast.Spread:
		return Expected(file, parent.(ast.Expr))
	case *ast.Ternary:
		if x != parent.Cond {
			return Expected(file, parent)
		}
	case *ast.Binary:
		return expectedOperand(file, parent, x)
	case *ast.Array:
		return ExpectedItem(file, parent)
	case *ast.For:
		if x == parent.Body {
			return ExpectedItem(file, parent)
		}
	case *ast.Arm:
		if loop, filters := file.Parent(file.Parent(parent)).(*ast.For); filters && x == parent.Body {
			return ExpectedItem(file, loop)
		}
	case *ast.Property:
		if property := PropertyOf(Expected(file, file.Parent(parent).(*ast.Object)), Name(parent.Key)); property != nil && x == parent.Value {
			return property.Type.Resolve()
		}
	case *ast.Call:
		return ExpectedArgument(file, parent, slices.Index(parent.Args, x))
	case *ast.Resource, *ast.Module:
		return file.SymbolOf(parent).Body()
	case *ast.Test:
		if target := file.Targets[parent]; target != nil {
			return bodies.Test(&target.Interface, false)
		}
	}
	return nil
}

func expectedOperand(file *model.File, binary *ast.Binary, operand ast.Expr) types.Type {
	if binary.Op == ast.Coalesce {
		return Expected(file, binary)
	}
	// The values of a parameters file may come from the environment, and are not for showing.
	if binary.Op >= ast.Equal && binary.Op <= ast.NotEqualIgnoreCase && operand == binary.Y && !file.Tree.Params {
		if choices, ok := file.TypeOf(binary.X).(*types.Union); ok {
			return choices
		}
	}
	return nil
}

// ExpectedItem returns the type that an item of an array or loop should have, or nil.
func ExpectedItem(file *model.File, list ast.Expr) types.Type {
	if t := Expected(file, list); t != nil && types.Primitive(t) == types.AnyArray {
		return types.ItemOf(types.NonNull(t))
	}
	return nil
}

// ExpectedArgument returns the type that a call's argument should have, or nil.
func ExpectedArgument(file *model.File, call *ast.Call, index int) types.Type {
	if index < 0 {
		return nil
	}
	if symbol := file.SymbolOf(call); symbol != nil && symbol.Signature != nil && index < len(symbol.Signature.Params) {
		return symbol.Signature.Params[index].Type
	}
	if function := Builtin(file, call); function != nil {
		return function.ArgumentType(index, func(int) types.Type { return types.Any })
	}
	return nil
}

// Shape returns the Object or Tagged union that holds the properties of a type, which may be nil, or else nil.
func Shape(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	var objects []types.Type
	for _, member := range types.Members(t) {
		if body := types.BodyOf(member); types.IsObject(body) {
			objects = append(objects, body)
		}
	}
	if shape := types.Simplify(objects...); types.IsObject(shape) {
		return shape
	}
	return nil
}

// PropertyOf returns what a type, which may be nil, holds under a name, or nil.
func PropertyOf(t types.Type, name string) *types.Property {
	switch shape := Shape(t).(type) {
	case *types.Object:
		return shape.PropertyOrRest(name)
	case *types.Tagged:
		return shape.Shared(name)
	}
	return nil
}
