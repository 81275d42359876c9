package lint

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var (
	_ = registerUnused("no-unused-existing-resources", "existing resource", "Remove it.", model.Resource)
	_ = registerUnused("no-unused-imports", "import", "Remove it.", model.Imported, model.Wildcard)
	_ = registerUnused("no-unused-params", "parameter", "Use it, or remove it here and from the callers.", model.Param)
	_ = registerUnused("no-unused-types", "type", "Remove it, or mark it @export().", model.TypeAlias)
	_ = registerUnused("no-unused-vars", "variable", "Remove it.", model.Variable)
)

func registerUnused(name, what, hint string, kinds ...model.SymbolKind) *rule {
	message := messages.Rule(name, diag.Warning, "Nothing uses the "+what+` "{name}".`, hint)
	return register(&rule{Message: message, symbol: func(p *pass, symbol *model.Symbol) {
		if slices.Contains(kinds, symbol.Kind) && isNeedless(symbol) {
			p.report(symbol.At, symbol.Name)
			p.removeUnused(symbol, "Remove the "+what)
		}
	}})
}

func isNeedless(symbol *model.Symbol) bool {
	switch symbol.Kind {
	case model.Param:
		return len(symbol.Uses) == 0
	case model.Resource:
		hasEffect := func(arm *model.Arm) bool { return !isExisting(arm) || len(arm.Children) > 0 }
		return isUnused(symbol) && !slices.ContainsFunc(symbol.Block.Arms, hasEffect)
	case model.Imported, model.Wildcard:
		resolved := symbol.Target != nil && (symbol.Kind == model.Wildcard || symbol.Export != nil)
		return len(symbol.Uses) == 0 && resolved && !messages.HasError(symbol.Target.Diagnostics)
	}
	return isUnused(symbol)
}

func (p *pass) removeUnused(symbol *model.Symbol, title string) {
	switch symbol.Kind {
	case model.TypeAlias:
		p.removeTyped(safeFix, title, symbol.Decl)
	case model.Imported, model.Wildcard:
		removed := symbol.Decl
		if statement, ok := p.Parent(removed).(*ast.Import); ok && len(statement.Items) <= 1 {
			removed = statement
		}
		// Anything but a type may bring variables with it, which ARM evaluates.
		p.removeTyped(symbol.Export != nil && symbol.Export.Kind == model.TypeAlias, title, removed)
	case model.Variable:
		variable := symbol.Decl.(*ast.Var)
		switch safe := !model.Contains(variable.Value, computes); {
		case p.mayFail(symbol):
		case variable.Type == nil:
			p.remove(safe, title, variable)
		default:
			p.removeTyped(safe, title, variable)
		}
	}
}

// computes reports whether evaluating a node could fail, and so stop a deployment.
func computes(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Ident, *ast.String, *ast.Int, *ast.Bool, *ast.Null, *ast.Array, *ast.Object:
		return false
	case *ast.Property:
		_, named := ast.KeyName(n.Key)
		return !named
	}
	return true
}

// mayFail reports whether a variable is there to stop a bad deployment: ARM evaluates it, used or not.
func (l *linter) mayFail(variable *model.Symbol) bool {
	return model.Contains(variable.Decl, func(n ast.Node) bool {
		symbol := l.SymbolOf(n)
		return l.callOf(n, "fail") != nil || symbol != nil && symbol.Signature != nil
	})
}
