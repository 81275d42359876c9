package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// loopMapper turns the loops that ARM has no copy for into calls of map.
type loopMapper struct {
	*rewriter
	identities map[identityList]string
}

// identityList is a variable with one part of the identity of each item of a loop. Bicep lets no lambda pick an item.
type identityList struct {
	loop     *model.Symbol
	property string
}

// Parameters returns the declarations of a parameters file as plain Bicep.
func Parameters(file *model.File) []ast.Decl {
	if plain := mapLoops(facts.Of(file)); plain != nil {
		return plain.decls
	}
	return file.Tree.Decls
}

func mapLoops(file *facts.File) *staged {
	r := rewriterOf(file, model.LoopAsValue)
	if r == nil {
		return nil
	}
	m := &loopMapper{rewriter: r}
	m.change = func(node ast.Node) (ast.Node, bool) {
		switch n := node.(type) {
		case *ast.For:
			if file.IsMapped(n) && m.needsFunction(n) {
				return m.asFunction(n), true
			}
			if file.IsMapped(n) {
				return m.asMap(n), true
			}
		case *ast.Property:
			if at := file.Locate(n); at.Part == "dependsOn" && model.Contains(n, file.IsMapped) {
				return &ast.Property{Key: n.Key, Value: builder.Array(mapped(m.awaited(n.Value), qualified)...)}, true
			}
		case *ast.Select, *ast.Index:
			if listed := m.listedIdentity(n.(ast.Expr)); listed != nil {
				return listed, true
			}
		}
		return nil, false
	}
	return m.all()
}

func (m *loopMapper) asMap(loop *ast.For) ast.Expr {
	filter, value := model.ItemOf(loop)
	params := mapped(builder.Declared(loop), func(name *ast.Ident) *ast.Ident { return m.rewrite(name).(*ast.Ident) })
	over := func(function string, source, body ast.Expr) ast.Expr {
		return builder.Sys(function, source, &ast.Lambda{Params: params, Body: body})
	}
	source, value := m.rewrite(loop.Source), m.rewrite(value)
	if filter == nil {
		return over("map", source, value)
	}
	test := m.rewrite(filter.(*ast.Paren).X)
	if loop.Index == nil {
		return over("map", over("filter", source, test), value)
	}
	// filter would change the indexes.
	return builder.Sys("flatten", over("map", source, guard(test, builder.Array(value), builder.Array())))
}

// needsFunction reports whether a loop is the outermost in a parameter's default value, where Microsoft's compiler takes
// no variable of a lambda. One that calls newGuid or utcNow has to stay.
func (m *loopMapper) needsFunction(loop *ast.For) bool {
	for n := m.file.Parent(loop); n != nil && !m.file.IsMapped(n); n = m.file.Parent(n) {
		if _, isParam := n.(*ast.Param); isParam {
			return !model.Contains(loop, func(n ast.Node) bool {
				call, ok := n.(*ast.Call)
				return ok && m.file.FlagsOf(call).Has(builtins.ParamDefaultsOnly)
			})
		}
	}
	return false
}

func (m *loopMapper) asFunction(loop *ast.For) ast.Expr {
	function := &ast.Func{Name: builder.Name(m.Fresh("defaultItems")), Result: &ast.TypeName{Name: "array"}, Body: m.asMap(loop)}
	call, seen := &ast.Call{Name: function.Name}, map[*model.Symbol]bool{}
	ast.Inspect(loop, func(n ast.Node) bool {
		name, ok := n.(*ast.Ident)
		if symbol := m.file.SymbolOf(n); ok && symbol != nil && !seen[symbol] && !loop.Span().Contains(symbol.At) && (symbol.Kind == model.Param || symbol.Kind == model.LambdaParam) {
			seen[symbol], name = true, m.rewrite(name).(*ast.Ident)
			function.Params, call.Args = append(function.Params, &ast.FuncParam{Name: name, Type: &ast.TypeName{Name: "any"}}), append(call.Args, name)
		}
		return true
	})
	m.before = append(m.before, function)
	return call
}

// awaited returns the resources and modules that a dependsOn names. Bicep waits for each, whatever chooses among them.
func (m *loopMapper) awaited(dependsOn ast.Expr) (blocks []*model.Symbol) {
	seen := map[*model.Symbol]bool{}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n.(type) {
		case *ast.Ident, *ast.Nested:
			symbol := m.file.Named(n.(ast.Expr))
			if symbol == nil || seen[symbol] {
				return false
			}
			if seen[symbol] = true; symbol.Block != nil {
				blocks = append(blocks, symbol)
			} else if value := symbol.Value(); value != nil {
				ast.Inspect(value, visit)
			}
			return false
		}
		return true
	}
	ast.Inspect(dependsOn, visit)
	return blocks
}

// listedIdentity returns a read of the id or name of the item that a mapped loop picks, and nil for any other access.
func (m *loopMapper) listedIdentity(access ast.Expr) ast.Expr {
	index, indexed := ast.Unwrap(model.BaseOf(access)).(*ast.Index)
	if !indexed {
		return nil
	}
	u, ok := m.file.UseAt(ast.Unwrap(index.X))
	if !ok || u.Accessor != access || u.Kind != facts.IdentityUse || len(u.Symbols) > 1 || m.file.MappedLocal(index.Key) == nil {
		return nil
	}
	symbol := u.Symbols[0]
	list := remember(&m.identities, identityList{symbol, u.Property}, func() string {
		name, at := m.Fresh(symbol.Name+"_"+u.Property+"s"), item{key: m.local("i")}
		each := &ast.For{Item: m.local("item"), Index: m.local("i"), Source: m.rewrite(symbol.Block.Loop.Source), Body: builder.TrySelect(at.in(qualified(symbol)), u.Property)}
		m.before = append(m.before, &ast.Var{Name: builder.Name(name), Value: each})
		return name
	})
	read := &ast.Index{X: builder.Name(list), Key: m.rewrite(index.Key), FromEnd: index.FromEnd}
	if u.Safe || !isConditional(symbol) && !slices.ContainsFunc(symbol.Block.Arms, func(arm *model.Arm) bool { return m.file.Site(arm).Routed }) {
		return read
	}
	return builder.Expr("_0 ?? _1", read, failure(builder.Text(annotations.DeadItem("The "+u.Property+" of an item of "+symbol.QualifiedName()))))
}
