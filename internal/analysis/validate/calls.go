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
	v.checkReceiver(call)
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

// checkReceiver refuses a function of a resource that has gone through an expression, if it may be one that lowering
// turns into a plain value.
func (v *validator) checkReceiver(call *ast.Call) {
	if call.Receiver == nil || v.at.unevaluated || !v.file.FlagsOf(call).Has(builtins.RunTime|builtins.SecureParamOnly) {
		return
	}
	resource := types.OneResource(v.file.TypeOf(call.Receiver))
	if resource == nil || v.file.SymbolOf(v.file.Resolve(call.Receiver)) != nil || len(v.file.RefOf(call.Receiver).Symbols) > 0 || v.isOutputResource(call.Receiver) {
		return
	}
	if v.file.UsesAdditions && slices.ContainsFunc(v.file.Resources, func(symbol *model.Symbol) bool {
		return symbol.IsAzure() && symbol.Block.Type.Name.Is(resource.Name.Type) && slices.ContainsFunc(symbol.Block.Arms, v.file.IsLowered)
	}) {
		v.file.Report(messages.CallOnResourceValue, call.Name, call.Name.Name)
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
	}
}

// lambdaParamIn returns a parameter of an enclosing lambda that x uses, or nil. ARM resolves reads before lambdas run.
func (v *validator) lambdaParamIn(x ast.Expr) *model.Symbol {
	if len(v.at.lambdaParams) == 0 {
		return nil
	}
	return v.file.FreeLocal(x, func(local *model.Symbol) bool { return local.Kind == model.LambdaParam })
}
