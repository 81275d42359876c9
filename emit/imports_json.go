package emit

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/looptext"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// armSource copies declarations out of an ARM template, in the form that Bicep of the same meaning would take.
type armSource struct {
	*builder
	file *model.File
}

// shortName returns the name that a type or function had in Bicep, if it had one.
func shortName(kind model.SymbolKind, key string) string {
	prefix := definitionsPointer
	if kind == model.Function {
		prefix = model.FunctionNamespace + "."
	}
	if name, found := strings.CutPrefix(key, prefix); found && kind != model.Variable && spelling.IsIdentifier(name) {
		return name
	}
	return key
}

// nameOf returns the name here of a declaration there. It is empty while the closure is being gathered.
func (s armSource) nameOf(kind model.SymbolKind, key string) string {
	s.imports.namesAsked++
	return s.include(s.file, kind, key).name
}

func (s armSource) refuse(cause string) {
	for _, symbol := range s.host.file.Symbols {
		if symbol.Target == s.file && symbol.Kind != model.Module {
			s.at = symbol
			break
		}
	}
	s.builder.refuse(messages.BadImportedTemplate, s.sourceName(s.file), cause)
}

func (s armSource) declaration(o *origin) (copied *value) {
	if o.copied != nil {
		return o.copied
	}
	switch o.kind {
	case model.TypeAlias:
		if definition := definitionAt(s.file.Document.Outline, o.key); definition != nil {
			copied = s.field(definition)
		}
	case model.Variable:
		copied = s.variable(o)
	default:
		copied = s.function(o.key)
	}
	if copied == nil {
		s.refuse("it uses " + o.original + " and does not declare it")
	}
	return copied
}

func (s armSource) variable(o *origin) *value {
	if declared := ojson.At(s.file.Document.Outline, "variables", o.key); declared != nil && o.key != "copy" {
		return s.value(declared, nil)
	}
	for _, loop := range ojson.ArrayAt(s.file.Document.Outline, "variables", "copy") {
		if strings.EqualFold(ojson.StringAt(loop, "name"), o.key) {
			count := s.Call("range", s.Int(0), s.value(ojson.At(loop, "count"), nil))
			return s.Node(armexpr.Loop, "", count, s.value(looptext.Unquoted(ojson.At(loop, "input")), o))
		}
	}
	return nil
}

func (s armSource) function(key string) *value {
	namespace, name, _ := strings.Cut(key, ".")
	for _, group := range ojson.ArrayAt(s.file.Document.Outline, "functions") {
		declared := ojson.ObjectAt(group, "members", name)
		if declared == nil || !strings.EqualFold(ojson.StringAt(group, "namespace"), namespace) {
			continue
		}
		parameters := s.Array(0)
		for _, parameter := range ojson.ArrayAt(declared, "parameters") {
			s.Push(parameters, s.add(s.schema(parameter), "name", s.Str(ojson.StringAt(parameter, "name"))))
		}
		output := ojson.At(declared, "output")
		body := s.pair("parameters", parameters)
		s.add(body, "output", s.add(s.schema(output), "value", s.value(ojson.At(output, "value"), nil)))
		s.addUnlessEmpty(body, "metadata", s.pair("description", s.description(declared)))
		return body
	}
	return nil
}

// value copies JSON that may hold expressions. Loop is the variable whose input it is, or nil.
func (s armSource) value(data ojson.Value, loop *origin) *value {
	return s.FromJSON(data, func(text string) *value {
		if strings.EqualFold(text, "copy") {
			// As a key it is a loop there, so it must stay one here.
			return s.verbatim(text)
		}
		parsed, err := armexpr.ParseString(text)
		if err != nil {
			s.refuse(err.Error())
		}
		return s.expression(parsed, loop)
	})
}

func (s armSource) expression(e *value, loop *origin) *value {
	e = s.Map(e, func(item *value) *value { return s.expression(item, loop) })
	args := e.Items
	named := len(args) > 0 && args[0].Kind == armexpr.String
	switch {
	case e.Kind == armexpr.Call && strings.Contains(e.Text, "."):
		return s.Call(model.QualifiedFunction(s.nameOf(model.Function, e.Text)), args...)
	case e.IsCall("variables") && !named:
		s.refuse("it works out the name of a variable during the deployment")
	case e.IsCall("variables"):
		return s.Call("variables", s.Str(s.nameOf(model.Variable, args[0].Text)))
	case e.IsCall("copyIndex") && named && loop != nil && strings.EqualFold(args[0].Text, loop.key):
		index := s.Call("copyIndex", s.Str(loop.name))
		if len(args) > 1 {
			return s.Call("add", index, args[1])
		}
		return index
	}
	return e
}

// data copies JSON that holds no expressions.
func (s armSource) data(data ojson.Value) *value {
	return s.FromJSON(data, func(text string) *value { return s.Str(armexpr.Unescape(text)) })
}

func (s armSource) description(declared ojson.Value) *value {
	if text, isText := ojson.At(declared, "metadata", "description").(ojson.String); isText {
		return s.data(text)
	}
	return nil
}

func isSecure(declared ojson.Value) bool {
	return strings.HasPrefix(strings.ToLower(ojson.StringAt(declared, "type")), "secure")
}

// field copies a type with what decorators would add to it.
func (s armSource) field(declared ojson.Value) *value {
	c := constraints{
		secure:      isSecure(declared),
		sealed:      ojson.At(declared, "additionalProperties") == ojson.Bool(false),
		description: s.description(declared),
	}
	for i, key := range constraintKeys {
		switch v := ojson.At(declared, key).(type) {
		case ojson.Int:
			c.values[i] = s.data(v)
		case ojson.Object:
			if v = v.Without("description", model.ExportKey); len(v) > 0 {
				c.values[i] = s.data(v)
			}
		}
	}
	return s.constrain(s.schema(declared), c)
}

func (s armSource) schema(declared ojson.Value) *value {
	schema := s.shape(declared)
	if nullable, isSet := ojson.At(declared, "nullable").(ojson.Bool); isSet {
		s.withNullable(schema, bool(nullable))
	}
	return schema
}

func (s armSource) shape(declared ojson.Value) *value {
	name := strings.TrimPrefix(strings.ToLower(ojson.StringAt(declared, "type")), "secure")
	if allowed := s.allowedValues(declared); len(allowed) > 0 {
		if name == "array" && slices.ContainsFunc(allowed, func(v ojson.Value) bool { return v.Kind() != ojson.ArrayKind }) {
			return s.add(s.typed(name), "allowedValues", s.Constant(allowed))
		}
		return s.enumeration(allowed)
	}
	if ref := ojson.StringAt(declared, "$ref"); ref != "" {
		return s.referenceSchema(location{pointer: pointerTo(s.nameOf(model.TypeAlias, ref))})
	}
	switch name {
	case "array":
		return s.arrayShape(declared)
	case "object":
		return s.objectShape(declared)
	}
	return s.typed(name)
}

func (s armSource) allowedValues(declared ojson.Value) ojson.Array {
	allowed := slices.Clone(ojson.ArrayAt(declared, "allowedValues"))
	for i, v := range allowed {
		if text, isText := v.(ojson.String); isText {
			allowed[i] = ojson.String(armexpr.Unescape(string(text)))
		}
	}
	return sortLiterals(allowed)
}

func (s armSource) arrayShape(declared ojson.Value) *value {
	if prefix, isTuple := ojson.At(declared, "prefixItems").(ojson.Array); isTuple {
		items := s.Array(0)
		for _, item := range prefix {
			s.Push(items, s.field(item))
		}
		return s.tuple(items)
	}
	item, hasItem := ojson.At(declared, "items").(ojson.Object)
	if !hasItem {
		return s.typed("array")
	}
	isArray := strings.EqualFold(ojson.StringAt(item, "type"), "array")
	if allowed := s.allowedValues(item); len(allowed) > 0 && !isArray && item.GetFold("nullable") == nil {
		return s.add(s.typed("array"), "allowedValues", s.Constant(allowed))
	}
	// Bicep has no decorators for an item type, but a secret must stay one.
	return s.add(s.typed("array"), "items", s.constrain(s.schema(item), constraints{secure: isSecure(item)}))
}

func (s armSource) objectShape(declared ojson.Value) *value {
	if tag := ojson.StringAt(declared, "discriminator", "propertyName"); tag != "" {
		return s.discriminated(tag, s.variants(declared))
	}
	schema := s.typed("object")
	rest := ojson.At(declared, "additionalProperties")
	if ojson.At(declared, "properties") == nil && rest == nil {
		return schema
	}
	members := ojson.ObjectAt(declared, "properties")
	properties := s.Object(len(members))
	for _, member := range members {
		s.Push(properties, s.verbatim(member.Key), s.field(member.Value))
	}
	s.add(schema, "properties", properties)
	if rest, isType := rest.(ojson.Object); isType {
		s.add(schema, "additionalProperties", s.field(rest))
	}
	return schema
}

func (s armSource) variants(declared ojson.Value) *value {
	members := slices.Clone(ojson.ObjectAt(declared, "discriminator", "mapping"))
	slices.SortStableFunc(members, func(a, b ojson.Member) int { return strings.Compare(strings.ToUpper(a.Key), strings.ToUpper(b.Key)) })
	mapping := s.Object(len(members))
	for _, member := range members {
		s.add(mapping, member.Key, s.schema(member.Value))
	}
	return mapping
}
