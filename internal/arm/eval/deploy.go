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
		if f.Cloud != nil && in.existing() {
			continue // ARM reads it only for something that depends on it or refers to it
		}
		if err := in.deploy(); err != nil {
			return err
		}
	}
	for _, in := range f.instances {
		if in.nested != nil {
			f.result.Nested = append(f.result.Nested, in.nested)
		} else if in.live() && !in.existing() {
			f.result.Resources = append(f.result.Resources, &in.Resource)
		}
	}
	return nil
}

// deploy evaluates the resource, after those that it depends on.
func (in *instance) deploy() error {
	f := in.env.frame
	if in.done || !in.live() {
		return nil
	}
	if in.started {
		return f.locate(errCycle, "resource", in.label())
	}
	in.started = true
	err := in.awaitDependencies()
	if err == nil {
		err = f.excuse(in, in.write())
	}
	in.started, in.done = false, err == nil
	return f.locate(err, "resource", in.label())
}

func (in *instance) awaitDependencies() error {
	f := in.env.frame
	for _, source := range ojson.ArrayAt(in.source, "dependsOn") {
		// The id of a resource whose condition is false need not be one that can be evaluated.
		target := orFailure(in.env.value(source))
		dependencies := f.addressed[f.key(target)]
		if err := f.spend(len(dependencies)); err != nil {
			return err
		}
		for _, dependency := range dependencies {
			if dependency == in {
				continue
			}
			err := dependency.deploy()
			if err == nil && dependency.existing() && dependency.live() {
				_, err = f.fetch(dependency.ID)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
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
