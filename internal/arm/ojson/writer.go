package ojson

import (
	"fmt"
	"strconv"
)

// Writer gathers JSON as Microsoft's tools lay it out and escape it, with no final line end. It places commas, colons
// and indentation, which is by two spaces, itself.
type Writer struct {
	buf      []byte
	compact  bool
	depth    int
	empty    bool // the open container has nothing in it yet
	afterKey bool
}

// Reset starts a new text, and reuses the buffer.
func (w *Writer) Reset() { *w = Writer{buf: w.buf[:0]} }

// Bytes returns what has been written. It is valid until the next write or Reset.
func (w *Writer) Bytes() []byte { return w.buf }

// Depth returns how many arrays and objects are open.
func (w *Writer) Depth() int { return w.depth }

// next starts a key or a value.
func (w *Writer) next() {
	if w.afterKey {
		w.afterKey = false
		return
	}
	if w.depth == 0 {
		return
	}
	if !w.empty {
		w.buf = append(w.buf, ',')
	}
	w.empty = false
	w.newLine()
}

// margin is the indentation of 128 levels.
const (
	spaces = "                                                                "
	margin = spaces + spaces + spaces + spaces
)

func (w *Writer) newLine() {
	if w.compact {
		return
	}
	w.buf = append(w.buf, '\n')
	for n := 2 * w.depth; n > 0; n -= len(margin) {
		w.buf = append(w.buf, margin[:min(n, len(margin))]...)
	}
}

func (w *Writer) begin(bracket byte) {
	w.next()
	w.buf = append(w.buf, bracket)
	w.depth++
	w.empty = true
}

func (w *Writer) end(bracket byte) {
	w.depth--
	if !w.empty {
		w.newLine()
	}
	w.empty = false
	w.buf = append(w.buf, bracket)
}

// BeginObject opens an object.
func (w *Writer) BeginObject() { w.begin('{') }

// EndObject closes an object.
func (w *Writer) EndObject() { w.end('}') }

// BeginArray opens an array.
func (w *Writer) BeginArray() { w.begin('[') }

// EndArray closes an array.
func (w *Writer) EndArray() { w.end(']') }

// Key writes the key of the value that follows.
func (w *Writer) Key(key string) {
	w.next()
	w.buf = append(appendQuoted(w.buf, key), ':')
	if !w.compact {
		w.buf = append(w.buf, ' ')
	}
	w.afterKey = true
}

// String writes a string.
func (w *Writer) String(s string) {
	w.next()
	w.buf = appendQuoted(w.buf, s)
}

// StringBytes writes a string that was built in a buffer.
func (w *Writer) StringBytes(s []byte) {
	w.next()
	w.buf = appendQuoted(w.buf, s)
}

// Literal writes a number, true, false or null.
func (w *Writer) Literal(text string) {
	w.next()
	w.buf = append(w.buf, text...)
}

// Value writes a whole value. A nil Value is null, and one of OtherKind is the string that fmt gives it.
func (w *Writer) Value(v Value) {
	switch v := v.(type) {
	case String:
		w.String(string(v))
	case Object:
		w.BeginObject()
		for i := range v {
			w.Key(v[i].Key)
			w.Value(v[i].Value)
		}
		w.EndObject()
	case Array:
		w.BeginArray()
		for _, item := range v {
			w.Value(item)
		}
		w.EndArray()
	case Bool:
		w.Literal(strconv.FormatBool(bool(v)))
	case Int:
		w.Literal(strconv.FormatInt(int64(v), 10))
	case Number:
		w.Literal(string(v))
	case Null, nil:
		w.Literal("null")
	default:
		w.String(fmt.Sprint(v))
	}
}

// Marshal returns v as compact JSON.
func Marshal(v Value) string { return marshal(v, Writer{compact: true}) }

// MarshalIndent returns v as indented JSON, with no final line end.
func MarshalIndent(v Value) string { return marshal(v, Writer{}) }

func marshal(v Value, w Writer) string {
	w.Value(v)
	return string(w.buf)
}
