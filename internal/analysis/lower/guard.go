package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// ARM evaluates much of a resource whose condition is false. At the top level that is everything but properties, and
// each value must have the right type. Within properties it is the sources of loops, and the calls of reference() and
// the list functions. These get a guard with a harmless value for the dead case.

// guardedProperty returns the value of a property at the top level of a declaration.
func (l *lowerer) guardedProperty(symbol *model.Symbol, key string, value, live ast.Expr) ast.Expr {
	switch {
	case key == "properties" || key == "params" || key == "extensionConfigs" || symbol.Kind == model.Resource && !symbol.IsAzure():
		return l.guardedWithin(value, live, l.file.IsLate)
	case live == nil || everyLeaf(value, func(ast.Expr) bool { return false }): // it names and calls nothing
		return l.copy(value)
	case hasLoop(value) || key == "scale" || key == "placement" || key == "asserts":
		// These cannot be one expression.
		return l.guardedWithin(value, live, func(n ast.Node) bool { return !l.cannotFail(n.(ast.Expr)) })
	}
	fallback := builder.Expr("sys.any(null)")
	switch key {
	case "location", "kind", "managedBy", "resourceGroup", "subscriptionId":
		if fallback = builder.Text(""); !types.Assignable(&types.StringLiteral{}, cmp.Or[types.Type](l.file.Expected(value), types.Any)) {
			fallback = builder.Sys("any", fallback)
		}
		if types.IsString(l.file.TypeOf(ast.Unwrap(value))) && l.cannotFail(value) {
			return l.copy(value)
		}
	case "tags":
		if fallback = builder.Object(); l.cannotFail(value) && l.file.TypeOf(ast.Unwrap(value)) != types.Any {
			return l.copy(value)
		}
	case "managedByExtended":
		fallback = builder.Array()
	}
	return guard(live, l.copy(value), fallback)
}

// guardedWithin returns a value with a guard on each loop's source, and on each leaf that needs one.
func (l *lowerer) guardedWithin(value, live ast.Expr, needsGuard func(ast.Node) bool) ast.Expr {
	if live == nil {
		return l.copy(value)
	}
	return builder.Rewrite(value, func(node ast.Node) (ast.Node, bool) {
		switch n := node.(type) {
		case *ast.Property:
			return l.copyWith(n, n.Value, l.guardedWithin(n.Value, live, needsGuard)), true
		case *ast.For:
			return l.copyWith(n, n.Source, guard(live, l.copy(n.Source), builder.Array())), true
		case *ast.Object, *ast.Array, *ast.Paren:
			if isWrittenOut(ast.Unwrap(n.(ast.Expr))) || hasLoop(n) {
				return nil, false
			}
		}
		if needsGuard(node) {
			return guard(live, l.copy(node.(ast.Expr)), builder.Expr("sys.any(null)")), true
		}
		return l.copy(node.(ast.Expr)), true
	})
}

// isWrittenOut reports whether an object or array is JSON in the template, rather than one expression.
func isWrittenOut(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Array:
		return !slices.ContainsFunc(n.Items, func(item ast.Expr) bool { _, spread := item.(*ast.Spread); return spread })
	case *ast.Object:
		return !slices.ContainsFunc(n.Members, func(member ast.Member) bool {
			property, ok := member.(*ast.Property)
			if ok {
				_, ok = ast.KeyName(property.Key)
			}
			return !ok
		})
	}
	return false
}

func hasLoop(n ast.Node) bool {
	return contains(n, func(n ast.Node) bool { _, ok := n.(*ast.For); return ok })
}

// everyLeaf reports whether x is made of literals and of values that pass a test.
func everyLeaf(x ast.Expr, test func(ast.Expr) bool) bool {
	fails := func(x ast.Expr) bool { return !everyLeaf(x, test) }
	switch x := ast.Unwrap(x).(type) {
	case *ast.Int, *ast.Bool, *ast.Null:
		return true
	case *ast.String:
		return !slices.ContainsFunc(x.Holes, func(hole ast.Hole) bool { return fails(hole.X) })
	case *ast.Array:
		return !slices.ContainsFunc(x.Items, fails)
	case *ast.Object:
		return isWrittenOut(x) && !slices.ContainsFunc(x.Members, func(member ast.Member) bool { return fails(member.(*ast.Property).Value) })
	default:
		return test(x)
	}
}

// cannotFail reports whether x only gathers values that ARM has worked out anyway.
func (l *lowerer) cannotFail(x ast.Expr) bool {
	return everyLeaf(x, func(leaf ast.Expr) bool {
		if u := l.uses[leaf]; u != nil {
			return u.Kind == facts.IdentityUse && u.Index == nil && l.isLowered(u.Ref) && !l.asksAbsent(u)
		}
		if selected, ok := leaf.(*ast.Select); ok {
			call, ok := ast.Unwrap(selected.X).(*ast.Call)
			return ok && call.Name.Name == "resourceGroup" && l.file.Calls[call].Function != nil && len(call.Args) == 0 && selected.Name.Name == "location"
		}
		name, ok := leaf.(*ast.Ident)
		return ok && l.file.SymbolOf(name) != nil && !l.file.IsInline(l.file.SymbolOf(name)) && !l.file.IsLate(name)
	})
}

// guardedName returns the name of a declared variant. ARM keys dependencies by id, so a dead variant that shared the
// id of a live resource would lend it its dependsOn, and could close a cycle.
func (l *lowerer) guardedName(v *variant, name ast.Expr) ast.Expr {
	b := v.block
	// A dead follower may ask an empty loop for the name of its item 0.
	selected := v.selected(b.index.safely())
	if selected == nil || b.loop == nil && !v.hasIndexedAnchor() && l.isUniqueLiteral(b.symbol, name) {
		return l.copy(name)
	}
	unused := "unused" + strconv.Itoa(v.serial)
	if b.symbol.Kind == model.Resource && !v.isParent {
		unused = strings.Repeat("unused/", v.resourceName().Depth()-1) + unused
	}
	fallback := builder.Text(unused)
	if b.loop != nil {
		fallback = builder.Interpolate(builder.Text(unused+"x"), b.index.key)
	}
	if text, isText := l.file.Expected(name).(*types.String); !isText || !text.Matches(unused) || !types.Assignable(&types.StringLiteral{Value: unused}, text) {
		fallback = builder.Sys("any", fallback)
	}
	return guard(selected, l.copy(name), fallback)
}
