package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// sitesOfID returns where the resource that an arm names by id may lie. Reading needs no site, so a type that has
// several gets one for each only if something must be deployed there.
func (l *lowerer) sitesOfID(arm *model.Arm) []site {
	if id, literal := l.file.Constant(arm.ID()); literal {
		at, _, _ := parseID(id)
		return []site{at}
	}
	resource := arm.Owner.Block.Type
	if at, spelled, ok := parseID(l.patternOf(arm.ID())); ok && len(at.Hosts) > 0 && resource.Name.Is(spelled) &&
		!slices.ContainsFunc(at.Hosts, func(host types.ResourceName) bool { return strings.Contains(host.Type, "{") }) {
		return []site{at}
	}
	scopes := resource.Scopes
	if arm.Mode == ast.Update {
		scopes &^= resource.ReadOnlyScopes
	}
	needsSite := arm.Mode == ast.Update || len(arm.Children) > 0 || l.hasUse(arm.Owner, facts.AnchorUse, facts.SecretUse)
	switch {
	case resource.Name.Is(types.ResourceGroupType):
		scopes = types.SubscriptionScope
	case resource.Name.Is(types.ManagementGroupType):
		scopes = types.TenantScope
	case !needsSite && (scopes&(scopes-1) != 0 || scopes == types.ResourceScope):
		return []site{{Foreign: true}}
	case resource.Match == types.Unknown:
		scopes = types.ResourceGroupScope
	}
	var sites []site
	for _, level := range [...]types.Scope{types.ResourceGroupScope, types.SubscriptionScope, types.ManagementGroupScope, types.TenantScope} {
		if scopes.Has(level) && (l.canReach(level) || scopes == level) {
			sites = append(sites, site{Level: level, Foreign: true})
		}
	}
	if len(sites) == 0 {
		l.refuse(messages.HostUnknown, arm.ID(), resource.Name.Type)
		return []site{{Level: types.ResourceGroupScope, Foreign: true}}
	}
	return sites
}

// patternOf returns the fixed text of an interpolation or a call of format, with braces for each value that goes into it.
func (l *lowerer) patternOf(x ast.Expr) (pattern string) {
	if text, ok := ast.Unwrap(x).(*ast.String); ok {
		pattern = text.Head
		for _, hole := range text.Holes {
			pattern += "{}" + hole.After
		}
	} else if args := l.argumentsOf("format", x); len(args) > 0 {
		pattern, _ = ast.Literal(ast.Unwrap(args[0]))
	}
	return pattern
}

// siteTest tells an id at one site from those at the later ones. An id that fits none fails at the last.
func (l *lowerer) siteTest(arm *model.Arm, at site) ast.Expr {
	id := l.copy(arm.ID())
	switch at.Level {
	case types.ResourceGroupScope:
		return builder.Expr("(sys.split(_0, '/')[?3] ?? '') =~ 'resourceGroups'", id)
	case types.SubscriptionScope:
		return builder.Expr("sys.startsWith(_0, '/subscriptions/')", id)
	}
	return builder.Expr("sys.length(sys.split(_0, '/')) == _1", id, builder.Int(len(at.shape(arm.Owner.Block.Type.Name))))
}

// idAt returns a variant's id.
func (v *variant) idAt(at item) ast.Expr {
	switch {
	case v.late:
		return builder.Select(at.in(qualified(v.block.symbol)), "id")
	case v.form == declared:
		return builder.Select(at.of(v.name), "id")
	}
	return at.of(v.id)
}

// nameAt returns a variant's name: as it is written, or the last part of an id that is given or that a module makes.
func (v *variant) nameAt(at item) ast.Expr {
	if v.form == declared && !v.isMadeChild() {
		return builder.Select(at.of(v.name), "name")
	}
	return v.nameIn(v.idAt(at))
}

func (v *variant) isMadeChild() bool { return v.arm.Made && v.resourceName().Depth() > 1 }

// nameIn returns a variant's name, given its id.
func (v *variant) nameIn(id ast.Expr) ast.Expr {
	switch {
	case v.site.Level == 0 || v.isMadeChild():
		return builder.Expr("sys.last(sys.split(_0, '/'))!", id)
	case v.arm.ID() != nil || v.isParent:
		return v.lastNames(id, 1)
	}
	return v.lastNames(id, v.resourceName().Depth())
}

// lastNames returns those of a variant's id, with slashes between them.
func (v *variant) lastNames(id ast.Expr, count int) ast.Expr {
	positions := v.shape().names()
	return slashed(mapped(positions[len(positions)-count:], func(position int) ast.Expr { return segment(id, position) }))
}

// slashed returns names with slashes between them.
func slashed(names []ast.Expr) ast.Expr {
	if len(names) == 1 {
		return names[0]
	}
	var parts []ast.Expr
	for _, name := range names {
		parts = append(parts, builder.Text("/"), name)
	}
	return builder.Interpolate(parts[1:]...)
}

func (v *variant) shape() shape { return v.site.shape(v.resourceName()) }

// idDeclarations returns the variables that hold the id of a variant that has no declaration.
func (l *lowerer) idDeclarations(v *variant) []ast.Decl {
	b, selected := v.block, v.selected(v.block.index)
	given := v.arm.ID()
	if given == nil {
		return []ast.Decl{b.declare(v.id, guard(selected, l.composedID(v), l.unusedID(v)))}
	}
	id := guard(selected, l.copy(given), l.unusedID(v))
	if _, literal := l.file.Constant(given); literal {
		return []ast.Decl{b.declare(v.id, id)}
	}
	parts := l.Fresh(v.name + "_parts")
	joined := builder.Expr("sys.join(_0, '/')", b.index.of(parts))
	wanted := strings.ReplaceAll(v.shape().String(), anyName, "NAME")
	if v.site.Level == 0 {
		wanted = "SCOPE/" + wanted
	}
	message := builder.Text(annotations.WrongID(b.symbol.QualifiedName(), wanted))
	if !l.isSecret(given) && b.loop == nil {
		message = builder.Interpolate(message, builder.Text(", but it is "), joined)
	}
	checked := b.declare(v.id, guard(l.hasShape(b.index.of(parts), v), joined, failure(message)))
	return []ast.Decl{
		b.declare(parts, builder.Expr("sys.split(_0, '/')", id)),
		builder.Decorate(checked, builder.Note("// Any other id fails the deployment here.")),
	}
}

// hasShape returns a test that the parts of an id are those of a variant's type, and that no name leads elsewhere once
// it is in a URL.
func (l *lowerer) hasShape(parts ast.Expr, v *variant) ast.Expr {
	want, part, at := v.shape(), l.local("part"), l.local("at")
	isWord := builder.Expr("!sys.contains(['', '.', '..'], _0)", part)
	isPlain := builder.Expr(`sys.length(sys.split(_0, ['?', '#', '%', '\\'])) == 1`, part)
	isName := builder.Sys("contains", builder.Array(mapped(want.names(), builder.Int)...), at)
	masked := func(parts, isName ast.Expr) ast.Expr {
		return builder.Expr("sys.join(sys.map(_0, (_1, _2) => _3 ? _4 : _1), '/') =~ _5", parts, part, at, isName, builder.Text(anyName), builder.Text(want.String()))
	}
	if v.site.Level != 0 {
		return masked(parts, all(isName, isWord, isPlain))
	}
	return all(
		builder.Expr("_0[0] == '' && sys.length(_0) % 2 == 1 && sys.length(sys.filter(_0, _1 => _2)) == sys.length(_0) - 1", parts, part, all(isWord, isPlain)),
		masked(builder.Expr("sys.skip(_0, sys.length(_0) - _1)", parts, builder.Int(len(want))), isName),
	)
}

// composedID returns the id of a variant that has a name.
func (l *lowerer) composedID(v *variant) ast.Expr {
	var parts []ast.Expr
	switch {
	case v.above != nil:
		parts = append(parts, v.above.idAt(l.itemOf(v.anchor)))
	case len(v.anchor.Symbols) > 0:
		parts = append(parts, l.identity(v.anchor, "id"))
	default:
		parts = l.placeOf(v.arm, nil).prefix()
	}
	name, resource := l.copy(v.arm.Body.Value("name")), v.resourceName()
	segments := strings.Split(resource.Type, "/")
	if v.isParent || resource.Is(types.ResourceGroupType) {
		segments = segments[len(segments)-1:]
	} else {
		parts, segments = append(parts, builder.Text("/providers/"+segments[0])), segments[1:]
	}
	for i, kind := range segments {
		if parts = append(parts, builder.Text("/"+kind+"/"), name); len(segments) > 1 {
			parts[len(parts)-1] = segment(name, i)
		}
	}
	return builder.Interpolate(parts...)
}

// unusedID returns an id of a variant's shape that names nothing, as near to the deployment's own scope as can be.
func (l *lowerer) unusedID(v *variant) ast.Expr {
	at := v.site
	at.Level = cmp.Or(at.Level, types.TenantScope)
	want := at.shape(v.resourceName())
	for _, position := range want.names() {
		want[position] = "unused"
	}
	switch {
	case !at.Level.Has(types.SubscriptionScope | types.ResourceGroupScope):
	case l.file.TargetScope == types.ResourceGroupScope && at.Level == types.ResourceGroupScope:
		return builder.Interpolate(scopeID(types.ResourceGroupScope), builder.Text("/"+want[5:].String()))
	case l.file.TargetScope.Has(types.ResourceGroupScope | types.SubscriptionScope):
		return builder.Interpolate(scopeID(types.SubscriptionScope), builder.Text("/"+want[3:].String()))
	default:
		want[2] = noSubscription
	}
	return builder.Text(want.String())
}
