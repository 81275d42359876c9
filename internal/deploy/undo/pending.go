// Package undo carries out @onDestroy: it finds what the updates of a snapshot set and the source no longer does, and
// builds the template that takes it back.
package undo

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
)

// Step takes back one update, or the part of it that has left the source.
type Step struct {
	Symbol, ID, Type string
	Left             []string // the paths that the source no longer sets

	accept  []string
	patch   ojson.Object // null takes a property out
	removes bool         // an object that patch empties goes too
	kept    ojson.Object // what the source still sets on the resource
}

// Pending returns the steps from old to now, the last update first. An empty now gives those of a teardown.
func Pending(old, now *snapshot.Snapshot) []Step {
	deployed, kept, still := now.Deployed(), map[string]ojson.Object{}, map[[2]string]snapshot.Update{}
	for _, u := range now.Extra().Updates {
		key := snapshot.Key(u.ID)
		kept[key], still[[2]string{key, u.Symbol}] = snapshot.Overlay(kept[key], u.Patch), u
	}
	var steps []Step
	for _, u := range slices.Backward(old.Extra().Updates) {
		key := snapshot.Key(u.ID)
		current, stays := still[[2]string{key, u.Symbol}]
		if stays {
			u.OnDestroy, u.Restore = current.OnDestroy, current.Restore
		}
		// A deployment of the whole resource replaces what the update set.
		if deployed[key] || u.OnDestroy == annotations.Retain {
			continue
		}
		left := without(u.Patch, kept[key])
		step := Step{Symbol: u.Symbol, ID: u.ID, Type: u.Type, kept: kept[key], accept: u.Accept}
		for _, value := range snapshot.Values(left) {
			step.Left = append(step.Left, value.Path.String())
		}
		switch {
		case len(left) == 0:
		case u.OnDestroy == annotations.Remove:
			step.patch, step.removes = removal(left, kept[key], true), true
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

// removal returns the patch that takes out what another set. A link to a resource, {id: ...}, goes as a whole.
func removal(set, kept ojson.Object, top bool) ojson.Object {
	var out ojson.Object
	for _, m := range set {
		inner, isObject := m.Value.(ojson.Object)
		isLink := !top && len(inner) == 1 && !ojson.IsNull(inner.Get("id")) && kept.GetFold(m.Key) == nil
		switch {
		case ojson.IsNull(m.Value):
		case top && !isObject && (m.Key == "properties" || m.Key == "tags"):
			// It is an expression, so its keys are not known. Template refuses that.
			out = append(out, m)
		case !isObject || isLink || len(inner) == 0 && isID(m.Key):
			out = append(out, ojson.Member{Key: m.Key, Value: ojson.Null{}})
		case len(inner) == 0 && !top:
			out = append(out, m)
		default:
			if rest := removal(inner, ojson.ObjectAt(kept, m.Key), false); len(rest) > 0 {
				out = append(out, ojson.Member{Key: m.Key, Value: rest})
			}
		}
	}
	return out
}

// isID reports a key such as those of userAssignedIdentities, whose value Azure fills in.
func isID(key string) bool { return strings.HasPrefix(key, "/") || armexpr.IsExpression(key) }
