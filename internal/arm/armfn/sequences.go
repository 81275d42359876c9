package armfn

import (
	"errors"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func concat(a args) (ojson.Value, error) {
	switch {
	case expectItems(a, scalar) == nil:
		return joinText(a, "")
	case expectItems(a, array) == nil:
		return flatten(args{ojson.Array(a)})
	}
	return nil, errors.New("either every argument must be an array, or none")
}

func size(v ojson.Value) int {
	switch v := v.(type) {
	case ojson.String:
		return TextLength(string(v))
	case ojson.Array:
		return len(v)
	case ojson.Object:
		return len(v)
	}
	return 0
}

func length(a args) (ojson.Value, error) { return ojson.Int(size(a[0])), nil }
func empty(a args) (ojson.Value, error)  { return ojson.Bool(size(a[0]) == 0), nil }

func contains(a args) (ojson.Value, error) {
	if list, ok := a[0].(ojson.Array); ok {
		at, err := findItem(list, a[1], 0, 1)
		return ojson.Bool(at >= 0), err
	}
	if err := expect("what is looked for in "+Describe(a[0]), a[1], text); err != nil {
		return nil, err
	}
	if o, ok := a[0].(ojson.Object); ok {
		return ojson.Bool(o.IndexFold(a.text(1)) >= 0), nil
	}
	return ojson.Bool(strings.Contains(a.text(0), a.text(1))), nil
}

func findItem(list ojson.Array, wanted ojson.Value, from, step int) (ojson.Int, error) {
	budget := MaxSize
	if err := scan(wanted, &budget); err != nil && len(list) > 0 {
		return 0, err
	}
	for i := from; i >= 0 && i < len(list); i += step {
		if kind := list[i].Kind(); kind != wanted.Kind() && kind != ojson.OtherKind {
			continue
		}
		if err := scan(list[i], &budget); err != nil || ojson.Equal(list[i], wanted) {
			return ojson.Int(i), err
		}
	}
	return -1, nil
}

func indexOf(a args) (ojson.Value, error) {
	if list, ok := a[0].(ojson.Array); ok {
		return findItem(list, a[1], 0, 1)
	}
	return findText(a, strings.Index)
}

func lastIndexOf(a args) (ojson.Value, error) {
	if list, ok := a[0].(ojson.Array); ok {
		return findItem(list, a[1], len(list)-1, -1)
	}
	if a[1] == ojson.String("") {
		return ojson.Int(max(0, size(a[0])-1)), nil
	}
	return findText(a, strings.LastIndex)
}

func findText(a args, index func(s, part string) int) (ojson.Value, error) {
	if err := expect("what is looked for in a string", a[1], text); err != nil {
		return nil, err
	}
	s := upper(a.text(0))
	at := index(s, upper(a.text(1)))
	if at > 0 {
		at = TextLength(s[:at])
	}
	return ojson.Int(at), nil
}

// part returns the items or code units from one position up to another, as far as they exist.
func part(v ojson.Value, from, to int) ojson.Value {
	n := size(v)
	from, to = min(max(from, 0), n), min(max(to, 0), n)
	if list, ok := v.(ojson.Array); ok {
		return list[from:to:to]
	}
	return cut(string(v.(ojson.String)), from, to)
}

func first(a args) (ojson.Value, error) { return element(a[0], 0), nil }
func last(a args) (ojson.Value, error)  { return element(a[0], size(a[0])-1), nil }

func element(v ojson.Value, at int) ojson.Value {
	v = part(v, at, at+1)
	if list, ok := v.(ojson.Array); ok {
		if len(list) == 0 {
			return ojson.Null{}
		}
		return list[0]
	}
	return v
}

func take(a args) (ojson.Value, error) {
	if a[0] == ojson.String("") {
		return a[0], nil
	}
	n, err := a.int32(1)
	return part(a[0], 0, n), err
}

func skip(a args) (ojson.Value, error) {
	n, err := a.int32(1)
	return part(a[0], n, size(a[0])), err
}
