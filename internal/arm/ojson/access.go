package ojson

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// IndexFold returns where a key is, whatever its case, or -1. An exact match wins.
func (o Object) IndexFold(key string) int {
	alike := -1
	for i := range o {
		switch other := o[i].Key; {
		case len(other) > 0 && len(key) > 0 && other[0]|key[0] < utf8.RuneSelf && (other[0]^key[0])&^0x20 != 0:
			// most keys differ in their first letter
		case other == key:
			return i
		case alike < 0 && strings.EqualFold(other, key):
			alike = i
		}
	}
	return alike
}

// GetFold returns the value of a key as ARM finds it, whatever its case, or nil.
func (o Object) GetFold(key string) Value {
	if i := o.IndexFold(key); i >= 0 {
		return o[i].Value
	}
	return nil
}

// With returns a copy of o in which key, whatever its case, has the value v.
func (o Object) With(key string, v Value) Object {
	out := append(make(Object, 0, len(o)+1), o...)
	if i := o.IndexFold(key); i >= 0 {
		out[i].Value = v
		return out
	}
	return append(out, Member{key, v})
}

// Without returns a copy of o that lacks the keys, whatever their case.
func (o Object) Without(keys ...string) Object {
	out := make(Object, 0, len(o))
	for _, m := range o {
		if !slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, m.Key) }) {
			out = append(out, m)
		}
	}
	return out
}

// At follows keys, whatever their case, down through objects. It returns nil if one is missing.
func At(v Value, keys ...string) Value {
	for _, key := range keys {
		o, _ := v.(Object)
		v = o.GetFold(key)
	}
	return v
}

// StringAt is At for a string: anything else gives "".
func StringAt(v Value, keys ...string) string {
	s, _ := At(v, keys...).(String)
	return string(s)
}

// ObjectAt is At for an object: anything else gives nil.
func ObjectAt(v Value, keys ...string) Object {
	o, _ := At(v, keys...).(Object)
	return o
}

// ArrayAt is At for an array: anything else gives nil.
func ArrayAt(v Value, keys ...string) Array {
	a, _ := At(v, keys...).(Array)
	return a
}

// IsNull reports whether v is null or missing.
func IsNull(v Value) bool { return v == nil || v.Kind() == NullKind }

// ArrayOf returns an array with a value for each item.
func ArrayOf[T any, V Value](items []T, convert func(T) V) Array {
	out := make(Array, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

// Strings returns an array of strings.
func Strings(items []string) Array { return ArrayOf(items, func(s string) String { return String(s) }) }

// Text returns a member whose value is a string.
func Text(key, value string) Member { return Member{key, String(value)} }

// Float returns the nearest float64.
func (n Number) Float() float64 {
	f, _ := strconv.ParseFloat(string(n), 64)
	return f
}

// Equal reports whether two values are the same JSON. The case of keys matters, and their order does not.
func Equal(a, b Value) bool {
	switch a := a.(type) {
	case Array:
		b, ok := b.(Array)
		return ok && slices.EqualFunc(a, b, Equal)
	case Object:
		b, ok := b.(Object)
		return ok && len(a) == len(b) && equalMembers(a, b)
	case Number:
		b, ok := b.(Number)
		return ok && a.Float() == b.Float()
	}
	return a == b
}

func equalMembers(a, b Object) bool {
	if !slices.EqualFunc(a, b, func(x, y Member) bool { return x.Key == y.Key }) {
		a, b = a.Sorted(), b.Sorted()
	}
	return slices.EqualFunc(a, b, func(x, y Member) bool { return x.Key == y.Key && Equal(x.Value, y.Value) })
}

// Sorted returns a copy of o in the byte order of its keys.
func (o Object) Sorted() Object {
	out := slices.Clone(o)
	slices.SortStableFunc(out, func(x, y Member) int { return strings.Compare(x.Key, y.Key) })
	return out
}

// Plain returns v as encoding/json would have decoded it with UseNumber, for libraries that take that form.
func Plain(v Value) any {
	switch v := v.(type) {
	case Bool:
		return bool(v)
	case Int:
		return json.Number(strconv.FormatInt(int64(v), 10))
	case Number:
		return json.Number(v)
	case String:
		return string(v)
	case Array:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = Plain(item)
		}
		return out
	case Object:
		out := make(map[string]any, len(v))
		for _, m := range v {
			out[m.Key] = Plain(m.Value)
		}
		return out
	}
	return nil
}
