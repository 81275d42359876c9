package ojson

import (
	"fmt"
	"io"
	"strconv"
)

// Style is the layout of written JSON.
type Style bool

// The styles.
const (
	Compact  Style = false
	Indented Style = true // by two spaces
)

const flushAt = 32 << 10

// Writer streams JSON as Microsoft's tools lay it out and escape it, with no final line end. It places commas,
// colons and indentation itself. Its first error is kept for Flush.
type Writer struct {
	out      io.Writer
	buf      []byte
	flushed  int
	err      error
	style    Style
	depth    int
	empty    bool // the open container has nothing in it yet
	afterKey bool
}

// NewWriter returns a Writer to out. With a nil out, the text gathers in memory for Bytes.
func NewWriter(out io.Writer, style Style) *Writer {
	return &Writer{out: out, style: style}
}

// Reset starts a new text, and reuses the buffer.
func (w *Writer) Reset(out io.Writer, style Style) {
	*w = Writer{out: out, style: style, buf: w.buf[:0]}
}

// Bytes returns what has been written and not flushed. It is valid until the next write or Reset.
func (w *Writer) Bytes() []byte { return w.buf }

// Len returns how many bytes have been written in all.
func (w *Writer) Len() int { return w.flushed + len(w.buf) }

// Flush writes out what is buffered, and returns the first error of the Writer.
func (w *Writer) Flush() error {
	if w.out != nil {
		if w.err == nil && len(w.buf) > 0 {
			_, w.err = w.out.Write(w.buf)
		}
		w.flushed += len(w.buf)
		w.buf = w.buf[:0]
	}
	return w.err
}

// next starts a key or a value.
func (w *Writer) next() {
	if w.afterKey {
		w.afterKey = false
		return
	}
	if w.depth == 0 {
		return
	}
	if len(w.buf) >= flushAt {
		_ = w.Flush()
	}
	if !w.empty {
		w.buf = append(w.buf, ',')
	}
	w.empty = false
	w.newLine()
}

func (w *Writer) newLine() {
	const spaces = "                                                                "
	if w.style == Compact {
		return
	}
	w.buf = append(w.buf, '\n')
	for n := 2 * w.depth; n > 0; n -= len(spaces) {
		w.buf = append(w.buf, spaces[:min(n, len(spaces))]...)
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
	if w.style == Indented {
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

// Int writes a whole number.
func (w *Writer) Int(n int64) {
	w.next()
	w.buf = strconv.AppendInt(w.buf, n, 10)
}

// Bool writes true or false.
func (w *Writer) Bool(b bool) { w.literal(strconv.FormatBool(b)) }

// Null writes null.
func (w *Writer) Null() { w.literal("null") }

func (w *Writer) literal(text string) {
	w.next()
	w.buf = append(w.buf, text...)
}

// Member writes a key and its value.
func (w *Writer) Member(key string, v Value) {
	w.Key(key)
	w.Value(v)
}

// Value writes a whole value. A nil Value is null, and one of OtherKind is the string that fmt gives it.
func (w *Writer) Value(v Value) {
	switch v := v.(type) {
	case String:
		w.String(string(v))
	case Object:
		w.BeginObject()
		for i := range v {
			w.Member(v[i].Key, v[i].Value)
		}
		w.EndObject()
	case Array:
		w.BeginArray()
		for _, item := range v {
			w.Value(item)
		}
		w.EndArray()
	case Bool:
		w.Bool(bool(v))
	case Int:
		w.Int(int64(v))
	case Number:
		w.literal(string(v))
	case Null, nil:
		w.Null()
	default:
		w.String(fmt.Sprint(v))
	}
}

// mayEscape has the bytes that are escaped, and those that start U+0085, U+2028 and U+2029.
var mayEscape = [256]bool{
	true, true, true, true, true, true, true, true, true, true, true, true, true, true, true, true,
	true, true, true, true, true, true, true, true, true, true, true, true, true, true, true, true,
	'"': true, '\\': true, 0xC2: true, 0xE2: true,
}

func appendQuoted[S string | []byte](buf []byte, s S) []byte {
	const hex = "0123456789abcdef"
	buf = append(buf, '"')
	start := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		if !mayEscape[c] {
			continue
		}
		buf = append(buf, s[start:i]...)
		switch {
		case c == '"' || c == '\\':
			buf = append(buf, '\\', c)
		case '\b' <= c && c <= '\r' && c != '\v':
			buf = append(buf, '\\', "btn.fr"[c-'\b'])
		case c < ' ':
			buf = append(buf, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		case c == 0xC2 && i+1 < len(s) && s[i+1] == 0x85:
			buf = append(buf, `\u0085`...)
			i++
		case c == 0xE2 && i+2 < len(s) && s[i+1] == 0x80 && s[i+2]&^1 == 0xA8:
			buf = append(append(buf, `\u202`...), hex[s[i+2]&15])
			i += 2
		default:
			buf = append(buf, c)
		}
		start = i + 1
	}
	return append(append(buf, s[start:]...), '"')
}

// Marshal returns v as compact JSON.
func Marshal(v Value) string { return marshal(v, Compact) }

// MarshalIndent returns v as indented JSON, with no final line end.
func MarshalIndent(v Value) string { return marshal(v, Indented) }

func marshal(v Value, style Style) string {
	w := Writer{style: style}
	w.Value(v)
	return string(w.buf)
}
