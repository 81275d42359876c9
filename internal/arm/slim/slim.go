// Package slim takes out of a template what ARM does not act on.
//
// It follows the template's structure and never searches by name, as a body, a default value or a declared property may
// have keys such as "metadata" of its own.
package slim

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Template returns a template without metadata and comments, at every depth. Only the name of its generator stays.
func Template(whole ojson.Value) ojson.Value {
	return template(whole, func(metadata ojson.Value) ojson.Value {
		return rewrite(metadata, rules{"_generator": keep}, drop)
	})
}

// A change returns what takes the place of a value, or nil for nothing.
type (
	change func(ojson.Value) ojson.Value
	rules  map[string]change // by a key in lower case, since ARM takes any
)

func keep(v ojson.Value) ojson.Value { return v }
func drop(ojson.Value) ojson.Value   { return nil }

// rewrite changes the members of an object by their rules, and the others with rest. Any other value stays.
func rewrite(v ojson.Value, byKey rules, rest change) ojson.Value {
	object, isObject := v.(ojson.Object)
	if !isObject {
		return v
	}
	changed := make(ojson.Object, 0, len(object))
	for _, member := range object {
		rule := byKey[strings.ToLower(member.Key)]
		if rule == nil {
			rule = rest
		}
		if member.Value = rule(member.Value); member.Value != nil {
			changed = append(changed, member)
		}
	}
	return changed
}

// each applies a change to the items of an array, or the members of an object.
func each(one change) change {
	return func(v ojson.Value) ojson.Value {
		if items, isArray := v.(ojson.Array); isArray {
			return ojson.ArrayOf(items, one)
		}
		return rewrite(v, nil, one)
	}
}

func within(byKey rules) change {
	return func(v ojson.Value) ojson.Value { return rewrite(v, byKey, keep) }
}

func template(v ojson.Value, metadata change) ojson.Value {
	if readsItself(v) {
		return v
	}
	function := within(rules{"metadata": drop, "parameters": each(schema), "output": schema})
	return rewrite(v, rules{
		"metadata": metadata, "definitions": each(schema), "parameters": each(schema), "outputs": each(schema),
		"functions": each(within(rules{"members": each(function)})), "resources": each(resource),
	}, keep)
}

func schema(v ojson.Value) ojson.Value {
	return rewrite(v, rules{
		"metadata": drop, "properties": each(schema), "additionalproperties": schema, "items": schema, "prefixitems": each(schema),
		"discriminator": within(rules{"mapping": each(schema)}),
	}, keep)
}

func resource(v ojson.Value) ojson.Value {
	byKey := rules{"metadata": drop, "comments": drop, "resources": each(resource)}
	if isDeployment(v) {
		byKey["properties"] = within(rules{"template": func(nested ojson.Value) ojson.Value { return template(nested, drop) }})
	}
	return rewrite(v, byKey, keep)
}

func isDeployment(resource ojson.Value) bool {
	return strings.EqualFold(ojson.StringAt(resource, "type"), "Microsoft.Resources/deployments")
}

// deploymentRead matches a call of deployment(), with its path if that cannot lead into the template.
var deploymentRead = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bdeployment\s*\(\s*\)(\.(name|location|properties\.(templateLink|mode|template\.contentVersion)))?`)
})

// readsItself reports whether an expression may read the template's own text, as deployment().properties.template does.
// A nested template with a scope of its own reads only itself.
func readsItself(v ojson.Value) bool {
	switch v := v.(type) {
	case ojson.String:
		return strings.HasPrefix(string(v), "[") &&
			slices.ContainsFunc(deploymentRead().FindAllStringSubmatch(string(v), -1), func(match []string) bool { return match[1] == "" })
	case ojson.Array:
		return slices.ContainsFunc(v, readsItself)
	case ojson.Object:
		inner := strings.EqualFold(ojson.StringAt(v, "expressionEvaluationOptions", "scope"), "inner")
		return slices.ContainsFunc(v, func(m ojson.Member) bool {
			return (!inner || m.Key != "template") && (readsItself(ojson.String(m.Key)) || readsItself(m.Value))
		})
	}
	return false
}
