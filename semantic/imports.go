package semantic

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func (c *checker) declareImport(decl *ast.Import) {
	target := c.Targets[decl].Original()
	if decl.Wildcard != nil {
		wildcard := c.declareGlobal(model.Wildcard, decl, decl.Wildcard)
		wildcard.Target, c.fact(decl.Wildcard).Symbol = target, wildcard
		for i := 0; target != nil && i < len(target.Exports); i++ {
			if target.Exports[i].Ambiguous {
				c.report(messages.AmbiguousWildcard, decl.Wildcard, target.Exports[i].Name)
			}
		}
	}
	for _, item := range decl.Items {
		exported, named := ast.KeyName(item.Name)
		if !named {
			continue
		}
		symbol := c.newSymbol(model.Imported, exported, item, item.Name.Span())
		if item.Alias != nil {
			symbol.Name, symbol.At = item.Alias.Name, item.Alias.Span()
		}
		c.publish(symbol).Target = target
		if target != nil {
			c.resolveImport(symbol, item, exported)
		}
	}
}

func (c *checker) resolveImport(symbol *model.Symbol, item *ast.ImportItem, name string) {
	switch export := c.exportNamed(symbol.Target, name); {
	case export == nil:
		c.add(messages.Respell(messages.NoSuchExport.At(item.Name.Span(), name), item.Name, name, closest(c, name, symbol.Target.Exports, exportName)))
	case export.Ambiguous:
		c.report(messages.AmbiguousImport, item.Name, name)
	default:
		symbol.Export, symbol.Signature = export, export.Signature
		if earlier := c.imports[export]; earlier != nil {
			c.report(messages.DuplicateImport, earlier, name)
			c.report(messages.DuplicateImport, item, name)
		}
		if c.imports == nil {
			c.imports = map[*model.Export]*ast.ImportItem{}
		}
		c.imports[export] = item
	}
}

// exportNamed returns the first export of a file that has this name, or nil.
func (c *checker) exportNamed(file *model.File, name string) *model.Export {
	return remember(&c.exports, file, func() map[string]*model.Export { return byName(file.Exports, exportName) })[name]
}

func exportName(export *model.Export) string { return export.Name }

// byName keeps the first of each name.
func byName[T any](all []T, name func(T) string) map[string]T {
	index := make(map[string]T, len(all))
	for _, one := range slices.Backward(all) {
		index[name(one)] = one
	}
	return index
}

// exportOf returns the symbol for one export of a wildcard import, or nil.
func (c *checker) exportOf(wildcard *model.Symbol, name string) *model.Symbol {
	if known := c.state(wildcard).members[name]; known != nil || wildcard.Target == nil {
		return known
	}
	export := c.exportNamed(wildcard.Target, name)
	if export == nil {
		return nil
	}
	symbol := c.memberOf(wildcard, name, model.Imported)
	symbol.Target, symbol.Export, symbol.Signature = wildcard.Target, export, export.Signature
	c.settle(symbol, importedType(symbol))
	return symbol
}

func importedType(symbol *model.Symbol) types.Type {
	switch {
	case symbol.Kind == model.Wildcard && symbol.Target != nil:
		namespace := &types.Object{Name: symbol.Name}
		for _, export := range symbol.Target.Exports {
			if export.Kind != model.Function && export.Type != nil {
				namespace.Properties = append(namespace.Properties, types.Property{Name: export.Name, Type: export.Type, Flags: types.Required})
			}
		}
		return namespace
	case symbol.Export == nil:
		return types.Error
	case symbol.Export.Type == nil:
		return types.Any
	}
	return symbol.Export.Type
}

// exportedKind looks through an import, to tell a type, a function and a value apart.
func exportedKind(symbol *model.Symbol) model.SymbolKind {
	if symbol.Export != nil {
		return symbol.Export.Kind
	}
	return symbol.Kind
}

// failedImport reports whether a symbol's import has been reported as wrong, so that its uses need no word.
func failedImport(symbol *model.Symbol) bool {
	return symbol.Kind == model.Imported && symbol.Export == nil || symbol.Kind == model.Wildcard && symbol.Target == nil
}

// checkExportable refuses an export that could not be worked out in the importing file.
func (c *checker) checkExportable(d decoration) {
	if _, ok := d.target.(ast.Decl); !ok {
		c.report(messages.ExportOfPart, d.node)
	} else if culprit := c.deploymentInput(c.SymbolOf(d.target)); culprit != nil {
		c.report(messages.ExportReadsDeployment, d.node, symbolNames([]*model.Symbol{culprit}))
	}
}

// deploymentInput returns a parameter, resource or module that a symbol depends on, or nil.
func (c *checker) deploymentInput(symbol *model.Symbol) *model.Symbol {
	switch symbol.Kind {
	case model.Imported, model.Wildcard:
		return nil
	case model.Variable, model.TypeAlias, model.Function:
	default:
		return symbol
	}
	state := c.state(symbol)
	if !state.inputsKnown {
		state.inputsKnown = true
		for i := 0; i < len(symbol.Reads) && state.input == nil; i++ {
			state.input = c.deploymentInput(symbol.Reads[i])
		}
	}
	return state.input
}
