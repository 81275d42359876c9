package emit

import (
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// value is a part of a template. It is written as JSON where it can be and as an ARM expression where it must be.
type value = armexpr.Expr

// arena makes values. They are garbage once a file is rendered, so its blocks serve the next file.
type arena struct{ armexpr.Builder }

// verbatim returns a key that ARM never evaluates.
func (a *arena) verbatim(text string) *value {
	key := a.Str(text)
	key.Verbatim = true
	return key
}

// pair returns an object of one member.
func (a *arena) pair(key string, v *value) *value { return a.add(a.Object(1), key, v) }

// add appends a member whose key is ours, or a declaration's name. A nil value adds nothing.
func (a *arena) add(object *value, key string, v *value) *value {
	if v == nil {
		return object
	}
	return a.Push(object, a.verbatim(key), v)
}

// addUnlessEmpty adds an array or object that has something in it.
func (a *arena) addUnlessEmpty(object *value, key string, v *value) {
	if len(v.Items) > 0 {
		a.add(object, key, v)
	}
}

// set is add, but it replaces a member of that key in its place.
func (a *arena) set(object *value, key string, v *value) {
	if at := object.Find(key); at >= 0 {
		object.Items[at] = v
	} else {
		a.add(object, key, v)
	}
}

// merge is set, but where both the old value and the new are objects it joins them, at every depth.
func (a *arena) merge(object *value, key string, v *value) {
	at := object.Find(key)
	if at < 0 || v.Kind != armexpr.Object || object.Items[at].Kind != armexpr.Object {
		a.set(object, key, v)
		return
	}
	old := object.Items[at]
	joined := a.Push(a.Object(0), old.Items...)
	for member := range slices.Chunk(v.Items, 2) {
		if member[0].Kind == armexpr.String && old.Find(member[0].Text) >= 0 {
			a.merge(joined, member[0].Text, member[1])
		} else {
			a.Push(joined, member...)
		}
	}
	object.Items[at] = joined
}

// opaque returns a value that no longer shows how it was written.
func (a *arena) opaque(v *value) *value {
	if v.Kind != armexpr.String && !v.Ternary {
		return v
	}
	copied := a.Leaf(v.Kind, "")
	*copied = *v
	copied.Ternary, copied.Computed = false, true
	return copied
}
