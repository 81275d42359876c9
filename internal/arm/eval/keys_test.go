package eval

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestAnIndexFindsWhatASearchDoes(t *testing.T) {
	var o ojson.Object
	for i := range 100 {
		o = append(o, ojson.Member{Key: fmt.Sprint("k", i%90), Value: ojson.Int(i)})
	}
	r := new(run)
	for range 40 {
		for key, want := range map[ojson.String]ojson.Int{"k5": 5, "K6": 6, "k89": 89} {
			got, err := r.index(o, key)
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
		_, err := r.index(o[:70], ojson.String("k89"))
		require.Error(t, err)
	}
}
