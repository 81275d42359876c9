package made

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// jsonTemplate is a module that is ARM JSON, as every published one is.
type jsonTemplate ojson.Object

func (t jsonTemplate) at(keys ...string) ojson.Value { return ojson.At(ojson.Object(t), keys...) }

func (t jsonTemplate) defaultOf(name string) *armexpr.Expr {
	return parse(t.at("parameters", name, "defaultValue"))
}

func (t jsonTemplate) output(name string) *armexpr.Expr { return parse(t.at("outputs", name, "value")) }

func (t jsonTemplate) variable(name string) *armexpr.Expr {
	for _, loop := range ojson.ArrayAt(t.at("variables", "copy")) {
		if strings.EqualFold(ojson.StringAt(loop, "name"), name) {
			return parseLoop(loop)
		}
	}
	return parse(t.at("variables", name))
}

func (t jsonTemplate) function(name string) (parameters []string, body *armexpr.Expr) {
	namespace, member, _ := strings.Cut(name, ".")
	for _, group := range ojson.ArrayAt(t.at("functions")) {
		if function := ojson.At(group, "members", member); function != nil && strings.EqualFold(ojson.StringAt(group, "namespace"), namespace) {
			for _, parameter := range ojson.ArrayAt(function, "parameters") {
				parameters = append(parameters, ojson.StringAt(parameter, "name"))
			}
			return parameters, parse(ojson.At(function, "output", "value"))
		}
	}
	return nil, nil
}

func (t jsonTemplate) entries() []entry { return entriesIn(t.at("resources"), nil) }

// entriesIn returns those of a list or an object of resources, and of the children in them.
func entriesIn(resources ojson.Value, parent *entry) (all []entry) {
	members := slices.Clip(ojson.ObjectAt(resources))
	for _, resource := range ojson.ArrayAt(resources) {
		members = append(members, ojson.Member{Value: resource})
	}
	for _, member := range members {
		e := jsonEntry(member.Key, ojson.ObjectAt(member.Value), parent)
		if ojson.At(member.Value, "existing") != ojson.Bool(true) {
			all = append(all, e)
		}
		all = append(all, entriesIn(ojson.At(member.Value, "resources"), &e)...)
	}
	return all
}

func jsonEntry(symbol string, resource ojson.Object, parent *entry) entry {
	part := func(key string) *armexpr.Expr { return parse(resource.GetFold(key)) }
	e := entry{symbol: symbol, kind: strings.TrimSuffix(ojson.StringAt(resource, "type"), "/"), loop: resource.GetFold("copy") != nil}
	e.condition = func() *armexpr.Expr { return cmp.Or(part("condition"), armexpr.True) }
	e.name = func() *armexpr.Expr { return cmp.Or(part("name"), unfollowed("one of its resources has no name")) }
	e.scope = func() *armexpr.Expr {
		scope, subscription, group := part("scope"), part("subscriptionId"), part("resourceGroup")
		switch {
		case subscription == nil && group == nil:
			return scope
		case scope != nil:
			return unfollowed("one of its resources has both a scope and a group or subscription")
		}
		return scopeID(subscription, group)
	}
	provider, _, _ := strings.Cut(e.kind, "/")
	switch {
	case armexpr.IsExpression(e.kind):
		e.kind = ""
	case parent != nil && !strings.Contains(provider, "."): // a child with a short type and name
		own := e.name
		e.name, e.scope = func() *armexpr.Expr { return joined(parent.name(), own()) }, parent.scope
		if e.kind = parent.kind + "/" + e.kind; parent.kind == "" {
			e.kind = ""
		}
	case strings.EqualFold(e.kind, deploymentType):
		e.nested, e.argument = nestedIn(resource.GetFold("properties"))
	}
	e.loop = e.loop || parent != nil && parent.loop
	return e
}

// nestedIn returns the template of a deployment and its arguments. One whose expressions belong to the outer template is
// not followed, unless it deploys nothing.
func nestedIn(properties ojson.Value) (template, func(string) *armexpr.Expr) {
	nested := jsonTemplate(ojson.ObjectAt(properties, "template"))
	if nested == nil || !strings.EqualFold(ojson.StringAt(properties, "expressionEvaluationOptions", "scope"), "inner") && len(nested.entries()) > 0 {
		return nil, nil
	}
	return nested, func(name string) *armexpr.Expr {
		arguments := ojson.At(properties, "parameters")
		if _, isWrittenOut := arguments.(ojson.Object); arguments != nil && !isWrittenOut || ojson.At(properties, "parametersLink") != nil {
			return unfollowed("it computes the parameters of a nested deployment as a whole")
		}
		if given := parse(ojson.At(arguments, name)); given != nil {
			return armexpr.Heap.Member(given, "value")
		}
		return nil
	}
}

// parse returns the JSON of a template as an expression, and nil for nil.
func parse(value ojson.Value) *armexpr.Expr {
	switch value := value.(type) {
	case nil:
		return nil
	case ojson.String:
		parsed, err := armexpr.ParseString(string(value))
		if err != nil {
			return unfollowed("in its template, " + err.Error())
		}
		return parsed
	case ojson.Array:
		array := armexpr.Heap.Array(len(value))
		for _, item := range value {
			armexpr.Heap.Push(array, parse(item))
		}
		return array
	case ojson.Object:
		object := armexpr.Heap.Object(len(value))
		for _, member := range value {
			loops, isList := member.Value.(ojson.Array)
			if !isList || !strings.EqualFold(member.Key, "copy") {
				armexpr.Heap.Push(object, parse(ojson.String(member.Key)), parse(member.Value))
				continue
			}
			for _, loop := range loops {
				armexpr.Heap.Push(object, armexpr.Heap.Str(ojson.StringAt(loop, "name")), parseLoop(loop))
			}
		}
		return object
	}
	return armexpr.Heap.Constant(value)
}

// parseLoop returns a copy as a call of map, whose lambda's variable has the name that copyIndex asks for.
func parseLoop(loop ojson.Value) *armexpr.Expr {
	b, damaged := armexpr.Heap, unfollowed("one of its loops is incomplete")
	return b.Call("map", b.Call("range", b.Int(0), cmp.Or(parse(ojson.At(loop, "count")), damaged)),
		b.Call("lambda", b.Str(ojson.StringAt(loop, "name")), cmp.Or(parse(ojson.At(loop, "input")), damaged)))
}
