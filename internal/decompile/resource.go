package decompile

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
)

const deploymentType = "Microsoft.Resources/deployments"

// resource is an entry of a template's resources, or an existing resource that Bicep needs a declaration for.
type resource struct {
	identity
	unit      *unit
	json      ojson.Object
	label     string // for messages
	key       string // its symbolic name in the template, if it has one
	symbol    string // in Bicep
	version   string
	extension string // the alias of the extension that it belongs to
	existing  bool
	name      *expr // with those of its parents
	condition *expr // or nil
	loop      *loop // or nil
	body      *expr
	dependsOn *expr // or nil
	notes     []string

	deployment
	links
	pair *pair // or nil
}

// loop is the copy element of a resource.
type loop struct {
	name      string
	count     *expr
	batchSize *expr // or nil
}

// target is a resource, or one item of a loop of them.
type target struct {
	*resource
	index *expr // nil for the whole loop, or without one
}

// within returns a target whose index is written in a loop as it is for one item of that loop.
func (u *unit) within(t, item target) target {
	return target{t.resource, u.forItem(t.index, item.index)}
}

func (r *resource) isDeployment() bool {
	return strings.EqualFold(r.kind, deploymentType) && !r.existing
}

// enter makes a resource the declaration at hand, and returns what ends that.
func (u *unit) enter(r *resource) (leave func()) {
	at, notes := u.at, u.notes
	u.at, u.notes = r.label, r.notes
	return func() { r.notes, u.at, u.notes = u.notes, at, notes }
}

func (u *unit) readResources(entries ojson.Value, container *resource) {
	if container == nil {
		u.at = ""
	}
	if named, isObject := entries.(ojson.Object); isObject {
		for _, m := range named {
			u.readResource(m.Key, m.Value, container)
		}
		return
	}
	for _, entry := range u.array(entries, "resources") {
		u.readResource("", entry, container)
	}
}

func (u *unit) readResource(key string, entry ojson.Value, container *resource) {
	r := &resource{unit: u, key: key, json: u.object(entry, "each resource"), label: "resource " + brief(key)}
	if key == "" {
		r.label = "resource " + brief(ojson.StringAt(entry, "name"))
	}
	defer u.enter(r)()
	if u.resources = append(u.resources, r); len(u.resources) > maxDeclarations {
		u.exceed("a section has more than the limit of %d declarations", maxDeclarations)
	}
	if u.readLoop(r); r.loop == nil && container != nil {
		r.loop = container.loop
	}
	if metadata := ojson.ObjectAt(r.json, "metadata").Without("description"); len(metadata) > 0 {
		u.flag("Bicep has no place for this metadata: %s", clip(ojson.Marshal(metadata)))
	}
	r.existing = u.isTrue(r.json, "existing")
	r.condition = r.read(r.json.GetFold("condition"))
	if dependsOn := r.json.GetFold("dependsOn"); !ojson.IsNull(dependsOn) {
		r.dependsOn = u.liftNames(r.reader().value(dependsOn), r.loop != nil)
	}
	r.kind = strings.Trim(u.literal(r, "type"), "/")
	if r.extension = ojson.StringAt(r.json, "import") + ojson.StringAt(r.json, "extension"); r.extension != "" {
		r.kind, r.version, _ = strings.Cut(r.kind, "@")
		r.body = orElse(r.read(r.json.GetFold("properties")), armexpr.Heap.Object(0))
		return
	}
	r.version = u.literal(r, "apiVersion")
	if r.name = r.read(r.json.GetFold("name")); r.name == nil {
		u.refuse("it has no name")
	}
	u.readPlace(r)
	if provider, _, _ := strings.Cut(r.kind, "/"); container != nil && container.name != nil && !strings.Contains(provider, ".") {
		r.kind, r.name = container.kind+"/"+r.kind, withSlashes(container.name, r.name)
		u.spend(int(r.name.Size))
		if r.json.GetFold("scope") == nil {
			r.place = container.place
		}
	}
	if depth := depthOf(r.kind); depth == 0 || depth > maxNesting {
		u.refuse("%s is not a resource type", brief(r.kind))
	}
	r.names = u.namesOf(r.name, depthOf(r.kind))
	if !r.isDeployment() {
		r.body = r.read(r.ownJSON())
	}
	u.readResources(r.json.GetFold("resources"), r)
}

// ownJSON returns the members that go into the body as they are.
func (r *resource) ownJSON() ojson.Object {
	own := r.json.Without("type", "apiVersion", "name", "condition", "dependsOn", "scope", "resourceGroup", "subscriptionId",
		"existing", "comments", "metadata", "resources", "@options")
	if ojson.ArrayAt(own, "copy") == nil {
		own = own.Without("copy")
	}
	for i, m := range own {
		if isOneOf(m.Key, "location", "properties", "tags", "sku", "kind", "identity", "plan", "zones") {
			own[i].Key = strings.ToLower(m.Key)
		} else if m.Key == "parent" {
			r.unit.refuse("Bicep gives the key parent another meaning")
		}
	}
	return own
}

func (r *resource) reader() reader {
	read := reader{unit: r.unit, expands: true}
	if r.loop != nil {
		read.own = r.loop.name
	}
	return read
}

// read returns a value of a resource, or nil for nil.
func (r *resource) read(v ojson.Value) *expr {
	return r.unit.lift(r.reader().optional(v), r.loop != nil)
}

func (u *unit) readLoop(r *resource) {
	element := ojson.ObjectAt(r.json, "copy")
	if element == nil {
		return
	}
	l := &loop{name: ojson.StringAt(element, "name"), count: r.read(element.GetFold("count"))}
	if l.count == nil {
		u.refuse("its copy loop has no count")
	}
	if element.GetFold("mode") != nil {
		switch mode := u.meanings.of(r.read(element.GetFold("mode"))); {
		case isWord(mode, "serial"):
			l.batchSize = orElse(r.read(element.GetFold("batchSize")), armexpr.Heap.Int(1))
		case !isWord(mode, "parallel"):
			u.refuse("the mode of its copy loop must be serial or parallel, written out")
		}
	}
	if l.name == "" {
		l.name = "copy"
	}
	r.loop = l
}

// literal returns a member of a resource that Bicep cannot compute.
func (u *unit) literal(r *resource, key string) string {
	written := r.json.GetFold(key)
	if ojson.IsNull(written) {
		u.refuse("it has no %s", key)
	}
	owner := u
	for owner.outer != nil {
		owner = owner.caller.unit
	}
	meaning := owner.meanings.of(r.reader().value(written))
	if name, isParameter := nameIn(meaning, "parameters"); isParameter {
		if d := owner.parameters.find(name); d != nil && d.value != nil {
			u.flag("The %s came from the parameter %s. Bicep needs it written out, so this is its default.", key, d.key)
			meaning = owner.meanings.of(d.value)
		}
	}
	if meaning.Kind != armexpr.String {
		u.refuse("its %s is computed, and Bicep needs it written out", key)
	}
	return meaning.Text
}

func (u *unit) readPlace(r *resource) {
	read := func(key string) *expr {
		if v := r.json.GetFold(key); !ojson.IsNull(v) && v != ojson.String("") {
			return r.read(v)
		}
		return nil
	}
	scope, subscription, group := read("scope"), read("subscriptionId"), read("resourceGroup")
	switch {
	case scope != nil:
		r.place = u.placeNamed(scope)
	case group != nil:
		r.place = place{level: types.ResourceGroupScope, subscription: subscription, group: group}
	case subscription == nil:
		r.place = place{level: u.level}
	case u.level == types.ResourceGroupScope && same(subscription, ownSubscription()):
		r.place = place{level: types.SubscriptionScope}
	default:
		r.place = place{level: types.SubscriptionScope, subscription: subscription}
	}
	if scope != nil && (group != nil || subscription != nil) && !r.existing {
		u.refuse("it has both a scope and a resource group or subscription")
	}
}

// namesOf cuts a name into one for each level of a type.
func (u *unit) namesOf(name *expr, depth int) []*expr {
	if depth == 1 {
		return []*expr{name}
	}
	if names := segmentsOf(name); len(names) == depth {
		return names
	}
	names := make([]*expr, depth)
	for i := range names {
		names[i] = nthSegment(name, i)
	}
	return names
}

// wholeName is the reverse of namesOf.
func wholeName(names []*expr) *expr {
	whole, _ := splitOf(names[0])
	for i, name := range names {
		if path, n := splitOf(name); path == nil || n != i || !same(path, whole) || len(names) == 1 {
			return withSlashes(names...)
		}
	}
	return whole
}

// values returns everything that ARM evaluates for a resource, but its dependsOn.
func (r *resource) values() []*expr {
	all := []*expr{r.name, r.condition, r.body, r.arguments, r.managementGroup, r.subscription, r.group}
	if r.loop != nil {
		all = append(all, r.loop.count)
	}
	return slices.DeleteFunc(all, func(e *expr) bool { return e == nil })
}
