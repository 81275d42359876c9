package semantic

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/messages"
	"github.com/bicepx/bicepx/internal/model"
	"github.com/bicepx/bicepx/internal/types"
)

// This file checks what only a .bicepparam file has: assignments to the parameters of a template, and inheritance.

// target returns the first declaration of a kind, and the file that it names. Either may be nil.
func target[D ast.Decl](file *model.File) (D, *model.File) {
	if all := declarations[D](file.Tree); len(all) > 0 {
		return all[0], file.Targets[all[0]]
	}
	var none D
	return none, nil
}

// inheritedBy returns the assignments that a file gets from those it extends, the nearest of each name.
func inheritedBy(file *model.File) []*model.Symbol {
	var inherited []*model.Symbol
	seen := map[string]bool{}
	for _, parent := target[*ast.Extends](file); parent != nil && parent.Tree != nil; _, parent = target[*ast.Extends](parent) {
		for _, symbol := range parent.Symbols {
			if symbol.Kind == model.Assignment && !seen[symbol.Name] {
				seen[symbol.Name], inherited = true, append(inherited, symbol)
			}
		}
	}
	return inherited
}

func (c *checker) declareInherited() {
	if !c.Tree.Params {
		return
	}
	if _, template := target[*ast.Using](c.File); template != nil {
		c.assignable = make(map[string]types.Type, len(template.Parameters))
		for _, parameter := range template.Parameters {
			c.assignable[parameter.Name] = parameter.Type
		}
	}
	extends, parent := target[*ast.Extends](c.File)
	if extends == nil {
		return
	}
	if own := c.globals["base"]; own != nil {
		c.report(messages.BaseRedeclared, own.Decl)
	}
	declare := func(kind model.SymbolKind, name string, t types.Type) {
		if c.globals[name] == nil {
			c.globals[name] = c.newSymbol(kind, name, extends, extends.Path.Span())
			c.globals[name].Target = parent
			c.settle(c.globals[name], t)
		}
	}
	if parent == nil {
		declare(model.Base, "base", types.Any)
		return
	}
	all := &types.Object{Name: "base"}
	for _, symbol := range inheritedBy(c.File) {
		all.Properties = append(all.Properties, types.Property{Name: symbol.Name, Type: symbol.Type, Flags: types.Required})
		declare(model.Assignment, symbol.Name, symbol.Type)
	}
	declare(model.Base, "base", all)
}

func (c *checker) checkAssignment(decl *ast.Assignment) types.Type {
	c.refuseDecorators(decl)
	t := c.expr(decl.Value)
	if want := c.assignable[decl.Name.Name]; want != nil && t != types.Null {
		c.assign(decl.Value, t, want)
	}
	return t
}

// checkInherited checks the inherited assignments that this file does not override.
func (c *checker) checkInherited() {
	if c.assignable == nil {
		return
	}
	for _, symbol := range inheritedBy(c.File) {
		local, want := c.globals[symbol.Name], c.assignable[symbol.Name]
		if extends, inherited := local.Decl.(*ast.Extends); inherited && want != nil && symbol.Type != types.Null {
			f := fitting{checker: c, role: role{kind: asProperty, name: symbol.Name}}
			f.fit(value{at: extends.Path, t: symbol.Type}, want)
		}
	}
}
