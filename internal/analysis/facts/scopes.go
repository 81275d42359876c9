package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Scope is where a resource or module is deployed. Level is 0 for the scope of the deployment itself, however the
// source spells it.
//
// A resource with a parent has the scope of its topmost ancestor, whose expressions may use that ancestor's loop
// variables. Where scope names a resource group or management group that the file declares, Level is that of the
// group, Group or ManagementGroup is the group's name as written, Subscription is from the group's own scope, and
// Resource and Index are set as well, to bind the group's loop variables.
type Scope struct {
	Level           types.Scope
	ManagementGroup ast.Expr // each of the three is nil for the current one
	Subscription    ast.Expr
	Group           ast.Expr
	Resource        *model.Symbol // what scope names, if it is a resource
	Index           *ast.Index    // picks the item where that is a loop
}

// Site is what lies at the far end of a resource's parents and scopes. The way there takes the first arm of each.
type Site struct {
	Level   types.Scope          // never that of a resource
	Foreign bool                 // this file cannot deploy there
	Hosts   []types.ResourceName // of an extension resource: what it extends, outermost first
	Routed  bool                 // an addition lies on the way, so lowering generates any nested deployment
	Root    *model.Symbol        // its topmost parent, or itself
}

type place struct {
	asked, scope Scope
	site         Site
}

// Scope returns where an arm is deployed. After a mistake that is the deployment's own scope.
func (f *File) Scope(arm *model.Arm) Scope { return f.placeOf(arm).scope }

// AskedScope returns what an arm without a parent asks for, whether or not its type can be deployed there. Level is 0
// if that cannot be told.
func (f *File) AskedScope(arm *model.Arm) Scope { return f.placeOf(arm).asked }

// Site returns what lies at the far end of an arm's parents and scopes.
func (f *File) Site(arm *model.Arm) Site { return f.placeOf(arm).site }

// Above returns the resource that an arm is a child or an extension of, or nil.
func (f *File) Above(arm *model.Arm) *model.Symbol {
	if scope := f.Scope(arm); arm.Parent == nil && scope.Level == types.ResourceScope {
		return scope.Resource
	}
	return arm.Parent
}

// IsLowered reports whether an arm has an addition, or hangs from one that does.
func (f *File) IsLowered(arm *model.Arm) bool { return arm.Owner.HasAdditions() || f.Site(arm).Routed }

func (f *File) placeOf(arm *model.Arm) *place {
	at, owner := f.places[arm], arm.Owner
	if at != nil {
		return at
	}
	at = &place{site: Site{Level: f.TargetScope, Root: owner}}
	f.places[arm] = at
	switch {
	case owner.Cyclic || arm.Body == nil:
	case arm.CallsModule():
		if arm.Target != nil && owner.Body() != nil {
			f.placeRoot(at, arm, arm.Target.TargetScope)
		}
	case owner.Block.Type == nil || arm.Parent != nil && owner.IsAzure() && arm.Body.Value("scope") != nil:
	case arm.Parent != nil:
		parent := owner.Block.Container
		if parent == nil {
			parent = arm.Parent.Block.Arms[0]
		}
		at.scope, at.site = f.Scope(parent), f.Site(parent)
		at.site.Routed = f.IsLowered(parent)
	case owner.IsAzure() && arm.Body.Property("parent") == nil && arm.ID() == nil:
		f.placeRoot(at, arm, owner.Block.Type.Scopes)
	}
	return at
}

func (f *File) placeRoot(at *place, arm *model.Arm, allowed types.Scope) {
	own := Scope{Level: f.TargetScope}
	switch value := arm.Body.Value("scope"); {
	case value == nil || f.TypeOf(value) == types.Null:
		at.asked = own
	default:
		at.asked = f.scopeNamed(value)
	}
	if at.asked == own || !allowed.Has(at.asked.Level) {
		return
	}
	at.scope = at.asked
	at.site.Level, at.site.Foreign = at.scope.Level, at.scope.Level != types.TenantScope
	if host := at.scope.Resource; at.scope.Level == types.ResourceScope {
		at.site = f.Site(host.Block.Arms[0])
		at.site.Hosts = append(slices.Clip(at.site.Hosts), host.Block.Type.Name)
		at.site.Root, at.site.Routed = arm.Owner, f.IsLowered(host.Block.Arms[0])
	} else if host != nil {
		at.site.Routed = host.HasAdditions()
	}
}

// scopeNamed returns what the value of a scope property names. Its Level is 0 if that cannot be told.
func (f *File) scopeNamed(value ast.Expr) Scope {
	if ref, ok := f.TypeOf(value).(*types.ScopeRef); ok && f.canMove(ref.Args, value) {
		return scopeOfCall(ref)
	}
	symbol, index := f.Instance(value)
	switch {
	case symbol == nil || f.TypeOf(value) == types.Error || symbol.Cyclic || symbol.Block.Loop != nil && index == nil:
	case symbol.Kind == model.Module:
		return Scope{Level: types.ModuleScope}
	case symbol.Block.Type != nil:
		return f.scopeOn(symbol, index)
	}
	return Scope{}
}

// canMove reports whether the arguments of a scope function mean at use what they mean where they are written.
func (f *File) canMove(args []ast.Expr, use ast.Expr) bool {
	return !slices.ContainsFunc(args, func(arg ast.Expr) bool {
		if int(arg.ID()) >= f.Tree.Nodes {
			return true
		}
		call, ok := f.Parent(arg).(*ast.Call)
		return !ok || !slices.Contains(call.Args, arg) || f.FreeLocal(arg, func(local *model.Symbol) bool {
			return local.Kind == model.LambdaParam || !local.Decl.Span().Contains(use.Span()) || use.Span().Contains(local.At)
		}) != nil
	})
}

func scopeOfCall(ref *types.ScopeRef) Scope {
	scope := Scope{Level: ref.Level}
	switch {
	case len(ref.Args) == 0:
	case ref.Level == types.ManagementGroupScope:
		scope.ManagementGroup = ref.Args[0]
	case ref.Level == types.SubscriptionScope:
		scope.Subscription = ref.Args[0]
	case len(ref.Args) == 1:
		scope.Group = ref.Args[0]
	default:
		scope.Subscription, scope.Group = ref.Args[0], ref.Args[1]
	}
	return scope
}

// scopeOn returns the scope of what has a resource as its scope. Groups stand for what lies in them.
func (f *File) scopeOn(resource *model.Symbol, index *ast.Index) Scope {
	arm := resource.Block.Arms[0]
	name, id := arm.Body.Value("name"), arm.Body.Value("id")
	if name == nil {
		name = id // lowering takes the name from it
	}
	if arm.CallsModule() {
		name = model.PathOf(arm.Link) // or from the module
	}
	scope := Scope{Level: types.ResourceScope, Resource: resource, Index: index}
	switch kind := resource.Block.Type.Name; {
	case kind.Is(types.ResourceGroupType):
		scope.Level, scope.Subscription, scope.Group = types.ResourceGroupScope, f.Scope(arm).Subscription, name
		if scope.Subscription == nil {
			scope.Subscription = id
		}
	case kind.Is(types.ManagementGroupType):
		scope.Level, scope.ManagementGroup = types.ManagementGroupScope, name
	}
	return scope
}
