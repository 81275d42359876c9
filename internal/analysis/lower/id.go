package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// sitesOfID returns where the resource that an arm names by id may lie. Reading needs no site, so a type that has
// several gets one for each only if something must be deployed there.
func (l *lowerer) sitesOfID(arm *model.Arm) []site {
	if id, literal := literalOf(l.file, arm.ID()); literal {
		at, _, _ := parseID(id)
		return []site{at}
	}
	resource := arm.Owner.Block.Type
	if at, spelled, ok := parseID(l.patternOf(arm.ID())); ok && len(at.hosts) > 0 && resource.Name.Is(spelled) &&
		!slices.ContainsFunc(at.hosts, func(host types.ResourceName) bool { return strings.Contains(host.Type, "{") }) {
		return []site{at}
	}
	scopes := resource.Scopes
	if arm.Mode == ast.Update {
		scopes &^= resource.ReadOnlyScopes
	}
	switch {
	case resource.Name.Is(groupType):
		scopes = types.SubscriptionScope
	case resource.Name.Is(managementGroupType):
		scopes = types.TenantScope
	case !l.needsSite(arm) && (scopes&(scopes-1) != 0 || scopes == types.ResourceScope):
		return []site{{}}
	case resource.Match == types.Unknown:
		scopes = types.ResourceGroupScope
	}
	var sites []site
	for _, level := range [...]types.Scope{types.ResourceGroupScope, types.SubscriptionScope, types.ManagementGroupScope, types.TenantScope} {
		if scopes.Has(level) && (l.canReach(level) || scopes == level) {
			sites = append(sites, site{level: level})
		}
	}
	if len(sites) == 0 {
		l.refuse(messages.HostUnknown, arm.ID(), resource.Name.Type)
		return []site{{level: types.ResourceGroupScope}}
	}
	return sites
}

// patternOf returns the fixed text of an interpolation or a call of format, with braces for each value that goes into it.
func (l *lowerer) patternOf(x ast.Expr) (pattern string) {
	switch x := ast.Unwrap(x).(type) {
	case *ast.String:
		pattern = x.Head
		for _, hole := range x.Holes {
			pattern += "{}" + hole.After
		}
	case *ast.Call:
		if x.Name.Name == "format" && l.file.Calls[x].Function != nil && len(x.Args) > 0 {
			pattern, _ = ast.Literal(x.Args[0])
		}
	}
	return pattern
}

func (l *lowerer) needsSite(arm *model.Arm) bool {
	return arm.Mode == ast.Update || len(arm.Children) > 0 || l.hasUse(arm.Owner, anchorUse, secretUse)
}

// siteTest tells an id at one site from those at the later ones. An id that fits none fails at the last.
func (l *lowerer) siteTest(arm *model.Arm, at site) string {
	id := l.text(arm.ID())
	switch at.level {
	case types.ResourceGroupScope:
		return "(" + l.sys("split", id, "'/'") + "[?3] ?? '') =~ 'resourceGroups'"
	case types.SubscriptionScope:
		return l.sys("startsWith", id, "'/subscriptions/'")
	}
	return l.sys("length", l.sys("split", id, "'/'")) + " == " + strconv.Itoa(len(at.shape(arm.Owner.Block.Type.Name)))
}

// idAt returns a variant's id.
func (v *variant) idAt(index string) string {
	if v.form == declared {
		return v.name + subscript(index) + ".id"
	}
	return v.id + subscript(index)
}

// nameAt returns a variant's name: as it is written, or the last part of an id that is given.
func (l *lowerer) nameAt(v *variant, index string) string {
	switch {
	case v.form == declared:
		return v.name + subscript(index) + ".name"
	case v.site.level == 0:
		return l.sys("last", l.sys("split", v.idAt(index), "'/'")) + "!"
	case v.arm.ID() != nil || v.isParent:
		return l.nameInID(v, index, 1)
	}
	return l.nameInID(v, index, v.resourceName().Depth())
}

// nameInID returns the last names of a variant's id, with slashes between them.
func (l *lowerer) nameInID(v *variant, index string, count int) string {
	positions := v.site.shape(v.resourceName()).names()
	var parts []string
	for _, position := range positions[len(positions)-count:] {
		parts = append(parts, "/", l.segment(v.idAt(index), position))
	}
	if parts[0] = ""; count == 1 {
		return parts[1]
	}
	return l.interpolate(parts...)
}

// idDeclarations returns the variables that hold the id of a variant that has no declaration.
func (l *lowerer) idDeclarations(v *variant) string {
	b, selected := v.block, v.selected(v.block.index)
	given := v.arm.ID()
	if given == nil {
		return b.declare(v.id, guard(selected, l.composedID(v), l.unusedID(v)))
	}
	id := guard(selected, l.text(given), l.unusedID(v))
	if _, literal := literalOf(l.file, given); literal {
		return b.declare(v.id, id)
	}
	parts := l.fresh(v.name + "_parts")
	text := b.declare(parts, l.sys("split", id, "'/'"))
	parts += subscript(b.index)
	joined := l.sys("join", parts, "'/'")
	message := []string{"The id given for " + b.symbol.QualifiedName() + " must have the form " + describe(v)}
	if !l.isSecret(given) && b.header == "" {
		message = append(message, joined)
		message[0] += ", but it is "
	}
	checked := guard(l.hasShape(parts, v), joined, l.failure(l.interpolate(message...)))
	return text + "// Any other id fails the deployment here.\n" + b.declare(v.id, checked)
}

func describe(v *variant) string {
	text := strings.ReplaceAll(v.site.shape(v.resourceName()).String(), anyName, "NAME")
	if v.site.level == 0 {
		return "SCOPE/" + text
	}
	return text
}

// hasShape returns a test that the parts of an id are those of a variant's type, and that no name leads elsewhere once
// it is in a URL.
func (l *lowerer) hasShape(parts string, v *variant) string {
	want := v.site.shape(v.resourceName())
	part, at := l.local("part"), l.local("at")
	isName := "!" + l.sys("contains", "['', '.', '..']", part) + " && " + l.sys("length", l.sys("split", part, `['?', '#', '%', '\\']`)) + " == 1"
	masked := func(parts, test string) string {
		mask := "(" + part + ", " + at + ") => " + guard(both(l.sys("contains", numbers(want.names()), at), test), types.Quote(anyName), part)
		return l.sys("join", l.sys("map", parts, mask), "'/'") + " =~ " + types.Quote(want.String())
	}
	if v.site.level != 0 {
		return masked(parts, isName)
	}
	count := l.sys("length", parts)
	return strings.Join([]string{
		parts + "[0] == ''",
		count + " % 2 == 1",
		l.sys("length", l.sys("filter", parts, part+" => "+isName)) + " == " + count + " - 1",
		masked(l.sys("skip", parts, count+" - "+strconv.Itoa(len(want))), ""),
	}, " && ")
}

// composedID returns the id of a variant that has a name.
func (l *lowerer) composedID(v *variant) string {
	var anchorID string
	if v.above != nil {
		anchorID = v.above.idAt(l.indexText(v.anchor))
	} else if len(v.anchor.symbols) > 0 {
		anchorID = l.identity(v.anchor, "id")
	}
	return l.compose(v.arm, anchorID)
}

// detachedID returns the id of an existing resource without naming its declaration, if it has one place. Bicep 0.29
// makes a resource depend on an existing one even for its id.
func (l *lowerer) detachedID(arm *model.Arm) (id string, ok bool) {
	anchor, _ := l.anchorOf(arm)
	if arm.Owner.Block.Loop != nil || l.isLowered(anchor) || len(l.groupOf(arm).symbols) > 0 {
		return "", false
	}
	if len(anchor.symbols) > 0 {
		if id, ok = l.detachedID(anchor.symbols[0].Block.Arms[0]); !ok {
			return "", false
		}
	}
	return l.compose(arm, id), true
}

// compose returns the id of an arm that has a name, given that of its anchor if it has one.
func (l *lowerer) compose(arm *model.Arm, anchorID string) string {
	parts := []string{"", anchorID}
	if anchorID == "" {
		parts = l.prefix(l.placeOf(arm, ""))
	}
	name, resource := l.text(arm.Body.Value("name")), arm.Owner.Block.Type.Name
	segments := strings.Split(resource.Type, "/")
	if _, isParent := l.anchorOf(arm); isParent || resource.Is(groupType) {
		return l.interpolate(append(parts, "/"+segments[len(segments)-1]+"/", name)...)
	}
	lead := "/providers/" + segments[0]
	for i, segment := range segments[1:] {
		if len(segments) == 2 {
			parts = append(parts, lead+"/"+segment+"/", name)
		} else {
			parts = append(parts, lead+"/"+segment+"/", l.segment(name, i))
		}
		lead = ""
	}
	return l.interpolate(parts...)
}

// unusedID returns an id of a variant's shape that names nothing, as near to the deployment's own scope as can be.
func (l *lowerer) unusedID(v *variant) string {
	at := v.site
	if at.level == 0 {
		at.level = types.TenantScope
	}
	want := slices.Clone(at.shape(v.resourceName()))
	for _, position := range want.names() {
		want[position] = "unused"
	}
	if !at.level.Has(types.SubscriptionScope | types.ResourceGroupScope) {
		return types.Quote(want.String())
	}
	switch {
	case l.file.TargetScope == types.ResourceGroupScope && at.level == types.ResourceGroupScope:
		return l.interpolate("", l.az("resourceGroup")+".id", "/"+want[5:].String())
	case l.file.TargetScope.Has(types.ResourceGroupScope | types.SubscriptionScope):
		return l.interpolate("", l.az("subscription")+".id", "/"+want[3:].String())
	}
	want[2] = noSubscription
	return types.Quote(want.String())
}
