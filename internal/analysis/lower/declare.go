package lower

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// writeBlock writes a block, and after it those nested in it, for the top level.
func (l *lowerer) writeBlock(b *block) {
	l.hoisted = append(l.hoisted, b)
	outer := l.detached
	b.decls = []ast.Decl{b.declare(b.selector.name, b.selector.value), b.declare(b.gate.name, b.gate.value)}
	for _, v := range b.variants {
		l.detached = v.mayBeDead()
		b.decls = append(b.decls, l.variantDeclarations(v)...)
	}
	l.detached = outer
	for _, arm := range b.symbol.Block.Arms {
		for _, child := range arm.Children {
			l.writeBlock(l.blockOf(child))
		}
	}
}

// declare returns a variable with a value for the block, or for each item of its loop. Without a name it returns nil.
func (b *block) declare(name string, value ast.Expr) ast.Decl {
	if name == "" {
		return nil
	}
	return &ast.Var{Name: builder.Name(name), Value: b.each(value)}
}

func (b *block) each(body ast.Expr) ast.Expr {
	if b.loop == nil {
		return body
	}
	return &ast.For{Item: b.loop.Item, Index: b.loop.Index, Source: b.loop.Source, Body: body}
}

// conditional returns the value of a variant's declaration.
func (l *lowerer) conditional(v *variant, body ast.Expr) ast.Expr {
	live := v.live(v.block.index)
	if v.waits && v.form == declared {
		live = all(live, l.demand[v.block.symbol])
	}
	if v.repeats {
		live = &ast.Bool{}
	}
	return v.block.each(builder.If(live, body))
}

func (l *lowerer) variantDeclarations(v *variant) []ast.Decl {
	if v.form == declared {
		return []ast.Decl{l.declaration(v)}
	}
	decls := l.idDeclarations(v)
	if v.form == generated {
		decls = append(decls, l.moduleDeclaration(v))
	}
	if at := v.block.index; v.handle != "" {
		body := builder.Block(builder.Property("name", v.lastNames(v.idAt(at), 1)), builder.Property("scope", placeOfID(v.idAt(at), v.site.Level).call()))
		handle := &ast.Resource{Name: builder.Name(v.handle), Type: builder.Text(v.resourceName().String()), Mode: ast.Existing, Value: v.block.each(builder.If(&ast.Bool{}, body))}
		decls = append(decls, builder.Decorate(handle, builder.Note("// Only getSecret uses this, so it is never read.")))
	}
	return decls
}

// properties returns those of a body with new values. One whose new value is nil is left out.
func (l *lowerer) properties(body *ast.Object, change func(key string, value ast.Expr) ast.Expr) (members []ast.Member) {
	for _, member := range body.Members {
		if property, ok := member.(*ast.Property); ok {
			key, _ := ast.KeyName(property.Key)
			if value := change(key, property.Value); value != nil {
				members = append(members, l.copyWith(property, property.Value, value).(ast.Member))
			}
		}
	}
	return members
}

// decorators returns those of a declaration that apply to a variant.
func (l *lowerer) decorators(v *variant, keep func(name string) bool) (kept []ast.Expr) {
	for _, decorator := range v.block.symbol.Decl.(ast.Decl).Decorations() {
		name := decorator.X.(*ast.Call).Name.Name
		applies := v.arm.Mode == ast.Deploy
		switch name {
		case "stable", "onDestroy", "accept", "batchSize":
			applies = false
		case "description":
			applies = true
		case "nullIfNotFound":
			applies = v.arm.Mode == ast.Existing
		case "retryOn", "waitUntil":
			applies = v.arm.Mode != ast.Existing
		}
		if applies && keep(name) {
			kept = append(kept, l.copy(decorator.X))
		}
	}
	return kept
}

func (l *lowerer) declaration(v *variant) ast.Decl {
	symbol, live := v.block.symbol, v.live(v.block.index)
	var members []ast.Member
	if symbol.Block.Container != nil {
		members = append(members, builder.Property("parent", l.anchor(v)))
	}
	members = append(members, l.properties(v.arm.Body, func(key string, value ast.Expr) ast.Expr {
		switch {
		case key == "dependsOn":
			return nil
		case symbol.Kind == model.Resource && !symbol.IsAzure() && key != "parent":
		case key == "parent" || key == "scope" && len(v.anchor.Symbols) > 0:
			return l.anchor(v)
		case key == "scope":
			return l.scope(v, value)
		case key == "name":
			return l.guardedName(v, value)
		}
		return l.guardedProperty(symbol, key, value, live)
	})...)
	decorators := append(l.decorators(v, func(string) bool { return true }), l.batchSize(v)...)
	value := l.conditional(v, builder.From(v.arm.Body, builder.Block(append(members, l.dependsOn(v)...)...)))
	name := builder.From(builder.Declared(symbol.Decl)[0], builder.Name(v.name))
	if v.arm.CallsModule() {
		return builder.Decorate(&ast.Module{Name: name, Path: model.PathOf(v.arm.Link), Value: value}, decorators...)
	}
	resourceType := symbol.Decl.(*ast.Resource).Type
	if symbol.Block.Container != nil {
		resourceType = builder.Text(fullType(symbol))
	}
	if v.repeats {
		decorators = append(decorators, builder.Note("// It is read by id: ARM refuses two live declarations of one resource."))
	}
	return builder.Decorate(&ast.Resource{Name: name, Type: resourceType, Mode: v.arm.Mode, Value: value}, decorators...)
}

// fullType returns the type of a nested resource as the top level must spell it.
func fullType(symbol *model.Symbol) string {
	name := symbol.Block.Type.Name.String()
	if symbol.IsAzure() {
		return name
	}
	for symbol.Block.Container != nil {
		symbol = symbol.Block.Container.Owner
	}
	written, _ := ast.Literal(symbol.Decl.(*ast.Resource).Type)
	return written[:strings.IndexByte(written, ':')+1] + name
}

// anchor returns the parent or scope of a declared variant.
func (l *lowerer) anchor(v *variant) ast.Expr {
	at := l.itemOf(v.anchor)
	if at.key != nil && !l.isInRange(v.anchor, v.block.symbol) {
		at.key = guard(v.selected(v.block.index), at.key, builder.Int(0))
	}
	if v.above != nil {
		return at.of(v.above.name)
	}
	return at.in(qualified(v.anchor.Symbols[0]))
}

// scope returns the scope of a declared variant that has no anchor.
func (l *lowerer) scope(v *variant, written ast.Expr) ast.Expr {
	selected, group := v.selected(v.block.index), l.groupOf(v.arm)
	if !l.isLowered(group) && (selected == nil || l.file.Scope(v.arm).Level == 0 || len(group.Symbols) > 0 && group.Index == nil) {
		return l.copy(written)
	}
	return l.placeOf(v.arm, selected).call()
}

// plainBody returns the body of a declaration that is not lowered. The lowered resources in it leave for the top level.
func (l *lowerer) plainBody(arm *model.Arm) ast.Expr {
	var loops []dependency
	if arm.Mode == ast.Deploy {
		loops = gather(l.reads[arm.Owner], l.exposedBy)
	}
	dependsOn := arm.Body.Property("dependsOn")
	rebuilds := len(loops) > 0 || dependsOn != nil && l.mentionsLowered(dependsOn)
	body := builder.MapChildren(arm.Body, func(member ast.Node) ast.Node {
		if b := l.blocks[l.file.SymbolOf(member)]; b != nil {
			l.writeBlock(b)
		} else if !rebuilds || member != dependsOn {
			return builder.Rewrite(member, l.replace)
		}
		return nil
	})
	if !rebuilds {
		return body
	}
	rebuilt := dependsOnProperty(l.explicit(arm.Body.Value("dependsOn"), arm.Owner, false), namesOf(loops))
	return builder.Block(slices.Concat(body.Members, rebuilt)...)
}

// liveDeclaration returns the variable that says which arm of a block is live, and its identity. Reading it makes the
// reader wait for whatever deploys that arm.
func (l *lowerer) liveDeclaration(b *block) ast.Decl {
	if b.live == "" {
		return nil
	}
	entry := func(v *variant, arm int) ast.Expr {
		fields := []ast.Member{builder.Property("arm", builder.Int(arm))}
		if b.symbol.IsAzure() {
			fields = append(fields, builder.Property("id", v.idAt(b.index)))
		}
		if b.symbol.IsAzure() || b.symbol.Kind == model.Module {
			fields = append(fields, builder.Property("name", v.nameAt(b.index)))
		}
		if v.form == generated {
			fields = append(fields, builder.Property("deployment", builder.Select(b.index.of(v.name), "name")))
		}
		return builder.Object(fields...)
	}
	choices := mapped(b.variants, func(v *variant) choice {
		return choice{v.selected(b.index), entry(v, 1+slices.Index(b.symbol.Block.Arms, v.arm))}
	})
	var fallback ast.Expr
	if b.absent {
		fallback = l.absentEntry(b, entry(b.variants[len(b.variants)-1], 0))
	}
	if b.liveIsRead {
		return b.declare(b.live, choose(choices, fallback))
	}
	return unread(b.declare(b.live, choose(choices, fallback)))
}

func unread(variable ast.Decl) ast.Decl {
	return builder.Decorate(variable, builder.Note("#disable-next-line no-unused-vars"))
}
