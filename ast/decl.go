package ast

// Decl is a declaration.
type Decl interface {
	Node
	Decorations() []*Decorator
	decl()
}

// DeclBase is what every declaration embeds.
type DeclBase struct {
	Base
	Decorators []*Decorator
	Keyword    Span
}

// Decorations returns the declaration's decorators.
func (d *DeclBase) Decorations() []*Decorator { return d.Decorators }

func (*DeclBase) decl() {}

// Decorator is @X. In valid code X is a [Call].
type Decorator struct {
	Base
	X Expr
}

// Mode says what a resource declaration, or one arm of it, does with its resource.
type Mode uint8

// The modes. Deploy is the absence of a keyword.
const (
	Deploy Mode = iota
	Existing
	Update
)

type (
	// BadDecl is a line that is no declaration, or decorators with nothing after them.
	BadDecl struct{ DeclBase }

	// TargetScope is targetScope = Value.
	TargetScope struct {
		DeclBase
		Value Expr
	}

	// Metadata is metadata Name = Value.
	Metadata struct {
		DeclBase
		Name  *Ident
		Value Expr
	}

	// Param is param Name Type = Default, in a .bicep file.
	Param struct {
		DeclBase
		Name    *Ident
		Type    Type
		Default Expr // or nil
	}

	// Var is var Name Type = Value.
	Var struct {
		DeclBase
		Name  *Ident
		Type  Type // or nil
		Value Expr
	}

	// TypeDecl is type Name = Type.
	TypeDecl struct {
		DeclBase
		Name *Ident
		Type Type
	}

	// Output is output Name Type = Value.
	Output struct {
		DeclBase
		Name  *Ident
		Type  Type
		Value Expr
	}

	// Func is func Name(Params) Result => Body.
	Func struct {
		DeclBase
		Name   *Ident
		Params []*FuncParam
		Result Type
		Body   Expr
	}

	// FuncParam is one parameter of a [Func].
	FuncParam struct {
		Base
		Name *Ident
		Type Type
	}

	// Resource is resource Name Type Mode = Value, at the top level or as a member of another resource's body.
	Resource struct {
		DeclBase
		Name     *Ident
		Type     Expr // a String, or Bad
		Mode     Mode
		ModeSpan Span // empty without a keyword
		Value    Expr // an Object, an If, a For whose body is one of the two, or Bad
	}

	// Module is module Name Path = Value.
	Module struct {
		DeclBase
		Name  *Ident
		Path  Expr // a String, or Bad
		Value Expr // as for a Resource
	}

	// Import is import {Items} from Path, or import * as Wildcard from Path.
	Import struct {
		DeclBase
		Items    []*ImportItem
		Wildcard *Ident // or nil
		Path     Expr   // a String, or Bad
	}

	// ImportItem is Name as Alias.
	ImportItem struct {
		Base
		Name  Expr   // an Ident or a String
		Alias *Ident // or nil
	}

	// Extension is extension Spec with Config as Alias.
	Extension struct {
		DeclBase
		Spec   Expr   // an Ident, a String, or Bad
		Config Expr   // or nil
		Alias  *Ident // or nil
	}

	// Assert is assert Name = Value.
	Assert struct {
		DeclBase
		Name  *Ident
		Value Expr
	}

	// Test is test Name Path = Value.
	Test struct {
		DeclBase
		Name  *Ident
		Path  Expr
		Value Expr
	}

	// Using is using Path with Config, in a .bicepparam file.
	Using struct {
		DeclBase
		Path   Expr // a String, or Bad; nil for using none
		Config Expr // or nil
	}

	// Extends is extends Path, in a .bicepparam file.
	Extends struct {
		DeclBase
		Path Expr
	}

	// Assignment is param Name = Value, in a .bicepparam file.
	Assignment struct {
		DeclBase
		Name  *Ident
		Value Expr
	}

	// ExtensionConfig is extensionConfig Alias with Config, in a .bicepparam file.
	ExtensionConfig struct {
		DeclBase
		Alias  *Ident
		Config Expr
	}
)
