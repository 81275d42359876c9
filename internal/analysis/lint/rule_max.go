package lint

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var (
	_ = registerLimit("max-asserts", "assertions", model.Assertion, 32)
	_ = registerLimit("max-outputs", "outputs", model.OutputValue, 64)
	_ = registerLimit("max-params", "parameters", model.Param, 256)
	_ = registerLimit("max-resources", "resources", model.Resource, 800)
	_ = registerLimit("max-variables", "variables", model.Variable, 512)
)

func registerLimit(name, what string, kind model.SymbolKind, limit int) *rule {
	message := messages.Rule(name, diag.Error, "This file has {count} "+what+", and ARM takes at most {limit}.", "Group some of them, or move some into a module.")
	return register(&rule{Message: message, file: func(p *pass) {
		if first, count := entries(p.File, kind); first != nil && count > limit {
			p.report(first.At, strconv.Itoa(count), strconv.Itoa(limit))
		}
	}})
}

// entries returns the first symbol of a kind, and how many entries of that kind the template has.
func entries(file *model.File, kind model.SymbolKind) (first *model.Symbol, count int) {
	for _, symbol := range file.Symbols {
		if symbol.Kind == kind && !file.OnlyForTests(symbol) {
			first = cmp.Or(first, symbol)
			count++
		}
	}
	switch {
	case kind == model.Resource: // nested resources and further arms are entries too
		count = 0
		for _, symbol := range file.Resources {
			count += len(symbol.Block.Arms)
		}
	case kind == model.Variable && isLibrary(file):
		count = 0
	case kind == model.Variable:
		count += importedVariables(file)
	}
	return first, count
}

// isLibrary reports whether a file is there only to be imported from.
func isLibrary(file *model.File) bool {
	return len(file.Resources)+len(file.Modules)+len(file.Parameters)+len(file.Outputs) == 0 &&
		slices.ContainsFunc(file.Exports, func(export *model.Export) bool { return export.Kind == model.Variable })
}

// importedVariables counts the variables that imports copy into the template, those that they read included.
func importedVariables(file *model.File) (count int) {
	seen := map[*model.Symbol]bool{}
	var follow func(symbol *model.Symbol, foreign bool)
	follow = func(symbol *model.Symbol, foreign bool) {
		if export := symbol.Export; export != nil && export.Symbol != nil {
			symbol, foreign = export.Symbol, true
		}
		if !foreign || seen[symbol] || symbol.Kind == model.TypeAlias {
			return
		}
		seen[symbol] = true
		if symbol.Kind == model.Variable || symbol.Export != nil && symbol.Export.Kind == model.Variable {
			count++
		}
		for _, read := range symbol.Reads {
			follow(read, true)
		}
	}
	for _, symbol := range file.Symbols {
		follow(symbol, false)
		for _, read := range symbol.Reads {
			follow(read, false)
		}
	}
	return count
}
