package params

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Trace returns the parameters of a file without errors, with masks on all that shares its source with a secret: with a
// secure parameter, or with a text for which isSecret is true. A source is an environment variable, a string in a loaded
// file, or what a secure parameter is assigned. An entry of parameters that is not the file's own stays as it is.
func Trace(file *model.File, parameters ojson.Object, isSecret func(text string) bool) ojson.Object {
	_, template := file.Using()
	secure, secrets := map[string]types.Candidates{}, types.Secrets{InVariants: true}
	for _, parameter := range template.Parameters {
		if parameter.Secure {
			secure[parameter.Name] = types.Candidates{&types.String{Flags: types.Secure}}
		} else if parameter.HoldsSecret(&secrets) {
			secure[parameter.Name] = types.Candidates{}.With(parameter.Type)
		}
	}
	own, places := map[string]ojson.Value{}, map[string]int{}
	for _, m := range ojson.ObjectAt(file.Values, "parameters") {
		own[m.Key] = m.Value
	}
	for i, m := range slices.Backward(parameters) {
		places[m.Key] = i
	}
	assigned := slices.DeleteFunc(file.Assignments(), func(a model.Assigned) bool {
		at, given := places[a.Name]
		return ojson.At(own[a.Name], "value") == nil || !given || !ojson.Equal(own[a.Name], parameters[at].Value)
	})
	parameters = slices.Clone(parameters)
	bound := boundSources(assigned, secure)
	e := newEvaluator(nil)
	e.traces = func(mask, text string) bool { return bound[mask] || isSecret(text) }
	for _, a := range assigned {
		e.define(a.File, a.Symbol)
	}
	for _, a := range assigned {
		e.traceAssignment(e.define(a.File, a.Symbol), secure[a.Name])
	}
	for _, d := range e.definitions {
		d.done = d.done && d.body == nil // defining one evaluates those that it reads
	}
	for _, a := range assigned {
		value, err := e.valueOf(e.define(a.File, a.Symbol))
		if err != nil { // it has been evaluated before, so only a limit can be in the way
			value = eval.Trace(ojson.At(own[a.Name], "value"), "parameters", a.Name, func(string, string) bool { return true })
		}
		if eval.Masks(value) {
			parameters[places[a.Name]].Value = ojson.Object{{Key: "value", Value: value}}
		}
	}
	return parameters
}

// boundSources returns the spellings of the outside values that go into a secure parameter.
func boundSources(assigned []model.Assigned, secure map[string]types.Candidates) map[string]bool {
	e, bound := newEvaluator(nil), map[string]bool{}
	e.traces = func(string, string) bool { return true }
	bind := func(secret ojson.Value) ojson.Value {
		for _, mask := range eval.Traces(secret) {
			bound[mask] = true
		}
		return secret
	}
	for _, a := range assigned {
		if secure[a.Name] == nil {
			continue
		}
		if value, err := e.valueOf(e.define(a.File, a.Symbol)); err == nil {
			bindSecrets(value, secure[a.Name], bind)
		}
	}
	return bound
}

// bindSecrets also takes for a secret what was computed from outside values where a secure part may lie.
func bindSecrets(v ojson.Value, candidates types.Candidates, bind func(ojson.Value) ojson.Value) {
	switch v := v.(type) {
	case ojson.Object:
		for i := 0; i < len(v) && !candidates.Secure(); i++ {
			bindSecrets(v[i].Value, candidates.Property(v, v[i].Key), bind)
		}
	case ojson.Array:
		for i := 0; i < len(v) && !candidates.Secure(); i++ {
			bindSecrets(v[i], candidates.Item(i), bind)
		}
	}
	if candidates.Secure() || len(candidates) > 0 && v.Kind() == ojson.OtherKind {
		bind(v)
	}
}

// traceAssignment masks the secure parts of an assignment for whatever reads them, there or in the variable that it names.
func (e *evaluator) traceAssignment(d *definition, candidates types.Candidates) {
	if candidates == nil {
		return
	}
	name := d.name
	for d.body != nil && len(d.body.Items) == 1 && e.linked(d.body) != nil {
		d = e.linked(d.body)
	}
	if d.body != nil {
		d.conceal = func(v ojson.Value) ojson.Value {
			return candidates.MapSecrets(v, func(secret ojson.Value) ojson.Value {
				return eval.Trace(secret, "parameters", name, func(string, string) bool { return true })
			})
		}
	}
}

// traced returns what the checker read for a call.
func (s *scope) traced(x *ast.Call, call model.Call) ojson.Value {
	function := call.Function.Name
	if s.traces == nil || function != "readEnvironmentVariable" && !strings.HasPrefix(function, "load") {
		return call.Value
	}
	name, _ := s.File.Constant(x.Args[0])
	return eval.Trace(call.Value, function, name, s.traces)
}
