package builtins

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Call is one call to check. Check does not keep it, and may change Args.
type Call struct {
	Node     *ast.Call
	Args     []types.Type // none is types.Error
	Path     string       // of the calling file
	Host     host.Host
	Loaded   *Loaded         // of the calling file
	Resource *types.Resource // the receiver, or for this the resource around the call
	// Metadata is an object of the file's metadata declarations, for deployment(); nil if there are none.
	Metadata types.Ref
	Report   func(diag.Diagnostic)
	// Expect, if set, checks an argument in depth against its parameter, as for an assignment: its range, its items, a
	// lambda's body, a possible null. Check has already seen that it is of the right kind.
	Expect func(argument ast.Expr, want types.Type)
}

// Result is what a call gives.
type Result struct {
	Type  types.Type
	Value ojson.Value // what is emitted in place of the call, or nil
}

// Check picks the overload that fits a call, and returns its result. That is types.Error once an error is reported.
func (f *Function) Check(call *Call) Result {
	forms := f.forms()
	chosen, fitting := choose(forms, call.Args)
	var nullable []int
	for fitting == 0 {
		index := mendableByNull(forms, call.Args)
		if index < 0 {
			f.reportMismatch(call)
			return failed
		}
		call.Args[index] = types.NonNull(call.Args[index])
		nullable = append(nullable, index)
		chosen, fitting = choose(forms, call.Args)
	}
	for i, arg := range call.Args {
		if lambda, ok := arg.(*types.Lambda); ok && lambda.Result == types.Error {
			return call.fail(messages.CallBrokenLambda, i, f.Name)
		}
	}
	if fitting > 1 {
		return Result{Type: types.Any}
	}
	if call.Expect != nil {
		chosen.checkInDepth(call, nullable)
	}
	if chosen.value != nil {
		return chosen.value(call)
	}
	if chosen.folds {
		if folded := fold(f.Name, call); folded != nil {
			return Result{Type: folded}
		}
	}
	return Result{Type: chosen.returns(call)}
}

// choose returns the first overload that fits, and how many do. Only an argument of type any leaves the choice open.
func choose(forms []overload, args []types.Type) (chosen *overload, fitting int) {
	open := slices.Contains(args, types.Any)
	for i := range forms {
		o := &forms[i]
		if !o.takes(len(args)) || o.lastResort && chosen != nil || o.misfit(args) >= 0 {
			continue
		}
		if chosen == nil {
			chosen = o
		}
		if fitting++; !open {
			break
		}
	}
	return chosen, fitting
}

func (o *overload) takes(count int) bool { return o.least <= count && count <= o.most }

// misfit returns the first argument that is of the wrong kind, or -1.
func (o *overload) misfit(args []types.Type) int {
	for i, arg := range args {
		if want := o.parameter(i).want; arg != want && want != types.Any && !types.Assignable(arg, want) {
			return i
		}
	}
	return -1
}

// mendableByNull returns an argument that is wrong only in that it may be null, or -1. That is a mere warning.
func mendableByNull(forms []overload, args []types.Type) int {
	for i := range forms {
		if o := &forms[i]; o.takes(len(args)) {
			index := o.misfit(args)
			if arg := args[index]; arg != types.Null && types.IsNullable(arg) && types.Assignable(types.NonNull(arg), o.parameter(index).want) {
				return index
			}
		}
	}
	return -1
}

func (o *overload) checkInDepth(call *Call, nullable []int) {
	for i, argument := range call.Node.Args {
		switch param := o.parameter(i); {
		case o.refine != nil && i > 0:
			call.Expect(argument, o.expects(i, func(i int) types.Type { return call.Args[i] }))
		case param.deep || slices.Contains(nullable, i):
			call.Expect(argument, param.want)
		}
	}
}

func (f *Function) reportMismatch(call *Call) {
	var misfits []*parameter
	furthest, agree := -1, true
	var culprit *parameter
	for i := range f.overloads {
		o := &f.overloads[i]
		if !o.takes(len(call.Args)) {
			continue
		}
		index := o.misfit(call.Args)
		agree = agree && (furthest < 0 || index == furthest)
		misfits = append(misfits, o.parameter(index))
		if index >= furthest {
			furthest, culprit = index, o.parameter(index)
		}
	}
	switch {
	case len(misfits) == 0:
		f.reportArity(call)
	case len(misfits) > 1 && agree:
		var wanted []string
		for _, param := range misfits {
			if name := `"` + types.Name(param.want) + `"`; !slices.Contains(wanted, name) {
				wanted = append(wanted, name)
			}
		}
		call.fail(messages.CallNoOverload, furthest, f.Name, types.Name(call.Args[furthest]), strings.Join(wanted, " or "))
	default:
		call.fail(messages.CallArgumentType, furthest, f.Name, types.Name(culprit.want), culprit.name, types.Name(call.Args[furthest]))
	}
}

func (f *Function) reportArity(call *Call) {
	least, most := math.MaxInt, 0
	var signatures []string
	for _, o := range f.overloads {
		least, most = min(least, o.least), max(most, o.most)
		signatures = append(signatures, f.Name+"("+o.signature+")")
	}
	parentheses := ast.Span{Start: call.Node.Name.Span().End, End: call.Node.Span().End}
	d := messages.WrongArgumentCount.At(parentheses, f.Name, messages.Arguments(least, most), strconv.Itoa(len(call.Args)))
	d.Hint = "Call it as " + strings.Join(signatures, " or ") + "."
	call.Report(d)
}

func (c *Call) span(index int) ast.Span { return c.Node.Args[index].Span() }

// fail reports an error at an argument.
func (c *Call) fail(message *messages.Message, index int, args ...string) Result {
	return c.failWith(message.At(c.span(index), args...))
}

func (c *Call) failWith(d diag.Diagnostic) Result {
	c.Report(d)
	return failed
}

// literal returns an argument that the compiler must know, or fallback if the call leaves it out.
func (c *Call) literal(index int, fallback string) (string, bool) {
	if index >= len(c.Args) {
		return fallback, true
	}
	if literal, ok := c.Args[index].(*types.StringLiteral); ok {
		return literal.Value, true
	}
	c.fail(messages.CallNeedsLiteral, index, c.Node.Name.Name)
	return "", false
}
