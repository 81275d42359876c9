package eval

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// instance is a resource of a template, or one item of its loop.
type instance struct {
	env    env
	source ojson.Object
	symbol string // with its index; empty in a template without symbols
	parent *instance
	entry  int // the index, among the template's resources, of the one that it is or lies in

	condition ojson.Value // a Bool, or unknown
	Resource
	place place // where a nested deployment runs

	identified    bool
	identityErr   error
	started, done bool
	nested        *Deployment
}

func (in *instance) live() bool { return in.condition != ojson.Bool(false) }

func (in *instance) existing() bool { return in.source.GetFold("existing") == ojson.Bool(true) }

// foreign reports a resource of an extension, which has no id.
func (in *instance) foreign() bool {
	return in.source.GetFold("import") != nil || in.source.GetFold("extension") != nil
}

func (in *instance) label() string {
	switch {
	case in.symbol != "":
		return in.symbol
	case in.Name != nil:
		return piecesOf(in.Name).sketch()
	}
	return ojson.StringAt(in.source, "name")
}

func (f *frame) gap(subject, why string) {
	f.result.Gaps = append(f.result.Gaps, fmt.Sprintf(" Warning ResourceShortCircuited: %s is left out, because %s.", f.describe("resource", subject), why))
}

// declareResources expands loops, and works out the condition and the id of each resource.
func (f *frame) declareResources() error {
	resources := f.result.Template.GetFold("resources")
	entries, _ := resources.(ojson.Object)
	for _, source := range ojson.ArrayAt(resources) {
		entries = append(entries, ojson.Member{Value: source})
	}
	for i, m := range entries {
		first := len(f.instances)
		if err := f.declare(f.earlyEnv(), m.Key, ojson.ObjectAt(m.Value), nil); err != nil {
			return err
		}
		for _, in := range f.instances[first:] {
			in.entry = i
		}
	}
	written := map[string]bool{}
	for _, in := range f.instances {
		err := in.prepare()
		if id, ok := in.ID.(ojson.String); ok && err == nil && in.condition == ojson.Bool(true) && !in.existing() {
			if written[fold(string(id))] {
				err = WrittenTwiceError(id)
			}
			written[fold(string(id))] = true
		}
		if err := f.excuse(in, err); err != nil {
			return err
		}
	}
	return nil
}

// excuse leaves out a resource that fails if it is deployed, when only Azure knows whether it is.
func (f *frame) excuse(in *instance, err error) error {
	if err == nil || !isUnknown(in.condition) || f.spend(0) != nil {
		return f.locate(err, "resource", in.label())
	}
	in.Condition, in.condition = in.condition, ojson.Bool(false)
	f.gap(in.label(), "its condition is not known, and it fails if that is true: "+err.Error())
	return nil
}

func (f *frame) declare(e env, symbol string, source ojson.Object, parent *instance) error {
	loop := ojson.ObjectAt(source, "copy")
	label, n := cmp.Or(symbol, ojson.StringAt(loop, "name")), 1
	if loop != nil {
		count, known, err := e.count(loop)
		if err != nil {
			return f.locate(err, "resource", label)
		}
		if n = known; n < 0 {
			f.gap(label, "the count of its loop is not known: "+brief(count))
			f.uncounted = append(f.uncounted, uncounted{e, label, source, parent, count})
			return nil
		}
		f.addressed[fold(label)] = []*instance{}
	}
	for i := range n {
		if err := f.spend(resourceCost); err != nil {
			return err
		}
		in := &instance{env: e, source: source, symbol: symbol, parent: parent}
		if loop != nil {
			in.env.loops = e.loops.with(ojson.StringAt(loop, "name"), ojson.Int(i)).with("", ojson.Int(i))
			f.address(fold(label), in)
			if symbol != "" {
				in.symbol += "[" + strconv.Itoa(i) + "]"
			}
		}
		if symbol != "" {
			f.address(fold(in.symbol), in)
		}
		f.instances = append(f.instances, in)
		for _, child := range ojson.ArrayAt(source, "resources") {
			if err := f.declare(in.env, "", ojson.ObjectAt(child), in); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *frame) address(key string, in *instance) { f.addressed[key] = append(f.addressed[key], in) }

// prepare evaluates the condition and the id. Where the condition is false, ARM ignores an error in the id.
func (in *instance) prepare() error {
	var err error
	if in.condition, err = in.env.condition(in.source); err != nil {
		return err
	}
	if err = in.identify(); err == nil && !in.foreign() {
		in.addressByIdentity()
	}
	if !in.live() {
		return nil
	}
	return err
}

func (in *instance) addressByIdentity() {
	f := in.env.frame
	f.address(f.key(in.ID), in)
	if in.symbol == "" {
		f.address(f.key(in.Name), in)
		if name, ok := in.Name.(ojson.String); ok {
			f.address(fold(in.Type+"/"+string(name)), in)
		}
	}
}

// field evaluates a string of the resource's identity. One that is missing, null or empty is nil.
func (in *instance) field(key string) (ojson.Value, error) {
	v, err := in.env.value(in.source.GetFold(key))
	switch {
	case err != nil || ojson.IsNull(v) || v == ojson.String(""):
		return nil, err
	case v.Kind() != ojson.StringKind && !isUnknown(v):
		return nil, fmt.Errorf("its %s must be a string, not %s", key, armfn.Describe(v))
	}
	return v, nil
}

// identify works out the type, name and id, once.
func (in *instance) identify() error {
	if !in.identified {
		in.identified, in.identityErr = true, errCycle
		in.identityErr = in.evaluateIdentity()
	}
	return in.identityErr
}

func (in *instance) evaluateIdentity() error {
	var fields [6]ojson.Value
	for i, key := range [...]string{"type", "apiVersion", "name", "scope", "subscriptionId", "resourceGroup"} {
		var err error
		if fields[i], err = in.field(key); err != nil {
			return err
		}
	}
	in.Type, in.APIVersion, in.Name = ojson.StringAt(fields[0]), ojson.StringAt(fields[1]), fields[2]
	if in.foreign() {
		return nil
	}
	if in.Type == "" || in.Name == nil {
		return errors.New("it needs a type and a name")
	}
	e := in.env
	if namespace, _, _ := strings.Cut(in.Type, "/"); in.parent != nil && !strings.Contains(namespace, ".") {
		if err := in.parent.identify(); err != nil {
			return err
		}
		in.Type, in.Name = in.parent.Type+"/"+in.Type, e.join(pieces{in.parent.Name, ojson.String("/"), in.Name})
	}
	names, err := e.segments(in.Name, in.Type)
	if err != nil {
		return err
	}
	var h holes
	scope := h.text(in.locateIn(fields[3], fields[4], fields[5])...)
	id, err := armid.Build(scope, strings.ReplaceAll(in.Type, armid.Hole, ""), h.each(names)...)
	in.ID = e.join(h.fill(id))
	return err
}

// locateIn sets the place of the resource, and returns the id of what it lies in or extends.
func (in *instance) locateIn(scope, subscription, group ojson.Value) pieces {
	p := &in.place
	*p = in.env.place
	if subscription != nil {
		p.level, p.subscription = inSubscription, subscription
	}
	if group != nil {
		p.level, p.group = inGroup, group
	}
	if strings.EqualFold(in.Type, armid.GroupType) && p.level == inGroup {
		p.level = inSubscription
	}
	if scope == nil {
		return p.id()
	}
	target := piecesOf(scope)
	prefix := fold(target.prefix())
	switch {
	case scope == ojson.String("/"):
		p.level = inTenant
	case strings.HasPrefix("/providers/"+prefix, fold(armid.ManagementGroups)):
		target = piecesOf(ojson.String("/providers/"), scope)
		fallthrough
	case strings.HasPrefix(prefix, fold(armid.ManagementGroups)):
		segments := target.split()
		p.level, p.managementGroup = inManagementGroup, in.env.join(segments[4])
		return target
	case prefix == "" || prefix[0] == '/':
		return target
	default:
		return piecesOf(append(p.id(), ojson.String("/providers/"), scope)...)
	}
	return nil
}
