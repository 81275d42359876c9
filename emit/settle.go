package emit

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// settleSections gives another form to what ARM would refuse or misread. It needs all declarations.
func (u *unit) settleSections(s *sections) {
	u.settleTypes(s)
	for parameter := range slices.Chunk(s.parameters.Items, 2) {
		if fallback := parameter[1].Get("defaultValue"); u.symbolic && fallback != nil && fallback.Kind == armexpr.Null && s.isAny(parameter[1]) {
			u.add(parameter[1], "nullable", armexpr.True)
		}
	}
	u.settleVariables(s.variables)
	for output := range slices.Chunk(s.outputs.Items, 2) {
		u.settleOutput(output[1])
	}
	for _, output := range s.outputLoops {
		u.at = output.symbol
		if loop := u.settleLoop("", output.loop); loop.Kind == armexpr.Loop {
			u.add(output.schema, "copy", u.copyLoop("", loop))
		} else {
			u.add(output.schema, "value", loop)
		}
	}
	for _, members := range s.namespaces {
		for member := range slices.Chunk(members.Items, 2) {
			output := member[1].Get("output")
			u.set(output, "value", u.present(output.Get("value")))
		}
	}
}

// followed returns the definition behind a schema, or nil if there is none.
func (s *sections) followed(schema *value) *value {
	for range len(s.definitions.Items) {
		link := schema.Get("$ref")
		if link == nil {
			break
		}
		schema = s.definitions.Get(strings.TrimPrefix(link.Text, definitionsPointer))
	}
	return schema
}

// isAny reports whether a schema allows null only because it allows everything. ARM then takes null for a missing value.
func (s *sections) isAny(schema *value) bool {
	behind := s.followed(schema)
	return behind != nil && behind.Find("type") < 0 && behind.Find("nullable") < 0 && schema.Find("nullable") < 0
}

// settleOutput hides a value in an expression where ARM would check its JSON against the type, and find it wrong.
func (b *builder) settleOutput(output *value) {
	v := output.Get("value")
	if v == nil {
		return
	}
	isComputed := func(part *value) bool { return part.Kind == armexpr.Call || isBracketed(part) }
	if v.Kind == armexpr.Null && b.declared.isAny(output) ||
		b.declared.followed(output).Get("allowedValues") != nil && v.Kind != armexpr.Call && v.Kind != armexpr.Access && v.Contains(isComputed) {
		b.set(output, "value", b.asExpression(b.AsCall(v)))
	}
}

func (b *builder) settleVariables(variables *value) {
	plain, loops := 0, 0
	for member := range slices.Chunk(variables.Items, 2) {
		if member[1].Kind == armexpr.Loop {
			b.declared.indexVariables()
			member[1] = b.settleLoop(member[0].Text, member[1])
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

// indexVariables notes the value of each variable as it was declared, before it gets its final form.
func (s *sections) indexVariables() {
	if s.variablesByName == nil {
		s.variablesByName = byName(s.variables)
	}
}

func byName(section *value) map[string]*value {
	members := make(map[string]*value, len(section.Items)/2)
	for member := range slices.Chunk(section.Items, 2) {
		members[member[0].Text] = member[1]
	}
	return members
}

// Variable implements looptext.Declarations.
func (s *sections) Variable(name string) *value {
	s.indexVariables()
	return s.variablesByName[name]
}

// Parameter implements looptext.Declarations.
func (s *sections) Parameter(name string) *value {
	if len(s.parametersByName) != len(s.parameters.Items)/2 {
		s.parametersByName = byName(s.parameters)
	}
	return s.parametersByName[name]
}

// Function implements looptext.Declarations.
func (s *sections) Function(name string) *value {
	namespace, name, _ := strings.Cut(name, ".")
	return s.namespaces[namespace].Get(name).Get("output").Get("value")
}
