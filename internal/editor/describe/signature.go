package describe

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/editor/navigate"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Signature is one way to call a function or decorator.
type Signature struct {
	Label  string
	Params []string // each is a part of Label
	Text   string

	types   []types.Type // of the first Params, where they tell overloads apart
	repeats bool         // the last parameter does
}

func newSignature(name string, params []string, result, text string) Signature {
	return Signature{Label: strings.TrimSpace(name + "(" + strings.Join(params, ", ") + ") " + result), Params: params, Text: text}
}

// Parameter returns the index of the parameter that takes an argument. It is past the last if none does.
func (s Signature) Parameter(argument int) int {
	if s.repeats {
		return min(argument, len(s.Params)-1)
	}
	return argument
}

// Help is the signatures of the call around a cursor.
type Help struct {
	Signatures []Signature
	Active     int // the one that fits best
	Argument   int // the one that the cursor is in
}

// Call returns the help for the innermost call whose parentheses hold an offset, or nil.
func Call(file *model.File, offset int32) *Help {
	for _, n := range slices.Backward(cursor.Path(file.Tree, offset)) {
		call, ok := n.(*ast.Call)
		if !ok || offset <= call.Name.Range.End || offset == call.Range.End && isClosed(file.Tree, call) {
			continue
		}
		help := &Help{Signatures: signatures(file, call), Argument: ArgumentAt(file.Tree, call, offset)}
		if help.Signatures == nil {
			return nil
		}
		help.Active = max(0, slices.IndexFunc(help.Signatures, func(s Signature) bool { return s.fits(file, call) }))
		return help
	}
	return nil
}

func isClosed(tree *ast.File, call *ast.Call) bool {
	end := call.Name.Range.End
	if len(call.Args) > 0 {
		end = call.Args[len(call.Args)-1].Span().End
	}
	return end < call.Range.End && tree.Source[call.Range.End-1] == ')'
}

// ArgumentAt returns the index of the argument that an offset is in, or would start.
func ArgumentAt(tree *ast.File, call *ast.Call, offset int32) int {
	for i, argument := range slices.Backward(call.Args) {
		if end := argument.Span().End; end < offset && strings.Contains(tree.Source[end:offset], ",") {
			return i + 1
		}
	}
	return 0
}

func (s Signature) fits(file *model.File, call *ast.Call) bool {
	for i, argument := range call.Args {
		at := s.Parameter(i)
		if at >= len(s.Params) || at < len(s.types) && !types.Assignable(types.NonNull(file.TypeOf(argument)), s.types[at]) {
			return false
		}
	}
	return true
}

func signatures(file *model.File, call *ast.Call) []Signature {
	if symbol := file.SymbolOf(call); symbol != nil && symbol.Signature != nil {
		signature := declaredSignature(symbol.Name, symbol.Signature)
		signature.Text = Target(navigate.Of(file, symbol)).Text
		return []Signature{signature}
	}
	if _, decorates := file.Parent(call).(*ast.Decorator); decorates {
		for _, decorator := range Decorators {
			if decorator.Name == call.Name.Name {
				return []Signature{decorator.Signature()}
			}
		}
	}
	if function := cursor.Builtin(file, call); function != nil {
		return Function(function)
	}
	return nil
}

func declaredSignature(name string, signature *model.Signature) Signature {
	if signature == nil {
		return newSignature(name, nil, "", "")
	}
	params := make([]string, len(signature.Params))
	for i, param := range signature.Params {
		params[i] = param.Name + " " + declaredName(param.Type)
	}
	return newSignature(name, params, declaredName(signature.Result), "")
}

// Function returns the signatures of a built-in function.
func Function(function *builtins.Function) (all []Signature) {
	result, text := functionWords(function.Name)
	for _, form := range function.Forms() {
		params, wanted, repeats := make([]string, len(form)), make([]types.Type, len(form)), false
		for i, param := range form {
			name := param.Name
			if repeats = param.Repeats; repeats {
				name = "..." + name
			} else if param.Optional {
				name += "?"
			}
			params[i], wanted[i] = name+" "+types.Name(param.Type), param.Type
		}
		signature := newSignature(function.Name, params, result, text)
		signature.types, signature.repeats = wanted, repeats
		all = append(all, signature)
	}
	return all
}

// Overloads describes a function by all its signatures.
func Overloads(signatures []Signature) (doc Doc) {
	for _, signature := range signatures {
		doc = Doc{strings.TrimSpace(doc.Code + "\n" + signature.Label), signature.Text}
	}
	return doc
}
