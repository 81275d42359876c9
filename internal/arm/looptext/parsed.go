package looptext

import (
	"cmp"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// declarations are those of a template's JSON, by name in lower case.
type declarations struct{ variables, parameters map[string]*expr }

func (d declarations) Variable(name string) *expr  { return d.variables[strings.ToLower(name)] }
func (d declarations) Parameter(name string) *expr { return d.parameters[strings.ToLower(name)] }

// Function gives nothing, since no parameter reaches a function but as an argument.
func (declarations) Function(string) *expr { return nil }

func declarationsOf(template ojson.Object) declarations {
	byName := func(section string) map[string]*expr {
		members, object := map[string]*expr{}, parsed(ojson.ObjectAt(template, section))
		for i := 1; i < len(object.Items); i += 2 {
			members[strings.ToLower(object.Items[i-1].Text)] = object.Items[i]
		}
		return members
	}
	return declarations{byName("variables"), byName("parameters")}
}

// parsed returns a part of a template as an expression. Each loop in it is a member, with its count for its source.
func parsed(data ojson.Value) *expr {
	b := armexpr.Heap
	switch data := data.(type) {
	case ojson.Array:
		array := b.Array(len(data))
		for _, item := range data {
			b.Push(array, parsed(item))
		}
		return array
	case ojson.Object:
		object := b.Object(len(data))
		for _, member := range data {
			loops := ojson.ArrayAt(member.Value)
			if ojson.At(member.Value, "input") != nil {
				loops = ojson.Array{member.Value} // that of an output, which has no name
			}
			if !is(member, "copy") || loops == nil {
				b.Push(object, parsedString(member.Key), parsed(member.Value))
				continue
			}
			for _, loop := range loops {
				name := cmp.Or(ojson.StringAt(loop, "name"), "value")
				b.Push(object, b.Str(name), b.Node(armexpr.Loop, "", parsed(ojson.At(loop, "count")), parsed(ojson.At(loop, "input"))))
			}
		}
		return object
	}
	return b.FromJSON(data, parsedString)
}

// parsedString takes what is no valid expression for null. ARM refuses that template anyway.
func parsedString(text string) *expr {
	e, err := armexpr.ParseString(text)
	if err != nil {
		return armexpr.NullValue
	}
	return e
}

// eachString returns a copy of some JSON with other keys and strings.
func eachString(data ojson.Value, change func(string) string) ojson.Value {
	switch data := data.(type) {
	case ojson.String:
		return ojson.String(change(string(data)))
	case ojson.Array:
		return ojson.ArrayOf(data, func(item ojson.Value) ojson.Value { return eachString(item, change) })
	case ojson.Object:
		object := make(ojson.Object, len(data))
		for i, member := range data {
			object[i] = ojson.Member{Key: change(member.Key), Value: eachString(member.Value, change)}
		}
		return object
	}
	return data
}
