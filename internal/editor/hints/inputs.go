package hints

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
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

// secureNames returns the parameters of a file that hold a secret.
func secureNames(file *model.File) map[string]bool {
	secure, secrets := map[string]bool{}, types.Secrets{InVariants: true}
	for _, parameter := range file.Parameters {
		secure[parameter.Name] = secure[parameter.Name] || parameter.HoldsSecret(&secrets)
	}
	return secure
}

// mayHoldSecrets returns the assignments that are made from a secure one, or from a variable that a secure one reads.
func mayHoldSecrets(parameters *model.File) (names []string) {
	_, template := parameters.Using()
	secure := secureNames(template)
	sources, readers := map[*model.Symbol][]*model.Symbol{}, map[*model.Symbol][]*model.Symbol{}
	var secret []*model.Symbol
	for file := parameters; file != nil; _, file = file.Extends() {
		addSources(sources, file)
		for _, symbol := range file.Symbols {
			if symbol.Kind == model.Assignment && secure[symbol.Name] {
				secret = append(secret, symbol)
			}
		}
	}
	for reader, all := range sources {
		for _, read := range all {
			readers[read] = append(readers[read], reader)
		}
	}
	for read := range reached(sources, secret) {
		if read.Kind == model.Variable {
			secret = append(secret, read)
		}
	}
	tainted := reached(readers, secret)
	for _, assigned := range parameters.Assignments() {
		if tainted[assigned.Symbol] {
			names = append(names, strings.ToLower(assigned.Name))
		}
	}
	return names
}

// addSources notes what each symbol of a parameters file is directly made from, in the file that it extends too.
func addSources(sources map[*model.Symbol][]*model.Symbol, file *model.File) {
	inherited := map[string]*model.Symbol{}
	for _, base := range file.Inherited() {
		inherited[base.Name] = base.Symbol
	}
	for pending := slices.Clone(file.Symbols); len(pending) > 0; pending = pending[1:] {
		symbol := pending[0]
		if _, done := sources[symbol]; done {
			continue
		}
		reads := slices.Clip(symbol.Reads)
		pending = append(pending, reads...)
		if _, extends := symbol.Decl.(*ast.Extends); extends && symbol.Kind == model.Base {
			reads = slices.AppendSeq(reads, maps.Values(inherited))
		} else if base := inherited[symbol.Name]; extends && base != nil {
			reads = append(reads, base)
		}
		sources[symbol] = reads
	}
}

// reached returns some symbols and all that the edges lead to from them.
func reached(edges map[*model.Symbol][]*model.Symbol, from []*model.Symbol) map[*model.Symbol]bool {
	seen := map[*model.Symbol]bool{}
	for pending := slices.Clone(from); len(pending) > 0; pending = pending[1:] {
		if symbol := pending[0]; !seen[symbol] {
			seen[symbol], pending = true, append(pending, edges[symbol]...)
		}
	}
	return seen
}

// given works out the value of each parameter that is known and no secret, defaults included.
func (e *evaluation) given(inputs Inputs) {
	secure, done := secureNames(e.file), map[*model.Symbol]bool{}
	var settle func(*model.Symbol)
	settle = func(symbol *model.Symbol) {
		decl, ok := symbol.Decl.(*ast.Param)
		if !ok || done[symbol] || secure[symbol.Name] {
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
	for _, symbol := range e.file.Symbols {
		settle(symbol)
	}
}
