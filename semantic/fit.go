package semantic

import (
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Fitting a value to a type walks the two together. Where the value is spelled out, as an object or array literal or a
// variable that holds one, it walks the text too, so that a mismatch is reported at the part that has it. Elsewhere it
// compares types alone, and remembers each pair, because types recur and share parts.

// value is something to fit.
type value struct {
	t  types.Type
	x  ast.Expr // the expression that has the type, or nil if only the type is known
	at ast.Node // where to report
}

func spelled(x ast.Expr, t types.Type) value { return value{t: t, x: x, at: x} }

// part returns a part of v of which only the type is known.
func (v value) part(t types.Type) value { return value{t: t, at: v.at} }

// role is what a value is to the one around it, which decides how a mismatch is worded.
type role struct {
	kind     roleKind
	name     string // of a property
	warn     bool
	nullable bool // null fits, though the type does not say so
	noAny    bool
}

type roleKind uint8

const (
	asValue roleKind = iota
	asItem
	asSpread
	asProperty
)

// fitting is one step of the walk. It is passed by value, so a step's changes hold only below it.
type fitting struct {
	*checker
	role
	// origin is the use of the variable whose value is being walked. All findings go there: the variable is not wrong.
	origin ast.Node
	// resource is set in a resource's body, where a mismatch is a warning: Azure's published types have mistakes.
	resource bool
	// patch is set in the objects of an update, which leave out what they keep and remove what they set to null.
	patch bool
	// existingBody is the body that is being fitted, if it only names its resource.
	existingBody *ast.Object
	depth        int
}

type typePair struct {
	got, want       types.Type
	resource, patch bool
}

// maxFitDepth ends the walk of two types that unfold for ever. It is above the parser's limit on nesting.
const maxFitDepth = 2000

// assign checks an expression of a known type against the type that it must have.
func (c *checker) assign(x ast.Expr, got, want types.Type) {
	c.recordExpected(x, want)
	fitting{checker: c}.fit(spelled(x, got), want)
}

// assignArgument is assign for an argument, whose mismatches are reported for the argument as a whole.
func (c *checker) assignArgument(x ast.Expr, want types.Type) {
	c.recordExpected(x, want)
	v := value{t: c.expr(x), at: x}
	if _, ok := x.(*ast.Lambda); ok {
		v.x = x
	}
	fitting{checker: c}.fit(v, want)
}

func (f fitting) where(n ast.Node) ast.Span {
	if f.origin != nil {
		return f.origin.Span()
	}
	return n.Span()
}

func (f fitting) as(r role) fitting {
	f.role = r
	f.depth++
	return f
}

func (f fitting) fit(v value, want types.Type) {
	if v.t == types.Any && f.noAny {
		f.add(messages.AnyNotAllowed.At(f.where(v.at)))
	}
	if v.t == want || v.t == types.Any || v.t == types.Error || want == types.Any || want == types.Error || f.depth > maxFitDepth {
		return
	}
	if loop, ok := v.x.(*ast.For); ok && types.IsArray(want) {
		f.fitItem(loop, want)
		return
	}
	// Only the members of a union in the value are checked one by one, and only against a union.
	_, isUnion := want.(*types.Union)
	if f.nullable {
		if v.t = types.NonNull(v.t); v.t == types.Null {
			return
		}
		isUnion = true
	}
	want = types.Simplify(want)
	if !types.Assignable(v.t, want) {
		if !f.fitsIfNotNull(v.at, v.t, want) {
			f.mismatch(v, want)
			return
		}
		v.t = types.NonNull(v.t)
	}
	if union, ok := v.t.(*types.Union); !ok {
		f.fitMember(v, want)
	} else if isUnion {
		for _, member := range union.Members {
			f.fitMember(value{t: member, x: v.x, at: v.at}, want)
		}
	}
}

func (f fitting) fitItem(loop *ast.For, array types.Type) {
	_, item := model.ItemOf(loop)
	f.fit(spelled(item, f.TypeOf(item)), types.ItemOf(array))
}

// fitMember fits a value that is of the right kind, and no union.
func (f fitting) fitMember(v value, want types.Type) {
	switch target := want.(type) {
	case *types.Int, *types.IntLiteral:
		f.fitLimits(v, want, types.Range, valueLimits)
	case *types.StringLiteral:
		f.fitLimits(v, want, types.Length, lengthLimits)
	case *types.String:
		f.fitLimits(v, want, types.Length, lengthLimits)
		if literal, ok := v.t.(*types.StringLiteral); ok && !target.Matches(literal.Value) {
			f.add(lenient(messages.PatternMismatch.At(v.at.Span(), target.Pattern), f.resource || warnsOnMismatch(want)))
		}
	case *types.Union:
		f.fitUnion(v, target)
	case *types.Lambda:
		if lambda, ok := v.x.(*ast.Lambda); ok {
			f.fit(spelled(lambda.Body, f.TypeOf(lambda.Body)), target.Result)
		}
	case *types.Array, *types.Tuple, *types.Object, *types.Tagged:
		if v.t != want {
			f.fitComposite(v, want)
		}
	}
}

func (f fitting) fitComposite(v value, want types.Type) {
	f, v = f.throughVariables(v)
	switch v.x.(type) {
	case *ast.Object, *ast.Array, *ast.For:
	default:
		v.x = nil
	}
	if v.x == nil || f.origin != nil {
		if !f.begin(typePair{v.t, want, f.resource, f.patch}) {
			return
		}
		defer f.end(len(f.Diagnostics))
	}
	switch target := want.(type) {
	case *types.Object:
		f.fitObject(v, target)
	case *types.Tagged:
		f.fitTagged(v, target)
	default:
		f.fitArray(v, want)
	}
}

// comparisons remembers the pairs of types that fit. Within one outermost comparison each pair is walked once, and
// counts as fitting from the start, which ends recursion. If that comparison finds anything, its pairs are forgotten,
// so that the next use of them is told too.
type comparisons struct {
	fits      map[typePair]bool
	unsettled []typePair
	open      int
	doubted   bool // findings were made and dropped
}

// begin reports whether a pair is still to be compared. If so, end must follow.
func (c *checker) begin(pair typePair) bool {
	if c.fits[pair] {
		return false
	}
	if c.fits == nil {
		c.fits = map[typePair]bool{}
	}
	c.fits[pair], c.unsettled = true, append(c.unsettled, pair)
	c.open++
	return true
}

func (c *checker) end(reported int) {
	if c.open--; c.open > 0 {
		return
	}
	if c.doubted || c.muted || len(c.Diagnostics) > reported {
		for _, pair := range c.unsettled {
			delete(c.fits, pair)
		}
	}
	c.unsettled, c.doubted = c.unsettled[:0], false
}

// throughVariables follows a name to the literal that it stands for, unless a declared type lies between them.
func (f fitting) throughVariables(v value) (fitting, value) {
	name, ok := v.x.(*ast.Ident)
	if !ok {
		return f, v
	}
	if symbol := f.SymbolOf(name); symbol != nil && symbol.Source != nil && symbol.Decl.(*ast.Var).Type == nil {
		if f.origin == nil {
			f.origin = name
		}
		if f.TypeOf(symbol.Source) == symbol.Type {
			v.x = symbol.Source
		}
	}
	return f, v
}

func warnsOnMismatch(t types.Type) bool {
	return t.Has(types.WarnOnMismatch) || slices.ContainsFunc(types.Members(t), func(member types.Type) bool { return member.Has(types.WarnOnMismatch) })
}

func (f fitting) mismatch(v value, want types.Type) {
	at, wanted, got := f.where(v.at), types.Name(want), types.Name(v.t)
	d, warn, suggestion := messages.ValueMismatch.At(at, wanted, got), warnsOnMismatch(want), f.closestLiteral(v.t, want)
	switch {
	case f.kind == asValue:
	case f.kind == asItem:
		d, warn = messages.ItemMismatch.At(at, wanted, got), f.warn
	case f.kind == asSpread:
		d, warn = messages.SpreadItemMismatch.At(at, wanted, got), f.warn
	case suggestion != "" && f.origin == nil && !f.nullable:
		d, warn = messages.MisspelledValue.At(at, f.name, wanted, got), warn || f.warn
	default:
		d, warn = messages.PropertyMismatch.At(at, f.name, wanted, got), warn || f.warn
	}
	if suggestion != "" {
		d.Hint = "Did you mean " + suggestion + "?"
		if _, written := v.at.(*ast.String); written && f.origin == nil {
			d = messages.Offer(d, "Change to "+suggestion, at, suggestion)
		}
	}
	f.add(lenient(d, warn))
}

// limitMessages are for a value that is surely above or below its limits, or may be.
type limitMessages struct{ above, below, mayBeAbove, mayBeBelow *messages.Message }

var (
	valueLimits  = limitMessages{messages.TooLarge, messages.TooSmall, messages.MayBeTooLarge, messages.MayBeTooSmall}
	lengthLimits = limitMessages{messages.TooLong, messages.TooShort, messages.MayBeTooLong, messages.MayBeTooShort}
)

// fitLimits reports whether the value can be within the limits of want.
func (f fitting) fitLimits(v value, want types.Type, limits func(types.Type) (types.Bound, types.Bound), say limitMessages) bool {
	floor, ceiling := limits(want)
	if !floor.Set && !ceiling.Set {
		return true
	}
	low, high := limits(v.t)
	exceeds := func(a, b types.Bound) bool { return a.Set && b.Set && a.Value > b.Value }
	tell := func(message *messages.Message, value, limit types.Bound) {
		d := message.At(v.at.Span(), strconv.FormatInt(value.Value, 10), strconv.FormatInt(limit.Value, 10))
		f.add(lenient(d, f.resource || warnsOnMismatch(want)))
	}
	switch {
	case exceeds(low, ceiling):
		tell(say.above, low, ceiling)
		return false
	case exceeds(floor, high):
		tell(say.below, high, floor)
		return false
	}
	if !types.IsScalar(want) && exceeds(floor, low) {
		tell(say.mayBeBelow, low, floor)
	}
	if !types.IsScalar(want) && exceeds(high, ceiling) {
		tell(say.mayBeAbove, high, ceiling)
	}
	return true
}

// fitUnion tries each member that is of the value's kind, and says nothing if one of them takes it as it is.
func (f fitting) fitUnion(v value, union *types.Union) {
	if v.t == types.Null || union.HasLiteral(v.t) {
		return
	}
	start := len(f.Diagnostics)
	var best []diag.Diagnostic
	for _, member := range union.Members {
		if !types.Assignable(v.t, member) {
			continue
		}
		f.fitMember(v, member)
		found := f.Diagnostics[start:]
		if len(found) == 0 {
			return
		}
		if best == nil || messages.HasError(best) && !messages.HasError(found) {
			best = slices.Clone(found)
		}
		f.Diagnostics = f.Diagnostics[:start]
		f.doubted = f.open > 0
	}
	f.Diagnostics = append(f.Diagnostics, best...)
}

func (f fitting) fitArray(v value, want types.Type) {
	f.patch = false // an array is replaced whole
	item := f.as(role{kind: asItem, warn: warnsOnMismatch(want), noAny: f.noAny})
	target, wantsTuple := want.(*types.Tuple)
	switch x := v.x.(type) {
	case *ast.For:
		f.fitItem(x, want)
	case *ast.Array:
		if f.damaged(x) {
			return
		}
		exact := true
		for i, element := range x.Items {
			switch spread, ok := element.(*ast.Spread); {
			case ok:
				exact = false
				f.as(role{kind: asSpread, warn: item.warn}).fit(spelled(spread.X, f.TypeOf(spread)), &types.Array{Item: types.ItemOf(want)})
			case !exact || !wantsTuple:
				item.fit(spelled(element, f.TypeOf(element)), types.ItemOf(want))
			case i < len(target.Items):
				item.fit(spelled(element, f.TypeOf(element)), target.Items[i].Resolve())
			}
		}
		if exact {
			f.fitLimits(v, want, types.Length, lengthLimits)
		}
	default:
		f.nullable, f.depth = false, f.depth+1
		if !f.fitLimits(v, want, types.Length, lengthLimits) {
			return
		}
		if tuple, ok := v.t.(*types.Tuple); ok && wantsTuple {
			for i, element := range tuple.Items {
				f.fit(v.part(element.Resolve()), target.Items[i].Resolve())
			}
		} else {
			f.fit(v.part(types.ItemOf(v.t)), types.ItemOf(want))
		}
	}
}
