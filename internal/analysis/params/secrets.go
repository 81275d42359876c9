package params

import (
	"cmp"
	"slices"
	"sort"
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
	var quoting []quoter
	for i, d := range file.Diagnostics {
		if mayQuoteValue(d) {
			quoting = append(quoting, quoter{int32(d.Start.Offset), &file.Diagnostics[i]})
		}
	}
	if quoting == nil {
		return
	}
	slices.SortFunc(quoting, func(a, b quoter) int { return cmp.Compare(a.offset, b.offset) })
	w := withholder{file: file, quoting: quoting, secrets: types.Secrets{InVariants: true}, marked: map[*model.Symbol]bool{}}
	if file.Kind == model.ParamsFile {
		w.markAssignments()
	}
	w.markValues()
	var pairs []string
	for _, quote := range w.quotes {
		pairs = append(pairs, quote, "")
	}
	quotes := strings.NewReplacer(pairs...) // to look for them all in one pass
	for _, place := range w.places {
		for _, q := range w.within(place) {
			isAnyText := q.Code == messages.ParamsEvaluation.Code || q.Code == messages.LoadBadJSON.Code
			if w.fromOutside || isAnyText || quotes.Replace(q.Message) != q.Message {
				withhold(q.Diagnostic)
			}
		}
	}
}

// quoter is a diagnostic that may quote a value.
type quoter struct {
	offset int32
	*diag.Diagnostic
}

// withholder gathers the expressions that secrets are made of.
type withholder struct {
	file    *model.File
	quoting []quoter // in order
	secrets types.Secrets
	marked  map[*model.Symbol]bool

	places      []ast.Span
	quotes      []string // how a message starts to spell each value that is written in the places
	fromOutside bool     // they read the environment or a file, of which a message may spell any part
}

// within returns the diagnostics that start in a place and may quote a value.
func (w *withholder) within(place ast.Span) []quoter {
	from := func(offset int32) int {
		return sort.Search(len(w.quoting), func(i int) bool { return w.quoting[i].offset >= offset })
	}
	return w.quoting[from(place.Start):from(max(place.Start, place.End))]
}

// markAssignments takes any parameter for secure while the template is unknown.
func (w *withholder) markAssignments() {
	_, template := w.file.Using()
	secure := map[string]bool{}
	for i := 0; template != nil && i < len(template.Parameters); i++ {
		if template.Parameters[i].HoldsSecret(&w.secrets) {
			secure[template.Parameters[i].Name] = true
		}
	}
	for _, symbol := range w.file.Symbols {
		if symbol.Kind == model.Assignment && (template == nil || secure[symbol.Name]) {
			w.markSymbol(symbol)
		}
	}
	// An inherited value is reported at the extends, under the name of its parameter.
	if extends, _ := w.file.Extends(); extends != nil {
		for _, q := range w.within(extends.Span()) {
			if slices.ContainsFunc(strings.Split(q.Message, `"`), func(quoted string) bool { return secure[quoted] }) {
				withhold(q.Diagnostic)
			}
		}
	}
}

// markValues looks only where there are diagnostics, since asking whether a type holds a secret decodes all of it.
func (w *withholder) markValues() {
	for _, decl := range w.file.Tree.Decls {
		ast.Inspect(decl, func(node ast.Node) bool {
			if node == nil || len(w.within(node.Span())) == 0 {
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

// namesOnly are the messages that quote names from the source, and never a value.
var namesOnly = []*messages.Message{
	messages.CallNoVariable, messages.WrongArgumentCount, messages.UndefinedName, messages.MisspelledName, messages.BrokenReference,
	messages.TargetHasErrors, messages.MissingProperties,
}

func mayQuoteValue(d diag.Diagnostic) bool {
	return messages.IsCompilerCode(d.Code) && !namesALimit(d) &&
		!slices.ContainsFunc(namesOnly, func(m *messages.Message) bool { return m.Code == d.Code })
}

// namesALimit reports whether a diagnostic says only which declaration has passed which limit.
func namesALimit(d diag.Diagnostic) bool {
	_, rest, _ := strings.Cut(d.Message, `"`)
	name, _, _ := strings.Cut(rest, `"`)
	return d.Code == messages.ParamsEvaluation.Code && slices.ContainsFunc([]error{errTooLong, errTooLarge}, func(limit error) bool {
		return d.Message == messages.ParamsEvaluation.At(ast.Span{}, name, limit.Error()).Message
	})
}

func withhold(d *diag.Diagnostic) {
	d.Message = "The details are withheld, because this value may be a secret."
	d.Hint = `Run "bicepx explain ` + d.Code + `" for the kind of mistake.`
}
