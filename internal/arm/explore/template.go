package explore

import (
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Module is the root template, or one that is nested in it.
type Module struct {
	Template ojson.Object
	// Caller is the resource that deploys it. That of the root has no Module.
	Caller Declaration

	types     *schemas
	functions map[string]ojson.Value
	nested    map[int]*Module
}

// walk is what the deployments of one exploration share.
type walk struct {
	*space
	parsed map[string]*armexpr.Expr
	places []*Place // in the order in which they were met
	placed map[placeKey]*Place
	frames int

	rosters  []*roster
	compared map[[2]*entry]bool
}

func newWalk(exact bool, steps int) *walk {
	return &walk{space: newSpace(exact, steps), parsed: map[string]*armexpr.Expr{}, placed: map[placeKey]*Place{}, compared: map[[2]*entry]bool{}}
}

// parse returns nil for text that is no expression.
func (w *walk) parse(source string) *armexpr.Expr {
	x, known := w.parsed[source]
	if !known {
		x, _ = armexpr.ParseString(source)
		w.parsed[source] = x
	}
	return x
}

func (w *walk) newModule(template ojson.Object, caller Declaration) *Module {
	m := &Module{Template: template, Caller: caller, functions: map[string]ojson.Value{}, nested: map[int]*Module{}}
	m.types = &schemas{w.space, template, map[*ojson.Member]*schema{}}
	for _, namespace := range ojson.ArrayAt(template, "functions") {
		for _, f := range ojson.ObjectAt(namespace, "members") {
			m.functions[strings.ToLower(ojson.StringAt(namespace, "namespace")+"."+f.Key)] = f.Value
		}
	}
	return m
}

// frame is one deployment of a template.
type frame struct {
	*walk
	*Module
	serial   int
	runs     lit
	repeated bool // it lies in a loop whose length the caller chooses

	parameters, variables declarations
	entries               []*entry
	named                 map[string][]*entry // by symbol, with and without an index, and by the name of a loop
	ofType                map[string]*roster
	outputs               *term
}

// declarations are parameters or variables, each explored when it is first needed.
type declarations map[string]*lazy

type lazy struct {
	explore func() *term // nil once it has started
	value   *term
}

func (d declarations) add(name string, explore func() *term) {
	d[strings.ToLower(name)] = &lazy{explore: explore}
}

// get returns nil for a name that is not declared, or depends on itself.
func (d declarations) get(name string) *term {
	one := d[strings.ToLower(name)]
	if one == nil {
		return nil
	}
	if explore := one.explore; explore != nil {
		one.explore = nil
		one.value = explore()
	}
	return one.value
}

// frameSteps is what a deployment or an entry counts for, besides its expressions.
const frameSteps = 10

func (w *walk) newFrame(m *Module, runs lit) *frame {
	w.frames++
	w.spend(frameSteps)
	return &frame{walk: w, Module: m, serial: w.frames, runs: runs, parameters: declarations{}, variables: declarations{},
		named: map[string][]*entry{}, ofType: map[string]*roster{}}
}

func (f *frame) site(section Section, name string, index int) *site {
	return &site{Declaration: Declaration{f.Module, section, name, index}}
}

func (f *frame) in(section Section, name string, index int) env {
	return env{frame: f, reach: f.runs, reads: f.runs, counts: f.T, at: f.site(section, name, index)}
}

// deploy explores the template, in ARM's order. argument gives the value of each parameter.
func (f *frame) deploy(argument func(e env, declared ojson.Member) *term) {
	parameters := ojson.ObjectAt(f.Template, "parameters")
	for _, m := range parameters {
		f.parameters.add(m.Key, func() *term { return argument(f.in(Parameters, m.Key, 0), m) })
	}
	var names []string
	variables := ojson.ObjectAt(f.Template, "variables")
	for i, m := range variables {
		loops := loopsOf(m)
		if loops == nil {
			names = append(names, m.Key)
			f.variables.add(m.Key, func() *term { return f.in(Variables, m.Key, 0).value(&variables[i].Value) })
		}
		for _, loop := range loops {
			name := ojson.StringAt(loop, "name")
			names = append(names, name)
			f.variables.add(name, func() *term { return f.in(Variables, name, 0).loop(name, loop) })
		}
	}
	for _, m := range parameters {
		f.parameters.get(m.Key)
	}
	for _, name := range names {
		f.variables.get(name)
	}
	f.declareResources()
	for _, entry := range f.entries {
		entry.deploy()
	}
	f.exploreOutputs()
}

func (f *frame) exploreOutputs() {
	outputs := ojson.ObjectAt(f.Template, "outputs")
	values := make([]*term, len(outputs))
	for i, m := range outputs {
		e := f.in(Outputs, m.Key, 0)
		if condition := slotOf(m.Value, "condition"); condition != nil {
			e = e.where(e.truth(e.value(condition)))
		}
		values[i] = e.valueOrLoop(m.Value)
		e.occurs(Place{Fault: Refused, Other: -1, slot: slotOf(m.Value, "value"), Argument: m.Key}, e.reach, e.conform(values[i], f.types.of(m.Value), 0))
		if values[i].form == failed {
			values[i] = f.fresh()
		}
	}
	f.outputs = f.record(mapped(outputs, func(m ojson.Member) string { return m.Key }), values)
}

// parameter is one of the root template.
type parameter struct {
	name  string
	given lit
	value *term
}

// offer returns every value that a parameter of the root can have.
func (e env) offer(declared ojson.Member) (parameter, *term) {
	t, fallback := e.types.of(declared.Value), slotOf(declared.Value, "defaultValue")
	p := parameter{declared.Key, e.T, e.anyOf(t, label{name: declared.Key})}
	if fallback == nil && !t.nullable {
		return p, p.value
	}
	p.given = e.newAtom(atom{role: argument})
	unless := e.where(p.given.Not())
	standard := unless.value(fallback)
	if known, isBool := standard.value.(ojson.Bool); isBool && p.value.form == boolean {
		p.value = e.constant(!known)
	}
	if standard.kind != ojson.NullKind {
		unless.refuse(e.conform(standard, t, 0).fails)
	}
	return p, e.choose(p.given, p.value, standard)
}

// receive returns the value of a parameter of a module, from what its caller passes.
func (e env) receive(declared ojson.Member, caller env, passed *term, source ojson.Value) *term {
	wrapped := e.get(passed, e.text(declared.Key), false)
	plain := e.get(wrapped.value, e.text("value"), false)
	v := plain.value
	if plain.has != e.T {
		v = e.choose(plain.has, v, e.fresh()) // a secret of a key vault
	}
	v = e.choose(wrapped.has, v, e.null)
	t := e.types.of(declared.Value)
	r := e.conform(v, t, 0)
	if fallback := slotOf(declared.Value, "defaultValue"); fallback != nil && e.isNull(v) != e.F {
		standard := e.where(e.isNull(v)).value(fallback)
		r = e.under(e.isNull(v).Not(), r)
		if standard.kind != ojson.NullKind {
			r = e.either(r, e.under(e.isNull(v), e.conform(standard, t, 0)))
		}
		v = e.choose(e.isNull(v), standard, e.nonNull(v))
	}
	slot := slotOf(source, declared.Key)
	if slot == nil {
		slot = slotOf(declared.Value, "defaultValue")
	}
	if slot == nil {
		slot = slotOf(declared.Value, "type")
	}
	caller.occurs(Place{Fault: BadArgument, Other: -1, Argument: declared.Key, slot: slot, callee: e.Module}, caller.reach, r)
	if !t.optional() {
		return e.nonNull(v)
	}
	return v
}
