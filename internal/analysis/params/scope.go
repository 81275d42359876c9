package params

import (
	"math"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/translate"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// scope is where the source of one definition is translated. It links names to their definitions, and notes what the
// source reaches.
type scope struct {
	*evaluator
	translate.Translator
	reach
	source ast.Expr
}

// translate returns the definition whose value is an expression of a file.
func (e *evaluator) translate(file *model.File, source ast.Expr) definition {
	s := &scope{evaluator: e, source: source}
	s.Translator = translate.Translator{Builder: armexpr.Heap, File: file, Scope: s}
	body := s.Value(source)
	return definition{file: file, source: source, body: body, reach: s.reach}
}

func (s *scope) fail() *armexpr.Expr {
	s.broken = true
	return armexpr.NullValue
}

// Value implements translate.Scope.
func (s *scope) Value(source ast.Expr) *armexpr.Expr {
	source = ast.Unwrap(source)
	if s.File.Facts[source.ID()].Type == types.Error || isMalformed(source) {
		s.fail()
	}
	var own *armexpr.Expr
	switch x := source.(type) {
	case *ast.Ident:
		own = s.name(x)
	case *ast.Select:
		own = s.pick(x, x.Name.Name)
	case *ast.Index:
		key, _ := ast.Literal(ast.Unwrap(x.Key))
		own = s.pick(x, key)
	case *ast.Call:
		own = s.call(x)
	}
	if own == nil {
		own = s.Common(source)
	}
	if own == nil {
		return s.fail()
	}
	return own
}

// isMalformed reports a literal whose mistake has been reported, but does not show in its type.
func isMalformed(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Int:
		return x.Value > math.MaxInt64
	case *ast.Object:
		keys := map[string]bool{}
		for _, member := range x.Members {
			if property, ok := member.(*ast.Property); ok {
				name, known := ast.KeyName(property.Key)
				if known && keys[name] {
					return true
				}
				keys[name] = keys[name] || known
			}
		}
	}
	return false
}

// link returns the expression that stands for another definition, or for a call of it.
func (s *scope) link(d *definition, args ...ast.Expr) *armexpr.Expr {
	s.reach = reach{s.broken || d.broken, s.deferred || d.deferred, merge(s.impure, d.impure...)}
	return s.Append(s.Call(linkName, s.Int(int64(d.number))), args)
}

func (s *scope) name(x *ast.Ident) *armexpr.Expr {
	switch symbol := s.File.SymbolOf(x); {
	case symbol == nil:
		return s.fail()
	case symbol.Kind == model.Assignment:
		return s.parameter(x, s.define(s.File, symbol))
	case symbol.Kind == model.Variable || symbol.Kind == model.Imported || s.given(symbol) != nil:
		return s.link(s.define(s.File, symbol))
	case symbol.Kind == model.Base:
		inherited := s.Object(0)
		for _, a := range s.File.Inherited() {
			s.Push(inherited, s.Str(a.Name), s.link(s.define(a.File, a.Symbol)))
		}
		return inherited
	}
	return nil
}

// parameter reads another assignment, unless only the deployment will know its value.
func (s *scope) parameter(x *ast.Ident, d *definition) *armexpr.Expr {
	var refusal *messages.Message
	if s.secretOf(d) != nil {
		refusal = messages.ParamsReadsSecret
	} else if !d.broken && !d.deferred {
		switch value, err := s.valueOf(d); {
		case err != nil:
			return s.fail() // it is reported where it is assigned
		case ojson.IsNull(value):
			refusal = messages.ParamsReadsDefault
		}
	}
	if refusal == nil {
		return s.link(d)
	}
	if s.File == s.file {
		s.file.Report(refusal, x, x.Name)
	}
	return s.fail()
}

// pick translates an access that names one definition, of a wildcard import or of base, so that it does not depend on
// the others. It is nil for any other access.
func (s *scope) pick(x ast.Expr, name string) *armexpr.Expr {
	if symbol := s.File.SymbolOf(x); symbol != nil {
		return s.link(s.define(s.File, symbol))
	}
	step := translate.StepOf(x)
	if base := s.File.SymbolOf(step.From); base == nil || base.Kind != model.Base {
		return nil
	}
	switch d := s.inherit(s.File, name); {
	case d.file == nil:
		return nil
	case step.Safe:
		return s.Access(s.Push(s.Array(1), s.link(d)), step, s.Int(0))
	default:
		return s.link(d)
	}
}

// call is nil for a built-in function that is translated as anywhere else.
func (s *scope) call(x *ast.Call) *armexpr.Expr {
	resolved := s.File.Calls[x]
	function := resolved.Function
	switch symbol := s.File.SymbolOf(x); {
	case function == nil && symbol != nil:
		return s.link(s.define(s.File, symbol), x.Args...)
	case function == nil:
		return s.fail()
	case function.Flags.Has(builtins.ExternalInput):
		return s.input(x)
	case !function.Flags.Has(builtins.Pure) && s.File.Kind != model.ParamsFile && !s.placed && !namesItsScope(s.File, x):
		s.impure = merge(s.impure, function.Name)
		s.fail()
	case function.Flags.Has(builtins.ParamDefaultsOnly), function.Flags.Has(builtins.DirectAssignment) && ast.Unwrap(s.source) != x:
		s.fail()
	case resolved.Value != nil:
		return s.link(s.add(&definition{done: true, value: s.traced(x, resolved)}))
	}
	return nil
}

// namesItsScope reports whether a call builds an id and spells out the whole scope, and so needs no deployment.
func namesItsScope(file *model.File, x *ast.Call) bool {
	typeAt := map[string]int{"resourceId": 2, "subscriptionResourceId": 1, "managementGroupResourceId": 1}[x.Name.Name]
	if typeAt == 0 || len(x.Args) < typeAt+2 {
		return false
	}
	for i, arg := range x.Args[:typeAt+1] {
		literal, ok := file.TypeOf(arg).(*types.StringLiteral)
		if !ok || strings.Contains(literal.Value, "/") != (i == typeAt) {
			return false
		}
	}
	return true
}
