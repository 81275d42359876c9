package eval

import (
	"errors"
	"fmt"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// DeclarationError names the innermost declaration that failed. Those that wait on it add nothing.
type DeclarationError struct {
	In         *Deployment
	Kind, Name string // the kinds are parameter, variable, resource and output
	Cause      error
}

func (e *DeclarationError) Error() string {
	return fmt.Sprintf("%s: %v", e.In.frame.describe(e.Kind, e.Name), e.Cause)
}

func (e *DeclarationError) Unwrap() error { return e.Cause }

func (f *frame) locate(err error, kind, name string) error {
	if _, located := errors.AsType[*DeclarationError](err); located || err == nil {
		return err
	}
	return &DeclarationError{f.result, kind, name, err}
}

// ExprError names the innermost expression that failed.
type ExprError struct {
	Expr  *armexpr.Expr
	Cause error
}

func (e *ExprError) Error() string { return e.Cause.Error() }

func (e *ExprError) Unwrap() error { return e.Cause }

func blame(x *armexpr.Expr, err error) error {
	_, located := errors.AsType[*DeclarationError](err)
	if _, blamed := errors.AsType[*ExprError](err); blamed || located {
		return err
	}
	return &ExprError{x, err}
}

// WrittenTwiceError is the id of a resource that two declarations of one template write.
type WrittenTwiceError ojson.String

func (id WrittenTwiceError) Error() string { return "the template writes " + string(id) + " twice" }
