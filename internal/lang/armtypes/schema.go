package armtypes

import (
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// maxReferences is the longest chain of $ref that is followed, which also ends a cycle.
const maxReferences = 1000

// schema is a type's node followed by those that its $ref leads to. The first that has a key decides.
type schema []ojson.Object

func (s schema) get(key string, below ...string) ojson.Value {
	for _, node := range s {
		if value := ojson.At(node.GetFold(key), below...); !ojson.IsNull(value) {
			return value
		}
	}
	return nil
}

func (s schema) typeName() string { return strings.ToLower(ojson.StringAt(s.get("type"))) }
func (s schema) isSecure() bool   { return strings.HasPrefix(s.typeName(), "secure") }
func (s schema) isNullable() bool { return s.get("nullable") == ojson.Bool(true) }

func (s schema) bound(key string) types.Bound {
	value, set := s.get(key).(ojson.Int)
	return types.Bound{Set: set, Value: int64(value)}
}

// follow returns the schema of a node, or nil if a $ref leads nowhere.
func (l *loader) follow(node ojson.Object) schema {
	s := schema{node}
	for len(s) <= maxReferences {
		ref, refers := node.GetFold("$ref").(ojson.String)
		if !refers {
			return s
		}
		if node, refers = l.at(string(ref)).(ojson.Object); !refers {
			break
		}
		s = append(s, node)
	}
	return nil
}

// at returns what a pointer such as #/definitions/a/properties/b leads to, or nil.
func (l *loader) at(pointer string) ojson.Value {
	path := ojson.Segments(pointer)
	if len(path) < 3 || path[0] != "#" {
		return nil
	}
	var value ojson.Value
	if strings.EqualFold(path[1], "definitions") {
		value = l.definitions[strings.ToLower(path[2])]
	} else {
		value = ojson.At(l.template, path[1], path[2])
	}
	return ojson.Follow(value, path[3:])
}
