package made

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// place is a resource group, subscription, management group or the tenant. A part that its level lacks is nil.
type place struct {
	level              types.Scope
	subscription, name ast.Expr
}

// identity is the id of a place, or of a resource in it.
type identity struct {
	place
	levels []level // a resource, and those that extend it in turn
}

// level is a resource with one name for each part of its type.
type level struct {
	kind  string
	names []ast.Expr
}

func ownPlace(scope types.Scope) place {
	own := place{level: scope}
	if scope.Has(types.SubscriptionScope | types.ResourceGroupScope) {
		own.subscription = builder.Expr("az.subscription().subscriptionId")
	}
	if scope.Has(types.ManagementGroupScope | types.ResourceGroupScope) {
		own.name = builder.Select(builder.Az(scope.String()), "name")
	}
	return own
}

// lost returns a place of which only the level is known.
func lost(scope types.Scope, reason string) place {
	return ownPlace(scope).with(func(ast.Expr) ast.Expr { return unknownAs(reason) })
}

// with returns the place with a change to each part that it has.
func (p place) with(change func(ast.Expr) ast.Expr) place {
	if p.subscription != nil {
		p.subscription = change(p.subscription)
	}
	if p.name != nil {
		p.name = change(p.name)
	}
	return p
}

// kind returns the type of the resource, or "" for a place.
func (id identity) kind() string {
	if len(id.levels) == 0 {
		return ""
	}
	return id.levels[len(id.levels)-1].kind
}

func (id identity) names() []ast.Expr { return id.levels[len(id.levels)-1].names }

// host returns what the resource lies in or extends.
func (id identity) host() identity { return identity{id.place, id.levels[:len(id.levels)-1]} }

// asScope returns a group as the place that it is.
func (id identity) asScope() identity {
	switch {
	case len(id.levels) != 1:
	case strings.EqualFold(id.kind(), types.ResourceGroupType):
		return identity{place: place{types.ResourceGroupScope, id.subscription, id.names()[0]}}
	case strings.EqualFold(id.kind(), types.ManagementGroupType):
		return identity{place: place{types.ManagementGroupScope, nil, id.names()[0]}}
	}
	return id
}

func (id identity) below(kind string, names []ast.Expr) identity {
	id = id.asScope()
	return identity{id.place, append(slices.Clip(id.levels), level{kind, names})}
}

func (id identity) hasShapeOf(other identity) bool {
	return id.level == other.level && slices.EqualFunc(id.levels, other.levels, func(a, b level) bool { return strings.EqualFold(a.kind, b.kind) })
}

// parts returns all that can differ between identities of one shape.
func (id identity) parts() []ast.Expr {
	parts := []ast.Expr{id.subscription, id.name}
	for _, l := range id.levels {
		parts = append(parts, l.names...)
	}
	return parts
}

func (s *search) sameIdentity(a, b identity) bool {
	return a.hasShapeOf(b) && slices.EqualFunc(a.parts(), b.parts(), s.same)
}

func (s *search) samePlace(a, b place) bool {
	return s.sameIdentity(identity{place: a}, identity{place: b})
}

// choose returns one of two identities of one shape.
func (s *search) choose(cond ast.Expr, a, b identity) identity {
	parts := a.parts()
	for i, other := range b.parts() {
		if !s.same(parts[i], other) {
			parts[i] = &ast.Ternary{Cond: cond, Then: parts[i], Else: other}
		}
	}
	chosen, names := identity{place: place{a.level, parts[0], parts[1]}}, parts[2:]
	for _, l := range a.levels {
		chosen.levels, names = append(chosen.levels, level{l.kind, names[:len(l.names)]}), names[len(l.names):]
	}
	return chosen
}

// parseID takes a value apart that is the id of a place or a resource. Unless base is nil, it may start below that.
func parseID(x ast.Expr, base *place) (id identity, ok bool) {
	if whole, isID := x.(*idOf); isID {
		return whole.identity, true
	}
	segments := segmentsOf(x)
	skip := func(words ...string) bool {
		found := len(segments) > len(words) && slices.EqualFunc(segments[:len(words)], words, func(segment ast.Expr, word string) bool {
			text, literal := ast.Literal(segment)
			return literal && strings.EqualFold(text, word)
		})
		if found {
			segments = segments[len(words):]
		}
		return found
	}
	take := func() (segment ast.Expr) { segment, segments = segments[0], segments[1:]; return segment }
	start, startsWithID := segments[0].(*idOf)
	switch text, _ := ast.Literal(x); {
	case text == "/":
		return identity{place: place{level: types.TenantScope}}, true
	case startsWithID:
		id, segments = start.identity, segments[1:]
	case skip("", "subscriptions"):
		id.place = place{level: types.SubscriptionScope, subscription: take()}
		if skip("resourceGroups") {
			id.level, id.name = types.ResourceGroupScope, take()
		}
	case skip(""):
		id.level = types.TenantScope
	case base != nil:
		id.place, segments = *base, slices.Insert(segments, 0, builder.Text("providers"))
	default:
		return identity{}, false
	}
	for len(segments) > 0 {
		var last level
		if skip("providers") {
			last.kind, _ = ast.Literal(take())
			id = id.asScope()
		} else if len(id.levels) > 0 {
			last, id = id.levels[len(id.levels)-1], id.host()
		}
		if !strings.Contains(last.kind, ".") || len(segments) < 2 {
			return identity{}, false
		}
		child, literal := ast.Literal(take())
		if !literal {
			return identity{}, false
		}
		if last.kind += "/" + child; strings.EqualFold(last.kind, types.ManagementGroupType) {
			id = identity{place: place{level: types.TenantScope}}
		}
		id = id.below(last.kind, append(slices.Clip(last.names), take()))
	}
	return id, true
}

// text returns an id as a string, in which the compiler can see the types.
func (s *search) text(id identity) ast.Expr {
	var parts []ast.Expr
	switch id.level {
	case types.ResourceGroupScope:
		parts = append(parts, builder.Text("/subscriptions/"), id.subscription, builder.Text("/resourceGroups/"), id.name)
	case types.SubscriptionScope:
		parts = append(parts, builder.Text("/subscriptions/"), id.subscription)
	case types.ManagementGroupScope:
		parts = append(parts, builder.Text(armid.ManagementGroups), id.name)
	}
	for _, l := range id.levels {
		kinds := strings.Split(l.kind, "/")
		parts = append(parts, builder.Text("/providers/"+kinds[0]))
		for i, name := range l.names {
			parts = append(parts, builder.Text("/"+kinds[i+1]+"/"), name)
		}
	}
	return interpolate(parts...)
}

// call returns an id as ARM's functions spell it, which matters where it goes into a hash.
func (s *search) call(id identity) ast.Expr {
	isOwn := s.samePlace(id.place, s.own) || id.level == types.SubscriptionScope && s.same(id.subscription, s.own.subscription)
	if len(id.levels) == 0 {
		if isOwn && id.level != types.TenantScope {
			return builder.Select(builder.Az(id.level.String()), "id")
		}
		return s.text(id)
	}
	args := append([]ast.Expr{builder.Text(id.kind())}, id.names()...)
	switch {
	case len(id.levels) > 1 || id.level == types.ManagementGroupScope:
		return builder.Az("extensionResourceId", slices.Insert(args, 0, s.call(id.host()))...)
	case id.level == types.TenantScope:
		return builder.Az("tenantResourceId", args...)
	case id.level == types.SubscriptionScope:
		return builder.Az("subscriptionResourceId", slices.Insert(args, 0, id.subscription)...)
	case isOwn:
		return builder.Az("resourceId", args...)
	}
	return builder.Az("resourceId", slices.Insert(args, 0, id.subscription, id.name)...)
}

// scopeCall returns a place as the value of a scope property.
func (s *search) scopeCall(at place) ast.Expr {
	if s.same(at.subscription, s.own.subscription) {
		at.subscription = nil
	}
	return builder.Expr("az._0(_1, _2)", builder.Name(at.level.String()), at.subscription, at.name)
}

// placeNamed returns the place that the caller's value for scope names.
func (s *search) placeNamed(x ast.Expr, scope types.Scope) place {
	at := place{level: scope, subscription: s.own.subscription, name: s.own.name}
	fromID := func(resource ast.Expr) {
		segments := builder.Expr("sys.split(_0.id, '/')", resource)
		at.subscription, at.name = builder.Expr("_0[2]", segments), builder.Expr("_0[4]", segments)
	}
	if x = s.file.Resolve(x); s.isCaptured(x) {
		return lost(scope, "the variable of its loop hides a name that its scope needs")
	}
	choice, isChoice := x.(*ast.Ternary)
	call, isCall := x.(*ast.Call)
	switch ref := s.file.RefOf(x); {
	case isChoice:
		return s.choose(choice.Cond, identity{place: s.placeNamed(choice.Then, scope)}, identity{place: s.placeNamed(choice.Else, scope)}).place
	case s.file.TypeOf(x) == types.Null:
	case len(ref.Symbols) > 0:
		if group := ref.Symbols[0]; group.HasAdditions() || s.file.Scope(group.Block.Arms[0]).Level != 0 {
			fromID(x)
		}
		at.name = builder.Select(x, "name")
	case !isCall || call.Name.Name != scope.String():
		return lost(scope, "the arm's scope is not a call or the name of a group")
	case len(call.Args) == 0:
	case len(s.file.RefOf(call.Args[0]).Symbols) > 0:
		fromID(call.Args[0])
	case scope == types.SubscriptionScope:
		at.subscription = call.Args[0]
	case len(call.Args) == 1:
		at.name = call.Args[0]
	default:
		at.subscription, at.name = call.Args[0], call.Args[1]
	}
	if !scope.Has(types.SubscriptionScope | types.ResourceGroupScope) {
		at.subscription = nil
	}
	if !scope.Has(types.ManagementGroupScope | types.ResourceGroupScope) {
		at.name = nil
	}
	return at.with(ast.Unwrap)
}

// isCaptured reports whether the value of a variable would mean something else within the arm's loop.
func (s *search) isCaptured(x ast.Expr) bool {
	loop := s.arm.Owner.Block.Loop
	return loop != nil && !loop.Span().Contains(x.Span()) && model.Contains(x, func(n ast.Node) bool {
		symbol := s.file.SymbolOf(n)
		return symbol != nil && slices.ContainsFunc(builder.Declared(loop), func(local *ast.Ident) bool { return local.Name == symbol.Name })
	})
}
