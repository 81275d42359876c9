package hints

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/editor/navigate"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Inputs is what a parameters file gives, by name in small letters, as ARM ignores their case. The value is nil where it is secret or not known offline.
type Inputs map[string]ojson.Value

// InputsOf reads a .bicepparam file, or a parameters file in JSON, for the template at a path. A file with errors gives
// nil, since its mistakes are shown where it is edited.
func InputsOf(parameters *model.File, template string) (Inputs, error) {
	values := parameters.JSON()
	if parameters.Tree != nil {
		if _, used := parameters.Using(); used == nil || used.Path != template {
			return nil, fmt.Errorf("%s is not for %s: its using must name that file", filepath.Base(parameters.Path), filepath.Base(template))
		}
		values = parameters.Values
	}
	if values == nil {
		return nil, nil
	}
	inputs := Inputs{}
	for _, member := range ojson.ObjectAt(values, "parameters") {
		if value := ojson.At(member.Value, "value"); value == nil || !ojson.IsNull(value) { // null asks for the default
			inputs[strings.ToLower(member.Key)] = value
		}
	}
	if parameters.Tree != nil {
		for _, name := range mayHoldSecrets(parameters) {
			if _, given := inputs[name]; given {
				inputs[name] = nil
			}
		}
	}
	return inputs, nil
}

// mayHoldSecrets returns the assignments that are made from a secure one, or from a variable that a secure one reads.
func mayHoldSecrets(parameters *model.File) (names []string) {
	_, template := parameters.Using()
	secrets := types.Secrets{InVariants: true}
	isSecure := func(name string) bool {
		return slices.ContainsFunc(template.Parameters, func(p model.Parameter) bool { return p.Name == name && p.HoldsSecret(&secrets) })
	}
	secret := map[*model.Symbol]bool{}
	for file := parameters; file != nil; _, file = file.Extends() {
		for _, symbol := range file.Symbols {
			if symbol.Kind == model.Assignment && isSecure(symbol.Name) {
				for _, read := range sources(model.Assigned{Symbol: symbol, File: file}) {
					secret[read.Symbol] = secret[read.Symbol] || read.Symbol == symbol || read.Kind == model.Variable
				}
			}
		}
	}
	for _, assigned := range parameters.Assignments() {
		if slices.ContainsFunc(sources(assigned), func(read model.Assigned) bool { return secret[read.Symbol] }) {
			names = append(names, strings.ToLower(assigned.Name))
		}
	}
	return names
}

// sources returns a symbol of a parameters file and all that it is made from, in the files that it extends too.
func sources(start model.Assigned) []model.Assigned {
	all, seen := []model.Assigned{start}, map[*model.Symbol]bool{start.Symbol: true}
	add := func(next model.Assigned) {
		if !seen[next.Symbol] {
			all, seen[next.Symbol] = append(all, next), true
		}
	}
	for i := 0; i < len(all); i++ {
		for _, read := range all[i].Reads {
			add(model.Assigned{Symbol: read, File: all[i].File})
		}
		if _, inherited := all[i].Decl.(*ast.Extends); inherited {
			for _, base := range all[i].File.Inherited() {
				if all[i].Kind == model.Base || base.Name == all[i].Name {
					add(base)
				}
			}
		}
	}
	return all
}

// given works out the value of each parameter that is known and no secret, defaults included.
func (e *evaluation) given(inputs Inputs) {
	secrets, done := types.Secrets{InVariants: true}, map[*model.Symbol]bool{}
	var settle func(*model.Symbol)
	settle = func(symbol *model.Symbol) {
		decl, ok := symbol.Decl.(*ast.Param)
		if !ok || done[symbol] {
			return
		}
		done[symbol] = true
		switch value, set := inputs[strings.ToLower(symbol.Name)]; {
		case set:
			e.values[symbol] = value
		case decl.Default != nil:
			for _, read := range symbol.Reads {
				settle(read)
			}
			e.values[symbol] = e.value(decl.Default)
		case types.IsNullable(symbol.Type):
			e.values[symbol] = ojson.Null{}
		}
	}
	for _, parameter := range e.file.Parameters {
		if parameter.HoldsSecret(&secrets) {
			done[navigate.Member(e.file, model.Param, parameter.Name).Symbol] = true
		}
	}
	for _, symbol := range e.file.Symbols {
		settle(symbol)
	}
}
