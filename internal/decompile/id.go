package decompile

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// place is where a resource lies. Each part is nil for the deployment's own.
type place struct {
	level                                types.Scope
	managementGroup, subscription, group *expr
	host                                 *expr // at the level of a resource: its id, or its path from the deployment's scope
}

// identity is what a resource id is made of.
type identity struct {
	place
	kind  string
	names []*expr // one for each level of the type
}

func depthOf(kind string) int { return strings.Count(kind, "/") }

func isIDFunction(e *expr) bool {
	return e.Kind == armexpr.Call &&
		isOneOf(e.Text, "resourceId", "subscriptionResourceId", "tenantResourceId", "managementGroupResourceId", "extensionResourceId")
}

// resolved looks through variables that only name a value.
func (u *unit) resolved(e *expr) *expr {
	for range maxDepth {
		name, _ := nameIn(e, "variables")
		d := u.variables.find(name)
		if d == nil || d.value == nil {
			break
		}
		e = d.value
	}
	return e
}

// typeAmong returns where the resource type is among the arguments of an id function, or -1.
func (u *unit) typeAmong(args []*expr) int {
	return slices.IndexFunc(args, func(arg *expr) bool {
		meaning := u.meanings.of(arg)
		return meaning.Kind == armexpr.String && strings.Index(meaning.Text, "/") > 0
	})
}

// identify takes an id apart, or a path such as Microsoft.Web/sites/name.
func (u *unit) identify(e *expr) (id identity, ok bool) {
	if e = u.resolved(e); e.Size > maxFlattened {
		return id, false
	}
	if !isIDFunction(e) {
		return u.identifyPath(segmentsOf(e))
	}
	at := u.typeAmong(e.Items)
	if at < 0 {
		return id, false
	}
	id.kind = strings.TrimRight(u.meanings.of(e.Items[at]).Text, "/")
	for _, name := range e.Items[at+1:] {
		id.names = append(id.names, segmentsOf(name)...)
	}
	id.place, ok = u.placeOfCall(strings.ToLower(e.Text), e.Items[:at])
	return id, ok && len(id.names) == depthOf(id.kind)
}

func (u *unit) placeOfCall(function string, args []*expr) (place, bool) {
	switch count := len(args); {
	case function == "extensionresourceid" && count == 1:
		return u.placeNamed(args[0]), true
	case function == "resourceid" && count == 2:
		return place{level: types.ResourceGroupScope, subscription: args[0], group: args[1]}, true
	case function == "resourceid" && count == 1 && u.level == types.ResourceGroupScope:
		return place{level: types.ResourceGroupScope, group: args[0]}, true
	case (function == "resourceid" || function == "subscriptionresourceid") && count == 1:
		return place{level: types.SubscriptionScope, subscription: args[0]}, true
	case count > 0:
	case function == "resourceid" && u.level == types.ManagementGroupScope, function == "tenantresourceid":
		return place{level: types.TenantScope}, true
	case function == "resourceid":
		return place{level: u.level}, true
	case function == "subscriptionresourceid":
		return place{level: types.SubscriptionScope}, true
	case function == "managementgroupresourceid":
		return place{level: types.ManagementGroupScope}, true
	}
	return place{}, false
}

func isWord(e *expr, word string) bool {
	return e.Kind == armexpr.String && strings.EqualFold(e.Text, word)
}

func (u *unit) identifyPath(segments []*expr) (id identity, ok bool) {
	id.level = u.level
	for i := len(segments) - 4; i > 0; i-- {
		if isWord(segments[i], "providers") && (len(segments)-i)%2 == 0 {
			id.place, segments = u.placeNamed(withSlashes(segments[:i]...)), segments[i+1:]
			break
		}
	}
	if len(segments) < 3 || len(segments)%2 == 0 || segments[0].Kind != armexpr.String || !strings.Contains(segments[0].Text, ".") {
		return id, false
	}
	kind := []string{segments[0].Text}
	for pair := range slices.Chunk(segments[1:], 2) {
		if pair[0].Kind != armexpr.String {
			return id, false
		}
		kind, id.names = append(kind, pair[0].Text), append(id.names, pair[1])
	}
	id.kind = strings.Join(kind, "/")
	return id, true
}

// placeNamed returns the place that the id of a scope stands for.
func (u *unit) placeNamed(scope *expr) place {
	e := u.resolved(scope)
	if e.Kind == armexpr.Access && isWord(e.Items[1], "id") && len(e.Items[0].Items) == 0 {
		for _, level := range [...]types.Scope{types.ResourceGroupScope, types.SubscriptionScope, types.ManagementGroupScope} {
			if e.Items[0].IsCall(level.String()) {
				return place{level: level}
			}
		}
	}
	switch s := segmentsOf(e); {
	case isText(e, "") || isText(e, "/"):
		return place{level: types.TenantScope}
	case len(s) == 3 && isText(s[0], "") && isWord(s[1], "subscriptions"):
		return place{level: types.SubscriptionScope, subscription: s[2]}
	case len(s) == 5 && isText(s[0], "") && isWord(s[1], "subscriptions") && isWord(s[3], "resourceGroups"):
		where := place{level: types.ResourceGroupScope, subscription: s[2], group: s[4]}
		if same(s[2], ownSubscription()) {
			where.subscription = nil
		}
		return where
	case len(s) == 3 && isWord(s[0], "Microsoft.Management") && isWord(s[1], "managementGroups"):
		return place{level: types.ManagementGroupScope, managementGroup: s[2]}
	case len(s) == 5 && isText(s[0], "") && isWord(s[2], "Microsoft.Management") && isWord(s[3], "managementGroups"):
		return place{level: types.ManagementGroupScope, managementGroup: s[4]}
	case e.IsCall("tenantResourceId") && len(e.Items) == 2 && isWord(e.Items[0], types.ManagementGroupType):
		return place{level: types.ManagementGroupScope, managementGroup: e.Items[1]}
	}
	return place{level: types.ResourceScope, host: scope}
}

func ownSubscription() *expr { return member(call("subscription"), "subscriptionId") }

func orElse(e, otherwise *expr) *expr {
	if e == nil {
		return otherwise
	}
	return e
}

// relativePath returns the end of an id: the type, with each name in its place.
func (id identity) relativePath() *expr {
	words := strings.Split(id.kind, "/")
	segments := []*expr{str(words[0])}
	for i, name := range id.names {
		segments = append(segments, str(words[i+1]), name)
	}
	return withSlashes(segments...)
}

// fullPath returns an id as one string, whichever function spells it.
func (u *unit) fullPath(id identity, nest int) *expr {
	var scope *expr
	subscription := withSlashes(str("/subscriptions"), orElse(id.subscription, ownSubscription()))
	switch id.level {
	case types.TenantScope:
		scope = str("")
	case types.ManagementGroupScope:
		scope = withSlashes(str("/providers/"+types.ManagementGroupType), orElse(id.managementGroup, member(call("managementGroup"), "name")))
	case types.SubscriptionScope:
		scope = subscription
	case types.ResourceGroupScope:
		scope = withSlashes(subscription, str("resourceGroups"), orElse(id.group, member(call("resourceGroup"), "name")))
	default:
		scope = id.host
		if host, ok := u.identify(id.host); ok && nest < maxNesting {
			scope = u.fullPath(host, nest+1)
		}
	}
	return withSlashes(scope, str("providers"), id.relativePath())
}

// compiledID returns what .id of a resource compiles to.
func (u *unit) compiledID(t target) *expr { return u.compiledIDAt(t, 0) }

func (u *unit) compiledIDAt(t target, nest int) *expr {
	if nest > maxNesting {
		u.refuse("its scopes form a circle, or nest deeper than the limit of %d", maxNesting)
	}
	root := t
	for root.parent.resource != nil {
		root = u.within(root.parent, root)
	}
	function, args := "extensionResourceId", []*expr(nil)
	switch at := root.place; {
	case at.level == types.TenantScope:
		function = "tenantResourceId"
	case at.level == types.SubscriptionScope:
		if function = "subscriptionResourceId"; at.subscription != nil {
			args = []*expr{at.subscription}
		}
	case at.level == types.ManagementGroupScope && at.managementGroup == nil:
		args = []*expr{member(call("managementGroup"), "id")}
	case at.level == types.ManagementGroupScope:
		args = []*expr{call("tenantResourceId", str(types.ManagementGroupType), at.managementGroup)}
	case at.level == types.ResourceScope:
		args = []*expr{u.compiledIDAt(root.extends, nest+1)}
	case at.group == nil:
		function = "resourceId"
	default:
		args = []*expr{call("format", str("/subscriptions/{0}/resourceGroups/{1}"), orElse(at.subscription, ownSubscription()), at.group)}
	}
	id := armexpr.Heap.Extend(u.forItem(call(function, args...), root.index), str(t.kind))
	for _, name := range t.names {
		armexpr.Heap.Push(id, u.forItem(name, t.index))
	}
	return id
}
