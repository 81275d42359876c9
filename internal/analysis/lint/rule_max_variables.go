package lint

import (
	"slices"

	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: limitMessage("max-variables", "variables"),
	file: func(p *pass) {
		if !isLibrary(p.File) {
			p.checkCount(model.Variable, importedVariables(p.File), 512)
		}
	},
})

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
