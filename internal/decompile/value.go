package decompile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/looptext"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// expr is a value of a template. A Loop has its name as Text, and its count and its input as Items. Its index is
// copyIndex('name') in lower case, and that of a resource or an output is copyIndex(). Neither has an offset.
type expr = armexpr.Expr

func str(text string) *expr                 { return armexpr.Heap.Str(text) }
func call(name string, args ...*expr) *expr { return armexpr.Heap.Call(name, args...) }
func member(e *expr, name string) *expr     { return armexpr.Heap.Member(e, name) }

func mapItems(e *expr, change func(*expr) *expr) *expr {
	if len(e.Items) == 0 {
		return e
	}
	mapped := armexpr.Heap.Open(e.Kind, e.Text, len(e.Items))
	for _, item := range e.Items {
		armexpr.Heap.Push(mapped, change(item))
	}
	return mapped
}

// reader turns JSON into values.
type reader struct {
	*unit
	expands bool     // ARM takes a copy array here for loops
	own     string   // the name of the resource's loop
	loops   []string // those around the value
	nest    int
}

func (r reader) deeper() reader {
	if r.nest++; r.nest > maxDepth {
		r.exceed("a value nests deeper than the limit of %d", maxDepth)
	}
	return r
}

func (r reader) optional(v ojson.Value) *expr {
	if v == nil {
		return nil
	}
	return r.value(v)
}

func (r reader) value(v ojson.Value) *expr {
	r = r.deeper()
	switch v := v.(type) {
	case ojson.String:
		return r.text(string(v))
	case ojson.Number:
		return call("json", str(string(v)))
	case ojson.Array:
		array := armexpr.Heap.Array(len(v))
		for _, item := range v {
			armexpr.Heap.Push(array, r.value(item))
		}
		return array
	case ojson.Object:
		object := armexpr.Heap.Object(len(v))
		for _, m := range v {
			loops := loopsIn(m)
			if loops == nil || !r.expands {
				armexpr.Heap.Push(object, r.text(m.Key), r.value(m.Value))
				continue
			}
			for _, loop := range loops {
				armexpr.Heap.Push(object, str(ojson.StringAt(loop, "name")), r.loop(loop))
			}
		}
		return object
	}
	return armexpr.Heap.Constant(v)
}

// loopsIn returns the loops that a member declares, or nil.
func loopsIn(m ojson.Member) ojson.Array {
	isLoop := func(v ojson.Value) bool { return ojson.At(v, "count") != nil || ojson.At(v, "input") != nil }
	if loops, _ := m.Value.(ojson.Array); strings.EqualFold(m.Key, "copy") && (len(loops) == 0 || slices.ContainsFunc(loops, isLoop)) {
		return loops
	}
	return nil
}

func (r reader) loop(loop ojson.Value) *expr {
	name, count, input := ojson.StringAt(loop, "name"), ojson.At(loop, "count"), ojson.At(loop, "input")
	if count == nil || input == nil || armexpr.IsExpression(name) {
		r.refuse("a copy loop needs a count and an input, and a name that is no expression")
	}
	times := r.value(count)
	r.loops = append(slices.Clip(r.loops), strings.ToLower(name))
	return armexpr.Heap.Node(armexpr.Loop, strings.ToLower(name), times, r.value(looptext.Unquoted(input)))
}

func (r reader) text(text string) *expr {
	e, err := armexpr.ParseString(text)
	if err != nil {
		r.refuse("%s: %w", brief(text), err)
	}
	return r.normal(e)
}

// normal gives literals and loop indexes one spelling.
func (r reader) normal(e *expr) *expr {
	e = mapItems(e, r.deeper().normal)
	if e.Kind != armexpr.Call {
		return e
	}
	switch name, count := strings.ToLower(e.Text), len(e.Items); {
	case name == "createarray":
		e.Kind, e.Text = armexpr.Array, "createArray"
	case name == "createobject" && count%2 == 0:
		e.Kind, e.Text = armexpr.Object, "createObject"
	case name == "null" && count == 0, name == "json" && count == 1 && isText(e.Items[0], "null"):
		return armexpr.NullValue
	case (name == "true" || name == "false") && count == 0:
		return armexpr.Boolean(name == "true")
	case name == "string" && count == 1 && e.Items[0].Kind == armexpr.String && strings.EqualFold(e.Items[0].Text, "copy"):
		return e.Items[0]
	case name == "copyindex":
		return r.index(e.Items)
	}
	return e
}

func (r reader) index(args []*expr) *expr {
	index := call("copyIndex")
	if len(args) > 0 && args[0].Kind == armexpr.String {
		if name := strings.ToLower(args[0].Text); slices.Contains(r.loops, name) || !strings.EqualFold(name, r.own) {
			index = call("copyIndex", str(name))
		}
		args = args[1:]
	} else if r.own == "" && r.outer == nil && len(r.loops) > 0 && r.loops[0] != "" {
		index = call("copyIndex", str(r.loops[len(r.loops)-1]))
	}
	switch {
	case len(args) > 1:
		r.refuse("copyIndex() takes the name of a loop, written out, and an offset")
	case len(args) == 1 && (args[0].Kind != armexpr.Int || args[0].Text != "0"):
		return call("add", index, args[0])
	}
	return index
}

func isText(e *expr, text string) bool { return e.Kind == armexpr.String && e.Text == text }

func isOwnIndex(e *expr) bool { return e.IsCall("copyIndex") && len(e.Items) == 0 }

// nameIn returns the literal argument of a call such as parameters('name').
func nameIn(e *expr, function string) (string, bool) {
	if e.IsCall(function) && len(e.Items) == 1 && e.Items[0].Kind == armexpr.String {
		return e.Items[0].Text, true
	}
	return "", false
}

// same reports whether two values are spelled alike.
func same(a, b *expr) bool {
	return a.Kind == b.Kind && a.Size == b.Size && (a.Text == b.Text || a.Kind == armexpr.Call && a.IsCall(b.Text)) &&
		slices.EqualFunc(a.Items, b.Items, same)
}

// forItem returns a value of a loop of resources as it is for one item. The index may be nil.
func (u *unit) forItem(e, index *expr) *expr {
	switch u.spend(1); {
	case e == nil || index == nil:
		return e
	case isOwnIndex(e):
		return index
	}
	return mapItems(e, func(item *expr) *expr { return u.forItem(item, index) })
}

// field returns the value of an object's literal key, whatever its case, or nil.
func field(object *expr, key string) *expr {
	if object != nil && object.Kind == armexpr.Object {
		for pair := range slices.Chunk(object.Items, 2) {
			if pair[0].Kind == armexpr.String && strings.EqualFold(pair[0].Text, key) {
				return pair[1]
			}
		}
	}
	return nil
}

// brief quotes the start of a text for a message.
func brief(text string) string { return strconv.Quote(clip(text)) }

func clip(text string) string {
	const most = 100
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "..."
	}
	return text
}

func describe(e *expr) string {
	printer := armexpr.Printer{Limit: 1 << 12}
	printer.Print(e)
	return clip(string(printer.Text))
}
