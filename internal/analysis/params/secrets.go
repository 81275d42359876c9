package params

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// withholdSecrets takes the details out of the diagnostics that could quote a secret. A secret is what comes from the
// environment and goes into a secure parameter, or into any parameter while the template is unknown.
func withholdSecrets(file, template *model.File) {
	if len(file.Diagnostics) == 0 {
		return
	}
	var places []ast.Span
	fromOutside, visited := map[*model.Symbol]bool{}, map[*model.Symbol]bool{}
	var mark func(*model.Symbol)
	mark = func(symbol *model.Symbol) {
		if !visited[symbol] && readsEnvironment(file, symbol, fromOutside) {
			visited[symbol], places = true, append(places, symbol.Decl.Span())
			for _, read := range symbol.Reads {
				mark(read)
			}
		}
	}
	secrets := types.Secrets{InVariants: true}
	secure := func(parameter model.Parameter) bool { return parameter.HoldsSecret(&secrets) }
	for _, symbol := range file.Symbols {
		if symbol.Kind == model.Assignment && (template == nil ||
			slices.ContainsFunc(template.Parameters, func(p model.Parameter) bool { return p.Name == symbol.Name && secure(p) })) {
			mark(symbol)
		}
	}
	for decl := range file.Targets {
		if _, extends := decl.(*ast.Extends); extends && template != nil {
			// An inherited value is reported at the extends, under the name of its parameter.
			withhold(file, decl.Span(), func(message string) bool {
				return slices.ContainsFunc(template.Parameters, func(p model.Parameter) bool { return secure(p) && strings.Contains(message, `"`+p.Name+`"`) })
			})
		}
	}
	for _, place := range places {
		withhold(file, place, func(string) bool { return true })
	}
}

func readsEnvironment(file *model.File, symbol *model.Symbol, known map[*model.Symbol]bool) bool {
	if reads, ok := known[symbol]; ok {
		return reads
	}
	known[symbol] = false // in case of a cycle
	_, inherited := symbol.Decl.(*ast.Extends)
	reads := inherited || model.Contains(symbol.Decl, func(n ast.Node) bool {
		call, ok := n.(*ast.Call)
		return ok && call.Name.Name == "readEnvironmentVariable"
	})
	known[symbol] = reads || slices.ContainsFunc(symbol.Reads, func(read *model.Symbol) bool { return readsEnvironment(file, read, known) })
	return known[symbol]
}

// namesOnly are the messages that quote names from the source, and never a value.
var namesOnly = []*messages.Message{
	messages.CallNoVariable, messages.WrongArgumentCount, messages.UndefinedName, messages.MisspelledName, messages.BrokenReference,
	messages.TargetHasErrors,
}

func withhold(file *model.File, place ast.Span, applies func(message string) bool) {
	for i := range file.Diagnostics {
		d := &file.Diagnostics[i]
		if int(place.Start) <= d.Start.Offset && d.Start.Offset < int(place.End) && applies(d.Message) &&
			!slices.ContainsFunc(namesOnly, func(m *messages.Message) bool { return m.Code == d.Code }) {
			d.Message = "The details are withheld, because this value may be a secret from the environment."
			d.Hint = `Run "bicepx explain ` + d.Code + `" for the kind of mistake.`
		}
	}
}
