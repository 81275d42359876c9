package emit

import (
	"cmp"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

const (
	deploymentType    = "Microsoft.Resources/deployments"
	deploymentVersion = "2025-04-01"
)

func typeOf(symbol *model.Symbol) types.ResourceName {
	if symbol.Kind == model.Module {
		return types.ResourceName{Type: deploymentType, Version: deploymentVersion}
	}
	return symbol.Block.Type.Name
}

// name returns the name that the body gives a resource or module, without those of its parents.
func (u *unit) name(p pick) *value {
	name := u.names[p]
	if name == nil {
		if written := armOf(p.symbol).Body.Value("name"); written != nil {
			name = u.inside(p).Value(written)
		} else {
			name = u.generatedName(p)
		}
		u.names[p] = name
	}
	return name
}

// generatedName names the deployment of a module that has no name, within ARM's 64 characters.
func (u *unit) generatedName(p pick) *value {
	const (
		room       = 64 - len("-") - 13 // what uniqueString() leaves
		roomInLoop = room - len("-800")
	)
	symbol := p.symbol.Name
	unique := u.Call("uniqueString", u.Str(symbol), u.Member(u.Call("deployment"), "name"))
	if p.index == nil {
		return u.Call("format", u.Str(symbol[:min(len(symbol), room)]+"-{0}"), unique)
	}
	return u.Call("format", u.Str(symbol[:min(len(symbol), roomInLoop)]+"-{0}-{1}"), p.index, unique)
}

// parent returns the parent of a resource. It has no symbol if there is none.
func (u *unit) parent(p pick) pick {
	arm := armOf(p.symbol)
	return pick{arm.Parent, u.inside(p).itemIndex(arm.Parent, arm.ParentIndex)}
}

// appendSegments adds one name for each level of a resource's type.
func (u *unit) appendSegments(into *value, p pick) *value {
	if parent := u.parent(p); parent.symbol != nil {
		return u.Push(u.appendSegments(into, parent), u.name(p))
	}
	depth := typeOf(p.symbol).Depth()
	if depth <= 1 {
		return u.Push(into, u.name(p))
	}
	segments := u.Call("split", u.name(p), u.Str("/"))
	for i := range depth {
		u.Push(into, u.Index(segments, u.Int(int64(i))))
	}
	return into
}

// fullName returns the name of a resource with those of its parents.
func (u *unit) fullName(p pick) *value {
	if armOf(p.symbol).Parent == nil {
		return u.name(p)
	}
	segments := u.appendSegments(u.Array(0), p).Items
	var format []byte
	for i := range segments {
		format = append(armexpr.AppendPlaceholder(format, i), '/')
	}
	return u.Push(u.Call("format", u.Str(string(format[:len(format)-1]))), segments...)
}

// place is where a resource or module lies. Each part is nil for the deployment's own.
type place struct {
	level                                types.Scope
	managementGroup, subscription, group *value
	extended                             pick // at the level of a resource
}

func (u *unit) placeOf(p pick) place {
	for armOf(p.symbol).Parent != nil {
		p = u.parent(p)
	}
	scope := u.facts.Scope(armOf(p.symbol))
	where := place{level: cmp.Or(scope.Level, u.file.TargetScope)}
	f := u.inside(p)
	if scope.Resource != nil {
		// The parts below are then written in the body of that resource.
		where.extended = pick{scope.Resource, f.itemIndex(scope.Resource, scope.Index)}
		f = u.inside(where.extended)
	}
	where.managementGroup = f.optional(scope.ManagementGroup)
	where.subscription = f.optional(scope.Subscription)
	where.group = f.optional(scope.Group)
	return where
}

// id returns the resource id of a resource, or of a module's deployment.
func (u *unit) id(p pick) *value {
	id := u.ids[p]
	if id == nil {
		id = u.appendSegments(u.Push(u.idFunction(u.placeOf(p)), u.Str(typeOf(p.symbol).Type)), p)
		u.ids[p] = id
	}
	return id
}

// idFunction starts the call that makes an id in a place, up to the type and names.
func (u *unit) idFunction(where place) *value {
	var scope *value
	switch where.level {
	case types.TenantScope:
		return u.Call("tenantResourceId")
	case types.SubscriptionScope:
		if where.subscription == nil {
			return u.Call("subscriptionResourceId")
		}
		return u.Call("subscriptionResourceId", where.subscription)
	case types.ManagementGroupScope:
		if where.managementGroup == nil {
			scope = u.Member(u.Call("managementGroup"), "id")
		} else {
			scope = u.managementGroupID(where.managementGroup)
		}
	case types.ResourceScope:
		scope = u.id(where.extended)
	default:
		if where.group == nil {
			return u.Call("resourceId")
		}
		// Spelled out, so that it holds in a deployment at any level.
		scope = u.Call("format", u.Str("/subscriptions/{0}/resourceGroups/{1}"), u.subscriptionOf(where), where.group)
	}
	return u.Call("extensionResourceId", scope)
}

func (u *unit) managementGroupID(name *value) *value {
	return u.Call("tenantResourceId", u.Str(types.ManagementGroupType), name)
}

func (u *unit) subscriptionOf(where place) *value {
	if where.subscription != nil {
		return where.subscription
	}
	return u.Member(u.Call("subscription"), "subscriptionId")
}

// addPlace adds the keys that send an entry to another scope.
func (u *unit) addPlace(entry *value, where place) {
	target := u.file.TargetScope
	switch where.level {
	case types.ResourceScope:
		u.add(entry, "scope", u.id(where.extended))
	case types.TenantScope:
		if target != types.TenantScope {
			u.add(entry, "scope", u.Str("/"))
		}
	case types.ManagementGroupScope:
		switch {
		case where.managementGroup == nil:
		case target.Has(types.TenantScope | types.ManagementGroupScope):
			u.add(entry, "scope", u.Call("format", u.Str(types.ManagementGroupType+"/{0}"), where.managementGroup))
		default:
			u.add(entry, "scope", u.managementGroupID(where.managementGroup))
		}
	case types.SubscriptionScope:
		if where.subscription != nil || target == types.ResourceGroupScope {
			u.add(entry, "subscriptionId", u.subscriptionOf(where))
		}
	case types.ResourceGroupScope:
		u.add(entry, "subscriptionId", where.subscription)
		u.add(entry, "resourceGroup", where.group)
	}
}
