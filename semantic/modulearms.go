package semantic

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// declareModuleArm completes an arm that has a path. Only lowering writes one that is existing too.
func (c *checker) declareModuleArm(arm *model.Arm, written *ast.Arm) {
	c.NoteAddition(written, model.ModuleArm)
	if arm.Made = written.Mode == ast.Existing; !arm.Made {
		arm.Mode, arm.Link, arm.Target = ast.Deploy, written, c.Targets[written]
	}
}

// moduleType is shared by the modules of one file, which may be many.
func (c *checker) moduleType(target *model.File) *types.Module {
	return remember(&c.moduleTypes, target, func() *types.Module { return bodies.Module(&target.Interface, c.TargetScope) })
}

// typeOfArms returns the type of whichever of some modules is live.
func (c *checker) typeOfArms(arms []*model.Arm) *types.Module {
	first := c.moduleType(arms[0].Target)
	if !slices.ContainsFunc(arms, func(arm *model.Arm) bool { return arm.Target != arms[0].Target }) {
		return first
	}
	outputs, found := &types.Object{Name: "outputs"}, map[string][]types.Type{}
	for _, arm := range arms {
		for _, output := range arm.Target.Outputs {
			if found[output.Name] == nil {
				outputs.Properties = append(outputs.Properties, types.Property{Name: output.Name, Flags: types.ReadOnly})
			}
			found[output.Name] = append(found[output.Name], output.Type)
		}
	}
	for i := range outputs.Properties {
		output := &outputs.Properties[i]
		t := types.UnionOf(found[output.Name]...)
		if remember(&c.notInAllArms, output, func() bool { return len(found[output.Name]) < len(arms) }) {
			t = types.Nullable(t)
		}
		output.Type = t
	}
	merged := &types.Module{Scopes: first.Scopes, Body: first.Body.Clone()}
	merged.Body.Property("outputs").Type = outputs
	return merged
}

// checkModuleArms checks the modules among the arms of a resource, and gives it their outputs.
func (c *checker) checkModuleArms(resource *model.Symbol, whole types.Type) {
	block := resource.Block
	var arms []*model.Arm
	for _, arm := range block.Arms {
		if !arm.CallsModule() {
			continue
		}
		switch path := model.PathOf(arm.Link); {
		case block.Container != nil:
			c.report(messages.ModuleArmInNested, path, resource.Name)
		case !resource.IsAzure():
			c.report(messages.ModuleArmOfExtension, path)
		}
		if arm.Target == nil {
			block.Outputs = types.Error
			continue
		}
		arms = append(arms, arm)
		fitting{checker: c}.fitArm(arm, bodies.ModuleArm(c.moduleType(arm.Target)), whole)
	}
	if len(arms) == 0 || block.Outputs != nil {
		return
	}
	block.Outputs = c.typeOfArms(arms).Body.Property("outputs").Type.Resolve()
	if call := resource.Decorator("onlyIfNotExists"); call != nil {
		c.report(messages.ModuleArmOverwrites, call, resource.Name)
	}
}

// outputsOfArms returns the type of resource.outputs, if access is that and a module is among the arms. It also returns
// the resource if another kind of arm may be live, and nothing asserts otherwise.
func (c *checker) outputsOfArms(access, base ast.Expr) (outputs types.Type, lacking *model.Symbol) {
	if !c.UsesAdditions {
		return nil, nil
	}
	resource, index := c.Instance(base)
	if resource == nil || resource.Block.Outputs == nil || (index == nil) != (resource.Block.Loop == nil) {
		return nil, nil
	}
	if names, _ := c.KeysOf(access); !slices.Equal(names, []string{"outputs"}) {
		return nil, nil
	}
	if _, asserted := base.(*ast.NonNull); !asserted && slices.ContainsFunc(resource.Block.Arms, func(arm *model.Arm) bool { return !arm.CallsModule() }) {
		lacking = resource
	}
	return resource.Block.Outputs, lacking
}
