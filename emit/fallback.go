package emit

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// ARM makes each read on the right of ?? whether or not it needs the value, and fails on what is not deployed. Only
// if() holds a read back, and only with a condition that is known at the start.

// fallback translates a ?? b, so that b does not read what may be absent unless it is needed.
func (f frame) fallback(x *ast.Binary) *value {
	left, right := f.Value(x.X), f.Value(x.Y)
	// A read inside an object stays as Microsoft's compiler writes it, which published modules must match.
	if right.Kind == armexpr.Object || !right.Contains((*value).IsRead) {
		return f.Call("coalesce", left, right)
	}
	reads := f.facts.AbsentReads(x.Y)
	if len(reads) > 0 && f.canHoist(x.X) && !left.Contains((*value).IsRead) {
		return f.Call("if", f.Call("equals", left, armexpr.NullValue), right, left)
	}
	for _, read := range reads {
		// What has no entry is read by its id, and may be there although this template does not deploy it.
		if symbol := read.Symbols[0]; f.hasEntry(symbol) && (read.Index == nil || f.canHoist(read.Index.Key)) {
			right = f.guardReads(right, pick{symbol, f.itemIndex(symbol, read.Index)})
		}
	}
	return f.Call("coalesce", left, right)
}

// guardReads makes each read of an entry in a value give null where that is not deployed.
func (u *unit) guardReads(v *value, p pick) *value {
	address := armexpr.Print(u.entryName(p))
	return u.Substitute(v, func(part *value) *value {
		if !p.isWholeLoop() && part.IsRead() && len(part.Items) > 0 && armexpr.Print(part.Items[0]) == address {
			return u.guard(p, true, part)
		}
		return nil
	})
}
