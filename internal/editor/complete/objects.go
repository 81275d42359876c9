package complete

import (
	"maps"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/editor/describe"
	"github.com/bicepx/bicepx/internal/editor/navigate"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

func isWritable(property *types.Property) bool {
	return !property.Flags.Has(types.ReadOnly | types.Fallback)
}

func isRequired(property *types.Property) bool {
	return isWritable(property) && property.Flags.Has(types.Required) && !types.IsNullable(property.Type.Resolve())
}

// keys offers the properties that an object does not have yet, besides the one being written, which may be nil.
func (c *completer) keys(object *ast.Object, own *ast.Property) {
	before, after := c.before(), c.after()
	if own == nil && (!c.isWithin(object, '}') || before != "" && !strings.ContainsAny(before[len(before)-1:], "{,") ||
		after != "" && !strings.ContainsAny(after[:1], "},/")) {
		return
	}
	colon := ": "
	if strings.HasPrefix(after, ":") {
		colon = ""
	}
	arm, parameters := cursor.Arm(c.File, object), navigate.Members(navigate.Callee(c.File, object), model.Param)
	body := c.writable(object, arm)
	unset := &types.Object{}
	for _, property := range body.Properties {
		if set := object.Property(property.Name); isWritable(&property) && (set == nil || set == own && colon != "") {
			unset.Properties = append(unset.Properties, property)
		}
	}
	slices.SortStableFunc(unset.Properties, func(a, b types.Property) int { return int(b.Flags&types.Required) - int(a.Flags&types.Required) })
	describer := describe.Properties(c.File, body, true)
	for _, property := range unset.Properties {
		item := Item{Label: property.Name, Kind: Property, Text: types.QuoteKey(property.Name) + colon}
		if parameter := parameters[property.Name]; parameter != nil {
			item.Doc = describe.Target(parameter)
		} else {
			item.Doc = describer(&property)
		}
		if strings.HasPrefix(c.Tree.Text(c.span), "'") {
			item.Filter = spelling.Quote(property.Name)
		}
		c.add(item)
	}
	if colon == "" {
		return
	}
	if lines := newSkeleton().required(unset, ""); lines != nil && before == "" && !c.isPatch() {
		c.add(Item{Label: "required-properties", Kind: Template, Text: strings.Join(lines, "\n")})
	}
	if arm != nil && !arm.CallsModule() {
		c.keywords("resource")
	}
}

// isPatch reports whether the cursor is in an update, where what is left out is kept.
func (c *completer) isPatch() bool {
	for _, n := range slices.Backward(c.path) {
		switch n := n.(type) {
		case *ast.Array:
			return false
		case *ast.Object:
			if arm := cursor.Arm(c.File, n); arm != nil {
				return arm.Mode == ast.Update
			}
		}
	}
	return false
}

// writable returns the type that an object's keys come from. Of a union, only the tag is known until it is set.
func (c *completer) writable(object *ast.Object, arm *model.Arm) *types.Object {
	body := &types.Object{}
	switch shape := cursor.Shape(cursor.Expected(c.File, object)).(type) {
	case *types.Object:
		body = shape
	case *types.Tagged:
		if tag, _ := c.Constant(object.Value(shape.Tag)); shape.Variant(tag) != nil {
			body = shape.Variant(tag)
		} else {
			body.Properties = []types.Property{{Name: shape.Tag, Type: shape.Tags(), Flags: types.Required}}
		}
	}
	if arm == nil || arm.Mode == ast.Deploy || !arm.Owner.IsAzure() {
		return body
	}
	// An arm that deploys nothing names its resource either by id, or by name, scope and parent.
	body = body.Clone()
	byName := []string{"name", "scope", "parent"}
	body.Properties = slices.DeleteFunc(body.Properties, func(p types.Property) bool {
		return p.Name == "id" || object.Property("id") != nil && slices.Contains(byName, p.Name)
	})
	if arm.Owner.Block.Container == nil && !slices.ContainsFunc(byName, func(name string) bool { return object.Property(name) != nil }) {
		body.Properties = append(body.Properties, types.Property{Name: "id", Type: types.AnyString, Flags: types.System})
	}
	return body
}

// objects offers an empty object, and one with all that a type, which may be nil, requires.
func (c *completer) objects(want types.Type) {
	c.template("{}", "{\n\t_\n}")
	for _, body := range types.Bodies(want) {
		label := "required-properties"
		if tagged, ok := want.(*types.Tagged); ok && body.Tag(tagged.Tag) != nil {
			label += "-" + body.Tag(tagged.Tag).Value
		}
		if text := newSkeleton().value(body, ""); strings.Contains(text, ":") {
			c.add(Item{Label: label, Kind: Template, Text: text})
		}
	}
}

// skeleton writes values with their required properties. Types may recur and share parts, so it stops after so many.
type skeleton struct {
	left int
	open []*types.Object
}

func newSkeleton() *skeleton { return &skeleton{left: 100} }

func (s *skeleton) value(t types.Type, indent string) string {
	switch t := t.(type) {
	case *types.StringLiteral:
		return spelling.Quote(t.Value)
	case *types.Tagged:
		return s.value(&types.Object{Properties: []types.Property{{Name: t.Tag, Type: t.Tags(), Flags: types.Required}}}, indent)
	case *types.Object:
		if slices.Contains(s.open, t) || s.left <= 0 {
			break
		}
		s.open = append(s.open, t)
		lines := s.required(t, indent+"\t")
		if s.open = s.open[:len(s.open)-1]; lines != nil {
			return "{\n" + strings.Join(lines, "\n") + "\n" + indent + "}"
		}
	}
	return Stop
}

func (s *skeleton) required(object *types.Object, indent string) (lines []string) {
	for _, property := range object.Properties {
		if isRequired(&property) {
			s.left--
			line := indent + types.QuoteKey(property.Name) + ": " + s.value(property.Type.Resolve(), indent)
			if property.Name == "name" {
				lines = slices.Insert(lines, 0, line)
			} else {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// members offers what may follow the dot after an expression.
func (c *completer) members(base ast.Expr) {
	if namespace := cursor.Namespace(c.File, base); namespace != "" {
		c.functions(namespace, nil)
		return
	}
	if c.wildcardMembers(base, false) {
		return
	}
	c.readable(base, c.member)
	// The outputs of the modules among a resource's arms are no part of its type.
	if symbol, index := c.Instance(base); symbol != nil && symbol.Block.Outputs != nil && (index == nil) == (symbol.Block.Loop == nil) {
		c.member("outputs", describe.Doc{})
	}
	if resource, ok := types.NonNull(c.TypeOf(base)).(*types.Resource); ok {
		names := []string{"getSecret"}
		for _, action := range resource.Actions {
			names = append(names, action.Name)
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			if function := builtins.ResourceFunction(resource, name); function != nil {
				c.add(c.callItem(name, describe.Function(function)))
			}
		}
	}
}

// member offers a property after a dot. One whose name needs quotes becomes an index.
func (c *completer) member(name string, doc describe.Doc) {
	item := Item{Label: name, Kind: Property, Doc: doc}
	if !spelling.IsBareKey(name) {
		head := c.Tree.Source[:c.span.Start]
		dot := strings.TrimSuffix(head, "?")
		if !strings.HasSuffix(dot, ".") {
			return
		}
		item.Span = ast.Span{Start: int32(len(dot)) - 1, End: c.span.End}
		item.Text, item.Filter = "["+head[len(dot):]+spelling.Quote(name)+"]", head[item.Span.Start:]+name
	}
	c.add(item)
}

func (c *completer) indexKeys(index *ast.Index) {
	c.readable(index.X, func(name string, doc describe.Doc) {
		c.add(Item{Label: spelling.Quote(name), Kind: Property, Doc: doc})
	})
}

func (c *completer) readable(base ast.Expr, offer func(name string, doc describe.Doc)) {
	shape, outputs := cursor.Shape(c.TypeOf(base)), map[string]*navigate.Target{}
	for _, module := range navigate.OutputsOf(c.File, base) {
		maps.Copy(outputs, navigate.Members(module, model.OutputValue))
	}
	if tagged, ok := shape.(*types.Tagged); ok && c.readsResource(base) { // the declaration does not say which variant it is
		shape = &types.Object{Properties: []types.Property{{Name: tagged.Tag, Type: tagged.Tags()}}}
	}
	c.properties(shape, func(property *types.Property, doc describe.Doc) {
		if output := outputs[property.Name]; output != nil {
			doc = describe.Target(output)
		}
		if !property.Flags.Has(types.WriteOnly) {
			offer(property.Name, doc)
		}
	})
}

func (c *completer) readsResource(x ast.Expr) bool {
	for ; x != nil; x = model.BaseOf(ast.Unwrap(x)) {
		if symbol, _ := c.Instance(x); symbol != nil {
			return symbol.Kind == model.Resource && symbol.Block.Arms[0].Mode == ast.Deploy && !symbol.HasAdditions()
		}
	}
	return false
}

// properties visits the declared properties of an object, or of any variant of a union.
func (c *completer) properties(shape types.Type, visit func(*types.Property, describe.Doc)) {
	seen := map[string]bool{}
	for _, body := range types.Bodies(shape) {
		describer := describe.Properties(c.File, body, false)
		for _, property := range body.Properties {
			if !seen[property.Name] && !property.Flags.Has(types.Fallback) {
				seen[property.Name] = true
				visit(&property, describer(&property))
			}
		}
	}
}

// wildcardMembers offers the types, or else the other exports, of import * as name, and reports whether base is one.
func (c *completer) wildcardMembers(base ast.Node, wantTypes bool) bool {
	wildcard := c.SymbolOf(base)
	if wildcard == nil || wildcard.Kind != model.Wildcard || wildcard.Target == nil {
		return false
	}
	for _, export := range wildcard.Target.Exports {
		if (export.Kind == model.TypeAlias) == wantTypes && spelling.IsBareKey(export.Name) {
			c.target(export.Name, navigate.Exported(wildcard.Target, export))
		}
	}
	return true
}

// children offers the resources nested in any arm of one.
func (c *completer) children(base ast.Expr) {
	parent, _ := c.Instance(base)
	if parent == nil {
		return
	}
	seen := map[string]bool{"": true}
	for _, twin := range append([]*model.Symbol{parent}, parent.Block.Twins...) {
		for _, arm := range twin.Block.Arms {
			for _, child := range arm.Children {
				if !seen[child.Name] {
					seen[child.Name] = true
					c.symbol(child)
				}
			}
		}
	}
}
