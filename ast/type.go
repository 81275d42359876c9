package ast

// Type is a type expression.
type Type interface {
	Node
	typeExpr()
}

type (
	// TypeName is a built-in type, a declared or imported one, or a namespace.
	TypeName struct {
		Base
		Name string
	}

	// LiteralType is a literal as a type: a String, Int, Bool or Null, or a Unary around one or around the Ident of
	// such a type.
	LiteralType struct {
		Base
		Value Expr
	}

	// ResourceType is resource 'Type'.
	ResourceType struct {
		Base
		Type Expr // a String, or Bad; nil where an output leaves it out
	}

	// GenericType is Name<Args>, or X.Name<Args>.
	GenericType struct {
		Base
		X    Type // or nil
		Name *Ident
		Args []Type
	}

	// TypeSelect is X.Name.
	TypeSelect struct {
		Base
		X    Type
		Name *Ident
	}

	// TypeIndex is X[0] or X['name'].
	TypeIndex struct {
		Base
		X   Type
		Key Expr
	}

	// TypeValues is X.*, the type of an object's additional properties.
	TypeValues struct {
		Base
		X Type
	}

	// TypeItems is X[*], the type of an array's items.
	TypeItems struct {
		Base
		X Type
	}

	// ArrayType is Item[].
	ArrayType struct {
		Base
		Item Type
	}

	// ObjectType is {Fields}.
	ObjectType struct {
		Base
		Fields []*Field
	}

	// TupleType is [Items].
	TupleType struct {
		Base
		Items []*Field
	}

	// Field is a member of an [ObjectType] or [TupleType]. One that could not be parsed has a Bad type.
	Field struct {
		Base
		Decorators []*Decorator
		Key        Expr // an Ident, a String, or Bad; nil for * and in a tuple
		Type       Type
	}

	// UnionType is Members joined by |.
	UnionType struct {
		Base
		Members []Type
	}

	// NullableType is X?.
	NullableType struct {
		Base
		X Type
	}

	// NonNullType is X!.
	NonNullType struct {
		Base
		X Type
	}

	// ParenType is (X).
	ParenType struct {
		Base
		X Type
	}
)

func (*Bad) typeExpr()          {}
func (*TypeName) typeExpr()     {}
func (*LiteralType) typeExpr()  {}
func (*ResourceType) typeExpr() {}
func (*GenericType) typeExpr()  {}
func (*TypeSelect) typeExpr()   {}
func (*TypeIndex) typeExpr()    {}
func (*TypeValues) typeExpr()   {}
func (*TypeItems) typeExpr()    {}
func (*ArrayType) typeExpr()    {}
func (*ObjectType) typeExpr()   {}
func (*TupleType) typeExpr()    {}
func (*UnionType) typeExpr()    {}
func (*NullableType) typeExpr() {}
func (*NonNullType) typeExpr()  {}
func (*ParenType) typeExpr()    {}
