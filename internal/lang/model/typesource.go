package model

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
)

// TypeSource is where a type expression leads, through aliases, imports and accesses.
type TypeSource struct {
	File *File
	// Syntax spells the type out. For any part of a resource's type it is the GenericType, and it is nil if the type
	// comes from a template or has a mistake.
	Syntax ast.Type
	// Decorators are those of the aliases and fields that stand for the same type on the way, the nearest first.
	Decorators []*ast.Decorator
}

// SourceOf follows a type expression of a file whose types are all known.
func (f *File) SourceOf(t ast.Type) TypeSource {
	steps := maxTypeSteps
	return TypeSource{File: f, Syntax: t}.follow(&steps)
}

// maxTypeSteps ends the way through types that look into each other, which is an error of their own.
const maxTypeSteps = 1000

// IsResourceDerived reports whether the type is resourceInput<> or resourceOutput<>, or a part of one.
func (s TypeSource) IsResourceDerived() bool {
	_, is := s.Syntax.(*ast.GenericType)
	return is
}

// Has reports whether a decorator stands on the way.
func (s TypeSource) Has(decorator string) bool {
	return slices.ContainsFunc(s.Decorators, func(d *ast.Decorator) bool {
		call, isCall := d.X.(*ast.Call)
		return isCall && call.Name.Name == decorator
	})
}

func (s TypeSource) follow(steps *int) TypeSource {
	if *steps--; s.Syntax == nil || *steps < 0 {
		return TypeSource{}
	}
	if alias := s.File.SymbolOf(s.Syntax); alias != nil {
		if alias.Export != nil {
			s.File, alias = alias.Target, alias.Export.Symbol
		}
		if alias == nil || alias.Kind != TypeAlias {
			return TypeSource{Decorators: s.Decorators}
		}
		decl := alias.Decl.(*ast.TypeDecl)
		return s.through(decl.Type, decl.Decorators).follow(steps)
	}
	var whole ast.Type
	switch t := s.Syntax.(type) {
	case *ast.ParenType:
		return s.through(t.X, nil).follow(steps)
	case *ast.NullableType:
		return s.through(t.X, nil).follow(steps)
	case *ast.NonNullType:
		return s.through(t.X, nil).follow(steps)
	case *ast.TypeSelect:
		whole = t.X
	case *ast.TypeIndex:
		whole = t.X
	case *ast.TypeItems:
		whole = t.X
	case *ast.TypeValues:
		whole = t.X
	default:
		return s
	}
	container := TypeSource{File: s.File, Syntax: whole}.follow(steps)
	if s.File = container.File; container.IsResourceDerived() {
		return s.through(container.Syntax, nil)
	}
	return s.through(partOf(container.Syntax, s.Syntax)).follow(steps)
}

func (s TypeSource) through(t ast.Type, decorators []*ast.Decorator) TypeSource {
	return TypeSource{s.File, t, slices.Concat(s.Decorators, decorators)}
}

// partOf returns what an access picks from a type that is spelled out, or nil.
func partOf(whole, access ast.Type) (ast.Type, []*ast.Decorator) {
	var fields []*ast.Field
	switch whole := whole.(type) {
	case *ast.ArrayType:
		return whole.Item, nil
	case *ast.ObjectType:
		fields = whole.Fields
	case *ast.TupleType:
		fields = whole.Items
	}
	for i, field := range fields {
		if picks(access, i, field) {
			return field.Type, field.Decorators
		}
	}
	return nil, nil
}

func picks(access ast.Type, position int, field *ast.Field) bool {
	name, named := ast.KeyName(field.Key)
	switch access := access.(type) {
	case *ast.TypeSelect:
		return named && name == access.Name.Name
	case *ast.TypeIndex:
		if index, isInt := access.Key.(*ast.Int); isInt {
			return index.Value == uint64(position)
		}
		key, _ := ast.Literal(access.Key)
		return named && name == key
	}
	return field.Key == nil
}
