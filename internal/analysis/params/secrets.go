package params

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// WithholdSecrets takes the details out of the diagnostics of a checked file that could quote a value which is bound
// for a secure parameter or property.
func WithholdSecrets(file *model.File) {
	if !slices.ContainsFunc(file.Diagnostics, mayQuoteValue) {
		return
	}
	w := withholder{file: file, secrets: types.Secrets{InVariants: true}, marked: map[*model.Symbol]bool{}}
	if file.Kind == model.ParamsFile {
		w.markAssignments()
	}
	w.markValues()
	for i, d := range file.Diagnostics {
		isHere := func(place ast.Span) bool { return holds(place, d) }
		if mayQuoteValue(d) && slices.ContainsFunc(w.places, isHere) && (w.fromOutside || w.isQuotedBy(d)) {
			withhold(&file.Diagnostics[i])
		}
	}
}

// withholder gathers the expressions that secrets are made of.
type withholder struct {
	file    *model.File
	secrets types.Secrets
	marked  map[*model.Symbol]bool

	places      []ast.Span
	quotes      []string // how a message starts to spell each value that is written in the places
	fromOutside bool     // they read the environment or a file, of which a message may spell any part
}

func holds(place ast.Span, d diag.Diagnostic) bool {
	return int(place.Start) <= d.Start.Offset && d.Start.Offset < int(place.End)
}

// markAssignments takes any parameter for secure while the template is unknown.
func (w *withholder) markAssignments() {
	_, template := w.file.Using()
	var secure []string
	for i := 0; template != nil && i < len(template.Parameters); i++ {
		if template.Parameters[i].HoldsSecret(&w.secrets) {
			secure = append(secure, template.Parameters[i].Name)
		}
	}
	for _, symbol := range w.file.Symbols {
		if symbol.Kind == model.Assignment && (template == nil || slices.Contains(secure, symbol.Name)) {
			w.markSymbol(symbol)
		}
	}
	// An inherited value is reported at the extends, under the name of its parameter.
	if extends, _ := w.file.Extends(); extends != nil {
		for i, d := range w.file.Diagnostics {
			if holds(extends.Span(), d) && mayQuoteValue(d) && slices.ContainsFunc(secure, func(name string) bool { return strings.Contains(d.Message, `"`+name+`"`) }) {
				withhold(&w.file.Diagnostics[i])
			}
		}
	}
}

// markValues looks only where there are diagnostics, since asking whether a type holds a secret decodes all of it.
func (w *withholder) markValues() {
	for _, decl := range w.file.Tree.Decls {
		ast.Inspect(decl, func(node ast.Node) bool {
			if node == nil || !slices.ContainsFunc(w.file.Diagnostics, func(d diag.Diagnostic) bool { return holds(node.Span(), d) && mayQuoteValue(d) }) {
				return false
			}
			secret := false
			switch node := node.(type) {
			case *ast.Param, *ast.Output:
				_, secret = w.secrets.Path(w.file.TypeOf(node))
			case *ast.Property:
				secret = w.takesSecret(node.Value)
			}
			if secret {
				w.mark(node)
			}
			return !secret
		})
	}
}

func (w *withholder) takesSecret(value ast.Expr) bool {
	expected := w.file.Expected(value)
	if expected == nil {
		return false
	}
	if _, isObject := value.(*ast.Object); isObject && (types.Candidates{}).With(expected) != nil {
		return types.Candidates{}.With(expected).Secure() // or else its properties are looked at one by one
	}
	_, secret := w.secrets.Path(expected)
	return secret
}

func (w *withholder) markSymbol(symbol *model.Symbol) {
	if w.marked[symbol] {
		return
	}
	w.marked[symbol] = true
	switch symbol.Decl.(type) {
	case *ast.Var, *ast.Assignment, *ast.Func:
		w.mark(symbol.Decl)
	case *ast.Extends:
		w.fromOutside = true
	}
}

func (w *withholder) mark(place ast.Node) {
	w.places = append(w.places, place.Span())
	ast.Inspect(place, func(node ast.Node) bool {
		x, isValue := node.(ast.Expr)
		if !isValue {
			_, isType := node.(ast.Type)
			_, isDecorator := node.(*ast.Decorator)
			return !isType && !isDecorator
		}
		if call, ok := x.(*ast.Call); ok && (call.Name.Name == "readEnvironmentVariable" || strings.HasPrefix(call.Name.Name, "load")) {
			w.fromOutside = true
		}
		if symbol := w.file.SymbolOf(x); symbol != nil {
			w.markSymbol(symbol)
		}
		switch x.(type) {
		case *ast.Object, *ast.Array:
		default:
			if value, known := types.ValueOf(w.file.TypeOf(x)); known {
				w.addQuotes(value)
			}
		}
		return true
	})
}

func (w *withholder) addQuotes(value ojson.Value) {
	switch value := value.(type) {
	case ojson.String:
		if spelled := types.Name(&types.StringLiteral{Value: string(value)}); value != "" {
			w.quotes = append(w.quotes, spelled[:min(len(spelled), 4)], `"`+string(value)+`"`)
		}
	case ojson.Int:
		w.quotes = append(w.quotes, `"`+ojson.Marshal(value)+`"`, ": "+ojson.Marshal(value))
	case ojson.Array:
		for _, item := range value {
			w.addQuotes(item)
		}
	case ojson.Object:
		for _, m := range value {
			w.addQuotes(m.Value)
		}
	}
}

func (w *withholder) isQuotedBy(d diag.Diagnostic) bool {
	return d.Code == messages.ParamsEvaluation.Code || d.Code == messages.LoadBadJSON.Code ||
		slices.ContainsFunc(w.quotes, func(quote string) bool { return strings.Contains(d.Message, quote) })
}

// namesOnly are the messages that quote names from the source, and never a value.
var namesOnly = []*messages.Message{
	messages.CallNoVariable, messages.WrongArgumentCount, messages.UndefinedName, messages.MisspelledName, messages.BrokenReference,
	messages.TargetHasErrors, messages.MissingProperties,
}

func mayQuoteValue(d diag.Diagnostic) bool {
	return messages.IsCompilerCode(d.Code) && !slices.ContainsFunc(namesOnly, func(m *messages.Message) bool { return m.Code == d.Code })
}

func withhold(d *diag.Diagnostic) {
	d.Message = "The details are withheld, because this value may be a secret."
	d.Hint = `Run "bicepx explain ` + d.Code + `" for the kind of mistake.`
}
