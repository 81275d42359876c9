package armfn

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestArithmeticIsExactOrRefused(t *testing.T) {
	var edges []int64
	for _, n := range []int64{0, 1, 2, 3, 1 << 31, 1 << 32, 3037000499, 3037000500, 1 << 62, math.MaxInt64 - 1, math.MaxInt64} {
		edges = append(edges, n, -n, -n-1)
	}
	for name, exact := range map[string]func(z, x, y *big.Int) *big.Int{
		"add": (*big.Int).Add, "sub": (*big.Int).Sub, "mul": (*big.Int).Mul, "div": (*big.Int).Quo, "mod": (*big.Int).Rem,
	} {
		for _, x := range edges {
			for _, y := range edges {
				got, err := Call(name, ojson.Int(x), ojson.Int(y))
				if y == 0 && (name == "div" || name == "mod") {
					require.ErrorContains(t, err, "zero")
				} else if want := exact(new(big.Int), big.NewInt(x), big.NewInt(y)); want.IsInt64() {
					require.Equal(t, ojson.Int(want.Int64()), got, "%s(%d, %d)", name, x, y)
				} else {
					require.ErrorContains(t, err, "64 bits", "%s(%d, %d)", name, x, y)
				}
			}
		}
	}
}
