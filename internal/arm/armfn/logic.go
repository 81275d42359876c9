package armfn

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func constantTrue(args) (ojson.Value, error)  { return ojson.Bool(true), nil }
func constantFalse(args) (ojson.Value, error) { return ojson.Bool(false), nil }
func constantNull(args) (ojson.Value, error)  { return ojson.Null{}, nil }

func not(a args) (ojson.Value, error) { return !a[0].(ojson.Bool), nil }

func and(a args) (ojson.Value, error) {
	return ojson.Bool(!slices.Contains(a, ojson.Value(ojson.Bool(false)))), nil
}

func or(a args) (ojson.Value, error) {
	return ojson.Bool(slices.Contains(a, ojson.Value(ojson.Bool(true)))), nil
}

func choose(a args) (ojson.Value, error) {
	if a[0].(ojson.Bool) {
		return a[1], nil
	}
	return a[2], nil
}

func coalesce(a args) (ojson.Value, error) {
	for i, v := range a {
		if v.Kind() == ojson.OtherKind && i < len(a)-1 {
			return nil, ErrUnknown
		}
		if v.Kind() != ojson.NullKind {
			return v, nil
		}
	}
	return ojson.Null{}, nil
}

func fail(a args) (ojson.Value, error) { return nil, errors.New(a.text(0)) }

// equals needs to know no more than it takes to tell the two apart by kind.
func equals(a args) (ojson.Value, error) {
	if a[0].Kind() != a[1].Kind() {
		return ojson.Bool(false), nil
	}
	budget := 2 * MaxSize
	if err := cmp.Or(scan(a[0], &budget), scan(a[1], &budget)); err != nil {
		return nil, err
	}
	return ojson.Bool(ojson.Equal(a[0], a[1])), nil
}

// identity returns a string that two known values share only if they are the same.
func identity(v ojson.Value) string { return string(appendIdentity(nil, v)) }

func appendIdentity(buf []byte, v ojson.Value) []byte {
	appendText := func(s string) { buf = append(append(strconv.AppendInt(buf, int64(len(s)), 10), ':'), s...) }
	buf = append(buf, byte(v.Kind()))
	switch v := v.(type) {
	case ojson.Array:
		for _, item := range v {
			buf = appendIdentity(buf, item)
		}
	case ojson.Object:
		for _, m := range v.Sorted() {
			appendText(m.Key)
			buf = appendIdentity(buf, m.Value)
		}
	default:
		appendText(plainText(v))
	}
	return append(buf, ';')
}

func less(a args) (ojson.Value, error)            { return ordered(a, -1, -1) }
func lessOrEquals(a args) (ojson.Value, error)    { return ordered(a, -1, 0) }
func greater(a args) (ojson.Value, error)         { return ordered(a, 1, 1) }
func greaterOrEquals(a args) (ojson.Value, error) { return ordered(a, 0, 1) }

// collators order strings as a dictionary does, which is how ARM compares them: 'a' < 'A' < 'b'.
var collators = sync.Pool{New: func() any { return collate.New(language.Und) }}

func ordered(a args, low, high int) (ojson.Value, error) {
	var order int
	switch kindOf(a[0]) | kindOf(a[1]) {
	case text:
		collator := collators.Get().(*collate.Collator)
		order = collator.CompareString(a.text(0), a.text(1))
		collators.Put(collator)
	case integer, fraction, number:
		order = compareNumbers(a[0], a[1], big.ToZero)
	default:
		return nil, fmt.Errorf("cannot compare %s with %s", kindOf(a[0]), kindOf(a[1]))
	}
	return ojson.Bool(low <= order && order <= high), nil
}
