package armfn

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Index is base.key or base[key].
func Index(base, key ojson.Value) (ojson.Value, error) {
	if base.Kind() == ojson.OtherKind || key.Kind() == ojson.OtherKind {
		return nil, ErrUnknown
	}
	if v := find(base, key); v != nil {
		return v, nil
	}
	switch {
	case kindOf(base) == object && kindOf(key) == text:
		return nil, fmt.Errorf("the object has no property %q", key)
	case kindOf(base) == array && kindOf(key) == integer:
		return nil, fmt.Errorf("an array of length %d has no index %d", size(base), key)
	case kindOf(key) == text:
		return nil, fmt.Errorf("cannot read the property %q of %s", key, kindOf(base))
	}
	return nil, fmt.Errorf("cannot index %s with %s", kindOf(base), kindOf(key))
}

// find is Index, with nil for whatever is not there.
func find(base, key ojson.Value) ojson.Value {
	switch key := key.(type) {
	case ojson.String:
		return ojson.At(base, string(key))
	case ojson.Int:
		if list, _ := base.(ojson.Array); key >= 0 && int64(key) < int64(len(list)) {
			return list[key]
		}
	}
	return nil
}

func tryGet(a args) (ojson.Value, error) {
	if err := expect("the key", a[1], text|integer); err != nil {
		return nil, err
	}
	return follow(find(a[0], a[1]), a[2:])
}

// follow reads the accesses after a safe one. Only a missing or null start excuses them.
func follow(v ojson.Value, keys args) (ojson.Value, error) {
	if ojson.IsNull(v) {
		return ojson.Null{}, nil
	}
	var err error
	for i := 0; i < len(keys) && err == nil; i++ {
		if n, ok := ojson.At(keys[i], "value").(ojson.Int); ok && v.Kind() == ojson.ArrayKind && ojson.At(keys[i], "fromEnd") == ojson.Bool(true) {
			v, err = indexFromEnd(args{v, n}) // a.?b[^1]
		} else {
			v, err = Index(v, keys[i])
		}
	}
	return v, err
}

func fromEnd(a args) ojson.Value {
	n, _ := a[1].(ojson.Int)
	return find(a[0], ojson.Int(size(a[0]))-n)
}

func indexFromEnd(a args) (ojson.Value, error) {
	if v := fromEnd(a); v != nil {
		return v, nil
	}
	return nil, fmt.Errorf("an array of length %d has no item %d from its end", size(a[0]), a.int(1))
}

func tryIndexFromEnd(a args) (ojson.Value, error) {
	if kindOf(a[0]) == array && kindOf(a[1]) == integer {
		if _, err := a.int32(1); err != nil {
			return nil, err
		}
	}
	return follow(fromEnd(a), a[2:])
}

func createArray(a args) (ojson.Value, error) { return append(ojson.Array{}, a...), nil }

func createObject(a args) (ojson.Value, error) {
	if len(a)%2 != 0 {
		return nil, errors.New("the last key has no value")
	}
	out := make(ojson.Object, 0, len(a)/2)
	seen := make(map[string]bool, len(a)/2)
	for i := 0; i < len(a); i += 2 {
		if err := expect("each key", a[i], text); err != nil {
			return nil, err
		}
		if seen[a.text(i)] {
			return nil, fmt.Errorf("the key %q is given twice", a[i])
		}
		seen[a.text(i)] = true
		out = append(out, ojson.Member{Key: a.text(i), Value: a[i+1]})
	}
	return out, nil
}

func flatten(a args) (ojson.Value, error) {
	lists := args(a.array(0))
	if err := expectItems(lists, array); err != nil {
		return nil, err
	}
	total := 0
	for _, list := range lists {
		total += size(list)
	}
	if total*itemSize > MaxSize {
		return nil, ErrTooLarge
	}
	out := make(ojson.Array, 0, total)
	for i := range lists {
		out = append(out, lists.array(i)...)
	}
	return out, nil
}

func distinct(a args) (ojson.Value, error) {
	seen := make(map[string]bool, size(a[0]))
	out := ojson.Array{}
	for _, item := range a.array(0) {
		if id := identity(item); !seen[id] {
			seen[id] = true
			out = append(out, item)
		}
	}
	return out, nil
}

func union(a args) (ojson.Value, error) {
	if err := expectItems(a, kindOf(a[0])); err != nil {
		return nil, err
	}
	budget := MaxSize
	if kindOf(a[0]) == object {
		merged, err := a.object(0), error(nil)
		for i := 1; i < len(a) && err == nil; i++ {
			merged, err = mergeDeeply(merged, a.object(i), &budget)
		}
		return merged, err
	}
	all, err := flatten(args{ojson.Array(a)})
	if err == nil {
		err = scan(all, &budget)
	}
	if err != nil {
		return nil, err
	}
	return distinct(args{all})
}

// builder makes an object whose keys differ in more than case.
type builder struct {
	members ojson.Object
	index   map[string]int
}

func newBuilder() *builder { return &builder{ojson.Object{}, map[string]int{}} }

// slot returns the member for a key. A new one has a nil Value.
func (b *builder) slot(key string) *ojson.Member {
	folded := upper(key)
	at, ok := b.index[folded]
	if !ok {
		at = len(b.members)
		b.index[folded] = at
		b.members = append(b.members, ojson.Member{Key: key})
	}
	return &b.members[at]
}

// mergeDeeply keeps a key where under has it, and spells it as over does. Of keys in under that differ only in case,
// the last stands for all.
func mergeDeeply(under, over ojson.Object, budget *int) (ojson.Object, error) {
	if *budget -= itemSize * (len(under) + len(over)); *budget < 0 {
		return nil, ErrTooLarge
	}
	out := &builder{append(ojson.Object{}, under...), make(map[string]int, len(under)+len(over))}
	for i, m := range under {
		out.index[upper(m.Key)] = i
	}
	replaced := make(map[string]bool, len(over))
	for _, m := range over {
		slot := out.slot(m.Key)
		v, err := mergeValue(m.Key, slot.Value, m.Value, budget)
		if err != nil {
			return nil, err
		}
		slot.Key, slot.Value, replaced[upper(m.Key)] = m.Key, v, true
	}
	merged := out.members[:0]
	for i, m := range out.members {
		if key := upper(m.Key); !replaced[key] || out.index[key] == i {
			merged = append(merged, m)
		}
	}
	return merged, nil
}

// mergeValue merges objects and replaces all else, but null replaces nothing.
func mergeValue(key string, under, over ojson.Value, budget *int) (ojson.Value, error) {
	if ojson.IsNull(under) {
		return over, nil
	}
	switch both := kindOf(under) | kindOf(over); {
	case ojson.IsNull(over):
		return under, nil
	case kindOf(over) == other, both == object|other:
		return nil, ErrUnknown
	case both == object:
		return mergeDeeply(under.(ojson.Object), over.(ojson.Object), budget)
	case both&(array|object) != 0 && both&^other != array:
		return nil, fmt.Errorf("the property %q is %s in one object and %s in the next", key, kindOf(under), kindOf(over))
	}
	return over, nil
}

func shallowMerge(a args) (ojson.Value, error) {
	objects := args(a.array(0))
	if err := expectItems(objects, object); err != nil {
		return nil, err
	}
	out, total := newBuilder(), 0
	for i := range objects {
		if total += size(objects[i]); total*itemSize > MaxSize {
			return nil, ErrTooLarge
		}
		for _, m := range objects.object(i) {
			out.slot(m.Key).Value = m.Value
		}
	}
	return out.members, nil
}

func intersection(a args) (ojson.Value, error) {
	if err := expectItems(a, kindOf(a[0])); err != nil {
		return nil, err
	}
	if kindOf(a[0]) == object {
		return common(a, args.object, func(m ojson.Member) string { return identity(ojson.Object{m}) }), nil
	}
	return distinct(args{common(a, args.array, identity)})
}

// common returns the elements of the first argument that all the others have.
func common[S ~[]E, E any](a args, elements func(args, int) S, id func(E) string) S {
	out := append(S{}, elements(a, 0)...)
	for i := 1; i < len(a); i++ {
		has := map[string]bool{}
		for _, e := range elements(a, i) {
			has[id(e)] = true
		}
		out = slices.DeleteFunc(out, func(e E) bool { return !has[id(e)] })
	}
	return out
}

func byKey(o ojson.Object) ojson.Object {
	out := slices.Clone(o)
	slices.SortStableFunc(out, func(x, y ojson.Member) int { return strings.Compare(upper(x.Key), upper(y.Key)) })
	return out
}

func items(a args) (ojson.Value, error) {
	return ojson.ArrayOf(byKey(a.object(0)), func(m ojson.Member) ojson.Object {
		return ojson.Object{ojson.Text("key", m.Key), {Key: "value", Value: m.Value}}
	}), nil
}

func objectKeys(a args) (ojson.Value, error) {
	return ojson.ArrayOf(byKey(a.object(0)), func(m ojson.Member) ojson.String { return ojson.String(m.Key) }), nil
}
