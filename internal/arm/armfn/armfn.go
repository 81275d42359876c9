// Package armfn implements the ARM template functions that depend on their arguments alone. Constant folding,
// parameter files and the evaluator all call it.
//
// A value of ojson.OtherKind stands for something that the caller does not know. Functions that only move values
// about carry it along, and the others return ErrUnknown.
package armfn

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// MaxSize bounds, in bytes of JSON, what a function builds or reads in full. ARM takes 4 MiB for a whole template.
const MaxSize = 16 << 20

// itemSize is what one value counts towards MaxSize, besides its text.
const itemSize = 8

var (
	// ErrUnknown says that the result depends on a value of ojson.OtherKind.
	ErrUnknown = errors.New("the result depends on a value that is not known")
	// ErrTooLarge says that a value is past MaxSize.
	ErrTooLarge = errors.New("the value is larger than the limit of 16 MiB")
)

// Lambda is the argument of map, filter and their kin. Call gets exactly Params arguments, and its error is
// returned as it is.
type Lambda struct {
	Params int
	Call   func(args []ojson.Value) (ojson.Value, error)
}

// Kind implements ojson.Value.
func (Lambda) Kind() ojson.Kind { return ojson.OtherKind }

// Func is one function.
type Func struct {
	Name     string
	min, max int
	params   []kinds // the last repeats
	run      func(args) (ojson.Value, error)
}

var byName = sync.OnceValue(func() map[string]*Func {
	index := make(map[string]*Func, 2*len(table))
	for i := range table {
		index[table[i].Name] = &table[i]
		index[strings.ToLower(table[i].Name)] = &table[i]
	}
	return index
})

// Lookup returns the function of that name, whatever its case, or nil.
func Lookup(name string) *Func {
	if f := byName()[name]; f != nil {
		return f
	}
	return byName()[strings.ToLower(name)]
}

// Names lists the functions.
func Names() []string {
	names := make([]string, len(table))
	for i := range table {
		names[i] = table[i].Name
	}
	return names
}

// Call calls the function of that name.
func Call(name string, args ...ojson.Value) (ojson.Value, error) {
	f := Lookup(name)
	if f == nil {
		return nil, fmt.Errorf("there is no function %s", name)
	}
	return f.Call(args...)
}

// Call checks the arguments and runs the function. It takes every argument as already evaluated, so a caller that
// wants if, and or or to skip some does that itself.
func (f *Func) Call(values ...ojson.Value) (ojson.Value, error) {
	err := f.check(values)
	var result ojson.Value
	if err == nil {
		result, err = f.run(values)
	}
	if s, ok := result.(ojson.String); ok && len(s) > MaxSize {
		err = ErrTooLarge
	}
	if err == nil {
		return result, nil
	}
	if inner, ok := errors.AsType[lambdaError](err); ok {
		return nil, inner.error
	}
	if errors.Is(err, ErrUnknown) {
		return nil, ErrUnknown
	}
	return nil, fmt.Errorf("%s(): %w", f.Name, err)
}

// CheckCount reports a wrong number of arguments.
func CheckCount(got, least, most int) error {
	switch {
	case got >= least && got <= most:
		return nil
	case least == most:
		return fmt.Errorf("takes %d argument(s), not %d", least, got)
	case got < least:
		return fmt.Errorf("takes at least %d argument(s), not %d", least, got)
	}
	return fmt.Errorf("takes at most %d argument(s), not %d", most, got)
}

func (f *Func) check(values []ojson.Value) error {
	if err := CheckCount(len(values), f.min, f.max); err != nil {
		return err
	}
	var unknown error
	budget := MaxSize
	for i, v := range values {
		want := f.params[min(i, len(f.params)-1)]
		got := kindOf(v)
		switch {
		case got == other && want&other == 0:
			unknown = ErrUnknown
		case got&want == 0:
			return fmt.Errorf("argument %d must be %s, not %s", i+1, want, got)
		case want&inFull != 0:
			if err := scan(v, &budget); errors.Is(err, ErrUnknown) {
				unknown = err
			} else if err != nil {
				return err
			}
		}
	}
	return unknown
}

// Known returns ErrUnknown or ErrTooLarge for a value that cannot be read in full.
func Known(v ojson.Value) error {
	budget := MaxSize
	return scan(v, &budget)
}

// scan makes sure that v is known throughout and fits the budget. Values share their parts, so a small one in memory
// can be huge when read.
func scan(v ojson.Value, budget *int) error {
	if *budget -= itemSize; *budget < 0 {
		return ErrTooLarge
	}
	switch v := v.(type) {
	case ojson.String:
		*budget -= len(v)
	case ojson.Array:
		for _, item := range v {
			if err := scan(item, budget); err != nil {
				return err
			}
		}
	case ojson.Object:
		for _, m := range v {
			*budget -= len(m.Key)
			if err := scan(m.Value, budget); err != nil {
				return err
			}
		}
	default:
		if v.Kind() == ojson.OtherKind {
			return ErrUnknown
		}
	}
	return nil
}

// kinds is a set of the kinds of value that a parameter takes.
type kinds uint16

const (
	null kinds = 1 << iota
	boolean
	integer
	fraction
	text
	array
	object
	other
	lambda
	inFull // the function reads all that is inside the argument

	number   = integer | fraction
	scalar   = boolean | integer | text
	known    = null | boolean | number | text | array | object
	anything = known | other
)

func kindOf(v ojson.Value) kinds {
	if _, ok := v.(Lambda); ok {
		return lambda
	}
	return 1 << v.Kind()
}

func (k kinds) String() string {
	if k&known == known {
		return "a value"
	}
	var names []string
	for i, name := range [...]string{"null", "a boolean", "an integer", "a fraction", "a string", "an array", "an object", "unknown", "a lambda"} {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// Describe names the kind of v for a message: "an array".
func Describe(v ojson.Value) string { return kindOf(v).String() }

// expect checks the kind of a value that is not itself an argument.
func expect(what string, v ojson.Value, want kinds) error {
	switch got := kindOf(v); {
	case got&want != 0:
		return nil
	case got == other:
		return ErrUnknown
	default:
		return fmt.Errorf("%s must be %s, not %s", what, want, got)
	}
}

func expectItems(items []ojson.Value, want kinds) error {
	for _, item := range items {
		if err := expect("each item", item, want); err != nil {
			return err
		}
	}
	return nil
}

// args are arguments whose kinds have been checked against the table.
type args []ojson.Value

func (a args) text(i int) string         { return string(a[i].(ojson.String)) }
func (a args) int(i int) int64           { return int64(a[i].(ojson.Int)) }
func (a args) array(i int) ojson.Array   { return a[i].(ojson.Array) }
func (a args) object(i int) ojson.Object { return a[i].(ojson.Object) }

func (a args) texts() []string {
	out := make([]string, len(a))
	for i := range a {
		out[i] = a.text(i)
	}
	return out
}

// int32 is for counts and positions, which ARM holds in 32 bits.
func (a args) int32(i int) (int, error) {
	n := a.int(i)
	if n != int64(int32(n)) {
		return 0, fmt.Errorf("argument %d must fit 32 bits, and %d does not", i+1, n)
	}
	return int(n), nil
}
