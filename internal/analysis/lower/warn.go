package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/condition"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// warnOfDeadArms finds the arms that the earlier conditions, or their own, rule out.
func warnOfDeadArms(file *facts.File, meaning *condition.Table, symbol *model.Symbol) {
	reached := condition.True
	for _, arm := range symbol.Block.Arms {
		if arm.Body == nil || len(symbol.Block.Arms) < 2 {
			return
		}
		if reached == condition.False {
			opening := ast.Span{Start: arm.Body.Span().Start, End: arm.Body.Span().Start + 1}
			file.Diagnostics = append(file.Diagnostics, messages.ArmNeverReached.At(opening, symbol.Name))
			continue
		}
		own := meaning.Of(arm.Cond)
		if meaning.Implies(reached, own.Not()) {
			file.Report(messages.ArmNeverHolds, arm.Cond, symbol.Name)
		}
		reached = meaning.And(reached, own.Not())
	}
}

// warnOfNewVaults finds the secrets that are taken from a vault which the deployment may have yet to create.
func warnOfNewVaults(file *facts.File) {
	for call, resolved := range file.Calls {
		if resolved.Function == nil || !resolved.Function.Flags.Has(builtins.SecureParamOnly) || call.Receiver == nil {
			continue
		}
		if vault, _ := file.Instance(call.Receiver); vault != nil && (len(vault.Block.Arms) > 1 || vault.Block.Outputs != nil) && hasMode(vault, ast.Deploy) {
			file.Report(messages.SecretOfNewVault, call, vault.Name)
		}
	}
}

// warnOfExistenceTests finds the tests of an existing resource's id for null or emptiness. It applies to plain Bicep too.
func warnOfExistenceTests(file *facts.File) {
	for _, symbol := range file.Resources {
		if !symbol.IsAzure() || !hasMode(symbol, ast.Existing) || symbol.Decorator("nullIfNotFound") != nil {
			continue
		}
		for _, name := range symbol.Uses {
			x, _ := name.(ast.Expr)
			u, _ := file.UseAt(x)
			// On what may be absent, safe access tests the condition, which is of use.
			if u.Property == "id" && (!u.Safe || !isConditional(symbol) && !isInArm(symbol)) {
				if test := testOf(file, file.Wrapped(u.Accessor)); test != nil {
					file.Report(messages.IDAsExistenceTest, test, symbol.Name)
				}
			}
		}
	}
}

func isInArm(symbol *model.Symbol) bool {
	container := symbol.Block.Container
	return container != nil && (len(container.Owner.Block.Arms) > 1 || isInArm(container.Owner))
}

// testOf returns the expression that asks whether x is null or empty, or nil.
func testOf(file *facts.File, x ast.Expr) ast.Node {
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
		text, isText := ast.Literal(ast.Unwrap(other))
		_, isNull := ast.Unwrap(other).(*ast.Null)
		if (isNull || isText && text == "") && slices.Contains([]ast.Operator{ast.Equal, ast.NotEqual}, parent.Op) {
			return parent
		}
	}
	return nil
}
