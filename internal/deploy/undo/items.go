package undo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// appended returns the items that a value of a snapshot adds to an array which it reads from the resource with an id.
// It reports false for any other value.
func appended(v ojson.Value, id string) (items ojson.Array, ok bool) {
	x, err := armexpr.ParseString(ojson.StringAt(v))
	if err != nil || !slices.ContainsFunc([]string{"union", "concat", "flatten"}, x.IsCall) {
		return nil, false
	}
	reads := false
	var add func(x *armexpr.Expr) bool
	addAll := func(parts []*armexpr.Expr) bool {
		return !slices.ContainsFunc(parts, func(part *armexpr.Expr) bool { return !add(part) })
	}
	add = func(x *armexpr.Expr) bool {
		switch {
		case x.IsCall("createArray"):
			items = append(items, ojson.ArrayOf(x.Items, valueOf)...)
			return true
		case x.IsCall("union") || x.IsCall("concat"):
			return addAll(x.Items)
		case x.IsCall("flatten") && len(x.Items) == 1 && x.Items[0].IsCall("createArray"):
			return addAll(x.Items[0].Items)
		}
		reads = true
		return isReadOf(x, id)
	}
	return items, add(x) && reads
}

// isReadOf reports whether x is a part of the resource with an id, or else empty.
func isReadOf(x *armexpr.Expr, id string) bool {
	switch {
	case len(x.Items) == 0:
		return false
	case x.Kind == armexpr.Access || x.IsCall("tryGet"):
		return isReadOf(x.Items[0], id)
	case x.IsCall("coalesce"):
		return len(x.Items) == 2 && isReadOf(x.Items[0], id) && x.Items[1].IsCall("createArray") && len(x.Items[1].Items) == 0
	}
	own, err := armexpr.ParseString(id)
	return err == nil && x.IsCall("reference") && strings.EqualFold(spelled(x.Items[0]), spelled(own))
}

// spelled returns one text for the ways to put an id together.
func spelled(x *armexpr.Expr) string {
	const subscription = "/subscriptions/subscription().subscriptionId"
	switch {
	case x.Kind == armexpr.String:
		return x.Text
	case x.IsCall("format") && len(x.Items) > 0:
		var pairs []string
		for i, arg := range x.Items[1:] {
			pairs = append(pairs, "{"+strconv.Itoa(i)+"}", spelled(arg))
		}
		return strings.NewReplacer(pairs...).Replace(spelled(x.Items[0]))
	}
	return strings.NewReplacer("subscription().id", subscription, "resourceGroup().id", subscription+"/resourceGroups/resourceGroup().name").Replace(armexpr.Print(x))
}

// mayBeTheirs reports whether a value may have come from the resource with an id, or may have been null and changed nothing.
func mayBeTheirs(x *armexpr.Expr, id string) bool {
	return isReadOf(x, id) || x.IsCall("null") || x.IsCall("tryGet") || slices.ContainsFunc(x.Items, func(part *armexpr.Expr) bool { return mayBeTheirs(part, id) })
}

// valueOf returns an expression as a snapshot would have it on its own.
func valueOf(x *armexpr.Expr) ojson.Value {
	switch number, err := strconv.ParseInt(x.Text, 10, 64); {
	case x.Kind == armexpr.String:
		return ojson.String(armexpr.Escape(x.Text))
	case x.Kind == armexpr.Int && err == nil:
		return ojson.Int(number)
	case x.IsCall("true") || x.IsCall("false"):
		return ojson.Bool(x.IsCall("true"))
	case x.IsCall("null"):
		return ojson.Null{}
	case x.IsCall("createArray"):
		return ojson.ArrayOf(x.Items, valueOf)
	case x.IsCall("createObject"):
		object := ojson.Object{}
		for pair := range slices.Chunk(x.Items, 2) {
			object = object.With(ojson.StringAt(valueOf(pair[0])), valueOf(pair[len(pair)-1]))
		}
		return object
	}
	return ojson.String(armexpr.Embed(x))
}
