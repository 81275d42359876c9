package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

const (
	noSubscription = "00000000-0000-0000-0000-000000000000"
	anyName        = "*"
)

// site is the kind of place where a resource lies. It fixes the shape of the resource's id. Level is 0 if it may be any.
type site facts.Site

// innermost returns the kind of scope that a resource at the site has.
func (s site) innermost() types.Scope {
	if len(s.Hosts) > 0 {
		return types.ResourceScope
	}
	return s.Level
}

// shape is an id split at its slashes, with anyName for each name.
type shape []string

func (s site) shape(own types.ResourceName) shape {
	var id shape
	switch s.Level {
	case types.ResourceGroupScope:
		id = shape{"", "subscriptions", anyName, "resourceGroups", anyName}
	case types.SubscriptionScope:
		id = shape{"", "subscriptions", anyName}
	case types.ManagementGroupScope:
		id = shape{"", "providers", "Microsoft.Management", "managementGroups", anyName}
	case types.TenantScope:
		id = shape{""}
	}
	if own.Is(types.ResourceGroupType) {
		return append(id, "resourceGroups", anyName)
	}
	for _, name := range append(slices.Clip(s.Hosts), own) {
		segments := strings.Split(name.Type, "/")
		id = append(id, "providers", segments[0])
		for _, segment := range segments[1:] {
			id = append(id, segment, anyName)
		}
	}
	return id
}

// names returns where the names are.
func (s shape) names() (positions []int) {
	for i, segment := range s {
		if segment == anyName {
			positions = append(positions, i)
		}
	}
	return positions
}

func (s shape) String() string { return strings.Join(s, "/") }

// parseID returns the site and type of a well-formed resource id.
func parseID(id string) (at site, resourceType string, ok bool) {
	resource, ok := armid.Parse(id)
	if !ok || strings.ContainsAny(id, `?#%\`) || strings.Contains(id+"/", "/./") || strings.Contains(id+"/", "/../") {
		return site{}, "", false
	}
	at = site{Level: types.TenantScope, Foreign: true}
	switch scope := resource.Scope; {
	case scope.Group != "":
		at.Level = types.ResourceGroupScope
	case scope.Subscription != "":
		at.Level = types.SubscriptionScope
	case scope.ManagementGroup != "":
		at.Level = types.ManagementGroupScope
	}
	// Only the id of a host is needed, so any version will do.
	at.Hosts = mapped(resource.Hosts, func(host string) types.ResourceName { return types.ResourceName{Type: host, Version: "2021-01-01"} })
	return at, resource.Type, true
}

// isGroup reports whether a resource stands, as a scope, for what lies in it.
func isGroup(symbol *model.Symbol) bool {
	return symbol.IsAzure() && (symbol.Block.Type.Name.Is(types.ResourceGroupType) || symbol.Block.Type.Name.Is(types.ManagementGroupType))
}

// below returns the site of a child or an extension of a resource at s.
func (s site) below(anchor *model.Symbol, isParent bool) site {
	if !isParent {
		s.Hosts = append(slices.Clip(s.Hosts), anchor.Block.Type.Name)
	}
	return s
}

// anchorOf returns the resource that an arm is a child or an extension of.
func (l *lowerer) anchorOf(arm *model.Arm) (anchor facts.Ref, isParent bool) {
	if container := arm.Owner.Block.Container; container != nil {
		return facts.Ref{Symbols: []*model.Symbol{container.Owner}}, true
	}
	if arm.Owner.Kind == model.Module {
		return facts.Ref{}, false
	}
	if parent := arm.Body.Value("parent"); parent != nil {
		return l.file.RefOf(parent), true
	}
	if scope := l.file.RefOf(arm.Body.Value("scope")); len(scope.Symbols) > 0 && !isGroup(scope.Symbols[0]) {
		return scope, false
	}
	return facts.Ref{}, false
}

// groupOf returns the resource group or management group that an arm names as its scope.
func (l *lowerer) groupOf(arm *model.Arm) facts.Ref {
	if scope := l.file.RefOf(arm.Body.Value("scope")); len(scope.Symbols) > 0 && isGroup(scope.Symbols[0]) {
		return scope
	}
	return facts.Ref{}
}

// place is the arguments of a scope function. One that is nil means the deployment's own.
type place struct {
	level              types.Scope
	subscription, name ast.Expr
}

// placeOf returns where an arm without an anchor lies. Unless live holds, nothing in it can fail.
func (l *lowerer) placeOf(arm *model.Arm, live ast.Expr) place {
	at, scope := place{level: l.file.Site(arm).Level}, l.file.Scope(arm)
	fallbackSubscription, fallbackName := builder.Text(noSubscription), builder.Text("unused")
	if l.file.TargetScope.Has(types.SubscriptionScope | types.ResourceGroupScope) {
		fallbackSubscription = builder.Expr("az.subscription().subscriptionId")
	}
	if l.file.TargetScope == types.ResourceGroupScope && at.level == types.ResourceGroupScope {
		fallbackName = builder.Expr("az.resourceGroup().name")
	}
	if group := l.groupOf(arm); len(group.Symbols) > 0 {
		if group.Index == nil {
			live = nil
		}
		at.name = guard(live, l.identity(group, "name"), fallbackName)
		if at.level == types.ResourceGroupScope && l.isForeign(group.Symbols[0]) {
			at.subscription = guard(live, segment(l.identity(group, "id"), 2), fallbackSubscription)
		}
		return at
	}
	argument := func(x, fallback ast.Expr) ast.Expr {
		if _, literal := ast.Literal(ast.Unwrap(x)); literal || x == nil {
			return x
		}
		return guard(live, l.copy(x), fallback)
	}
	at.subscription, at.name = argument(scope.Subscription, fallbackSubscription), argument(cmp.Or(scope.Group, scope.ManagementGroup), fallbackName)
	return at
}

func (l *lowerer) isForeign(symbol *model.Symbol) bool {
	if b := l.blockOf(symbol); b != nil {
		return slices.ContainsFunc(b.variants, func(v *variant) bool { return v.site.Foreign })
	}
	return l.file.Site(symbol.Block.Arms[0]).Foreign
}

// placeOfID returns where the resource with an id lies.
func placeOfID(id ast.Expr, level types.Scope) place {
	at := place{level: level}
	if level.Has(types.SubscriptionScope | types.ResourceGroupScope) {
		at.subscription = segment(id, 2)
	}
	if level.Has(types.ManagementGroupScope | types.ResourceGroupScope) {
		at.name = segment(id, 4)
	}
	return at
}

func segment(id ast.Expr, position int) ast.Expr {
	return builder.Expr("sys.split(_0, '/')[_1]", id, builder.Int(position))
}

// call returns a place as the value of a scope property.
func (at place) call() ast.Expr {
	return builder.Expr("az._0(_1, _2)", builder.Name(at.level.String()), at.subscription, at.name)
}

// scopeID returns the id of the deployment's own scope of a kind.
func scopeID(level types.Scope) ast.Expr { return builder.Select(builder.Az(level.String()), "id") }

// prefix returns the parts that start the ids in a place.
func (at place) prefix() []ast.Expr {
	subscription := []ast.Expr{builder.Text("/subscriptions/"), at.subscription}
	if at.subscription == nil {
		subscription = []ast.Expr{scopeID(types.SubscriptionScope)}
	}
	switch {
	case at.level == types.TenantScope:
		return nil
	case at.level == types.SubscriptionScope:
		return subscription
	case at.name == nil:
		return []ast.Expr{scopeID(at.level)}
	case at.level == types.ResourceGroupScope:
		return append(subscription, builder.Text("/resourceGroups/"), at.name)
	}
	return []ast.Expr{builder.Text(armid.ManagementGroups), at.name}
}

// canReach reports whether a nested deployment can go from the file's scope to a level.
func (l *lowerer) canReach(level types.Scope) bool {
	return level != types.ManagementGroupScope || l.file.TargetScope.Has(types.ManagementGroupScope|types.TenantScope)
}
