package made

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// frame is one deployment of a template: what its parameters and its context stand for in the caller.
type frame struct {
	*search
	template template
	argument func(parameter string) ast.Expr // nil if none is passed
	place    func() place
	name     func() ast.Expr

	inFunction bool                // its parameters are then the function's
	locals     map[string]ast.Expr // the variables of lambdas, by their names in lower case
}

func differs(what string) string {
	return "it needs " + what + ", which has another value in the caller"
}

func (s *search) rootFrame() *frame {
	at, target := s.own, s.file.ArmBody(s.arm)
	if scope := s.arm.Body.Value("scope"); scope != nil {
		at = s.placeNamed(scope, target.TargetScope)
	}
	return &frame{
		search: s, template: s.templateOf(target),
		argument: func(name string) ast.Expr { return argumentOf(s.arm, name) },
		place:    func() place { return at },
		name: func() ast.Expr {
			if name := s.arm.Body.Value("name"); name != nil {
				return ast.Unwrap(name)
			}
			return unknownAs("it needs deployment().name, and the arm gives the deployment no name")
		},
	}
}

// enter returns the frame of a nested deployment.
func (f *frame) enter(e entry) *frame {
	return &frame{
		search: f.search, template: e.nested,
		argument: func(name string) ast.Expr {
			if given := e.argument(name); given != nil {
				return f.value(given)
			}
			return nil
		},
		place: sync.OnceValue(func() place { return f.scopeOf(e).place }),
		name:  func() ast.Expr { return f.value(e.name()) },
	}
}

// evaluate is value for an expression that is no part of another.
func (f *frame) evaluate(e *armexpr.Expr) ast.Expr {
	f.steps = 0
	return f.value(e)
}

// output returns null for one that the template lacks.
func (f *frame) output(name string) ast.Expr {
	if value := f.template.output(name); value != nil {
		return f.evaluate(value)
	}
	return &ast.Null{}
}

// scopeOf returns what an entry lies in or extends.
func (f *frame) scopeOf(e entry) identity {
	own, scope := f.place(), e.scope()
	if scope == nil {
		return identity{place: own}
	}
	var parse func(ast.Expr) (identity, bool)
	parse = func(x ast.Expr) (identity, bool) {
		choice, isChoice := x.(*ast.Ternary)
		if !isChoice {
			id, ok := parseID(x, &own)
			return id.asScope(), ok
		}
		a, first := parse(choice.Then)
		if b, second := parse(choice.Else); first && second && a.hasShapeOf(b) {
			return f.choose(choice.Cond, a, b), true
		}
		return identity{}, false
	}
	if id, ok := parse(f.value(scope)); ok {
		return id
	}
	return identity{place: lost(types.ResourceGroupScope, "the scope of one of its resources is computed as a whole")}
}

func (f *frame) identityOf(e entry) identity {
	f.steps = 0
	return f.scopeOf(e).below(e.kind, splitName(f.value(e.name()), strings.Count(e.kind, "/")))
}

// parameter returns the value of one. As in ARM, null leaves it its default.
func (f *frame) parameter(name string) ast.Expr {
	given := ast.Unwrap(f.argument(name))
	fallback := func() ast.Expr {
		if value := f.template.defaultOf(name); value != nil && !f.inFunction {
			return f.outside().value(value)
		}
		return &ast.Null{}
	}
	if given == nil {
		return fallback()
	}
	return f.coalesce(given, fallback)
}

// outside returns the frame without its lambdas.
func (f *frame) outside() *frame {
	outer := *f
	outer.locals = nil
	return &outer
}

// invoke returns the result of a user's function, or nil if the template has none of that name.
func (f *frame) invoke(call *armexpr.Expr) ast.Expr {
	parameters, body := f.template.function(call.Text)
	if body == nil {
		return nil
	}
	inner := f.outside()
	inner.inFunction, inner.argument = true, func(name string) ast.Expr {
		if i := slices.IndexFunc(parameters, func(own string) bool { return strings.EqualFold(own, name) }); i >= 0 && i < len(call.Items) {
			return f.value(call.Items[i])
		}
		return unknownAs("one of its functions lacks an argument")
	}
	return inner.value(body)
}

// context returns resourceGroup(), subscription() or managementGroup(). Of another than its own, the caller knows only
// what its id holds.
func (f *frame) context(scope types.Scope) ast.Expr {
	at, call := f.place(), builder.Az(scope.String())
	isOwn := f.samePlace(at, f.own)
	if scope == types.SubscriptionScope && at.subscription != nil {
		at, isOwn = place{level: scope, subscription: at.subscription}, f.same(at.subscription, f.own.subscription)
	}
	if at.level != scope {
		return unknownAs("it calls " + scope.String() + "() where there is none")
	}
	if !isOwn {
		call = unknownAs(differs(scope.String() + "()"))
	}
	return &record{whole: call, member: func(name string) ast.Expr {
		switch {
		case strings.EqualFold(name, "id"):
			return &idOf{identity: identity{place: at}}
		case strings.EqualFold(name, "name") && at.name != nil:
			return at.name
		case strings.EqualFold(name, "subscriptionId") && at.name == nil:
			return at.subscription
		case isOwn:
			return builder.Select(call, name)
		}
		return unknownAs(differs(scope.String() + "()." + name))
	}}
}

func (f *frame) deployment() ast.Expr {
	return &record{whole: unknownAs(differs("deployment()")), member: func(name string) ast.Expr {
		if strings.EqualFold(name, "name") {
			return f.name()
		}
		return unknownAs(differs("deployment()." + name))
	}}
}

// reference returns what reference() gives for a nested deployment, whose outputs can be followed.
func (f *frame) reference(call *armexpr.Expr) ast.Expr {
	late := unknownAs("it needs a value that is read during the deployment")
	if len(call.Items) == 0 || len(call.Items) > 2 {
		return late
	}
	target := call.Items[0]
	found := slices.DeleteFunc(slices.Clone(f.template.entries()), func(e entry) bool {
		if e.nested == nil || e.loop {
			return true
		}
		if target.Kind == armexpr.String && e.symbol != "" {
			return target.Text != e.symbol
		}
		n := len(target.Items)
		return !reflect.DeepEqual(target, e.name()) &&
			(n < 2 || !strings.EqualFold(target.Items[n-2].Text, deploymentType) || !reflect.DeepEqual(target.Items[n-1], e.name()))
	})
	if len(found) != 1 {
		return late
	}
	nested := f.enter(found[0])
	outputs := &record{whole: late, member: func(name string) ast.Expr {
		if value := nested.template.output(name); value != nil {
			return builder.Object(builder.Property("value", nested.value(value)))
		}
		return late
	}}
	return &record{whole: late, member: func(name string) ast.Expr {
		if strings.EqualFold(name, "outputs") {
			return outputs
		}
		return late
	}}
}

// resourceID returns what resourceId() or one of its kin gives.
func (f *frame) resourceID(function string, args []ast.Expr) ast.Expr {
	first := 0
	if function == "extensionresourceid" {
		first = min(1, len(args))
	}
	at := first + slices.IndexFunc(args[first:], func(arg ast.Expr) bool { text, _ := ast.Literal(arg); return strings.Contains(text, "/") })
	if at < first {
		return unknownAs("the type in one of its ids is computed")
	}
	kind, _ := ast.Literal(args[at])
	kind = strings.TrimSuffix(kind, "/")
	before, names, own := args[:at], args[at+1:], f.place()
	id := identity{place: place{level: types.TenantScope}}
	switch {
	case len(names) != strings.Count(kind, "/"):
		return unknownAs("one of its ids has the wrong number of names")
	case function == "extensionresourceid":
		var ok bool
		if id, ok = parseID(args[0], nil); !ok {
			return builder.Az("extensionResourceId", args...)
		}
	case function == "tenantresourceid":
	case function == "managementgroupresourceid" && len(before) == 1:
		id.place = place{level: types.ManagementGroupScope, name: before[0]}
	case function == "subscriptionresourceid" && len(before) == 1:
		id.place = place{level: types.SubscriptionScope, subscription: before[0]}
	case function == "subscriptionresourceid" && len(before) == 0 && own.subscription != nil:
		id.place = place{level: types.SubscriptionScope, subscription: own.subscription}
	case function == "resourceid" && len(before) == 2:
		id.place = place{types.ResourceGroupScope, before[0], before[1]}
	case function == "resourceid" && len(before) == 1 && own.level == types.ResourceGroupScope:
		id.place = place{types.ResourceGroupScope, own.subscription, before[0]}
	case len(before) == 0 && (function == "resourceid") != (own.level == types.ManagementGroupScope) && function != "subscriptionresourceid":
		id.place = own
	case len(before) > 0 || function != "resourceid":
		return unknownAs("one of its ids has arguments that do not fit its scope")
	}
	return &idOf{identity: id.below(kind, names)}
}
