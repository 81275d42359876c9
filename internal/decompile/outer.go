package decompile

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// outerScope turns a nested template whose expressions its caller evaluates into one that stands alone. The variables
// and functions that it uses are copied. Whatever else depends on the caller becomes a parameter.
type outerScope struct {
	inner, caller *unit
	// origin is the template that evaluates the expressions, which may lie several levels up.
	origin                      *unit
	leftGroup, leftSubscription bool
	handed                      map[*expr]string // parameters, by the meaning of their argument
	keys                        builder.Names
}

func newOuterScope(u *unit) *outerScope {
	at, caller := u.caller.place, u.caller.unit
	o := &outerScope{inner: u, caller: caller, origin: caller, handed: map[*expr]string{}, keys: builder.Names{}}
	o.leftGroup = at != place{level: caller.level}
	o.leftSubscription = at.subscription != nil || o.leftGroup && !at.level.Has(types.SubscriptionScope|types.ResourceGroupScope)
	if above := caller.outer; above != nil {
		o.origin, o.leftGroup, o.leftSubscription = above.origin, o.leftGroup || above.leftGroup, o.leftSubscription || above.leftSubscription
	}
	u.caller.arguments = armexpr.Heap.Object(0)
	return o
}

// lifting is the way down one value.
type lifting struct {
	*outerScope
	looped    bool     // its resource has a loop of its own
	namesOnly bool     // it only names resources of the nested template
	isOperand bool     // it is part of an expression
	locals    []string // the loops around it
	guards    []*expr  // the conditions under which it is evaluated
}

// lift returns a value as it must be written in a file of its own.
func (u *unit) lift(e *expr, looped bool) *expr {
	if u.outer == nil || e == nil {
		return e
	}
	return lifting{outerScope: u.outer, looped: looped}.value(e)
}

func (u *unit) liftNames(e *expr, looped bool) *expr {
	if u.outer == nil {
		return e
	}
	return lifting{outerScope: u.outer, looped: looped, namesOnly: true}.value(e)
}

func (l lifting) value(e *expr) *expr {
	l.inner.spend(1 + len(e.Text)/8)
	if !l.isOperand && looksLikeExpression(partsOf(e)) {
		l.inner.flag("ARM evaluated the text that %s gives once more, as an expression. It is now only text.", describe(e))
	}
	l.isOperand = l.isOperand || e.Kind == armexpr.Call || e.Kind == armexpr.Access
	switch {
	case e.Kind == armexpr.Loop:
		l.locals = append(slices.Clip(l.locals), e.Text)
	case e.Kind == armexpr.Access && l.differs(e.Items[0]) && e.Items[1].Kind == armexpr.String &&
		isOneOf(e.Items[1].Text, "id", "name", "location", "subscriptionId", "tenantId"):
		return l.hand(camelCase("outer "+e.Items[0].Text+" "+e.Items[1].Text), "string", e)
	case e.Kind != armexpr.Call:
	case l.differs(e):
		return l.hand(camelCase("outer "+e.Text), "object", e)
	case e.IsCall("if") && len(e.Items) == 3:
		then, otherwise := l, l
		then.guards, otherwise.guards = append(slices.Clip(l.guards), e.Items[0]), append(slices.Clip(l.guards), call("not", e.Items[0]))
		return call("if", l.value(e.Items[0]), then.value(e.Items[1]), otherwise.value(e.Items[2]))
	case e.IsCall("copyIndex") && !l.isLocal(e):
		return l.hand("index", "int", call("copyIndex"))
	case isRead(e):
		return l.handRead(e)
	case strings.Contains(e.Text, ".") && len(l.inner.functions.all) == 0:
		at := l.inner.at
		l.inner.spend(len(ojson.Marshal(ojson.ArrayAt(l.origin.json, "functions"))))
		l.inner.readFunctions(l.origin.json)
		l.inner.at = at
	case isIDFunction(e) && l.leftGroup && !l.namesOnly:
		e = l.anchored(e)
	default:
		l.copyDeclaration(e)
	}
	return mapItems(e, l.value)
}

func looksLikeExpression(parts []*expr) bool {
	return len(parts) > 0 && strings.HasPrefix(parts[0].Text, "[") && strings.HasSuffix(parts[len(parts)-1].Text, "]")
}

// differs reports whether a value is the call of a function that has another result in the nested template.
func (l lifting) differs(e *expr) bool {
	return e.IsCall("deployment") || l.leftGroup && (e.IsCall("resourceGroup") || e.IsCall("managementGroup")) ||
		l.leftSubscription && e.IsCall("subscription")
}

// isLocal reports whether a value is a variable that only the nested template has.
func (l lifting) isLocal(e *expr) bool {
	name, isNamed := nameIn(e, "copyIndex")
	return isNamed && slices.Contains(l.locals, name) || e.IsCall("lambdaVariables") ||
		isOwnIndex(e) && l.inner.caller.loop == nil && (l.looped || slices.Contains(l.locals, ""))
}

func (l lifting) copyDeclaration(e *expr) {
	if name, isParameter := nameIn(e, "parameters"); isParameter && l.inner.parameters.find(name) == nil {
		if d := l.origin.parameters.find(name); d != nil {
			l.declare(d.key, d.json.Without("defaultValue", "allowedValues", "minValue", "maxValue", "minLength", "maxLength"), e)
		}
	}
	if name, isVariable := nameIn(e, "variables"); isVariable && l.inner.variables.find(name) == nil {
		if d := l.origin.variables.find(name); d != nil {
			copied := l.inner.add(&l.inner.variables, &declaration{key: d.key})
			copied.value = l.inner.lift(d.value, false)
		}
	}
}

func (l lifting) declare(key string, schema ojson.Object, argument *expr) {
	l.inner.add(&l.inner.parameters, &declaration{key: key, json: schema})
	r := l.inner.caller
	given := armexpr.Heap.Push(armexpr.Heap.Object(1), str("value"), l.caller.lift(argument, r.loop != nil))
	armexpr.Heap.Push(r.arguments, str(key), given)
}

func (l lifting) hand(stem, kind string, argument *expr) *expr {
	meaning := l.origin.meanings.of(argument)
	if l.handed[meaning] == "" {
		key := l.keys.Fresh(stem)
		for l.origin.parameters.find(key) != nil {
			l.inner.spend(1)
			key = l.keys.Fresh(stem)
		}
		l.handed[meaning] = key
		l.declare(key, ojson.Object{ojson.Text("type", kind)}, argument)
	}
	return call("parameters", str(l.handed[meaning]))
}

// handRead leaves a read to the caller, which makes it before anything of the nested template is deployed.
func (l lifting) handRead(read *expr) *expr {
	argument := read
	for _, guard := range slices.Backward(l.guards) {
		l.inner.spend(int(guard.Size))
		argument = call("if", guard, argument, armexpr.Heap.Object(0))
	}
	if argument.Contains(l.isLocal) {
		l.inner.refuse("%s is evaluated by the outer template, but for a loop of the nested one; give the deployment the inner scope", describe(read))
	}
	stem := "resource"
	if len(read.Items) > 0 {
		if id, ok := l.origin.identify(read.Items[0]); ok {
			stem = singular(typeStem(id.kind))
		}
	}
	if read.IsCall("reference") {
		return l.hand(stem+"State", "object", argument)
	}
	return l.hand(camelCase(stem+" "+read.Text[len("list"):]), "secureObject", argument)
}

// anchored returns the call of an id function with the scope that it has in the caller written out.
func (l lifting) anchored(e *expr) *expr {
	if e.IsCall("tenantResourceId") || e.IsCall("extensionResourceId") {
		return e
	}
	at := l.origin.typeAmong(e.Items)
	if at < 0 {
		l.inner.refuse("%s does not show its resource type, so its scope cannot be told", describe(e))
	}
	where, ok := l.origin.placeOfCall(strings.ToLower(e.Text), e.Items[:at])
	if !ok {
		return e
	}
	rest, subscription := e.Items[at:], orElse(where.subscription, ownSubscription())
	switch where.level {
	case types.ResourceGroupScope:
		return call("resourceId", slices.Concat([]*expr{subscription, orElse(where.group, member(call("resourceGroup"), "name"))}, rest)...)
	case types.SubscriptionScope:
		return call("subscriptionResourceId", slices.Concat([]*expr{subscription}, rest)...)
	case types.ManagementGroupScope:
		return call("extensionResourceId", slices.Concat([]*expr{member(call("managementGroup"), "id")}, rest)...)
	}
	return call("tenantResourceId", rest...)
}
