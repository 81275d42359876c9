package snapshot

import (
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Respell gives the unknown ids and values in the additions of old the spelling that they have in s, which must have been
// taken. Another release may spell them otherwise, and an update that is not found again would be undone.
func (s *Snapshot) Respell(old *Snapshot) {
	meaning := func(text string) string {
		if v := s.deployment.Reread(ojson.String(text)); v != nil {
			return ojson.Marshal(eval.Normal(v))
		}
		return text
	}
	current, spelled := map[string]string{}, map[string]bool{}
	s.mapExpressions(func(text string) string {
		if !spelled[text] {
			current[meaning(text)], spelled[text] = text, true
		}
		return text
	})
	old.mapExpressions(func(text string) string {
		if !spelled[text] {
			if now, found := current[meaning(text)]; found {
				return now
			}
			// The cloud, or a resource that is given now, has settled it.
			if settled, is := s.deployment.Reread(ojson.String(text)).(ojson.String); is {
				return eval.Text(settled)
			}
		}
		return text
	})
}

func (s *Snapshot) mapExpressions(replace func(string) string) {
	a := s.Extra()
	if len(a.Arms)+len(a.Updates)+len(a.Stable) == 0 {
		return
	}
	text := func(text string) string {
		if eval.HasExpression(ojson.String(text)) {
			return replace(text)
		}
		return text
	}
	var value func(ojson.Value) ojson.Value
	value = func(v ojson.Value) ojson.Value {
		switch v := v.(type) {
		case ojson.String:
			return ojson.String(text(string(v)))
		case ojson.Array:
			return ojson.ArrayOf(v, value)
		case ojson.Object:
			for i, m := range v {
				v[i] = ojson.Member{Key: text(m.Key), Value: value(m.Value)}
			}
		}
		return v
	}
	for i := range a.Arms {
		a.Arms[i].ID = text(a.Arms[i].ID)
	}
	for i := range a.Stable {
		a.Stable[i].ID = text(a.Stable[i].ID)
	}
	for i, u := range a.Updates {
		a.Updates[i].ID = text(u.ID)
		value(u.Patch)
		value(u.Restore)
	}
	for _, r := range s.Resources {
		value(r.JSON)
	}
}
