package catalog

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Definitions is one types.json: a list of types that refer to each other by their places in it.
type Definitions struct {
	nodes     []node
	resources []definedResource
	actions   []definedAction
	docs      []string

	stored []offset // of each node, or 0
	fault  error
}

type definedResource struct {
	name               types.ResourceName
	index, body        offset
	readable, writable types.Scope
}

type definedAction struct {
	of            types.ResourceName
	name          string
	output, input offset
	hasInput      bool
}

// ParseDefinitions reads a types.json.
func ParseDefinitions(data []byte) (*Definitions, error) {
	value, err := ojson.Parse(source.Decode(data))
	if err != nil {
		return nil, err
	}
	list, ok := value.(ojson.Array)
	if !ok {
		return nil, errors.New("it is not a list of types")
	}
	// The last node is a plain string, for properties that are given one.
	d := &Definitions{nodes: make([]node, len(list)+1), stored: make([]offset, len(list)+1), docs: []string{""}}
	d.nodes[len(list)].kind = stringKind
	for i, item := range list {
		object, _ := item.(ojson.Object)
		if d.nodes[i] = d.read(offset(i), object); d.fault != nil {
			return nil, fmt.Errorf("type %d %w", i, d.fault)
		}
	}
	for i := range d.nodes {
		if d.tidy(&d.nodes[i]); d.fault != nil {
			return nil, fmt.Errorf("type %d %w", i, d.fault)
		}
	}
	for _, resource := range d.resources {
		if !d.isBody(resource.body) {
			return nil, fmt.Errorf("the body of %s is not an object", resource.name)
		}
	}
	return d, nil
}

func (d *Definitions) isBody(index offset) bool {
	return int(index) < len(d.nodes) && (d.nodes[index].kind == objectKind || d.nodes[index].kind == taggedKind)
}

func (d *Definitions) read(index offset, o ojson.Object) node {
	n := node{secure: o.Get("sensitive") == ojson.Bool(true)}
	switch form := ojson.StringAt(o, "$type"); form {
	case "AnyType", "FunctionType", "NamespaceFunctionType":
	case "NullType":
		n.kind = nullKind
	case "BooleanType":
		n.kind = boolKind
	case "IntegerType":
		n.kind, n.min, n.max = intKind, bound(o, "minValue"), bound(o, "maxValue")
	case "StringType":
		n.kind, n.min, n.max = stringKind, bound(o, "minLength"), bound(o, "maxLength")
		if pattern := ojson.StringAt(o, "pattern"); pattern != "" {
			if _, err := syntax.Parse(pattern, syntax.Perl); err == nil {
				n.text = pattern
			}
		}
	case "StringLiteralType":
		n.kind, n.text = literalKind, ojson.StringAt(o, "value")
	case "ArrayType":
		n.kind, n.edges = arrayKind, []edge{{target: d.ref(o.Get("itemType"))}}
	case "UnionType":
		n.kind = unionKind
		for _, member := range ojson.ArrayAt(o, "elements") {
			n.edges = append(n.edges, edge{target: d.ref(member)})
		}
	case "ObjectType":
		n.kind, n.text, n.edges = objectKind, ojson.StringAt(o, "name"), d.properties(ojson.ObjectAt(o, "properties"))
		if rest := o.Get("additionalProperties"); !ojson.IsNull(rest) {
			n.edges = append(n.edges, edge{flags: restEdge, target: d.ref(rest)})
		}
	case "DiscriminatedObjectType":
		n.kind, n.text, n.detail = taggedKind, ojson.StringAt(o, "name"), ojson.StringAt(o, "discriminator")
		n.edges = d.properties(ojson.ObjectAt(o, "baseProperties"))
		for _, variant := range ojson.ObjectAt(o, "elements") {
			n.edges = append(n.edges, edge{name: variant.Key, flags: variantEdge, target: d.ref(variant.Value)})
		}
	case "ResourceType":
		readable, writable := scopes(o)
		d.resources = append(d.resources, definedResource{splitName(ojson.StringAt(o, "name")), index, d.ref(o.Get("body")), readable, writable})
	case "ResourceFunctionType":
		d.readAction(o)
	default:
		d.fault = fmt.Errorf("has the unknown form %q", form)
	}
	return n
}

func splitName(name string) types.ResourceName {
	resourceType, version, _ := strings.Cut(strings.Clone(name), "@")
	return types.ResourceName{Type: resourceType, Version: version}
}

// readAction keeps the list functions, which are the only ones that ARM lets a template call.
func (d *Definitions) readAction(o ojson.Object) {
	action := definedAction{
		of:       splitName(ojson.StringAt(o, "resourceType") + "@" + ojson.StringAt(o, "apiVersion")),
		name:     strings.Clone(ojson.StringAt(o, "name")),
		output:   d.ref(o.Get("output")),
		hasInput: !ojson.IsNull(o.Get("input")),
	}
	if action.hasInput {
		action.input = d.ref(o.Get("input"))
	}
	if strings.HasPrefix(strings.ToLower(action.name), "list") {
		d.actions = append(d.actions, action)
	}
}

func (d *Definitions) properties(properties ojson.Object) []edge {
	edges := make([]edge, len(properties), len(properties)+1)
	for i, property := range properties {
		flags, _ := ojson.At(property.Value, "flags").(ojson.Int)
		edges[i] = edge{name: property.Key, flags: edgeFlags(flags) & publishedFlags, target: d.ref(ojson.At(property.Value, "type"))}
		if description := ojson.StringAt(property.Value, "description"); description != "" {
			edges[i].doc, d.docs = offset(len(d.docs)), append(d.docs, description)
		}
	}
	return edges
}

// splitRef reads {"$ref": "FILE#/INDEX"}.
func splitRef(ref ojson.Value) (file string, index offset, ok bool) {
	file, digits, _ := strings.Cut(ojson.StringAt(ref, "$ref"), "#/")
	number, err := strconv.ParseUint(digits, 10, 31)
	return file, offset(number), err == nil
}

func (d *Definitions) ref(ref ojson.Value) offset {
	file, index, ok := splitRef(ref)
	if !ok || file != "" || int(index) >= len(d.nodes)-1 {
		d.fault = errors.New("refers to a type that is not in the file")
		return 0
	}
	return index
}

// tidy flattens a union and checks the variants of a tagged one, so that the decoder need not.
func (d *Definitions) tidy(n *node) {
	switch n.kind {
	case taggedKind:
		for _, e := range n.edges {
			if e.flags&variantEdge != 0 && d.nodes[e.target].kind != objectKind {
				d.fault = fmt.Errorf("has a variant, %q, that is not an object", e.name)
			}
		}
	case unionKind:
		var members []edge
		seen := make(map[offset]bool, len(n.edges))
		for queue := n.edges; len(queue) > 0; queue = queue[1:] {
			switch e := queue[0]; {
			case seen[e.target]:
			case d.nodes[e.target].kind == unionKind:
				seen[e.target], queue = true, append(queue, d.nodes[e.target].edges...)
			default:
				seen[e.target], members = true, append(members, e)
			}
		}
		n.edges = members
	}
}

func bound(o ojson.Object, key string) types.Bound {
	value, set := o.Get(key).(ojson.Int)
	return types.Bound{Set: set, Value: int64(value)}
}

// scopes reads where a resource can be read and written, in today's form or in that of before 2025.
func scopes(o ojson.Object) (readable, writable types.Scope) {
	read := func(key string) (scope types.Scope) {
		bits := bound(o, key).Value
		for i, s := range [...]types.Scope{types.TenantScope, types.ManagementGroupScope, types.SubscriptionScope, types.ResourceGroupScope, types.ResourceScope} {
			if bits&(1<<i) != 0 {
				scope |= s
			}
		}
		return scope
	}
	if bound(o, "readableScopes").Set || bound(o, "writableScopes").Set {
		return read("readableScopes"), read("writableScopes")
	}
	if readable = read("scopeType"); readable == 0 {
		readable = types.AzureScopes
	}
	const readOnly = 1
	if bound(o, "flags").Value&readOnly != 0 {
		return readable, 0
	}
	return readable, readable &^ read("readOnlyScopes")
}
