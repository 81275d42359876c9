package validate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// checkPlace refuses a parent or scope that ARM cannot be given.
func (v *validator) checkPlace(arm *model.Arm) {
	switch owner := arm.Owner; {
	case owner.Cyclic:
	case v.file.Chosen(arm) != nil: // each choice is validated once it has an arm of its own
		v.file.NoteAddition(v.file.Chosen(arm), model.ChosenPlace)
	case owner.Block.Type != nil && !arm.CallsModule():
		v.checkResourcePlace(arm)
	case arm.Target != nil && owner.Body() != nil:
		v.checkScope(arm, arm.Target.TargetScope, messages.WrongModuleScope)
		if message := unreachable(v.file.TargetScope, v.file.Scope(arm)); message != nil {
			v.file.Report(message, scopeOrBody(arm))
		}
	}
}

func (v *validator) checkResourcePlace(arm *model.Arm) {
	owner, scope, site := arm.Owner, arm.Body.Value("scope"), v.file.Site(arm)
	switch {
	case arm.Parent != nil && scope != nil && owner.IsAzure():
		v.file.Report(messages.ScopeOnChild, scope)
		return
	case arm.Parent != nil:
	case !owner.IsAzure():
		return
	case arm.Body.Property("parent") != nil:
		v.refuseParent(arm.Body.Value("parent"))
		return
	case arm.ID() == nil:
		v.checkScope(arm, owner.Block.Type.Scopes, messages.WrongResourceScope)
		v.noteOwnScope(arm)
	}
	if arm.Mode != ast.Deploy || site.Routed {
		return
	}
	if site.Foreign {
		v.file.NoteAddition(arm.Body, model.ForeignResource)
	}
	if owner.Block.Type.ReadOnlyScopes.Has(site.Level) {
		v.file.Report(messages.ReadOnlyAtScope, scopeOrBody(arm), owner.Block.Type.Name.String())
	}
}

// noteOwnScope finds a scope that says what would hold without it, on a type where Bicep takes none.
func (v *validator) noteOwnScope(arm *model.Arm) {
	scope := arm.Body.Property("scope")
	if scope == nil || arm.Mode != ast.Deploy || arm.Owner.Block.Type.Scopes.Has(bodies.BicepScopes) || v.file.Scope(arm).Level != 0 {
		return
	}
	if _, isLink := v.file.Expected(scope.Value).(*types.ScopeRef); isLink {
		v.file.NoteAddition(scope, model.OwnScope)
	}
}

func (v *validator) refuseParent(parent ast.Expr) {
	symbol := v.file.SymbolOf(parent)
	if symbol != nil && symbol.Kind == model.Param && symbol.Body() != nil {
		v.file.Report(messages.ResourceParamAsPlace, parent, symbol.Name)
	} else if named, _ := v.file.Instance(parent); v.file.TypeOf(parent) != types.Error && (named == nil || named.Kind != model.Resource || ast.Unwrap(parent) != parent) {
		v.file.Report(messages.ParentNotDirect, parent)
	}
}

func (v *validator) checkScope(arm *model.Arm, allowed types.Scope, wrong *messages.Message) {
	asked, value := v.file.AskedScope(arm), arm.Body.Value("scope")
	if asked.Level != 0 && allowed != 0 && !allowed.Has(asked.Level) {
		v.file.Report(wrong, scopeOrBody(arm), asked.Level.String(), allowed.String())
	}
	if asked.Level != 0 || value == nil {
		return
	}
	switch named, _ := v.file.Instance(value); {
	case named != nil:
	case v.instance(value) != nil:
		v.file.Report(messages.ResourceParamAsPlace, value, v.instance(value).Name)
	case slices.ContainsFunc(types.Members(v.file.TypeOf(value)), types.IsPlace):
		v.file.Report(messages.ScopeNotFixed, value)
	}
}

// unreachable returns the message for a scope that a nested deployment cannot be given, or nil.
func unreachable(from types.Scope, to facts.Scope) *messages.Message {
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
	return map[types.Scope]*messages.Message{
		types.TenantScope:          messages.ScopeFromTenant,
		types.ManagementGroupScope: messages.ScopeFromManagementGroup,
		types.SubscriptionScope:    messages.ScopeFromSubscription,
		types.ResourceGroupScope:   messages.ScopeFromResourceGroup,
	}[from]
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
