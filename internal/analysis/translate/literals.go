package translate

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

func (t *Translator) interpolation(x *ast.String) *armexpr.Expr {
	if len(x.Holes) == 0 {
		return t.Str(x.Head)
	}
	values := make([]*armexpr.Expr, 0, 8)
	for _, hole := range x.Holes {
		values = append(values, t.Scope.Value(hole.X))
	}
	call := t.format(x, values, nil)
	if call.Size > armexpr.MaxLength {
		return t.format(x, values, map[string]int{})
	}
	return call
}

// longestShared keeps inlined variables that double one another from passing for a short expression.
const longestShared = 256

// format returns the call for a string and the values of its holes. Given places to remember them in, it passes each
// name once however often it stands there, so that ARM may take a long string.
func (t *Translator) format(x *ast.String, values []*armexpr.Expr, places map[string]int) *armexpr.Expr {
	pattern := armexpr.AppendFormatText(make([]byte, 0, 128), x.Head)
	arguments := make([]*armexpr.Expr, 0, 8)
	for i, hole := range x.Holes {
		place := len(arguments)
		if name, isName := hole.X.(*ast.Ident); isName && places != nil && values[i].Size <= longestShared {
			if _, seen := places[name.Name]; !seen {
				places[name.Name] = place
			}
			place = places[name.Name]
		}
		if place == len(arguments) {
			arguments = append(arguments, values[i])
		}
		pattern = armexpr.AppendFormatText(armexpr.AppendPlaceholder(pattern, place), hole.After)
	}
	return t.Push(t.Push(t.Open(armexpr.Call, "format", len(arguments)+1), t.Str(string(pattern))), arguments...)
}

// collection translates the items or members of a literal into run, which is empty. With a spread among them, they fall
// into several runs, which the function join unites. It returns nil for a member that is no property.
func collection[Part ast.Node](t *Translator, run *armexpr.Expr, parts []Part, join string) *armexpr.Expr {
	var pieces []*armexpr.Expr
	for _, part := range parts {
		switch part := ast.Node(part).(type) {
		case *ast.Spread:
			if len(run.Items) > 0 {
				pieces = append(pieces, run)
				run = t.Node(run.Kind, run.Text)
			}
			pieces = append(pieces, t.Scope.Value(part.X))
		case *ast.Property:
			t.AddProperty(run, part)
		default:
			if run.Kind == armexpr.Object {
				return nil
			}
			t.Push(run, t.Scope.Value(part.(ast.Expr)))
		}
	}
	if pieces == nil {
		return run
	}
	if len(run.Items) > 0 {
		pieces = append(pieces, run)
	}
	return t.Call(join, t.Push(t.Array(len(pieces)), pieces...))
}

// AddProperty translates a member into an object.
func (t *Translator) AddProperty(object *armexpr.Expr, property *ast.Property) {
	if name, known := ast.KeyName(property.Key); known {
		t.Push(object, t.Str(name), t.Scope.Value(property.Value))
	} else {
		t.Push(object, t.Scope.Value(property.Key), t.Scope.Value(property.Value))
	}
}
