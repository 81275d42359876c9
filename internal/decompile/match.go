package decompile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// resourceIndex finds resources in each of the ways in which a template names them.
type resourceIndex struct {
	byID, byPath, byName, byOwnName table
	bySymbol, byLoop, byType        map[string][]*resource
	implied                         map[impliedKey]*resource
	byWrittenID                     map[*expr][]target // the results of withID
}

// table finds resources by the meaning of a string.
type table struct {
	fixed    map[*expr][]*resource
	patterns []pattern
}

// pattern is a string that differs between the items of a loop.
type pattern struct {
	meaning  *expr
	resource *resource
}

func (u *unit) enlist(t *table, key *expr, r *resource) {
	meaning := u.meanings.folded(key)
	if u.meanings.facts[meaning].hasIndex {
		if t.patterns = append(t.patterns, pattern{meaning, r}); len(t.patterns) > maxLoops {
			u.exceed("the template has more than the limit of %d loops of resources", maxLoops)
		}
		return
	}
	if t.fixed == nil {
		t.fixed = map[*expr][]*resource{}
	}
	t.fixed[meaning] = append(t.fixed[meaning], r)
}

func (u *unit) indexResources() {
	u.bySymbol, u.byLoop, u.byType = map[string][]*resource{}, map[string][]*resource{}, map[string][]*resource{}
	u.implied, u.byWrittenID = map[impliedKey]*resource{}, map[*expr][]target{}
	add := func(index map[string][]*resource, key string, r *resource) {
		index[strings.ToLower(key)] = append(index[strings.ToLower(key)], r)
	}
	for _, r := range u.resources {
		if r.key != "" {
			add(u.bySymbol, r.key, r)
		}
		if r.loop != nil && r.json.GetFold("copy") != nil {
			add(u.byLoop, r.loop.name, r)
		}
		if r.extension != "" {
			continue
		}
		add(u.byType, r.kind, r)
		u.enlist(&u.byID, u.fullPath(r.identity, 0), r)
		u.enlist(&u.byPath, r.relativePath(), r)
		u.enlist(&u.byName, r.name, r)
		u.enlist(&u.byOwnName, r.names[len(r.names)-1], r)
	}
}

func (u *unit) lookUp(t *table, key *expr) (found []target) {
	meaning := u.meanings.folded(key)
	for _, r := range t.fixed[meaning] {
		found = append(found, target{resource: r})
	}
	for _, p := range t.patterns {
		var index *expr
		if !u.meanings.unify(p.meaning, meaning, &index) {
			continue
		}
		if index = u.meanings.spelling(index, key); index != nil && u.mayBeIndex(index) {
			found = append(found, target{p.resource, index})
		}
	}
	u.spend(len(found))
	return found
}

// mayBeIndex keeps the pattern 'vm${i}' from fitting 'vm${suffix}', where the suffix may be any text.
func (u *unit) mayBeIndex(e *expr) bool {
	meaning := u.meanings.of(e)
	if name, isParameter := nameIn(meaning, "parameters"); isParameter {
		d := u.parameters.find(name)
		return d != nil && isOneOf(ojson.StringAt(d.json, "type"), "int")
	}
	if meaning.Kind == armexpr.Access {
		return meaning.Items[0].IsCall("range")
	}
	return meaning.Kind == armexpr.Int ||
		meaning.Kind == armexpr.Call && isOneOf(meaning.Text, "copyIndex", "add", "sub", "mul", "div", "mod", "int", "length", "indexOf")
}

// withID returns the resources that an id may name.
func (u *unit) withID(e *expr) []target {
	found, known := u.byWrittenID[e]
	if !known {
		if id, ok := u.identify(e); ok {
			found = u.lookUp(&u.byID, u.fullPath(id, 0))
		}
		u.byWrittenID[e] = found
	}
	u.spend(len(found))
	return found
}

// withSymbol reads 'name' and 'name[index]'. The result has no resource for anything else.
func (u *unit) withSymbol(e *expr) target {
	parts := partsOf(u.resolved(e))
	if len(parts) == 0 || parts[0].Kind != armexpr.String {
		return target{}
	}
	key, rest, isItem := strings.Cut(parts[0].Text, "[")
	found := u.bySymbol[strings.ToLower(key)]
	if len(found) == 0 {
		return target{}
	}
	r := found[max(0, slices.IndexFunc(found, func(r *resource) bool { return r.key == key }))]
	n, err := strconv.ParseInt(strings.TrimSuffix(rest, "]"), 10, 64)
	switch {
	case !isItem && len(parts) == 1:
		return target{resource: r}
	case !isItem || r.loop == nil:
	case len(parts) == 1 && err == nil:
		return target{r, armexpr.Heap.Int(n)}
	case len(parts) == 3 && rest == "" && isText(parts[2], "]"):
		return target{r, parts[1]}
	}
	return target{}
}

// withName returns the resources that ARM finds for an id, the end of one, or a name.
func (u *unit) withName(e *expr) []target {
	if found := u.withID(e); found != nil {
		return found
	}
	if id, ok := u.identify(e); ok {
		e = id.relativePath()
	}
	for _, t := range [...]*table{&u.byPath, &u.byName, &u.byOwnName} {
		if found := u.lookUp(t, e); found != nil {
			return found
		}
	}
	return nil
}

// only returns the one target that is a single resource, or none.
func only(found []target) target {
	if len(found) != 1 || found[0].loop != nil && found[0].index == nil {
		return target{}
	}
	return found[0]
}
