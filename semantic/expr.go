package semantic

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/builtins"
	"github.com/bicepx/bicepx/internal/messages"
	"github.com/bicepx/bicepx/internal/model"
	"github.com/bicepx/bicepx/internal/types"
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

func (c *checker) undefinedName(x *ast.Ident) types.Type {
	_, decorates := c.Parent(x).(*ast.Decorator)
	banned, isBanned := builtins.Banned(x.Name, x.Span())
	switch {
	case x.Name == "":
	case x.Name == "base" && c.Tree.Params:
		c.report(messages.BaseWithoutExtends, x)
	case builtinType(x.Name) != nil || c.isGeneric(x.Name):
		c.report(messages.TypeAsValue, x, x.Name)
	case isBanned:
		c.add(banned)
	case c.lookupFunction(x.Name) != nil || decorates && c.decoratorRule(x.Name) != nil:
		c.report(messages.NotAValue, x, x.Name)
	default:
		c.reportUndefined(x, messages.Closest(x.Name, slices.Values(builtinTypeNames[:])))
	}
	return types.Error
}

// reportUndefined reports an unknown name. Its code says whether a built-in name is close; its hint prefers a declared one.
func (c *checker) reportUndefined(name *ast.Ident, builtin string) {
	d := messages.UndefinedName.At(name.Span(), name.Name)
	if builtin != "" {
		d = messages.MisspelledName.At(name.Span(), name.Name, builtin)
	}
	c.add(messages.Suggest(d, closest(c, name.Name, c.Symbols, func(symbol *model.Symbol) string {
		if canBeNamed(symbol) {
			return symbol.Name
		}
		return ""
	})))
}

// maxFoldedText is the length up to which an interpolation of literals is itself a literal type.
const maxFoldedText = 1 << 12

func (c *checker) text(x *ast.String) types.Type {
	if len(x.Holes) == 0 {
		return &types.StringLiteral{Value: x.Head}
	}
	shortest := types.TextLength(x.Head)
	longest, failed, literal := types.Limit(shortest), false, true
	for _, hole := range x.Holes {
		t := c.expr(hole.X)
		low, high := lengthAsText(t)
		after := types.TextLength(hole.After)
		shortest = min(shortest+low+after, math.MaxInt32)
		longest = types.Bound{Set: longest.Set && high.Set && longest.Value < math.MaxInt32, Value: longest.Value + min(high.Value, math.MaxInt32) + after}
		_, known := asText(t)
		failed, literal = failed || t == types.Error, literal && known
	}
	switch {
	case failed:
		return types.Error
	case literal && shortest <= maxFoldedText:
		var folded strings.Builder
		folded.WriteString(x.Head)
		for _, hole := range x.Holes {
			part, _ := asText(c.TypeOf(hole.X))
			folded.WriteString(part)
			folded.WriteString(hole.After)
		}
		return &types.StringLiteral{Value: folded.String()}
	case !longest.Set:
		longest = types.Bound{}
	}
	return &types.String{MinLength: types.Bound{Set: shortest > 0, Value: shortest}, MaxLength: longest}
}

// asText returns a literal as ARM interpolates it.
func asText(t types.Type) (string, bool) {
	switch t := t.(type) {
	case *types.StringLiteral:
		return t.Value, true
	case *types.IntLiteral:
		return strconv.FormatInt(t.Value, 10), true
	case *types.BoolLiteral:
		if t.Value {
			return "True", true
		}
		return "False", true
	}
	return "", t == types.Null
}

// lengthAsText returns the limits on the length of an interpolated value.
func lengthAsText(t types.Type) (int64, types.Bound) {
	if text, ok := asText(t); ok {
		return types.TextLength(text), types.Limit(types.TextLength(text))
	}
	switch t := t.(type) {
	case *types.String:
		return min(max(t.MinLength.Value, 0), math.MaxInt32), t.MaxLength
	case *types.Bool:
		return int64(len("True")), types.Limit(int64(len("False")))
	case *types.Int:
		low, high := t.Min.Or(math.MinInt64), t.Max.Or(math.MaxInt64)
		a, b := int64(len(strconv.FormatInt(low, 10))), int64(len(strconv.FormatInt(high, 10)))
		if low < 0 && high >= 0 {
			return 1, types.Limit(max(a, b))
		}
		return min(a, b), types.Limit(max(a, b))
	case *types.Union:
		if types.Bounded(t) == types.Any {
			break
		}
		shortest, longest := lengthAsText(t.Members[0])
		for _, member := range t.Members[1:] {
			low, high := lengthAsText(member)
			shortest, longest = min(shortest, low), types.Bound{Set: longest.Set && high.Set, Value: max(longest.Value, high.Value)}
		}
		return shortest, longest
	}
	if types.IsArray(t) || types.IsObject(t) {
		return int64(len("[]")), types.Bound{}
	}
	return 0, types.Bound{}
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
	c.report(messages.NullNotAccepted, x, types.Name(want))
	return true
}

func (c *checker) ternary(x *ast.Ternary) types.Type {
	cond, then, otherwise := c.expr(x.Cond), c.expr(x.Then), c.expr(x.Else)
	if cond == types.Error || then == types.Error || otherwise == types.Error {
		return types.Error
	}
	switch cond := c.requireBool(x.Cond, cond).(type) {
	case *types.BoolLiteral:
		if cond.Value {
			return then
		}
		return otherwise
	default:
		if cond == types.Error {
			return cond
		}
	}
	return types.Bounded(types.Simplify(then, otherwise))
}

// choice types the conditions and bodies of a resource or module. Each body is checked against its own form later.
func (c *checker) choice(x *ast.If) types.Type {
	var t types.Type = types.Error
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
	body := c.expr(x.Body)
	switch {
	case source == types.Error || body == types.Error || x.Item.Name == "":
		return types.Error
	case !types.Assignable(source, types.AnyArray) && !c.fitsIfNotNull(x.Source, source, types.AnyArray):
		return c.fail(messages.LoopSourceMismatch, x.Source, types.Name(source))
	}
	return &types.Array{Item: body}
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
