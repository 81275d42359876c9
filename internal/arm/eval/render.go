package eval

import (
	"errors"
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The limits of what one Renderer gives out.
const (
	maxRendered    = 64 << 20
	maxRenderDepth = ojson.MaxDepth - 10 // so that a file that holds the value can be read again
)

var (
	errTooLarge = errors.New("the evaluated template is larger than the limit of 64 MiB")
	errTooDeep  = errors.New("a value nests deeper than the limit of " + strconv.Itoa(maxRenderDepth))
)

// Renderer turns evaluated values into the JSON of a template, in which an unknown is an expression. Values share
// their parts and can be far larger than they look, so it stops at a limit: check Err after the last use.
type Renderer struct {
	// reveal shows what is behind secrets. Such a result is for comparing only, and is never shown or stored.
	reveal bool
	// canonical gives a string one spelling, however it was put together.
	canonical bool
	// untraced shows what is behind traced masks, and is for comparing only.
	untraced bool

	size int
	err  error
}

// Err reports a limit that was passed.
func (r *Renderer) Err() error { return r.err }

func (r *Renderer) fits(size int) bool {
	if r.size += size + 8; r.size > maxRendered && r.err == nil {
		r.err = errTooLarge
	}
	return r.err == nil
}

func (r *Renderer) shown(v ojson.Value) ojson.Value {
	if r.reveal {
		return actual(v)
	}
	for u, ok := v.(*Unknown); ok && r.untraced && u.traced; u, ok = v.(*Unknown) {
		v = u.from
	}
	return v
}

// JSON renders v, keeping the shape of the arrays and objects around its unknowns.
func (r *Renderer) JSON(v ojson.Value) ojson.Value { return r.json(v, 0) }

func (r *Renderer) json(v ojson.Value, depth int) ojson.Value {
	if depth > maxRenderDepth && r.err == nil {
		r.err = errTooDeep
	}
	if !r.fits(2 * depth) {
		return ojson.Null{}
	}
	switch v := r.shown(v).(type) {
	case ojson.String:
		return ojson.String(r.text(v))
	case ojson.Array:
		return ojson.ArrayOf(v, func(item ojson.Value) ojson.Value { return r.json(item, depth+1) })
	case ojson.Object:
		out := make(ojson.Object, len(v))
		for i, m := range v {
			out[i] = ojson.Member{Key: r.text(ojson.String(m.Key)), Value: r.json(m.Value, depth+1)}
		}
		return out
	case *Unknown:
		if v.function != "createObject" {
			return ojson.String(r.text(v))
		}
		out := make(ojson.Object, len(v.args)/2)
		for i := range out {
			out[i] = ojson.Member{Key: r.text(v.args[2*i]), Value: r.json(v.args[2*i+1], depth+1)}
		}
		return out
	default:
		return v
	}
}

// Whole renders v as JSON if all of it is known, and else as one expression.
func (r *Renderer) Whole(v ojson.Value) ojson.Value {
	if rendered := r.JSON(v); r.err != nil || !HasExpression(rendered) {
		return rendered
	}
	return ojson.String(r.text(v))
}

// HasExpression reports whether rendered JSON has an unknown anywhere.
func HasExpression(v ojson.Value) bool {
	switch v := v.(type) {
	case ojson.Array:
		return slices.ContainsFunc(v, HasExpression)
	case ojson.Object:
		return slices.ContainsFunc(v, func(m ojson.Member) bool { return armexpr.IsExpression(m.Key) || HasExpression(m.Value) })
	}
	return armexpr.IsExpression(ojson.StringAt(v))
}

func (r *Renderer) text(v ojson.Value) string { return armexpr.Embed(r.expr(v)) }

func (r *Renderer) expr(v ojson.Value) *armexpr.Expr {
	if !r.fits(0) {
		return armexpr.Heap.Str("...")
	}
	switch v := r.shown(v).(type) {
	case ojson.String:
		r.fits(len(v))
		return armexpr.Heap.Str(string(v))
	case ojson.Int:
		return &armexpr.Expr{Kind: armexpr.Int, Verbatim: true, Text: strconv.FormatInt(int64(v), 10)}
	case ojson.Bool:
		return armexpr.Boolean(bool(v))
	case ojson.Number:
		return armexpr.Heap.Call("json", armexpr.Heap.Str(string(v)))
	case ojson.Array:
		return r.call("createArray", v)
	case ojson.Object:
		return r.call("createObject", pairs(v))
	case *Unknown:
		if r.canonical && v.parts() != nil {
			p := piecesOf(v)
			if len(p) == 1 {
				return r.expr(p[0])
			}
			return r.call("concat", p)
		}
		if r.canonical && v.readsResource() && len(v.args) > 1 {
			return r.read(v)
		}
		if v.function == accessName {
			return armexpr.Heap.Node(armexpr.Access, "", r.expr(v.args[0]), r.expr(v.args[1]))
		}
		return r.call(v.function, v.args)
	}
	return armexpr.NullValue
}

func (r *Renderer) call(function string, args []ojson.Value) *armexpr.Expr {
	// A node of the tree takes far more memory than its text.
	r.fits(len(function) + 24)
	call := armexpr.Heap.Open(armexpr.Call, function, len(args))
	for _, arg := range args {
		armexpr.Heap.Push(call, r.expr(arg))
	}
	return call
}

// read gives a read one spelling, whichever arm is live: of the whole resource, by an id in lower case.
func (r *Renderer) read(u *Unknown) *armexpr.Expr {
	id := armexpr.Heap.Str(fold(r.text(u.args[0])))
	if u.function != "reference" {
		return armexpr.Heap.Call(u.function, id, r.expr(ojson.Array(u.args[1:])))
	}
	whole := armexpr.Heap.Call(u.function, id, r.expr(u.args[1]))
	if wantsFull(u.args) {
		return whole
	}
	return armexpr.Heap.Member(whole, "properties")
}

func pairs(o ojson.Object) []ojson.Value {
	out := make([]ojson.Value, 0, 2*len(o))
	for _, m := range o {
		out = append(out, ojson.String(m.Key), m.Value)
	}
	return out
}

// Text renders a name or an id, with secrets masked.
func Text(v ojson.Value) string { return new(Renderer).text(v) }

// brief is the start of Text, for a message.
func brief(v ojson.Value) string {
	const length = 300
	renderer := Renderer{size: maxRendered - 20*length}
	text := []rune(renderer.text(v))
	if renderer.err == nil && len(text) <= length {
		return string(text)
	}
	return string(text[:min(len(text), length)]) + "..."
}

// Normal renders two spellings of one value alike, such as ours and that of another tool's snapshot. The result
// holds secrets, so it is for comparing only.
func Normal(v ojson.Value) ojson.Value {
	renderer := Renderer{reveal: true, canonical: true}
	if normal := renderer.JSON(v); renderer.err == nil {
		return normal
	}
	return v
}

// Untraced renders v with only the masks that its templates declare. The result is for comparing only.
func Untraced(v ojson.Value) ojson.Value { return (&Renderer{untraced: true}).JSON(v) }

// Reread evaluates rendered JSON again, knowing only the cloud, what is Known, and the outputs of the nested deployments
// that have run. It returns nil if that fails.
func (d *Deployment) Reread(rendered ojson.Value) ojson.Value {
	if d.rereader == nil {
		blank := newRun(Options{Scope: Scope{Environment: d.frame.Environment}, Known: d.frame.Known})
		blank.nested = d.frame.nested
		nowhere, _ := rootPlace(nil, Options{})
		d.rereader = blank.newFrame(nil, nowhere, nil)
		d.rereader.rereading = true
	}
	v, err := d.rereader.env().value(rendered)
	if err != nil {
		return nil
	}
	return v
}

// key is the same for two ids or names that ARM takes for the same. It holds secrets, and is never shown.
func (r *run) key(v ojson.Value) string { return fold(r.spelling(v)) }

func (r *run) spelling(v ojson.Value) string {
	renderer := Renderer{reveal: true, canonical: true}
	text := renderer.text(v)
	if r.work += renderer.size / 2; renderer.err != nil {
		r.work += maxWork
	}
	return text
}
