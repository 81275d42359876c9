package explore

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const (
	deploymentType = "microsoft.resources/deployments"
	nameCheck      = "[name]"
)

// entry is a resource of a template, or one item of its loop.
type entry struct {
	env
	slot       *ojson.Value
	source     ojson.Object
	typeName   string // in lower case
	rank       int    // among those of its type
	family     *family
	count      *term // of its loop, or nil
	there      lit   // the loop has this item
	live       lit
	name       *term
	scope      [3]*term // scope, subscriptionId and resourceGroup; nil where not written
	deployment *frame
	state      *term // what a read of that deployment gives, once there is one
	started    bool
}

func (r *entry) existing() bool { return r.source.GetFold("existing") == ojson.Bool(true) }

func (r *entry) foreign() bool {
	return r.source.GetFold("import") != nil || r.source.GetFold("extension") != nil
}

func (f *frame) declareResources() {
	switch all := f.Template.GetFold("resources").(type) {
	case ojson.Array:
		for i := range all {
			f.declare(f.in(Resources, "", i), &all[i])
		}
	case ojson.Object:
		for i := range all {
			f.declare(f.in(Resources, all[i].Key, i), &all[i].Value)
		}
	}
	for _, r := range f.entries {
		r.identify()
	}
}

func (f *frame) declare(e env, slot *ojson.Value) {
	source, symbol := ojson.ObjectAt(*slot), strings.ToLower(e.at.Name)
	add := func(e env, count *term, there lit, names ...string) {
		r := &entry{env: e, slot: slot, source: source, typeName: strings.ToLower(ojson.StringAt(source, "type")), count: count, there: there}
		f.spend(frameSteps)
		f.entries = append(f.entries, r)
		for _, name := range names {
			f.named[name] = append(f.named[name], r)
		}
	}
	loop := ojson.ObjectAt(source, "copy")
	if loop == nil {
		add(e, nil, f.T, symbol)
		return
	}
	count, open, loopName := e.count(loop), int64(unrolled), ojson.StringAt(loop, "name")
	if f.repeated {
		open = 1
	}
	for i := range f.extent(count, open) {
		there := f.atMost(count, i, false).Not()
		inner := e.where(there)
		inner.loops = e.loops.with(loopName, f.number(i)).with("", f.number(i))
		add(inner, count, there, strings.ToLower(loopName), symbol+"["+strconv.FormatInt(i, 10)+"]")
	}
	if _, declared := f.named[strings.ToLower(loopName)]; !declared {
		f.named[strings.ToLower(loopName)] = nil
	}
}

// identify explores the condition and the id. Where the condition is false, ARM ignores an error in the id.
func (r *entry) identify() {
	r.live = r.there
	if slot := slotOf(r.source, "condition"); slot != nil {
		condition := r.value(slot)
		r.refuse(r.isNull(condition))
		r.live = r.And(r.there, r.truth(condition))
		r.env = r.where(r.truth(condition))
	}
	r.name = r.value(slotOf(r.source, "name"))
	for i, key := range [...]string{"scope", "subscriptionId", "resourceGroup"} {
		if slot := slotOf(r.source, key); slot != nil {
			r.scope[i] = r.value(slot)
		}
	}
	if r.foreign() {
		return
	}
	if !armexpr.IsExpression(r.typeName) {
		_, nonsense := r.call(nameCheck, r.name, r.number(int64(strings.Count(strings.Trim(r.typeName, "/"), "/"))))
		r.refuse(r.Or(nonsense.fails, r.isNull(r.name)))
	}
	r.roster(r.typeName).add(r)
	for _, first := range r.namesakes() {
		if first != r {
			r.compare(first)
		}
	}
}

// checkName refuses a name that has not one part for each level of its type.
func checkName(name ojson.Value, levels ojson.Int) (ojson.Value, error) {
	if name.Kind() == ojson.OtherKind {
		return nil, armfn.ErrUnknown
	}
	if parts := strings.Split(ojson.StringAt(name), "/"); len(parts) != int(levels) || slices.Contains(parts, "") {
		return nil, errors.New("the name does not suit the type")
	}
	return name, nil
}

func (r *entry) sameID(other *entry) risk {
	same := r.same(r.name, other.name)
	for i, mine := range r.scope {
		theirs := other.scope[i]
		switch {
		case same.fails == r.F || mine == theirs:
		case mine == nil || theirs == nil:
			return r.safe()
		default:
			same = r.both(same, r.same(mine, theirs))
		}
	}
	return same
}

// equalID compares whole values. sameID compares the arguments of calls, and so misses that the last parts of two
// different ids can be equal.
func (r *entry) equalID(other *entry) risk {
	equal := r.sameID(other).fails
	if r.name.form == failed || other.name.form == failed || r.name.remote || other.name.remote || differAtAnEnd(r.name, other.name) {
		return risk{equal, equal}
	}
	whole := r.equal(r.name, other.name, false)
	for i, mine := range r.scope {
		// A scope that is left out may be the one that the other names.
		if theirs := other.scope[i]; mine != nil && theirs != nil && mine.form != failed && theirs.form != failed {
			whole = r.And(whole, r.equal(mine, theirs, false))
		}
	}
	equal = r.Or(equal, whole)
	return risk{equal, equal}
}

func (s *space) both(a, b risk) risk { return risk{s.And(a.fails, b.fails), s.And(a.told, b.told)} }

// same returns when two names are one to ARM.
func (s *space) same(a, b *term) risk {
	x, leftKnown := a.value.(ojson.String)
	y, rightKnown := b.value.(ojson.String)
	switch {
	case a.form == failed || b.form == failed || differAtAnEnd(a, b):
		return s.safe()
	case a == b:
		return risk{s.T, s.T}
	case leftKnown && rightKnown:
		return s.failure(s.lit(strings.EqualFold(string(x), string(y))), s.T)
	}
	return remember(s, s.risks, query{op: opSame, a: a.id, b: b.id}, func() risk {
		switch {
		case a.form == choice:
			return s.pickRisk(a.test, s.same(a.args[0], b), s.same(a.args[1], b))
		case b.form == choice:
			return s.pickRisk(b.test, s.same(a, b.args[0]), s.same(a, b.args[1]))
		case a.form == applied && b.form == applied && a.name == b.name && a.name != "" && len(a.args) == len(b.args) && a.name != accessName:
			all := risk{s.T, s.T}
			for i := 0; i < len(a.args) && all.fails != s.F; i++ {
				all = s.both(all, s.same(a.args[i], b.args[i]))
			}
			if all.fails != s.F || a.name != "format" || a.args[0] == b.args[0] {
				return all
			}
		}
		if a.remote || b.remote {
			return s.safe()
		}
		return s.failure(s.equal(a, b, false), s.Or(s.And(s.told(a), s.told(b)), s.asked(s.equality(a, b))))
	})
}

// deploy explores the body, once.
func (r *entry) deploy() {
	if r.started || r.reach == r.F {
		return
	}
	r.started = true
	dependencies := ojson.ArrayAt(r.source, "dependsOn")
	for i := range dependencies {
		r.checkAnchor(&dependencies[i])
	}
	if r.existing() {
		return
	}
	if template := r.nestedTemplate(); template != nil {
		r.deployNested(template)
		return
	}
	for i, m := range r.source {
		switch strings.ToLower(m.Key) {
		case "type", "apiversion", "name", "scope", "subscriptionid", "resourcegroup", "condition", "copy", "dependson", "resources",
			"comments", "metadata", "import", "extension", "@options":
		default:
			r.visit(&r.source[i].Value)
		}
	}
}

// visit explores JSON whose value nothing reads.
func (e env) visit(slot *ojson.Value) {
	switch source := (*slot).(type) {
	case ojson.String:
		if armexpr.IsExpression(string(source)) {
			e.value(slot)
		}
	case ojson.Array:
		for i := range source {
			e.visit(&source[i])
		}
	case ojson.Object:
		for i, m := range source {
			if loopsOf(m) != nil || armexpr.IsExpression(m.Key) {
				e.object(source[i : i+1])
			} else {
				e.visit(&source[i].Value)
			}
		}
	}
}

// nestedTemplate returns that of a deployment which has parameters of its own, or nil.
func (r *entry) nestedTemplate() ojson.Object {
	scope := ojson.StringAt(r.source, "properties", "expressionEvaluationOptions", "scope")
	if r.typeName == deploymentType && (strings.EqualFold(scope, "inner") || scope == "" && r.Template.GetFold("languageVersion") != nil) {
		return ojson.ObjectAt(r.source, "properties", "template")
	}
	return nil
}

func (r *entry) deployNested(template ojson.Object) {
	if r.nested[r.at.Index] == nil {
		r.nested[r.at.Index] = r.newModule(template, r.at.Declaration)
	}
	source := ojson.At(r.source, "properties", "parameters")
	passed := r.record(nil, nil)
	if members, written := source.(ojson.Object); written {
		// An argument that fails leaves the others to be explored.
		values := make([]*term, len(members))
		for i := range members {
			if values[i] = r.value(&members[i].Value); values[i].form == failed {
				values[i] = r.fresh()
			}
		}
		passed = r.record(mapped(members, func(m ojson.Member) string { return m.Key }), values)
	} else if source != nil {
		passed = r.value(slotOf(r.source.GetFold("properties"), "parameters"))
	}
	inner := r.newFrame(r.nested[r.at.Index], r.reach)
	inner.repeated = r.repeated || r.count != nil && !r.count.finite
	inner.deploy(func(e env, declared ojson.Member) *term { return e.receive(declared, r.env, passed, source) })
	r.deployment = inner
}

// checkAnchor looks at a dependency that may be the resource's parent or scope.
func (r *entry) checkAnchor(slot *ojson.Value) {
	targets, _ := r.addressed(r.value(slot))
	if len(targets) == 0 || r.existing() {
		return
	}
	anchor := targets[0]
	if !strings.HasPrefix(r.typeName, anchor.typeName+"/") && r.scope[0] == nil && (r.scope[2] == nil || !strings.EqualFold(anchor.typeName, armid.GroupType)) {
		return
	}
	if anchor.existing() || anchor.live == r.T {
		return
	}
	there := r.F
	for _, twin := range append(anchor.namesakes(), r.roster(anchor.typeName).strangers(anchor)...) {
		there = r.Or(there, r.And(twin.live, twin.sameID(anchor).fails))
	}
	root := r.parse(ojson.StringAt(*slot))
	r.occurs(Place{Fault: NoAnchor, Other: anchor.at.Index, Root: root, slot: r.slot}, r.reach, risk{there.Not(), there.Not()})
}

// addressed returns the entries that a symbol, an id or a name may stand for.
func (f *frame) addressed(address *term) (targets []*entry, bySymbol bool) {
	if name := ojson.StringAt(address.value); name != "" {
		if targets, declared := f.named[strings.ToLower(name)]; declared {
			return targets, true
		}
	}
	if address.form == choice {
		// Branches that name different resources are told apart by the caller.
		targets, _ = f.addressed(address.args[0])
		return targets, false
	}
	if address.form != applied || !strings.HasSuffix(strings.ToLower(address.name), "resourceid") {
		return slices.DeleteFunc(slices.Clone(f.entries), func(r *entry) bool { return r.at.Name != "" || r.name != address }), false
	}
	for at, arg := range slices.Backward(address.args) {
		if typeName := strings.ToLower(ojson.StringAt(arg.value)); strings.Contains(typeName, "/") {
			targets = f.roster(typeName).named(f.space, address.args[at+1:])
			break
		}
	}
	if near := slices.DeleteFunc(slices.Clone(targets), func(r *entry) bool { return len(targets) > 1 && !r.liesAt(address) }); len(near) > 0 {
		return near, false
	}
	return targets, false
}

// liesAt reports whether the call that makes an id has the entry's scope. It tells apart entries of one name.
func (r *entry) liesAt(id *term) bool {
	scope, subscription, group := r.scope[0], r.scope[1], r.scope[2]
	switch strings.ToLower(id.name) {
	case "extensionresourceid":
		if group == nil {
			return scope != nil && (scope == id.args[0] || id.args[0].name != "format" && scope.name != id.args[0].name)
		}
		if subscription == nil {
			subscription = r.get(r.scopeValue("subscription"), r.text("subscriptionId"), false).value
		}
		groupID, _ := r.call("format", r.text("/subscriptions/{0}/resourceGroups/{1}"), subscription, group)
		return groupID == id.args[0]
	case "subscriptionresourceid":
		return scope == nil && group == nil && (subscription == nil || r.nonNull(subscription) == id.args[0])
	case "resourceid":
		return scope == nil && (group == nil || slices.Contains(id.args, r.nonNull(group)))
	}
	return true
}
