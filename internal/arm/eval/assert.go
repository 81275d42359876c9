package eval

import (
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Assertion is one of a template's "asserts", or of a resource's.
type Assertion struct {
	Name  string
	Value ojson.Value
	Sides []ojson.Value // of a comparison
}

// FalseError has the assertions of one template or resource that do not hold.
type FalseError struct {
	In         *Deployment
	Assertions []Assertion
}

func (e *FalseError) Error() string {
	parts := make([]string, len(e.Assertions))
	for i, a := range e.Assertions {
		parts[i] = e.In.frame.describe("the assertion", a.Name) + " is false"
	}
	return strings.Join(parts, "; ")
}

// assertEarly makes a false assertion the cause of a failure, rather than whatever it guards.
func (f *frame) assertEarly() error {
	var early ojson.Object
	for _, m := range ojson.ObjectAt(f.result.Template, "asserts") {
		if v, err := f.earlyEnv().value(m.Value); err == nil && actual(v) == ojson.Bool(false) {
			early = append(early, m)
		}
	}
	return f.earlyEnv().assert(early)
}

func (f *frame) assertLate() error {
	return f.env().assert(ojson.ObjectAt(f.result.Template, "asserts"))
}

func (e env) assert(asserts ojson.Object) error {
	var broken []Assertion
	for _, m := range asserts {
		v, err := e.value(m.Value)
		switch {
		case err != nil:
			return e.locate(err, "assertion", m.Key)
		case isUnknown(actual(v)):
			e.result.Undecided = append(e.result.Undecided, Assertion{Name: m.Key, Value: v})
		case actual(v) != ojson.Bool(true):
			broken = append(broken, Assertion{m.Key, v, e.sides(m.Value)})
		}
	}
	if broken == nil {
		return nil
	}
	return &FalseError{e.result, broken}
}

// sides returns the two values that an assertion compares, or nil.
func (e env) sides(source ojson.Value) []ojson.Value {
	if !armexpr.IsExpression(ojson.StringAt(source)) {
		return nil
	}
	x, err := e.parse(ojson.StringAt(source))
	for err == nil && x.IsCall("not") && len(x.Items) == 1 {
		x = x.Items[0]
	}
	for _, name := range [...]string{"equals", "less", "lessOrEquals", "greater", "greaterOrEquals", "contains", "startsWith", "endsWith"} {
		if err == nil && x.IsCall(name) {
			values, _ := evaluateEach(x.Items, e.expr)
			return values
		}
	}
	return nil
}

// Decided returns a value, or what stands behind a secret, and nil if only Azure knows it. The result is never to be shown.
func Decided(v ojson.Value) ojson.Value {
	if v = actual(v); isUnknown(v) {
		return nil
	}
	return v
}
