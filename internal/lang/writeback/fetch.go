package writeback

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// Fetch is a part of a resource that a list function gives with its secrets.
type Fetch struct {
	Action string
	Field  string // of the answer
	Into   Path   // keys alone
	Shape  Shape
}

// Shape says how an answer joins what a read gave.
type Shape uint8

// The shapes.
const (
	Value      Shape = iota // it is one property
	List                    // it is an array that a read gives without its secrets
	Properties              // it is all of the properties
	Resource                // the answer stands for the read
)

// Fills reports whether a fetch gives what a gap lacks.
func (f Fetch) Fills(gap Gap) bool { return gap.Path.Within(f.Into.String()) }

// isCallable reports whether a template can call an action with no more than the resource's id.
func isCallable(action types.Action) bool {
	return strings.HasPrefix(strings.ToLower(action.Name), "list") && action.Input == nil
}

// givesSecrets goes by the name, since many answers flag nothing.
func givesSecrets(action types.Action) bool {
	name := strings.ToLower(action.Name)
	return strings.HasPrefix(name, "list") && slices.ContainsFunc([]string{"secret", "key", "credential", "password", "token", "value"},
		func(word string) bool { return strings.Contains(name, word) })
}

// handedOut returns the names of the secrets that some list function gives.
func handedOut(actions []types.Action) map[string]bool {
	names, seen := map[string]bool{}, map[types.Type]bool{}
	var visit func(types.Type)
	visit = func(t types.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		if array, ok := t.(*types.Array); ok {
			visit(array.Item.Resolve())
		}
		for _, object := range types.Bodies(t) {
			for _, property := range object.Properties {
				if namesSecret(property.Name) {
					names[strings.ToLower(property.Name)] = true
				}
				visit(property.Type.Resolve())
			}
		}
	}
	for _, action := range actions {
		if givesSecrets(action) {
			visit(action.Output.Resolve())
		}
	}
	return names
}

// fetchesOf finds the answers that fit one place in a body beyond doubt.
func fetchesOf(actions []types.Action, bodies []*types.Object, gaps []Gap) (fetches []Fetch) {
	own := propertiesOf(bodies)
	for _, action := range actions {
		answer, ok := action.Output.Resolve().(*types.Object)
		if !ok || !isCallable(action) || len(own) == 0 {
			continue
		}
		listed := propertiesOf([]*types.Object{answer})
		switch {
		case len(listed) > 0 && action.Name == "list" && !slices.ContainsFunc(own, func(o *types.Object) bool { return !isSettings(o) }):
			return []Fetch{{action.Name, "properties", Path{"properties"}, Resource}}
		case len(writable(own)) > 0 && isSubset(writable(own), namesIn(listed)):
			return []Fetch{{action.Name, "properties", Path{"properties"}, Properties}}
		case givesSecrets(action) && len(own) == 1:
			for _, field := range answer.Properties {
				fetch, found := placeField(field, own[0], gaps)
				if fetch.Action = action.Name; found && !slices.ContainsFunc(fetches, func(f Fetch) bool { return slices.Equal(f.Into, fetch.Into) }) {
					fetches = append(fetches, fetch)
				}
			}
		}
	}
	return fetches
}

// isSettings reports whether some properties are those that a bare list() is for: free keys, or some with secrets.
func isSettings(properties *types.Object) bool {
	return properties.Rest != nil && len(properties.Properties) == 0 ||
		slices.ContainsFunc(properties.Properties, func(p types.Property) bool { return namesSecret(p.Name) && isFreeText(p.Type.Resolve()) })
}

func placeField(field types.Property, properties *types.Object, gaps []Gap) (Fetch, bool) {
	if array, ok := field.Type.Resolve().(*types.Array); ok {
		places := listsLike(types.Bodies(array.Item.Resolve()), properties, gaps)
		if len(places) != 1 {
			return Fetch{}, false
		}
		return Fetch{Field: field.Name, Into: places[0], Shape: List}, true
	}
	twin := properties.Property(field.Name)
	fits := twin != nil && !twin.Flags.Has(types.ReadOnly) && isFreeText(twin.Type.Resolve()) && isFreeText(field.Type.Resolve())
	return Fetch{Field: field.Name, Into: Path{"properties", field.Name}}, fits && (namesSecret(field.Name) || field.Name == "value" || isSensitive(twin.Type.Resolve()))
}

// listsLike returns the arrays whose items hold a secret, and nothing else that the listed ones lack.
func listsLike(listed []*types.Object, properties *types.Object, gaps []Gap) (places []Path) {
	for _, gap := range gaps {
		end := len(gap.Path) - 2
		if end < 2 || slices.Index(gap.Path, Items) != end || gap.Path[0] != "properties" || gap.Only.Tag != "" {
			continue
		}
		var t types.Type = properties
		for _, key := range gap.Path[1:end] {
			object, ok := t.(*types.Object)
			if t = types.Any; ok && object.Property(key) != nil {
				t = object.Property(key).Type.Resolve()
			}
		}
		held, path := writable(types.Bodies(types.ItemOf(t))), gap.Path[:end]
		if len(held) > 0 && isSubset(held, namesIn(listed)) && !slices.ContainsFunc(places, func(p Path) bool { return slices.Equal(p, path) }) {
			places = append(places, path)
		}
	}
	return places
}

func propertiesOf(bodies []*types.Object) (all []*types.Object) {
	for _, body := range bodies {
		if property := body.Property("properties"); property != nil {
			all = append(all, types.Bodies(property.Type.Resolve())...)
		}
	}
	return all
}

func writable(objects []*types.Object) (names []string) {
	for _, object := range objects {
		for _, property := range object.Properties {
			if !property.Flags.Has(types.ReadOnly) {
				names = append(names, property.Name)
			}
		}
	}
	return names
}

func namesIn(objects []*types.Object) (names []string) {
	for _, object := range objects {
		for _, property := range object.Properties {
			names = append(names, property.Name)
		}
	}
	return names
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
}
