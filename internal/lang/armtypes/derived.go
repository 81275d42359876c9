package armtypes

import (
	"cmp"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Derivation reads the mark on a schema that was made from a resource's type: which part, and with which of resource<>,
// resourceInput<> and resourceOutput<>. Both are empty without a mark.
func Derivation(mark ojson.Value) (source, function string) {
	switch {
	case mark == nil:
		return "", ""
	case mark.Kind() == ojson.StringKind: // older templates have the source alone
		return ojson.StringAt(mark), "resource"
	case ojson.At(mark, "output") == ojson.Bool(true):
		return ojson.StringAt(mark, "source"), "resourceOutput"
	}
	return ojson.StringAt(mark, "source"), "resourceInput"
}

// derived returns the part of a resource that a schema was made from with resourceInput<> or resourceOutput<>. It is nil
// for other schemas, and where the catalog lacks that part.
func (l *loader) derived(s schema) types.Type {
	source, function := Derivation(s.get("metadata", model.DerivedTypeKey))
	if function == "" || l.azure == nil {
		return nil
	}
	name, pointer, _ := strings.Cut(source, "#")
	resourceType, version, _ := strings.Cut(name, "@")
	resource := l.azure.Resource(types.ResourceName{Type: resourceType, Version: version})
	if resource == nil {
		return nil
	}
	t := resource.Body
	if pointer != "" {
		t = descend(t, ojson.Segments(pointer))
	}
	switch {
	case t == nil, s.isSecure() && !t.Has(types.Secure):
		return nil
	case resource.Match == types.Newer:
		t = types.Opened(t)
	}
	switch function {
	case "resource":
		return t
	case "resourceOutput":
		return types.Writable(t)
	}
	return types.Readable(t)
}

// descend follows a pointer that is spelled as for a schema, such as properties/sku/properties/name.
func descend(t types.Type, path []string) types.Type {
	for len(path) > 0 {
		var next types.Ref
		step := strings.ToLower(path[0])
		switch current := t.(type) {
		case *types.Object:
			var property *types.Property
			if step == "additionalproperties" {
				property, path = current.Rest, path[1:]
			} else if step == "properties" && len(path) > 1 {
				property, path = cmp.Or(current.Property(path[1]), current.PropertyIgnoringCase(path[1])), path[2:]
			}
			if property != nil {
				next = property.Type
			}
		case *types.Array:
			if step == "items" {
				next, path = current.Item, path[1:]
			}
		case *types.Tagged:
			if step == "discriminator" && len(path) >= 3 && current.Variant(path[2]) != nil {
				next, path = current.Variant(path[2]), path[3:]
			}
		}
		if next == nil {
			return nil
		}
		t = next.Resolve()
	}
	return t
}
