package lower

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// A plain .id or .name of a resource with no live arm fails the deployment. ARM works out all variables, and the name of a
// false resource that another depends on, so there it fails only if a live declaration needs the value.

// asksAbsent reports whether a use takes the id or name of what may have no live arm.
func (l *lowerer) asksAbsent(u *use) bool {
	return u.Kind == facts.IdentityUse && !u.Safe && (u.Property == "id" || u.Property == "name") && l.isLowered(u.Ref) && l.mayBeAbsent(u.Ref)
}

// planAbsent finds, for each variable that asks for such an id, the test that something needs it.
func (l *lowerer) planAbsent() {
	l.variableNeeds = map[*model.Symbol]ast.Expr{}
	for _, symbol := range slices.Concat(l.file.Resources, l.file.Modules) {
		for _, u := range l.usesOf[symbol] {
			if u.Reader.Value() != nil && l.asksAbsent(u) {
				remember(&l.variableNeeds, u.Reader, func() ast.Expr { return l.neededAt(u.Reader.Value(), u.Reader, nil) })
			}
		}
	}
}

// plainIdentity returns the id, name, type or apiVersion for a use without safe access.
func (l *lowerer) plainIdentity(u *use) ast.Expr {
	value := l.identity(u.Ref, u.Property)
	if !l.asksAbsent(u) {
		return value
	}
	needed := l.variableNeeds[u.Reader]
	if u.Arm != nil && !u.Reader.Block.HasAdditions() && u.Arm.Body.Span().Contains(u.top.Span()) {
		needed = allInTurn(l.conditionsDownTo(u.Arm))
	}
	// A plain declaration keeps its id while its own condition is false, as it does in Bicep.
	test := l.anySymbol(u.Ref, (*block).present)
	if needed != nil {
		test = either([]ast.Expr{test, builder.Not(needed)})
	}
	return guard(test, value, failure(builder.Text(annotations.NoLiveArm("The "+u.Property+" of "+u.Symbols[0].QualifiedName()))))
}

// allInTurn joins tests of which each may fail unless those before it hold.
func allInTurn(tests []ast.Expr) ast.Expr {
	if tests = slices.DeleteFunc(tests, func(test ast.Expr) bool { return test == nil }); len(tests) == 0 {
		return nil
	}
	return under(tests[:len(tests)-1], tests[len(tests)-1], &ast.Bool{})
}

// absentEntry returns the live variable's entry for when no arm is live: that of a variant, with nothing of a real resource.
func (l *lowerer) absentEntry(b *block, entry ast.Expr) ast.Expr {
	return builder.MapChildren(entry, func(member ast.Node) ast.Node {
		property, ok := member.(*ast.Property)
		if !ok {
			return member
		}
		switch key, _ := ast.KeyName(property.Key); key {
		case "id":
			return builder.Property(key, l.unusedID(b.variants[len(b.variants)-1]))
		case "name":
			if b.symbol.IsAzure() && !b.variants[len(b.variants)-1].isParent {
				return builder.Property(key, builder.Text(strings.Repeat("unused/", b.symbol.Block.Type.Name.Depth()-1)+"unused"))
			}
			return builder.Property(key, builder.Text("unused"))
		}
		return member
	})
}
