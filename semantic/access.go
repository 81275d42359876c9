package semantic

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// chain is a run of accesses such as a.?b[0].c so far. A safe step that meets null skips all steps after it.
type chain struct {
	t       types.Type // the type if no step was skipped
	skips   bool       // a step may have met null
	wasSafe bool       // the last step was a safe one
}

// access types a Select or Index, and returns its chain for the step after it.
func (c *checker) access(x ast.Expr) (types.Type, chain) {
	var base, key ast.Expr
	var safe bool
	switch x := x.(type) {
	case *ast.Select:
		base, key, safe = x.X, x.Name, x.Safe
	case *ast.Index:
		base, key, safe = x.X, x.Key, x.Safe
	default:
		return c.expr(x), chain{t: c.expr(x)}
	}
	_, so := c.access(base)
	if safe || so.wasSafe {
		so.skips = so.skips || types.IsNullable(so.t)
		so.t = types.NonNull(so.t)
	}
	switch symbol := c.SymbolOf(x); {
	case symbol != nil:
		so.t = c.valueOf(x, symbol)
	case so.t == types.Null && (safe || so.wasSafe):
		if index, ok := x.(*ast.Index); ok {
			c.expr(index.Key)
		}
	default:
		so.t = c.step(x, base, key, safe, &so)
	}
	so.wasSafe = safe
	t := so.t
	if so.skips {
		t = types.Nullable(t)
	}
	c.fact(x).Type = t
	return t, so
}

func (c *checker) step(x, base, key ast.Expr, safe bool, so *chain) types.Type {
	index, indexed := x.(*ast.Index)
	if indexed && c.expr(key) == types.Error || so.t == types.Error {
		return types.Error
	}
	name := ""
	if !indexed {
		name = key.(*ast.Ident).Name
	}
	absent := c.absentBase(base)
	outputs, lacking := c.outputsOfArms(x, base)
	absent = cmp.Or(absent, lacking)
	switch {
	case absent != nil && safe:
		so.skips = true
	case types.IsNullable(so.t):
		c.add(assertNonNull(messages.MayBeNull.At(key.Span(), types.Name(so.t)), base))
	case absent != nil && !knownEvenIfAbsent(absent, name):
		c.add(assertNonNull(messages.MayBeAbsent.At(key.Span(), absent.Name), base))
	}
	if outputs != nil {
		return outputs
	}
	t := types.BodyOf(types.NonNull(so.t))
	if indexed {
		return c.index(index, t, c.expr(key))
	}
	if _, ok := so.t.(*types.Resource); ok {
		// What is read from a resource holds its read-only properties, so passing it on as an input sets them.
		return types.Writable(c.property(t, key, name, safe))
	}
	return c.property(t, key, name, safe)
}

// absentBase returns the resource or module that base is, if it may not be deployed and nothing asserts otherwise.
func (c *checker) absentBase(base ast.Expr) *model.Symbol {
	for paren, ok := base.(*ast.Paren); ok; paren, ok = base.(*ast.Paren) {
		base = paren.X
	}
	base, index := c.Picked(base, func(x ast.Expr) ast.Expr { return x })
	symbol := c.SymbolOf(base)
	if symbol == nil || symbol.Block == nil || (index != nil) != (symbol.Block.Loop != nil) {
		return nil
	}
	_, throughContainer := base.(*ast.Nested)
	if !c.mayBeAbsent(symbol, throughContainer) {
		return nil
	}
	return symbol
}

// mayBeAbsent reports whether a resource or module may not exist where the declaration being checked does.
func (c *checker) mayBeAbsent(symbol *model.Symbol, anyTwin bool) bool {
	if c.isWithin(func(around *model.Symbol) bool { return around == symbol }) {
		return false
	}
	twins := []*model.Symbol{symbol}
	if anyTwin {
		twins = twinsOf(symbol)
	}
	if slices.ContainsFunc(twins, c.isConditional) {
		return true
	}
	container := symbol.Container()
	if container == nil {
		return false
	}
	if !anyTwin && len(container.Block.Arms) > 1 {
		return false // it is named from within its own arm
	}
	return len(twins) < len(container.Block.Arms) || c.mayBeAbsent(container, anyTwin)
}

func (c *checker) isConditional(symbol *model.Symbol) bool {
	if symbol.Decorator("nullIfNotFound") != nil {
		return true
	}
	return !slices.ContainsFunc(symbol.Block.Arms, func(arm *model.Arm) bool {
		if arm.Cond == nil {
			return true
		}
		literal, ok := c.TypeOf(arm.Cond).(*types.BoolLiteral)
		return ok && literal.Value || symbol.Kind == model.Resource && c.TypeOf(arm.Cond) == types.Any && len(symbol.Block.Arms) == 1
	})
}

// knownEvenIfAbsent reports whether the compiler works a property out from the declaration.
func knownEvenIfAbsent(symbol *model.Symbol, name string) bool {
	if symbol.Kind == model.Module {
		return name == "name"
	}
	return symbol.Block.Extension == nil && model.IsIdentity(name)
}

func (c *checker) property(base types.Type, key ast.Node, name string, safe bool) types.Type {
	union, isUnion := base.(*types.Union)
	if isUnion {
		base = mergedBodies(union)
	}
	switch t := base.(type) {
	case *types.Object:
		if name == "" {
			return types.Error
		}
		return c.readProperty(t, t.PropertyOrRest(name), key, name, safe)
	case *types.Tagged:
		if isUnion && name != "" {
			return c.readProperty(t, t.Shared(name), key, name, safe)
		}
	}
	if isUnion || types.Assignable(base, types.AnyObject) {
		return types.Any
	}
	return c.fail(messages.PropertyOfNonObject, key, types.Name(base))
}

// mergedBodies collapses a union, and takes modules by their bodies if all members are modules.
func mergedBodies(union *types.Union) types.Type {
	if t, ok := types.Collapse(union); ok {
		return t
	}
	var all []types.Type
	for _, member := range union.Members {
		module, ok := member.(*types.Module)
		if !ok {
			return union
		}
		all = append(all, module.Body)
	}
	return types.Simplify(all...)
}

// readProperty returns the type of a property that is read, which is nil if its owner has none of that name.
func (c *checker) readProperty(owner types.Type, property *types.Property, key ast.Node, name string, safe bool) types.Type {
	warn := safe || owner.Has(types.WarnOnProperties)
	if property == nil {
		return c.unknownProperty(owner, key, name, warn)
	}
	if !safe && c.notInAllArms[property] {
		return c.fail(messages.OutputNotInAllArms, key, name)
	}
	if property.Flags.Has(types.WriteOnly) {
		c.add(lenient(messages.WriteOnlyProperty.At(key.Span(), name, types.Name(owner)), warn))
		if !warn {
			return types.Error
		}
	}
	if property.Flags.Has(types.Fallback) {
		d := messages.UndeclaredProperty.At(key.Span(), name)
		if safe {
			d.Severity = diag.Info
		}
		c.add(d)
	}
	return property.Type.Resolve()
}

func (c *checker) unknownProperty(owner types.Type, key ast.Node, name string, warn bool) types.Type {
	var names []string
	for _, body := range types.Bodies(owner) {
		for _, property := range browse(c, body.Properties) {
			if !property.Flags.Has(types.WriteOnly) {
				names = append(names, property.Name)
			}
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	d := messages.NoReadableProperties.At(key.Span(), types.Name(owner), name)
	if suggestion := messages.Closest(name, slices.Values(names)); suggestion != "" {
		d = messages.Respell(messages.MisspelledProperty.At(key.Span(), types.Name(owner), name), key, name, suggestion)
	} else if names != nil {
		d = messages.NoSuchProperty.At(key.Span(), types.Name(owner), name, messages.List(names))
	}
	c.add(lenient(d, warn))
	if warn {
		return types.Any
	}
	return types.Error
}

func (c *checker) index(x *ast.Index, base, key types.Type) types.Type {
	if types.IsNullable(key) {
		t := c.index(x, base, types.NonNull(key))
		if t != types.Error {
			c.report(messages.NullNotAccepted, x.Key, types.Name(types.NonNull(key)))
		}
		return t
	}
	switch t := base.(type) {
	case *types.Tuple, *types.Array:
		return c.item(x, t, key)
	case *types.Object, *types.Tagged:
		return c.entry(x, t, key)
	case *types.Union:
		return c.indexOfUnion(x, t, key)
	}
	switch isText := types.Assignable(key, types.AnyString); {
	case base == types.Never:
		return base
	case base != types.Any:
		return c.invalidIndex(x, messages.NotIndexable, x.X, base)
	case isText && x.FromEnd && key != types.Any:
		return c.invalidIndex(x, messages.FromEndOfString, x.Key, key)
	case !isText && !types.Assignable(key, types.AnyInt):
		return c.invalidIndex(x, messages.IndexOfWrongType, x.Key, key)
	}
	return types.Any
}

// invalidIndex reports an index that cannot work. A safe one gives null instead of failing, so it is only a warning.
func (c *checker) invalidIndex(x *ast.Index, message *messages.Message, at ast.Node, culprit types.Type) types.Type {
	c.add(lenient(message.At(at.Span(), types.Name(culprit)), x.Safe))
	if x.Safe {
		return types.Null
	}
	return types.Error
}

func (c *checker) indexOfUnion(x *ast.Index, union *types.Union, key types.Type) types.Type {
	reported := len(c.Diagnostics)
	results := make([]types.Type, len(union.Members))
	for i, member := range union.Members {
		if results[i] = c.index(x, types.BodyOf(member), key); results[i] == types.Error {
			c.Diagnostics = c.Diagnostics[:reported]
			return c.fail(messages.NotIndexable, x.X, types.Name(union))
		}
	}
	c.Diagnostics = c.Diagnostics[:min(len(c.Diagnostics), reported+1)]
	return types.UnionOf(results...)
}

func (c *checker) item(x *ast.Index, array, key types.Type) types.Type {
	if !types.Assignable(key, types.AnyInt) {
		return c.invalidIndex(x, messages.ArrayIndexMismatch, x.Key, key)
	}
	tuple, isTuple := array.(*types.Tuple)
	var picked []types.Type
	for _, member := range types.Members(key) {
		switch literal, known := member.(*types.IntLiteral); {
		case known && isTuple:
			picked = append(picked, c.tupleItem(tuple, x.Key, literal.Value, x.FromEnd))
		case member == key && known && literal.Value < 0:
			return c.fail(messages.NegativeIndex, x.Key, strconv.FormatInt(literal.Value, 10))
		default:
			return types.ItemOf(array)
		}
	}
	return types.UnionOf(picked...)
}

func (c *checker) entry(x *ast.Index, base, key types.Type) types.Type {
	object, isObject := base.(*types.Object)
	switch literal, known := key.(*types.StringLiteral); {
	case x.FromEnd:
		return c.invalidIndex(x, messages.FromEndOfObject, x.Key, base)
	case !types.Assignable(key, types.AnyString):
		return c.invalidIndex(x, messages.ObjectIndexMismatch, x.Key, key)
	case isObject && known:
		return c.readProperty(object, object.PropertyOrRest(literal.Value), x.Key, literal.Value, x.Safe)
	case isObject && len(object.Properties) == 0 && object.Rest == nil:
		return c.fail(messages.NoPropertiesAtAll, x.Key, types.Name(object))
	}
	return types.Any
}
