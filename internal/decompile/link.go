package decompile

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// links are a resource's ties to others. A target without a resource is no tie.
type links struct {
	parent  target
	extends target // the resource, or the declared resource group, that is its scope
	waits   []target
	waitsOn map[edge]bool
	implies map[edge]bool // the waits that follow from what its Bicep mentions
}

// edge is a target in a form that can be compared.
type edge struct {
	resource *resource
	index    *expr // a meaning
}

func (u *unit) edgeTo(t target) edge { return edge{t.resource, u.meanings.of(t.index)} }

func (u *unit) link() {
	u.indexResources()
	for _, step := range [...]func(*resource){u.linkWaits, u.linkParent, u.linkScope} {
		for _, r := range u.resources {
			leave := u.enter(r)
			step(r)
			leave()
		}
	}
}

func (u *unit) wait(r *resource, t target) {
	if r.waitsOn == nil {
		r.waitsOn = map[edge]bool{}
	}
	if u.spend(4); !r.waitsOn[u.edgeTo(t)] {
		r.waits, r.waitsOn[u.edgeTo(t)] = append(r.waits, t), true
	}
}

func (u *unit) linkWaits(r *resource) {
	if r.dependsOn != nil {
		u.linkEntry(r, r.dependsOn, 0, true)
	}
}

// linkEntry links an entry of dependsOn, or a list of them. It is not certain in a branch of if().
func (u *unit) linkEntry(r *resource, entry *expr, nest int, isCertain bool) {
	u.spend(1)
	switch value := u.resolved(entry); {
	case nest > maxDepth:
		u.exceed("a value nests deeper than the limit of %d", maxDepth)
	case value.Kind == armexpr.Array:
		for _, item := range value.Items {
			u.linkEntry(r, item, nest+1, isCertain)
		}
		return
	case value.Kind == armexpr.Null || isText(value, ""), nest > 0 && u.linkNamed(r, entry, isCertain):
		return
	case value.IsCall("if") && len(value.Items) == 3:
		// Waiting for both deploys the same, only later.
		u.linkEntry(r, value.Items[1], nest+1, false)
		u.linkEntry(r, value.Items[2], nest+1, false)
		return
	}
	u.linkByType(r, entry)
}

func (u *unit) linkNamed(r *resource, entry *expr, isCertain bool) bool {
	var found []target
	if t := u.withSymbol(entry); t.resource != nil {
		found = []target{t}
	} else if name := u.meanings.of(entry); name.Kind == armexpr.String {
		for _, loop := range u.byLoop[strings.ToLower(name.Text)] {
			found = append(found, target{resource: loop})
		}
	}
	if found == nil {
		found = u.withName(entry)
	}
	linked := false
	for _, t := range found {
		if !isCertain {
			t.index = nil // it may be out of range where its branch is not taken
		}
		if t.resource != r {
			u.wait(r, t)
			linked = true
		}
	}
	if !linked && found != nil && r.loop != nil {
		u.flag("The items waited for each other through %s. They now run one by one, in order.", describe(entry))
		r.loop, linked = &loop{r.loop.name, r.loop.count, armexpr.Heap.Int(1)}, true
	}
	return linked
}

// linkByType handles an entry of dependsOn whose resource only the deployment can tell.
func (u *unit) linkByType(r *resource, entry *expr) {
	id, _ := u.identify(entry)
	others := slices.DeleteFunc(slices.Clone(u.byType[strings.ToLower(id.kind)]), func(other *resource) bool { return other == r })
	for _, other := range others {
		u.wait(r, target{resource: other})
	}
	switch {
	case len(others) == 0:
		u.flag("dependsOn had %s, which matches no resource of this template. Add what it meant.", describe(entry))
	case len(others) > 1 || !u.compiled:
		u.flag("dependsOn had %s, which matches no resource for certain. It now has all of that type.", describe(entry))
	}
}

// mayMention reports whether a resource can use another's symbol without waiting for more than it does.
func (u *unit) mayMention(r *resource, t target) bool {
	return t.resource != r && u.coversWaits(r, t, 0)
}

func (u *unit) coversWaits(r *resource, t target, nest int) bool {
	if u.spend(1); r.waitsOn[u.edgeTo(t)] || r.waitsOn[edge{resource: t.resource}] {
		return true
	}
	return t.existing && t.resource != r && nest < maxNesting &&
		!slices.ContainsFunc(t.waits, func(next target) bool { return !u.coversWaits(r, u.within(next, t), nest+1) })
}

// choose returns the one of some targets that a resource may mention, or none.
func (u *unit) choose(r *resource, found []target) target {
	found = slices.DeleteFunc(slices.Clone(found), func(t target) bool { return !u.mayMention(r, t) || !scope{unit: u, reader: r}.isInLoop(t) })
	if deployed := slices.DeleteFunc(slices.Clone(found), func(t target) bool { return t.existing }); len(deployed) > 0 {
		return only(deployed)
	}
	return only(found[:min(1, len(found))]) // existing resources with one id are one resource
}

func (u *unit) linkParent(r *resource) {
	last := len(r.names) - 1
	if last < 1 || len(segmentsOf(r.name)) != len(r.names) {
		return
	}
	above := identity{r.place, r.kind[:strings.LastIndexByte(r.kind, '/')], r.names[:last]}
	t := u.choose(r, u.lookUp(&u.byID, u.fullPath(above, 0)))
	// The parent's name takes the place of the child's spelling of it, so the case of letters matters here.
	if t.resource != nil && t.module == nil && strings.EqualFold(t.kind, above.kind) &&
		slices.EqualFunc(t.names, above.names, func(a, b *expr) bool { return u.meanings.of(u.forItem(a, t.index)) == u.meanings.of(b) }) {
		r.parent = t
	}
}

func (u *unit) linkScope(r *resource) {
	switch {
	case r.parent.resource != nil:
	case r.level == types.ResourceScope:
		if r.extends = u.declared(r, r.host); r.extends.resource == nil {
			u.refuse("its scope, %s, does not show a resource type, and Bicep needs one", describe(r.host))
		}
		for t, steps := r.extends, 0; t.resource != nil; t, steps = t.extends, steps+1 {
			if t.resource == r || steps > maxNesting {
				u.refuse("its scopes form a circle, or nest deeper than the limit of %d", maxNesting)
			}
		}
	case r.group != nil && r.subscription == nil && u.level == types.SubscriptionScope:
		group := identity{place{level: u.level}, types.ResourceGroupType, []*expr{r.group}}
		if t := u.choose(r, u.lookUp(&u.byID, u.fullPath(group, 0))); t.resource != nil && t.subscription == nil &&
			u.meanings.of(u.forItem(t.name, t.index)) == u.meanings.of(r.group) {
			r.extends = t
		}
	}
}

// declared returns the resource that has an id, and declares it as existing if the template has none.
func (u *unit) declared(r *resource, id *expr) target {
	found := u.withID(id)
	t := u.choose(r, found)
	if t.resource == nil && len(found) == 1 && found[0].resource != r && (scope{unit: u, reader: r}).isInLoop(found[0]) {
		t = only(found) // Bicep takes no second declaration of it, and nothing that needs it can be deployed sooner
	}
	if t.resource != nil && t.module == nil {
		return t
	}
	parts, ok := u.identify(id)
	if !ok {
		return target{}
	}
	return u.imply(parts, u.someVersion(parts.kind), r.loop)
}

// someVersion returns an API version for a resource of which only the id is used.
func (u *unit) someVersion(kind string) string {
	if others := u.byType[strings.ToLower(kind)]; others != nil {
		return others[0].version
	}
	if u.versions[kind] == "" {
		u.versions[kind] = latestVersion(kind)
	}
	return u.versions[kind]
}

func latestVersion(kind string) string {
	if azure, err := catalog.Open(host.OS{}); err == nil {
		versions := azure.Versions(kind)
		for _, version := range slices.Backward(versions) {
			if len(version) == len("2020-01-01") {
				return version
			}
		}
		if len(versions) > 0 {
			return versions[len(versions)-1]
		}
	}
	return "2020-01-01"
}

type impliedKey struct {
	id   *expr
	loop *loop
}

// imply declares an existing resource that the template has no entry for. Its id may use the index of a loop.
func (u *unit) imply(id identity, version string, l *loop) target {
	key := impliedKey{id: u.meanings.folded(u.fullPath(id, 0))}
	var index *expr
	if u.meanings.facts[key.id].hasIndex && l != nil {
		key.loop, index = l, call("copyIndex")
	}
	r := u.implied[key]
	if r == nil {
		r = &resource{identity: id, unit: u, label: u.at, version: version, existing: true, name: wholeName(id.names)}
		if key.loop != nil {
			r.loop = &loop{count: l.count}
		}
		if u.mayBeSymbolic {
			r.condition = armexpr.False // else ARM would read it
		}
		u.implied[key] = r
		if u.linkScope(r); u.names.taken != nil {
			u.nameResource(r)
		}
		u.resources = append(u.resources, r)
	}
	return target{r, index}
}
