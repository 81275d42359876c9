package validate

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// block walks a resource or module.
func (v *validator) block(decl ast.Decl) {
	if v.at.loops > 0 {
		v.file.Report(messages.ResourceNestedInLoop, decl)
	}
	symbol := v.file.SymbolOf(decl)
	if symbol == nil || symbol.Block == nil {
		return
	}
	v.at = position{decl: decl, loops: v.at.loops}
	for _, decorator := range decl.Decorations() {
		v.node(decorator)
	}
	block := symbol.Block
	// Bicep lets a plain existing resource take any value, since it is only a way to write an id.
	v.at.anyTime = len(block.Arms) == 1 && block.Arms[0].Mode == ast.Existing && !symbol.HasAdditions()
	if v.at.anyTime && v.file.HasLateID(symbol) {
		v.noteLateReads(symbol, symbol.Uses)
	}
	if block.Loop != nil {
		v.at.loops++
	}
	for _, loop := range block.Loops() {
		v.requireKnown(loop.Source, messages.LateInLoopSource)
		v.node(loop.Source)
	}
	for _, arm := range block.Arms {
		v.at.arm = nil
		if arm.Cond != nil {
			v.requireKnown(arm.Cond, messages.LateInCondition)
			v.node(arm.Cond)
		}
		if arm.Body != nil {
			v.at.arm = arm
			v.checkBody(arm)
			v.node(arm.Body)
		}
	}
}

// noteLateReads finds the reads of an existing resource whose id comes late. Microsoft's compiler allows them for one
// with a condition or a loop, or with the late value in its scope, and ARM then refuses the template.
func (v *validator) noteLateReads(resource *model.Symbol, uses []ast.Node) {
	for _, node := range uses {
		name, isValue := node.(ast.Expr)
		if _, isContainer := v.file.Parent(node).(*ast.Nested); isContainer || !isValue {
			continue
		}
		use, _ := v.file.UseAt(name)
		if use.Property == "id" && v.isReadByID(use.Accessor) {
			use.Kind = facts.ActionUse
		}
		if use.Kind == facts.AliasUse {
			v.noteLateReads(resource, use.Reader.Uses)
		} else if v.file.ReadsLateID(use) && v.canPassID(resource) {
			v.file.NoteAddition(use.Instance, model.ReadOfLateID)
		}
	}
}

func (v *validator) isReadByID(id ast.Expr) bool {
	call, isArgument := v.file.Parent(v.file.Wrapped(id)).(*ast.Call)
	return isArgument && v.file.FlagsOf(call).Has(builtins.RunTime) && len(call.Args) > 0 && ast.Unwrap(call.Args[0]) == id
}

// canPassID refuses a resource for which no module can be declared, as its loop or a condition comes late too.
func (v *validator) canPassID(resource *model.Symbol) bool {
	var parts []ast.Expr
	if loop := resource.Block.Loop; loop != nil {
		parts = append(parts, loop.Source)
	}
	for arm := resource.Block.Arms[0]; arm != nil; arm = arm.Owner.Block.Container {
		if arm.Cond != nil {
			parts = append(parts, arm.Cond)
		}
	}
	for _, part := range parts {
		if read, late := v.file.LateReads(part, nil); late {
			v.file.Report(messages.LateIdentityEntry, read.At, resource.Name, read.String())
			return false
		}
	}
	return true
}

func (v *validator) checkBody(arm *model.Arm) {
	v.refuseSpreads(arm.Body, messages.SpreadNotAllowed)
	if arm.CallsModule() {
		v.checkParams(arm.Body.Value("params"))
		return
	}
	if asserts := arm.Body.Value("asserts"); asserts != nil && !v.file.Config.Features.Assertions {
		v.file.Report(messages.AssertsAreOff, asserts)
	}
	dependsOn := arm.Body.Property("dependsOn")
	if dependsOn == nil {
		return
	}
	if v.file.IsInline(arm.Owner) {
		v.file.Report(messages.LateIdentityDependsOn, dependsOn, arm.Owner.Name)
		return
	}
	ast.Inspect(dependsOn.Value, func(n ast.Node) bool {
		if symbol := v.file.SymbolOf(n); symbol != nil && symbol.Kind == model.Resource && v.file.IsInline(symbol) {
			v.file.Report(messages.DependsOnLateIdentity, n, symbol.Name)
			return false
		}
		return true
	})
}

// checkParams refuses what the template cannot take apart into single parameters.
func (v *validator) checkParams(params ast.Expr) {
	switch params.(type) {
	case nil, *ast.Bad:
	case *ast.Object:
		v.refuseSpreads(params, messages.SpreadNotAllowed)
	default:
		v.file.Report(messages.ParamsNotLiteral, params)
	}
}

func (v *validator) enterProperty(property *ast.Property) {
	name, named := ast.KeyName(property.Key)
	if !named {
		return
	}
	object, _ := v.file.Parent(property).(*ast.Object)
	arm := v.at.arm
	if arm == nil || object == nil {
		return
	}
	inBody := object == arm.Body
	if inBody {
		v.at.part = name
	}
	if v.at.anyTime || !inBody && (arm.CallsModule() || arm.Owner.IsAzure()) {
		return // only an extension flags properties below the top level
	}
	if (name == "parent" || name == "scope") && v.file.Chosen(arm) == property {
		return
	}
	isAzureIdentity := inBody && arm.Owner.IsAzure() && (name == "name" || name == "id" && arm.Mode != ast.Deploy)
	if isAzureIdentity || v.expectedFlags(object, name).Has(types.DeployTimeConstant) {
		v.requireKnown(property.Value, messages.LateInProperty, name)
	}
}

func (v *validator) expectedFlags(object *ast.Object, name string) types.PropertyFlags {
	switch expected := types.BodyOf(v.file.Expected(object)).(type) {
	case *types.Object:
		return types.PropertyFlagsOf(expected, name)
	case *types.Tagged:
		if name == expected.Tag {
			return types.PropertyFlagsOf(expected, name)
		}
	}
	return 0
}
