// Package types is Bicep's type system: the shapes of values, and how they combine and compare.
//
// Types are immutable and shared between goroutines. They form a graph, not a tree: a Lazy reference closes a cycle or
// defers decoding, so whatever walks them must remember where it has been.
package types

import (
	"sync"
	"sync/atomic"

	"github.com/bicepx/bicepx/ast"
)

// Ref is a type that may not have been worked out yet. Every Type is a Ref to itself.
type Ref interface{ Resolve() Type }

// Type is the type of a value. Name gives its text.
type Type interface {
	Ref
	Has(Flags) bool
	flags() Flags
}

// Flags change how a type is checked.
type Flags uint8

// The flags of a type.
const (
	// WarnOnMismatch makes a value of the wrong type a warning: Azure's published types are not always right.
	WarnOnMismatch Flags = 1 << iota
	// WarnOnProperties does the same for properties that are unknown, missing, read-only or write-only.
	WarnOnProperties
	// Loose lets a plain string, int or bool be assigned to a literal type, which the deployment then checks. On an object
	// or a tagged union, it says that there may be properties or variants besides the known ones.
	Loose
	// Secure marks a secret.
	Secure
)

// Has reports whether any of the given flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

func (f Flags) flags() Flags { return f }

// Bound is an optional limit on a number or a length.
type Bound struct {
	Set   bool
	Value int64
}

// Limit returns a Bound that is set.
func Limit(value int64) Bound { return Bound{true, value} }

// Special is one of Any, Never, Null, Error and Dependency, which are compared with ==.
type Special struct {
	Flags
	name string
}

// The types that need no parameters.
var (
	Any   Type = &Special{name: "any"}
	Never Type = &Special{name: "never"}
	Null  Type = &Special{name: "null"}
	// Error is the type of an expression whose mistake has been reported. It fits everywhere, so one mistake stays one.
	Error Type = &Special{name: "error"}
	// Dependency is what dependsOn takes: a resource, a module, or a loop of either.
	Dependency Type = &Special{name: "module[] | (resource | module) | resource[]"}

	AnyString Type = &String{}
	AnyInt    Type = &Int{}
	AnyBool   Type = &Bool{}
	AnyArray  Type = &Array{Item: Any}
	AnyObject Type = &Object{Name: "object", Rest: &Property{Type: Any}}
	True      Type = &BoolLiteral{Value: true}
	False     Type = &BoolLiteral{}
)

type (
	// String is any string within the limits.
	String struct {
		Flags
		MinLength, MaxLength Bound
		Pattern              string
	}

	// StringLiteral is one string.
	StringLiteral struct {
		Flags
		Value string
	}

	// Int is any integer within the limits.
	Int struct {
		Flags
		Min, Max Bound
	}

	// IntLiteral is one integer.
	IntLiteral struct {
		Flags
		Value int64
	}

	// Bool is either truth value.
	Bool struct{ Flags }

	// BoolLiteral is one truth value.
	BoolLiteral struct {
		Flags
		Value bool
	}

	// Array is a list of items of one type.
	Array struct {
		Flags
		Item                 Ref
		MinLength, MaxLength Bound
	}

	// Tuple is a list of fixed length.
	Tuple struct {
		Flags
		Items []Ref

		itemOnce sync.Once
		item     Type
	}

	// Union is a value of any of two or more types, none of them a union. UnionOf builds one.
	Union struct {
		Flags
		Members []Type

		collapseOnce sync.Once
		collapsed    Type
		toggled      atomic.Pointer[Union] // the same members with null, or without it
	}

	// Tagged is a union of objects that are told apart by the string in one property.
	Tagged struct {
		Flags
		Name     string // empty to spell out the variants
		Tag      string
		Variants []Variant

		indexOnce sync.Once
		index     map[string]Ref
		shared    sync.Map // of *Property, by name
	}

	// Variant is one member of a Tagged union. Its Body is an Object with all properties, the tag included.
	Variant struct {
		Tag  string
		Body Ref
	}

	// Lambda is the type of a lambda, or of a function's parameter that takes one.
	Lambda struct {
		Flags
		Params   []Type
		Optional int // how many of the last Params a lambda may leave out
		Result   Type
	}

	// ScopeRef is what resourceGroup(), subscription(), managementGroup() and tenant() return.
	ScopeRef struct {
		Flags
		Level Scope
		Args  []ast.Expr // of the call that made it
		Body  *Object    // what can be read from it; no properties when it names another scope
	}

	// Parent is what the parent property of a Child takes.
	Parent struct {
		Flags
		Child ResourceName
	}

	// Module is the type of a module's symbol.
	Module struct {
		Flags
		Scopes Scope   // where it can be deployed
		Body   *Object // name, scope, params, dependsOn, outputs and so on
	}
)

// Lazy is a Ref that is worked out on first use. It must not need itself to resolve.
type Lazy struct {
	once    sync.Once
	resolve func() Type
	result  Type
}

// Defer returns a Ref that calls resolve at most once.
func Defer(resolve func() Type) *Lazy { return &Lazy{resolve: resolve} }

// Resolve returns the type.
func (l *Lazy) Resolve() Type {
	l.once.Do(func() { l.result, l.resolve = l.resolve(), nil })
	return l.result
}

func (t *Special) Resolve() Type       { return t }
func (t *String) Resolve() Type        { return t }
func (t *StringLiteral) Resolve() Type { return t }
func (t *Int) Resolve() Type           { return t }
func (t *IntLiteral) Resolve() Type    { return t }
func (t *Bool) Resolve() Type          { return t }
func (t *BoolLiteral) Resolve() Type   { return t }
func (t *Array) Resolve() Type         { return t }
func (t *Tuple) Resolve() Type         { return t }
func (t *Union) Resolve() Type         { return t }
func (t *Tagged) Resolve() Type        { return t }
func (t *Lambda) Resolve() Type        { return t }
func (t *ScopeRef) Resolve() Type      { return t }
func (t *Module) Resolve() Type        { return t }
func (t *Object) Resolve() Type        { return t }
func (t *Resource) Resolve() Type      { return t }
func (t *Parent) Resolve() Type        { return t }
