package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// projection is an expression with an identity in the place of each resource that it picks among, and so with no read
// of those.
type projection struct {
	value   ast.Expr // nil if it takes more from a resource that has become a value
	changed bool
	late    bool // it still needs the running deployment
}

func (c *caller) project(x ast.Expr) (p projection) {
	takesMore := false
	replace := func(n ast.Node) (ast.Node, bool) {
		part, isExpr := n.(ast.Expr)
		if !isExpr {
			return nil, false
		}
		if ref := c.file.RefOf(part); len(ref.Symbols) > 0 && ref.Symbols[0].IsAzure() && c.isValue(part, x) {
			p.changed, p.late = true, p.late || c.file.HasLateID(ref.Symbols[0]) || ref.Index != nil && c.file.IsLate(ref.Index.Key)
			takesMore = takesMore || ref.IsLoop() && p.late
			return c.identityOf(ref), true
		}
		base := model.BaseOf(part)
		if base != nil && len(c.file.RefOf(base).Symbols) > 0 && !c.file.RefOf(base).IsLoop() {
			p.late = p.late || !c.file.KnownAtStart(part) || c.file.IsLate(part)
			return c.rewrite(part), true
		}
		switch part := part.(type) {
		case *ast.Select, *ast.Index:
			takesMore = takesMore || !model.IsIdentity(c.file.KeyOf(part)) && c.mayBeResource(base)
		case *ast.Call:
			p.late = p.late || c.file.FlagsOf(part).Has(builtins.RunTime)
			takesMore = takesMore || c.file.Additions[part] == model.CallOnValue
			if c.takesMixed(part) {
				return nil, false // identities have no type to hide
			}
		case *ast.Ident, *ast.Nested:
			if symbol := c.file.Named(part); symbol.Value() != nil && c.file.IsInline(symbol) {
				behind := c.projectVariable(symbol)
				p.changed, p.late, takesMore = p.changed || behind.changed, p.late || behind.late, takesMore || behind.value == nil
				return behind.value, behind.value != nil
			}
			p.late = p.late || c.file.IsLate(part)
		}
		return c.visit(n)
	}
	if p.value = builder.Rewrite(x, replace); takesMore {
		p.value = nil
	}
	return p
}

func (c *caller) mayBeResource(x ast.Expr) bool {
	if c.file.TypeOf(x) == types.Any {
		return c.file.IsLate(x) || c.file.FreeLocal(x, isLambdaParam) != nil
	}
	return slices.ContainsFunc(types.Members(c.file.TypeOf(x)), func(t types.Type) bool { _, is := t.(*types.Resource); return is })
}

// isValue reports whether a resource within x is no base of an access.
func (c *caller) isValue(resource, x ast.Expr) bool {
	whole := c.file.Wrapped(resource)
	return whole.Span().Contains(x.Span()) || model.BaseOf(c.file.Parent(whole)) != whole
}

// projectVariable returns the name of a variable's projection.
func (c *caller) projectVariable(variable *model.Symbol) projection {
	return remember(&c.projections, variable, func() projection {
		p := c.project(variable.Value())
		name := builder.Name(variable.Name)
		if p.value != nil && p.changed {
			name = builder.Name(c.Fresh(variable.Name + "_identities"))
			c.before = append(c.before, &ast.Var{Name: name, Value: p.value})
		}
		if p.value != nil {
			p.value = name
		}
		return p
	})
}

// identityOf returns the identity of a resource, or null if it is off; of a loop, those of the items that are on.
func (c *caller) identityOf(ref facts.Ref) ast.Expr {
	if ref.IsLoop() {
		return builder.Expr("sys.filter(_0, _1 => _1 != null)", c.identities(ref.Symbols[0]), c.local("identity"))
	}
	if ref.Index != nil && !c.file.HasLateID(ref.Symbols[0]) { // Bicep lets no lambda pick an item
		return &ast.Index{X: c.identities(ref.Symbols[0]), Key: c.rewrite(ref.Index.Key), FromEnd: ref.Index.FromEnd}
	}
	instance := c.instanceOf(ref)
	return guard(c.exists(ref, instance), identityObject(instance), &ast.Null{})
}

func identityObject(resource ast.Expr) ast.Expr {
	return builder.Expr("sys.any({ id: _0.id, name: _0.name, type: _0.type, apiVersion: _0.apiVersion })", resource)
}

// exists returns the test that a resource is on and has a live arm.
func (c *caller) exists(ref facts.Ref, instance ast.Expr) ast.Expr {
	switch symbol := ref.Symbols[0]; {
	case symbol.Block == nil:
		return nil
	case ref.Partial || c.file.IsLowered(symbol.Block.Arms[0]) || ref.Index != nil && c.file.HasLateID(symbol):
		return builder.Expr("_0.?id != null", instance)
	case ref.Index != nil:
		return builder.Expr("_0 != null", &ast.Index{X: c.identities(symbol), Key: c.rewrite(ref.Index.Key), FromEnd: ref.Index.FromEnd, Safe: true})
	default: // Microsoft's compiler would test the condition of the wrong item for .?
		var tests []ast.Expr
		for arm := symbol.Block.Arms[0]; arm != nil; arm = arm.Owner.Block.Container {
			if arm.Cond != nil {
				tests = slices.Insert(tests, 0, c.rewrite(arm.Cond))
			}
		}
		return allInTurn(tests)
	}
}

// identities returns a variable with the identity of each item of a loop, or null for one that is off.
func (c *caller) identities(loop *model.Symbol) ast.Expr {
	return builder.Name(remember(&c.lists, loop, func() string {
		name, written, index := c.Fresh(stemOf(loop)+"_identities"), loop.Block.Loop, c.local("i")
		if written.Index != nil {
			index = builder.Rewrite(written.Index, c.visit)
		}
		instance := item{key: index}.in(qualified(loop))
		identity := guard(c.exists(facts.Ref{Symbols: []*model.Symbol{loop}}, instance), identityObject(instance), &ast.Null{})
		each := &ast.For{Item: builder.Rewrite(written.Item, c.visit), Index: index, Source: c.rewrite(written.Source), Body: identity}
		c.before = append(c.before, &ast.Var{Name: builder.Name(name), Value: each})
		return name
	}))
}
