package semantic

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func (c *checker) checkResource(symbol *model.Symbol) types.Type {
	decl, block := symbol.Decl.(*ast.Resource), symbol.Block
	found := c.typeOfResource(symbol)
	forms := make([]*types.Resource, len(block.Arms))
	for i, arm := range block.Arms {
		c.findParent(arm)
		if found != nil {
			form := c.formOf(arm)
			forms[i] = c.inForm(found, form)
			c.checkMode(decl, form.Mode, forms[i])
		}
	}
	if found == nil {
		return c.checkUntyped(decl, onResource, decl.Value)
	}
	block.Type, block.Extension = forms[0], found.extension
	if len(forms) > 1 || block.Arms[0].Mode == ast.Update {
		// What can be read is what any resource of the type has, whichever arm is live.
		block.Type = c.inForm(found, bodies.Form{Mode: ast.Existing, HasParent: block.Arms[0].Parent != nil})
	}
	c.warnIfUnknown(decl.Type, found)
	value := c.in(atRunTime, decl.Value)
	c.checkModuleArms(symbol, value)
	for i, arm := range block.Arms {
		if arm.CallsModule() {
			continue
		}
		f := fitting{checker: c, resource: true, patch: arm.Mode == ast.Update}
		if arm.Mode == ast.Existing {
			f.existingBody = arm.Body
		}
		f.fitArm(arm, forms[i].Body, value)
	}
	var t types.Type = block.Type
	if body := block.Arms[0].Body; block.Type == forms[0] && len(forms) == 1 && len(symbol.Uses) > 0 && body != nil && !block.Arms[0].CallsModule() {
		written := *block.Type
		written.Body = asWritten(c.TypeOf(body), written.Body, 0)
		t = &written
	}
	return c.finishBlock(decl, onResource, block, t)
}

func (c *checker) checkModule(symbol *model.Symbol) types.Type {
	decl, block := symbol.Decl.(*ast.Module), symbol.Block
	if slices.ContainsFunc(block.Arms, func(arm *model.Arm) bool { return arm.Target == nil }) {
		return c.checkUntyped(decl, onModule, decl.Value)
	}
	module := c.typeOfArms(block.Arms)
	value := c.in(atRunTime, decl.Value)
	for _, arm := range block.Arms {
		fitting{checker: c}.fitArm(arm, c.moduleType(arm.Target).Body, value)
	}
	if name := block.Arms[0].Body.Value("name"); len(block.Arms) == 1 && len(symbol.Uses) > 0 && name != nil && types.IsString(c.TypeOf(name)) {
		module = &types.Module{Scopes: module.Scopes, Body: module.Body.Clone()}
		module.Body.Property("name").Type = c.TypeOf(name)
	}
	return c.finishBlock(decl, onModule, block, module)
}

// checkUntyped handles a resource or module whose type is unknown, which has been reported.
func (c *checker) checkUntyped(decl ast.Decl, where site, value ast.Expr) types.Type {
	c.muted = true
	c.in(atRunTime, value)
	c.muted = false
	c.decorate(decl, where, types.Error)
	if _, loops := value.(*ast.For); loops {
		return &types.Array{Item: types.Error}
	}
	return types.Error
}

func (c *checker) finishBlock(decl ast.Decl, where site, block *model.Block, t types.Type) types.Type {
	for range block.Depth() {
		t = &types.Array{Item: t}
	}
	c.decorate(decl, where, t)
	return t
}

// fitArm checks one body, unless the loop around it has a mistake.
func (f fitting) fitArm(arm *model.Arm, want, whole types.Type) {
	if arm.Body == nil {
		return
	}
	f.recordExpected(arm.Body, want)
	if whole != types.Error || len(arm.Owner.Block.Arms) > 1 {
		f.fit(spelled(arm.Body, f.TypeOf(arm.Body)), want)
	}
}

func (c *checker) checkMode(decl *ast.Resource, mode ast.Mode, t *types.Resource) {
	if mode != ast.Existing && t.ReadOnly {
		c.report(messages.ReadOnlyResourceType, decl.Type, t.Name.String())
	}
	if mode != ast.Deploy && t.WriteOnly {
		c.report(messages.WriteOnlyResourceType, decl.Type, t.Name.String())
	}
}

// findParent fills in what the parent property names, through any variables.
func (c *checker) findParent(arm *model.Arm) {
	if x := arm.Body.Value("parent"); x != nil && arm.Parent == nil && !arm.CallsModule() {
		// Where a ternary chooses, the first stands for all until lowering has given each an arm.
		for choice, ok := c.Resolve(x).(*ast.Ternary); ok; choice, ok = c.Resolve(x).(*ast.Ternary) {
			x = choice.Then
		}
		if parent, index := c.Instance(c.Resolve(x)); parent != nil && parent.Kind == model.Resource && !parent.Cyclic {
			arm.Parent, arm.ParentIndex = parent, index
		}
	}
}

func (c *checker) formOf(arm *model.Arm) bodies.Form {
	block := arm.Owner.Block
	if arm.CallsModule() {
		return bodies.Form{Mode: ast.Existing}
	}
	// In plain Bicep, id beside name is a mistake of its own kind.
	plain := len(block.Arms) == 1 && arm.Owner.Decl.(*ast.Resource).Mode == ast.Existing && arm.Body.Property("name") != nil
	byID := arm.Mode != ast.Deploy && arm.Body.Property("id") != nil && !plain && c.state(arm.Owner).found.extension == nil
	if byID {
		c.NoteAddition(arm.Body.Property("id"), model.ResourceByID)
	}
	return bodies.Form{Mode: arm.Mode, Nested: block.Container != nil, HasParent: arm.Parent != nil, ByID: byID, Scoped: arm.Body.Property("scope") != nil}
}

// asWritten narrows a declared type by the value that it was given, so that reading a resource's name, say, gives the
// literal. Optional properties keep their declared type: Azure may fill in or change what they hold.
func asWritten(got, declared types.Type, depth int) types.Type {
	object, isObject := got.(*types.Object)
	switch want := declared.(type) {
	case *types.Tagged:
		if !isObject {
			return declared
		}
		if tag := object.Tag(want.Tag); tag != nil && want.Variant(tag.Value) != nil {
			return asWritten(got, want.Variant(tag.Value), depth)
		}
	case *types.Object:
		if !isObject || depth > 8 {
			break
		}
		narrowed := want.Clone()
		for _, given := range object.Properties {
			at := slices.IndexFunc(narrowed.Properties, func(p types.Property) bool { return p.Name == given.Name })
			if at >= 0 && narrowed.Properties[at].Flags&(types.ImplicitNull|types.ReadOnly|types.WriteOnly) == 0 {
				narrowed.Properties[at].Type = asWritten(given.Type.Resolve(), narrowed.Properties[at].Type.Resolve(), depth+1)
			}
		}
		return narrowed
	case *types.String, *types.Int, *types.Bool:
		if types.IsScalar(got) && got != types.Null && types.Assignable(got, declared) {
			return got
		}
		if text, ok := got.(*types.String); ok && types.IsString(declared) {
			low, high := types.Length(declared)
			return &types.String{Flags: declared.(*types.String).Flags, MinLength: tighter(text.MinLength, low, 1), MaxLength: tighter(text.MaxLength, high, -1)}
		}
	}
	if got == types.Any && depth > 0 {
		return got
	}
	return declared
}

// tighter returns the higher of two bounds for a positive sign, and else the lower.
func tighter(a, b types.Bound, sign int64) types.Bound {
	if !a.Set || b.Set && (b.Value > a.Value) == (sign > 0) {
		return b
	}
	return a
}
