// Package writeback says what goes missing when a resource is read and written back, as an update does. It goes by the
// type alone: its flags, and what its list functions hand out.
package writeback

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// The steps of a Path that are no keys.
const (
	Items  = "[]"
	AnyKey = "*"
)

// Path leads from the top of a resource to a property.
type Path []string

// String returns the path as @accept has it: the keys, with dots between them.
func (p Path) String() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(p), func(step string) bool { return step == Items }), ".")
}

// Within reports whether the path is, or lies below, one that is spelled as String does.
func (p Path) Within(outer string) bool {
	outer = strings.NewReplacer("[]", "", "[*]", "").Replace(outer)
	return strings.HasPrefix(strings.ToLower(p.String())+".", strings.ToLower(outer)+".")
}

// Gap is a property that a write needs, and that a read may not give.
type Gap struct {
	Path Path
	// Certain is set if every resource of the type has a place for it. Otherwise only the resource can tell.
	Certain bool
	// Outside is set for a top-level property that ARM keeps from a template.
	Outside bool
	// Only, if it has a Tag, limits the gap to some variants of the object that the first Depth steps lead to.
	Only Variants
}

// Variants picks some of the forms of a tagged object.
type Variants struct {
	Depth int
	Tag   string
	Names []string
}

// Findings is what an update must see to.
type Findings struct {
	Fetches []Fetch
	Gaps    []Gap // those that a fetch fills too
}

// Envelope returns the top-level properties that a template can both read and write, but for the name.
func Envelope() []string {
	return []string{"location", "kind", "managedBy", "managedByExtended", "tags", "sku", "identity", "zones", "plan", "extendedLocation", "scale", "properties"}
}

// Bodies returns the forms that a resource may have, given the last part of its name, which is empty if it is not known.
func Bodies(resource *types.Resource, name string) []*types.Object {
	if tagged, ok := resource.Published.(*types.Tagged); ok && tagged.Tag == "name" {
		if at := slices.IndexFunc(tagged.Variants, func(v types.Variant) bool { return strings.EqualFold(v.Tag, name) }); at >= 0 {
			return types.Bodies(tagged.Variants[at].Body.Resolve())
		}
	}
	return types.Bodies(resource.Published)
}

// Survey returns the findings for a declaration's type. name is as for Bodies.
func Survey(resource *types.Resource, name string) Findings {
	bodies := Bodies(resource, name)
	body := resource.Published
	if len(bodies) == 1 {
		body = bodies[0]
	}
	s := search{handedOut: handedOut(resource.Actions), open: map[types.Type]bool{}, barren: map[types.Type]bool{}, places: map[string]int{}}
	s.visit(body, place{certain: true})
	for _, object := range bodies {
		for _, property := range object.Properties {
			if !property.Flags.Has(types.ReadOnly) && isOutside(property.Name) {
				s.add(Gap{Path: Path{property.Name}, Certain: true, Outside: true})
			}
		}
	}
	fetches := slices.DeleteFunc(fetchesOf(resource.Actions, bodies, s.gaps), func(fetch Fetch) bool {
		// Bicep has no function for such a name as list_value.
		isUncallable := strings.Contains(fetch.Action, "_")
		if isUncallable {
			s.add(Gap{Path: fetch.Into, Certain: true})
		}
		return isUncallable
	})
	return Findings{fetches, s.gaps}
}

func isOutside(key string) bool {
	// A write without the others changes nothing: they name the resource, or Azure works them out.
	return !slices.ContainsFunc(append(Envelope(), "name", "id", "type", "apiVersion", "etag", "systemData", "provisioningState"),
		func(known string) bool { return strings.EqualFold(known, key) })
}

// IsLink reports whether a property holds another resource, of which Azure keeps only the id.
func IsLink(t types.Type) bool {
	object, ok := types.NonNull(t).(*types.Object)
	return ok && object.Property("id") != nil && object.Property("properties") != nil
}

// MayHoldSecret reports whether a value that is read from a resource may have a secret in it. Many types flag none of
// theirs, so names count too. key is that of the property, if the value is one.
func MayHoldSecret(key string, t types.Type) bool {
	seen := map[types.Type]bool{}
	var holds func(key string, t types.Type) bool
	holds = func(key string, t types.Type) bool {
		return slices.ContainsFunc(types.Members(t), func(member types.Type) bool {
			if member.Has(types.Secure) || isFreeText(t) && namesSecret(key) {
				return true
			}
			if seen[member] {
				return false
			}
			seen[member] = true
			if array, ok := member.(*types.Array); ok {
				return holds(key, array.Item.Resolve())
			}
			return slices.ContainsFunc(types.Bodies(member), func(object *types.Object) bool {
				return object.Rest != nil && holds(key, object.Rest.Type.Resolve()) || slices.ContainsFunc(object.Properties, func(p types.Property) bool {
					return !IsLink(p.Type.Resolve()) && holds(p.Name, p.Type.Resolve())
				})
			})
		})
	}
	return holds(key, t)
}

func namesSecret(key string) bool {
	key = strings.TrimSuffix(strings.ToLower(key), "s")
	return key != "key" && !strings.HasSuffix(key, "publickey") && slices.ContainsFunc(
		[]string{"password", "secret", "key", "token", "connectionstring", "credential", "passphrase"},
		func(word string) bool { return strings.HasSuffix(key, word) })
}

// isFreeText reports whether a type takes any text. An enumeration that may grow is not free.
func isFreeText(t types.Type) bool {
	_, isText := types.NonNull(t).(*types.String)
	return isText || t == types.Any
}

// NeedsName reports whether a type's forms are told apart by a name that is not known, and some must be read otherwise than others.
func NeedsName(resource *types.Resource, name string) bool {
	return len(Bodies(resource, name)) > 1 && slices.ContainsFunc(formNames(resource), func(form string) bool {
		found := Survey(resource, form)
		return form != "" && len(found.Fetches)+len(found.Gaps) > 0
	})
}

// Paths returns all that an update of any form of a type may lack.
func Paths(resource *types.Resource) (paths []Path) {
	for _, form := range formNames(resource) {
		found := Survey(resource, form)
		for _, gap := range found.Gaps {
			paths = append(paths, gap.Path)
		}
		for _, fetch := range found.Fetches {
			paths = append(paths, fetch.Into)
		}
	}
	return paths
}

// formNames returns the names that tell a type's forms apart, or just "".
func formNames(resource *types.Resource) []string {
	tagged, ok := resource.Published.(*types.Tagged)
	if !ok || tagged.Tag != "name" {
		return []string{""}
	}
	names := make([]string, len(tagged.Variants))
	for i, variant := range tagged.Variants {
		names[i] = variant.Tag
	}
	return names
}
