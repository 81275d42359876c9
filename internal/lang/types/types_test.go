package types

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

func literal(json string) Type {
	value, err := ojson.Parse(json)
	if err != nil {
		panic(err)
	}
	return OfValue(value)
}

// linked returns the type of a list whose links hold a value.
func linked(value Type) *Object {
	link := &Object{}
	link.Properties = []Property{{Name: "next", Type: Defer(func() Type { return Nullable(link) })}, {Name: "value", Type: value, Flags: Required}}
	return link
}

func TestAssignable(t *testing.T) {
	network := &Resource{Name: ResourceName{"A/networks", "1"}, Body: AnyObject}
	keep := &Lambda{Params: []Type{AnyString, AnyInt}, Optional: 1, Result: AnyBool}
	for _, c := range []struct {
		source, target Type
		want           bool
	}{
		{AnyString, literal(`"a"`), false},
		{&String{Flags: Loose}, literal(`"a"`), true},
		{&String{Flags: Loose}, literal(`1`), false},
		{literal(`"A"`), literal(`"a"`), false},
		{Nullable(AnyString), AnyString, false},
		{literal(`[1]`), &Array{Item: AnyString}, true}, // only the kind counts
		{network, AnyObject, true},
		{network, &Resource{Name: ResourceName{"a/NETWORKS", "2"}}, true},
		{network, &Parent{Child: ResourceName{Type: "A/networks/subnets"}}, true},
		{network, &Parent{Child: ResourceName{Type: "A/networks/subnets/rules"}}, false},
		{&Array{Item: network}, Dependency, true},
		{AnyString, Dependency, false},
		{Never, Dependency, false},
		{&Lambda{Params: []Type{AnyString}, Result: True}, keep, true},
		{&Lambda{Result: True}, keep, false},
		{&Lambda{Params: []Type{AnyString}, Result: AnyInt}, keep, false},
	} {
		assert.Equal(t, c.want, Assignable(c.source, c.target), "%s to %s", Name(c.source), Name(c.target))
	}
}

func TestCollapse(t *testing.T) {
	for want, members := range map[string][]Type{
		"bool":                 {True, False},
		"null | string":        {literal(`"a"`), Null, AnyString},
		"string | 'b'":         {&String{Pattern: "^a"}, literal(`"ab"`), literal(`"b"`)},
		"int[]":                {literal(`[]`), literal(`[1, 2]`), &Array{Item: AnyInt}},
		"int[] | ['a', 'b']":   {literal(`["a", "b"]`), &Array{Item: AnyInt}},
		"{ a: bool, b: true }": {literal(`{"a": true}`), literal(`{"a": false, "b": true}`)},
	} {
		got, ok := Collapse(members...)
		assert.True(t, ok, want)
		assert.Equal(t, want, Name(got))
	}
	_, ok := Collapse(AnyInt, AnyString)
	assert.False(t, ok)
	assert.True(t, Simplify(AnyString, &String{Flags: Secure}).Has(Secure), "what may be a secret is one")
}

func TestObjectsMergeByTheirTagOrElseByTheirProperties(t *testing.T) {
	tagged, ok := Simplify(literal(`{"a": "x", "kind": "one", "size": 1}`), literal(`{"a": "y", "kind": "two"}`)).(*Tagged)
	require.True(t, ok)
	assert.Equal(t, "kind", tagged.Tag)
	assert.Equal(t, "'one' | 'two'", Name(tagged.Tags()))
	assert.Nil(t, tagged.Variant("three"))
	assert.Nil(t, tagged.Shared("none"))
	assert.Equal(t, "null | 1", Name(tagged.Shared("size").Type.Resolve()))
	assert.True(t, tagged.Shared("size").Flags.Has(Fallback))

	merged := Simplify(literal(`{"both": 1, "one": 1}`), literal(`{"both": 2}`)).(*Object)
	assert.True(t, merged.Property("both").Flags.Has(Required))
	assert.False(t, merged.Property("one").Flags.Has(Required))
}

func TestWalksOfTypesThatRecurEnd(t *testing.T) {
	next := func(link Type) Type { return NonNull(link.(*Object).Property("next").Type.Resolve()) }
	merged := Simplify(linked(AnyInt), linked(AnyBool))
	assert.Same(t, next(merged), next(next(merged)))

	endless := &Tuple{}
	endless.Items = []Ref{endless, literal(`"é"`)}
	_, known := ValueOf(endless)
	assert.False(t, known)
	for _, long := range []Type{endless, literal(`"` + strings.Repeat("é", 500) + `"`)} {
		assert.LessOrEqual(t, len(Name(long)), maxNameLength+len("..."))
		assert.True(t, utf8.ValidString(Name(long)))
	}
}

func TestSecrets(t *testing.T) {
	secure := linked(&Array{Item: &String{Flags: Secure}})
	var secrets Secrets
	for _, c := range []struct {
		t    Type
		path string
	}{
		{linked(AnyString), ""},
		{secure, ".value[*]"},
		{secure.Properties[0].Type.Resolve(), ".value[*]"}, // passed on the way, before the secret was found
		{&Object{Rest: &Property{Type: &Tuple{Items: []Ref{AnyInt, secure}}}}, ".*[1].value[*]"},
	} {
		path, found := secrets.Path(c.t)
		assert.Equal(t, c.path, path)
		assert.Equal(t, c.path != "", found)
	}
	for _, inVariants := range []bool{false, true} {
		_, found := (&Secrets{InVariants: inVariants}).Path(&Tagged{Variants: []Variant{{"a", AnyObject}, {"b", secure}}})
		assert.Equal(t, inVariants, found)
	}
}

func TestViewsReachInsideAndLeaveTheOriginal(t *testing.T) {
	inner := &Object{Properties: []Property{
		{Name: "id", Type: AnyString, Flags: ReadOnly},
		{Name: "tier", Type: UnionOf(literal(`"a"`), literal(`"b"`)), Flags: WriteOnly},
	}}
	outer := &Object{Properties: []Property{{Name: "inner", Type: inner}}}
	inside := func(view Type) *Object { return view.(*Object).Property("inner").Type.Resolve().(*Object) }
	flags := func(o *Object) []PropertyFlags {
		return []PropertyFlags{o.Property("id").Flags, o.Property("tier").Flags}
	}
	assert.Equal(t, []PropertyFlags{ReadOnly, 0}, flags(inside(Readable(outer))))
	assert.Equal(t, []PropertyFlags{0, WriteOnly}, flags(inside(Writable(outer))))
	assert.Equal(t, []PropertyFlags{ReadOnly, WriteOnly}, flags(inner))
	assert.Same(t, Readable(outer), Readable(Readable(outer)))
	assert.True(t, Assignable(literal(`"c"`), inside(Opened(outer)).Property("tier").Type.Resolve()))
	assert.NotNil(t, inside(Opened(outer)).PropertyOrRest("new"))
	assert.Nil(t, inner.PropertyOrRest("new"))
}

func TestLargeTypesBehaveAsSmallOnes(t *testing.T) {
	object, members := &Object{}, []Type{}
	for i := range 2 * mostAlternatives {
		object.Properties = append(object.Properties, Property{Name: fmt.Sprint("p", i/2)})
		members = append(members, &IntLiteral{Value: int64(i)}, &IntLiteral{Value: int64(i / 2)})
	}
	assert.Same(t, &object.Properties[18], object.Property("p9"), "the first of a name counts")
	assert.Nil(t, object.Property("P9"))
	union := UnionOf(members...)
	assert.Len(t, Members(union), 2*mostAlternatives)
	assert.Equal(t, Between(0, 2*mostAlternatives-1), ValuesOf(union))
	assert.Same(t, Any, Bounded(union))
	assert.NotSame(t, Any, Bounded(UnionOf(union, &Module{})))
}

func TestSpelling(t *testing.T) {
	assert.Equal(t, `'it\'s \${a} $b \\ \n\r\t é'`, spelling.Quote("it's ${a} $b \\ \n\r\t é"))
	for name, want := range map[string]string{"_a1": "_a1", "1a": "'1a'", "": "''", "a-b": "'a-b'", "é": "'é'", "a@": "'a@'"} {
		assert.Equal(t, want, QuoteKey(name))
	}
	assert.Equal(t, "(null | int)[][]", Name(&Array{Item: &Array{Item: Nullable(AnyInt)}}))
	assert.Equal(t, Exactly(3), LengthOf(literal(`"é😀"`)), "ARM counts UTF-16 code units")
}
