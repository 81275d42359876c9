package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// caller moves list functions and getSecret from a resource that has become a value to the resources that it may be.
//
// ARM makes such calls before it runs any lambda, and skips one only under a condition that is known at the start. So
// the id of the value picks among the calls. If that id is known at the start (projection.go), one call is made; if
// not, all are, and those on a loop by way of a generated module, since only copy can repeat a call.
type caller struct {
	*rewriter
	projections map[*model.Symbol]projection
	lists       map[*model.Symbol]string // the variable with the identities of a loop's items
	answers     map[string]string        // the module for each call on a loop
}

func spreadCalls(file *facts.File) *staged {
	r := rewriterOf(file, model.CallOnValue, model.MixedResources)
	if r == nil {
		return nil
	}
	c := &caller{rewriter: r}
	c.change = func(node ast.Node) (ast.Node, bool) {
		call, isCall := node.(*ast.Call)
		switch {
		case file.Additions[node] == model.CallOnValue:
			return c.spread(call, call.Receiver), true
		case isCall && c.takesMixed(call):
			plain := *builder.MapChildren(call, func(child ast.Node) ast.Node { return builder.Rewrite(child, c.visit) })
			plain.Args = slices.Concat([]ast.Expr{builder.Sys("any", plain.Args[0])}, plain.Args[1:])
			return &plain, true
		}
		return nil, false
	}
	return c.all()
}

// takesMixed reports whether a call runs a lambda over several resources, which Bicep takes only if they are untyped.
func (c *caller) takesMixed(call *ast.Call) bool {
	return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return c.file.Additions[ast.Unwrap(arg)] == model.MixedResources })
}

// spread returns a call as it is made on x.
func (c *caller) spread(call *ast.Call, x ast.Expr) ast.Expr {
	if ref := c.file.RefOf(x); len(ref.Symbols) > 0 {
		return c.callOn(call, c.instanceOf(ref))
	}
	switch value := c.file.Resolve(x).(type) {
	case *ast.Null:
		return failure(builder.Text(call.Name.Name + "() is called on null"))
	case *ast.Ternary:
		// A variable is written out once at most, so that a chain of them cannot multiply.
		if c.file.KnownAtStart(value.Cond) && (c.file.SymbolOf(ast.Unwrap(x)) == nil || x == call.Receiver) || c.isSecret(call) && ast.Unwrap(x) == ast.Expr(value) {
			return &ast.Ternary{Cond: c.rewrite(value.Cond), Then: c.spread(call, value.Then), Else: c.spread(call, value.Else)}
		}
	}
	return c.byID(call, x)
}

func (c *caller) isSecret(call *ast.Call) bool {
	return c.file.FlagsOf(call).Has(builtins.SecureParamOnly)
}

// instanceOf returns the plainest way to name a resource.
func (c *caller) instanceOf(ref facts.Ref) ast.Expr {
	if ref.Index == nil {
		return qualified(ref.Symbols[0])
	}
	return &ast.Index{X: qualified(ref.Symbols[0]), Key: c.rewrite(ref.Index.Key), FromEnd: ref.Index.FromEnd}
}

func (c *caller) callOn(call *ast.Call, resource ast.Expr) ast.Expr {
	return &ast.Call{Receiver: &ast.NonNull{X: resource}, Name: builder.Name(call.Name.Name), Args: mapped(call.Args, c.rewrite)}
}

// byID returns a choice among the calls on all that x may be.
func (c *caller) byID(call *ast.Call, x ast.Expr) ast.Expr {
	candidates, projected := c.candidates(x), c.project(x)
	isEarly := projected.value != nil && !projected.late && c.file.FreeLocal(x, isLambdaParam) == nil
	if projected.value == nil {
		projected.value = c.rewrite(x)
	}
	id := builder.Select(builder.Sys("any", projected.value), "id")
	var choices []choice
	for _, ref := range candidates {
		var one choice
		switch symbol := ref.Symbols[0]; {
		case !symbol.IsAzure() && symbol.Kind != model.Param || ref.IsLoop() && c.file.HasLateID(symbol):
		case ref.IsLoop():
			one = c.onLoop(call, symbol, id, isEarly)
		default:
			one = c.onOne(call, ref, id, isEarly)
		}
		choices = append(choices, one)
	}
	if len(choices) == 0 || slices.Contains(choices, choice{}) {
		c.refuse(messages.CallOnResourceValue, call.Name, call.Name.Name)
		return &ast.Null{}
	}
	if c.file.TypeOf(x) == types.Any {
		return choose(choices, failure(builder.Text(call.Name.Name+"() is called on a value that is no resource")))
	}
	return choose(choices, nil)
}

func isLambdaParam(local *model.Symbol) bool { return local.Kind == model.LambdaParam }

func (c *caller) onOne(call *ast.Call, ref facts.Ref, id ast.Expr, isEarly bool) choice {
	instance := c.instanceOf(ref)
	exists, answer := c.exists(ref, instance), c.callOn(call, instance)
	if !isEarly && !c.isSecret(call) {
		answer = guard(exists, answer, &ast.Null{})
	}
	return choice{allInTurn([]ast.Expr{exists, builder.Expr("_0 == _1.id", id, instance)}), answer}
}

func (c *caller) onLoop(call *ast.Call, loop *model.Symbol, id ast.Expr, isEarly bool) choice {
	each := c.local("identity")
	ids := builder.Expr("sys.map(_0, _1 => _1.?id ?? '')", c.identities(loop), each)
	position, isAmong := builder.Sys("indexOf", ids, id), builder.Sys("contains", ids, id)
	switch {
	case isEarly:
		return choice{isAmong, c.callOn(call, item{key: builder.Sys("max", builder.Int(0), position)}.in(qualified(loop)))}
	case c.isSecret(call) || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return c.file.FreeLocal(arg, isAnyLocal) != nil }):
		return choice{}
	}
	return choice{isAmong, builder.Expr("_0.items[_1].answer", outputOf(c.answersOf(call, loop), "answers"), position)}
}

// answersOf returns the module that hands back what a call gives for each item of a loop.
func (c *caller) answersOf(call *ast.Call, loop *model.Symbol) ast.Expr {
	at := item{key: c.local("i")}
	answer := guard(builder.Expr("_0 != null", at.in(c.identities(loop))), c.callOn(call, at.in(qualified(loop))), &ast.Null{})
	return builder.Name(remember(&c.answers, builder.Key(answer), func() string {
		name := c.Fresh(stemOf(loop) + "_" + call.Name.Name)
		items := &ast.For{Item: c.local("item"), Index: c.local("i"), Source: c.identities(loop), Body: builder.Object(builder.Property("answer", answer))}
		path := c.addModule(call, name, append(
			heading(c.file.TargetScope, "// Hands back what it is given: the answers of a call on each item of a loop.", loop, annotations.Generated{Mode: annotations.Existing}),
			secureParameter("answers"), builder.Decl("@secure()\noutput answers object = answers")))
		params := builder.Block(builder.Property("answers", builder.Block(builder.Property("items", items))))
		c.before = append(c.before, &ast.Module{Name: builder.Name(name), Path: path, Value: builder.Block(builder.Property("params", params))})
		return name
	}))
}

// candidates returns the resources that may flow into x. An item that cannot be told is its whole loop.
func (c *caller) candidates(x ast.Expr) (found []facts.Ref) {
	possible := types.Members(types.NonNull(c.file.TypeOf(x)))
	add := func(ref facts.Ref, resource *types.Resource) {
		fits := resource != nil && slices.ContainsFunc(possible, func(t types.Type) bool {
			other, isResource := t.(*types.Resource)
			return !isResource || other.Name == resource.Name
		})
		if fits && !slices.ContainsFunc(found, func(known facts.Ref) bool {
			return known.Symbols[0] == ref.Symbols[0] && (known.Index == nil || known.Index == ref.Index)
		}) {
			found = append(found, ref)
		}
	}
	c.file.EachSource(x, func(name ast.Expr, symbol *model.Symbol) bool {
		if resource, isResource := symbol.Type.(*types.Resource); isResource && symbol.Kind == model.Param {
			add(facts.Ref{Symbols: []*model.Symbol{symbol}}, resource)
		}
		u, isUse := c.file.UseAt(name)
		if isUse && c.isValue(u.Instance, x) {
			if u.Index != nil && c.file.FreeLocal(u.Index.Key, isAnyLocal) != nil {
				u.Index = nil
			}
			add(u.Ref, u.Symbols[0].Block.Type)
		}
		return !isUse
	})
	return found
}
