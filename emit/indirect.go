package emit

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// A resource that passes through a ternary, an array, an object or a lambda is what reference() gives. That has no name
// or type, and comes too late for a list function. So the expression is written again with identities in place of the
// resources, or where that cannot be done, the answer is worked out from the id.

// noteWhole remembers which resource or module a value is.
func (b *builder) noteWhole(v *value, p pick) *value {
	if p.symbol.IsAzure() || p.symbol.Kind == model.Module {
		if b.wholes == nil {
			b.wholes = map[*value]pick{}
		}
		b.wholes[v] = p
	}
	return v
}

// indirectProperty reads a key of a value that may be a resource or module. It is nil where plain access is right.
func (f frame) indirectProperty(base *value, x ast.Expr, name string, safe bool) *value {
	if f.wholes == nil || !model.IsIdentity(name) {
		return nil
	}
	t := f.file.TypeOf(x)
	resources, isModule := azureResourcesIn(t), name == "name" && isAll[*types.Module](t)
	if resources == nil && !isModule || name == "apiVersion" || name == "id" && !f.readsNeedlessly(base) {
		return nil
	}
	if v := f.identify(base, name, safe); v != nil {
		return v
	}
	var v *value
	switch {
	case name == "id":
		return nil
	case isModule:
		f.refuseNode(x, messages.NoARMForm, "the name of a module in this place")
	case name == "type" && !slices.ContainsFunc(resources, func(r *types.Resource) bool { return !r.Name.Is(resources[0].Name.Type) }):
		v = f.Str(resources[0].Name.Type)
	case name == "type":
		v = f.typeFromID(f.Member(base, "id"))
	default:
		v = f.nameFromID(f.Member(base, "id"), x, resources)
	}
	if safe || types.IsNullable(t) {
		return f.Call("if", f.Call("equals", base, armexpr.NullValue), armexpr.NullValue, v)
	}
	return v
}

// azureResourcesIn returns the members of a type, if all but null are Azure's resources.
func azureResourcesIn(t types.Type) (resources []*types.Resource) {
	for _, member := range types.Members(types.NonNull(t)) {
		resource, ok := member.(*types.Resource)
		if !ok || resource.Extension != nil {
			return nil
		}
		resources = append(resources, resource)
	}
	return resources
}

// readsNeedlessly reports whether a value reads a resource that may be switched off, even if it then picks another.
func (f frame) readsNeedlessly(v *value) bool {
	if v.IsCall("if") {
		return slices.ContainsFunc(v.Items[1:], f.readsNeedlessly)
	}
	_, isWhole := f.wholes[v]
	return !isWhole && v.Contains(func(part *value) bool {
		p, isWhole := f.wholes[part]
		return isWhole && !p.isWholeLoop() && f.inside(p).condition(p.symbol) != nil
	})
}

func (u *unit) identityPart(p pick, name string) *value {
	switch name {
	case "id":
		return u.id(p)
	case "name":
		return u.name(p)
	case "type":
		return u.Str(typeOf(p.symbol).Type)
	}
	return u.Str(typeOf(p.symbol).Version)
}

// identify returns one part of the identity of the resource that a value gives, without reading it, or nil.
func (f frame) identify(v *value, name string, safe bool) *value {
	if p, isWhole := f.wholes[v]; isWhole && !p.isWholeLoop() {
		return f.guard(p, safe, f.identityPart(p, name))
	}
	if v.Kind == armexpr.Null {
		return v
	}
	if v.Kind == armexpr.Access {
		if loop, isWhole := f.wholes[v.Items[0]]; isWhole && loop.isWholeLoop() {
			item := pick{loop.symbol, v.Items[1]}
			return f.guard(item, safe, f.identityPart(item, name))
		}
	}
	if v.IsCall("if") {
		f.spend()
		then, otherwise := f.identify(v.Items[1], name, safe), f.identify(v.Items[2], name, safe)
		if then == nil || otherwise == nil {
			return nil
		}
		return f.Call("if", v.Items[0], then, otherwise)
	}
	if !f.needsOnlyIdentities(v) {
		return nil
	}
	mayBeNull := safe || v.Contains(func(part *value) bool { return part.IsCall("coalesce") })
	return f.read(f.Substitute(v, func(part *value) *value {
		p, isWhole := f.wholes[part]
		if !isWhole {
			return nil
		}
		identity := f.Object(4)
		for _, key := range [...]string{"id", "name", "type", "apiVersion"} {
			f.add(identity, key, f.identityPart(p, key))
		}
		return f.guard(p, mayBeNull, identity)
	}), name, safe)
}

// needsOnlyIdentities reports whether a value picks among resources that it names itself, by nothing but who they are.
func (b *builder) needsOnlyIdentities(v *value) bool {
	bound := map[string]bool{}
	found := false
	return !v.Contains(func(part *value) bool {
		if part.IsCall("lambda") {
			for _, name := range part.Items[:len(part.Items)-1] {
				bound[name.Text] = true
			}
		}
		p, isWhole := b.wholes[part]
		found = found || isWhole
		return b.deepReads[part] || isWhole && p.isWholeLoop() || part.IsCall("lambdaVariables") && !bound[part.Items[0].Text] ||
			!isWhole && part.IsRead() && part.Items[len(part.Items)-1].Text == "full"
	}) && found
}

// noteDeepRead remembers an access that may take more than the identity from a resource that has become a value.
func (f frame) noteDeepRead(v *value, x ast.Expr, name string) *value {
	if t := f.file.TypeOf(x); f.wholes != nil && !model.IsIdentity(name) && (t == types.Any || isAll[*types.Resource](t) || isAll[*types.Module](t)) {
		if f.deepReads == nil {
			f.deepReads = map[*value]bool{}
		}
		f.deepReads[v] = true
	}
	return v
}

// nameFromID returns the name that a resource's body gives it: with those of its parents, unless it has a parent.
func (f frame) nameFromID(id *value, x ast.Expr, resources []*types.Resource) *value {
	name := f.lastSegment(id)
	for _, p := range f.candidates(x) {
		depth := typeOf(p.symbol).Depth()
		if depth == 1 || armOf(p.symbol).Parent != nil || !isOneOf(p.symbol, resources) {
			continue
		}
		if !p.isWholeLoop() {
			name = f.Call("if", f.Call("equals", id, f.id(p)), f.name(p), name)
			continue
		}
		index, segments, full := f.Str("$index"), f.Call("split", id, f.Str("/")), f.Array(depth)
		for i := depth; i > 0; i-- {
			f.Push(full, f.Index(segments, f.Call("sub", f.Call("length", segments), f.Int(int64(2*i-1)))))
		}
		indexes := f.Call("range", f.Int(0), f.Call("length", f.top().Value(p.symbol.Loop().Source)))
		ids := f.Call("map", indexes, f.Call("lambda", index, f.id(pick{p.symbol, f.Call("lambdaVariables", index)})))
		name = f.Call("if", f.Call("contains", ids, id), f.Call("join", full, f.Str("/")), name)
	}
	return name
}

// typeFromID tells apart resources of several types by the segments that follow the last provider in the id.
func (f frame) typeFromID(id *value) *value {
	segment, index := f.Str("$segment"), f.Str("$index")
	position := f.Call("lambdaVariables", index)
	isType := f.Call("or", f.Call("equals", position, f.Int(0)), f.Call("equals", f.Call("mod", position, f.Int(2)), f.Int(1)))
	segments := f.Call("split", f.Call("last", f.Call("split", id, f.Str("/providers/"))), f.Str("/"))
	return f.Call("join", f.Call("filter", segments, f.Call("lambda", segment, index, isType)), f.Str("/"))
}

func isOneOf(symbol *model.Symbol, resources []*types.Resource) bool {
	return slices.ContainsFunc(resources, func(r *types.Resource) bool { return r.Name.Is(typeOf(symbol).Type) })
}

// candidates returns the resources that may flow into an expression. An item that cannot be told is its whole loop.
func (f frame) candidates(x ast.Expr) (found []pick) {
	seen := map[*model.Symbol]bool{}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		name, isExpr := n.(ast.Expr)
		if !isExpr || f.file.Named(name) == nil {
			return true
		}
		symbol := f.file.Named(name)
		if use, isUse := f.facts.UseAt(name); isUse {
			if p := (pick{symbol: use.Symbols[0]}); p.symbol.IsAzure() && (use.Kind == facts.WholeUse || use.Kind == facts.LoopUse) {
				if use.Index != nil && f.canHoist(use.Index.Key) {
					p.index = f.itemIndex(p.symbol, use.Index)
				}
				if !slices.Contains(found, p) {
					found = append(found, p)
				}
			}
			return false
		}
		if seen[symbol] {
			return false
		}
		seen[symbol] = true
		switch symbol.Kind {
		case model.Variable:
			ast.Inspect(symbol.Value(), visit)
		case model.LoopItem:
			ast.Inspect(symbol.Decl.(*ast.For).Source, visit)
		case model.LambdaParam:
			if call, isCall := f.file.Parent(f.file.Wrapped(symbol.Decl.(ast.Expr))).(*ast.Call); isCall {
				for _, arg := range call.Args {
					if _, isLambda := ast.Unwrap(arg).(*ast.Lambda); !isLambda {
						ast.Inspect(arg, visit)
					}
				}
			}
		}
		return false
	}
	ast.Inspect(x, visit)
	return found
}

// indirectCall translates a function of a resource that has become a value.
func (f frame) indirectCall(x *ast.Call, receiver *value) *value {
	resources := azureResourcesIn(f.file.TypeOf(x.Receiver))
	if resources == nil {
		f.refuseNode(x, messages.NoARMForm, "a call of "+x.Name.Name+"() on this value")
	}
	if p, isWhole := f.wholes[receiver]; isWhole {
		return f.callOn(x, operand{pick: p})
	}
	isSecret := x.Name.Name == "getSecret"
	if receiver.IsCall("if") && !receiver.Items[0].Contains((*value).IsRead) && receiver.Items[1].Kind != armexpr.Null && receiver.Items[2].Kind != armexpr.Null {
		f.spend()
		choice := f.Call("if", receiver.Items[0], f.indirectCall(x, receiver.Items[1]), f.indirectCall(x, receiver.Items[2]))
		choice.Ternary = isSecret
		return choice
	}
	id := f.identify(receiver, "id", false)
	// ARM works out what a call reads before any lambda runs, and so takes none there.
	if id != nil && !id.Contains(func(v *value) bool { return v.IsRead() || v.IsCall("lambdaVariables") }) {
		return f.callOn(x, operand{plain: id, given: &byID{name: resources[0].Name}})
	}
	if id == nil {
		id = f.Member(receiver, "id")
	}
	// Each resource that it may be is asked, and the id picks the answer.
	answer := armexpr.NullValue
	for _, p := range slices.Backward(f.candidates(x.Receiver)) {
		if !isOneOf(p.symbol, resources) {
			continue
		}
		if p.isWholeLoop() || isSecret {
			f.refuseNode(x.Name, messages.CallOnResourceValue, x.Name.Name)
		}
		answer = f.Call("if", f.Call("equals", id, f.id(p)), f.guard(p, true, f.callOn(x, operand{pick: p})), answer)
	}
	if answer.Kind == armexpr.Null {
		f.refuseNode(x.Name, messages.CallOnResourceValue, x.Name.Name)
	}
	return answer
}
