package eval

import (
	"errors"
	"fmt"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// frame is one template being deployed.
type frame struct {
	*run
	place, root place
	depth       int
	transparent bool
	rereading   bool // no template stands behind the expressions, so parameters() is a mask
	result      *Deployment
	published   ojson.Object // the outputs, as reference() gives them

	parameters, variables declarations
	functions             map[string]ojson.Value // by namespace.name
	definitions           map[string]ojson.Value
	given                 map[string]ojson.Value

	instances []*instance
	// addressed has the instances by all that dependsOn and reference() may call them: symbol, loop, id and name.
	addressed map[string][]*instance

	uncounted       []uncounted
	readsAnyOutputs bool // it reads a nested deployment, and only Azure knows which
}

func (f *frame) env() env { return env{frame: f} }

func (f *frame) earlyEnv() env { return env{frame: f, early: true} }

// declarations are the parameters or variables of a template, each evaluated when it is first needed.
type declarations struct {
	frame  *frame
	kind   string
	names  []string
	byName map[string]*declaration
}

type declaration struct {
	evaluate func() (ojson.Value, error) // nil once it has started
	value    ojson.Value
	err      error
}

var errCycle = errors.New("it depends on itself")

func (d *declarations) add(name string, evaluate func() (ojson.Value, error)) {
	d.names = append(d.names, name)
	d.byName[fold(name)] = &declaration{evaluate: evaluate}
}

func (d *declarations) get(name string) (ojson.Value, error) {
	one := d.byName[fold(name)]
	if one == nil {
		return nil, fmt.Errorf("there is no %s %q", d.kind, name)
	}
	if evaluate := one.evaluate; evaluate != nil {
		one.evaluate, one.err = nil, errCycle
		one.value, one.err = evaluate()
		one.value = d.frame.suspect(one.value, d.kind+"s", name)
	}
	return one.value, d.frame.locate(one.err, d.kind, name)
}

func (d *declarations) value(name string) ojson.Value {
	v, _ := d.get(name)
	return v
}

// evaluateAll finds the faults of those that nothing uses, as ARM does.
func (d *declarations) evaluateAll() error {
	for _, name := range d.names {
		if _, err := d.get(name); err != nil {
			return err
		}
	}
	return nil
}

func byFoldedKey(o ojson.Object) map[string]ojson.Value {
	index := make(map[string]ojson.Value, len(o))
	for _, m := range o {
		index[fold(m.Key)] = m.Value
	}
	return index
}

func (r *run) newFrame(template ojson.Object, at place, parent *frame) *frame {
	f := &frame{run: r, place: at, root: at, functions: map[string]ojson.Value{}, addressed: map[string][]*instance{}}
	if parent != nil {
		f.root, f.depth = parent.root, parent.depth+1
	}
	f.result = &Deployment{Template: template, frame: f}
	f.transparent = r.Transparent != nil && r.Transparent(template)
	f.definitions = byFoldedKey(ojson.ObjectAt(template, "definitions"))
	for _, namespace := range ojson.ArrayAt(template, "functions") {
		for _, m := range ojson.ObjectAt(namespace, "members") {
			f.functions[fold(ojson.StringAt(namespace, "namespace")+"."+m.Key)] = m.Value
		}
	}
	f.parameters = declarations{frame: f, kind: "parameter", byName: map[string]*declaration{}}
	for _, m := range ojson.ObjectAt(template, "parameters") {
		f.parameters.add(m.Key, func() (ojson.Value, error) { return f.parameter(m.Key, m.Value) })
	}
	f.variables = declarations{frame: f, kind: "variable", byName: map[string]*declaration{}}
	for _, m := range ojson.ObjectAt(template, "variables") {
		loops := propertyLoops(m)
		if loops == nil {
			f.variables.add(m.Key, func() (ojson.Value, error) { return f.earlyEnv().value(m.Value) })
		}
		for _, loop := range loops {
			name := ojson.StringAt(loop, "name")
			f.variables.add(name, func() (ojson.Value, error) { return f.earlyEnv().loop(name, loop) })
		}
	}
	r.work += resourceCost + stepCost*(len(f.definitions)+len(f.functions)+len(f.parameters.names)+len(f.variables.names))
	return f
}

func (f *frame) parameter(name string, schema ojson.Value) (ojson.Value, error) {
	mask := symbol("parameters", ojson.String(name))
	given := f.given[fold(name)]
	v, fetched := ojson.At(given, "value"), &Unknown{function: mask.function, args: mask.args, from: given}
	e := f.env()
	e.handed = f.depth == 0 && !ojson.IsNull(v)
	var err error
	switch {
	case isUnknown(given):
		v, err = f.index(given, ojson.String("value"))
		if ojson.At(actual(given), "reference") != nil {
			return fetched, nil
		}
	case ojson.At(given, "reference") != nil:
		if v, err = f.vaultSecret(ojson.At(given, "reference")); v == nil {
			return fetched, err
		}
	}
	if fallback := ojson.At(schema, "defaultValue"); err == nil && ojson.IsNull(v) && fallback != nil {
		if v, err = f.earlyEnv().value(fallback); v == (ojson.Null{}) {
			return v, err
		}
	}
	if err != nil {
		return nil, err
	}
	return e.conform(v, schema, mask)
}

func (f *frame) vaultSecret(reference ojson.Value) (ojson.Value, error) {
	plain, _ := f.reveal(reference)
	secret, err := f.fetch(ojson.String(ojson.StringAt(plain, "keyVault", "id") + "/secrets/" + ojson.StringAt(plain, "secretName")))
	return ojson.At(secret, "properties", "value"), err
}

func (f *frame) deploy(given ojson.Object) (*Deployment, error) {
	f.given = byFoldedKey(given)
	for _, m := range given {
		if f.parameters.byName[fold(m.Key)] == nil {
			return nil, f.locate(errors.New("the template does not declare it"), "parameter", m.Key)
		}
	}
	for _, step := range []func() error{
		f.parameters.evaluateAll, f.variables.evaluateAll, f.assertEarly, f.declareResources, f.deployResources, f.assertLate, f.outputs, f.recordUnsettled,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return f.result, f.spend(0)
}

func (f *frame) outputs() error {
	f.result.Outputs = ojson.Object{}
	for _, m := range ojson.ObjectAt(f.result.Template, "outputs") {
		v, err := f.env().output(m.Key, ojson.ObjectAt(m.Value))
		if err != nil {
			return f.locate(err, "output", m.Key)
		}
		if v != nil {
			f.result.Outputs = append(f.result.Outputs, ojson.Member{Key: m.Key, Value: v})
		}
	}
	return nil
}

// output is nil for one whose condition is false.
func (e env) output(name string, output ojson.Object) (ojson.Value, error) {
	condition, err := e.condition(output)
	if err != nil || condition == ojson.Bool(false) {
		return nil, err
	}
	v, err := e.valueOrLoop(output)
	if err == nil {
		v, err = e.conform(v, output, symbol("secureOutput", ojson.String(name)))
	}
	if isUnknown(condition) {
		return e.pending("if", condition, orFailure(v, err), ojson.Null{}), nil
	}
	return v, err
}

// condition evaluates that of a resource or an output to a Bool, or to what only Azure knows.
func (e env) condition(holder ojson.Object) (ojson.Value, error) {
	source := holder.GetFold("condition")
	if source == nil {
		return ojson.Bool(true), nil
	}
	v, err := e.value(source)
	switch {
	case err != nil || isUnknown(actual(v)):
		return v, err
	case actual(v).Kind() != ojson.BoolKind:
		return nil, errors.New("its condition is not a boolean")
	}
	return actual(v), nil
}
