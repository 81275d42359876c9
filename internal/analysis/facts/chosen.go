package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Chosen returns the parent or scope of an arm if a ternary chooses it, maybe through variables, and else nil.
func (f *File) Chosen(arm *model.Arm) *ast.Property {
	owner := arm.Owner
	if owner.Cyclic || owner.Block.Container != nil || owner.Body() == nil || arm.ID() != nil {
		return nil
	}
	isChoice := func(property *ast.Property) bool {
		if property == nil {
			return false
		}
		_, ok := f.Resolve(property.Value).(*ast.Ternary)
		return ok && slices.ContainsFunc(types.Members(f.TypeOf(property.Value)), types.IsPlace)
	}
	parent, scope := arm.Body.Property("parent"), arm.Body.Property("scope")
	switch {
	case !arm.CallsModule() && isChoice(parent):
		return parent
	case parent == nil && (arm.CallsModule() || owner.IsAzure()) && isChoice(scope) && (f.AskedScope(arm).Level == 0 || f.choosesAlike(scope.Value)):
		return scope
	}
	return nil
}

// choosesAlike finds a ternary whose scope is known only because both sides are one. Bicep refuses that too.
func (f *File) choosesAlike(scope ast.Expr) bool {
	choice, ok := ast.Unwrap(scope).(*ast.Ternary)
	if !ok {
		return false
	}
	_, fixed := f.TypeOf(choice.Cond).(*types.BoolLiteral)
	return !fixed
}
