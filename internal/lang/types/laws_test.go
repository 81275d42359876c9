package types

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// random makes small types and values, so that they often overlap.
type random struct{ *rand.Rand }

func seeded(t *testing.T, check func(random)) {
	for seed := uint64(0); seed < 600 && !t.Failed(); seed++ {
		check(random{rand.New(rand.NewPCG(seed, 1))})
	}
}

func (r random) limits(floor int64) (low, high Bound) {
	start := floor + r.Int64N(4)
	if r.IntN(3) > 0 {
		low = Limit(start)
	}
	if r.IntN(3) > 0 {
		high = Limit(start + r.Int64N(3))
	}
	return low, high
}

func (r random) scalar() ojson.Value {
	return []ojson.Value{ojson.Null{}, ojson.Bool(r.IntN(2) == 0), ojson.Int(r.IntN(9) - 3), ojson.String("abcde"[:r.IntN(6)])}[r.IntN(4)]
}

func (r random) value(depth int) ojson.Value {
	if depth == 0 || r.IntN(2) == 0 {
		return r.scalar()
	}
	if r.IntN(2) == 0 {
		return ojson.Array{r.value(depth - 1), r.value(depth - 1)}[:r.IntN(3)]
	}
	return ojson.Object{{Key: "b", Value: r.value(depth - 1)}, {Key: "a", Value: r.value(depth - 1)}}[:r.IntN(3)]
}

// flat returns a type with nothing inside it.
func (r random) flat() Type {
	switch r.IntN(7) {
	case 0:
		low, high := r.limits(-2)
		return &Int{Min: low, Max: high}
	case 1:
		low, high := r.limits(0)
		return &String{MinLength: low, MaxLength: high}
	case 2:
		return []Type{AnyBool, Never}[r.IntN(2)]
	}
	return OfValue(r.scalar())
}

func (r random) flats() []Type {
	all := make([]Type, r.IntN(6))
	for i := range all {
		all[i] = r.flat()
	}
	return all
}

// holds is what a flat type, or a union of them, means.
func holds(t Type, v ojson.Value) bool {
	within := func(r Interval, n int64) bool { return r.Low <= n && n <= r.High }
	return slices.ContainsFunc(Members(t), func(member Type) bool {
		if only, literal := ValueOf(member); literal {
			return only == v
		}
		switch v := v.(type) {
		case ojson.Int:
			return IsInt(member) && within(ValuesOf(member), int64(v))
		case ojson.String:
			return IsString(member) && within(LengthOf(member), int64(len(v)))
		case ojson.Bool:
			return IsBool(member)
		}
		return false
	})
}

func spelled(t Type) (members []string) {
	for _, member := range Members(t) {
		members = append(members, fmt.Sprint(Name(member), ValuesOf(member), LengthOf(member)))
	}
	slices.Sort(members)
	return members
}

func TestUnionsIgnoreOrderGroupingAndRepeats(t *testing.T) {
	seeded(t, func(r random) {
		all := r.flats()
		union, cut := UnionOf(all...), r.IntN(len(all)+1)
		r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		assert.Equal(t, spelled(union), spelled(UnionOf(UnionOf(all[:cut]...), Never, UnionOf(all[cut:]...))))
		assert.Equal(t, spelled(union), spelled(UnionOf(append(all, union)...)))
		assert.Same(t, Any, UnionOf(union, Any))
		assert.Same(t, Error, UnionOf(Any, union, Error))
	})
}

func TestAUnionAndItsSimplestFormHoldTheValuesOfItsMembers(t *testing.T) {
	seeded(t, func(r random) {
		all := r.flats()
		union, simple := UnionOf(all...), Simplify(all...)
		for range 20 {
			v := r.scalar()
			want := slices.ContainsFunc(all, func(member Type) bool { return holds(member, v) })
			assert.Equal(t, want, holds(union, v), "%v in %v", v, spelled(union))
			assert.Equal(t, want, holds(simple, v), "%v in %v from %v", v, spelled(simple), spelled(union))
			assert.True(t, !want || Assignable(OfValue(v), simple), "%v to %v", v, spelled(simple))
		}
		assert.Equal(t, spelled(simple), spelled(Simplify(simple)))
	})
}

func TestAssignabilityIsAnOrderThatUnionsRespect(t *testing.T) {
	seeded(t, func(r random) {
		all := r.flats()
		a, b, c := UnionOf(all...), UnionOf(r.flats()...), UnionOf(r.flats()...)
		assert.True(t, Assignable(a, UnionOf(b, a)), Name(a))
		assert.Equal(t, !slices.ContainsFunc(all, func(member Type) bool { return !Assignable(member, b) }), Assignable(a, b), "%s to %s", Name(a), Name(b))
		assert.True(t, !Assignable(a, b) || !Assignable(b, c) || Assignable(a, c), "%s to %s to %s", Name(a), Name(b), Name(c))
	})
}

func TestNullComesAndGoes(t *testing.T) {
	seeded(t, func(r random) {
		solid := UnionOf(append(slices.DeleteFunc(r.flats(), func(member Type) bool { return member == Null }), True)...)
		assert.False(t, IsNullable(solid))
		assert.True(t, IsNullable(Nullable(solid)))
		assert.Equal(t, spelled(UnionOf(solid, Null)), spelled(Nullable(Nullable(solid))))
		assert.Same(t, solid, NonNull(Nullable(solid)))
	})
}

func TestALiteralTypeGivesItsValueBack(t *testing.T) {
	seeded(t, func(r random) {
		v := r.value(3)
		back, ok := ValueOf(OfValue(v))
		require.True(t, ok)
		assert.Equal(t, ojson.Marshal(v), ojson.Marshal(back))
	})
}

func TestIntervalsHoldEveryResult(t *testing.T) {
	seeded(t, func(r random) {
		// pick returns an interval and a number in it.
		pick := func(numbers ...int64) (Interval, int64) {
			three := []int64{numbers[r.IntN(len(numbers))], numbers[r.IntN(len(numbers))], numbers[r.IntN(len(numbers))]}
			slices.Sort(three)
			return Between(three[0], three[2]), three[1]
		}
		check := func(got Interval, result *big.Int, operation string) {
			assert.True(t, !result.IsInt64() || got.Low <= result.Int64() && result.Int64() <= got.High, "%s: %v is outside %v", operation, result, got)
		}
		lengths, length := pick(0, 1, 2, 9, 1<<40, math.MaxInt64-1)
		others, other := pick(0, 1, 3, 1<<40)
		counts, count := pick(math.MinInt64+1, -100, -9, -1, 0, 1, 10, 1<<40, math.MaxInt64-1)
		check(lengths.Plus(counts), new(big.Int).Add(big.NewInt(length), big.NewInt(count)), "plus")
		check(lengths.Times(others), new(big.Int).Mul(big.NewInt(length), big.NewInt(other)), "times")
		check(lengths.UpTo(counts), big.NewInt(min(length, max(count, 0))), "take")
		check(lengths.Without(counts), big.NewInt(max(length-max(count, 0), 0)), "skip")
		check(LengthAsText(IntOf(counts, 0)), big.NewInt(int64(len(strconv.FormatInt(count, 10)))), "text")
	})
}
