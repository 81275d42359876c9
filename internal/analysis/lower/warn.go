package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// warnOfDeadArms finds the arms that an earlier condition, or their own, rules out.
func warnOfDeadArms(file *model.File, symbol *model.Symbol) {
	if len(symbol.Block.Arms) < 2 {
		return
	}
	failed := map[string]bool{} // what holds once the earlier conditions have failed
	decided := false
	for _, arm := range symbol.Block.Arms {
		if arm.Body == nil {
			return
		}
		if decided {
			opening := ast.Span{Start: arm.Body.Span().Start, End: arm.Body.Span().Start + 1}
			file.Diagnostics = append(file.Diagnostics, messages.ArmNeverReached.At(opening, symbol.Name))
			continue
		}
		if arm.Cond == nil {
			return
		}
		key, positive := fact(file.Tree, arm.Cond)
		value, known := failed[key]
		value = value == positive
		if literal, ok := file.TypeOf(ast.Unwrap(arm.Cond)).(*types.BoolLiteral); ok {
			value, known = literal.Value, true
		}
		if known && !value {
			file.Report(messages.ArmNeverHolds, arm.Cond, symbol.Name)
		}
		decided, failed[key] = known && value, !positive
	}
}

// eachAccess visits what is directly applied to a resource, or to an item of its loop, wherever it is named.
func eachAccess(file *model.File, symbol *model.Symbol, visit func(access ast.Expr)) {
	for _, use := range symbol.Uses {
		instance, ok := use.(ast.Expr)
		if !ok {
			continue
		}
		instance = wrapped(file, instance)
		if index, indexed := file.Parent(instance).(*ast.Index); indexed && index.X == instance && symbol.Block.Loop != nil {
			instance = wrapped(file, index)
		}
		if parent := file.Parent(instance); baseOf(parent) == instance {
			visit(parent.(ast.Expr))
		}
	}
}

// warnOfNewVaults finds the secrets that are taken from a vault which the deployment may have yet to create.
func warnOfNewVaults(file *model.File) {
	for call, resolved := range file.Calls {
		if resolved.Function == nil || !resolved.Function.Flags.Has(builtins.SecureParamOnly) || call.Receiver == nil {
			continue
		}
		if vault, _ := file.Instance(call.Receiver); vault != nil && len(vault.Block.Arms) > 1 && hasMode(vault, ast.Deploy) {
			file.Report(messages.SecretOfNewVault, call, vault.Name)
		}
	}
}

// warnOfExistenceTests finds the tests of an existing resource's id for null or emptiness. It applies to plain Bicep too.
func warnOfExistenceTests(file *model.File) {
	for _, symbol := range file.Resources {
		if !symbol.IsAzure() || !hasMode(symbol, ast.Existing) || symbol.Decorator("nullIfNotFound") != nil {
			continue
		}
		eachAccess(file, symbol, func(access ast.Expr) {
			// On what may be absent, safe access tests the condition, which is of use.
			if id, ok := access.(*ast.Select); ok && id.Name.Name == "id" && (!id.Safe || !isConditional(symbol) && !isInArm(symbol)) {
				if test := testOf(file, wrapped(file, id)); test != nil {
					file.Report(messages.IDAsExistenceTest, test, symbol.Name)
				}
			}
		})
	}
}

func isInArm(symbol *model.Symbol) bool {
	container := symbol.Block.Container
	return container != nil && (len(container.Owner.Block.Arms) > 1 || isInArm(container.Owner))
}

// testOf returns the expression that asks whether x is null or empty, or nil.
func testOf(file *model.File, x ast.Expr) ast.Node {
	switch parent := file.Parent(x).(type) {
	case *ast.Call:
		if parent.Name.Name == "empty" && file.Calls[parent].Function != nil {
			return parent
		}
	case *ast.Binary:
		other := parent.X
		if other == x {
			other = parent.Y
		}
		text, isText := ast.Literal(other)
		_, isNull := other.(*ast.Null)
		if (isNull || isText && text == "") && slices.Contains([]ast.Operator{ast.Equal, ast.NotEqual}, parent.Op) {
			return parent
		}
	}
	return nil
}
