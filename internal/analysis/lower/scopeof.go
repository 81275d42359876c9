package lower

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// spellScopes takes the names in resourceGroup(symbol) and subscription(symbol) from the resource's id.
func spellScopes(file *facts.File) *staged {
	r := rewriterOf(file, model.ScopeOfResource)
	if r == nil {
		return nil
	}
	known := map[*model.Symbol]whereabouts{}
	scopeOf := func(x ast.Expr) (place, bool) {
		if file.Additions[x] != model.ScopeOfResource {
			return place{}, false
		}
		call := x.(*ast.Call)
		return r.scopeOf(call, r.whereaboutsOf(file.RefOf(call.Args[0]).Symbols, known)), true
	}
	r.change = func(node ast.Node) (ast.Node, bool) {
		switch n := node.(type) {
		case *ast.Call:
			if at, ok := scopeOf(n); ok {
				return at.call(), true
			}
		case *ast.Select:
			if at, ok := scopeOf(file.Resolve(n.X)); ok {
				return at.property(n.Name.Name), true
			}
		}
		return nil, false
	}
	return r.all()
}

// whereabouts is where a resource may lie, whichever arms are live.
type whereabouts struct {
	levels    types.Scope
	elsewhere bool
}

const allLevels = types.ResourceGroupScope | types.SubscriptionScope | types.ManagementGroupScope | types.TenantScope

func (l *lowerer) whereaboutsOf(resources []*model.Symbol, known map[*model.Symbol]whereabouts) (all whereabouts) {
	for _, symbol := range resources {
		own := remember(&known, symbol, func() (own whereabouts) {
			for _, arm := range symbol.Block.Arms {
				at := l.whereaboutsOfArm(arm, known)
				own = whereabouts{own.levels | at.levels, own.elsewhere || at.elsewhere}
			}
			return own
		})
		all = whereabouts{all.levels | own.levels, all.elsewhere || own.elsewhere}
	}
	return all
}

func (l *lowerer) whereaboutsOfArm(arm *model.Arm, known map[*model.Symbol]whereabouts) whereabouts {
	resource := arm.Owner.Block.Type
	isOpen := arm.ID() != nil || arm.CallsModule() || l.file.Chosen(arm) != nil
	switch anchor, _ := l.anchorOf(arm); {
	case resource.Name.Is(types.ResourceGroupType): // it stands for what lies in it
		return whereabouts{types.ResourceGroupScope, true}
	case resource.Scopes == types.ResourceGroupScope && resource.Match == types.Exact && isOpen:
		return whereabouts{types.ResourceGroupScope, true}
	case isOpen || arm.Body.Value("scope") != nil && l.file.AskedScope(arm).Level == 0:
		return whereabouts{allLevels, true}
	case len(anchor.Symbols) > 0:
		return l.whereaboutsOf(anchor.Symbols, known)
	}
	return whereabouts{l.file.Site(arm).Level, l.file.Scope(arm).Level != 0}
}

// scopeOf returns the scope that a call asks for.
func (r *rewriter) scopeOf(call *ast.Call, lies whereabouts) place {
	level, name := r.file.TypeOf(call).(*types.ScopeRef).Level, r.file.RefOf(call.Args[0]).Symbols[0].QualifiedName()
	within, words, position, segmentName := types.ResourceGroupScope, "resource group", 3, "resourceGroups"
	if level == types.SubscriptionScope {
		within, words, position, segmentName = within|level, "subscription", 1, "subscriptions"
	}
	if lies.levels&within == 0 {
		r.refuse(messages.NotInSuchScope, call, name, lies.levels.String(), words)
	}
	if !lies.elsewhere {
		return place{level: level}
	}
	id := builder.Select(r.rewrite(call.Args[0]), "id")
	if lies.levels&^within != 0 {
		isWithin := builder.Expr("(sys.split(_0, '/')[?_1] ?? '') =~ _2", id, builder.Int(position), builder.Text(segmentName))
		id = guard(isWithin, id, failure(builder.Text(name+" lies in no "+words)))
	}
	return placeOfID(id, level)
}

// property returns the id or the name of a resource group or subscription.
func (at place) property(name string) ast.Expr {
	switch {
	case at.subscription == nil:
		return builder.Select(at.call(), name)
	case name == "id":
		return builder.Interpolate(at.prefix()...)
	case name == "name" && at.name != nil:
		return at.name
	}
	if name == "subscriptionId" && at.name == nil {
		return at.subscription
	}
	return &ast.Null{} // only safe access reads what it lacks
}
