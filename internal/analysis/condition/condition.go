// Package condition compares expressions by what they mean, whatever their layout, parentheses and variables.
//
// Each expression becomes a [Formula]: a reduced, ordered decision diagram over the parts that logic cannot take apart.
// Equal formulas have equal values wherever both can be evaluated. Formulas that differ may still mean the same: x == 1
// and x == 2 are unrelated here.
package condition

import (
	"encoding/binary"
	"reflect"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// Table holds the formulas of one checked file, which may have errors. It is for one goroutine.
type Table struct {
	file      *model.File
	decisions []decision
	known     map[decision]Formula
	products  map[[2]Formula]Formula
	atoms     map[atom]Formula
	variables map[*model.Symbol]Formula
	locals    []*model.Symbol // those that the expression in hand declares
}

// atom is a value that logic cannot take apart.
type atom struct {
	kind   reflect.Type
	label  builder.Label
	symbol *model.Symbol
	parts  string
}

// NewTable returns an empty table.
func NewTable(file *model.File) *Table {
	return &Table{file, make([]decision, 1), map[decision]Formula{}, map[[2]Formula]Formula{}, map[atom]Formula{}, map[*model.Symbol]Formula{}, nil}
}

// Same reports whether two expressions, of any type, are sure to have the same value.
func (t *Table) Same(a, b ast.Expr) bool { return t.Of(a) == t.Of(b) }

// Of returns the meaning of an expression. nil, the condition of a final else, is true.
func (t *Table) Of(x ast.Expr) Formula {
	if x == nil {
		return True
	}
	x = ast.Unwrap(x)
	if literal, ok := t.file.TypeOf(x).(*types.BoolLiteral); ok {
		if literal.Value {
			return True
		}
		return False
	}
	switch x := x.(type) {
	case *ast.Ident:
		return t.name(x)
	case *ast.Unary:
		if x.Op == ast.Not {
			return t.Of(x.X).Not()
		}
	case *ast.Ternary:
		return t.choose(t.Of(x.Cond), t.Of(x.Then), t.Of(x.Else))
	case *ast.Binary:
		return t.binary(x)
	}
	return t.whole(x)
}

func (t *Table) name(x *ast.Ident) Formula {
	symbol := t.file.SymbolOf(x)
	switch at := slices.Index(t.locals, symbol); {
	case symbol == nil: // that of a property or function
		return t.atom(atom{kind: reflect.TypeFor[*ast.String](), label: builder.Label{Text: x.Name}})
	case at >= 0: // its name means nothing
		return t.atom(atom{kind: reflect.TypeOf(x), label: builder.Label{Number: uint64(len(t.locals) - at)}})
	case symbol.Value() == nil:
		return t.atom(atom{symbol: symbol})
	}
	value, seen := t.variables[symbol]
	if !seen {
		value = t.Of(symbol.Value())
		t.variables[symbol] = value
	}
	return value
}

func (t *Table) binary(x *ast.Binary) Formula {
	a, b := t.Of(x.X), t.Of(x.Y)
	are := func(is func(types.Type) bool) bool { return is(t.file.TypeOf(x.X)) && is(t.file.TypeOf(x.Y)) }
	relation := func(op ast.Operator, a, b Formula) Formula {
		return t.atom(atom{kind: reflect.TypeOf(x), label: builder.Label{Number: uint64(op)}}, a, b)
	}
	var result Formula
	switch op := x.Op; {
	case op == ast.And:
		return t.And(a, b)
	case op == ast.Or:
		return t.Or(a, b)
	case (op == ast.Equal || op == ast.NotEqual) && are(types.IsBool):
		result = t.choose(a, b, b.Not())
	case op == ast.Equal || op == ast.NotEqual:
		result = relation(ast.Equal, min(a, b), max(a, b))
	case op == ast.EqualIgnoreCase || op == ast.NotEqualIgnoreCase:
		result = relation(ast.EqualIgnoreCase, min(a, b), max(a, b))
	case (op == ast.Less || op == ast.GreaterOrEqual) && are(types.IsInt):
		result = relation(ast.Less, a, b)
	case (op == ast.Greater || op == ast.LessOrEqual) && are(types.IsInt):
		result = relation(ast.Less, b, a)
	default:
		return relation(op, a, b)
	}
	switch x.Op {
	case ast.NotEqual, ast.NotEqualIgnoreCase, ast.GreaterOrEqual, ast.LessOrEqual:
		return result.Not()
	}
	return result
}

// whole returns a node as an atom of its parts.
func (t *Table) whole(node ast.Node) Formula {
	key := atom{kind: reflect.TypeOf(node), label: builder.LabelOf(node), symbol: t.file.SymbolOf(node)}
	switch n := node.(type) {
	case *ast.Select:
		key.kind = reflect.TypeFor[*ast.Index]()
	case *ast.Call:
		key.label = builder.Label{Number: uint64(len(n.Args))} // with or without its namespace
	case *ast.Bad:
		key.label.Number = uint64(node.ID())
	}
	outer := len(t.locals)
	for _, name := range builder.Declared(node) {
		t.locals = append(t.locals, t.file.SymbolOf(name))
	}
	var parts []Formula
	ast.Children(node, func(child ast.Node) {
		if x, isValue := child.(ast.Expr); !isValue {
			parts = append(parts, t.whole(child))
		} else if symbol := t.file.SymbolOf(x); symbol == nil || symbol.Kind != model.Namespace {
			parts = append(parts, t.Of(x))
		}
	})
	t.locals = t.locals[:outer]
	return t.atom(key, parts...)
}

func (t *Table) atom(key atom, parts ...Formula) Formula {
	var encoded []byte
	for _, part := range parts {
		encoded = binary.AppendUvarint(encoded, uint64(part))
	}
	key.parts = string(encoded)
	formula, seen := t.atoms[key]
	if !seen {
		formula = t.decide(len(t.atoms)+1, True, False)
		t.atoms[key] = formula
	}
	return formula
}
