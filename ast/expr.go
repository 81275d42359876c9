package ast

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Member is a part of an [Object]: a [Property], a [Spread], a nested [Resource], or [Bad].
type Member interface {
	Node
	member()
}

type (
	// Ident is a name, where it is declared or used. Name is empty where it is missing.
	Ident struct {
		Base
		Name string
	}

	// Int is an integer literal. A sign is a [Unary] around it.
	Int struct {
		Base
		Value uint64
	}

	// Bool is true or false.
	Bool struct {
		Base
		Value bool
	}

	// Null is null.
	Null struct{ Base }

	// String is a string literal with its escapes decoded: Head, then each hole and the text after it.
	String struct {
		Base
		Head      string
		Holes     []Hole
		Multiline bool
	}

	// Hole is one interpolation of a [String], and the text up to the next.
	Hole struct {
		X     Expr
		After string
	}

	// Array is [Items]. An item may be a [Spread].
	Array struct {
		Base
		Items []Expr
	}

	// Object is {Members}.
	Object struct {
		Base
		Members []Member
	}

	// Property is Key: Value.
	Property struct {
		Base
		Key   Expr // an Ident, a String, or Bad
		Value Expr
	}

	// Spread is ...X in an array or object.
	Spread struct {
		Base
		X Expr
	}

	// For is [for (Item, Index) in Source: Body].
	For struct {
		Base
		Item   *Ident
		Index  *Ident // or nil
		Source Expr
		Body   Expr
	}

	// If is the conditional body of a resource or module. Plain Bicep has one arm; each else adds another.
	// As the body of a loop of values it is a filter: its one arm has the item as its Body.
	If struct {
		Base
		Arms []*Arm
	}

	// Arm is if Cond Mode Body, or if Cond module Path Body. Its span leaves out the else before it.
	Arm struct {
		Base
		Cond     Expr // a Paren, or Bad; nil for a final else, and for a lone arm that starts with a mode or with module
		Mode     Mode
		ModeSpan Span // empty without a keyword
		Path     Expr // a String, or Bad; nil unless the arm names a module
		Body     Expr // an Object, or Bad
	}

	// Paren is (X).
	Paren struct {
		Base
		X Expr
	}

	// Unary is Op X.
	Unary struct {
		Base
		Op Operator
		X  Expr
	}

	// Binary is X Op Y.
	Binary struct {
		Base
		Op   Operator
		X, Y Expr
	}

	// Ternary is Cond ? Then : Else.
	Ternary struct {
		Base
		Cond, Then, Else Expr
	}

	// NonNull is X!.
	NonNull struct {
		Base
		X Expr
	}

	// Select is X.Name, or X.?Name.
	Select struct {
		Base
		Safe bool
		X    Expr
		Name *Ident
	}

	// Index is X[Key], X[?Key], X[^Key] or X[?^Key].
	Index struct {
		Base
		Safe, FromEnd bool
		X, Key        Expr
	}

	// Nested is X::Name.
	Nested struct {
		Base
		X    Expr
		Name *Ident
	}

	// Call is Name(Args), or Receiver.Name(Args).
	Call struct {
		Base
		Receiver Expr // or nil
		Name     *Ident
		Args     []Expr
	}

	// Lambda is (Params) => Body.
	Lambda struct {
		Base
		Params []*Ident
		Body   Expr
	}
)

// Operator is a unary or binary operator.
type Operator uint8

// The operators. Not and Negate are unary.
const (
	Not Operator = iota
	Negate
	Multiply
	Divide
	Modulo
	Add
	Subtract
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	Equal
	NotEqual
	EqualIgnoreCase
	NotEqualIgnoreCase
	And
	Or
	Coalesce
)

// String returns the operator as it is written.
func (o Operator) String() string {
	return [...]string{"!", "-", "*", "/", "%", "+", "-", "<", "<=", ">", ">=", "==", "!=", "=~", "!~", "&&", "||", "??"}[o]
}

// Literal returns the value of a [String] that has no holes.
func Literal(x Expr) (string, bool) {
	if s, ok := x.(*String); ok && len(s.Holes) == 0 {
		return s.Head, true
	}
	return "", false
}

// KeyName returns the name that a key spells, unless it is interpolated or missing.
func KeyName(key Expr) (string, bool) {
	if name, ok := key.(*Ident); ok {
		return name.Name, name.Name != ""
	}
	return Literal(key)
}

// Property returns the first property with exactly this name, or nil. The object may be nil.
func (o *Object) Property(name string) *Property {
	if o == nil {
		return nil
	}
	for _, member := range o.Members {
		if property, ok := member.(*Property); ok {
			if key, known := KeyName(property.Key); known && key == name {
				return property
			}
		}
	}
	return nil
}

// Value returns the value of [Object.Property], or nil.
func (o *Object) Value(name string) Expr {
	if property := o.Property(name); property != nil {
		return property.Value
	}
	return nil
}

// Unwrap strips parentheses and non-null assertions, which change no value.
func Unwrap(x Expr) Expr {
	for {
		switch wrapper := x.(type) {
		case *Paren:
			x = wrapper.X
		case *NonNull:
			x = wrapper.X
		default:
			return x
		}
	}
}

func (*Bad) expr()     {}
func (*Ident) expr()   {}
func (*Int) expr()     {}
func (*Bool) expr()    {}
func (*Null) expr()    {}
func (*String) expr()  {}
func (*Array) expr()   {}
func (*Object) expr()  {}
func (*Spread) expr()  {}
func (*For) expr()     {}
func (*If) expr()      {}
func (*Paren) expr()   {}
func (*Unary) expr()   {}
func (*Binary) expr()  {}
func (*Ternary) expr() {}
func (*NonNull) expr() {}
func (*Select) expr()  {}
func (*Index) expr()   {}
func (*Nested) expr()  {}
func (*Call) expr()    {}
func (*Lambda) expr()  {}

func (*Bad) member()      {}
func (*Property) member() {}
func (*Spread) member()   {}
func (*Resource) member() {}
