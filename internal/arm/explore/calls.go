package explore

import (
	"errors"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// How many combinations of branches a call is made for, one by one. Past that it is opaque as a whole.
const (
	maxWays       = 6
	maxFiniteWays = 64
)

type parameterKey struct {
	function  string
	at, count int
}

// withoutNulls returns the arguments as a function takes them, and the risk of a null that it refuses.
func (s *space) withoutNulls(f *armfn.Func, args []*term) risk {
	r := s.safe()
	for i, arg := range args {
		if s.isNull(arg) == s.F {
			continue
		}
		key := parameterKey{f.Name, i, len(args)}
		refuses, known := s.refusesNull[key]
		if !known {
			probe := slices.Repeat([]ojson.Value{unknown{}}, len(args))
			probe[i] = ojson.Null{}
			_, err := f.Call(probe...)
			refuses = err != nil && !errors.Is(err, armfn.ErrUnknown)
			s.refusesNull[key] = refuses
		}
		if refuses {
			r, args[i] = s.either(r, s.nullRisk(arg)), s.nonNull(arg)
		}
	}
	return r
}

// invoke calls a function that depends on its arguments alone. It looks into those that conditions are made of.
func (s *space) invoke(name string, args []*term) (*term, risk) {
	if !slices.ContainsFunc(args, isVariable) || slices.ContainsFunc(args, isFailed) {
		return s.call(name, args...)
	}
	switch len(args) {
	case 1:
		if v := s.unary(name, args[0]); v != nil {
			return v, s.safe()
		}
	case 2:
		if v := s.binary(name, args[0], args[1]); v != nil {
			return v, s.safe()
		}
	}
	if v := s.collection(name, args); v != nil {
		return v, s.safe()
	}
	return s.call(name, args...)
}

func (s *space) unary(name string, v *term) *term {
	switch {
	case name == "not":
		return s.boolean(s.truth(v).Not())
	case name == "empty":
		return s.boolean(s.empty(v, true))
	case name == "length":
		return s.length(v)
	case name == "bool" && v.kind == ojson.BoolKind, name == "int" && v.kind == ojson.IntKind,
		name == "string" && v.kind == ojson.StringKind, name == "array" && v.kind == ojson.ArrayKind:
		if s.isNull(v) == s.F {
			return v
		}
	case s.exact:
	case (name == "first" || name == "last") && v.kind == ojson.ArrayKind && v.form != applied:
		end := s.scalar(ojson.Null{}, s.told(s.length(v)))
		items := s.items(v)
		if name == "first" {
			items = items[:min(1, len(items))]
		}
		for _, it := range items {
			end = s.choose(it.when, it.value, end)
		}
		return end
	case name == "flatten" && v.form == array && v.size.value != nil:
		return s.concatenation(v.args)
	case name == "shallowMerge":
		return s.opaque(name, ojson.ObjectKind, v)
	case name == "items" || name == "objectKeys":
		return s.each(query{op: opCall, b: s.text(name).id}, v, func(v *term) *term { return s.entries(name, v) })
	}
	return nil
}

// entries is items() or objectKeys().
func (s *space) entries(name string, v *term) *term {
	if v.hint(ojson.ObjectKind); v.form != object {
		return s.opaque(name, ojson.ArrayKind, v)
	}
	sorted, _ := armfn.Call("objectKeys", objectOf(v.keys, mapped(v.args, knownPart)))
	return s.list(mapped(ojson.ArrayAt(sorted), func(key ojson.Value) *term {
		if name == "objectKeys" {
			return s.constant(key)
		}
		return s.record([]string{"key", "value"}, []*term{s.constant(key), s.get(v, s.constant(key), false).value})
	}))
}

func (s *space) binary(name string, a, b *term) *term {
	switch name {
	case "equals":
		return s.boolean(s.equal(a, b, true))
	case "less":
		return s.boolean(s.less(a, b))
	case "greater":
		return s.boolean(s.less(b, a))
	case "lessOrEquals":
		return s.boolean(s.less(b, a).Not())
	case "greaterOrEquals":
		return s.boolean(s.less(a, b).Not())
	case "contains":
		if test, known := s.contains(a, b); known {
			return s.boolean(test)
		}
	case "add":
		if !a.finite || !b.finite {
			return s.sum(a, b)
		}
	case "sub":
		if n, known := b.value.(ojson.Int); known && moderate(int64(n)) {
			return s.sum(a, s.number(-int64(n)))
		}
	case "range":
		if !s.exact {
			var items []*term
			var when []lit
			for i := range s.extent(b, unrolled) {
				items, when = append(items, s.sum(a, s.number(i))), append(when, s.atMost(b, i, false).Not())
			}
			return s.sized(items, when, b)
		}
	}
	return nil
}

func (s *space) collection(name string, args []*term) *term {
	if name == "createArray" {
		return s.list(args)
	}
	if name == "createObject" && len(args)%2 == 0 {
		var keys []string
		var values []*term
		for pair := range slices.Chunk(args, 2) {
			key, known := pair[0].value.(ojson.String)
			if !known {
				return nil
			}
			keys, values = append(keys, string(key)), append(values, pair[1])
		}
		return s.record(keys, values)
	}
	some := func(kind ojson.Kind) bool {
		return slices.ContainsFunc(args, func(arg *term) bool { return arg.kind == kind })
	}
	switch {
	case name == "union" && some(ojson.ObjectKind):
		for _, arg := range args {
			arg.hint(ojson.ObjectKind)
		}
		return s.opaque(name, ojson.ObjectKind, args...)
	case s.exact || name == "union" && ways(args) <= maxFiniteWays && isFinite(args):
	case (name == "concat" || name == "union") && some(ojson.ArrayKind):
		// A union may have fewer items than that, which the evaluator then notices.
		return s.concatenation(args)
	}
	return nil
}

func ways(args []*term) int32 {
	product := int32(1)
	for _, arg := range args {
		product = min(product*arg.ways, manyWays)
	}
	return product
}

func isFinite(args []*term) bool {
	return !slices.ContainsFunc(args, func(arg *term) bool { return !arg.finite })
}

// call works a function out for each branch of its arguments where those are few, and else leaves it opaque.
func (s *space) call(name string, args ...*term) (*term, risk) {
	if slices.ContainsFunc(args, isFailed) {
		return s.bottom, s.safe()
	}
	whole := s.opaque(name, resultKind(name, args), args...)
	q := query{op: opCall, a: whole.id}
	v := remember(s, s.values, q, func() (v *term) {
		v, s.risks[q] = s.branchOut(whole)
		return v
	})
	return v, s.risks[q]
}

func (s *space) branchOut(call *term) (*term, risk) {
	if !slices.ContainsFunc(call.args, isVariable) {
		v, err := call.compute(mapped(call.args, valueOf))
		if err != nil {
			return s.bottom, risk{s.T, s.Ands(mapped(call.args, s.told)...)}
		}
		s.spend(len(ojson.StringAt(v)) / 64)
		return s.constant(v), s.safe()
	}
	at := slices.IndexFunc(call.args, func(arg *term) bool { return arg.ways > 1 })
	n := ways(call.args)
	if at >= 0 && (n <= maxWays || n <= maxFiniteWays && isFinite(call.args) || len(call.args) == 1) {
		split := call.args[at]
		branches := split.args
		if split.form == boolean {
			branches = []*term{s.boolean(s.T), s.boolean(s.F)}
		}
		var values [2]*term
		var risks [2]risk
		for i, branch := range branches {
			args := slices.Clone(call.args)
			args[at] = branch
			values[i], risks[i] = s.call(call.name, args...)
		}
		return s.choose(split.test, values[0], values[1]), s.pickRisk(split.test, risks[0], risks[1])
	}
	r := s.safe()
	if canFail(call.name) {
		r = s.callRisk(call)
	}
	if call.name == "less" && len(call.args) == 2 {
		call.asked = true
		return s.boolean(s.below(call.args[0], call.args[1])), r
	}
	if call.kind == ojson.BoolKind {
		return s.boolean(s.affirm(call)), r
	}
	return call, r
}

// canFail reports a function that refuses some values of the right kinds.
func canFail(function string) bool {
	switch function {
	case "div", "mod", "min", "max", "bool", "int", "float", "json", "base64ToString", "base64ToJson", "substring", "indexFromEnd", "uri",
		"parseUri", "parseCidr", "cidrSubnet", "cidrHost", "dateTimeAdd", "dateTimeToEpoch", "dataUriToString", nameCheck:
		return true
	}
	return false
}

func resultKind(function string, args []*term) ojson.Kind {
	switch function {
	case "less", "contains", "startsWith", "endsWith", "like", "bool":
		return ojson.BoolKind
	case "add", "sub", "mul", "div", "mod", "min", "max", "int", "indexOf", "lastIndexOf", "dateTimeToEpoch":
		return ojson.IntKind
	case "format", "string", "join", "replace", "substring", "padLeft", "toLower", "toUpper", "trim", "uniqueString", "guid", "base64",
		"base64ToString", "uri", "uriComponent", "dataUri", "cidrSubnet", "cidrHost", "dateTimeAdd":
		return ojson.StringKind
	case "split", "array", "range", "flatten", "distinct", "items", "objectKeys", "map", "filter", "sort":
		return ojson.ArrayKind
	case "createObject", "shallowMerge", "parseUri", "parseCidr", "toObject", "groupBy", "mapValues":
		return ojson.ObjectKind
	case "take", "skip", "union", "intersection":
		if len(args) > 0 {
			return args[0].kind
		}
	case "first", "last":
		if len(args) > 0 && (args[0].name == "split" || args[0].kind == ojson.StringKind) {
			return ojson.StringKind
		}
	}
	return ojson.OtherKind
}
