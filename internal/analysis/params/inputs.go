package params

import (
	"cmp"
	"errors"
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

var errNeedsInput = errors.New("a function of your own cannot be called with an external input, or with the variable of a lambda beside one")

func (e *evaluator) numberInputs(file *model.File, decl ast.Node) {
	ast.Inspect(decl, func(n ast.Node) bool {
		if x, ok := n.(*ast.Call); ok && file.FlagsOf(x).Has(builtins.ExternalInput) {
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
	values := make([]ojson.Value, len(x.Args))
	for i, arg := range x.Args {
		d := e.translate(file, arg)
		var err error
		if values[i], err = e.valueOf(&d); err != nil {
			return ""
		}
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
		key := strings.Map(wordCharacter, string(kind)) + "_" + strconv.Itoa(len(e.inputs))
		input := ojson.Object{{Key: "kind", Value: kind}}
		if len(values) > 1 {
			input = input.With("config", values[1])
		}
		e.inputKeys[identity], e.inputs = key, append(e.inputs, ojson.Member{Key: key, Value: input})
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

func (s *scope) input(x *ast.Call) *armexpr.Expr {
	if key := s.inputKey(s.File, x); key != "" {
		s.deferred = true
		return s.Call("externalInputs", s.Str(key))
	}
	if s.File == s.file && s.File.TypeOf(x) != types.Error {
		for _, part := range notLiteral(x) {
			s.File.Report(messages.ConstantRequired, part)
		}
	}
	return s.fail()
}

// write returns an expression as the deploying tool takes it.
func (e *evaluator) write(x *armexpr.Expr) (ojson.Value, error) {
	x, err := e.unlink(x)
	if err != nil {
		return nil, err
	}
	p := armexpr.Printer{Limit: largestOutput}
	if p.Print(x); p.Refused != nil {
		return nil, errTooLarge
	}
	return ojson.String("[" + string(p.Text) + "]"), nil
}

// unlink puts values in the place of links, and expressions where a value needs an external input.
func (e *evaluator) unlink(x *armexpr.Expr) (result *armexpr.Expr, err error) {
	d := e.linked(x)
	switch {
	case d == nil:
		result = armexpr.Heap.Map(x, func(item *armexpr.Expr) *armexpr.Expr {
			if err == nil {
				item, err = e.unlink(item)
			}
			return cmp.Or(item, armexpr.NullValue)
		})
	case len(x.Items) > 1:
		return e.literal(x)
	case d.written != nil:
		return d.written, nil
	case d.deferred:
		result, err = e.unlink(d.body)
	default:
		result, err = e.literal(x)
	}
	if d != nil && err == nil {
		d.written = result
	}
	return result, err
}

func (e *evaluator) literal(x *armexpr.Expr) (*armexpr.Expr, error) {
	value, err := e.arm.Evaluate(x, nil)
	if err != nil {
		return nil, err
	}
	if e.spelled += sizeOf(value, 0, largestOutput); e.spelled > largestOutput {
		return nil, errTooLarge
	}
	return armexpr.Heap.Constant(value), nil
}
