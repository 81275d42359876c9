package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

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
func (l *linter) optionalLocations(module *model.Symbol) []*model.Symbol {
	target := module.Target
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
