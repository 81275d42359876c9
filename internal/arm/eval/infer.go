package eval

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// infer answers a call that met an unknown from what is certain about it, or returns nil. Without it, an id in an
// unknown subscription would make unknown every condition and loop that so much as asks whether the id is empty.
func (r *run) infer(function string, args []ojson.Value) ojson.Value {
	switch {
	case function == "empty" && isSomeText(args[0]), function == "equals" && r.differ(args[0], args[1]):
		return ojson.Bool(false)
	case function == "coalesce" && isSomeText(args[0]):
		return args[0]
	case function == "union" || function == "distinct":
		all, _ := armfn.Call("flatten", ojson.Array(args))
		return r.withoutRepeats(all)
	case function == "split" && args[1] == ojson.String("/"):
		mayHaveSlash := func(v ojson.Value) bool { return isUnknown(v) && !isSegment(v) }
		if p := piecesOf(args[0]); !slices.ContainsFunc(p, mayHaveSlash) {
			return ojson.ArrayOf(p.split(), r.join)
		}
	case function == "join" && args[1] == ojson.String("/"):
		return r.joinPath(args[0])
	}
	return nil
}

// joinPath undoes a split at slashes, or returns nil.
func (r *run) joinPath(list ojson.Value) ojson.Value {
	if u, ok := list.(*Unknown); ok && u.function == "split" && u.args[1] == ojson.String("/") && !u.secret {
		return u.args[0]
	}
	var p pieces
	for _, item := range ojson.ArrayAt(list) {
		if item.Kind() != ojson.StringKind && (!isSomeText(item) || Masks(item)) {
			return nil
		}
		p = append(p, ojson.String("/"), item)
	}
	if p == nil {
		return nil
	}
	return r.join(p[1:])
}

// withoutRepeats is nil unless each two items are certain to be the same or to differ.
func (r *run) withoutRepeats(v ojson.Value) ojson.Value {
	list, ok := v.(ojson.Array)
	if !ok || len(list) > maxCopies {
		return nil
	}
	kept := ojson.Array{}
	for _, item := range list {
		at := slices.IndexFunc(kept, func(other ojson.Value) bool { return !r.differ(item, other) })
		if at < 0 {
			kept = append(kept, item)
		} else if r.spelling(item) != r.spelling(kept[at]) || r.spend(0) != nil || Masks(item) {
			return nil
		}
	}
	return kept
}

// differ reports whether two values differ whatever their unknowns turn out to be.
func (r *run) differ(a, b ojson.Value) bool {
	if r.spend(1) != nil {
		return false
	}
	if isUnknown(a) || isUnknown(b) {
		return textsDiffer(a, b) || textsDiffer(b, a)
	}
	switch a := a.(type) {
	case ojson.Array:
		b, ok := b.(ojson.Array)
		return !ok || !slices.EqualFunc(a, b, func(x, y ojson.Value) bool { return !r.differ(x, y) })
	case ojson.Object:
		b, ok := b.(ojson.Object)
		r.work += len(a) * len(b) / 8
		return !ok || len(a) != len(b) ||
			slices.ContainsFunc(a, func(m ojson.Member) bool { return b.Get(m.Key) == nil || r.differ(m.Value, b.Get(m.Key)) })
	}
	return !ojson.Equal(a, b)
}

// textsDiffer reports whether a is an unknown string that b cannot be, going by how the two start and end.
func textsDiffer(a, b ojson.Value) bool {
	if !isUnknown(a) || !isSomeText(a) {
		return false
	}
	if !isUnknown(b) && ojson.StringAt(b) == "" {
		return true
	}
	x, y := piecesOf(a), piecesOf(b)
	apart := func(s, t string, has func(s, part string) bool) bool { return !has(s, t) && !has(t, s) }
	return apart(x.prefix(), y.prefix(), strings.HasPrefix) || apart(ojson.StringAt(x.last()), ojson.StringAt(y.last()), strings.HasSuffix)
}

// isSomeText reports an unknown that is a string, and not an empty one.
func isSomeText(v ojson.Value) bool {
	return slices.ContainsFunc(piecesOf(v), func(piece ojson.Value) bool { return piece.Kind() == ojson.StringKind || isSegment(piece) })
}

// isSegment reports an unknown that is a string with something in it, but no slash: a hash, or a scope's name.
func isSegment(v ojson.Value) bool {
	u, ok := v.(*Unknown)
	if !ok || u.secret {
		return false
	}
	if u.function != accessName {
		return u.function == "uniqueString" || u.function == "guid"
	}
	scope, ok := u.args[0].(*Unknown)
	return ok && slices.Contains([]string{"tenant", "managementGroup", "subscription", "resourceGroup", "deployment"}, scope.function) &&
		slices.Contains([]string{"name", "location", "subscriptionId", "tenantId"}, ojson.StringAt(u.args[1]))
}
