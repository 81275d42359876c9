package params

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// input is a value that the deploying tool supplies.
type input struct {
	key        string
	definition ojson.Object
}

var errNeedsInput = errors.New("a function of your own cannot be called with an external input, or with the variable of a lambda beside one")

func (e *evaluator) numberInputs(file *model.File, decl ast.Node) {
	ast.Inspect(decl, func(n ast.Node) bool {
		if x, ok := n.(*ast.Call); ok && file.Calls[x].Function != nil && file.Calls[x].Function.Flags.Has(builtins.ExternalInput) {
			e.inputKey(file, x)
		}
		return true
	})
}

// inputKey returns the name of the input that a call asks for, or "" if the call is wrong. Equal calls share one.
func (e *evaluator) inputKey(file *model.File, x *ast.Call) string {
	if len(x.Args) == 0 || len(x.Args) > 2 || len(notLiteral(x)) > 0 {
		return ""
	}
	arguments := &definition{file: file}
	translated := translator{e, arguments}.exprs(x.Args)
	values, err := e.evaluateAll(translated, nil)
	if err != nil || arguments.broken {
		return ""
	}
	switch x.Name.Name {
	case "readEnvVar":
		values = []ojson.Value{ojson.String("sys.envVar"), values[0]}
	case "readCliArg":
		values = []ojson.Value{ojson.String("sys.cliArg"), values[0]}
	}
	kind, ok := values[0].(ojson.String)
	if !ok {
		return ""
	}
	identity := ojson.Marshal(ojson.Array(values))
	if e.inputKeys[identity] == "" {
		in := input{strings.Map(wordCharacter, string(kind)) + "_" + strconv.Itoa(len(e.inputs)), ojson.Object{{Key: "kind", Value: kind}}}
		if len(values) > 1 {
			in.definition = append(in.definition, ojson.Member{Key: "config", Value: values[1]})
		}
		e.inputKeys[identity], e.inputs = in.key, append(e.inputs, in)
	}
	return e.inputKeys[identity]
}

func wordCharacter(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return '_'
}

// notLiteral returns the outermost parts of a call's arguments that are more than literals.
func notLiteral(x *ast.Call) (parts []ast.Expr) {
	for _, arg := range x.Args {
		parts = append(parts, model.ComputedParts(arg)...)
	}
	return parts
}

func (t translator) input(x *ast.Call) armexpr.Expr {
	file := t.into.file
	key := t.inputKey(file, x)
	if key != "" {
		t.into.deferred = true
		return call("externalInputs", armexpr.String(key))
	}
	if file == t.file && file.TypeOf(x) != types.Error {
		for _, part := range notLiteral(x) {
			file.Report(messages.ConstantRequired, part)
		}
	}
	return t.fail()
}

func (e *evaluator) inputDefinitions() ojson.Object {
	definitions := make(ojson.Object, len(e.inputs))
	for i, in := range e.inputs {
		definitions[i] = ojson.Member{Key: in.key, Value: in.definition}
	}
	slices.SortFunc(definitions, func(a, b ojson.Member) int { return strings.Compare(a.Key, b.Key) })
	return definitions
}

// written is an expression without links, and about how long it is as text.
type written struct {
	expr armexpr.Expr
	size int
	err  error
}

// write returns an expression as the deploying tool takes it.
func (e *evaluator) write(x armexpr.Expr) (ojson.Value, error) {
	w := e.unlink(x)
	if w.err != nil {
		return nil, w.err
	}
	return ojson.String("[" + armexpr.Print(w.expr) + "]"), nil
}

// unlink puts values in the place of links, and expressions where a value needs an external input.
func (e *evaluator) unlink(x armexpr.Expr) *written {
	if d, args := e.linked(x); d != nil {
		if !d.deferred || len(args) > 0 {
			value, err := e.evaluate(x, nil)
			return literal(value, err)
		}
		if d.written == nil {
			d.written = e.unlink(d.body)
		}
		return d.written
	}
	w := &written{expr: x, size: 4}
	part := func(x armexpr.Expr) armexpr.Expr {
		if w.err != nil {
			return x
		}
		inner := e.unlink(x)
		if w.size, w.err = w.size+inner.size, inner.err; w.size > largestOutput {
			w.err = errTooLarge
		}
		return inner.expr
	}
	switch x := x.(type) {
	case armexpr.String:
		w.size += len(x)
	case *armexpr.Access:
		w.expr = &armexpr.Access{Base: part(x.Base), Key: part(x.Key)}
	case *armexpr.Call:
		args := make([]armexpr.Expr, len(x.Args))
		for i, arg := range x.Args {
			args[i] = part(arg)
		}
		w.expr = call(x.Name, args...)
	}
	return w
}

func literal(value ojson.Value, err error) *written {
	size := sizeOf(value, 0, largestOutput)
	switch {
	case err != nil:
		return &written{err: err}
	case size > largestOutput:
		return &written{err: errTooLarge}
	}
	return &written{expr: spell(value), size: size}
}

func spell(value ojson.Value) armexpr.Expr {
	var args []armexpr.Expr
	switch value := value.(type) {
	case ojson.String:
		return armexpr.String(value)
	case ojson.Int:
		return integer(int64(value))
	case ojson.Number:
		return call("json", armexpr.String(value))
	case ojson.Array:
		for _, item := range value {
			args = append(args, spell(item))
		}
		return call("createArray", args...)
	case ojson.Object:
		for _, member := range value {
			args = append(args, armexpr.String(member.Key), spell(member.Value))
		}
		return call("createObject", args...)
	}
	return call(ojson.Marshal(value)) // true, false or null
}

// textOrExpression returns the string that x gives, or else, if it needs an external input, deferred written out.
func (e *evaluator) textOrExpression(x, deferred armexpr.Expr) (ojson.Value, error) {
	value, err := e.evaluate(x, nil)
	if errors.Is(err, errNeedsInput) {
		return e.write(deferred)
	}
	if err != nil {
		return nil, err
	}
	text, err := texts([]ojson.Value{value})
	if err != nil {
		return nil, err
	}
	return ojson.String(armexpr.Escape(text[0])), nil
}
