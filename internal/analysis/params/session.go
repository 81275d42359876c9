package params

import (
	"errors"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// ErrNotConstant says that an expression has a mistake, or needs something that only a deployment has.
var ErrNotConstant = errors.New("its value is not known before the deployment")

// Given returns the value of a symbol that has none in the source, such as a parameter, or nil.
type Given func(*model.Symbol) ojson.Value

// Session evaluates expressions of a checked file, which it leaves as it is. Variables, functions and imports are
// followed, and each variable is worked out once, so what it is made from must be given by then. A result may hold a
// secret from the environment. A Session is for one goroutine.
type Session struct {
	evaluator *evaluator
	file      *model.File
}

// NewSession returns one whose expressions together take no more than so many steps.
func NewSession(file *model.File, given Given, steps int) Session {
	e := newEvaluator(nil)
	e.given, e.arm = given, eval.NewEvaluator(e.outside, steps)
	return Session{e, file}
}

// NewSessionIn returns one in a deployment to a resource group, where resourceId() and its kin have an answer. Each
// expression and each variable has the limits of a parameters file to itself, so no result depends on their order.
func NewSessionIn(scope eval.Scope, file *model.File, given Given) Session {
	s := NewSession(file, given, mostSteps)
	s.evaluator.placed, s.evaluator.apart = true, true
	s.evaluator.arm.MoveTo(scope)
	return s
}

// Value evaluates one expression by itself.
func Value(file *model.File, x ast.Expr, given map[*model.Symbol]ojson.Value) (ojson.Value, error) {
	return NewSession(file, func(symbol *model.Symbol) ojson.Value { return given[symbol] }, mostSteps).Value(x)
}

// Value evaluates one expression.
func (s Session) Value(x ast.Expr) (ojson.Value, error) {
	e := s.evaluator
	if e.apart {
		e.output = 0
	}
	d := e.translate(s.file, x)
	value, err := e.valueOf(&d)
	if errors.Is(err, errReported) || errors.Is(err, errNeedsInput) {
		return nil, ErrNotConstant
	}
	return value, e.withinLimits(value, err)
}
