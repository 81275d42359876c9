package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Known has, by KeyOf their ids, resources as Azure would return them, whole or in part. A member that is named like a
// list function is the result of that.
type Known map[string]ojson.Object

// KeyOf is the same for two spellings of one id.
func KeyOf(id string) string { return fold(strings.TrimRight(id, "/")) }

// Add refuses what is no resource, and a second one with the same id.
func (k Known) Add(id string, resource ojson.Value) error {
	_, isScope := armid.ParseScope(KeyOf(id))
	_, isResource := armid.Parse(KeyOf(id))
	switch {
	case !isScope && !isResource:
		return fmt.Errorf("%q is not the id of a resource", id)
	case resource.Kind() != ojson.ObjectKind:
		return fmt.Errorf("the value of %s is not an object", id)
	case k[KeyOf(id)] != nil && !ojson.Equal(k[KeyOf(id)], resource):
		return fmt.Errorf("%s is given twice, with different values", id)
	}
	k[KeyOf(id)] = append(ojson.Object{}, ojson.ObjectAt(resource)...)
	return nil
}

// Asked returns the sorted keys of the resources that were read and that Known has, or else of those that it lacks.
func (d *Deployment) Asked(given bool) (keys []string) {
	for key, has := range d.frame.asked {
		if has == given {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (r *run) ask(id string) ojson.Object {
	if r.asked == nil {
		r.asked = map[string]bool{}
	}
	resource, has := r.Known[KeyOf(id)]
	r.asked[KeyOf(id)] = has
	return resource
}

// readKnown returns what is given for a read, or else the read itself.
func (r *run) readKnown(id string, read *Unknown) ojson.Value {
	if read.secret {
		return read // the id must not be recorded
	}
	resource := r.ask(id)
	var v ojson.Value = resource
	switch {
	case len(resource) == 0:
		return read
	case read.function != "reference":
		if result := resource.GetFold(read.function); result != nil {
			read.secret = true
			read.behind, _ = r.reveal(result)
		}
		return read
	case !wantsFull(read.args):
		if v = resource.GetFold("properties"); len(ojson.ObjectAt(v)) == 0 {
			return read
		}
	}
	r.notePartial(v, read)
	return v
}

func (r *run) notePartial(v ojson.Value, read *Unknown) {
	r.work++
	switch v := v.(type) {
	case ojson.Array:
		for i, item := range v {
			r.notePartial(item, symbol(accessName, read, ojson.Int(i)))
		}
	case ojson.Object:
		if len(v) == 0 {
			return
		}
		if r.partial == nil {
			r.partial = map[*ojson.Member]*Unknown{}
		}
		r.partial[&v[0]] = read
		for _, m := range v {
			r.notePartial(m.Value, property(read, m.Key))
		}
	}
}

// notGiven returns the read of a property that an object from Known leaves out, which only Azure knows. It is nil for any other.
func (r *run) notGiven(o ojson.Object, key ojson.Value) *Unknown {
	if name, isName := key.(ojson.String); isName && len(o) > 0 && r.partial[&o[0]] != nil && o.GetFold(string(name)) == nil {
		return property(r.partial[&o[0]], string(name))
	}
	return nil
}

// withKnown fills in the description of a resource group or a subscription.
func (r *run) withKnown(described ojson.Value) ojson.Value {
	if len(r.Known) == 0 {
		return described
	}
	scope, id := ojson.ObjectAt(described), ojson.StringAt(described, "id")
	if r.Known[KeyOf(id)] == nil {
		return described
	}
	given := r.ask(id)
	for i, m := range scope {
		if v := given.GetFold(m.Key); isUnknown(m.Value) && !ojson.IsNull(v) {
			scope[i].Value = v
		}
	}
	return scope
}

func (e env) utcNow(name string, args []ojson.Value) (ojson.Value, error) {
	if e.Now == "" {
		return e.pending(name, args...), nil
	}
	if len(args) == 0 {
		args = []ojson.Value{ojson.String("yyyyMMddTHHmmssZ")}
	}
	return e.invoke("dateTimeAdd", append([]ojson.Value{ojson.String(e.Now), ojson.String("PT0S")}, args...))
}

// NotKnown returns a value that only Azure knows, for a reason.
func NotKnown(why string, waitsFor ...ojson.Value) ojson.Value {
	return new(run).pending("notKnown", append([]ojson.Value{ojson.String(why)}, waitsFor...)...)
}
