package semantic

import (
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func (c *checker) call(x *ast.Call) types.Type {
	t := c.resolveCall(x)
	// Where the function was not found, its arguments may still have mistakes of their own.
	for _, argument := range x.Args {
		c.expr(argument)
	}
	return t
}

func (c *checker) resolveCall(x *ast.Call) types.Type {
	if symbol := c.SymbolOf(x); symbol != nil {
		return c.callSymbol(x, symbol)
	}
	if x.Receiver != nil {
		return c.callMember(x)
	}
	if function := c.lookupFunction(x.Name.Name); function != nil {
		return c.callBuiltin(x, function, nil)
	}
	if banned, ok := builtins.Banned(x.Name.Name, x.Name.Span()); ok {
		c.add(banned)
	} else if x.Name.Name != "" {
		c.reportUndefined(x.Name, c.closestFunction(x, builtinNamespaces[:]...))
	}
	return types.Error
}

func (c *checker) lookupFunction(name string) *builtins.Function {
	if function := builtins.Lookup("sys", name, c.functions); function != nil {
		return function
	}
	return builtins.Lookup("az", name, c.functions)
}

func (c *checker) callSymbol(x *ast.Call, symbol *model.Symbol) types.Type {
	switch hidden := c.lookupFunction(symbol.Name); {
	case symbol.Cyclic && symbol.Kind != model.TypeAlias:
		return c.useOfCyclic(x, symbol)
	case failedImport(symbol):
		return types.Error
	case exportedKind(symbol) == model.Function:
	case hidden != nil && x.Receiver == nil:
		return c.fail(messages.ShadowedFunction, x.Name, symbol.Name, hidden.Namespace)
	default:
		return c.fail(messages.NotAFunction, x.Name, symbol.Name)
	}
	c.typeOfSymbol(symbol)
	params := make([]types.Type, len(symbol.Signature.Params))
	for i, param := range symbol.Signature.Params {
		params[i] = param.Type
	}
	if !c.checkArguments(x, params, 0) {
		return types.Error
	}
	return symbol.Signature.Result
}

// checkArguments checks a call against a single signature, of which the last few parameters may be optional.
func (c *checker) checkArguments(x *ast.Call, params []types.Type, optional int) bool {
	valid := true
	for _, argument := range x.Args {
		valid = c.expr(argument) != types.Error && valid
	}
	if c.damaged(x) {
		return false // its arguments may be still to come
	}
	if len(x.Args) > len(params) || len(x.Args) < len(params)-optional {
		parentheses := ast.Span{Start: x.Name.Span().End, End: x.Span().End}
		c.add(messages.WrongArgumentCount.At(parentheses, x.Name.Name, messages.Arguments(len(params)-optional, len(params)), strconv.Itoa(len(x.Args))))
		return false
	}
	for i, argument := range x.Args {
		if got := c.expr(argument); !types.Assignable(got, params[i]) && !types.Assignable(types.NonNull(got), params[i]) {
			c.report(messages.WrongArgument, argument, types.Name(params[i]), types.Name(got))
			return false
		}
	}
	for i := 0; valid && i < len(x.Args); i++ {
		if _, decorates := c.Parent(x).(*ast.Decorator); decorates {
			c.assign(x.Args[i], c.expr(x.Args[i]), params[i])
		} else {
			c.assignArgument(x.Args[i], params[i])
		}
	}
	return valid
}

func (c *checker) callMember(x *ast.Call) types.Type {
	name := x.Name.Name
	if receiver := c.SymbolOf(x.Receiver); receiver != nil {
		switch receiver.Kind {
		case model.This:
			c.fact(x.Receiver).Type = c.typeOfSymbol(receiver)
			return c.callIn(x, "this", c.SymbolOf(receiver.Decl).Block.Type)
		case model.Namespace:
			if c.fact(x.Receiver).Type = c.typeOfSymbol(receiver); receiver.Type == types.Error {
				return types.Error
			}
			return c.callIn(x, c.state(receiver).namespace, nil)
		case model.Wildcard:
			if c.expr(x.Receiver) == types.Error || name == "" {
				return types.Error
			}
			return c.unknownFunction(x, messages.NoSuchNamespaceFunction, messages.MisspelledNamespaceFunction,
				receiver.Name, closest(c, name, receiver.Target.Exports, exportName))
		}
	}
	t := c.expr(x.Receiver)
	if t == types.Error {
		return t
	}
	if absent := c.absentBase(x.Receiver); absent != nil && absent.Block.Loop == nil {
		c.report(messages.CallOnAbsent, x.Name, absent.Name)
	}
	resource := types.OneResource(t)
	isResource := resource != nil
	if !isResource {
		if result := c.callOnSeveral(x, t); result != nil {
			return result
		}
	}
	if _, isObject := types.BodyOf(t).(*types.Object); !isObject && !isResource {
		return c.fail(messages.MethodOfNonObject, x.Name, types.Name(t))
	}
	suggestion := ""
	if isResource {
		if function := builtins.ResourceFunction(resource, name); function != nil {
			return c.callBuiltin(x, function, resource)
		}
		known := []string{"getSecret"}
		for _, action := range resource.Actions {
			known = append(known, action.Name)
		}
		suggestion = messages.Closest(name, slices.Values(known))
	}
	return c.unknownFunction(x, messages.NoSuchMethod, messages.MisspelledMethod, types.Name(t), suggestion)
}

func (c *checker) callIn(x *ast.Call, namespace string, resource *types.Resource) types.Type {
	name := x.Name.Name
	if function := builtins.Lookup(namespace, name, c.functions); function != nil {
		if namespace == "this" && resource == nil {
			return types.Error
		}
		return c.callBuiltin(x, function, resource)
	}
	if banned, ok := builtins.Banned(name, x.Name.Span()); ok && namespace == "sys" {
		c.add(banned)
	} else {
		c.unknownFunction(x, messages.NoSuchNamespaceFunction, messages.MisspelledNamespaceFunction, c.SymbolOf(x.Receiver).Name, c.closestFunction(x, namespace))
	}
	return types.Error
}

func (c *checker) unknownFunction(x *ast.Call, message, misspelled *messages.Message, owner, suggestion string) types.Type {
	if suggestion != "" {
		message = misspelled
	}
	if name := x.Name.Name; name != "" {
		c.add(messages.Respell(message.At(x.Name.Span(), owner, name), x.Name, name, suggestion))
	}
	return types.Error
}

func (c *checker) callBuiltin(x *ast.Call, function *builtins.Function, resource *types.Resource) types.Type {
	switch {
	case function.Flags.Has(builtins.ParamDefaultsOnly) && c.phase != asDefault:
		return c.fail(messages.OnlyInDefaults, x.Name, x.Name.Name)
	case function.Flags.Has(builtins.RunTime) && c.phase != atRunTime && function.Namespace != "":
		return c.fail(messages.OnlyAtRunTime, x.Name, x.Name.Name)
	}
	c.Calls[x] = model.Call{Function: function}
	if scope := c.scopeOfResource(x, function); scope != nil {
		return scope
	}
	call := builtins.Call{
		Node: x, Args: make([]types.Type, len(x.Args)), Path: c.Path, Host: c.env.Host, Loaded: &c.loaded, Resource: resource,
		Metadata: c.metadata, Report: c.reportFromCall, Expect: c.expectArgument,
	}
	failed := c.damaged(x)
	for i, argument := range x.Args {
		if call.Args[i] = c.argument(x, function, i, argument); call.Args[i] == types.Error {
			call.Args[i], failed = types.Any, true
		}
	}
	if failed {
		// Of all that could be said about the call, only a wrong signature is a mistake of its own.
		call.Expect, call.Report = nil, func(d diag.Diagnostic) {
			if d.Code == messages.WrongArgument.Code || d.Code == messages.WrongArgumentCount.Code && !c.damaged(x) {
				c.add(d)
			}
		}
	}
	result := function.Check(&call)
	if failed {
		return types.Error
	}
	if result.Value != nil {
		c.Calls[x] = model.Call{Function: function, Value: result.Value}
	}
	return result.Type
}

// argument types one argument of a built-in function, which gives a lambda the types of its parameters.
func (c *checker) argument(x *ast.Call, function *builtins.Function, index int, argument ast.Expr) types.Type {
	lambda, ok := argument.(*ast.Lambda)
	if !ok || c.fact(lambda).Type != nil {
		return c.expr(argument)
	}
	want, _ := function.ArgumentType(index, func(i int) types.Type {
		if i < len(x.Args) && i != index && c.expr(x.Args[i]) != types.Error {
			return c.expr(x.Args[i])
		}
		return types.Any
	}).(*types.Lambda)
	return c.lambda(lambda, want)
}
