package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// maxRead, in nodes, is far above ARM's limit on an expression. It stops reads within reads from multiplying without end.
const maxRead = 1 << 18

// copy returns the user's expression as plain Bicep.
func (l *lowerer) copy(x ast.Expr) ast.Expr { return builder.Rewrite(x, l.replace) }

// copyWith copies what lies below a node, but puts a finished value in the place of one child, which may be nil.
func (l *lowerer) copyWith(n ast.Node, old, value ast.Expr) ast.Node {
	return builder.MapChildren(n, func(child ast.Node) ast.Node {
		if child == old {
			return builder.From(old, value)
		}
		return builder.Rewrite(child, l.replace)
	})
}

// replace returns what stands for a node that changes.
func (l *lowerer) replace(node ast.Node) (ast.Node, bool) {
	if u := l.uses[node]; u != nil {
		if l.readsLate(u) {
			return l.lateRead(u), true
		}
		if !l.isLowered(u.Ref) {
			x := l.plainUse(u)
			return x, x != nil
		}
		x, size := l.loweredUse(u), 0
		if model.Contains(x, func(ast.Node) bool { size++; return size > maxRead }) {
			l.refuse(messages.ReadTooLarge, node)
			x = &ast.Null{}
		}
		return x, true
	}
	switch n := node.(type) {
	case *ast.Ident:
		symbol := l.file.SymbolOf(n)
		if symbol != nil && l.detached {
			l.detach(symbol)
		}
		if name, renamed := l.renamed[symbol]; renamed {
			return builder.Name(name), true
		}
	case *ast.Call:
		if name, known := l.file.Calls[n].Value.(ojson.String); known && l.file.FlagsOf(n).Has(builtins.IgnoresArgumentValue) && l.namesMoved(n) {
			return builder.Text(string(name)), true
		}
		if u := l.byID[n]; u != nil && l.isLowered(u.Ref) {
			return l.callByID(u), true
		} else if u != nil && l.readsLate(u) {
			return l.lateRead(u), true
		}
	case *ast.Decorator:
		call, ok := n.X.(*ast.Call)
		return nil, ok && call.Name.Name == "stable"
	case *ast.Object:
		if owner := l.ownerOf(n); owner != nil && owner.Block.MayBeAbsent() {
			return l.plainBody(owner.Block.Arms[0]), true
		} else if owner != nil {
			return builder.If(l.demand[owner], builder.From(n, l.plainBody(owner.Block.Arms[0]))), true
		}
	case *ast.Arm:
		if demand := l.demand[l.ownerOf(n.Body)]; demand != nil {
			return l.copyWith(n, n.Cond, guard(demand, l.condition(n.Cond), &ast.Bool{})), true
		}
	}
	return nil, false
}

// namesMoved reports whether the argument of nameof names something that may get another name or place.
func (l *lowerer) namesMoved(call *ast.Call) bool {
	return contains(call, func(n ast.Node) bool {
		name, ok := n.(*ast.Ident)
		return ok && (l.renamed[l.file.SymbolOf(n)] != "" || len(l.file.RefOf(name).Symbols) > 0)
	})
}

func (l *lowerer) detach(symbol *model.Symbol) {
	if symbol.Kind == model.Variable && !l.detachedVariables[symbol] {
		l.detachedVariables[symbol] = true
		for _, read := range l.reads[symbol] {
			l.detach(read)
		}
	}
}

// itemOf returns the item that a ref picks, if any.
func (l *lowerer) itemOf(r facts.Ref) item {
	switch {
	case r.Index == nil:
		return item{}
	case r.Index.FromEnd:
		return item{key: builder.Expr("sys.length(_0) - _1", l.copy(r.Symbols[0].Block.Loop.Source), l.copy(r.Index.Key))}
	}
	return item{key: l.copy(r.Index.Key)}
}

// graft returns a chain of accesses with a new start in the place of one of its links.
func (l *lowerer) graft(chain, link, start ast.Expr) ast.Expr {
	if chain.ID() == link.ID() {
		return start
	}
	base := model.BaseOf(chain)
	switch chain := chain.(type) {
	case *ast.Paren:
		return l.graft(chain.X, link, start)
	case *ast.NonNull:
		base = chain.X
	}
	return l.copyWith(chain, base, l.graft(base, link, start)).(ast.Expr)
}

// plainUse rewrites a use of what stays as it is. It returns nil where that is not needed.
func (l *lowerer) plainUse(u *use) ast.Expr {
	symbol := u.Symbols[0]
	// Bicep takes a['id'], (a).id and alias.id for values that come late, and the variables that lowering makes must not.
	if _, byName := u.Accessor.(*ast.Select); u.Kind == facts.IdentityUse && (!byName || !l.isBare(u.Instance)) {
		return &ast.Select{X: l.itemOf(u.Ref).in(qualified(symbol)), Name: builder.Name(u.Property), Safe: u.Safe}
	}
	// A nested resource is named in full, since its reader may have left the container.
	if !l.detached && symbol.Block.Container == nil || u.Kind == facts.AliasUse {
		return nil
	}
	instance := l.itemOf(u.Ref).in(qualified(symbol))
	arm := symbol.Block.Arms[0]
	if l.detached && arm.Mode == ast.Existing && symbol.IsAzure() && (u.Kind == facts.ReadUse || u.Kind == facts.WholeUse || u.Kind == facts.ActionUse) &&
		len(l.deploymentsOf(symbol)) == 0 && !l.file.HasLateID(symbol) && symbol.Decorator("nullIfNotFound") == nil {
		read := l.readByID(u, builder.Select(instance, "id"), symbol.Block.Type.Name)
		if u.Safe && isConditional(symbol) {
			// Safe access tests the declaration's condition.
			return builder.Expr("_0.?id != null ? _1 : null", instance, read)
		}
		return read
	}
	if l.file.SymbolOf(ast.Unwrap(u.Instance)) == symbol && symbol.Block.Container == nil {
		return nil
	}
	if _, asserted := u.Instance.(*ast.NonNull); asserted {
		instance = &ast.NonNull{X: instance}
	}
	return l.graft(u.top, u.Instance, instance)
}

// isBare reports whether a resource is named without parentheses or a variable.
func (l *lowerer) isBare(instance ast.Expr) bool {
	_, enclosed := instance.(*ast.Paren)
	name := model.Find(instance, func(n ast.Node) bool { return l.file.SymbolOf(n) != nil })
	return !enclosed && l.file.SymbolOf(name).Block != nil
}

func isConditional(symbol *model.Symbol) bool {
	container := symbol.Block.Container
	return symbol.Block.MayBeAbsent() || container != nil && isConditional(container.Owner)
}

// readByID returns a use that does not name its resource's entry in the template. ARM reads an entry that a resource
// depends on even if that resource's condition is false.
func (l *lowerer) readByID(u *use, id ast.Expr, resource types.ResourceName) ast.Expr {
	l.refuseLateIndex(u)
	if call, isAction := u.Accessor.(*ast.Call); isAction {
		return l.graft(u.top, call, builder.Az(call.Name.Name, append([]ast.Expr{id}, l.arguments(call, resource)...)...))
	}
	return l.graft(u.top, u.Instance, reference(id, resource))
}

func (l *lowerer) refuseLateIndex(u *use) {
	if u.Index != nil && !l.file.KnownAtStart(u.Index.Key) {
		l.refuse(messages.LateIndex, u.Index.Key, u.Symbols[0].Name)
	}
}

// callByID returns a call that is given a resource's id. Where a generated module stands for the resource, it makes the call.
func (l *lowerer) callByID(u *use) ast.Expr {
	at := l.itemOf(u.Ref)
	var choices []choice
	for _, v := range l.variantsOf(u.Ref) {
		if v.form == generated {
			choices = append(choices, choice{v.isLive(at.safely()), l.read(u, v, at)})
		}
	}
	return choose(choices, l.copyWith(u.top, nil, nil).(ast.Expr))
}

// arguments returns those of a list function, the API version first.
func (l *lowerer) arguments(call *ast.Call, resource types.ResourceName) []ast.Expr {
	if len(call.Args) == 0 {
		return []ast.Expr{builder.Text(resource.Version)}
	}
	return mapped(call.Args, l.copy)
}

func (l *lowerer) loweredUse(u *use) ast.Expr {
	if _, wantsResource := l.file.Expected(u.top).(*types.Resource); wantsResource && u.Kind == facts.WholeUse {
		l.refuse(messages.ArmsAsResourceValue, u.top, u.Symbols[0].Name)
	}
	switch u.Kind {
	case facts.AnchorUse:
		// Only a module's scope comes here: a resource with a lowered anchor is lowered itself.
		return l.placeOf(u.Arm, nil).call()
	case facts.LoopUse:
		return l.wholeLoop(u)
	case facts.IdentityUse:
		if u.Safe {
			return guard(l.exists(u.Ref), l.identity(u.Ref, u.Property), &ast.Null{})
		}
		return l.plainIdentity(u)
	case facts.WholeUse:
		return l.asValue(u, l.exists(u.Ref), l.readOfLive(u))
	}
	return l.readOfLive(u)
}

// asValue gives a whole resource or module what is taken of its identity, and does not read it if that is enough. read
// is null unless exists holds.
func (l *lowerer) asValue(u *use, exists, read ast.Expr) ast.Expr {
	taken := l.file.TakenFrom(u.Instance, false)
	if u.Symbols[0].Kind == model.Module {
		taken.Identity = slices.DeleteFunc(taken.Identity, func(key string) bool { return key != "name" })
	} else if !u.Symbols[0].IsAzure() {
		return read
	}
	identity := builder.Object(mapped(taken.Identity, func(key string) ast.Member { return builder.Property(key, l.identity(u.Ref, key)) })...)
	switch {
	case taken.OnlyIdentity():
		return builder.Sys("any", guard(exists, identity, &ast.Null{}))
	case taken.Names() && u.Symbols[0].IsAzure(): // a module has to keep its type, for its outputs
		return guard(exists, mergedWith(read, identity), &ast.Null{})
	case taken.Eager && u.Symbols[0].IsAzure(): // Bicep takes no lambda over a choice of resources
		return builder.Sys("any", read)
	}
	return read
}

// readOfLive returns a use as it applies to the variant that is live.
func (l *lowerer) readOfLive(u *use) ast.Expr {
	at := l.itemOf(u.Ref)
	tested := item{at.key, len(u.Symbols) > 1} // a twin that is a loop has no items unless its container is selected
	nullable, mayLack := u.Safe || u.Accessor == nil, l.mayBeAbsent(u.Ref)
	choices := mapped(l.variantsOf(u.Ref), func(v *variant) choice {
		if v.block.gate.name != "" && (nullable || v.form == generated && u.Kind != facts.SecretUse) {
			mayLack = true
			return choice{v.isLive(tested), l.read(u, v, at)}
		}
		return choice{v.selected(tested), l.read(u, v, at)}
	})
	switch {
	case !mayLack:
		return choose(choices, nil)
	case nullable:
		return choose(choices, &ast.Null{})
	}
	return choose(choices, failure(builder.Text(annotations.NoLiveArm(u.Symbols[0].QualifiedName()))))
}

// exists returns the test that safe access makes.
func (l *lowerer) exists(r facts.Ref) ast.Expr { return l.anySymbol(r, (*block).existsAt) }

// anySymbol returns the test that one of a ref's symbols passes another.
func (l *lowerer) anySymbol(r facts.Ref, test func(*block, item) ast.Expr) ast.Expr {
	at := l.itemOf(r)
	return either(mapped(r.Symbols, func(symbol *model.Symbol) ast.Expr {
		b := l.blockOf(symbol)
		if len(r.Symbols) > 1 && b.loop != nil {
			return guard(b.hasItems(), test(b, at), &ast.Bool{})
		}
		return test(b, at)
	}))
}

// identity returns the id, name, type or apiVersion of a ref. It cannot fail, even if no arm is live.
func (l *lowerer) identity(r facts.Ref, property string) ast.Expr {
	at := l.itemOf(r)
	if !l.isLowered(r) {
		return builder.Select(at.in(qualified(r.Symbols[0])), property)
	}
	return choose(mapped(r.Symbols, func(symbol *model.Symbol) choice {
		b := l.blockOf(symbol)
		test := b.present(item{})
		if b.loop != nil {
			test = b.hasItems()
		}
		switch property {
		case "type":
			return choice{test, builder.Text(symbol.Block.Type.Name.Type)}
		case "apiVersion":
			return choice{test, builder.Text(symbol.Block.Type.Name.Version)}
		}
		b.liveIsRead = true
		var live ast.Expr = builder.Name(l.liveVariable(b))
		if b.emptied {
			live = builder.Sys("array", live) // so that the reader depends on the whole loop, not on an item that it may lack
		}
		return choice{test, builder.Select(at.in(live), property)}
	}), nil)
}

func (l *lowerer) liveVariable(b *block) string {
	if b.live == "" {
		b.live = l.Fresh(b.stem + "_live")
	}
	return b.live
}

// read returns a use as it applies to one variant.
func (l *lowerer) read(u *use, v *variant, at item) ast.Expr {
	instance := at.of(v.name)
	if v.mayBeDead() && !u.Safe && u.Kind == facts.ReadUse && l.mayAssertLive(v) {
		instance = &ast.NonNull{X: instance}
	}
	switch {
	case v.block.symbol.Kind == model.Module:
		return l.readModule(u, v.arm, instance)
	case u.Kind == facts.SecretUse && v.form != declared:
		instance = at.of(v.handle)
	case v.form == generated && u.Kind == facts.ActionUse:
		return l.graft(u.top, u.Accessor, outputOf(instance, actionOutput(v, l.actionOf(v, u))))
	case v.form == generated:
		instance = outputOf(instance, annotations.ResourceOutput)
	case v.form == addressed,
		(l.detached || v.repeats) && u.Kind != facts.SecretUse && v.arm.Mode == ast.Existing && !v.waits && v.block.symbol.IsAzure():
		return l.readByID(u, v.idAt(at), v.resourceName())
	}
	return l.graft(u.top, u.Instance, instance)
}

// wholeLoop returns the live items of a loop, in order. ARM gives each variant's loop without its dead items.
func (l *lowerer) wholeLoop(u *use) ast.Expr {
	each, before := item{key: l.local("item")}, item{key: l.local("before")}
	loops := mapped(u.Symbols, func(symbol *model.Symbol) ast.Expr {
		b := l.blockOf(symbol)
		value := choose(mapped(b.variants, func(v *variant) choice {
			position := each.key
			if v.mayBeDead() {
				position = builder.Expr("sys.length(sys.filter(sys.range(0, _0), _1 => _2))", each.key, before.key, v.live(before))
			}
			value := builder.Expr("sys.first(sys.skip(_0, _1))!", l.itemsOf(v), position)
			if v.form == generated {
				value = outputOf(value, annotations.ResourceOutput)
			}
			return choice{v.live(each), value}
		}), nil)
		count := builder.Sys("length", l.copy(symbol.Block.Loop.Source))
		if b.selector.name != "" {
			count = builder.Sys("length", builder.Name(b.selector.name))
		}
		items := builder.Expr("sys.range(0, _0)", count)
		if test := b.existsAt(each); test != nil {
			items = builder.Expr("sys.filter(_0, _1 => _2)", items, each.key, test)
		}
		// ARM refuses to list a loop that has no items.
		return builder.Expr("_0 == 0 ? [] : sys.map(_1, _2 => _3)", count, items, each.key, l.withIdentity(b, value, each))
	})
	if len(loops) == 1 {
		return loops[0]
	}
	return builder.Sys("concat", loops...)
}

// withIdentity adds the id, name and type to an item of a loop as a whole. ARM's own record of it has none.
func (l *lowerer) withIdentity(b *block, value ast.Expr, at item) ast.Expr {
	keys := []string{"id", "name"}
	switch {
	case b.symbol.Kind == model.Module && len(b.variants) > 1:
		keys = keys[1:]
	case !b.symbol.IsAzure():
		return value
	}
	b.liveIsRead = true
	members := mapped(keys, func(key string) ast.Member {
		return builder.Property(key, builder.Select(at.of(l.liveVariable(b)), key))
	})
	if b.symbol.IsAzure() {
		members = append(members, builder.Property("type", builder.Text(b.symbol.Block.Type.Name.Type)))
	}
	return mergedWith(value, builder.Object(members...))
}

func mergedWith(read, identity ast.Expr) ast.Expr {
	return builder.Expr("sys.any(sys.shallowMerge([sys.any(_0), _1]))", read, identity)
}

func (b *block) existsAt(at item) ast.Expr {
	if b.gate.name != "" {
		return at.of(b.gate.name)
	}
	return b.present(at)
}

// hasItems tells twins that are loops apart: one has no items unless its container is selected.
func (b *block) hasItems() ast.Expr {
	return builder.Expr("!sys.empty(_0)", builder.Name(b.selector.name))
}

func reference(id ast.Expr, resource types.ResourceName) ast.Expr {
	return builder.Az("reference", id, builder.Text(resource.Version), builder.Text("Full"))
}

func outputOf(module ast.Expr, name string) ast.Expr {
	return builder.Select(builder.Select(module, "outputs"), name)
}
