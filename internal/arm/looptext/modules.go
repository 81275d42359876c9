package looptext

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// A template is compiled without its callers, so the text that one of them passes is dealt with in the finished JSON.

// Module is a nested deployment.
type Module struct {
	// Arguments are its parameters, as the deployment spells them.
	Arguments *expr
	// Template is called only if they have text in brackets.
	Template func() ojson.Object
	Mended

	given *Shape
}

// IsGivenText reports whether the arguments may have text in brackets.
func (m Module) IsGivenText() bool { return m.given != nil }

// Mended is a template made fit for its arguments.
type Mended struct {
	// JSON is nil if the template needs no change.
	JSON ojson.Object
	// Doubled is as in Verdict.
	Doubled string
	// TooLong is the length of a mended expression that ARM would refuse, or 0.
	TooLong int

	outputs *Shape
}

// MendModules mends each module that is passed text in brackets. That may come from the outputs of another, whose shapes
// are known so far as those of an object.
func (f *Finder) MendModules(modules []Module, outputs *Shape) {
	for isNew := true; isNew; {
		if outputs != nil {
			// As records, in a whole resource, in a loop of those, or bare if they are secure.
			properties := objectOf("outputs", outputs)
			one := Join(properties, objectOf("properties", properties))
			f.read, f.known = Join(Join(one, listOf(one)), values(outputs)), nil
		}
		before := outputs
		for i := range modules {
			m := &modules[i]
			if given := Join(m.given, values(f.ShapeOf(m.Arguments))); given != m.given {
				m.given, m.Mended = given, mendTemplate(m.Template(), given)
				outputs = Join(outputs, m.outputs)
			}
		}
		isNew = outputs != before
	}
}

// values takes the shape of parameters or outputs, each a record with a value, to that of their values.
func values(records *Shape) *Shape {
	if records == nil || records.vague {
		return records
	}
	var members map[string]*Shape
	for name, record := range records.members {
		if value := record.member("value"); value != nil {
			if members == nil {
				members = map[string]*Shape{}
			}
			members[name] = value
		}
	}
	return newShape(texts{}, members, records.rest.member("value"))
}

// MendFor returns a template made fit for the parameters of a parameters file.
func MendFor(template func() ojson.Object, parameters ojson.Object) Mended {
	whole := []Module{{Arguments: armexpr.Heap.Constant(parameters), Template: template}}
	(&Finder{Declarations: declarations{}}).MendModules(whole, nil)
	return whole[0].Mended
}

type mender struct {
	Finder
	Mended
	changed bool
}

func mendTemplate(template ojson.Object, given *Shape) Mended {
	m := mender{Finder: Finder{Declarations: declarationsOf(template), Given: given, onlyGiven: true}}
	mended := slices.Clone(template)
	for i, section := range mended {
		if is(section, "variables") || is(section, "resources") || is(section, "outputs") {
			mended[i].Value = m.loopsIn(section.Value)
		}
	}
	m.modulesIn(resourcesOf(template), resourcesOf(mended))
	if m.outputs = m.ShapeOf(parsed(template.GetFold("outputs"))); m.changed {
		m.JSON = mended
	}
	return m.Mended
}

func is(member ojson.Member, key string) bool { return strings.EqualFold(member.Key, key) }

// loopsIn returns a copy of some JSON with its loops mended. It leaves nested templates as they are.
func (m *mender) loopsIn(data ojson.Value) ojson.Value {
	switch data := data.(type) {
	case ojson.Array:
		return ojson.ArrayOf(data, m.loopsIn)
	case ojson.Object:
		object := slices.Clone(data)
		for i, member := range object {
			switch loops, isList := member.Value.(ojson.Array); {
			case is(member, "copy") && isList:
				object[i].Value = ojson.ArrayOf(loops, m.loop)
			case is(member, "copy") && ojson.At(member.Value, "input") != nil:
				object[i].Value = m.loop(member.Value)
			case !is(member, "template") || ojson.At(member.Value, "$schema") == nil:
				object[i].Value = m.loopsIn(member.Value)
			}
		}
		return object
	}
	return data
}

func (m *mender) loop(loop ojson.Value) ojson.Value {
	input := ojson.At(loop, "input")
	verdict := m.Judge(parsed(input))
	if !verdict.Harms {
		return loop
	}
	m.changed, m.Doubled = true, cmp.Or(m.Doubled, verdict.Doubled)
	return ojson.ObjectAt(loop).With("input", eachString(input, m.expression))
}

func (m *mender) expression(text string) string {
	e := parsedString(text)
	if m.twice(e) == nil {
		return text
	}
	text = armexpr.Embed(quoted(armexpr.Heap, e))
	if length := len(utf16.Encode([]rune(text))) - len("[]"); length > armexpr.MaxLength {
		m.TooLong = length
	}
	return text
}

func resourcesOf(template ojson.Object) ojson.Array {
	if named := ojson.ObjectAt(template, "resources"); named != nil {
		return ojson.ArrayOf(named, func(member ojson.Member) ojson.Value { return member.Value })
	}
	return ojson.ArrayAt(template, "resources")
}

// modulesIn mends the nested templates among some resources, in their copies.
func (m *mender) modulesIn(resources, copies ojson.Array) {
	modules := make([]Module, len(resources))
	for i, resource := range resources {
		if template := ojson.ObjectAt(resource, "properties", "template"); template != nil {
			modules[i] = Module{Arguments: parsed(ojson.At(resource, "properties", "parameters")), Template: func() ojson.Object { return template }}
		}
	}
	m.MendModules(modules, nil)
	for i, module := range modules {
		if module.JSON != nil {
			properties := ojson.ObjectAt(copies[i], "properties")
			properties[properties.IndexFold("template")].Value = module.JSON
			m.changed, m.Doubled, m.TooLong = true, cmp.Or(m.Doubled, module.Doubled), max(m.TooLong, module.TooLong)
		}
	}
}
