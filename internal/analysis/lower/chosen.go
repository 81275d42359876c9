package lower

import (
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// splitter gives each scope or parent that a ternary may choose an arm of its own. Where only the names in a scope
// function differ, and nothing is written, the choice moves into the call instead, so a module is not there twice.
type splitter struct {
	*rewriter
	options map[*ast.Property][]option
	passed  map[ast.Node]bool // the names of the variables that choices lead through
	spent   map[*model.Symbol]bool
}

// option is one value of a choice. It is taken if its tests hold and no earlier one is.
type option struct {
	tests []ast.Expr
	value ast.Expr
}

func splitChoices(file *facts.File) *staged {
	r := rewriterOf(file, model.ChosenPlace)
	if r == nil {
		return nil
	}
	s := &splitter{rewriter: r, options: map[*ast.Property][]option{}, passed: map[ast.Node]bool{}}
	values := map[ast.Node]*model.Block{} // by the arms, or the one body
	for _, symbol := range slices.Concat(file.Resources, file.Modules) {
		for _, arm := range symbol.Block.Arms {
			if chosen := file.Chosen(arm); chosen != nil {
				s.collect(arm, chosen, nil, chosen.Value)
				if written, ok := file.Parent(arm.Body).(*ast.Arm); ok {
					values[file.Parent(written)] = symbol.Block
				} else {
					values[arm.Body] = symbol.Block
				}
			}
		}
	}
	s.change = func(node ast.Node) (ast.Node, bool) {
		if block := values[node]; block != nil {
			return s.split(block), true
		}
		_, isVariable := node.(*ast.Var)
		return nil, isVariable && s.isSpent(file.SymbolOf(node))
	}
	return s.all()
}

func (s *splitter) collect(arm *model.Arm, chosen *ast.Property, tests []ast.Expr, x ast.Expr) {
	if len(s.options[chosen]) > maxVariants {
		s.refuse(messages.TooManyVariants, chosen, arm.Owner.Name, strconv.Itoa(maxVariants))
		return
	}
	for x = ast.Unwrap(x); s.file.SymbolOf(x).Value() != nil; x = ast.Unwrap(s.file.SymbolOf(x).Value()) {
		s.passed[x] = true
	}
	if choice, ok := x.(*ast.Ternary); ok {
		s.collect(arm, chosen, append(slices.Clip(tests), choice.Cond), choice.Then)
		s.collect(arm, chosen, tests, choice.Else)
		return
	}
	s.options[chosen] = append(s.options[chosen], option{tests, x})
	for _, moved := range append(slices.Clip(tests), x) {
		if hidden := model.Find(moved, func(n ast.Node) bool { return s.isHiddenIn(arm, n) }); hidden != nil {
			s.refuse(messages.HiddenByNested, chosen.Value, hidden.(*ast.Ident).Name)
		}
	}
}

func (s *splitter) isHiddenIn(arm *model.Arm, n ast.Node) bool {
	name, ok := n.(*ast.Ident)
	return ok && s.file.Named(name) != nil && slices.ContainsFunc(arm.Children, func(child *model.Symbol) bool { return child.Name == name.Name })
}

// isSpent reports whether only choices use a variable, so that nothing does once they are split.
func (s *splitter) isSpent(variable *model.Symbol) bool {
	return remember(&s.spent, variable, func() bool {
		return len(variable.Uses) > 0 && !slices.ContainsFunc(variable.Uses, func(use ast.Node) bool {
			reader := s.file.Locate(use).Reader
			return !s.passed[use] || reader.Block == nil && !s.isSpent(reader)
		})
	})
}

// split returns the arms of a declaration.
func (s *splitter) split(block *model.Block) ast.Expr {
	var arms []*ast.Arm
	for _, arm := range block.Arms {
		written, chosen := ast.Arm{Body: arm.Body}, s.file.Chosen(arm)
		if own, ok := s.file.Parent(arm.Body).(*ast.Arm); ok {
			written = *own
		}
		var cond []ast.Expr
		if arm.Cond != nil {
			cond = append(cond, arm.Cond.(*ast.Paren).X)
		}
		add := func(tests []ast.Expr, place ast.Expr) {
			one := written
			one.Cond, one.Body = s.conjunction(slices.Concat(cond, tests)), s.placed(arm.Body, chosen, place)
			arms = append(arms, &one)
		}
		if chosen == nil {
			add(nil, nil)
		} else if merged := s.merged(arm, s.options[chosen]); merged != nil {
			add(nil, merged)
		} else {
			for _, option := range s.options[chosen] {
				add(option.tests, s.rewrite(option.value))
			}
		}
	}
	if _, hadArms := s.file.Parent(block.Arms[0].Body).(*ast.Arm); !hadArms && len(arms) == 1 {
		return arms[0].Body
	}
	return &ast.If{Arms: arms}
}

// conjunction returns the test that all of some hold, each evaluated only if those before it do.
func (s *splitter) conjunction(tests []ast.Expr) ast.Expr {
	if len(tests) == 0 {
		return nil
	}
	tests = mapped(tests, s.rewrite)
	return under(tests[:len(tests)-1], tests[len(tests)-1], &ast.Bool{})
}

// placed returns a body with another value for its chosen property, which may be nil. null leaves it out.
func (s *splitter) placed(body *ast.Object, chosen *ast.Property, place ast.Expr) ast.Expr {
	return builder.MapChildren(body, func(member ast.Node) ast.Node {
		if member != ast.Node(chosen) {
			return builder.Rewrite(member, s.visit)
		}
		if _, isNull := place.(*ast.Null); isNull {
			return nil
		}
		return &ast.Property{Base: chosen.Base, Key: chosen.Key, Value: builder.From(chosen.Value, place)}
	})
}

// merged returns one call of a scope function for all options, or nil.
func (s *splitter) merged(arm *model.Arm, options []option) ast.Expr {
	first, _ := s.file.TypeOf(options[0].value).(*types.ScopeRef)
	if first == nil || !arm.CallsModule() && arm.Mode != ast.Existing || slices.ContainsFunc(options, func(o option) bool {
		_, isCall := o.value.(*ast.Call)
		scope, ok := s.file.TypeOf(o.value).(*types.ScopeRef)
		return !isCall || !ok || scope.Level != first.Level
	}) {
		return nil
	}
	// argument returns one of the arguments, counted from the last, or nil if no option has it.
	argument := func(fromEnd int, own ast.Expr) ast.Expr {
		given := false
		value := choose(mapped(options, func(o option) choice {
			args := s.file.TypeOf(o.value).(*types.ScopeRef).Args
			if len(args) < fromEnd {
				return choice{s.conjunction(o.tests), own}
			}
			given = true
			return choice{s.conjunction(o.tests), s.rewrite(args[len(args)-fromEnd])}
		}), nil)
		if !given {
			return nil
		}
		return value
	}
	at, ownSubscription := place{level: first.Level}, builder.Expr("az.subscription().subscriptionId")
	if first.Level == types.SubscriptionScope {
		at.subscription = argument(1, ownSubscription)
	} else {
		at.subscription, at.name = argument(2, ownSubscription), argument(1, builder.Select(builder.Az(first.Level.String()), "name"))
	}
	return at.call()
}

// dropOwnScopes takes out each scope that Bicep refuses, and that is the file's own anyway.
func dropOwnScopes(file *facts.File) *staged {
	r := rewriterOf(file, model.OwnScope)
	if r == nil {
		return nil
	}
	r.change = func(n ast.Node) (ast.Node, bool) { return nil, file.Additions[n] == model.OwnScope }
	return r.all()
}
