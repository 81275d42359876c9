package eval

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// input evaluates the input of a copy loop. ARM does so twice, but leaves an expression that reads a resource to the
// second round.
func (e env) input(source ojson.Value) (ojson.Value, error) {
	v, err := e.value(source)
	if err != nil || !e.hasBrackets(v) {
		return v, err
	}
	return e.secondRound(source, v)
}

func (e env) secondRound(source, v ojson.Value) (_ ojson.Value, err error) {
	switch source := source.(type) {
	case ojson.String:
		if before := e.readCount; e.hasBrackets(v) {
			if _, err := e.value(source); err != nil || e.readCount > before {
				return v, err
			}
		}
	case ojson.Array:
		if items, _ := v.(ojson.Array); len(items) == len(source) {
			items = slices.Clone(items)
			for i := 0; i < len(items) && err == nil; i++ {
				items[i], err = e.secondRound(source[i], items[i])
			}
			return items, err
		}
	case ojson.Object:
		if members, _ := v.(ojson.Object); len(members) == len(source) {
			members = slices.Clone(members)
			for i := 0; i < len(members) && err == nil; i++ {
				var key ojson.Value
				if key, err = e.secondRound(ojson.String(source[i].Key), ojson.String(members[i].Key)); err == nil {
					members[i].Key = cmp.Or(ojson.StringAt(key), members[i].Key)
					members[i].Value, err = e.secondRound(source[i].Value, members[i].Value)
				}
			}
			return members, err
		}
	}
	if !e.hasBrackets(v) {
		return v, nil
	}
	return e.value(v)
}

// hasBrackets reports whether a value has a key or text that ARM would not take as it is.
func (r *run) hasBrackets(v ojson.Value) bool {
	if r.spend(1) != nil {
		return false
	}
	switch v := v.(type) {
	case ojson.String:
		return armexpr.Escape(string(v)) != string(v)
	case ojson.Array:
		return slices.ContainsFunc(v, r.hasBrackets)
	case ojson.Object:
		return slices.ContainsFunc(v, func(m ojson.Member) bool { return armexpr.Escape(m.Key) != m.Key || r.hasBrackets(m.Value) })
	}
	return false
}
