package semantic

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// This file checks what only a .bicepparam file has: assignments to the parameters of a template, and inheritance.

func (c *checker) declareInherited() {
	if !c.Tree.Params {
		return
	}
	if _, template := c.Using(); template != nil {
		c.assignable = make(map[string]types.Type, len(template.Parameters))
		for _, parameter := range template.Parameters {
			c.assignable[parameter.Name] = parameter.Type
		}
	}
	extends, parent := c.Extends()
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
	for _, symbol := range c.Inherited() {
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
	for _, symbol := range c.Inherited() {
		local, want := c.globals[symbol.Name], c.assignable[symbol.Name]
		if extends, inherited := local.Decl.(*ast.Extends); inherited && want != nil && symbol.Type != types.Null {
			f, reported := fitting{checker: c}, len(c.Diagnostics)
			f.fit(value{at: extends.Path, t: symbol.Type}, want)
			for i := reported; i < len(c.Diagnostics); i++ {
				c.Diagnostics[i].Message = messages.Inherited(symbol.Name, c.Diagnostics[i].Message)
			}
		}
	}
}
