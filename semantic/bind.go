package semantic

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// binder gives each name in use its symbol, and each node its parent. It reports no unknown name: typing does, which
// knows whether a value, a type or a function was wanted.
type binder struct {
	*checker
	parent     ast.Node
	place      model.Place     // of the parent
	locals     []*model.Symbol // innermost last
	containers []container     // the bodies that it is in, innermost last
	inFunction bool
	// mayRecur is set in a part of an object or array type, where naming the enclosing type is no cycle.
	mayRecur bool
	visit    func(ast.Node)

	spareUses  spare[ast.Node]
	spareReads spare[*model.Symbol]
}

// spare is room for the starts of many lists, of which few grow long.
type spare[T any] []T

func (s *spare[T]) add(list []T, item T) []T {
	const each, lists = 2, 32
	if list == nil {
		if len(*s) == 0 {
			*s = make([]T, each*lists)
		}
		list, *s = (*s)[:0:each], (*s)[each:]
	}
	return append(list, item)
}

// container is the body of a resource. Its nested resources hide the locals that were in scope where it starts.
type container struct {
	*model.Arm
	locals int
}

func (c *checker) bind() {
	b := &binder{checker: c}
	b.visit = b.node
	for _, decl := range c.Tree.Decls {
		c.current = c.SymbolOf(decl)
		b.node(decl)
	}
	c.current = nil
}

func (b *binder) node(node ast.Node) {
	place := b.Add(node, b.place)
	if name, ok := node.(*ast.Ident); ok {
		if b.isReference(name, b.parent) {
			b.refer(name, b.lookup(name.Name))
		}
		return
	}
	outer, outerPlace := b.parent, b.place
	b.parent, b.place = node, place
	switch n := node.(type) {
	case *ast.TypeName:
		b.refer(n, b.lookup(n.Name))
	case *ast.Field, *ast.ArrayType:
		b.children(n, true)
	case *ast.TypeValues, *ast.TypeItems:
		b.children(n, false)
	case *ast.Select:
		b.member(n, n.X, n.Name.Name)
	case *ast.TypeSelect:
		b.member(n, n.X, n.Name.Name)
	case *ast.Index:
		name, _ := ast.Literal(n.Key)
		b.member(n, n.X, name)
	case *ast.TypeIndex:
		name, _ := ast.Literal(n.Key)
		b.member(n, n.X, name)
	case *ast.Nested:
		ast.Children(n, b.visit)
		b.refer(n, b.nestedIn(b.SymbolOf(n.X), n.Name.Name))
	case *ast.Call:
		if n.Receiver != nil {
			b.member(n, n.Receiver, n.Name.Name)
			break
		}
		b.refer(n, b.lookup(n.Name.Name))
		ast.Children(n, b.visit)
	case *ast.GenericType:
		if n.X == nil {
			b.refer(n, b.lookup(n.Name.Name))
		}
		ast.Children(n, b.visit)
	case *ast.For:
		b.loop(n)
	case *ast.Lambda:
		b.lambda(n)
	case *ast.Func:
		b.function(n)
	case *ast.Resource:
		b.resource(n)
	case *ast.Object:
		b.object(n)
	default:
		ast.Children(n, b.visit)
	}
	b.parent, b.place = outer, outerPlace
}

// isReference tells a name in use from one that is declared, or that names a property or a function.
func (b *binder) isReference(name *ast.Ident, parent ast.Node) bool {
	switch p := parent.(type) {
	case *ast.Property:
		return p.Key != ast.Expr(name)
	case *ast.Select:
		return p.Name != name
	case *ast.Call:
		return p.Name != name
	case *ast.Nested:
		return p.Name != name
	case *ast.Param, *ast.Var, *ast.Output, *ast.Metadata, *ast.Assert, *ast.Assignment, *ast.Func:
		return b.SymbolOf(p).At != name.Span()
	case *ast.Field, *ast.FuncParam, *ast.TypeSelect, *ast.GenericType, *ast.ImportItem, *ast.TypeDecl, *ast.Resource,
		*ast.Module, *ast.Test, *ast.Import, *ast.Extension, *ast.ExtensionConfig:
		return false
	}
	return true
}

func (b *binder) children(n ast.Node, mayRecur bool) {
	outer := b.mayRecur
	b.mayRecur = mayRecur
	ast.Children(n, b.visit)
	b.mayRecur = outer
}

// member binds an access, which names a symbol if it picks an export from a wildcard import.
func (b *binder) member(access, base ast.Node, name string) {
	b.children(access, false)
	if namespace := b.SymbolOf(base); namespace != nil && namespace.Kind == model.Wildcard {
		b.refer(access, b.exportOf(namespace, name))
	}
}

func (b *binder) lookup(name string) *model.Symbol {
	if name == "" {
		return nil
	}
	if local := b.lookupLocal(name); local != nil {
		return local
	}
	if name == "this" {
		for _, arm := range slices.Backward(b.containers) {
			if arm.Mode != ast.Existing {
				return b.memberOf(arm.Owner, name, model.This)
			}
		}
	}
	if global := b.globals[name]; global != nil && (!b.inFunction || visibleInFunctions(global)) {
		return global
	}
	return b.implicitNamespace(name)
}

// lookupLocal returns the innermost local or nested resource of a name, or nil.
func (b *binder) lookupLocal(name string) *model.Symbol {
	at := len(b.locals) - 1
	for at >= 0 && b.locals[at].Name != name {
		at--
	}
	for _, body := range slices.Backward(b.containers) {
		if at >= body.locals {
			break
		}
		if child := b.childOf(body.Arm, name); child != nil {
			return child
		}
	}
	if at < 0 {
		return nil
	}
	return b.locals[at]
}

func visibleInFunctions(symbol *model.Symbol) bool {
	switch symbol.Kind {
	case model.Variable, model.Function, model.Wildcard, model.Resource, model.Namespace:
		return true
	case model.Imported:
		return symbol.Export == nil || symbol.Export.Kind != model.TypeAlias
	}
	return false
}

// memberOf returns the symbol that has no declaration of its own, but belongs to another under a name.
func (c *checker) memberOf(owner *model.Symbol, name string, kind model.SymbolKind) *model.Symbol {
	return remember(&c.state(owner).members, name, func() *model.Symbol { return c.newSymbol(kind, name, owner.Decl, owner.At) })
}

// nestedIn returns what resource::name names, or nil.
func (c *checker) nestedIn(resource *model.Symbol, name string) *model.Symbol {
	for _, arm := range armsOfTwins(resource) {
		if child := c.childOf(arm, name); child != nil && name != "" {
			return child
		}
	}
	return nil
}

// childOf returns the resource of this name that is nested in an arm, or nil.
func (c *checker) childOf(arm *model.Arm, name string) *model.Symbol {
	if len(arm.Children) == 0 {
		return nil
	}
	return remember(&c.nestedByName, arm, func() map[string]*model.Symbol {
		return byName(arm.Children, func(child *model.Symbol) string { return child.Name })
	})[name]
}

// armsOfTwins returns the bodies that a::b looks into: each arm of a, and of its twins.
func armsOfTwins(resource *model.Symbol) []*model.Arm {
	if resource == nil || resource.Kind != model.Resource {
		return nil
	}
	var arms []*model.Arm
	for _, twin := range twinsOf(resource) {
		arms = append(arms, twin.Block.Arms...)
	}
	return arms
}

func twinsOf(resource *model.Symbol) []*model.Symbol {
	if resource.Block.Twins != nil {
		return resource.Block.Twins
	}
	return []*model.Symbol{resource}
}

func (b *binder) refer(use ast.Node, symbol *model.Symbol) {
	if symbol == nil {
		return
	}
	b.fact(use).Symbol = symbol
	symbol.Uses = b.spareUses.add(symbol.Uses, use)
	if b.current == nil || isLocal(symbol) || symbol.Kind == model.Namespace {
		return
	}
	state, reader := b.state(symbol), b.state(b.current)
	// A nested resource interrupts its container, so for that the last reader alone does not tell.
	interrupted := b.current.Kind == model.Resource && state.lastRead != nil && state.lastRead.Number > b.current.Number
	if state.lastRead != b.current && (!interrupted || !slices.Contains(b.current.Reads, symbol)) {
		b.current.Reads = b.spareReads.add(b.current.Reads, symbol)
	}
	state.lastRead = b.current
	if _, throughContainer := use.(*ast.Nested); throughContainer {
		reader.needs = append(reader.needs, twinsOf(symbol)...)
	} else if !b.mayRecur {
		reader.needs = b.spareReads.add(reader.needs, symbol)
	}
}

func isLocal(symbol *model.Symbol) bool {
	return symbol.Kind >= model.LoopItem || symbol.Kind == model.This
}

func (b *binder) declareLocal(kind model.SymbolKind, decl ast.Node, name *ast.Ident) {
	local := b.newSymbol(kind, name.Name, decl, name.Span())
	b.fact(name).Symbol = local
	b.locals = append(b.locals, local)
}

// within binds a body that sees the locals declared since there were only outer of them.
func (b *binder) within(outer int, body ast.Node) {
	b.reportClashes(b.locals[outer:])
	b.node(body)
	b.locals = b.locals[:outer]
}

func (b *binder) loop(loop *ast.For) {
	b.node(loop.Source)
	outer := len(b.locals)
	b.Add(loop.Item, b.place)
	b.declareLocal(model.LoopItem, loop, loop.Item)
	if loop.Index != nil {
		b.Add(loop.Index, b.place)
		b.declareLocal(model.LoopIndex, loop, loop.Index)
	}
	b.within(outer, loop.Body)
}

func (b *binder) lambda(lambda *ast.Lambda) {
	outer := len(b.locals)
	for _, param := range lambda.Params {
		b.Add(param, b.place)
		b.declareLocal(model.LambdaParam, lambda, param)
	}
	b.within(outer, lambda.Body)
}

func (b *binder) function(function *ast.Func) {
	ast.Children(function, func(part ast.Node) {
		if part != ast.Node(function.Body) {
			b.node(part)
		}
	})
	for _, param := range function.Params {
		b.declareLocal(model.FuncParam, param, param.Name)
		b.fact(param).Symbol = b.SymbolOf(param.Name)
	}
	b.inFunction = true
	b.within(0, function.Body)
	b.inFunction = false
}

func (b *binder) resource(decl *ast.Resource) {
	outer := b.current
	// A resource in an object that is no resource's body has no symbol, and the parser has refused it.
	if symbol := b.SymbolOf(decl); symbol != nil {
		b.current = symbol
		if container := symbol.Block.Container; container != nil {
			b.state(symbol).needs = append(b.state(symbol).needs, container.Owner)
		}
	}
	ast.Children(decl, b.visit)
	b.current = outer
}

// object brings the nested resources of a resource's body into scope.
func (b *binder) object(object *ast.Object) {
	containers := len(b.containers)
	if b.current != nil && b.current.Kind == model.Resource {
		for _, arm := range b.current.Block.Arms {
			if arm.Body == object && !arm.CallsModule() {
				b.containers = append(b.containers, container{arm, len(b.locals)})
			}
		}
	}
	ast.Children(object, b.visit)
	b.containers = b.containers[:containers]
}
