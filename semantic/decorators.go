package semantic

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// site is a set of things that a decorator can stand on.
type site uint16

const (
	onParam site = 1 << iota
	onVariable
	onResource
	onModule
	onOutput
	onMetadata
	onType // a declared type, or a field of one
	onFunction
	onOther

	onTyped  = onParam | onOutput | onType
	anywhere = onOther<<1 - 1
)

// decoration is one valid use of a decorator.
type decoration struct {
	*decoratorRule
	node   *ast.Decorator
	call   *ast.Call
	target ast.Node      // the declaration or field
	owner  *model.Symbol // the declaration that it lies in
	syntax ast.Type      // the target's type as written, or nil
	t      types.Type    // the target's type, without null
}

func (d decoration) qualified() bool { return d.call.Receiver != nil }

// objectTo reports a decorator that makes no sense where it is. Bicep does not check one that is written as sys.name,
// so real code has such mistakes, and they are only warnings.
func (c *checker) objectTo(d decoration, message *messages.Message, args ...string) {
	c.add(lenient(message.At(d.node.Span(), append([]string{d.name}, args...)...), d.qualified()))
}

type decorations []decoration

func (all decorations) find(name string) *decoration {
	for i := range all {
		if all[i].name == name {
			return &all[i]
		}
	}
	return nil
}

// decorate checks the decorators of a declaration whose type they do not change.
func (c *checker) decorate(decl ast.Decl, where site, t types.Type) {
	c.validateDecorations(c.resolveDecorators(decl, decl.Decorations(), where), nil, t)
}

// decoratedType returns the type of a declaration or field, with what its decorators add.
func (c *checker) decoratedType(target ast.Node, nodes []*ast.Decorator, syntax ast.Type, where site) (types.Type, decorations) {
	t := c.typeExpr(syntax)
	found := c.resolveDecorators(target, nodes, where)
	// A parameter may hold any value of its type, which the deployment checks against a narrower one.
	loose := where == onParam && (len(nodes) > 0 || !types.IsNullable(t))
	if refined := c.refine(types.NonNull(t), found, loose); !types.IsNullable(t) {
		t = refined
	} else if refined != types.NonNull(t) {
		t = types.Nullable(refined)
	}
	c.validateDecorations(found, syntax, t)
	return t, found
}

func (c *checker) resolveDecorators(target ast.Node, nodes []*ast.Decorator, where site) decorations {
	var found decorations
	for _, node := range nodes {
		if rule, call := c.resolveDecorator(node, where); rule != nil && (rule.predicate() != nil || c.checkDecoratorArguments(rule, call)) {
			found = append(found, decoration{decoratorRule: rule, node: node, call: call, target: target, owner: c.current})
			if rule.addition {
				c.NoteAddition(node, model.OurDecorator)
			}
		}
	}
	return found
}

func (c *checker) resolveDecorator(node *ast.Decorator, where site) (*decoratorRule, *ast.Call) {
	call, ok := node.X.(*ast.Call)
	if !ok {
		if name, named := node.X.(*ast.Ident); named && c.SymbolOf(name) != nil || c.expr(node.X) != types.Error {
			c.report(messages.DecoratorNotCalled, node.X)
		}
		return nil, nil
	}
	name := call.Name.Name
	rule := c.decoratorRule(name)
	switch {
	case c.SymbolOf(call) != nil && exportedKind(c.SymbolOf(call)) == model.Function:
		c.report(messages.DecoratorNotCalled, call)
	case c.SymbolOf(call) != nil && rule != nil:
		c.report(messages.ShadowedFunction, call.Name, name, "sys")
	case rule != nil && (call.Receiver == nil || c.builtinNamespace(call.Receiver) == "sys"):
		if rule.sites&where != 0 {
			return rule, call
		}
		// Bicep lets a qualified decorator stand on a field or a function, where it does nothing, and real code has that.
		_, onField := c.Parent(node).(*ast.Field)
		c.add(lenient(misplacedDecorator(where).At(call.Name.Span(), name), call.Receiver != nil && (onField || where >= onFunction)))
	case c.SymbolOf(call) == nil && c.builtinFunction(call) != nil:
		c.report(messages.NotADecorator, call.Name, name)
	case c.expr(call) != types.Error:
		// It is no decorator and no built-in function, and typing it as a call says what it is instead.
		c.report(messages.DecoratorNotCalled, call)
	}
	return nil, nil
}

func misplacedDecorator(where site) *messages.Message {
	return cmp.Or(map[site]*messages.Message{
		onParam: messages.NotForParameters, onVariable: messages.NotForVariables, onResource: messages.NotForResources,
		onModule: messages.NotForModules, onOutput: messages.NotForOutputs, onMetadata: messages.NotForMetadata,
		onType: messages.NotForTypes,
	}[where], messages.NotForThis)
}

func (c *checker) checkDecoratorArguments(rule *decoratorRule, call *ast.Call) bool {
	if len(call.Args) == 1 && len(rule.params) == 1 && rule.params[0] == types.AnyString && !c.damaged(call) {
		if _, literal := ast.Literal(call.Args[0]); literal { // as nearly every description is
			c.expr(call.Args[0])
			c.Expect(call.Args[0], types.AnyString)
			return true
		}
	}
	outer := c.phase
	c.phase = atStart
	valid := c.checkArguments(call, rule.params, rule.optional)
	c.phase = outer
	for i := 0; valid && !rule.computed && i < len(call.Args); i++ {
		c.requireConstant(call.Args[i])
	}
	return valid
}

func (c *checker) validateDecorations(found decorations, syntax ast.Type, t types.Type) {
	c.reportRepeatedDecorators(found)
	for i := range found {
		d := &found[i]
		d.syntax, d.t = syntax, types.NonNull(t)
		if t == types.Error {
			continue
		}
		if d.appliesTo != nil && !slices.ContainsFunc(d.appliesTo, func(want types.Type) bool { return types.Assignable(d.t, want) }) {
			c.objectTo(*d, messages.DecoratorMismatch, types.Name(types.UnionOf(d.appliesTo...)), types.Name(d.t))
		}
		if d.validate != nil && !c.muted {
			c.later(func() { d.validate(c, *d) })
		}
	}
}

// reportRepeatedDecorators only warns where the decorator, or each of its repeats, is written as sys.name.
func (c *checker) reportRepeatedDecorators(found decorations) {
	if len(found) < 2 {
		return
	}
	all, plain := map[string]int{}, map[string]int{}
	for _, d := range found {
		if all[d.name]++; !d.qualified() {
			plain[d.name]++
		}
	}
	for _, d := range found {
		if all[d.name] > 1 {
			c.add(lenient(messages.DuplicateDecorator.At(d.node.Span(), d.name), d.qualified() || plain[d.name] < 2))
		}
	}
}

func (c *checker) refuseDecorators(decl ast.Decl) {
	if all := decl.Decorations(); len(all) > 0 {
		c.report(messages.NothingToDecorate, all[0])
	}
}

// checkDangling reports decorators that no declaration follows.
func (c *checker) checkDangling(decl *ast.BadDecl) {
	if len(decl.Decorators) == 0 || slices.ContainsFunc(decl.Decorators, func(d *ast.Decorator) bool { return c.damaged(d) }) {
		return
	}
	c.resolveDecorators(decl, decl.Decorators, anywhere)
	last := decl.Decorators[len(decl.Decorators)-1]
	var sites site
	if call, ok := last.X.(*ast.Call); ok && c.decoratorRule(call.Name.Name) != nil {
		sites = c.decoratorRule(call.Name.Name).sites
	}
	c.report(cmp.Or(map[site]*messages.Message{
		onParam: messages.DanglingForParameter, onTyped: messages.DanglingForTyped,
		onResource: messages.DanglingForResource, onResource | onModule: messages.DanglingForDeployable,
	}[sites], messages.DanglingDecorator), last)
}

// builtinFunction returns the function of sys or az that a call names, or nil.
func (c *checker) builtinFunction(call *ast.Call) *builtins.Function {
	if call.Receiver != nil {
		return builtins.Lookup(c.builtinNamespace(call.Receiver), call.Name.Name, c.functions)
	}
	return c.lookupFunction(call.Name.Name)
}
