// Package evaltest deploys templates to a cloud in memory, for tests.
package evaltest

import (
	"fmt"
	"path"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Where Deploy deploys.
const (
	Subscription = "00000000-0000-0000-0000-000000000001"
	Group        = "/subscriptions/" + Subscription + "/resourceGroups/rg"
)

// Cloud takes any write, and answers reads with what it holds.
type Cloud struct {
	// State has the resources by id. Under "$readOnly" it may have, by type or id, what is merged into each write;
	// {id} and {name} in its strings stand for the resource's.
	State ojson.Object
	// Writes has the bodies that were sent, by id, in order.
	Writes ojson.Object
}

// Options returns the scope that suits the template's schema: group rg in westus, or management group mg.
func Options(template ojson.Object) eval.Options {
	o := eval.Options{Scope: eval.Scope{TenantID: "00000000-0000-0000-0000-000000000002", Location: "westus", DeploymentName: "main"}}
	switch schema := ojson.StringAt(template, "$schema"); {
	case strings.Contains(schema, "/managementGroup"):
		o.ManagementGroup = "mg"
	case strings.Contains(schema, "/subscription"):
		o.SubscriptionID = Subscription
	case !strings.Contains(schema, "/tenant"):
		o.SubscriptionID, o.ResourceGroup = Subscription, "rg"
	}
	return o
}

// Deploy deploys a template with plain values for its parameters, and returns its outputs. Nothing is masked.
func (c *Cloud) Deploy(template, values ojson.Object) (ojson.Object, error) {
	options := Options(template)
	options.Cloud, options.Transparent = c, func(ojson.Object) bool { return true }
	d, err := eval.Deploy(template, Parameters(values), options)
	if err != nil {
		return nil, err
	}
	return d.Outputs, nil
}

// LastWrites returns the last body that was written to each id.
func (c *Cloud) LastWrites() ojson.Object {
	var last ojson.Object
	for _, m := range c.Writes {
		last = last.With(m.Key, m.Value)
	}
	return last
}

// Parameters wraps each value as a parameters file does.
func Parameters(values ojson.Object) ojson.Object {
	parameters := make(ojson.Object, len(values))
	for i, m := range values {
		parameters[i] = ojson.Member{Key: m.Key, Value: ojson.Object{{Key: "value", Value: m.Value}}}
	}
	return parameters
}

// Get implements eval.Cloud.
func (c *Cloud) Get(id string) (ojson.Object, error) {
	body, ok := c.State.GetFold(id).(ojson.Object)
	if !ok {
		return nil, fmt.Errorf("%s was not found", id)
	}
	return body.With("id", ojson.String(id)).With("name", ojson.String(path.Base(id))).With("type", ojson.String(typeOf(id))), nil
}

// Put implements eval.Cloud.
func (c *Cloud) Put(id string, body ojson.Object) error {
	c.Writes = append(c.Writes, ojson.Member{Key: id, Value: body})
	if owner, isTags := strings.CutSuffix(id, "/providers/Microsoft.Resources/tags/default"); isTags {
		resource, err := c.Get(owner)
		c.State = c.State.With(owner, resource.With("tags", ojson.At(body, "properties", "tags")))
		return err
	}
	layers := []ojson.Value{body, ojson.Object{{Key: "properties", Value: ojson.Object{{Key: "provisioningState", Value: ojson.String("Succeeded")}}}}}
	for _, key := range []string{typeOf(id), id} {
		if computed := ojson.At(c.State, "$readOnly", key); computed != nil {
			layer, err := ojson.Parse(strings.NewReplacer("{id}", id, "{name}", path.Base(id)).Replace(ojson.Marshal(computed)))
			if err != nil {
				return err
			}
			layers = append(layers, layer)
		}
	}
	stored, err := armfn.Call("union", layers...)
	c.State = c.State.With(id, stored)
	return err
}

// Post implements eval.Cloud. Unless "$actions" in the state has a reply for ID/ACTION, each field of it is ACTION:FIELD:ID.
func (c *Cloud) Post(id, action string) (ojson.Value, error) {
	if reply := ojson.At(c.State, "$actions", id+"/"+action); reply != nil {
		return reply, nil
	}
	field := func(name string) ojson.Value { return ojson.String(action + ":" + name + ":" + id) }
	key := func(name string) ojson.Value {
		return ojson.Object{{Key: "keyName", Value: ojson.String(name)}, {Key: "value", Value: field(name)}}
	}
	reply := ojson.Object{{Key: "keys", Value: ojson.Array{key("key1"), key("key2")}}}
	for _, name := range []string{"value", "primaryKey", "primarySharedKey", "primaryConnectionString"} {
		reply = reply.With(name, field(name))
	}
	_, err := c.Get(id)
	return reply, err
}

func typeOf(id string) string {
	r, _ := armid.Parse(id)
	return r.Type
}
