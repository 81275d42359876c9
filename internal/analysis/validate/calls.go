package validate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func (v *validator) enterCall(call *ast.Call) {
	if _, isDecorator := v.file.Parent(call).(*ast.Decorator); isDecorator {
		if call.Name.Name == "validate" && len(call.Args) > 0 {
			v.requireKnown(call.Args[0], messages.LateInValidator)
		}
		return
	}
	v.noteReceiver(call)
	switch flags := v.file.FlagsOf(call); {
	case flags.Has(builtins.IgnoresArgumentValue):
		v.at.unevaluated = true
	case flags.Has(builtins.RunTime):
		v.enterRunTimeCall(call)
	case flags.Has(builtins.SecureParamOnly) && !v.file.Tree.Params:
		if !v.feedsSecureParameter(call) {
			v.file.Report(messages.SecretMisplaced, call, call.Name.Name)
		}
	case flags.Has(builtins.DirectAssignment):
		if !v.isDirectlyAssigned(call) {
			v.file.Report(messages.NotDirectlyAssigned, call, call.Name.Name)
		}
	}
}

// noteReceiver finds a function of a resource that has gone through an expression.
func (v *validator) noteReceiver(call *ast.Call) {
	function := v.file.Calls[call].Function
	if call.Receiver == nil || function == nil || function.Namespace != "" || v.at.unevaluated || v.isOutputResource(call.Receiver) {
		return
	}
	// Microsoft's compiler sees through variables, but not through parentheses around a loop.
	index, isItem := ast.Unwrap(call.Receiver).(*ast.Index)
	isNamed := len(v.file.RefOf(call.Receiver).Symbols) > 0 || v.instance(v.file.Resolve(call.Receiver)) != nil
	if !isNamed || isItem && ast.Unwrap(index.X) != index.X {
		v.file.NoteAddition(call, model.CallOnValue)
	}
}

func (v *validator) enterRunTimeCall(call *ast.Call) {
	for _, arg := range call.Args {
		v.requireKnown(arg, messages.LateInRunTimeCall, call.Name.Name)
	}
	for _, arg := range call.Args {
		if param := v.lambdaParamIn(arg); param != nil {
			v.file.Report(messages.LambdaInRunTimeCall, call, param.Name, call.Name.Name)
			break
		}
		if local := v.file.MappedLocal(arg); local != nil {
			v.file.Report(messages.CallInMappedLoop, call, call.Name.Name, local.Name)
			break
		}
	}
	v.at.anyTime = true
	if call.Receiver == nil {
		return
	}
	if v.isOutputResource(call.Receiver) {
		v.file.Report(messages.OutputResourceRead, call)
	} else {
		v.refuseLateIdentity(call, v.instance(call.Receiver))
	}
}

// destination returns what takes the value of x, past the conditions that choose it.
func (v *validator) destination(x ast.Expr) ast.Node {
	for {
		parent, child := v.holder(x)
		choice, ok := parent.(*ast.Ternary)
		if !ok || choice.Cond == child {
			return parent
		}
		x = choice
	}
}

// feedsSecureParameter reports whether a call's value goes straight to where ARM takes a key vault reference.
func (v *validator) feedsSecureParameter(call *ast.Call) bool {
	arm := v.at.arm
	if arm == nil || !arm.CallsModule() {
		return false
	}
	if arm.Owner.Body() == nil || arm.Target == nil {
		return true
	}
	property, ok := v.destination(call).(*ast.Property)
	if !ok {
		return false
	}
	object, _ := v.file.Parent(property).(*ast.Object)
	if arm.Body.Value("params") != ast.Expr(object) {
		return false
	}
	name, _ := ast.KeyName(property.Key)
	expected := v.file.Expected(object)
	if expected == nil {
		return false
	}
	parameter := types.FindProperty(types.NonNull(expected), name)
	return parameter != nil && types.NonNull(parameter.Type.Resolve()).Has(types.Secure)
}

func (v *validator) isDirectlyAssigned(call *ast.Call) bool {
	switch parent := v.destination(call); parent.(type) {
	case *ast.Assignment, *ast.Var:
		return true
	case *ast.Property:
		config, ok := v.at.decl.(*ast.ExtensionConfig)
		return ok && v.file.Parent(parent) == config.Config
	}
	return false
}

func (v *validator) enterLambda(lambda *ast.Lambda) {
	v.at.lambdaParams = append(v.at.lambdaParams, lambda.Params...)
	parent, child := v.holder(lambda)
	if call, ok := parent.(*ast.Call); !ok || call.Receiver == child {
		v.file.Report(messages.LambdaMisplaced, lambda)
	} else if slices.ContainsFunc(lambda.Params, v.isOneOfSeveral) {
		v.file.NoteAddition(lambda, model.MixedResources)
	}
}

// isOneOfSeveral reports whether a lambda's parameter may be any of several resources, to which Microsoft's compiler
// finds no lambda assignable. Lowering hides their type, which a parameter that takes a resource would need.
func (v *validator) isOneOfSeveral(name *ast.Ident) bool {
	param := v.file.SymbolOf(name)
	if param == nil || v.at.unevaluated || v.file.Config.Features.ResourceTypedParamsAndOutputs {
		return false
	}
	union, isUnion := param.Type.(*types.Union)
	return isUnion && !slices.ContainsFunc(union.Members, func(member types.Type) bool {
		_, isResource := member.(*types.Resource)
		return !isResource && member != types.Null
	})
}

// lambdaParamIn returns a parameter of an enclosing lambda that x uses, or nil. ARM resolves reads before lambdas run.
func (v *validator) lambdaParamIn(x ast.Expr) *model.Symbol {
	if len(v.at.lambdaParams) == 0 {
		return nil
	}
	return v.file.FreeLocal(x, func(local *model.Symbol) bool { return local.Kind == model.LambdaParam })
}
