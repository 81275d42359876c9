package heap

import (
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func growth() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestTheUsersOwnSettingIsLeftAlone(t *testing.T) {
	t.Setenv("GOGC", "50")
	defer debug.SetGCPercent(debug.SetGCPercent(50))
	DelayCollection()
	require.EqualValues(t, 50, growth())
	require.Nil(t, endOfDelay.Load())
}

func TestCollectionGoesOnAfterPreparingForABatch(t *testing.T) {
	t.Setenv("GOGC", "")
	DelayCollection()
	require.Greater(t, growth(), uint64(usualGrowth))
	Expect(manyFiles)
	require.Eventually(t, func() bool { return growth() == batchGrowth }, time.Minute, time.Millisecond)
}
