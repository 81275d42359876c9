package semantic

import (
	"math"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// expr returns the type of an expression, and works it out the first time.
func (c *checker) expr(x ast.Expr) types.Type {
	fact := c.fact(x)
	if fact.Type == nil {
		fact.Type = c.infer(x)
	}
	return fact.Type
}

func (c *checker) infer(node ast.Expr) types.Type {
	switch x := node.(type) {
	case *ast.Ident:
		return c.reference(x)
	case *ast.String:
		return c.text(x)
	case *ast.Int:
		if x.Value > math.MaxInt64 {
			return types.AnyInt
		}
		return &types.IntLiteral{Value: int64(x.Value)}
	case *ast.Bool:
		return types.OfBool(x.Value)
	case *ast.Null:
		return types.Null
	case *ast.Object:
		return c.object(x)
	case *ast.Array:
		return c.array(x)
	case *ast.Select, *ast.Index:
		t, _ := c.access(x)
		return t
	case *ast.Call:
		return c.call(x)
	case *ast.Paren:
		return c.expr(x.X)
	case *ast.Spread:
		return c.expr(x.X)
	case *ast.NonNull:
		return types.NonNull(c.expr(x.X))
	case *ast.Unary:
		return c.unary(x)
	case *ast.Binary:
		return c.binary(x)
	case *ast.Ternary:
		return c.ternary(x)
	case *ast.Nested:
		return c.nested(x)
	case *ast.For:
		return c.loop(x)
	case *ast.If:
		return c.choice(x)
	case *ast.Lambda:
		return c.lambda(x, nil)
	}
	return types.Error
}

func (c *checker) reference(x *ast.Ident) types.Type {
	symbol := c.SymbolOf(x)
	if symbol == nil {
		return c.undefinedName(x)
	}
	if symbol.Kind == model.This || c.state(symbol).namespace != "" {
		// A call does not ask for the type of the namespace before its dot.
		if selection, ok := c.Parent(x).(*ast.Select); ok {
			return c.memberOfNamespace(selection, symbol)
		}
		return c.fail(messages.NamespaceAsValue, x, x.Name)
	}
	return c.valueOf(x, symbol)
}

// valueOf returns the type of a symbol that is used as a value.
func (c *checker) valueOf(use ast.Node, symbol *model.Symbol) types.Type {
	switch kind := exportedKind(symbol); {
	case kind == model.TypeAlias:
		return c.fail(messages.TypeAsValue, use, symbol.Name)
	case symbol.Cyclic:
		return c.useOfCyclic(use, symbol)
	case kind == model.Function || kind == model.Assertion:
		return c.fail(messages.NotAValue, use, symbol.Name)
	}
	t := c.typeOfSymbol(symbol)
	if symbol.Kind == model.Test || symbol.ReadsTest {
		c.noteTestRead(use, symbol)
	}
	switch {
	case t != types.Error || failedImport(symbol):
	case c.state(symbol).secondhand:
		// The mistake is two steps away, and a third word about it would help nobody.
		if c.current != nil {
			c.state(c.current).secondhand = true
		}
	default:
		c.report(messages.BrokenReference, use, symbol.Name)
	}
	return t
}

// requireBool checks a condition, and returns its type without null.
func (c *checker) requireBool(cond ast.Expr, t types.Type) types.Type {
	switch {
	case types.Assignable(t, types.AnyBool):
		return t
	case c.fitsIfNotNull(cond, t, types.AnyBool):
		return types.NonNull(t)
	}
	return c.fail(messages.ConditionMismatch, cond, types.Name(t))
}

// fitsIfNotNull warns and returns true if only its null keeps a type from fitting.
func (c *checker) fitsIfNotNull(x ast.Node, got, want types.Type) bool {
	if !types.IsNullable(got) || !types.Assignable(types.NonNull(got), want) {
		return false
	}
	c.add(assertNonNull(messages.NullNotAccepted.At(x.Span(), types.Name(want)), x))
	return true
}

func (c *checker) ternary(x *ast.Ternary) types.Type {
	cond, then, otherwise := c.expr(x.Cond), c.expr(x.Then), c.expr(x.Else)
	if cond == types.Error || then == types.Error || otherwise == types.Error {
		return types.Error
	}
	cond = c.requireBool(x.Cond, cond)
	switch literal, known := cond.(*types.BoolLiteral); {
	case cond == types.Error:
		return cond
	case known && literal.Value:
		return then
	case known:
		return otherwise
	}
	return types.Bounded(types.Simplify(then, otherwise))
}

// choice types the conditions and bodies of a resource or module. Each body is checked against its own form later.
func (c *checker) choice(x *ast.If) types.Type {
	t := types.Error
	for _, arm := range x.Arms {
		if arm.Cond != nil {
			c.requireBool(arm.Cond, c.in(atStart, arm.Cond))
		}
		t = c.expr(arm.Body)
	}
	return t
}

func (c *checker) loop(x *ast.For) types.Type {
	source := c.expr(x.Source)
	c.typeOfSymbol(c.SymbolOf(x.Item))
	if x.Index != nil {
		c.typeOfSymbol(c.SymbolOf(x.Index))
	}
	if filter, value := model.ItemOf(x); filter != nil && c.isValue(x) {
		c.requireBool(filter, c.expr(filter))
		c.fact(x.Body).Type = c.expr(value)
	}
	body := c.expr(x.Body)
	switch {
	case source == types.Error || body == types.Error || x.Item.Name == "":
		return types.Error
	case !types.Assignable(source, types.AnyArray) && !c.fitsIfNotNull(x.Source, source, types.AnyArray):
		return c.fail(messages.LoopSourceMismatch, x.Source, types.Name(source))
	}
	return &types.Array{Item: body}
}

// isValue tells a loop of values from one of resources or modules.
func (c *checker) isValue(loop ast.Node) bool {
	switch parent := c.Parent(loop).(type) {
	case *ast.Resource, *ast.Module:
		return false
	case *ast.For:
		return parent.Body != loop || c.isValue(parent)
	}
	return true
}

// maxCopies is the most items that ARM takes in a loop.
const maxCopies = 800

func (c *checker) loopVariable(symbol *model.Symbol) types.Type {
	source := c.expr(symbol.Decl.(*ast.For).Source)
	if !types.IsArray(source) {
		source = types.AnyArray
	}
	if symbol.Kind == model.LoopItem {
		return types.ItemOf(source)
	}
	last := int64(maxCopies)
	if _, longest := types.Length(source); longest.Value > 0 {
		last = longest.Value - 1
	}
	return &types.Int{Min: types.Limit(0), Max: types.Limit(last)}
}

// lambda types a lambda whose parameters take their types from want, which may be nil.
func (c *checker) lambda(x *ast.Lambda, want *types.Lambda) types.Type {
	t := &types.Lambda{Params: make([]types.Type, len(x.Params))}
	for i, param := range x.Params {
		t.Params[i] = types.Any
		if want != nil && i < len(want.Params) {
			t.Params[i] = want.Params[i]
		}
		c.settle(c.SymbolOf(param), t.Params[i])
	}
	t.Result = c.expr(x.Body)
	c.fact(x).Type = t
	return t
}

func (c *checker) nested(x *ast.Nested) types.Type {
	base, symbol := c.expr(x.X), c.SymbolOf(x)
	parent := c.SymbolOf(x.X)
	_, isResource := base.(*types.Resource)
	switch {
	case base == types.Error || x.Name.Name == "" && isResource:
		return types.Error
	case !isResource || parent == nil || parent.Kind != model.Resource:
		return c.fail(messages.NestedOfNonResource, x.Name, types.Name(base))
	case symbol != nil:
		return c.valueOf(x, symbol)
	}
	d := messages.NoSuchNestedResource.At(x.Name.Span(), parent.Name, x.Name.Name)
	var children []*model.Symbol
	for _, arm := range armsOfTwins(parent) {
		children = append(children, browse(c, arm.Children)...)
	}
	if len(children) > 0 {
		d.Hint = "It has " + symbolNames(children) + "."
	}
	c.add(d)
	return types.Error
}
