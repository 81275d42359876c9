package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

const (
	groupType           = "Microsoft.Resources/resourceGroups"
	managementGroupType = "Microsoft.Management/managementGroups"
	noSubscription      = "00000000-0000-0000-0000-000000000000"
	anyName             = "*"
)

// site is the kind of place where a resource lies. It fixes the shape of the resource's id.
type site struct {
	level types.Scope          // 0 if it may be any
	local bool                 // the file can deploy there
	hosts []types.ResourceName // of an extension resource: what it extends, outermost first
}

// innermost returns the kind of scope that a resource at the site has.
func (s site) innermost() types.Scope {
	if len(s.hosts) > 0 {
		return types.ResourceScope
	}
	return s.level
}

// shape is an id split at its slashes, with anyName for each name.
type shape []string

func (s site) shape(own types.ResourceName) shape {
	var id shape
	switch s.level {
	case types.ResourceGroupScope:
		id = shape{"", "subscriptions", anyName, "resourceGroups", anyName}
	case types.SubscriptionScope:
		id = shape{"", "subscriptions", anyName}
	case types.ManagementGroupScope:
		id = shape{"", "providers", "Microsoft.Management", "managementGroups", anyName}
	case types.TenantScope:
		id = shape{""}
	}
	if own.Is(groupType) {
		return append(id, "resourceGroups", anyName)
	}
	for _, name := range append(slices.Clip(s.hosts), own) {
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
	parts := strings.Split(id, "/")
	if parts[0] != "" || len(parts)%2 == 0 || strings.ContainsAny(id, `?#%\`) ||
		slices.ContainsFunc(parts[1:], func(part string) bool { return part == "" || part == "." || part == ".." }) {
		return site{}, "", false
	}
	parts = parts[1:]
	is := func(i int, word string) bool { return i < len(parts) && strings.EqualFold(parts[i], word) }
	switch {
	case is(0, "subscriptions") && is(2, "resourceGroups") && len(parts) == 4:
		return site{level: types.SubscriptionScope}, groupType, true
	case is(0, "subscriptions") && is(2, "resourceGroups"):
		at.level, parts = types.ResourceGroupScope, parts[4:]
	case is(0, "subscriptions"):
		at.level, parts = types.SubscriptionScope, parts[2:]
	case is(0, "providers") && is(1, "Microsoft.Management") && is(2, "managementGroups") && is(4, "providers"):
		at.level, parts = types.ManagementGroupScope, parts[4:]
	default:
		at.level = types.TenantScope
	}
	if !is(0, "providers") {
		return site{}, "", false
	}
	for i := 0; i < len(parts); i += 2 {
		if !is(i, "providers") {
			resourceType += "/" + parts[i]
			continue
		}
		if resourceType != "" {
			// Only the id of a host is needed, so any version will do.
			at.hosts = append(at.hosts, types.ResourceName{Type: resourceType, Version: "2021-01-01"})
		}
		resourceType = parts[i+1]
	}
	return at, resourceType, strings.Contains(resourceType, "/")
}

// isGroup reports whether a resource stands, as a scope, for what lies in it.
func isGroup(symbol *model.Symbol) bool {
	return symbol.IsAzure() && (symbol.Block.Type.Name.Is(groupType) || symbol.Block.Type.Name.Is(managementGroupType))
}

// siteOf returns the site of a resource that stays as it is.
func (l *lowerer) siteOf(symbol *model.Symbol) site {
	arm := symbol.Block.Arms[0]
	anchor, isParent := l.anchorOf(arm)
	if len(anchor.symbols) == 0 {
		return l.rootSite(arm)
	}
	return l.siteOf(anchor.symbols[0]).below(anchor.symbols[0], isParent)
}

// below returns the site of a child or an extension of a resource at s.
func (s site) below(anchor *model.Symbol, isParent bool) site {
	if !isParent {
		s.hosts = append(slices.Clip(s.hosts), anchor.Block.Type.Name)
	}
	return s
}

// anchorOf returns the resource that an arm is a child or an extension of.
func (l *lowerer) anchorOf(arm *model.Arm) (anchor ref, isParent bool) {
	if container := arm.Owner.Block.Container; container != nil {
		return ref{symbols: []*model.Symbol{container.Owner}}, true
	}
	if arm.Owner.Kind == model.Module {
		return ref{}, false
	}
	if parent := arm.Body.Value("parent"); parent != nil {
		return l.resolve(parent), true
	}
	if scope := l.resolve(arm.Body.Value("scope")); len(scope.symbols) > 0 && !isGroup(scope.symbols[0]) {
		return scope, false
	}
	return ref{}, false
}

// groupOf returns the resource group or management group that an arm names as its scope.
func (l *lowerer) groupOf(arm *model.Arm) ref {
	if scope := l.resolve(arm.Body.Value("scope")); len(scope.symbols) > 0 && isGroup(scope.symbols[0]) {
		return scope
	}
	return ref{}
}

// rootSite returns the site of an arm that has no anchor.
func (l *lowerer) rootSite(arm *model.Arm) site {
	if level := facts.Of(l.file).Scope(arm).Level; level != 0 {
		return site{level: level, local: level == types.TenantScope}
	}
	return site{level: l.file.TargetScope, local: true}
}

// place is the arguments of a scope function. An empty one means the deployment's own.
type place struct {
	level              types.Scope
	subscription, name string
}

// placeOf returns where an arm without an anchor lies. Unless live holds, nothing in it can fail.
func (l *lowerer) placeOf(arm *model.Arm, live string) place {
	at := place{level: l.rootSite(arm).level}
	fallbackSubscription, fallbackName := types.Quote(noSubscription), "'unused'"
	if l.file.TargetScope.Has(types.SubscriptionScope | types.ResourceGroupScope) {
		fallbackSubscription = l.az("subscription") + ".subscriptionId"
	}
	if l.file.TargetScope == types.ResourceGroupScope && at.level == types.ResourceGroupScope {
		fallbackName = l.az("resourceGroup") + ".name"
	}
	if group := l.groupOf(arm); len(group.symbols) > 0 {
		if group.index == nil {
			live = ""
		}
		at.name = guard(live, l.identity(group, "name"), fallbackName)
		if at.level == types.ResourceGroupScope && !l.isLocal(group.symbols[0]) {
			at.subscription = guard(live, l.segment(l.identity(group, "id"), 2), fallbackSubscription)
		}
		return at
	}
	argument := func(x ast.Expr, fallback string) string {
		if x == nil {
			return ""
		}
		if _, literal := ast.Literal(x); literal {
			return l.text(x)
		}
		return guard(live, l.text(x), fallback)
	}
	at.subscription = argument(facts.Of(l.file).Scope(arm).Subscription, fallbackSubscription)
	at.name = argument(facts.Of(l.file).Scope(arm).Group, fallbackName) + argument(facts.Of(l.file).Scope(arm).ManagementGroup, fallbackName)
	return at
}

func (l *lowerer) isLocal(symbol *model.Symbol) bool {
	if b := l.blockOf(symbol); b != nil {
		return !slices.ContainsFunc(b.variants, func(v *variant) bool { return !v.site.local })
	}
	return l.siteOf(symbol).local
}

// placeOfID returns where the resource with an id lies.
func (l *lowerer) placeOfID(id string, level types.Scope) place {
	at := place{level: level}
	if level.Has(types.SubscriptionScope | types.ResourceGroupScope) {
		at.subscription = l.segment(id, 2)
	}
	if level.Has(types.ManagementGroupScope | types.ResourceGroupScope) {
		at.name = l.segment(id, 4)
	}
	return at
}

func (n *names) segment(id string, position int) string {
	return n.sys("split", id, "'/'") + "[" + strconv.Itoa(position) + "]"
}

// scopeCall returns a place as the value of a scope property.
func (l *lowerer) scopeCall(at place) string {
	return l.az(at.level.String(), slices.DeleteFunc([]string{at.subscription, at.name}, func(arg string) bool { return arg == "" })...)
}

// prefix returns the start of the ids in a place, as interpolate takes it: it ends with an expression, or is empty.
func (l *lowerer) prefix(at place) []string {
	subscription := []string{"/subscriptions/", at.subscription}
	if at.subscription == "" {
		subscription = []string{"", l.az("subscription") + ".id"}
	}
	switch {
	case at.level == types.TenantScope:
		return nil
	case at.level == types.SubscriptionScope:
		return subscription
	case at.name == "":
		return []string{"", l.az(at.level.String()) + ".id"}
	case at.level == types.ResourceGroupScope:
		return append(subscription, "/resourceGroups/", at.name)
	}
	return []string{"/providers/" + managementGroupType + "/", at.name}
}

// canReach reports whether a nested deployment can go from the file's scope to a level.
func (l *lowerer) canReach(level types.Scope) bool {
	return level != types.ManagementGroupScope || l.file.TargetScope.Has(types.ManagementGroupScope|types.TenantScope)
}
