package decompile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// unit is one template on its way to one Bicep file.
type unit struct {
	*program
	json   ojson.Object
	caller *resource   // the deployment that nests it, or nil
	outer  *outerScope // set if its expressions are evaluated in its caller's template
	depth  int
	level  types.Scope

	compiled bool // Bicep made it, so its dependsOn lists are complete
	symbolic bool // it has language version 2.0
	// The Bicep file's own language version decides what reference() and existing resources compile to.
	mayBeSymbolic, isSymbolic bool

	types, parameters, variables, functions, outputs section
	resources                                        []*resource
	resourceIndex
	meanings *meanings
	names    namespace
	hoisted  []ast.Decl // types that have no name in the template
	aliases  map[string]string

	schemaDepth int
	at          string   // the declaration at hand, for messages
	notes       []string // the TODO comments that it needs
}

// declaration is a type, parameter, variable, function or output.
type declaration struct {
	key, name string // in the template, and in Bicep
	json      ojson.Object
	value     *expr // or nil
	condition *expr // of an output, or nil
}

// section has declarations in order. ARM finds them whatever the case.
type section struct {
	all   []*declaration
	byKey map[string]*declaration
}

func (s *section) find(key string) *declaration { return s.byKey[strings.ToLower(key)] }

func (u *unit) add(s *section, d *declaration) *declaration {
	if s.find(d.key) != nil {
		u.refuse("%s is declared twice", d.key)
	}
	if len(s.all) == maxDeclarations {
		u.exceed("a section has more than the limit of %d declarations", maxDeclarations)
	}
	if s.byKey == nil {
		s.byKey = map[string]*declaration{}
	}
	s.all, s.byKey[strings.ToLower(d.key)] = append(s.all, d), d
	return d
}

func (u *unit) where() string {
	if u.caller == nil {
		return u.at
	}
	return strings.TrimSuffix(u.caller.unit.where()+", "+u.at, ", ")
}

func (u *unit) problem(format string, args []any) error {
	return fmt.Errorf("%s%w", strings.TrimPrefix(u.where()+": ", ": "), fmt.Errorf(format, args...))
}

func (u *unit) refuse(format string, args ...any) { panic(refusal{error: u.problem(format, args)}) }

func (u *unit) exceed(format string, args ...any) { panic(refusal{u.problem(format, args), true}) }

func (u *unit) spend(work int) {
	if u.budget -= work; u.budget < 0 {
		u.exceed("the Bicep would be far larger than the template: the limit is a node for each byte, and %d more", spareWork)
	}
}

// flag asks for a TODO comment above the declaration at hand.
func (u *unit) flag(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); len(u.notes) == 0 || u.notes[len(u.notes)-1] != note {
		u.notes = append(u.notes, note)
	}
}

// newUnit reads a template, and decompiles those that it nests.
func (p *program) newUnit(template ojson.Object, caller *resource) *unit {
	u := &unit{program: p, json: template, caller: caller, level: levelOf(template)}
	u.meanings = newMeanings(u)
	if caller != nil {
		u.depth, u.level = caller.unit.depth+1, caller.level
		if u.depth > maxNesting {
			caller.unit.exceed("templates nest deeper than the limit of %d", maxNesting)
		}
		if !caller.hasInnerScope() {
			u.outer = newOuterScope(u)
		}
	}
	u.compiled = ojson.At(template, "metadata", "_generator") != nil
	u.symbolic = template.GetFold("languageVersion") != nil
	u.readSections()
	u.readResources(template.GetFold("resources"), nil)
	u.readOutputs()
	for _, r := range u.resources {
		u.readDeployment(r)
	}
	u.findVersion()
	u.link()
	if !u.Plain {
		u.findPairs()
	}
	u.nameAll()
	return u
}

func levelOf(template ojson.Object) types.Scope {
	switch schema := strings.ToLower(ojson.StringAt(template, "$schema")); {
	case strings.Contains(schema, "/tenantdeployment"):
		return types.TenantScope
	case strings.Contains(schema, "/managementgroupdeployment"):
		return types.ManagementGroupScope
	case strings.Contains(schema, "/subscriptiondeployment"):
		return types.SubscriptionScope
	}
	return types.ResourceGroupScope
}

// object returns a value that must be an object, if it is there at all.
func (u *unit) object(v ojson.Value, what string) ojson.Object {
	object, isObject := v.(ojson.Object)
	if !isObject && !ojson.IsNull(v) {
		u.refuse("%s must be an object", what)
	}
	return object
}

func (u *unit) array(v ojson.Value, what string) ojson.Array {
	array, isArray := v.(ojson.Array)
	if !isArray && !ojson.IsNull(v) {
		u.refuse("%s must be an array", what)
	}
	return array
}

// isTrue reads a member that only a literal can set.
func (u *unit) isTrue(owner ojson.Object, key string) bool {
	v := owner.GetFold(key)
	if !ojson.IsNull(v) && v.Kind() != ojson.BoolKind {
		u.refuse("%s must be true or false", key)
	}
	return v == ojson.Bool(true)
}

func (u *unit) members(section string) ojson.Object {
	u.at = ""
	return u.object(u.json.GetFold(section), section)
}

func (u *unit) readSections() {
	for _, m := range u.members("definitions") {
		u.add(&u.types, &declaration{key: m.Key, json: u.object(m.Value, "type "+m.Key)})
	}
	if u.outer != nil {
		return // its expressions cannot see its own declarations
	}
	u.readFunctions(u.json)
	for _, m := range u.members("parameters") {
		u.at = "parameter " + m.Key
		d := u.add(&u.parameters, &declaration{key: m.Key, json: u.object(m.Value, "it")})
		d.value = reader{unit: u}.optional(d.json.GetFold("defaultValue"))
	}
	for _, m := range u.members("variables") {
		u.at = "variable " + m.Key
		loops := loopsIn(m)
		for _, loop := range loops {
			value := reader{unit: u, expands: true}.loop(loop)
			u.add(&u.variables, &declaration{key: ojson.StringAt(loop, "name"), value: value})
		}
		if loops == nil {
			// ARM looks for loops only in a variable that is an object.
			read := reader{unit: u, expands: m.Value.Kind() == ojson.ObjectKind}
			u.add(&u.variables, &declaration{key: m.Key, value: read.value(m.Value)})
		}
	}
}

func (u *unit) readFunctions(template ojson.Object) {
	for _, space := range u.array(template.GetFold("functions"), "functions") {
		for _, m := range u.object(ojson.At(space, "members"), "the members of a namespace") {
			d := &declaration{key: ojson.StringAt(space, "namespace") + "." + m.Key}
			u.at = "function " + d.key
			d.json = u.object(m.Value, "it")
			if d.value = (reader{unit: u}).optional(ojson.At(d.json, "output", "value")); d.value == nil {
				u.refuse("it has no output value")
			}
			u.add(&u.functions, d)
		}
	}
}

func (u *unit) readOutputs() {
	for _, m := range u.members("outputs") {
		u.at = "output " + m.Key
		d := u.add(&u.outputs, &declaration{key: m.Key, json: u.object(m.Value, "it")})
		read := reader{unit: u}
		if loop := u.object(d.json.GetFold("copy"), "copy"); loop != nil {
			d.value = read.loop(loop.Without("name"))
		} else if d.value = read.optional(d.json.GetFold("value")); d.value == nil {
			d.value = armexpr.NullValue
		}
		d.value, d.condition = u.lift(d.value, false), u.lift(read.optional(d.json.GetFold("condition")), false)
	}
}

// findVersion works out the language version that the Bicep file will compile to.
func (u *unit) findVersion() {
	isCompound := func(d *declaration) bool {
		return ojson.At(d.json, "nullable") == ojson.Bool(true) || slices.ContainsFunc(d.json, func(m ojson.Member) bool {
			return isOneOf(m.Key, "items", "prefixItems", "properties", "discriminator")
		})
	}
	u.isSymbolic = len(u.types.all)+len(u.functions.all)+len(u.extensions()) > 0 || u.hasSecureOutput() ||
		slices.ContainsFunc(u.parameters.all, isCompound) || slices.ContainsFunc(u.outputs.all, isCompound) ||
		slices.ContainsFunc(u.resources, func(r *resource) bool { return r.module != nil && r.module.hasSecureOutput() }) ||
		u.configs.For(u.Path).Features.SymbolicNameCodegen
	u.mayBeSymbolic = u.isSymbolic || u.symbolic || slices.ContainsFunc(slices.Concat(u.parameters.all, u.outputs.all), func(d *declaration) bool {
		return d.json.GetFold("type") == nil || d.json.GetFold("additionalProperties") != nil
	}) || slices.ContainsFunc(u.outputs.all, func(d *declaration) bool { return d.json.GetFold("allowedValues") != nil })
}

func (u *unit) hasSecureOutput() bool {
	return slices.ContainsFunc(u.outputs.all, func(d *declaration) bool { return u.isSecure(d.json) })
}

func (u *unit) print(path string) string {
	decls := u.declarations()
	// A caller needs only the interface from here on, and formatting needs the memory.
	*u = unit{program: u.program, caller: u.caller, types: u.types, parameters: u.parameters, outputs: u.outputs}
	text, err := u.format(path, nil, decls)
	if err != nil {
		u.refuse("the Bicep cannot be written: %w", err)
	}
	return text
}

func isOneOf(word string, words ...string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return strings.EqualFold(word, other) })
}
