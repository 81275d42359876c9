package eval

import (
	"maps"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// A traced mask hides a value that no template declares secure. It is a secret because of where it goes, or because a
// secret has the same source.

// SecureValue is how a value is rendered that is masked for the place where it stands.
const SecureValue = "[secureValue()]"

// Trace puts strings of v behind masks that are spelled as the call function(name) and the way from there. chosen is
// asked about each, with that spelling.
func Trace(v ojson.Value, function, name string, chosen func(mask, text string) bool) ojson.Value {
	return new(run).trace(v, symbol(function, ojson.String(name)), func(mask *Unknown, text string) bool { return chosen(Text(mask), text) })
}

func (r *run) trace(v ojson.Value, mask *Unknown, chosen func(mask *Unknown, text string) bool) ojson.Value {
	if r.spend(1) != nil {
		return v
	}
	switch v := v.(type) {
	case ojson.String:
		if v != "" && chosen(mask, string(v)) {
			return &Unknown{function: mask.function, args: mask.args, secret: true, behind: v, from: v, traced: true}
		}
	case ojson.Array:
		out := make(ojson.Array, len(v))
		for i, item := range v {
			out[i] = r.trace(item, symbol(accessName, mask, ojson.Int(i)), chosen)
		}
		return out
	case ojson.Object:
		out := slices.Clone(v)
		for i, m := range v {
			out[i].Value = r.trace(m.Value, property(mask, m.Key), chosen)
		}
		return out
	}
	return v
}

// Traces returns the spellings of the masks of Trace that went into v, other than to choose between values.
func Traces(v ojson.Value) []string {
	var masks []string
	new(run).eachTraced(v, map[*Unknown]bool{}, func(u *Unknown) { masks = append(masks, Text(u)) })
	return masks
}

func (r *run) eachTraced(v ojson.Value, seen map[*Unknown]bool, visit func(*Unknown)) {
	if r.spend(1) != nil {
		return
	}
	parts, _ := v.(ojson.Array)
	switch v := v.(type) {
	case ojson.Object:
		parts = ojson.ArrayOf(v, func(m ojson.Member) ojson.Value { return m.Value })
	case *Unknown:
		if seen[v] || !v.secret {
			return
		}
		switch seen[v], parts = true, v.args; {
		case v.traced:
			visit(v)
			return
		case v.function == "if":
			parts = parts[1:]
		case v.function == accessName || v.function == "tryGet":
			parts = parts[:1]
		}
	}
	for _, part := range parts {
		r.eachTraced(part, seen, visit)
	}
}

// Tracer finds the plain parameters and variables that are handed to a secure string, so that their other uses are masked
// too. That takes up to three evaluations: one learns the secrets, one masks whatever has the text of one and sees which
// of those arrive, and one masks only these. The zero value is ready.
type Tracer struct {
	round     int
	secrets   map[string]bool
	suspects  map[*Unknown]string // to the name of its place
	confirmed map[string]bool
}

// Again is called after each evaluation, and reports whether another is needed. What is public is taken for no secret.
func (t *Tracer) Again(public func(text string) bool) bool {
	switch t.round++; t.round {
	case 1:
		maps.DeleteFunc(t.secrets, func(text string, _ bool) bool { return public(text) })
		t.suspects, t.confirmed = map[*Unknown]string{}, map[string]bool{}
		return len(t.secrets) > 0
	case 2:
		return len(t.confirmed) < len(t.suspects)
	}
	return false
}

// IsSecret reports whether an earlier evaluation saw the text become a secure string.
func (t *Tracer) IsSecret(text string) bool { return t.round > 0 && t.secrets[text] }

// note is told of each value that becomes secure.
func (t *Tracer) note(v ojson.Value) {
	text, isText := actual(v).(ojson.String)
	switch {
	case t == nil || !isText:
	case t.round == 0 && text != "" && !isUnknown(v):
		if t.secrets == nil {
			t.secrets = map[string]bool{}
		}
		t.secrets[string(text)] = true
	case t.round == 1:
		new(run).eachTraced(v, map[*Unknown]bool{}, func(u *Unknown) {
			if place, suspected := t.suspects[u]; suspected {
				t.confirmed[place] = true
			}
		})
	}
}

// Conceal masks a value that stands where a secret belongs.
func (t *Tracer) Conceal(v ojson.Value) ojson.Value {
	t.note(v)
	masked := new(run).conceal(v, symbol("secureValue"))
	if u, ok := masked.(*Unknown); ok && u.function == "secureValue" {
		u.traced = true
	}
	return masked
}

// suspect masks the parts of a parameter or a variable that have the text of a secret.
func (f *frame) suspect(v ojson.Value, function, name string) ojson.Value {
	t := f.Tracer
	if t == nil || t.round == 0 || f.transparent || v == nil {
		return v
	}
	var places []string
	root := symbol(function, ojson.String(name))
	v = f.trace(v, root, func(mask *Unknown, text string) bool {
		if !t.secrets[text] {
			return false
		}
		places = append(places, f.result.Path+Text(mask))
		return t.round == 1 || t.confirmed[places[len(places)-1]]
	})
	if t.round == 1 && places != nil {
		f.eachTraced(v, map[*Unknown]bool{}, func(u *Unknown) {
			if place := f.result.Path + Text(u); t.suspects[u] == "" && slices.Contains(places, place) {
				t.suspects[u] = place
			}
		})
	}
	return v
}

// MapArguments returns a call with each argument replaced. A mask stays as it is.
func MapArguments(u *Unknown, replace func(ojson.Value) ojson.Value) *Unknown {
	if u.from != nil {
		return u
	}
	mapped := *u
	mapped.args = ojson.ArrayOf(u.args, replace)
	mapped.secret = u.secret || Masks(ojson.Array(mapped.args))
	return &mapped
}
