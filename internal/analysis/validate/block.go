package validate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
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
	if v.at.anyTime {
		v.checkExistingEntry(block.Arms[0])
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

// checkExistingEntry refuses to read or wait for an existing resource whose id comes too late, where Microsoft's
// compiler allows it: one with a condition or a loop, or with the late value in its scope.
func (v *validator) checkExistingEntry(arm *model.Arm) {
	resource := arm.Owner
	if v.file.IsInline(resource) || resource.Cyclic || !resource.IsAzure() {
		return
	}
	for _, name := range [...]string{"name", "scope"} {
		value := arm.Body.Value(name)
		if value == nil || name == "scope" && v.file.Scope(arm).Level == 0 {
			continue
		}
		if read, late := v.file.LateReads(value, nil); late && (arm.Body.Property("dependsOn") != nil || v.isRead(resource)) {
			v.file.Report(messages.LateIdentityEntry, read.At, resource.Name, read.String())
			return
		}
	}
}

// isRead reports whether a resource, or an existing one below it, is read from Azure.
func (v *validator) isRead(resource *model.Symbol) bool {
	return slices.ContainsFunc(resource.Uses, v.needsMoreThanID) || slices.ContainsFunc(v.file.Resources, func(below *model.Symbol) bool {
		arm := below.Block.Arms[0]
		return !below.Cyclic && v.file.Above(arm) == resource && arm.Mode == ast.Existing && v.isRead(below)
	})
}

// needsMoreThanID reports whether a use of a resource reads it from Azure.
func (v *validator) needsMoreThanID(name ast.Node) bool {
	x, isValue := name.(ast.Expr)
	if !isValue {
		return false
	}
	use, _ := v.file.UseAt(x)
	return use.Kind == facts.ReadUse || use.Kind == facts.ActionUse || use.Kind == facts.WholeUse || use.Kind == facts.LoopUse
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
