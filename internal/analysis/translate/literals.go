package translate

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

func (t *Translator) interpolation(x *ast.String) *armexpr.Expr {
	if len(x.Holes) == 0 {
		return t.Str(x.Head)
	}
	format := armexpr.AppendFormatText(make([]byte, 0, 128), x.Head)
	for i, hole := range x.Holes {
		format = armexpr.AppendFormatText(armexpr.AppendPlaceholder(format, i), hole.After)
	}
	call := t.Push(t.Open(armexpr.Call, "format", len(x.Holes)+1), t.Str(string(format)))
	for _, hole := range x.Holes {
		t.Push(call, t.Scope.Value(hole.X))
	}
	return call
}

// spreading gathers the items or members of a literal. With a spread among them, they fall into runs that a function
// joins.
type spreading struct {
	run    *armexpr.Expr
	pieces *armexpr.Expr // nil until the first spread
}

func (t *Translator) spread(s *spreading, spread *ast.Spread) {
	if s.pieces == nil {
		s.pieces = t.Array(0)
	}
	if len(s.run.Items) > 0 {
		t.Push(s.pieces, s.run)
		s.run = t.Node(s.run.Kind, s.run.Text)
	}
	t.Push(s.pieces, t.Scope.Value(spread.X))
}

func (t *Translator) join(s *spreading, function string) *armexpr.Expr {
	if s.pieces == nil {
		return s.run
	}
	if len(s.run.Items) > 0 {
		t.Push(s.pieces, s.run)
	}
	return t.Call(function, s.pieces)
}

func (t *Translator) array(x *ast.Array) *armexpr.Expr {
	s := spreading{run: t.Array(len(x.Items))}
	for _, item := range x.Items {
		if spread, isSpread := item.(*ast.Spread); isSpread {
			t.spread(&s, spread)
		} else {
			t.Push(s.run, t.Scope.Value(item))
		}
	}
	return t.join(&s, "flatten")
}

func (t *Translator) object(x *ast.Object) *armexpr.Expr {
	s := spreading{run: t.Object(len(x.Members))}
	for _, member := range x.Members {
		switch member := member.(type) {
		case *ast.Spread:
			t.spread(&s, member)
		case *ast.Property:
			t.AddProperty(s.run, member)
		default:
			return nil
		}
	}
	return t.join(&s, "shallowMerge")
}

// AddProperty translates a member into an object.
func (t *Translator) AddProperty(object *armexpr.Expr, property *ast.Property) {
	if name, known := ast.KeyName(property.Key); known {
		t.Push(object, t.Str(name), t.Scope.Value(property.Value))
	} else {
		t.Push(object, t.Scope.Value(property.Key), t.Scope.Value(property.Value))
	}
}
