package docs

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// mostProperties ends the listing of one declaration, which shared types can make exponentially long.
const mostProperties = 2000

// schema is a type as the template has it, where imports are resolved and decorators evaluated.
type schema struct {
	declared map[[2]string]ojson.Value // what the template declares, by section and name
	node     ojson.Object              // with all that its references lead to
	through  []string                  // the references on the way from the declaration
	recurs   bool
}

func schemaOfTemplate(template ojson.Value) schema {
	declared := map[[2]string]ojson.Value{}
	for _, section := range ojson.ObjectAt(template) {
		for _, m := range ojson.ObjectAt(section.Value) {
			declared[[2]string{section.Key, m.Key}] = m.Value
		}
	}
	return schema{declared: declared}
}

// at returns the schema of a declaration, or of a part of s.
func (s schema) at(node ojson.Value) schema {
	s.node, s.recurs = ojson.ObjectAt(node), false
	outer, own := s.through, []string(nil)
	for ref := ojson.StringAt(s.node, "$ref"); ref != "" && !slices.Contains(own, ref); ref = ojson.StringAt(s.node, "$ref") {
		own, s.recurs = append(own, ref), s.recurs || slices.Contains(outer, ref)
		path := slices.DeleteFunc(ojson.Segments(strings.TrimPrefix(ref, "#")), func(key string) bool { return key == "" })
		var merged ojson.Object
		if len(path) >= 2 {
			merged = ojson.ObjectAt(ojson.Follow(s.declared[[2]string(path)], path[2:]))
		}
		for _, member := range s.node.Without("$ref") {
			if member.Key != "metadata" || ojson.At(member.Value, "description") != nil {
				merged = merged.With(member.Key, member.Value)
			}
		}
		s.node = merged
	}
	s.through = slices.Concat(outer, own)
	return s
}

func (s schema) typeName() string {
	if name := ojson.StringAt(s.node, "type"); name != "" {
		return name
	}
	return "any"
}

func (s schema) isSecure() bool { return strings.HasPrefix(s.typeName(), "secure") }

func (s schema) description() string {
	return phrase(armexpr.Unescape(ojson.StringAt(s.node, "metadata", "description")))
}

// details lists the limits and the parts of a type, as Markdown at an indentation. room counts the properties down.
func (s schema) details(indent string, room *int) (list []string) {
	item := func(text string) { list = append(list, indent+"- "+text) }
	if s.isSecure() {
		item("Secure: Yes")
	} else if allowed := s.allowed(); allowed != "" {
		item("Allowed values: " + allowed)
	}
	for _, limit := range [...][2]string{{"minValue", "Min value"}, {"maxValue", "Max value"}, {"minLength", "Min length"}, {"maxLength", "Max length"}} {
		if value := s.node.Get(limit[0]); value != nil {
			item(limit[1] + ": " + ojson.Marshal(value))
		}
	}
	for s.node.Get("items") != nil && !s.recurs {
		s = s.at(s.node.Get("items"))
		if allowed := s.allowed(); allowed != "" && !s.isSecure() {
			item("Allowed items: " + allowed)
		}
	}
	if s.recurs {
		item("The type recurs here.")
		return list
	}
	if properties := s.properties(indent+"  ", room); properties != nil {
		item("Properties:")
		list = append(list, properties...)
	}
	if tag := ojson.StringAt(s.node, "discriminator", "propertyName"); tag != "" && *room > 0 {
		item("Discriminator: " + code(tag))
		for _, variant := range ojson.ObjectAt(s.node, "discriminator", "mapping").Sorted() {
			list = append(list, indent+"  - "+code(variant.Key)+":")
			if body := s.at(variant.Value); !body.recurs {
				list = append(list, body.properties(indent+"    ", room)...)
			}
		}
	}
	return list
}

func (s schema) allowed() string {
	var values []string
	for _, value := range ojson.ArrayAt(s.node, "allowedValues") {
		if text, ok := value.(ojson.String); ok {
			values = append(values, code(string(text)))
		} else {
			values = append(values, code(ojson.Marshal(value)))
		}
	}
	return strings.Join(values, ", ")
}

func (s schema) properties(indent string, room *int) (list []string) {
	members := ojson.ObjectAt(s.node, "properties").Sorted()
	named := len(members)
	if rest := ojson.ObjectAt(s.node, "additionalProperties"); rest != nil {
		members = append(members, ojson.Member{Key: "*", Value: rest})
	}
	for i, member := range members {
		if *room--; *room < 0 {
			return append(list, indent+"- The rest is left out.")
		}
		property := s.at(member.Value)
		line := indent + "- " + code(member.Key) + " (" + code(property.typeName()) + ")"
		if i < named && property.node.Get("nullable") != ojson.Bool(true) {
			line += ", required"
		}
		if description := property.description(); description != "" {
			line += ": " + description
		}
		list = append(append(list, line), property.details(indent+"  ", room)...)
	}
	return list
}
