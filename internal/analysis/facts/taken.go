package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Taken is what a file takes from a resource or module that has become a value, wherever that value goes.
type Taken struct {
	Identity []string // those of id, name, type and apiVersion that are read, in order of their names
	More     bool     // something else is read, or the value goes where it cannot be followed
	Null     bool     // it is tested for null, also by .? or ??
	Eager    bool     // it stands in an array or object, where ARM reads it even if another is picked
}

// Names reports whether something is read that ARM does not tell of a resource or module.
func (t Taken) Names() bool {
	return slices.Contains(t.Identity, "name") || slices.Contains(t.Identity, "type")
}

// OnlyIdentity reports whether the resource or module need not be read at all.
func (t Taken) OnlyIdentity() bool { return len(t.Identity) > 0 && !t.More }

// TakenFrom follows a resource or module from x, or each item if x is a loop of them.
func (f *File) TakenFrom(x ast.Expr, isLoop bool) (t Taken) {
	s := search{visit: t.add}
	s.from(f, Holder{x, itself(isLoop)})
	slices.Sort(t.Identity)
	t.Identity, t.More = slices.Compact(t.Identity), t.More || s.lost
	return t
}

// add notes what one holder's place takes, and reports whether the value goes on from there.
func (t *Taken) add(f *File, h Holder) bool {
	isItself := len(h.Trail) == 0
	t.Eager = t.Eager || !isItself
	switch parent := f.Parent(h.At).(type) {
	case *ast.Select, *ast.Index:
		if !isItself || model.BaseOf(parent) != h.At {
			break
		}
		if key := f.KeyOf(parent.(ast.Expr)); model.IsIdentity(key) {
			t.Identity = append(t.Identity, key)
		} else {
			t.More = true
		}
		t.Null = t.Null || model.IsSafe(parent)
		return false
	case *ast.Binary:
		_, left := parent.X.(*ast.Null)
		if _, right := parent.Y.(*ast.Null); left || right || parent.Op == ast.Coalesce {
			t.Null = t.Null || isItself
			return parent.Op == ast.Coalesce
		}
	case *ast.Call:
		return isItself || f.SymbolOf(parent) != nil || parent.Name.Name != "length" && parent.Name.Name != "empty"
	}
	return true
}
