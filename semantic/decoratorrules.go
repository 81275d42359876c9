package semantic

import (
	"slices"
	"strconv"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// decoratorRule is what a decorator takes and where it may stand.
type decoratorRule struct {
	name      string
	sites     site
	params    []types.Type
	optional  int                        // how many of the last params may be left out
	computed  bool                       // its arguments need not be literals
	appliesTo []types.Type               // nil for any type
	addition  bool                       // it is ours, not Bicep's
	feature   func(config.Features) bool // nil unless it is experimental
	validate  func(*checker, decoration)
}

var decoratorRules func() []decoratorRule

// The table names methods that read the table, which a plain initialiser may not.
func init() { decoratorRules = sync.OnceValue(listDecoratorRules) }

func listDecoratorRules() []decoratorRule {
	text, number := []types.Type{types.AnyString}, []types.Type{types.AnyInt}
	object, sized := []types.Type{types.AnyObject}, []types.Type{types.AnyString, types.AnyArray}
	textOrObject, texts := []types.Type{types.AnyString, types.AnyObject}, &types.Array{Item: types.AnyString}
	return []decoratorRule{
		{name: "description", sites: anywhere, params: text},
		{name: "secure", sites: onTyped, appliesTo: textOrObject, validate: (*checker).checkSecure},
		{name: "allowed", sites: onParam, params: []types.Type{types.AnyArray}, validate: (*checker).checkAllowed},
		{name: "minValue", sites: onTyped, params: number, appliesTo: number, validate: (*checker).refuseOnAlias},
		{name: "maxValue", sites: onTyped, params: number, appliesTo: number, validate: (*checker).refuseOnAlias},
		{name: "minLength", sites: onTyped, params: number, appliesTo: sized, validate: (*checker).checkLength},
		{name: "maxLength", sites: onTyped, params: number, appliesTo: sized, validate: (*checker).checkLength},
		{name: "metadata", sites: onTyped, params: []types.Type{&types.Object{
			Name: "object", Properties: []types.Property{{Name: "description", Type: types.AnyString}}, Rest: &types.Property{Type: types.Any},
		}}},
		{name: "sealed", sites: onTyped, appliesTo: object, validate: (*checker).checkSealed},
		{name: "discriminator", sites: onTyped, params: text, appliesTo: object, validate: (*checker).checkDiscriminator},
		{name: "export", sites: onType | onVariable | onFunction, validate: (*checker).checkExportable},
		{name: "batchSize", sites: onResource | onModule, params: number, computed: true, validate: (*checker).checkBatchSize},
		{name: "retryOn", sites: onResource, params: []types.Type{types.AnyArray, &types.Int{Min: types.Limit(1)}}, optional: 1, validate: (*checker).checkErrorCodes},
		{name: "waitUntil", sites: onResource, params: []types.Type{predicateOf(types.AnyObject), types.AnyString},
			feature: func(on config.Features) bool { return on.WaitUntil }, validate: (*checker).checkPredicate},
		{name: "validate", sites: onTyped, params: []types.Type{predicateOf(types.Any), types.AnyString}, optional: 1,
			feature: func(on config.Features) bool { return on.UserDefinedConstraints }, validate: (*checker).checkPredicate},
		{name: "onlyIfNotExists", sites: onResource},
		{name: "nullIfNotFound", sites: onResource, validate: (*checker).checkNullIfNotFound},
		{name: "onDestroy", sites: onResource, params: []types.Type{types.UnionOf(textOrObject...)}, computed: true, addition: true},
		{name: "accept", sites: onResource, params: []types.Type{texts}, addition: true},
		{name: "stable", sites: onResource, params: []types.Type{texts}, addition: true},
	}
}

func (c *checker) decoratorRule(name string) *decoratorRule {
	rules := decoratorRules()
	for i := range rules {
		if rule := &rules[i]; rule.name == name && (!c.Tree.Params || rule.sites == anywhere) && (rule.feature == nil || rule.feature(c.Config.Features)) {
			return rule
		}
	}
	return nil
}

// refine returns a type with the flags and limits that its decorators give.
func (c *checker) refine(t types.Type, found decorations, loose bool) types.Type {
	var flags types.Flags
	if found.find("secure") != nil {
		flags = types.Secure
	}
	if loose && (t == types.AnyBool || types.IsInt(t) || types.IsString(t)) {
		flags |= types.Loose
	}
	if flags == 0 && !slices.ContainsFunc(found, func(d decoration) bool { return d.sites == onTyped }) {
		return t
	}
	switch plain := t.(type) {
	case *types.Bool:
		return &types.Bool{Flags: plain.Flags | flags}
	case *types.Int:
		refined := *plain
		refined.Flags |= flags
		return c.limit(&refined, &refined.Min, &refined.Max, found.find("minValue"), found.find("maxValue"))
	case *types.String:
		refined := *plain
		refined.Flags |= flags
		return c.limit(&refined, &refined.MinLength, &refined.MaxLength, found.find("minLength"), found.find("maxLength"))
	case *types.Array:
		refined := *plain
		return c.limit(&refined, &refined.MinLength, &refined.MaxLength, found.find("minLength"), found.find("maxLength"))
	case *types.Object:
		if sealed := found.find("sealed") != nil; sealed || flags != 0 {
			refined := plain.Clone()
			refined.Flags |= flags
			if t = refined; sealed {
				refined.Rest = nil
			}
		}
	}
	return t
}

// limit sets a pair of t's bounds from their decorators, and returns t unless they leave no value.
func (c *checker) limit(t types.Type, low, high *types.Bound, minimum, maximum *decoration) types.Type {
	var culprit *decoration
	set := func(bound *types.Bound, d *decoration) {
		if d == nil {
			return
		}
		if literal, ok := c.TypeOf(d.call.Args[0]).(*types.IntLiteral); ok {
			*bound, culprit = types.Limit(literal.Value), d
		}
	}
	set(high, maximum)
	set(low, minimum)
	if culprit != nil && low.Set && high.Set && low.Value > high.Value {
		return c.fail(messages.MinAboveMax, culprit.node, strconv.FormatInt(low.Value, 10), strconv.FormatInt(high.Value, 10))
	}
	return t
}

// narrowToAllowed returns the type of a parameter as far as @allowed spells it out.
func (c *checker) narrowToAllowed(t types.Type, found decorations) types.Type {
	allowed := found.find("allowed")
	if allowed == nil || t == types.Error {
		return t
	}
	list, ok := allowed.call.Args[0].(*ast.Array)
	if !ok {
		return t
	}
	if len(list.Items) == 0 {
		return c.fail(messages.EmptyAllowed, list)
	}
	values := make([]types.Type, len(list.Items))
	for i, item := range list.Items {
		if values[i] = c.TypeOf(item); !isLiteral(values[i]) {
			return t
		}
	}
	union, kind := types.UnionOf(values...), types.Primitive(t)
	switch {
	case types.IsNullable(t) || kind == types.AnyObject:
		return t
	case kind == types.AnyArray && !slices.ContainsFunc(values, types.IsArray):
		return &types.Array{Item: union}
	case kind == types.Primitive(union) && !types.IsNullable(union):
		return union
	}
	return t
}

func withoutNullable(t ast.Type) ast.Type {
	if nullable, ok := t.(*ast.NullableType); ok {
		return nullable.X
	}
	return t
}

// refuseOnAlias reports a constraint on a named type, which the template could not express.
func (c *checker) refuseOnAlias(d decoration) {
	if c.isDeclaredType(withoutNullable(d.syntax)) {
		c.objectTo(d, messages.DecoratorOnAlias)
	}
}

func (c *checker) checkSecure(d decoration) {
	switch types.Primitive(d.t) {
	case types.AnyString, types.AnyObject:
		c.refuseOnAlias(d)
	case nil:
		if types.Assignable(d.t, types.UnionOf(d.appliesTo...)) {
			c.report(messages.SecureOfMixedType, d.node)
		}
	}
}

func (c *checker) checkAllowed(d decoration) {
	c.refuseOnAlias(d)
	switch withoutNullable(d.syntax).(type) {
	case *ast.LiteralType, *ast.UnionType:
		c.objectTo(d, messages.DecoratorOnLiteral)
	case *ast.ObjectType, *ast.TupleType:
		if isLiteral(d.t) {
			c.objectTo(d, messages.DecoratorOnLiteral)
		}
	}
	values := d.call.Args[0]
	// For an array, ARM takes values that are no arrays themselves as the allowed items.
	if list, ok := values.(*ast.Array); ok && types.Assignable(d.t, types.AnyArray) &&
		!slices.ContainsFunc(list.Items, func(item ast.Expr) bool { return types.IsArray(c.TypeOf(item)) }) {
		return
	}
	c.assign(values, c.TypeOf(values), &types.Array{Item: d.t})
}

func (c *checker) checkLength(d decoration) {
	c.refuseOnAlias(d)
	if _, union := d.t.(*types.Union); union || isLiteral(d.t) {
		c.objectTo(d, messages.DecoratorOnLiteral)
	}
	if length, ok := c.TypeOf(d.call.Args[0]).(*types.IntLiteral); ok && length.Value < 0 {
		c.report(messages.NegativeLength, d.call.Args[0])
	}
}

func (c *checker) checkSealed(d decoration) {
	if c.SourceOf(d.syntax).IsResourceDerived() {
		c.report(messages.SealedResourceType, d.node)
	}
	if object, ok := withoutNullable(d.syntax).(*ast.ObjectType); ok && slices.ContainsFunc(object.Fields, func(field *ast.Field) bool { return field.Key == nil }) {
		c.report(messages.SealedWithRest, d.node)
	}
}

func (c *checker) checkDiscriminator(d decoration) {
	tagged, ok := d.t.(*types.Tagged)
	if !ok {
		c.report(messages.DiscriminatorWithoutUnion, d.node)
	} else if name, ok := ast.Literal(d.call.Args[0]); ok && name != tagged.Tag {
		c.report(messages.DiscriminatorDiffers, d.node, tagged.Tag, name)
	}
}

func (c *checker) checkBatchSize(d decoration) {
	if !types.IsArray(d.t) {
		c.report(messages.BatchWithoutLoop, d.node)
	}
	if size, ok := c.TypeOf(d.call.Args[0]).(*types.IntLiteral); ok && size.Value < 1 {
		c.report(messages.BatchTooSmall, d.call.Args[0])
	}
}

func (c *checker) checkErrorCodes(d decoration) {
	codes := d.call.Args[0]
	if list := c.TypeOf(codes); types.IsArray(list) && !types.Assignable(types.ItemOf(list), types.AnyString) {
		c.report(messages.ValueMismatch, codes, "string", types.Name(types.ItemOf(list)))
	}
}

func (c *checker) checkNullIfNotFound(d decoration) {
	if !slices.ContainsFunc(c.SymbolOf(d.target).Block.Arms, func(arm *model.Arm) bool { return arm.Mode == ast.Existing }) {
		c.report(messages.NullIfNotFoundOnWrite, d.node)
	}
}
