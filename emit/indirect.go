package emit

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/condition"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// A resource or module that passes through a ternary, an array, an object or a lambda is what reference() gives. That has
// no name or type, and fails for one that is switched off. So it gets what the file will take of its identity, and is
// not read at all if that is enough. Where reference() does as it is, it stays.

// valueAt returns the operand that x gives as a value.
func (f frame) valueAt(x ast.Expr, o operand) *value {
	read := f.force(o)
	if o.given != nil && !o.given.isOutput {
		return f.withIdentity(read, o, f.facts.TakenFrom(x, false))
	}
	if o.symbol == nil || !o.symbol.IsAzure() && o.symbol.Kind != model.Module {
		return read
	}
	if taken := f.facts.TakenFrom(x, o.isWholeLoop()); o.isWholeLoop() {
		read = f.identifiedItems(o.symbol, read, taken)
	} else {
		read = f.identified(x, o.pick, read, taken)
	}
	if f.wholes == nil {
		f.wholes = map[*value]pick{}
	}
	f.wholes[read] = o.pick
	return read
}

func (f frame) identified(x ast.Expr, p pick, read *value, taken facts.Taken) *value {
	mayFail := (taken.Eager || taken.Null) && f.mayBeOff(p.symbol, x) || f.facts.HasLateID(p.symbol)
	switch {
	case !taken.Names() && !mayFail:
		return read
	case taken.OnlyIdentity():
		return f.guard(p, taken.Null, f.identityOf(operand{pick: p}, taken))
	}
	return f.guard(p, taken.Null || mayFail, f.withIdentity(read, operand{pick: p}, taken))
}

// mayBeOff reports whether a resource or module has a condition that those around a node do not imply.
func (u *unit) mayBeOff(symbol *model.Symbol, at ast.Node) bool {
	meaning := condition.NewTable(u.file)
	conditionOf := func(arm *model.Arm) condition.Formula {
		all := condition.True
		for ; arm != nil; arm = arm.Owner.Block.Container {
			all = meaning.And(all, meaning.Of(arm.Cond))
		}
		return all
	}
	known := conditionOf(u.facts.Locate(at).Arm)
	for n := at; n != nil; n = u.file.Parent(n) {
		if choice, ok := u.file.Parent(n).(*ast.Ternary); ok && n == choice.Then {
			known = meaning.And(known, meaning.Of(choice.Cond))
		} else if ok && n == choice.Else {
			known = meaning.And(known, meaning.Of(choice.Cond).Not())
		}
	}
	return !meaning.Implies(known, conditionOf(armOf(symbol)))
}

// identifiedItems is identified for a loop. ARM leaves out the items that are off.
func (f frame) identifiedItems(loop *model.Symbol, read *value, taken facts.Taken) *value {
	if !taken.Names() {
		return read
	}
	index, item := f.Str("$index"), f.Str("$item")
	each := pick{loop, f.Call("lambdaVariables", index)}
	live := f.Call("range", f.Int(0), f.Call("length", f.top().Value(loop.Loop().Source)))
	if isOn := f.inside(each).condition(loop); isOn != nil {
		live = f.Call("filter", live, f.Call("lambda", index, isOn))
	}
	if taken.OnlyIdentity() {
		return f.Call("map", live, f.Call("lambda", index, f.identityOf(operand{pick: each}, taken)))
	}
	merged := f.withIdentity(f.Call("lambdaVariables", item), operand{pick: pick{loop, f.Index(live, each.index)}}, taken)
	return f.Call("map", read, f.Call("lambda", item, index, merged))
}

func (u *unit) withIdentity(read *value, o operand, taken facts.Taken) *value {
	if !taken.Names() {
		return read
	}
	return u.Call("shallowMerge", u.Push(u.Array(2), read, u.identityOf(o, taken)))
}

// identityOf returns an object with the parts of an identity that are taken.
func (u *unit) identityOf(o operand, taken facts.Taken) *value {
	identity := u.Object(len(taken.Identity))
	for _, key := range taken.Identity {
		u.Push(identity, u.Str(key), u.identityPart(o, key))
	}
	return identity
}

func (u *unit) identityPart(o operand, name string) *value {
	switch {
	case o.given != nil:
		return u.givenProperty(o, name, false)
	case name == "id":
		return u.id(o.pick)
	case name == "name":
		return u.name(o.pick)
	case name == "type":
		return u.Str(typeOf(o.symbol).Type)
	}
	return u.Str(typeOf(o.symbol).Version)
}

// pickedName returns the name or type of what ternaries pick, so that it is known at the start even if the
// value is also read. It is nil for any other key or value.
func (f frame) pickedName(v *value, key string, safe bool) *value {
	if f.wholes == nil || key != "name" && key != "type" {
		return nil
	}
	p, isWhole := f.wholes[v]
	switch {
	case isWhole && !p.isWholeLoop():
		return f.guard(p, safe, f.identityPart(operand{pick: p}, key))
	case isWhole || !v.IsCall("if"):
		return nil
	}
	f.spend()
	sides := []*value{f.pickedName(v.Items[1], key, safe), f.pickedName(v.Items[2], key, safe)}
	if slices.Contains(sides, nil) {
		return nil
	}
	return f.Call("if", v.Items[0], sides[0], sides[1])
}
