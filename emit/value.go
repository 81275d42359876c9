package emit

import (
	"math"
	"slices"
	"strconv"
)

// kind says what a value is, and what its text and items hold.
type kind uint8

const (
	nullKind     kind = iota
	boolKind          // text is true or false
	intKind           // text is the digits
	stringKind        // text is the user's, and is escaped so that ARM takes it as text
	verbatimKind      // text is a key that ARM never evaluates
	arrayKind
	objectKind     // items are keys and values in turn
	callKind       // text is the function, items its arguments
	accessKind     // items are a value and its key or index
	expressionKind // the item, written as an expression even where JSON could say it
	loopKind       // items are the array to run over, and the body
	secretKind     // the item is a Key Vault reference
	nestedKind     // another file's template
)

// value is a node of the intermediate form. It is written as JSON where it can be and as an ARM expression where it
// must be. Nodes are shared, as between the uses of an inlined variable, so a small graph can stand for a huge text.
type value struct {
	kind kind
	// ternary marks an if() that was written as c ? a : b, and computed a literal that was read from a resource.
	// Both decide the form of a module's parameter or a loop's input.
	ternary, computed bool
	// size is a lower bound on the length of the text.
	size   int32
	text   string
	items  []*value
	nested *template
}

var (
	null       = &value{kind: nullKind, size: 4}
	trueValue  = &value{kind: boolKind, size: 4, text: "true"}
	falseValue = &value{kind: boolKind, size: 5, text: "false"}
)

func boolean(b bool) *value {
	if b {
		return trueValue
	}
	return falseValue
}

func (v *value) grow(by int) { v.size = int32(min(int64(v.size)+int64(by), math.MaxInt32)) }

func (v *value) isCall(name string) bool { return v.kind == callKind && v.text == name }

// isLiteral reports whether the value is a string that is known now.
func (v *value) isLiteral() bool { return v.kind == stringKind || v.kind == verbatimKind }

// find returns where the value of a literal key is among an object's items, or -1.
func (v *value) find(key string) int {
	for i := 0; i < len(v.items); i += 2 {
		if v.items[i].text == key && v.items[i].isLiteral() {
			return i + 1
		}
	}
	return -1
}

// arena makes values. They are garbage once a file is rendered, so its blocks serve the next file.
type arena struct {
	values blocks[value]
	lists  blocks[*value]
}

// blocks hands out slices of large allocations.
type blocks[T any] struct {
	all  [][]T
	used int
	free []T
}

const blockLength = 512

func (b *blocks[T]) take(n int) []T {
	if n > len(b.free) {
		if n > blockLength/4 {
			return make([]T, n)
		}
		if b.used == len(b.all) {
			b.all = append(b.all, make([]T, blockLength))
		}
		b.free = b.all[b.used]
		b.used++
	}
	taken := b.free[:n:n]
	b.free = b.free[n:]
	return taken
}

func (b *blocks[T]) reset() {
	for _, block := range b.all[:b.used] {
		clear(block)
	}
	b.used, b.free = 0, nil
}

func (a *arena) leaf(k kind, text string) *value {
	v := &a.values.take(1)[0]
	v.kind, v.text = k, text
	v.grow(len(text) + 1)
	return v
}

// open returns a node with room for some items.
func (a *arena) open(k kind, text string, room int) *value {
	v := a.leaf(k, text)
	v.items = a.lists.take(room)[:0]
	return v
}

// push adds items to a node that is still being built.
func (a *arena) push(v *value, items ...*value) *value {
	if need := len(v.items) + len(items); need > cap(v.items) {
		v.items = append(a.lists.take(2 * need)[:0], v.items...)
	}
	for _, item := range items {
		v.items = append(v.items, item)
		v.grow(int(item.size))
	}
	return v
}

func (a *arena) node(k kind, text string, items ...*value) *value {
	return a.push(a.open(k, text, len(items)), items...)
}

func (a *arena) str(text string) *value                  { return a.leaf(stringKind, text) }
func (a *arena) integer(n int64) *value                  { return a.leaf(intKind, strconv.FormatInt(n, 10)) }
func (a *arena) array(items ...*value) *value            { return a.node(arrayKind, "", items...) }
func (a *arena) call(name string, args ...*value) *value { return a.node(callKind, name, args...) }
func (a *arena) object(room int) *value                  { return a.open(objectKind, "", 2*room) }

// pair returns an object of one member.
func (a *arena) pair(key string, v *value) *value { return a.add(a.object(1), key, v) }

// add appends a member whose key is ours, or a declaration's name. A nil value adds nothing.
func (a *arena) add(object *value, key string, v *value) *value {
	if v == nil {
		return object
	}
	return a.push(object, a.leaf(verbatimKind, key), v)
}

// addUnlessEmpty adds an array or object that has something in it.
func (a *arena) addUnlessEmpty(object *value, key string, v *value) {
	if len(v.items) > 0 {
		a.add(object, key, v)
	}
}

// set is add, but it replaces a member of that key in its place.
func (a *arena) set(object *value, key string, v *value) {
	if at := object.find(key); at >= 0 && v != nil {
		object.items[at] = v
	} else {
		a.add(object, key, v)
	}
}

// merge is set, but where both the old value and the new are objects it joins them, at every depth.
func (a *arena) merge(object *value, key string, v *value) {
	at := object.find(key)
	if at < 0 || v == nil || v.kind != objectKind || object.items[at].kind != objectKind {
		a.set(object, key, v)
		return
	}
	old := object.items[at]
	joined := a.node(objectKind, "", old.items...)
	for member := range slices.Chunk(v.items, 2) {
		if member[0].isLiteral() && old.find(member[0].text) >= 0 {
			a.merge(joined, member[0].text, member[1])
		} else {
			a.push(joined, member...)
		}
	}
	object.items[at] = joined
}

// asCall returns a value in a form that ARM lets a property access follow.
func (a *arena) asCall(v *value) *value {
	switch {
	case v.kind == stringKind:
		return a.call("string", v)
	case v.kind == intKind && fitsInt32(v.text):
		return a.call("int", v)
	}
	return v
}

func (a *arena) index(base, key *value) *value { return a.node(accessKind, "", a.asCall(base), key) }

func (a *arena) member(base *value, name string) *value { return a.index(base, a.str(name)) }

// extend returns a call with further arguments.
func (a *arena) extend(call *value, args ...*value) *value {
	return a.push(a.push(a.open(callKind, call.text, len(call.items)+len(args)), call.items...), args...)
}

// opaque returns a value that no longer shows how it was written.
func (a *arena) opaque(v *value) *value {
	if v.kind != stringKind && !v.ternary {
		return v
	}
	copied := a.leaf(v.kind, "")
	*copied = *v
	copied.ternary, copied.computed = false, true
	return copied
}
