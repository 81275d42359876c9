package lower

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// This file has the forms that exist only so that Microsoft's compiler builds the plain file rightly.

// withWholeNames makes the name of each loop's item mention every loop variable that its scope does. When that compiler
// moves an item's id to its reader, it replaces only the variables of the name, and leaves copyIndex() for the others.
func withWholeNames(decls []ast.Decl) []ast.Decl {
	indexed := map[string]bool{}
	for _, decl := range decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			if index, ok := n.(*ast.Index); ok {
				name := ast.Unwrap(index.X)
				if nested, ok := name.(*ast.Nested); ok {
					name = nested.Name
				}
				indexed[builder.LabelOf(name).Text] = true
			}
			return true
		})
	}
	var loop *ast.For
	var visit func(ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		switch n := node.(type) {
		case *ast.Resource, *ast.Module:
			if loop = nil; indexed[builder.Declared(n)[0].Name] {
				ast.Children(n, func(child ast.Node) { loop, _ = child.(*ast.For) })
			}
		case *ast.Object:
			if loop != nil {
				defer func() { loop = nil }()
				return withWholeName(n, loop)
			}
		case *ast.For, *ast.If, *ast.Arm:
		default:
			return node
		}
		return builder.MapChildren(node, func(child ast.Node) ast.Node {
			if each, ok := node.(*ast.For); ok && child != each.Body {
				return child
			}
			return visit(child)
		})
	}
	return mapped(decls, func(decl ast.Decl) ast.Decl { return visit(decl).(ast.Decl) })
}

func withWholeName(body *ast.Object, loop *ast.For) ast.Expr {
	name, scope := body.Property("name"), body.Value("scope")
	if name == nil || scope == nil {
		return body
	}
	var missing []ast.Expr
	inScope, inName := addNames(map[string]bool{}, scope), addNames(map[string]bool{}, name.Value)
	for _, local := range builder.Declared(loop) {
		if inScope[local.Name] && !inName[local.Name] {
			missing = append(missing, builder.Name(local.Name))
		}
	}
	if missing == nil {
		return body
	}
	return builder.MapChildren(body, func(member ast.Node) ast.Node {
		if member != ast.Node(name) {
			return member
		}
		return &ast.Property{Base: name.Base, Key: name.Key, Value: builder.Expr("true ? _0 : sys.string(_1)", name.Value, builder.Array(missing...))}
	})
}

// mayAssertLive reports whether ! can follow a variant's name. That compiler reads no secure output through one.
func (l *lowerer) mayAssertLive(v *variant) bool {
	if v.form == generated {
		return !l.hasSecretOutput(v)
	}
	return !v.arm.Target.HasSecureOutput()
}

// itemsOf returns the live items of a variant's loop. That compiler lets no lambda take items of several modules, so
// where there are several, each is a plain object of its outputs.
func (l *lowerer) itemsOf(v *variant) ast.Expr {
	if len(v.block.variants) == 1 || v.block.symbol.Kind != model.Module {
		return builder.Name(v.name)
	}
	one := l.local("one")
	var outputs []ast.Member
	for _, output := range v.arm.Target.Outputs {
		if !output.Secure {
			outputs = append(outputs, builder.Property(output.Name, builder.TrySelect(builder.Select(one, "outputs"), output.Name)))
		}
	}
	return builder.Expr("sys.map(_0, _1 => sys.any({ outputs: _2 }))", builder.Name(v.name), one, builder.Object(outputs...))
}
