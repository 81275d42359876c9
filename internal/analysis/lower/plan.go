package lower

import (
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/condition"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// maxVariants is ARM's limit on the resources of a template.
const maxVariants = 800

// maxTag leaves room for a stem in the name of a variant.
const maxTag = 100

// block is a resource or module that is lowered.
type block struct {
	symbol   *model.Symbol
	stem     string
	labels   []string // for each arm, the stem of its variants and nested resources
	variants []*variant
	absent   bool // no variant may be selected
	optional bool // that can be so although its container is selected

	loop    *ast.For // without a body, or nil
	index   item     // its own, within the loop
	emptied bool     // the loop has no items while its container is dead

	// selector holds the number of the selected variant, or 0; where it has no name, each variant has a test instead.
	selector variable
	// gate holds the conditions of a declaration that is plain Bicep but for its anchor. They stop the write and leave
	// it its id, as they do in plain Bicep.
	gate       variable
	live       string // the variable with the selected variant's identity; empty until something needs it
	liveIsRead bool

	after []*model.Symbol // what an update must follow
	decls []ast.Decl
}

type variable struct {
	name  string
	value ast.Expr
}

// assumptions are conditions that hold, none the opposite of another.
type assumptions []condition.Formula

func (a assumptions) with(more ...condition.Formula) assumptions {
	return merge(slices.DeleteFunc(slices.Clone(a), assumptions(more).denies), more)
}

func (a assumptions) denies(formula condition.Formula) bool { return slices.Contains(a, formula.Not()) }

type form uint8

const (
	declared  form = iota // a resource or module declaration
	addressed             // only an id
	generated             // an id and a generated module
)

// variant is one arm of a block in one place.
type variant struct {
	block  *block
	arm    *model.Arm
	number int // in its block, from 1
	serial int // in the file
	tag    string
	test   ast.Expr            // in a block without a selector
	known  []condition.Formula // the conditions that hold while it is selected

	anchor   facts.Ref // what it is a child or an extension of
	above    *variant  // of the anchor, if that is lowered
	isParent bool
	site     site

	form    form
	waits   bool       // an existing resource that may be read only after something else is deployed
	repeats bool       // an existing declaration that may name what another does, so it is false and is read by id
	late    bool       // the module that reads a plain resource whose id comes late
	name    string     // of its declaration or module
	id      string     // the variable, unless it is declared
	handle  string     // a declaration for getSecret, unless it is declared
	actions []*use     // the list functions that its module calls
	wanted  []ast.Expr // for each of those, the test that its answer is read
}

func (l *lowerer) planAll() {
	for _, symbol := range slices.Concat(l.file.Resources, l.file.Modules) {
		l.blockOf(symbol)
	}
}

// blockOf returns the plan for a resource or module, or nil for a symbol that stays as it is.
func (l *lowerer) blockOf(symbol *model.Symbol) *block {
	if symbol.Block == nil {
		return nil
	}
	return remember(&l.blocks, symbol, func() *block {
		follows := func(arm *model.Arm) bool {
			anchor, _ := l.anchorOf(arm)
			group := l.groupOf(arm)
			return l.isLowered(anchor) || l.isLowered(group) && (symbol.Kind == model.Resource || l.mayBeAbsent(group))
		}
		if arm := symbol.Block.Arms[0]; !symbol.Block.HasAdditions() && !l.writesElsewhere(arm) && !follows(arm) && !l.inheritsItems(arm) {
			return nil
		}
		return l.plan(symbol)
	})
}

// writesElsewhere reports whether an arm deploys a resource outside the file's scope.
func (l *lowerer) writesElsewhere(arm *model.Arm) bool {
	return arm.Mode == ast.Deploy && arm.Owner.IsAzure() && l.file.Site(arm).Foreign
}

func (l *lowerer) isLowered(r facts.Ref) bool {
	return len(r.Symbols) > 0 && l.blockOf(r.Symbols[0]) != nil
}

func (l *lowerer) variantsOf(r facts.Ref) []*variant {
	return slices.Concat(mapped(r.Symbols, func(symbol *model.Symbol) []*variant { return l.blockOf(symbol).variants })...)
}

// mayBeAbsent reports whether no variant of a lowered ref may be selected.
func (l *lowerer) mayBeAbsent(r facts.Ref) bool {
	if r.Partial || len(r.Symbols) == 1 {
		return r.Partial || l.blockOf(r.Symbols[0]).absent
	}
	// Between them, twins cover every arm of their containers.
	return slices.ContainsFunc(r.Symbols, func(symbol *model.Symbol) bool {
		for b := l.blockOf(symbol); b != nil; b = l.blockOf(b.symbol.Block.Container.Owner) {
			if b.optional || b.symbol.Block.Container == nil {
				return b.optional
			}
		}
		return false
	})
}

func (l *lowerer) plan(symbol *model.Symbol) *block {
	b := &block{symbol: symbol, stem: symbol.Name}
	l.refuseLateIdentity(symbol)
	within, gates := l.enter(b)
	arms := symbol.Block.Arms
	if l.keepsIdentity(symbol) && (len(gates) > 0 || arms[0].Cond != nil) {
		gates = append(gates, l.condition(arms[0].Cond))
	} else {
		within, gates = append(within, gates...), nil
	}
	within = slices.DeleteFunc(within, func(test ast.Expr) bool { return test == nil })
	l.planLoop(b, within, gates)

	var choices []choice
	var picks [][]choice
	var failed assumptions
	for i, arm := range arms {
		b.labels = append(b.labels, join(b.stem, armTag(arms, i)))
		var test ast.Expr
		known := failed
		if gates == nil && arm.Cond != nil {
			own := l.meaning.Of(arm.Cond)
			test, known, failed = l.condition(arm.Cond), failed.with(own), failed.with(own.Not())
		}
		picked, fallback := l.planArm(b, i, known)
		picks = append(picks, picked)
		choices = append(choices, choice{test, choose(picked, fallback)})
		b.optional = b.optional || fallback != nil
	}
	b.optional = b.optional || choices[len(choices)-1].test != nil
	b.absent = b.optional || len(within) > 0
	if len(b.variants) > maxVariants {
		l.refuse(messages.TooManyVariants, symbol.Decl, symbol.Name, strconv.Itoa(maxVariants))
		b.variants = b.variants[:1]
	}
	l.planSelector(b, within, choices, picks)
	l.planGate(b, gates)
	l.planForms(b)
	return b
}

// enter returns the tests that select a nested resource's container, and the plain conditions that stack onto it.
func (l *lowerer) enter(b *block) (within, gates []ast.Expr) {
	container := b.symbol.Block.Container
	if container == nil {
		return nil, nil
	}
	above := l.blockOf(container.Owner)
	if above == nil {
		b.stem = stemOf(b.symbol)
		return nil, l.conditionsDownTo(container)
	}
	b.stem = join(above.labels[slices.Index(container.Owner.Block.Arms, container)], b.stem)
	if above.gate.name != "" {
		gates = []ast.Expr{builder.Name(above.gate.name)}
	}
	if len(container.Owner.Block.Arms) == 1 {
		return []ast.Expr{above.present(item{})}, gates
	}
	tests := mapped(possible(slices.Clone(above.variants), container, nil), func(v *variant) ast.Expr { return v.selected(item{}) })
	return []ast.Expr{either(tests)}, gates
}

func (l *lowerer) planLoop(b *block, within, gates []ast.Expr) {
	loop := b.symbol.Block.Loop
	if loop == nil {
		return
	}
	index := l.local("i")
	if loop.Index != nil {
		index = builder.Rewrite(loop.Index, l.replace)
	}
	// The last gate is the loop's own condition.
	outer := slices.Concat(within, gates[:max(0, len(gates)-1)])
	b.index, b.emptied = item{key: index}, len(outer) > 0
	b.loop = &ast.For{Item: builder.Rewrite(loop.Item, l.replace), Index: index, Source: under(outer, l.copy(loop.Source), builder.Array())}
}

func armTag(arms []*model.Arm, i int) string {
	if len(arms) == 1 {
		return ""
	}
	if arms[i].Owner.Kind == model.Module {
		return strconv.Itoa(i + 1)
	}
	tag := [...]string{ast.Deploy: "new", ast.Existing: "existing", ast.Update: "update"}[arms[i].Mode]
	if slices.ContainsFunc(arms, func(other *model.Arm) bool { return other != arms[i] && other.Mode == arms[i].Mode }) {
		tag += strconv.Itoa(i + 1)
	}
	return tag
}

func join(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "_" + b
}

// planArm adds the variants of an arm. It returns how to choose among them, and 0 if none may apply.
func (l *lowerer) planArm(b *block, number int, known assumptions) (picks []choice, fallback ast.Expr) {
	arm := b.symbol.Block.Arms[number]
	anchor, isParent := l.anchorOf(arm)
	if b.loop != nil {
		known = nil // they may be about the loop's variables
	}
	first := len(b.variants)
	add := func(test ast.Expr, tag string, at site, above *variant) {
		v := &variant{block: b, arm: arm, number: len(b.variants) + 1, tag: tag, known: known, anchor: anchor, above: above, isParent: isParent, site: at}
		if above != nil {
			v.known = known.with(above.known...)
		}
		b.variants = append(b.variants, v)
		picks = append(picks, choice{test, builder.Int(v.number)})
	}
	switch group := l.groupOf(arm); {
	case arm.ID() != nil:
		for _, at := range l.sitesOfID(arm) {
			add(l.siteTest(arm, at), at.Level.String(), at, nil)
		}
	case l.isLowered(anchor):
		index := l.itemOf(anchor)
		index.safe = len(anchor.Symbols) > 1 // a twin that is a loop has no items unless its container is selected
		for _, above := range possible(l.variantsOf(anchor), b.symbol.Block.Container, known) {
			add(above.selected(index), above.tag, above.site.below(anchor.Symbols[0], isParent), above)
		}
		if b.symbol.Block.Container == nil && l.mayBeAbsent(anchor) {
			fallback = builder.Int(0)
		}
	case len(anchor.Symbols) > 0:
		add(nil, "", site(l.file.Site(anchor.Symbols[0].Block.Arms[0])).below(anchor.Symbols[0], isParent), nil)
	case l.isLowered(group) && l.mayBeAbsent(group):
		add(l.blockOf(group.Symbols[0]).present(l.itemOf(group)), "", site(l.file.Site(arm)), nil)
		fallback = builder.Int(0)
	default:
		add(nil, "", site(l.file.Site(arm)), nil)
	}
	for _, v := range b.variants[first:] {
		if len(picks) == 1 {
			v.tag = ""
		}
		v.tag = join(armTag(b.symbol.Block.Arms, number), v.tag)
		v.tag = v.tag[:min(len(v.tag), maxTag)]
	}
	return picks, fallback
}

// possible returns the variants of an anchor that can be selected together with an arm. Only a condition and its exact
// opposite count: which variants there are decides their names, and those of deployments must stay.
func possible(variants []*variant, container *model.Arm, known assumptions) []*variant {
	variants = slices.DeleteFunc(variants, func(v *variant) bool { return container != nil && v.arm != container })
	agreeing := slices.DeleteFunc(slices.Clone(variants), func(v *variant) bool { return slices.ContainsFunc(v.known, known.denies) })
	if len(agreeing) == 0 {
		return variants
	}
	return agreeing
}

func (v *variant) resourceName() types.ResourceName { return v.block.symbol.Block.Type.Name }
