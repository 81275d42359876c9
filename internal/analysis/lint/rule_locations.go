package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

var _ = register(&rule{
	Message:  messages.Rule("no-hardcoded-location", config.Off, "The location {location} is fixed in the source.", "Take it from a parameter."),
	resource: func(p *pass, arm *model.Arm) { p.checkLocation(arm.Body.Value("location")) },
	module: func(p *pass, arm *model.Arm) {
		for _, param := range p.optionalLocations(arm.Target) {
			p.checkLocation(valueAt(arm.Body, "params", param.Name))
		}
	},
})

// checkLocation reports a literal where it is written: at the variable that holds it, if there is one, and once.
func (p *pass) checkLocation(value ast.Expr) {
	location, fixed := p.Constant(value)
	if !fixed || strings.EqualFold(location, "global") {
		return
	}
	at := value.Span()
	for symbol := p.SymbolOf(value); symbol.Value() != nil; symbol = p.SymbolOf(value) {
		if !isFirst(p, symbol) {
			return
		}
		at, value = symbol.At, symbol.Value()
	}
	if _, literal := ast.Literal(value); literal {
		p.report(at, spelling.Quote(location))
	}
}

var _ = register(&rule{
	Message: messages.Rule("no-loc-expr-outside-params", config.Off,
		"{expression} leaves the caller no choice of location.", "Make it the default of a parameter, and use that."),
	access: func(p *pass, a access) {
		if isAmbientLocation(a.Expr) && enclosing[*ast.Param](p.linter, a) == nil {
			p.report(a.Span(), a.base.(*ast.Call).Name.Name+"().location")
		}
	},
})

var _ = register(&rule{
	Message: messages.Rule("explicit-values-for-loc-params", config.Off,
		`The module "{module}" falls back on its default for the location "{name}".`, "Pass a value, so that its resources follow this file's."),
	module: func(p *pass, arm *model.Arm) {
		at := arm.Owner.At
		if params := arm.Body.Property("params"); params != nil {
			at = params.Span()
		}
		for _, param := range p.optionalLocations(arm.Target) {
			if propertyAt(arm.Body, "params", param.Name) == nil {
				p.report(at, arm.Owner.Name, param.Name)
			}
		}
	},
})

// isAmbientLocation reports whether a node is resourceGroup().location or deployment().location.
func isAmbientLocation(node ast.Node) bool {
	selection, ok := node.(*ast.Select)
	if !ok || selection.Name.Name != "location" {
		return false
	}
	call, ok := selection.X.(*ast.Call)
	return ok && (call.Name.Name == "resourceGroup" || call.Name.Name == "deployment")
}

// optionalLocations returns the parameters of a module that have a default and say where its resources go.
func (l *linter) optionalLocations(target *model.File) []*model.Symbol {
	if target == nil || target.Tree == nil {
		return nil
	}
	if l.locations == nil {
		l.locations = map[*model.File][]*model.Symbol{}
	}
	known := l.locations
	if params, seen := known[target]; seen {
		return params
	}
	isLocation := map[*model.Symbol]bool{}
	eachArm(target.Resources, func(arm *model.Arm) {
		if location := arm.Body.Value("location"); location != nil {
			(&linter{File: target}).eachUse(location, func(_ ast.Node, symbol *model.Symbol) { isLocation[symbol] = true })
		}
	})
	known[target] = nil
	for _, symbol := range target.Symbols {
		if value := defaultValue(symbol); value != nil && (isLocation[symbol] || model.Contains(value, isAmbientLocation)) {
			known[target] = append(known[target], symbol)
		}
	}
	return known[target]
}
