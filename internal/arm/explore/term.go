package explore

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/go-air/gini/logic"
	"github.com/go-air/gini/z"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// lit is a condition on the parameters: a node of the circuit, or its negation.
type lit = z.Lit

type form uint8

const (
	scalar  form = iota // value; test says when the source tells this case apart
	boolean             // test
	choice              // test ? args[0] : args[1]
	object              // keys and args
	array               // args, each there if its when holds; size may count more than those
	given               // a parameter, or a part of one: input
	applied             // the call of name, or of body, with args
	failed              // there is no value, as working it out has failed
)

// term is a value for all parameters at once. Terms that are built alike are the same pointer.
type term struct {
	form form
	kind ojson.Kind // what it is unless it is null; OtherKind if that is open
	// remote is set for what only Azure knows, and finite for a choice among constants.
	remote, finite bool
	id, ways       int32 // ways counts the branches of a choice, up to manyWays
	test           lit
	low, high      int64       // the bounds of an integer
	value          ojson.Value // set for any constant
	name           string
	body           *armexpr.Expr
	keys           []string
	args           []*term
	when           []lit
	size           *term
	input          *input

	tested  []*term // the constants that the source compares it with, or that lie at the edge of a comparison
	asked   bool    // a condition of the source is this comparison, or asks whether this access finds anything
	matched bool    // a condition of the source compares it with what is no constant

	// now is the value in the world of this epoch.
	epoch uint32
	now   ojson.Value
}

const manyWays = 1 << 12

// unknown stands in a concrete value for what cannot be worked out.
type unknown struct{}

func (unknown) Kind() ojson.Kind { return ojson.OtherKind }

// space holds the terms and conditions of one template, with all that it nests.
type space struct {
	*logic.C
	// exact keeps out each assumption that suits a search but not a proof: short arrays, harmless values.
	exact bool
	steps int // left

	terms           int32
	null, bottom    *term
	scalars         map[scalarKey]*term
	built           map[string]*term
	key             []byte
	atoms           []*atom // by variable; nil for a gate
	conditions      map[query]lit
	values          map[query]*term
	lookups         map[query]lookup
	risks           map[query]risk
	resolved        map[lit]lit
	instances       map[*term][]instance
	inputsOf        map[*term][]*input
	digests         map[*term]digest
	refusesNull     map[parameterKey]bool
	epoch           uint32
	truths          []truth // by variable
	schemas, inputs int
}

type scalarKey struct {
	value ojson.Value
	told  lit
}

// query is the key under which the result of an operation is remembered.
type query struct {
	op     operation
	tested bool
	a, b   int32
	n      int64
}

type operation uint8

const (
	opNull operation = iota
	opToldNull
	opNonNull
	opTold
	opFailing
	opEqual
	opAtMost
	opAtom
	opLength
	opGet
	opSame
	opConform
	opCall
	opNumber
	opContains
)

func newSpace(exact bool, steps int) *space {
	s := &space{
		C: logic.NewC(), exact: exact, steps: steps, scalars: map[scalarKey]*term{}, built: map[string]*term{},
		conditions: map[query]lit{}, values: map[query]*term{}, lookups: map[query]lookup{}, risks: map[query]risk{},
		resolved: map[lit]lit{}, instances: map[*term][]instance{}, inputsOf: map[*term][]*input{}, refusesNull: map[parameterKey]bool{},
		digests: map[*term]digest{},
	}
	s.null, s.bottom = s.constant(ojson.Null{}), s.add(term{form: failed, kind: ojson.OtherKind})
	return s
}

// exhausted unwinds an exploration that has used up its steps.
type exhausted struct{}

func (s *space) spend(steps int) {
	if s.steps -= steps; s.steps < 0 {
		panic(exhausted{})
	}
}

// within does some work in so many steps, and reports whether they sufficed.
func (s *space) within(steps int, work func()) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (exhausted{}) {
			panic(cause)
		}
	}()
	s.steps = steps
	work()
	return true
}

func remember[V any](s *space, memo map[query]V, q query, work func() V) V {
	v, known := memo[q]
	if !known {
		s.spend(1)
		v = work()
		memo[q] = v
	}
	return v
}

func (s *space) add(t term) *term {
	s.terms++
	t.id, t.ways = s.terms, max(t.ways, 1)
	t.finite = t.finite || t.value != nil || t.form == boolean
	if n, isInt := t.value.(ojson.Int); isInt {
		t.low, t.high = int64(n), int64(n)
	} else if t.form != choice {
		t.low, t.high = math.MinInt64, math.MaxInt64
	}
	return &t
}

// intern returns the one term that is built like t.
func (s *space) intern(t term) *term {
	key := append(binary.LittleEndian.AppendUint32(append(s.key[:0], byte(t.form), byte(t.kind)), uint32(t.test)), t.name...)
	for i, arg := range t.args {
		key = binary.LittleEndian.AppendUint32(append(key, 0), uint32(arg.id))
		switch t.form {
		case object:
			key = append(binary.AppendUvarint(key, uint64(len(t.keys[i]))), t.keys[i]...)
		case array:
			key = binary.LittleEndian.AppendUint32(key, uint32(t.when[i]))
		}
	}
	if t.size != nil {
		key = binary.LittleEndian.AppendUint32(key, uint32(t.size.id))
	}
	s.key = key
	known := s.built[string(key)]
	if known == nil {
		known = s.add(t)
		s.built[string(key)] = known
	}
	return known
}

func (s *space) constant(v ojson.Value) *term {
	switch v := v.(type) {
	case ojson.Array:
		s.spend(len(v))
		return s.list(mapped(v, s.constant))
	case ojson.Object:
		s.spend(len(v))
		return s.record(mapped(v, func(m ojson.Member) string { return m.Key }), mapped(v, func(m ojson.Member) *term { return s.constant(m.Value) }))
	}
	return s.scalar(v, s.T)
}

// scalar returns a constant. A fault that it causes is a finding only where told holds.
func (s *space) scalar(v ojson.Value, told lit) *term {
	t := s.scalars[scalarKey{v, told}]
	if t == nil {
		t = s.add(term{form: scalar, kind: v.Kind(), value: v, test: told})
		s.scalars[scalarKey{v, told}] = t
	}
	return t
}

func (s *space) text(text string) *term { return s.scalar(ojson.String(text), s.T) }
func (s *space) number(n int64) *term   { return s.scalar(ojson.Int(n), s.T) }

func (s *space) boolean(test lit) *term {
	if test == s.T || test == s.F {
		return s.scalar(ojson.Bool(test == s.T), s.T)
	}
	return s.intern(term{form: boolean, kind: ojson.BoolKind, test: test, ways: 2})
}

func (s *space) lit(holds bool) lit {
	if holds {
		return s.T
	}
	return s.F
}

// asLit returns the condition that a term is, if it can be nothing but a boolean.
func (s *space) asLit(t *term) (lit, bool) {
	if known, isBool := t.value.(ojson.Bool); isBool {
		return s.lit(bool(known)), true
	}
	return t.test, t.form == boolean
}

// choose drops a branch that has failed, as nothing comes after that.
func (s *space) choose(test lit, a, b *term) *term {
	if !test.IsPos() {
		test, a, b = test.Not(), b, a
	}
	if a.form == choice && a.test == test {
		a = a.args[0]
	}
	if b.form == choice && b.test == test {
		b = b.args[1]
	}
	switch {
	case test == s.T:
		return a
	case a == b || b.form == failed:
		return a
	case a.form == failed:
		return b
	}
	if x, isBool := s.asLit(a); isBool {
		if y, isBool := s.asLit(b); isBool {
			return s.boolean(s.pick(test, x, y))
		}
	}
	t := term{form: choice, kind: a.kind, test: test, args: []*term{a, b}, remote: a.remote && b.remote, finite: a.finite && b.finite,
		ways: min(a.ways+b.ways, manyWays), low: min(a.low, b.low), high: max(a.high, b.high)}
	if a.kind == ojson.NullKind {
		t.kind = b.kind
	} else if a.kind != b.kind && b.kind != ojson.NullKind {
		t.kind = ojson.OtherKind
	}
	return s.intern(t)
}

// pick is a choice between two conditions.
func (s *space) pick(test, a, b lit) lit {
	switch {
	case a == b:
		return a
	case a == s.T:
		return s.Or(test, b)
	case b == s.T:
		return s.Or(test.Not(), a)
	}
	return s.Choice(test, a, b)
}

func isFailed(t *term) bool   { return t.form == failed }
func isVariable(t *term) bool { return t.value == nil }
func valueOf(t *term) ojson.Value {
	return t.value
}

func (s *space) record(keys []string, values []*term) *term {
	if slices.ContainsFunc(values, isFailed) {
		return s.bottom
	}
	t := s.intern(term{form: object, kind: ojson.ObjectKind, keys: keys, args: values})
	if t.value == nil && !slices.ContainsFunc(values, isVariable) {
		t.value, t.finite = objectOf(keys, mapped(values, valueOf)), true
	}
	return t
}

func objectOf(keys []string, values []ojson.Value) ojson.Object {
	members := make(ojson.Object, len(keys))
	for i, key := range keys {
		members[i] = ojson.Member{Key: key, Value: values[i]}
	}
	return members
}

func (s *space) list(items []*term) *term {
	if slices.ContainsFunc(items, isFailed) {
		return s.bottom
	}
	return s.sized(items, slices.Repeat([]lit{s.T}, len(items)), s.number(int64(len(items))))
}

// sized returns an array whose first items are known. Each condition in when implies those before it.
func (s *space) sized(items []*term, when []lit, size *term) *term {
	t := s.intern(term{form: array, kind: ojson.ArrayKind, args: items, when: when, size: size})
	if t.value == nil && size.value == ojson.Int(len(items)) && !slices.ContainsFunc(items, isVariable) {
		t.value, t.finite = ojson.Array(mapped(items, valueOf)), true
	}
	return t
}

// opaque returns a call whose result is not looked into.
func (s *space) opaque(name string, kind ojson.Kind, args ...*term) *term {
	t := s.intern(term{form: applied, kind: kind, name: name, args: args})
	t.remote = t.remote || slices.ContainsFunc(args, func(arg *term) bool { return arg.remote })
	return t
}

// fromAzure returns a value that no parameter sets.
func (s *space) fromAzure(name string, kind ojson.Kind, args ...*term) *term {
	t := s.opaque(name, kind, args...)
	t.remote = true
	return t
}

// fresh returns a value of which nothing is known.
func (s *space) fresh() *term { return s.add(term{form: applied, kind: ojson.OtherKind, remote: true}) }

// holds asks a question of each branch of a term.
func (s *space) holds(q query, t *term, ask func(*term) lit) lit {
	q.a = t.id
	return remember(s, s.conditions, q, func() lit {
		if t.form == choice {
			return s.pick(t.test, s.holds(q, t.args[0], ask), s.holds(q, t.args[1], ask))
		}
		return ask(t)
	})
}

// each replaces each branch of a term.
func (s *space) each(q query, t *term, replace func(*term) *term) *term {
	q.a = t.id
	return remember(s, s.values, q, func() *term {
		switch t.form {
		case choice:
			return s.choose(t.test, s.each(q, t.args[0], replace), s.each(q, t.args[1], replace))
		case failed:
			return t
		}
		return replace(t)
	})
}

func mapped[S ~[]E, E, R any](items S, convert func(E) R) []R {
	out := make([]R, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
