package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/lang/writeback"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

const tagsType = "Microsoft.Resources/tags@2021-04-01"

// onDestroy returns what @onDestroy says, and its object if it has one.
func onDestroy(file *facts.File, symbol *model.Symbol) (annotations.OnDestroy, ast.Expr) {
	call := symbol.Decorator("onDestroy")
	if call == nil || len(call.Args) != 1 {
		return annotations.Retain, nil
	}
	if word, isWord := file.Constant(call.Args[0]); isWord {
		return annotations.OnDestroy(word), nil
	}
	return annotations.Merge, call.Args[0]
}

// planUpdates puts the updates in order, and refuses those that would lose something.
func (l *lowerer) planUpdates() {
	l.orderUpdates()
	for _, symbol := range l.file.Resources {
		if !hasMode(symbol, ast.Update) {
			continue
		}
		for _, v := range l.blockOf(symbol).variants {
			if v.arm.Mode == ast.Update {
				l.refuseLosses(v)
				l.refuseStaleReads(v.arm)
			}
		}
	}
}

// setsTagsAlone reports whether a variant is an update that can leave the resource itself unwritten.
func (v *variant) setsTagsAlone() bool {
	return v.arm.Mode == ast.Update && slices.Equal(contentKeys(v.arm.Body), []string{"tags"}) &&
		v.site.Level.Has(types.ResourceGroupScope|types.SubscriptionScope)
}

// tagsGroup reports whether a variant sets the tags of a resource group, which takes a deployment within that group.
func (v *variant) tagsGroup() bool {
	return v.setsTagsAlone() && v.resourceName().Is(types.ResourceGroupType)
}

// updater returns the module that reads a resource and merges a patch into it, and what it takes besides the id. Being
// a module, it reads only after what it depends on.
func (l *lowerer) updater(v *variant) (decls []ast.Decl, arguments []ast.Member) {
	action, restore := onDestroy(l.file, v.block.symbol)
	decls = l.preamble(v, "// Reads a resource, merges a patch into it, and writes it back.",
		annotations.Generated{Mode: annotations.Update, OnDestroy: action, Accept: accepted(l.file, v.block.symbol)})
	pass := func(name string, value ast.Expr, notes ...ast.Expr) ast.Expr {
		if value == nil {
			return nil
		}
		decls, arguments = append(decls, builder.Decorate(secureParameter(name), notes...)), append(arguments, builder.Property(name, value))
		return builder.Name(name)
	}
	inCaller := func(x ast.Expr) ast.Expr { return l.guardedWithin(x, v.live(v.block.index), l.file.IsLate) }

	var patch, remove ast.Expr
	var helpers []ast.Decl
	if l.usesThis(v.arm.Body) {
		function, given := l.changesFunction(v, inCaller)
		changes := builder.Expr("_0(current, _1)", builder.Name(annotations.ChangesFunction), pass(annotations.PatchParameter, given))
		helpers, patch, remove = append(helpers, function), builder.Select(changes, annotations.PatchParameter), builder.Select(changes, annotations.RemoveParameter)
	} else {
		patch, remove = pass(annotations.PatchParameter, l.content(v)), pass(annotations.RemoveParameter, l.removals(v.arm.Body, inCaller))
	}
	if restore != nil {
		forUndo := builder.Note("#disable-next-line no-unused-params // It is for bicepx undo.")
		pass(annotations.RestoreParameter, inCaller(restore), forUndo)
		pass(annotations.RestoreRemoveParameter, l.removals(restore, inCaller), forUndo)
	}
	needs := l.needsOf(v)
	merged, merging := l.merged(v.arm.Body, patch, remove)
	write := l.wholeWrite
	if v.setsTagsAlone() {
		write = l.tagsWrite
	}
	return slices.Concat(decls, needs.current(v.resourceName()), helpers, merging, write(v, needs, merged)), arguments
}

// wholeWrite writes through another module, since reading and writing one id in one template is a cycle.
func (l *lowerer) wholeWrite(v *variant, needs needs, merged ast.Expr) []ast.Decl {
	body, stripping := withoutReadOnly(v.block.symbol.Block.Type, l.formOf(v.arm), merged)
	body, checking := needs.checked(v, body)
	arguments := []ast.Member{builder.Property(annotations.IDParameter, builder.Name(annotations.IDParameter)), builder.Property(annotations.BodyParameter, body)}
	for i := range v.actions {
		arguments = append(arguments, builder.Property(actionArguments(v, i), builder.Name(actionArguments(v, i))))
	}
	write := &ast.Module{Name: builder.Name("write"), Path: l.addModule(v.arm.Body, v.name+".write", l.writer(v, l.updateTargets(v))), Value: builder.Block(
		builder.Property("name", builder.Expr("'${deployment().name}-write'")), builder.Property("params", builder.Block(arguments...)))}
	params, outputs := l.results(v, func(name string, _ int) ast.Expr { return builder.Expr("write.outputs._0", builder.Name(name)) })
	return slices.Concat(params, stripping, checking, []ast.Decl{write}, outputs)
}

// tagsWrite writes the tags as a resource of their own.
func (l *lowerer) tagsWrite(v *variant, _ needs, merged ast.Expr) []ast.Decl {
	decls := []ast.Decl{builder.Decl("var tags = _0.?tags ?? {}", merged)}
	members := []ast.Member{builder.Property("name", builder.Text("default")), builder.Property("properties", builder.Expr("{ tags: tags }"))}
	if !v.tagsGroup() {
		above, scope, name := l.located(v)
		owner := &ast.Resource{Name: builder.Name("owner"), Type: builder.Text(v.resourceName().String()), Mode: ast.Existing, Value: named(scope, name, nil)}
		decls, members = append(append(decls, above...), owner), slices.Insert(members, 0, builder.Property("scope", owner.Name))
	}
	write := builder.Decorate(&ast.Resource{Name: builder.Name("write"), Type: builder.Text(tagsType), Value: builder.Block(members...)},
		l.decorators(v, func(name string) bool { return name != "description" })...)
	params, outputs := l.results(v, func(_ string, action int) ast.Expr {
		// A read here does not wait for the write.
		retagged := func(resource ast.Expr) ast.Expr { return builder.Expr("shallowMerge([_0, { tags: tags }])", resource) }
		if action < 0 {
			return l.returned(v, retagged(builder.Name("current")))
		}
		answer := actionCall(v, action, builder.Name(annotations.IDParameter))
		if call := v.actions[action].call(); call.Name.Name == "reference" && len(call.Args) > 1 {
			return retagged(answer)
		}
		return answer
	})
	return slices.Concat(params, decls, []ast.Decl{write}, outputs)
}

// updateTargets returns the declarations that write a merged body. ARM leaves a top-level property out if it is null,
// but would send "properties": null, so a body that may lack those has a declaration of its own.
func (l *lowerer) updateTargets(v *variant) []target {
	resource, patched, body := v.block.symbol.Block.Type, contentKeys(v.arm.Body), builder.Name(annotations.BodyParameter)
	has := func(name string, readOnly bool) bool {
		return slices.ContainsFunc(writeback.Bodies(resource, l.formOf(v.arm)), func(body *types.Object) bool {
			property := body.Property(name)
			return property != nil && property.Flags.Has(types.ReadOnly) == readOnly
		})
	}
	if tagged, ok := resource.Published.(*types.Tagged); ok && tagged.Tag != "name" {
		patched = append(patched, tagged.Tag)
	}
	var members []ast.Member
	hasProperties := false
	for _, name := range merge(writeback.Envelope(), patched) {
		isRare := name == "kind" || name == "managedBy" || name == "managedByExtended" || name == "scale"
		switch {
		case resource.Match == types.Exact && has(name, true) && !has(name, false):
		case name == "properties":
			hasProperties = true
		case has(name, false):
			members = append(members, builder.Property(name, builder.TrySelect(body, name)))
		// Azure returns the common ones although the type leaves them out.
		case !isRare || resource.Match != types.Exact || slices.Contains(patched, name):
			members = append(members, builder.Note("#disable-next-line BCP187"), builder.Property(name, builder.TrySelect(body, name)))
		}
	}
	if !hasProperties {
		return []target{{name: "target", members: members}}
	}
	with := append(slices.Clip(members), builder.Property("properties", builder.Expr("_0.?properties ?? {}", body)))
	if _, isObject := ast.Unwrap(v.arm.Body.Value("properties")).(*ast.Object); isObject {
		return []target{{name: "target", members: with}}
	}
	return []target{{"target", builder.Expr("_0.?properties != null", body), with}, {"bare", builder.Expr("_0.?properties == null", body), members}}
}

// formOf returns the last part of an arm's name, which tells the forms of some types apart, or "" if it is not fixed.
func (l *lowerer) formOf(arm *model.Arm) string {
	if name, known := l.lastName(arm); known {
		return name
	}
	return lastPart(l.patternOf(identityOf(arm)[0].(ast.Expr)))
}
