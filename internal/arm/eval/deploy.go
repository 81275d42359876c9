package eval

import (
	"errors"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func (f *frame) deployResources() error {
	for _, in := range f.instances {
		if err := in.deploy(); err != nil {
			return err
		}
	}
	f.result.collect(f.instances)
	return nil
}

func (d *Deployment) collect(instances []*instance) {
	for _, in := range instances {
		if in.nested != nil {
			d.Nested = append(d.Nested, in.nested)
		} else if in.live() && !in.existing() {
			d.Resources = append(d.Resources, &in.Resource)
		}
	}
}

// Conditions yields, for each resource or item of a loop whose condition is known, the index of its entry in the template
// and whether it is live.
func (d *Deployment) Conditions(yield func(entry int, live bool) bool) {
	for _, in := range d.frame.instances {
		if live, known := in.condition.(ojson.Bool); known && !yield(in.entry, bool(live)) {
			return
		}
	}
}

// deploy evaluates the resource, after those that it depends on. Even if its condition is false, ARM reads the existing
// ones among them.
func (in *instance) deploy() error {
	f := in.env.frame
	if in.done {
		return nil
	}
	if in.started {
		return f.locate(errCycle, "resource", in.label())
	}
	in.started = true
	err := in.awaitDependencies()
	if err == nil && in.live() {
		err = f.excuse(in, in.write())
	}
	in.started, in.done = false, err == nil
	return f.locate(err, "resource", in.label())
}

// awaitDependencies looks through a resource whose condition is false, to those that it depends on.
func (in *instance) awaitDependencies() error {
	f := in.env.frame
	queue, err := in.dependencies()
	if in.live() {
		if err := f.excuse(in, err); err != nil {
			return err
		}
	}
	if err := refuseTwins(queue); err != nil {
		return err
	}
	if in.live() && in.ID != nil {
		// ARM keeps dependencies by id, so those of a twin whose condition is false bind this one too.
		queue = append(queue, slices.DeleteFunc(slices.Clone(f.addressed[f.key(in.ID)]), (*instance).live)...)
	}
	for seen := map[*instance]bool{}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if err = f.spend(1); err != nil {
			return err
		}
		if next.live() {
			if err = next.deploy(); err == nil && next.live() && next.existing() {
				_, err = f.fetch(next.ID)
			}
		} else if !seen[next] {
			seen[next] = true
			further, _ := next.dependencies()
			queue = append(queue, further...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// dependencies returns the other resources that dependsOn names. Where the condition is false, ARM ignores an error.
func (in *instance) dependencies() (found []*instance, err error) {
	if err := in.identify(); err != nil {
		return nil, err
	}
	for _, source := range ojson.ArrayAt(in.source, "dependsOn") {
		target, err := in.env.value(source)
		if err != nil {
			return nil, err
		}
		found = append(found, in.env.addressed[in.env.key(target)]...)
	}
	return slices.DeleteFunc(found, func(other *instance) bool { return other == in }), nil
}

func (in *instance) write() error {
	e := in.env
	e.early = false
	if in.Condition = e.result.Condition; isUnknown(in.condition) {
		if in.Condition = in.condition; e.result.Condition != nil {
			in.Condition = e.pending("and", e.result.Condition, in.condition)
		}
	}
	if in.existing() {
		return nil
	}
	if err := e.assert(ojson.ObjectAt(in.source, "asserts")); err != nil {
		return err
	}
	in.Manner = in.manner(e)
	if strings.EqualFold(in.Type, deploymentType) {
		if expanded, err := in.deployNested(e); expanded || err != nil {
			return err
		}
	}
	body, err := e.object(in.source.Without("type", "apiVersion", "name", "scope", "subscriptionId", "resourceGroup", "condition",
		"copy", "dependsOn", "existing", "resources", "comments", "metadata", "import", "extension", "@options"))
	if err != nil {
		return err
	}
	if isUnknown(body) {
		return errors.New("one of its top-level keys is not known before the deployment starts")
	}
	in.Body = slices.DeleteFunc(ojson.ObjectAt(body), func(m ojson.Member) bool { return ojson.IsNull(m.Value) })
	if strings.EqualFold(in.Type, armid.GroupType) {
		e.groups[e.key(in.ID)] = &in.Resource
	}
	if id, ok := actual(in.ID).(ojson.String); ok && e.Cloud != nil {
		plain, _ := e.reveal(in.Body)
		return e.Cloud.Put(string(id), plain.(ojson.Object))
	}
	return nil
}

// fetch reads a resource from the Cloud, if there is one.
func (r *run) fetch(id ojson.Value) (ojson.Object, error) {
	if id, ok := actual(id).(ojson.String); ok && r.Cloud != nil {
		return r.Cloud.Get(string(id))
	}
	return nil, nil
}
