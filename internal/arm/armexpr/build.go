package armexpr

import (
	"math"
	"strconv"
)

// Builder makes nodes in large blocks, which serve again after Reset.
type Builder struct {
	nodes blocks[Expr]
	lists blocks[*Expr]
}

// Heap allocates each node by itself. It suits small or lasting expressions, and any goroutine may use it.
var Heap *Builder

// blocks hands out slices of large allocations.
type blocks[T any] struct {
	all  [][]T
	used int
	free []T
}

const blockLength = 512

// take is small enough to be inlined, which a build notices.
func (b *blocks[T]) take(n int) []T {
	if n > len(b.free) {
		b.refill()
	}
	taken := b.free[:n:n]
	b.free = b.free[n:]
	return taken
}

func (b *blocks[T]) refill() {
	if b.used == len(b.all) {
		b.all = append(b.all, make([]T, blockLength))
	}
	b.free = b.all[b.used]
	b.used++
}

func (b *blocks[T]) reset() {
	for _, block := range b.all[:b.used] {
		clear(block)
	}
	b.used, b.free = 0, nil
}

// Reset wipes every node that b has made.
func (b *Builder) Reset() {
	b.nodes.reset()
	b.lists.reset()
}

func (b *Builder) list(room int) []*Expr {
	if b == nil || room > blockLength/4 {
		return make([]*Expr, 0, room)
	}
	return b.lists.take(room)[:0]
}

// Leaf returns a node without items.
func (b *Builder) Leaf(kind Kind, text string) (e *Expr) {
	if b == nil {
		e = new(Expr)
	} else {
		e = &b.nodes.take(1)[0]
	}
	e.Kind, e.Text, e.Size = kind, text, 1
	if kind != Array && kind != Object {
		e.Size = int32(min(len(text)+1, math.MaxInt32))
	}
	return e
}

// Open returns a node with room for some items.
func (b *Builder) Open(kind Kind, text string, room int) *Expr {
	e := b.Leaf(kind, text)
	e.Items = b.list(room)
	return e
}

// Push adds items to a node that is still being built.
func (b *Builder) Push(e *Expr, items ...*Expr) *Expr {
	if need := len(e.Items) + len(items); need > cap(e.Items) {
		e.Items = append(b.list(2*need), e.Items...)
	}
	list, size := e.Items, int64(e.Size)
	for _, item := range items {
		list, size = append(list, item), size+int64(item.Size)
	}
	e.Items, e.Size = list, int32(min(size, math.MaxInt32))
	return e
}

// Node returns a node of any kind.
func (b *Builder) Node(kind Kind, text string, items ...*Expr) *Expr {
	return b.Push(b.Open(kind, text, len(items)), items...)
}

func (b *Builder) Str(text string) *Expr                 { return b.Leaf(String, text) }
func (b *Builder) Int(n int64) *Expr                     { return b.Leaf(Int, strconv.FormatInt(n, 10)) }
func (b *Builder) Call(name string, args ...*Expr) *Expr { return b.Node(Call, name, args...) }

// Array and Object return an empty one, with room for some items or members.
func (b *Builder) Array(room int) *Expr  { return b.Open(Array, "createArray", room) }
func (b *Builder) Object(room int) *Expr { return b.Open(Object, "createObject", 2*room) }

// AsCall returns a value in a form that ARM lets a property access follow.
func (b *Builder) AsCall(e *Expr) *Expr {
	switch {
	case e.Kind == String:
		return b.Call("string", e)
	case e.Kind == Int && fitsInt32(e.Text):
		return b.Call("int", e)
	}
	return e
}

// Index returns base[key].
func (b *Builder) Index(base, key *Expr) *Expr { return b.Node(Access, "", b.AsCall(base), key) }

// Member returns base.name.
func (b *Builder) Member(base *Expr, name string) *Expr { return b.Index(base, b.Str(name)) }

// Extend returns a call with further arguments.
func (b *Builder) Extend(call *Expr, args ...*Expr) *Expr {
	return b.Push(b.Push(b.Open(Call, call.Text, len(call.Items)+len(args)), call.Items...), args...)
}

// Map returns a node like e, with what replace gives for each of its items.
func (b *Builder) Map(e *Expr, replace func(*Expr) *Expr) *Expr {
	if e.Kind == Access {
		return b.Index(replace(e.Items[0]), replace(e.Items[1]))
	}
	mapped := b.Open(e.Kind, e.Text, len(e.Items))
	for _, item := range e.Items {
		b.Push(mapped, replace(item))
	}
	return mapped
}
