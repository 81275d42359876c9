package explore

import (
	"errors"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The source tells some values of a parameter apart: its default, those that are allowed, and those that a condition
// tests for. Only these can be the cause of a finding. Any other value is taken to be harmless, and a witness gets one
// that is.

// instance is a value that a term has in a case that the source tells apart. It is nil if the term then fails.
type instance struct {
	when  lit
	value ojson.Value
}

// maxCases bounds those of one term. Any beyond it count as harmless.
const maxCases = 256

// told returns when a term has one of the values that the source tells apart.
func (s *space) told(t *term) lit {
	return s.holds(query{op: opTold}, t, func(t *term) lit {
		switch {
		case t.form == scalar:
			return t.test
		case t.form == failed || t.remote:
			return s.F
		case t.form != given && t.form != applied:
			return s.T
		}
		return s.later(func() lit { return s.anyCase(s.cases(t), false) })
	})
}

// callRisk is that of an opaque call.
func (s *space) callRisk(t *term) risk {
	if t.remote {
		return s.safe()
	}
	told := remember(s, s.conditions, query{op: opFailing, a: t.id}, func() lit {
		return s.later(func() lit { return s.anyCase(s.cases(t), true) })
	})
	return s.failure(s.about(atom{role: fails, subject: t}), told)
}

func (s *space) anyCase(cases []instance, failing bool) lit {
	some := s.F
	for _, c := range cases {
		if (c.value == nil) == failing {
			some = s.Or(some, c.when)
		}
	}
	return some
}

// cases may be called only once all of the source has been read.
func (s *space) cases(t *term) []instance {
	cases, known := s.instances[t]
	if known {
		return cases
	}
	cases = s.derivedCases(t)
	if !t.remote && (t.form == given || t.form == applied) {
		for _, constant := range t.tested {
			cases = append(cases, instance{s.equal(t, constant, false), constant.value})
		}
		if nothing := emptyOf(t.likelyKind()); nothing != nil && t.form == given && slices.Contains(s.length(t).tested, s.number(0)) {
			cases = append(cases, instance{s.empty(t, false), nothing})
		}
	}
	cases = cases[:min(len(cases), maxCases)]
	s.spend(len(cases))
	s.instances[t] = cases
	return cases
}

func emptyOf(kind ojson.Kind) ojson.Value {
	return map[ojson.Kind]ojson.Value{ojson.StringKind: ojson.String(""), ojson.ArrayKind: ojson.Array{}, ojson.ObjectKind: ojson.Object{}}[kind]
}

// derivedCases are those that follow from the cases of a term's parts.
func (s *space) derivedCases(t *term) (cases []instance) {
	add := func(when lit, value ojson.Value) {
		if when != s.F {
			cases = append(cases, instance{when, value})
		}
	}
	switch {
	case t.value != nil:
		add(s.T, t.value)
	case t.form == boolean:
		add(t.test, ojson.Bool(true))
		add(t.test.Not(), ojson.Bool(false))
	case t.form == choice:
		for i, test := range [...]lit{t.test, t.test.Not()} {
			for _, c := range s.cases(t.args[i]) {
				add(s.And(test, c.when), c.value)
			}
		}
	case t.form == object:
		add(s.T, objectOf(t.keys, mapped(t.args, knownPart)))
	case t.form == array:
		for n := range len(t.args) + 1 {
			add(s.equal(t.size, s.number(int64(n)), false), ojson.Array(mapped(t.args[:n], knownPart)))
		}
	case t.form == applied && !t.remote:
		for _, c := range s.combinations(t.args) {
			if v, err := t.compute(c.value.(ojson.Array)); !errors.Is(err, armfn.ErrUnknown) {
				add(c.when, v)
			}
		}
	}
	return cases
}

func knownPart(t *term) ojson.Value {
	if t.value == nil {
		return unknown{}
	}
	return t.value
}

// combinations returns the cases of several terms together, each as an array.
func (s *space) combinations(terms []*term) []instance {
	combined := []instance{{s.T, ojson.Array{}}}
	for _, t := range terms {
		var longer []instance
		for _, so := range combined {
			for _, c := range s.cases(t) {
				if len(longer) == maxCases {
					break
				}
				if when := s.And(so.when, c.when); when != s.F && c.value != nil {
					longer = append(longer, instance{when, append(slices.Clip(so.value.(ojson.Array)), c.value)})
				}
			}
		}
		combined = longer
		s.spend(len(combined))
	}
	return combined
}

// lambdaSteps bounds one call that takes a lambda.
const lambdaSteps = 100_000

// compute makes an opaque call.
func (t *term) compute(args []ojson.Value) (ojson.Value, error) {
	switch {
	case t.body != nil:
		if armfn.Known(ojson.Array(args)) != nil {
			return nil, armfn.ErrUnknown
		}
		return eval.NewEvaluator(nil, lambdaSteps).Evaluate(t.body, objectOf(t.keys, args))
	case t.name == accessName:
		return armfn.Index(args[0], args[1])
	case t.name == nameCheck:
		return checkName(args[0], args[1].(ojson.Int))
	}
	if f := armfn.Lookup(t.name); f != nil {
		return f.Call(args...)
	}
	return nil, armfn.ErrUnknown
}
