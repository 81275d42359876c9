package emit

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// settleSections gives another form to what ARM would refuse or misread. It needs all declarations.
func (u *unit) settleSections(s *sections) {
	u.settleTypes(s)
	u.settleVariables(s.variables)
	for output := range slices.Chunk(s.outputs.Items, 2) {
		u.settleOutput(output[1])
	}
	for _, output := range s.outputLoops {
		if loop := u.keepingText("", output.loop); loop.Kind == armexpr.Loop {
			u.add(output.schema, "copy", u.copyLoop("", loop))
		} else {
			u.add(output.schema, "value", loop)
		}
	}
	for _, members := range s.namespaces {
		for member := range slices.Chunk(members.Items, 2) {
			output := memberOf(member[1], "output")
			u.set(output, "value", u.present(memberOf(output, "value")))
		}
	}
}

// settleOutput hides a value in an expression where ARM would check its JSON against the type, and find it wrong.
func (b *builder) settleOutput(output *value) {
	v, schema := memberOf(output, "value"), output
	if v == nil {
		return
	}
	for range len(b.declared.definitions.Items) {
		link := memberOf(schema, "$ref")
		if link == nil {
			break
		}
		schema = memberOf(b.declared.definitions, strings.TrimPrefix(link.Text, "#/definitions/"))
	}
	isAny := schema != nil && schema.Find("type") < 0 && schema.Find("nullable") < 0 && output.Find("nullable") < 0
	isComputed := func(part *value) bool { return part.Kind == armexpr.Call || isBracketed(part) }
	if v.Kind == armexpr.Null && isAny || memberOf(schema, "allowedValues") != nil && v.Kind != armexpr.Call && v.Kind != armexpr.Access && v.Contains(isComputed) {
		b.set(output, "value", b.asExpression(b.AsCall(v)))
	}
}

func (b *builder) settleVariables(variables *value) {
	plain, loops := 0, 0
	for member := range slices.Chunk(variables.Items, 2) {
		if member[1].Kind == armexpr.Loop {
			member[1] = b.keepingText(member[0].Text, member[1])
		}
		if member[1] = b.present(member[1]); member[1].Kind == armexpr.Loop {
			loops = 1 // they share the key copy, which ARM counts once
		} else {
			plain++
		}
	}
	b.variableCount = plain + loops
}

// present is for a place where ARM takes JSON's null for a missing value.
func (b *builder) present(v *value) *value {
	if v.Kind == armexpr.Null {
		return b.asExpression(v)
	}
	return v
}

// variable returns the value of a variable of the template, or nil.
func (s *sections) variable(name string) *value {
	if s.variablesByName == nil {
		s.variablesByName = make(map[string]*value, len(s.variables.Items)/2)
		for member := range slices.Chunk(s.variables.Items, 2) {
			s.variablesByName[member[0].Text] = member[1]
		}
	}
	return s.variablesByName[name]
}
