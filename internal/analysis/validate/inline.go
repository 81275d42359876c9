package validate

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// inliner finds the variables that ARM cannot evaluate before the deployment starts, and the existing resources whose
// identity depends on such a value.
type inliner struct {
	file *model.File
	late map[*model.Symbol]bool
	// exact reads a['id'] and (a).id as it does a.id, and marks nothing. Bicep inlines those, which a loop cannot
	// always be.
	exact *inliner
}

func (v *validator) markInlined() {
	in := inliner{v.file, map[*model.Symbol]bool{}, &inliner{file: v.file, late: map[*model.Symbol]bool{}}}
	for _, symbol := range v.file.Symbols {
		if symbol.Kind == model.Variable || symbol.Kind == model.Assignment {
			in.isLate(symbol)
		}
	}
	for _, symbol := range v.file.Resources {
		in.isLate(symbol)
	}
}

func (in inliner) isLate(symbol *model.Symbol) bool {
	late, seen := in.late[symbol]
	if seen || symbol.Cyclic {
		return late
	}
	in.late[symbol] = false
	if value := symbol.Value(); value != nil {
		late = in.needsInlining(value)
		if _, isLoop := value.(*ast.For); late && isLoop && len(symbol.Uses) > 0 && in.exact != nil {
			late = in.exact.isLate(symbol)
		}
		in.mark(symbol, late)
	} else if symbol.IsAzure() && len(symbol.Block.Arms) == 1 && symbol.Block.Arms[0].Mode == ast.Existing {
		late = in.markExisting(symbol)
	}
	in.late[symbol] = late
	return late
}

func (in inliner) mark(symbol *model.Symbol, inline bool) {
	if inline && in.exact != nil {
		symbol.Inline = true
	}
}

// markExisting reports whether the id of an existing resource needs a run-time value. Bicep drops such a resource from
// the template, and limits what can be read from it, only if its body is a plain object and the value is not in its
// scope. A variable that holds the id must be inlined in every case.
func (in inliner) markExisting(symbol *model.Symbol) (late bool) {
	arm := symbol.Block.Arms[0]
	for _, above := range [...]*model.Symbol{arm.Parent, arm.Scope.Resource} {
		if above != nil && in.isLate(above) {
			late = true
			in.mark(symbol, above.Inline && (above == arm.Parent || arm.Scope.Level == types.ResourceScope))
		}
	}
	if name := arm.Body.Value("name"); name != nil && in.needsInlining(name) {
		late = true
		in.mark(symbol, arm.Cond == nil && symbol.Block.Loop == nil)
	}
	for _, part := range [...]ast.Expr{arm.Scope.ManagementGroup, arm.Scope.Subscription, arm.Scope.Group} {
		late = late || part != nil && in.needsInlining(part)
	}
	return late
}

func (in inliner) needsInlining(x ast.Expr) (needed bool) {
	ast.Inspect(x, func(node ast.Node) bool {
		if needed {
			return false
		}
		var base ast.Expr
		var property string
		switch n := node.(type) {
		case *ast.Call:
			flags := flagsOf(in.file, n)
			needed = flags.Has(builtins.RunTime | builtins.ExternalInput)
			return !flags.Has(builtins.IgnoresArgumentValue)
		case *ast.Select:
			if _, wrapped := n.X.(*ast.Paren); !wrapped || in.exact == nil {
				base, property = n.X, n.Name.Name
			}
		case *ast.Index:
			if key, literal := ast.Literal(n.Key); literal && in.exact == nil {
				base, property = n.X, key
			}
		case *ast.Ident:
			if symbol := usedSymbol(in.file, n); symbol != nil {
				needed = symbol.Block != nil || bodyOf(symbol) != nil || symbol.Value() != nil && in.isLate(symbol)
			}
		}
		if base == nil || instance(in.file, base) == nil {
			return true
		}
		_, index := in.file.Instance(base)
		needed = !in.isFixed(instance(in.file, base), property) || index != nil && in.needsInlining(index.Key)
		return false
	})
	return needed
}

// isFixed reports whether the template spells out a property of a resource or module, with no read from Azure.
func (in inliner) isFixed(symbol *model.Symbol, property string) bool {
	switch {
	case symbol.Kind == model.Module:
		return property == "name"
	case symbol.Kind == model.Param:
		return model.IsIdentity(property)
	case !symbol.IsAzure():
		return propertyFlags(bodyOf(symbol), property).Has(types.DeployTimeConstant)
	case property == "id" || property == "name":
		return !in.isLate(symbol) || property == "name" && !symbol.Inline && in.hasFixedName(symbol)
	}
	return model.IsIdentity(property)
}

func (in inliner) hasFixedName(symbol *model.Symbol) bool {
	name := symbol.Block.Arms[0].Body.Value("name")
	return name == nil || !in.needsInlining(name)
}
