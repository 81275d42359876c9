package builtins

import (
	"strings"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// The results that are the same for every call.

func anything(*Call) types.Type { return types.Any }
func never(*Call) types.Type    { return types.Never }
func aString(*Call) types.Type  { return types.AnyString }
func anInt(*Call) types.Type    { return types.AnyInt }
func aBool(*Call) types.Type    { return types.AnyBool }
func anArray(*Call) types.Type  { return types.AnyArray }
func anObject(*Call) types.Type { return types.AnyObject }
func aSecret(*Call) types.Type  { return secretString }
func aGUID(*Call) types.Type    { return guidString }
func aHash(*Call) types.Type    { return hashString }

func someStrings(*Call) types.Type { return stringArray }
func someParts(*Call) types.Type   { return partsArray }

var (
	secretString = &types.String{Flags: types.Secure | types.Loose}
	guidString   = &types.String{MinLength: types.Bound{Set: true, Value: 36}, MaxLength: types.Bound{Set: true, Value: 36}}
	hashString   = &types.String{MinLength: types.Bound{Set: true, Value: 13}, MaxLength: types.Bound{Set: true, Value: 13}}
	stringArray  = &types.Array{Item: types.AnyString}
	partsArray   = &types.Array{Item: types.AnyString, MinLength: types.Bound{Set: true, Value: 1}}
)

// record returns an object that has strings under the names in texts, and the other properties.
func record(name, texts string, others ...types.Property) *types.Object {
	object := &types.Object{Name: name}
	for text := range strings.FieldsSeq(texts) {
		object.Properties = append(object.Properties, field(text, types.AnyString))
	}
	object.Properties = append(object.Properties, others...)
	return object
}

func field(name string, t types.Ref) types.Property { return types.Property{Name: name, Type: t} }

func dictionary(value types.Type) types.Type {
	return &types.Object{Name: "object", Rest: &types.Property{Type: value}}
}

// itemOf returns the type of the items of an array or a tuple, and nil for any other type, a union of arrays too.
func itemOf(t types.Type) types.Type {
	if types.IsArray(t) {
		return types.ItemOf(t)
	}
	return nil
}
