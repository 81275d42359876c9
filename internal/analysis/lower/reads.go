package lower

import (
	"cmp"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// maxRead is far above ARM's limit on an expression. It stops reads within reads from multiplying without end.
const maxRead = 1 << 20

// rewrite returns the text for a node that changes.
func (l *lowerer) rewrite(node ast.Node) (string, bool) {
	if u := l.uses[node]; u != nil {
		if !l.isLowered(u.ref) {
			return l.plainUse(u)
		}
		text := l.loweredUse(u)
		if len(text) > maxRead {
			l.refuse(messages.ReadTooLarge, node)
			return "null", true
		}
		if !l.standsAlone(node) {
			text = operand(text)
		}
		return text, true
	}
	switch n := node.(type) {
	case *ast.Ident:
		symbol := l.file.SymbolOf(n)
		if symbol != nil && l.detached {
			l.detach(symbol)
		}
		name, renamed := l.renamed[symbol]
		return name, renamed
	case *ast.Call:
		if name, known := l.file.Calls[n].Value.(ojson.String); known && l.flagsOf(n).Has(builtins.IgnoresArgumentValue) && l.namesMoved(n) {
			return types.Quote(string(name)), true
		}
		if u := l.byID[n]; u != nil && l.isLowered(u.ref) {
			return l.callByID(u), true
		}
	case *ast.Decorator:
		if call, ok := n.X.(*ast.Call); ok && call.Name.Name == "stable" {
			return "", true
		}
	case *ast.Object:
		if owner := l.ownerOf(n); owner != nil {
			text, replaced := l.plainBody(owner.Block.Arms[0])
			if demand := l.demand[owner]; demand != "" && !owner.Block.MayBeAbsent() {
				if !replaced {
					text = l.splice(n, n.Span().Start, l.rewrite)
				}
				return "if (" + demand + ") " + text, true
			}
			return text, replaced
		}
	case *ast.Paren:
		if arm, isCondition := l.file.Parent(n).(*ast.Arm); isCondition {
			if owner := l.ownerOf(arm.Body); l.demand[owner] != "" && l.blockOf(owner) == nil {
				return "(" + guard(l.demand[owner], l.splice(n, n.Span().Start, l.rewrite), "false") + ")", true
			}
		}
	}
	return "", false
}

// namesMoved reports whether the argument of nameof names something that may get another name or place.
func (l *lowerer) namesMoved(call *ast.Call) bool {
	return contains(call, func(n ast.Node) bool {
		name, ok := n.(*ast.Ident)
		return ok && (l.renamed[l.file.SymbolOf(n)] != "" || len(l.resolve(name).symbols) > 0)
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

// standsAlone reports whether a ternary can take a node's place without parentheses, which getSecret does not allow.
func (l *lowerer) standsAlone(n ast.Node) bool {
	switch parent := l.file.Parent(n).(type) {
	case *ast.Property, *ast.Var, *ast.Output, *ast.Array, *ast.String, *ast.Paren, *ast.Lambda:
		return true
	case *ast.Call:
		return parent.Receiver != n
	case *ast.For:
		return parent.Body == n
	case *ast.Ternary:
		return l.uses[n].kind == secretUse
	}
	return false
}

func (l *lowerer) indexText(r ref) string {
	switch {
	case r.index == nil:
		return ""
	case r.index.FromEnd:
		return l.sys("length", l.text(r.symbols[0].Block.Loop.Source)) + " - (" + l.text(r.index.Key) + ")"
	}
	return l.text(r.index.Key)
}

// tail returns the accesses of a use from an offset on.
func (l *lowerer) tail(u *use, from int32) string { return l.splice(u.top, from, l.rewrite) }

// plainUse rewrites a use of what stays as it is, where that is needed.
func (l *lowerer) plainUse(u *use) (string, bool) {
	symbol := u.symbols[0]
	// A nested resource is named in full, since its reader may have left the container.
	if !l.detached && symbol.Block.Container == nil || u.kind == aliasUse {
		return "", false
	}
	instance := symbol.QualifiedName() + subscript(l.indexText(u.ref))
	arm := symbol.Block.Arms[0]
	if l.detached && arm.Mode == ast.Existing && symbol.IsAzure() && (u.kind == readUse || u.kind == wholeUse || u.kind == actionUse) &&
		len(l.deploymentsOf(symbol)) == 0 && !l.hasLateIdentity(symbol) && symbol.Decorator("nullIfNotFound") == nil {
		id, _ := l.detachedID(arm)
		text := l.readByID(u, cmp.Or(id, instance+".id"), symbol.Block.Type.Name)
		if u.safe && isConditional(symbol) {
			// Safe access tests the declaration's condition.
			text = "(" + guard(instance+".?id != null", text, "null") + ")"
		}
		return text, true
	}
	if l.file.SymbolOf(ast.Unwrap(u.instance)) == symbol && symbol.Block.Container == nil {
		return "", false
	}
	if _, asserted := u.instance.(*ast.NonNull); asserted {
		instance += "!"
	}
	return instance + l.tail(u, u.instance.Span().End), true
}

func isConditional(symbol *model.Symbol) bool {
	container := symbol.Block.Container
	return symbol.Block.MayBeAbsent() || container != nil && isConditional(container.Owner)
}

// readByID returns a use that does not name its resource's entry in the template. ARM reads an entry that a resource
// depends on even if that resource's condition is false.
func (l *lowerer) readByID(u *use, id string, resource types.ResourceName) string {
	call, isAction := u.accessor.(*ast.Call)
	if !isAction {
		return l.az("reference", id, types.Quote(resource.Version), "'Full'") + l.tail(u, u.instance.Span().End)
	}
	return l.az(call.Name.Name, append([]string{id}, l.arguments(call, resource)...)...) + l.tail(u, call.Span().End)
}

// callByID returns a call that is given a resource's id. Where a generated module stands for the resource, it makes the call.
func (l *lowerer) callByID(u *use) string {
	index := l.indexText(u.ref)
	var choices []choice
	for _, v := range l.variantsOf(u.ref) {
		if v.form != generated {
			continue
		}
		test := v.selected(safely(index))
		if gate := v.block.gate.name; gate != "" {
			test = both(test, gate+subscript(safely(index))+" == true")
		}
		choices = append(choices, choice{test, l.read(u, v, index)})
	}
	return operand(choose(choices, l.splice(u.top, u.top.Span().Start, l.rewrite)))
}

// arguments returns those of a list function, the API version first.
func (l *lowerer) arguments(call *ast.Call, resource types.ResourceName) []string {
	args := []string{types.Quote(resource.Version)}
	for i, arg := range call.Args {
		args = append(args[:i], l.text(arg))
	}
	return args
}

func (l *lowerer) loweredUse(u *use) string {
	if _, wantsResource := l.file.Expected(u.top).(*types.Resource); wantsResource && u.kind == wholeUse {
		l.refuse(messages.ArmsAsResourceValue, u.top, u.symbols[0].Name)
	}
	switch u.kind {
	case anchorUse:
		// Only a module's scope comes here: a resource with a lowered anchor is lowered itself.
		return l.scopeCall(l.placeOf(l.ownerOf(l.file.Parent(l.file.Parent(u.top))).Block.Arms[0], ""))
	case loopUse:
		return l.wholeLoop(u)
	case identityUse:
		if u.safe {
			return guard(l.exists(u.ref), l.identity(u.ref, u.property), "null")
		}
		return l.identity(u.ref, u.property)
	}
	index, variants := l.indexText(u.ref), l.variantsOf(u.ref)
	nullable := u.safe || u.accessor == nil
	mayLack := l.mayBeAbsent(u.ref)
	choices := make([]choice, len(variants))
	for i, v := range variants {
		at := index
		if len(u.symbols) > 1 && index != "" {
			at = "?" + index // a twin that is a loop has no items unless its container is selected
		}
		choices[i] = choice{v.selected(at), l.read(u, v, index)}
		if v.block.gate.name != "" && (nullable || v.form == generated && u.kind != secretUse) {
			choices[i].test, mayLack = both(v.selected(at), v.block.gate.name+subscript(at)+" == true"), true
		}
	}
	switch {
	case !mayLack:
		return choose(choices, "")
	case nullable:
		return choose(choices, "null")
	}
	return choose(choices, l.failure(types.Quote(u.symbols[0].QualifiedName()+" is read, but none of its arms is live")))
}

// exists returns the test that safe access makes.
func (l *lowerer) exists(r ref) string {
	index := l.indexText(r)
	tests := make([]string, len(r.symbols))
	for i, symbol := range r.symbols {
		b := l.blockOf(symbol)
		if tests[i] = l.existsAt(b, index); len(r.symbols) > 1 && b.header != "" {
			tests[i] = "(" + guard("!"+l.sys("empty", b.selector.name), tests[i], "false") + ")"
		}
	}
	return either(tests)
}

// identity returns the id, name, type or apiVersion of a ref. It cannot fail, even if no arm is live.
func (l *lowerer) identity(r ref, property string) string {
	index := l.indexText(r)
	if !l.isLowered(r) {
		return r.symbols[0].QualifiedName() + subscript(index) + "." + property
	}
	choices := make([]choice, len(r.symbols))
	for i, symbol := range r.symbols {
		b := l.blockOf(symbol)
		// A twin that is a loop has no items unless its container is selected.
		if choices[i].test = b.present(""); b.header != "" {
			choices[i].test = "!" + l.sys("empty", b.selector.name)
		}
		switch property {
		case "type":
			choices[i].value = types.Quote(symbol.Block.Type.Name.Type)
		case "apiVersion":
			choices[i].value = types.Quote(symbol.Block.Type.Name.Version)
		default:
			b.liveIsRead = true
			live := l.liveVariable(b)
			if b.emptied {
				live = l.sys("array", live) // so that the reader depends on the whole loop, not on an item that it may lack
			}
			choices[i].value = live + subscript(index) + "." + property
		}
	}
	return choose(choices, "")
}

func (l *lowerer) liveVariable(b *block) string {
	if b.live == "" {
		b.live = l.fresh(b.stem + "_live")
	}
	return b.live
}

// read returns a use as it applies to one variant.
func (l *lowerer) read(u *use, v *variant, index string) string {
	instance, accesses := v.name+subscript(index), l.tail(u, u.instance.Span().End)
	if v.live("") != "" && !u.safe && u.kind == readUse {
		instance += "!"
	}
	switch {
	case u.kind == secretUse && v.form != declared:
		return v.handle + subscript(index) + accesses
	case v.form == generated && u.kind == actionUse:
		return instance + ".outputs." + actionOutput(v, l.actionOf(v, u)) + l.tail(u, u.accessor.Span().End)
	case v.form == generated:
		return instance + ".outputs." + annotations.ResourceOutput + accesses
	case v.form == addressed:
		return l.readByID(u, v.idAt(index), v.resourceName())
	case (l.detached || v.repeats) && u.kind != secretUse && v.arm.Mode == ast.Existing && !v.waits && v.block.symbol.IsAzure():
		id, _ := l.detachedID(v.arm)
		return l.readByID(u, cmp.Or(id, v.idAt(index)), v.resourceName())
	}
	return instance + accesses
}

func actionOutput(v *variant, i int) string {
	return v.actions[i].accessor.(*ast.Call).Name.Name + strconv.Itoa(i+1)
}

// wholeLoop returns the live items of a loop, in order. ARM gives each variant's loop without its dead items.
func (l *lowerer) wholeLoop(u *use) string {
	item, before := l.local("item"), l.local("before")
	var loops []string
	for _, symbol := range u.symbols {
		b := l.blockOf(symbol)
		var choices []choice
		for _, v := range b.variants {
			position := item
			if v.live(before) != "" {
				position = l.sys("length", l.sys("filter", l.sys("range", "0", item), before+" => "+v.live(before)))
			}
			value := l.sys("first", l.sys("skip", v.name, position)) + "!"
			if v.form == generated {
				value += ".outputs." + annotations.ResourceOutput
			}
			choices = append(choices, choice{v.live(item), value})
		}
		count := l.sys("length", l.text(symbol.Block.Loop.Source))
		if b.selector.name != "" {
			count = l.sys("length", b.selector.name)
		}
		items := l.sys("range", "0", count)
		if test := l.existsAt(b, item); test != "" {
			items = l.sys("filter", items, item+" => "+test)
		}
		// ARM refuses to list a loop that has no items.
		loops = append(loops, guard(count+" == 0", "[]", l.sys("map", items, item+" => "+choose(choices, ""))))
	}
	if len(loops) == 1 {
		return loops[0]
	}
	return l.sys("concat", loops...)
}

func (l *lowerer) existsAt(b *block, index string) string {
	if b.gate.name != "" {
		return b.gate.name + subscript(index)
	}
	return b.present(index)
}
