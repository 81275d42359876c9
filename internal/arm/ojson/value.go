// Package ojson is JSON that keeps the order of its keys and the spelling of its numbers.
package ojson

// Kind is the JSON type of a Value.
type Kind uint8

// The kinds. OtherKind is for values that another package adds, such as the evaluator's unknowns.
const (
	NullKind Kind = iota
	BoolKind
	IntKind
	NumberKind
	StringKind
	ArrayKind
	ObjectKind
	OtherKind
)

// Value is a JSON value. Values are shared, so none is changed once it is built.
type Value interface{ Kind() Kind }

type (
	// Null is null.
	Null struct{}
	// Bool is true or false.
	Bool bool
	// Int is a whole number that fits 64 bits.
	Int int64
	// Number is any other number, as it was written.
	Number string
	// String is a string.
	String string
	// Array is an array.
	Array []Value
	// Object is an object, in the order of its keys.
	Object []Member
)

// Member is one key of an Object and its value.
type Member struct {
	Key   string
	Value Value
}

func (Null) Kind() Kind   { return NullKind }
func (Bool) Kind() Kind   { return BoolKind }
func (Int) Kind() Kind    { return IntKind }
func (Number) Kind() Kind { return NumberKind }
func (String) Kind() Kind { return StringKind }
func (Array) Kind() Kind  { return ArrayKind }
func (Object) Kind() Kind { return ObjectKind }

// Get returns the value of a key, or nil.
func (o Object) Get(key string) Value {
	for i := range o {
		if o[i].Key == key {
			return o[i].Value
		}
	}
	return nil
}
