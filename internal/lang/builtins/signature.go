package builtins

import (
	"math"
	"strings"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// overload is one form of a function.
type overload struct {
	// signature lists the parameters, as in "text string, start int, length? int". A name that ends in ? is optional,
	// in + stands for one or more, and in * for any number. parseType reads the types.
	signature string
	// returns gives the type of a call whose arguments fit. A function that the compiler carries out has value instead.
	returns func(*Call) types.Type
	value   func(*Call) Result
	// folds is set where a call on literals has the literal type of what ARM would return.
	folds bool
	// lastResort is set for a form that yields to any other that may fit.
	lastResort bool
	// refine narrows the type of a parameter by the other arguments.
	refine func(declared types.Type, index int, argument func(int) types.Type) types.Type

	params      []parameter
	least, most int
}

type parameter struct {
	name string
	want types.Type
	// deep is set where a value of the right kind can still be wrong inside.
	deep bool
}

func (o *overload) parameter(index int) *parameter { return &o.params[min(index, len(o.params)-1)] }

// forms returns the overloads, with their signatures read.
func (f *Function) forms() []overload {
	f.prepared.Do(func() {
		for i := range f.overloads {
			if o := &f.overloads[i]; o.params == nil && o.signature != "" {
				o.parse()
			}
		}
	})
	return f.overloads
}

func (o *overload) parse() {
	for text := range strings.SplitSeq(o.signature, ", ") {
		name, typeText, _ := strings.Cut(text, " ")
		mark := name[len(name)-1]
		if mark != '?' && mark != '*' {
			o.least++
		}
		if o.most++; mark == '+' || mark == '*' {
			o.most = math.MaxInt
		}
		deep := typeText == "uri" || typeText == "roleAssignment" || strings.ContainsAny(typeText, "[(")
		o.params = append(o.params, parameter{strings.TrimRight(name, "?+*"), parseType(typeText), deep})
	}
}

// parseType reads a word, a|b, a[], or a lambda such as (any int?)=>bool.
func parseType(text string) types.Type {
	if params, result, ok := strings.Cut(text, ")=>"); ok {
		lambda := &types.Lambda{Result: parseType(result), Optional: strings.Count(params, "?")}
		for param := range strings.SplitSeq(params[1:], " ") {
			lambda.Params = append(lambda.Params, parseType(strings.TrimSuffix(param, "?")))
		}
		return lambda
	}
	if first, rest, ok := strings.Cut(text, "|"); ok {
		return types.UnionOf(parseType(first), parseType(rest))
	}
	if item, ok := strings.CutSuffix(text, "[]"); ok {
		return &types.Array{Item: parseType(item)}
	}
	if named := types.Named(text); named != nil {
		return named
	}
	switch text {
	case "null":
		return types.Null
	case "scalar":
		return parseType("string|int|bool")
	case "uri":
		return uriParts()
	case "roleAssignment":
		return roleAssignmentInputs()
	case "encoding":
		return encodingNames()
	}
	panic("builtins: a signature names the unknown type " + text)
}

// ArgumentType returns the type that is expected of one argument, given the types of those before it, or nil.
func (f *Function) ArgumentType(index int, argument func(i int) types.Type) types.Type {
	forms := f.forms()
	if len(forms) != 1 || index >= forms[0].most {
		return nil
	}
	return forms[0].expects(index, argument)
}

func (o *overload) expects(index int, argument func(int) types.Type) types.Type {
	if o.refine != nil && index > 0 {
		return o.refine(o.parameter(index).want, index, argument)
	}
	return o.parameter(index).want
}
