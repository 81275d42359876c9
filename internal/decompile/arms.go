package decompile

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// pair is a resource under a condition, and the one that the template uses in its place when that is false.
type pair struct {
	made  *resource
	found *resource // or nil
	id    *expr     // of the one that is found, if the template does not declare it
	// isRead says that every deployment with a false condition reads the one that is found, so that it must be there.
	isRead, isBroken bool
}

// choice is if(condition, a use of the resource that is made, the same use of another).
type choice struct {
	pair
	reading *reading // of the one that is made; nil if only the id is used
	steps   []step
}

// choiceIn reports whether a call of if() is a choice.
func (u *unit) choiceIn(e *expr) (choice, bool) {
	if c, ok := u.choiceBetween(e.Items[1], e.Items[2]); ok && u.meanings.of(c.made.condition) == u.meanings.of(e.Items[0]) {
		return c, true
	}
	c, ok := u.choiceBetween(e.Items[2], e.Items[1])
	return c, ok && u.meanings.opposite(c.made.condition, e.Items[0])
}

func (u *unit) choiceBetween(a, b *expr) (c choice, ok bool) {
	rootA, steps := chainOf(u.resolved(a), nil)
	rootB, stepsB := chainOf(u.resolved(b), nil)
	var made, found target
	switch {
	case isIDFunction(rootA) && len(steps) == 0:
		made, found, c.id = only(u.withID(a)), only(u.withID(b)), b
		isExact := func(t target, id *expr) bool { return u.meanings.of(u.compiledID(t)) == u.meanings.of(id) }
		if made.resource == nil || !isExact(made, a) || found.resource != nil && !isExact(found, b) {
			return c, false
		}
	case isRead(rootA) && rootB.IsCall(rootA.Text) && len(rootA.Items) > 0 && len(rootB.Items) > 0:
		first, second := u.readingOf(rootA, nil), u.readingOf(rootB, nil)
		made, found, c.id, c.reading, c.steps = first.target, second.target, rootB.Items[0], &first, steps
		if made.resource == nil || made.module != nil || second.resource == nil && second.version() == nil {
			return c, false
		}
		second.resource = made.resource
		if !u.fits(first, steps) || !u.hasOwnVersion(first) || !u.hasOwnVersion(second) || first.full != second.full ||
			!slices.EqualFunc(rootA.Items[min(2, len(rootA.Items)):], rootB.Items[min(2, len(rootB.Items)):], same) ||
			!slices.EqualFunc(steps, stepsB, func(x, y step) bool {
				return same(x.key, y.key) && x.safe == y.safe && x.fromEnd == y.fromEnd && x.detached == y.detached
			}) {
			return c, false
		}
	default:
		return c, false
	}
	if c.made, c.found = made.resource, found.resource; c.found != nil {
		c.id = nil
	}
	return c, u.canPair(c.pair)
}

func (u *unit) canPair(p pair) bool {
	made, found := p.made, p.found
	if made.condition == nil || made.loop != nil || made.existing || made.isDeployment() || made.extension != "" || made.json.GetFold("@options") != nil {
		return false
	}
	if found != nil {
		return found.existing && found.loop == nil && found.kind == made.kind && found.version == made.version && found.json.GetFold("@options") == nil &&
			(found.condition == nil || u.meanings.opposite(found.condition, made.condition))
	}
	if id, ok := u.identify(p.id); ok {
		return id.kind == made.kind && u.isPlainID(id) && isIDFunction(u.resolved(p.id))
	}
	_, isParameter := nameIn(u.resolved(p.id), "parameters")
	return isParameter
}

// pairing looks for pairs. A symbol with arms means the live arm, so a resource that is also used in another way stays as
// it is.
type pairing struct {
	*unit
	pairs map[*resource]*pair // by each of the two
	stray map[*resource]bool
}

func (u *unit) findPairs() {
	p := pairing{u, map[*resource]*pair{}, map[*resource]bool{}}
	for _, d := range slices.Concat(u.variables.all, u.outputs.all) {
		p.walk(d.value, nil, nil)
	}
	for _, r := range u.resources {
		var known []*expr
		if r.condition != nil || r.loop != nil {
			known = []*expr{u.meanings.of(orElse(r.condition, armexpr.True))}
		}
		for _, e := range r.values() {
			p.walk(e, r, known)
		}
		p.use(r.parent.resource, known)
		p.use(r.extends.resource, known)
	}
	for _, r := range u.resources {
		if found := p.pairs[r]; found != nil && p.holds(found) {
			r.pair, u.hasArms = found, true
		}
	}
}

func (p pairing) holds(found *pair) bool {
	if found.isBroken || p.stray[found.made] || p.stray[found.found] {
		return false
	}
	if found.found != nil {
		return true
	}
	// An arm checks an id, and in language version 2.0 reads its resource, where the template may have done neither.
	_, isNamed := p.identify(found.id)
	return found.isRead || isNamed && !p.mayBeSymbolic
}

// walk visits a value, which is evaluated only if the known conditions hold.
func (p pairing) walk(e *expr, reader *resource, known []*expr) {
	switch {
	case e.IsCall("if") && len(e.Items) == 3:
		if c, ok := p.choiceIn(e); ok {
			p.record(c, reader, len(known) == 0)
			return
		}
		p.walk(e.Items[0], reader, known)
		p.walk(e.Items[1], reader, append(slices.Clip(known), p.meanings.of(e.Items[0])))
		p.walk(e.Items[2], reader, append(slices.Clip(known), p.meanings.of(call("not", e.Items[0]))))
		return
	case isRead(e) && len(e.Items) > 0:
		p.use(p.readingOf(e, reader).resource, nil)
	case e.Kind == armexpr.Loop || e.IsCall("lambda"):
		known = append(slices.Clip(known), e)
	case e.Kind == armexpr.Object:
		if vault := field(field(e, "keyVault"), "id"); vault != nil {
			for _, t := range p.withID(vault) {
				p.use(t.resource, nil)
			}
		}
	}
	for _, item := range e.Items {
		p.walk(item, reader, known)
	}
}

func (p pairing) use(r *resource, known []*expr) {
	if r != nil && (r.existing || !slices.Contains(known, p.meanings.of(r.condition))) {
		p.stray[r] = true
	}
}

func (p pairing) record(c choice, reader *resource, always bool) {
	found := p.pairs[c.made]
	if found == nil {
		found = &pair{made: c.made, found: c.found, id: c.id}
		p.pairs[c.made] = found
	}
	if c.found != nil {
		if other := p.pairs[c.found]; other != nil && other != found {
			other.isBroken, found.isBroken = true, true
		}
		p.pairs[c.found] = found
	}
	found.isRead = found.isRead || always && c.reading != nil
	found.isBroken = found.isBroken || found.found != c.found || p.meanings.of(found.id) != p.meanings.of(c.id) ||
		reader != nil && !p.mayMention(reader, target{resource: c.made})
}

// liveArm writes a choice as one use of a symbol with arms. It returns nil for any other call of if().
func (s scope) liveArm(e *expr) ast.Expr {
	if !s.hasArms || s.reader == nil && !s.isOutput && !s.isVariable {
		return nil
	}
	c, ok := s.choiceIn(e)
	switch {
	case !ok || c.made.pair == nil || c.made.pair.found != c.found || s.meanings.of(c.made.pair.id) != s.meanings.of(c.id):
		return nil
	case c.reading == nil:
		return builder.Select(s.symbolOf(target{resource: c.made}), "id")
	}
	return s.readSymbol(*c.reading, c.steps)
}

// existingArm writes the arm that finds a pair's resource.
func (u *unit) existingArm(p *pair) *ast.Arm {
	found := p.found
	if found == nil {
		id, isNamed := u.identify(p.id)
		if !isNamed {
			return &ast.Arm{Mode: ast.Existing, Body: builder.Block(builder.Property("id", scope{unit: u}.expr(p.id)))}
		}
		found = &resource{identity: id, unit: u, existing: true, name: wholeName(id.names)}
	}
	return &ast.Arm{Mode: ast.Existing, Body: scope{unit: u, reader: found}.body(found)}
}
