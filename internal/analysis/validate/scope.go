package validate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// site is what follows from an arm's place for the resources that hang from it.
type site struct {
	level   types.Scope   // at the far end of its parents and scopes
	foreign bool          // that is a scope this file cannot deploy into
	routed  bool          // an addition lies on the way there, so lowering generates any nested deployment
	root    *model.Symbol // its topmost parent, or itself
}

func (v *validator) placeAll() {
	v.placed = make(map[*model.Arm]site, len(v.file.Resources))
	for _, symbol := range v.file.Resources {
		for _, arm := range symbol.Block.Arms {
			v.place(arm)
		}
	}
	for _, symbol := range v.file.Modules {
		for _, arm := range symbol.Block.Arms {
			v.placeModule(arm)
		}
	}
}

func (v *validator) place(arm *model.Arm) site {
	at, seen := v.placed[arm]
	if seen {
		return at
	}
	owner := arm.Owner
	at = site{level: v.file.TargetScope, root: owner}
	v.placed[arm] = at
	if owner.Block.Type == nil || owner.Cyclic || arm.Body == nil {
		return at
	}
	scope := arm.Body.Value("scope")
	switch {
	case arm.Parent != nil && scope != nil && owner.IsAzure():
		v.file.Report(messages.ScopeOnChild, scope)
		return at
	case arm.Parent != nil:
		at = v.placeChild(arm)
	case !owner.IsAzure():
		return at
	case arm.Body.Property("parent") != nil:
		v.refuseParent(arm.Body.Value("parent"))
		return at
	case arm.ID() == nil:
		at = v.placeRoot(arm, scope)
	}
	if arm.Mode == ast.Deploy && !at.routed && owner.Block.Type.ReadOnlyScopes.Has(at.level) {
		v.file.Report(messages.ReadOnlyAtScope, scopeOrBody(arm), owner.Block.Type.Name.String())
	}
	at.routed = at.routed || usesAdditions(arm)
	v.placed[arm] = at
	return at
}

func (v *validator) placeChild(arm *model.Arm) site {
	parent := arm.Owner.Block.Container
	if parent == nil {
		if arm.Parent.Block == nil {
			return site{level: v.file.TargetScope, root: arm.Owner}
		}
		parent = arm.Parent.Block.Arms[0]
	}
	at := v.place(parent)
	arm.Scope = parent.Scope
	if arm.Mode != ast.Deploy || !at.foreign || at.routed {
		return at
	}
	if at.root.Block.Arms[0].Mode == ast.Deploy {
		v.file.Report(messages.ResourceInOtherScope, scopeOrBody(arm))
	} else {
		v.file.Report(messages.ParentInOtherScope, scopeOrBody(arm), at.root.Name)
	}
	return at
}

func (v *validator) refuseParent(parent ast.Expr) {
	symbol := v.file.SymbolOf(parent)
	if symbol != nil && symbol.Kind == model.Param && bodyOf(symbol) != nil {
		v.file.Report(messages.ResourceParamAsPlace, parent, symbol.Name)
	} else if named, _ := v.file.Instance(parent); v.file.TypeOf(parent) != types.Error && (named == nil || named.Kind != model.Resource || ast.Unwrap(parent) != parent) {
		v.file.Report(messages.ParentNotDirect, parent)
	}
}

func (v *validator) placeRoot(arm *model.Arm, scope ast.Expr) site {
	v.resolveScope(arm, arm.Owner.Block.Type.Scopes, messages.WrongResourceScope)
	at := site{level: v.file.TargetScope}
	switch place := arm.Scope; place.Level {
	case 0:
	case types.ResourceScope:
		at = v.place(place.Resource.Block.Arms[0])
	default:
		at = site{level: place.Level, foreign: place.Level != types.TenantScope}
		at.routed = place.Resource != nil && usesAdditions(place.Resource.Block.Arms[0])
	}
	at.root = arm.Owner
	if arm.Mode == ast.Deploy && at.foreign && !at.routed {
		v.file.Report(messages.ResourceInOtherScope, scope)
	}
	return at
}

func (v *validator) placeModule(arm *model.Arm) {
	target := arm.Owner.Target
	if target == nil || arm.Owner.Cyclic || bodyOf(arm.Owner) == nil || arm.Body == nil {
		return
	}
	v.resolveScope(arm, target.TargetScope, messages.WrongModuleScope)
	if message := unreachable(v.file.TargetScope, arm.Scope); message != nil {
		v.file.Report(message, scopeOrBody(arm))
	}
}

// unreachable returns the message for a scope that a nested deployment cannot be given, or nil.
func unreachable(from types.Scope, to model.Placement) *messages.Message {
	aboveSubscriptions := from.Has(types.TenantScope | types.ManagementGroupScope)
	switch to.Level {
	case 0, types.TenantScope:
		return nil
	case types.ManagementGroupScope:
		if aboveSubscriptions {
			return nil
		}
	case types.SubscriptionScope, types.ResourceGroupScope:
		if to.Subscription != nil || !aboveSubscriptions && (to.Level == types.SubscriptionScope || to.Group != nil) {
			return nil
		}
	}
	switch from {
	case types.TenantScope:
		return messages.ScopeFromTenant
	case types.ManagementGroupScope:
		return messages.ScopeFromManagementGroup
	case types.SubscriptionScope:
		return messages.ScopeFromSubscription
	case types.ResourceGroupScope:
		return messages.ScopeFromResourceGroup
	}
	return nil
}

// resolveScope fills arm.Scope from the scope property. Where that is wrong, it leaves the deployment's own scope.
func (v *validator) resolveScope(arm *model.Arm, allowed types.Scope, wrong *messages.Message) {
	place, scope := model.Placement{Level: v.file.TargetScope}, arm.Body.Value("scope")
	if choice := v.guardedGroup(arm, scope); choice != nil {
		v.file.Report(messages.ScopeGuarded, scope)
		place = v.placement(choice.Then)
		place.Guard = choice.Cond
	} else if scope != nil && v.file.TypeOf(scope) != types.Null {
		place = v.placement(scope)
	}
	if place.Level == 0 || allowed == 0 {
		return
	}
	if !allowed.Has(place.Level) {
		v.file.Report(wrong, scopeOrBody(arm), place.Level.String(), allowed.String())
	} else if place != (model.Placement{Level: v.file.TargetScope}) {
		arm.Scope = place
	}
}

// guardedGroup finds the one ternary that is no choice of scope: a module's own condition, which keeps the name of a
// group from being evaluated when the module is not deployed. Code from before Bicep refused ternaries is full of it.
func (v *validator) guardedGroup(arm *model.Arm, scope ast.Expr) *ast.Ternary {
	choice, ok := scope.(*ast.Ternary)
	if !ok || arm.Owner.Kind != model.Module || arm.Cond == nil || v.file.UsesAdditions {
		return nil
	}
	text := func(x ast.Expr) string { return v.file.Tree.Text(ast.Unwrap(x).Span()) }
	group := func(x ast.Expr, named bool) bool {
		call, called := x.(*ast.Call)
		ref, ok := v.file.TypeOf(x).(*types.ScopeRef)
		return called && ok && ref.Level == types.ResourceGroupScope && named == (len(call.Args) > 0)
	}
	if text(choice.Cond) != text(arm.Cond) || !group(choice.Then, true) || !group(choice.Else, false) {
		return nil
	}
	return choice
}

// placement returns the place that a scope property names. Its Level is 0 after an error.
func (v *validator) placement(scope ast.Expr) model.Placement {
	t := v.file.TypeOf(scope)
	if t == types.Error {
		return model.Placement{}
	}
	if ref, ok := t.(*types.ScopeRef); ok && v.canMove(ref.Args, scope) {
		return placementOfCall(ref)
	}
	if symbol, index := v.file.Instance(scope); symbol != nil {
		if symbol.Cyclic || symbol.Block.Loop != nil && index == nil {
			return model.Placement{}
		}
		return v.placementOn(symbol, index)
	}
	if symbol := instance(v.file, scope); symbol != nil {
		v.file.Report(messages.ResourceParamAsPlace, scope, symbol.Name)
	} else if slices.ContainsFunc(types.Members(t), types.IsPlace) {
		v.file.Report(messages.ScopeNotFixed, scope)
	}
	return model.Placement{}
}

// canMove reports whether the arguments of a scope function mean at use what they mean where they are written.
func (v *validator) canMove(args []ast.Expr, use ast.Expr) bool {
	movable := true
	for _, arg := range args {
		if int(arg.ID()) >= len(v.file.Facts) {
			return false
		}
		if call, ok := v.file.Parent(arg).(*ast.Call); !ok || !slices.Contains(call.Args, arg) {
			return false
		}
		ast.Inspect(arg, func(n ast.Node) bool {
			if symbol := v.file.SymbolOf(n); symbol != nil && symbol.Kind >= model.LoopItem && !arg.Span().Contains(symbol.At) {
				movable = movable && symbol.Kind != model.LambdaParam && symbol.Decl.Span().Contains(use.Span()) && !use.Span().Contains(symbol.At)
			}
			return movable
		})
	}
	return movable
}

func placementOfCall(ref *types.ScopeRef) model.Placement {
	place := model.Placement{Level: ref.Level}
	switch {
	case len(ref.Args) == 0:
	case ref.Level == types.ManagementGroupScope:
		place.ManagementGroup = ref.Args[0]
	case ref.Level == types.SubscriptionScope:
		place.Subscription = ref.Args[0]
	case len(ref.Args) == 1:
		place.Group = ref.Args[0]
	default:
		place.Subscription, place.Group = ref.Args[0], ref.Args[1]
	}
	return place
}

// placementOn returns the place of what has a resource or module as its scope. Groups stand for what lies in them.
func (v *validator) placementOn(symbol *model.Symbol, index *ast.Index) model.Placement {
	if symbol.Kind == model.Module {
		return model.Placement{Level: types.ModuleScope}
	}
	if symbol.Block.Type == nil {
		return model.Placement{}
	}
	arm := symbol.Block.Arms[0]
	v.place(arm)
	name := arm.Body.Value("name")
	if name == nil {
		name = arm.Body.Value("id") // lowering takes the name from it
	}
	place := model.Placement{Level: types.ResourceScope, Resource: symbol, Index: index}
	switch {
	case symbol.Block.Type.Name.Is("Microsoft.Resources/resourceGroups"):
		place.Level, place.Subscription, place.Group = types.ResourceGroupScope, arm.Scope.Subscription, name
		if place.Subscription == nil {
			place.Subscription = arm.Body.Value("id")
		}
	case symbol.Block.Type.Name.Is("Microsoft.Management/managementGroups"):
		place.Level, place.ManagementGroup = types.ManagementGroupScope, name
	}
	return place
}

// scopeOrBody returns where a mistake about an arm's scope is shown.
func scopeOrBody(arm *model.Arm) ast.Node {
	if scope := arm.Body.Value("scope"); scope != nil {
		return scope
	}
	if len(arm.Owner.Block.Arms) > 1 {
		return arm.Body
	}
	if resource, ok := arm.Owner.Decl.(*ast.Resource); ok {
		return resource.Value
	}
	return arm.Owner.Decl.(*ast.Module).Value
}
