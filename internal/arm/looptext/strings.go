package looptext

import (
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// ofText is for the functions that make text, or take it apart.
func (f *Finder) ofText(call *expr) *Shape {
	args := call.Items
	switch call.Text {
	case "string":
		return f.spelled(args[0])
	case "concat":
		if s := f.either(args); s != nil && (s.vague || s.rest != nil) || f.isArray(args[0]) || f.isArray(args[len(args)-1]) {
			return s
		}
		return f.between(args[0], args[len(args)-1], "")
	case "format":
		pattern := args[0].Text
		first, last := args[0], args[0]
		if len(args) > 1 && strings.HasPrefix(pattern, "{0}") {
			first = args[1]
		}
		if strings.HasSuffix(pattern, "}") && !strings.HasSuffix(pattern, "}}") {
			last = args[len(args)-1]
		}
		return f.between(first, last, pattern)
	}
	if data := f.constant(call); data != nil {
		return f.ShapeOf(armexpr.Heap.Constant(data))
	}
	switch call.Text {
	case "json":
		return nil
	case "split":
		return listOf(f.ShapeOf(args[0]))
	}
	return f.ShapeOf(args[0])
}

// between returns the shape of a string by its first and last piece.
func (f *Finder) between(first, last *expr, pattern string) *Shape {
	var start, end *Shape
	if !strings.HasPrefix(f.literal(first), "[") {
		if start = f.spelled(first); start == nil {
			return nil
		}
	}
	if !strings.HasSuffix(f.literal(last), "]") {
		if end = f.spelled(last); end == nil {
			return nil
		}
	}
	switch {
	case start != nil:
		return start
	case f.onlyGiven && end == nil:
		return nil
	case armexpr.IsBracketed(pattern):
		return textShape(pattern)
	}
	return textShape(f.literal(first) + "]")
}

// spelled returns the shape of a value as a string. That of an array is in brackets.
func (f *Finder) spelled(e *expr) *Shape {
	if !f.onlyGiven && f.isArray(e) {
		return textShape("[]")
	}
	return f.ShapeOf(e).top()
}

// resolved looks through variables. It gives up on a long chain, which may be a cycle.
func (f *Finder) resolved(e *expr) *expr {
	for range deepestShape {
		if !e.IsCall("variables") || len(e.Items) != 1 {
			break
		}
		if e = f.Variable(e.Items[0].Text); e == nil {
			return armexpr.NullValue
		}
	}
	return e
}

// literal returns the text of a string that the template spells out, or nothing.
func (f *Finder) literal(e *expr) string {
	if e = f.resolved(e); e.Kind == armexpr.String {
		return e.Text
	}
	return ""
}

// constant returns what a call makes of literals, the first of which has a bracket. It is nil for any other.
func (f *Finder) constant(call *expr) ojson.Value {
	if f.onlyGiven || !strings.Contains(f.literal(call.Items[0]), "[") {
		return nil
	}
	args := make([]ojson.Value, len(call.Items))
	for i, arg := range call.Items {
		switch arg = f.resolved(arg); arg.Kind {
		case armexpr.String:
			args[i] = ojson.String(arg.Text)
		case armexpr.Int:
			args[i], _ = ojson.Parse(arg.Text)
		default:
			return nil
		}
	}
	if data, err := armfn.Call(call.Text, args...); err == nil {
		return data
	}
	return nil
}

// isArray reports whether a value is sure to be an array.
func (f *Finder) isArray(e *expr) bool {
	if e = f.resolved(e); e.Kind != armexpr.Call || len(e.Items) == 0 {
		return e.Kind == armexpr.Array || e.Kind == armexpr.Loop
	}
	switch e.Text {
	case "parameters":
		kind := f.Parameter(e.Items[0].Text).Get("type")
		return !f.inFunction && kind != nil && kind.Text == "array"
	case "concat", "union", "intersection", "take", "skip", "coalesce":
		return f.isArray(e.Items[0])
	case "if":
		return f.isArray(e.Items[len(e.Items)-1])
	case "array", "range", "map", "filter", "sort", "split", "flatten", "items", "objectKeys", "distinct":
		return true
	}
	return false
}
