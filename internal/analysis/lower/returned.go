package lower

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/lang/writeback"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// The outputs of a nested deployment stay in Azure's history, so a generated module returns only what the file reads,
// and calls a list function only for a reader that is live.

// pathOf returns the fixed keys, in lower case, that a use reads its resource by. It has none if it takes the whole.
func (l *lowerer) pathOf(u *use) (path []string) {
	for access := u.Accessor; access != nil && u.Kind == facts.ReadUse; access = l.accessAfter(access, u) {
		keys, fixed := l.file.KeysOf(access)
		if !fixed || len(keys) != 1 {
			break
		}
		path = append(path, strings.ToLower(keys[0]))
	}
	return path
}

func (l *lowerer) pathsRead(symbol *model.Symbol) (paths [][]string) {
	for _, u := range l.usesOf[symbol] {
		if u.Kind == facts.ReadUse || u.Kind == facts.WholeUse || u.Kind == facts.LoopUse {
			paths = append(paths, l.pathOf(u))
		}
	}
	return paths
}

// returned returns the part of a variant's resource that the file reads.
func (l *lowerer) returned(v *variant, resource ast.Expr) ast.Expr {
	return picked(resource, l.pathsRead(v.block.symbol), 1)
}

// picked returns an object with nothing but what some paths lead to. What it lacks stays missing.
func picked(x ast.Expr, paths [][]string, level int) ast.Expr {
	if slices.ContainsFunc(paths, func(path []string) bool { return len(path) == 0 }) {
		return x
	}
	entry := numbered("e", level)
	keys, whole := merge(mapped(paths, func(path []string) string { return path[0] })), builder.Select(entry, "value")
	var choices []choice
	for _, key := range keys {
		var below [][]string
		for _, path := range paths {
			if path[0] == key {
				below = append(below, path[1:])
			}
		}
		if part := picked(whole, below, level+1); part != whole {
			choices = append(choices, choice{builder.Expr("_0.key =~ _1 && _2 != null", entry, builder.Text(key), whole), part})
		}
	}
	return builder.Expr("toObject(filter(items(_0), _1 => contains(_2, toLower(_1.key))), _1 => _1.key, _1 => _3)",
		x, entry, builder.Array(mapped(keys, builder.Text)...), choose(choices, whole))
}

// returnsSecret reports whether what the file reads of a variant's resource may hold one of that resource's own secrets.
func (l *lowerer) returnsSecret(v *variant) bool {
	fetches := v.arm.Mode == ast.Update && len(l.needsOf(v).fetches) > 0
	return slices.ContainsFunc(l.pathsRead(v.block.symbol), func(path []string) bool {
		return fetches && (len(path) == 0 || path[0] == "properties") || mayHoldSecret(v.block.symbol.Block.Type.Published, "", path)
	})
}

func mayHoldSecret(t types.Type, key string, path []string) bool {
	if len(path) == 0 || t == types.Any || t.Has(types.Secure) {
		return writeback.MayHoldSecret(key, t) || slices.ContainsFunc(path, func(key string) bool { return writeback.MayHoldSecret(key, t) })
	}
	return slices.ContainsFunc(gather(types.Members(t), types.Bodies), func(object *types.Object) bool {
		inner := types.Any
		if at := slices.IndexFunc(object.Properties, func(p types.Property) bool { return strings.EqualFold(p.Name, path[0]) }); at >= 0 {
			inner = object.Properties[at].Type.Resolve()
		} else if object.Rest != nil {
			inner = object.Rest.Type.Resolve()
		}
		return mayHoldSecret(inner, path[0], path[1:])
	})
}

// planCalls finds, for each list function that a module calls, the test that something needs the answer.
func (l *lowerer) planCalls() {
	for _, symbol := range l.file.Resources {
		if b := l.blockOf(symbol); b != nil {
			for _, v := range b.variants {
				l.planWanted(v)
			}
		}
	}
}

func (l *lowerer) planWanted(v *variant) {
	symbol, tests := v.block.symbol, make([][]ast.Expr, len(v.actions))
	for _, u := range l.usesOf[symbol] {
		if u.Kind == facts.ActionUse && len(v.actions) > 0 {
			i := l.actionOf(v, u)
			tests[i] = append(tests[i], l.neededAt(u.top, symbol, nil))
		}
	}
	v.wanted = mapped(tests, anyOf)
}

// anyOf is either, with each test once.
func anyOf(tests []ast.Expr) ast.Expr {
	switch {
	case len(tests) == 0:
		return &ast.Bool{}
	case slices.Contains(tests, nil):
		return nil
	}
	return either(distinct(tests))
}

// neededAt returns a test that holds whenever a node is evaluated, and that the declaration of asker can make.
func (l *lowerer) neededAt(n ast.Node, asker *model.Symbol, variables map[*model.Symbol]ast.Expr) ast.Expr {
	var tests []ast.Expr
	at := l.file.Locate(n)
	isLowered := at.Arm != nil && at.Arm.Body.Span().Contains(n.Span()) && l.blockOf(at.Reader) != nil
	switch {
	case at.Reader.Value() != nil:
		if variables == nil {
			variables = map[*model.Symbol]ast.Expr{}
		}
		tests = append(tests, remember(&variables, at.Reader, func() ast.Expr {
			return anyOf(mapped(at.Reader.Uses, func(use ast.Node) ast.Expr { return l.neededAt(use, asker, variables) }))
		}))
	case isLowered:
		live := l.anyLive([]*model.Arm{at.Arm}, asker)
		if tests = append(tests, live); live == nil && l.blockOf(at.Reader).variants[0].mayBeDead() {
			return nil
		}
	}
	downstream := l.downstream(asker)
	canTest := func(x ast.Expr) bool {
		return !l.file.IsLate(x) && !hasLoop(x) && l.file.FreeLocal(x, func(*model.Symbol) bool { return true }) == nil &&
			!slices.ContainsFunc(l.readsOf(x), func(read *model.Symbol) bool { return downstream[read] })
	}
	// An inner condition may fail unless those around it hold, so the first that cannot be tested ends the search.
	for _, b := range l.branchesTo(n, isLowered) {
		if !canTest(b.value) && b.isLoop {
			continue
		} else if !canTest(b.value) {
			break
		}
		l.link(asker, l.readsOf(b.value)...)
		test := l.copy(b.value)
		if b.isLoop {
			test = builder.Sys("empty", test)
		}
		if !b.holds {
			test = builder.Not(test)
		}
		tests = append(tests, test)
	}
	return allInTurn(tests)
}

// branch is a condition, or the source of a loop, that decides whether something is evaluated.
type branch struct {
	value         ast.Expr
	holds, isLoop bool
}

// branchesTo returns those above a node, outermost first. They end at a lowered declaration, which has tests of its own.
func (l *lowerer) branchesTo(n ast.Node, isLowered bool) (branches []branch) {
	var add func(cond ast.Expr, holds bool)
	add = func(cond ast.Expr, holds bool) {
		if both, ok := ast.Unwrap(cond).(*ast.Binary); ok && both.Op == ast.And && holds {
			add(both.Y, true)
			add(both.X, true)
		} else {
			branches = append(branches, branch{value: ast.Unwrap(cond), holds: holds})
		}
	}
	for ; n != nil && (!isLowered || l.ownerOf(n) == nil); n = l.file.Parent(n) {
		switch parent := l.file.Parent(n).(type) {
		case *ast.Ternary:
			if n != parent.Cond {
				add(parent.Cond, n == parent.Then)
			}
		case *ast.Arm:
			if n == parent.Body && parent.Cond != nil {
				add(parent.Cond, true)
			}
		case *ast.For:
			if n == parent.Body {
				branches = append(branches, branch{value: parent.Source, isLoop: true})
			}
		}
	}
	slices.Reverse(branches)
	return branches
}
