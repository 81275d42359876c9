package armfn

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestCalls(t *testing.T) {
	data, err := os.ReadFile("testdata/calls.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		call, want, _ := strings.Cut(line, " => ")
		name, arguments, _ := strings.Cut(strings.TrimSuffix(call, ")"), "(")
		args, err := ojson.Parse("[" + arguments + "]")
		require.NoError(t, err, line)
		got, err := Call(name, args.(ojson.Array)...)
		if reason, fails := strings.CutPrefix(want, "error: "); fails {
			assert.ErrorContains(t, err, reason, line)
		} else if assert.NoError(t, err, line) {
			assert.Equal(t, want, ojson.Marshal(got), line)
		}
	}
}

type unknown struct{}

func (unknown) Kind() ojson.Kind { return ojson.OtherKind }

func TestUnknownsAreCarriedOrRefused(t *testing.T) {
	list := ojson.Array{unknown{}, ojson.Int(1)}
	got, err := Call("first", list)
	require.NoError(t, err)
	assert.Equal(t, unknown{}, got)
	for _, name := range []string{"string", "distinct", "max", "flatten"} {
		_, err = Call(name, list)
		require.ErrorIs(t, err, ErrUnknown, name)
	}
}

func TestLambdas(t *testing.T) {
	parity := Lambda{Params: 2, Call: func(a []ojson.Value) (ojson.Value, error) {
		return ojson.Bool(a[0].(ojson.Int)%2 < a[1].(ojson.Int)%2), nil
	}}
	numbers := ojson.Array{ojson.Int(3), ojson.Int(1), ojson.Int(2), ojson.Int(5), ojson.Int(4)}
	got, err := Call("sort", numbers, parity)
	require.NoError(t, err)
	assert.Equal(t, "[2,4,3,1,5]", ojson.Marshal(got))

	_, err = Call("groupBy", numbers, parity)
	require.EqualError(t, err, "groupBy(): its lambda cannot have 2 parameter(s)")
	_, err = Call("map", numbers, Lambda{Params: 1, Call: func([]ojson.Value) (ojson.Value, error) { return nil, assert.AnError }})
	assert.Equal(t, assert.AnError, err)
}

func TestSharedValuesAreMeasuredInFull(t *testing.T) {
	var v ojson.Value = ojson.Int(1)
	for range 60 {
		v = ojson.Array{v, v}
	}
	_, err := Call("string", v)
	require.ErrorIs(t, err, ErrTooLarge)
}
