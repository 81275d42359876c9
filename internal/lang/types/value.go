package types

import "github.com/bicepx/bicepx/internal/arm/ojson"

// OfValue returns the literal type whose only value is the given one. A number that is no int has the type Any.
func OfValue(value ojson.Value) Type {
	switch value := value.(type) {
	case ojson.Null:
		return Null
	case ojson.Bool:
		return OfBool(bool(value))
	case ojson.Int:
		return &IntLiteral{Value: int64(value)}
	case ojson.String:
		return &StringLiteral{Value: string(value)}
	case ojson.Array:
		items := make([]Ref, len(value))
		for i, item := range value {
			items[i] = OfValue(item)
		}
		return &Tuple{Items: items}
	case ojson.Object:
		properties := make([]Property, len(value))
		for i, member := range value {
			properties[i] = Property{Name: member.Key, Type: OfValue(member.Value), Flags: Required}
		}
		return &Object{Properties: properties}
	}
	return Any
}

// OfBool returns True or False.
func OfBool(value bool) Type {
	if value {
		return True
	}
	return False
}

// Types share parts and recur, so a value can be far larger than its type. One past these limits counts as unknown.
const (
	maxValueParts = 1 << 16
	maxValueDepth = 256
)

// ValueOf returns the only value of a literal type.
func ValueOf(t Type) (ojson.Value, bool) {
	budget := maxValueParts
	value := valueOf(t, &budget, maxValueDepth)
	return value, value != nil
}

func valueOf(t Type, budget *int, depth int) ojson.Value {
	if *budget--; *budget < 0 || depth == 0 {
		return nil
	}
	switch t := t.(type) {
	case *StringLiteral:
		return ojson.String(t.Value)
	case *IntLiteral:
		return ojson.Int(t.Value)
	case *BoolLiteral:
		return ojson.Bool(t.Value)
	case *Tuple:
		array := ojson.Array{}
		for _, ref := range t.Items {
			item := valueOf(ref.Resolve(), budget, depth-1)
			if item == nil {
				return nil
			}
			array = append(array, item)
		}
		return array
	case *Object:
		if t.Rest != nil && !t.Rest.Flags.Has(Fallback) {
			return nil
		}
		object := ojson.Object{}
		for _, property := range t.Properties {
			if !property.Flags.Has(Required) {
				return nil
			}
			value := valueOf(property.Type.Resolve(), budget, depth-1)
			if value == nil {
				return nil
			}
			object = append(object, ojson.Member{Key: property.Name, Value: value})
		}
		return object
	}
	if t == Null {
		return ojson.Null{}
	}
	return nil
}
