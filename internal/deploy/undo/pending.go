// Package undo carries out @onDestroy: it finds what the updates of a snapshot set and the source no longer does, and
// builds the template that takes it back.
package undo

import (
	"slices"

	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
)

// Step takes back one update, or the part of it that has left the source.
type Step struct {
	Symbol, ID, Type string
	Left             []string // the paths that the source no longer sets

	accept  []string
	patch   ojson.Object // what to merge in, or else what to take out
	removes bool
	kept    ojson.Object // what the source still sets on the resource
}

// Pending returns the steps from old to now, the last update first. An empty now gives those of a teardown.
func Pending(old, now *snapshot.Snapshot) []Step {
	deployed, kept, still := now.Deployed(), map[string]ojson.Object{}, map[[2]string]snapshot.Update{}
	patches := map[string][]ojson.Value{}
	for _, u := range now.Extra().Updates {
		key := snapshot.Key(u.ID)
		patches[key] = append(patches[key], u.Patch)
		kept[key], still[[2]string{key, u.Symbol}] = snapshot.Overlay(kept[key], u.Patch), u
	}
	var steps []Step
	for _, u := range slices.Backward(old.Extra().Updates) {
		key := snapshot.Key(u.ID)
		current, stays := still[[2]string{key, u.Symbol}]
		if stays {
			u.OnDestroy, u.Restore, u.Accept = current.OnDestroy, current.Restore, slices.Concat(u.Accept, current.Accept)
		}
		// A deployment of the whole resource replaces what the update set.
		if deployed[key] || u.OnDestroy == annotations.Retain {
			continue
		}
		left := without(u.Patch, kept[key])
		if u.OnDestroy == annotations.Remove {
			left = putIn(u.Patch, patches[key], u.ID)
		}
		step := Step{Symbol: u.Symbol, ID: u.ID, Type: u.Type, kept: kept[key], accept: u.Accept}
		for _, value := range snapshot.Values(left) {
			step.Left = append(step.Left, value.Path.String())
		}
		switch {
		case len(left) == 0:
		case u.OnDestroy == annotations.Remove:
			step.patch, step.removes = left, true
		case !stays && ojson.Equal(left, u.Patch):
			step.patch = without(u.Restore, kept[key])
		default:
			step.patch = within(without(u.Restore, kept[key]), left)
		}
		if len(step.patch) > 0 {
			steps = append(steps, step)
		}
	}
	return steps
}

// without returns the part of a patch that another says nothing about.
func without(patch, other ojson.Object) ojson.Object {
	var out ojson.Object
	for _, m := range patch {
		counterpart := other.GetFold(m.Key)
		inner, isObject := m.Value.(ojson.Object)
		if others, both := counterpart.(ojson.Object); both && isObject {
			if rest := without(inner, others); len(rest) > 0 {
				out = append(out, ojson.Member{Key: m.Key, Value: rest})
			}
		} else if counterpart == nil {
			out = append(out, m)
		}
	}
	return out
}

// within returns the part of a patch that concerns what another sets.
func within(patch, other ojson.Object) ojson.Object {
	var out ojson.Object
	for _, m := range patch {
		counterpart := other.GetFold(m.Key)
		inner, isObject := m.Value.(ojson.Object)
		if others, both := counterpart.(ojson.Object); both && isObject && len(others) > 0 {
			if part := within(inner, others); len(part) > 0 {
				out = append(out, ojson.Member{Key: m.Key, Value: part})
			}
		} else if counterpart != nil {
			out = append(out, m)
		}
	}
	return out
}

// putIn returns what a patch put in that none of the patches which stay does. For an append it has the items.
func putIn(patch ojson.Object, stay []ojson.Value, id string) ojson.Object {
	var out ojson.Object
	for _, m := range patch {
		var others []ojson.Value
		for _, other := range stay {
			if counterpart := ojson.At(other, m.Key); counterpart != nil {
				others = append(others, counterpart)
			}
		}
		if items, appends := appended(m.Value, id); appends {
			m.Value = items
		}
		keeps := len(others) == 0
		switch value := m.Value.(type) {
		case ojson.Null:
			keeps = false
		case ojson.Object:
			if rest := putIn(value, others, id); len(value) > 0 {
				m.Value, keeps = rest, len(rest) > 0 && !slices.ContainsFunc(others, func(v ojson.Value) bool { return v.Kind() != ojson.ObjectKind })
			}
		case ojson.Array:
			value = slices.Clone(value)
			for _, other := range others {
				// An array that is set whole needs no undoing.
				items, appends := appended(other, id)
				value = slices.DeleteFunc(value, func(item ojson.Value) bool {
					return !appends || slices.ContainsFunc(items, func(kept ojson.Value) bool { return ojson.Equal(item, kept) })
				})
			}
			m.Value, keeps = value, len(value) > 0
		}
		if keeps {
			out = append(out, m)
		}
	}
	return out
}
