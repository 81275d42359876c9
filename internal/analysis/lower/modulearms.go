package lower

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/analysis/made"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// moduleArms takes the modules out of the arms of resources. Those of one resource become the arms of one module
// declaration, and each leaves an existing arm that names what it makes and waits for it:
//
//	module vault_module 'vault.bicep' = if (c) module 'vault.bicep' { params: { name: n } }
//	resource vault 'T' = if (c) existing { name: n, dependsOn: [vault_module] } else existing { id: id }
//
// Both keep the path, even as a lone arm, so that the lowerer holds them to the rules of arms.
type moduleArms struct {
	file    *facts.File
	names   builder.Names
	modules map[*model.Symbol]string // the declaration for each resource
	aliases []ast.Decl               // of items of those
}

func separateModuleArms(file *facts.File) *staged {
	resources := slices.DeleteFunc(slices.Clone(file.Resources), func(resource *model.Symbol) bool { return resource.Block.Outputs == nil })
	if len(resources) == 0 {
		return nil
	}
	m := &moduleArms{file: file, names: builder.NamesIn(file.Tree.Decls), modules: map[*model.Symbol]string{}}
	for _, resource := range resources {
		m.modules[resource] = m.names.Fresh(resource.Name + "_module")
	}
	var decls []ast.Decl
	for _, decl := range file.Tree.Decls {
		if resource := file.SymbolOf(decl); m.modules[resource] != "" {
			decls = append(decls, builder.From(decl, m.module(resource)), builder.Blank(), m.resource(resource))
		} else {
			decls = append(decls, builder.Rewrite(decl, m.replace))
		}
	}
	return &staged{decls: append(decls, m.aliases...), reword: m.reword}
}

func (m *moduleArms) copy(x ast.Expr) ast.Expr {
	if x == nil {
		return nil
	}
	return builder.Rewrite(x, m.replace)
}

// replace turns the outputs of a resource into those of its module.
func (m *moduleArms) replace(node ast.Node) (ast.Node, bool) {
	base := model.BaseOf(node)
	if _, isCall := node.(*ast.Call); base == nil || isCall || base.Span().End == 0 {
		return nil, false
	}
	ref := m.file.RefOf(base)
	if names, _ := m.file.KeysOf(node.(ast.Expr)); len(ref.Symbols) == 0 || m.modules[ref.Symbols[0]] == "" || !slices.Equal(names, []string{"outputs"}) {
		return nil, false
	}
	var module ast.Expr = builder.Name(m.modules[ref.Symbols[0]])
	if ref.Index != nil {
		module = &ast.Index{X: module, Key: m.copy(ref.Index.Key), FromEnd: ref.Index.FromEnd}
	}
	if ref.Index != nil && !base.Span().Contains(ref.Index.Span()) { // an index from a variable could be captured here
		alias := &ast.Var{Name: builder.Name(m.names.Fresh(ref.Symbols[0].Name + "_item")), Value: module}
		m.aliases, module = append(m.aliases, alias), alias.Name
	}
	return &ast.Select{X: module, Name: builder.Name("outputs"), Safe: model.IsSafe(node)}, true
}

// each returns arms as the value of a declaration that has the loop of a resource, if any.
func (m *moduleArms) each(resource *model.Symbol, arms []*ast.Arm) ast.Expr {
	value := &ast.If{Arms: arms}
	if loop := resource.Block.Loop; loop != nil {
		return &ast.For{Item: loop.Item, Index: loop.Index, Source: m.copy(loop.Source), Body: value}
	}
	return value
}

func (m *moduleArms) module(resource *model.Symbol) ast.Decl {
	var arms []*ast.Arm
	var passed []ast.Expr // that no earlier arm of another kind is live
	for _, arm := range resource.Block.Arms {
		var cond ast.Expr
		if arm.Cond != nil {
			cond = m.copy(arm.Cond.(*ast.Paren).X)
		}
		if !arm.CallsModule() {
			passed = append(passed, builder.Not(cond))
			continue
		}
		if last := len(passed) - 1; cond == nil && last >= 0 {
			cond = under(passed[:last], passed[last], &ast.Bool{})
		} else {
			cond = under(passed, cond, &ast.Bool{})
		}
		body := builder.MapChildren(arm.Body, func(member ast.Node) ast.Node {
			if member == ast.Node(arm.Body.Property("resourceName")) {
				return nil
			}
			return builder.Rewrite(member, m.replace)
		})
		arms = append(arms, &ast.Arm{Cond: cond, Path: model.PathOf(arm.Link), Body: body})
	}
	decl := &ast.Module{Name: builder.Name(m.modules[resource]), Path: arms[0].Path, Value: m.each(resource, arms)}
	if call := resource.Decorator("batchSize"); call != nil {
		return builder.Decorate(decl, call)
	}
	return decl
}

func (m *moduleArms) resource(resource *model.Symbol) ast.Decl {
	return builder.Rewrite(resource.Decl.(ast.Decl), func(node ast.Node) (ast.Node, bool) {
		for _, arm := range resource.Block.Arms {
			if arm.Link == node {
				path := model.PathOf(node)
				return &ast.Arm{Cond: m.copy(arm.Cond), Mode: ast.Existing, Path: path, Body: builder.From(path, m.identity(arm))}, true
			}
		}
		return m.replace(node)
	})
}

// identity returns the body of the existing arm for a module.
func (m *moduleArms) identity(arm *model.Arm) ast.Expr {
	found, problem := made.Find(m.file, arm, arm.Owner.Block.Type.Name, m.names.Fresh)
	if problem != nil {
		m.file.Diagnostics = append(m.file.Diagnostics, *problem)
	}
	var members []ast.Member
	for i, value := range [...]ast.Expr{found.ID, found.Name, found.Scope, builder.Array(builder.Name(m.modules[arm.Owner]))} {
		if value != nil {
			members = append(members, builder.Property([...]string{"id", "name", "scope", "dependsOn"}[i], value))
		}
	}
	return builder.Block(members...)
}

// reword asks for resourceName where the name that was worked out is no valid Bicep.
func (m *moduleArms) reword(d diag.Diagnostic, at ast.Node) diag.Diagnostic {
	for resource, module := range m.modules {
		d.Message = strings.ReplaceAll(d.Message, `"`+module+`"`, `"`+resource.Name+`"`)
		for _, arm := range resource.Block.Arms {
			if !arm.CallsModule() || at == nil {
				continue
			}
			if _, path := m.file.Place(model.PathOf(arm.Link).Span()); path == at.Span() {
				return messages.MadeNameUnknown.At(path, resource.Block.Type.Name.Type, "what it computes has the error "+d.Code+" in this file")
			}
		}
	}
	return d
}
