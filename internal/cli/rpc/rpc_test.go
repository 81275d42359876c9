package rpc

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.lsp.dev/jsonrpc2"
)

func TestAMessageThatIsTooLargeIsRefusedBeforeItArrives(t *testing.T) {
	r := NewReader(strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n", int64(1)<<50)))
	_, _, err := r.Next()
	require.ErrorContains(t, err, "the limit is 64 MB")
	_, _, err = r.Next()
	require.ErrorIs(t, err, io.EOF)
}

func TestAFullBacklogHoldsTheClientBack(t *testing.T) {
	for size, fitting := range map[int]int{1: MostWaiting, MaxSize: 2} {
		synctest.Test(t, func(t *testing.T) {
			b, added := NewBacklog(), false
			var done func()
			for range fitting {
				_, done = b.Add(t.Context(), jsonrpc2.ID{}, size)
			}
			go func() {
				b.Add(t.Context(), jsonrpc2.ID{}, size)
				added = true
			}()
			synctest.Wait()
			assert.False(t, added)
			done()
			synctest.Wait()
			assert.True(t, added)
		})
	}
}

func TestCancelTellsANumberFromItsText(t *testing.T) {
	b := NewBacklog()
	byNumber, _ := b.Add(t.Context(), jsonrpc2.NewNumberID(1), 0)
	byText, _ := b.Add(t.Context(), jsonrpc2.NewStringID("1"), 0)
	notification, _ := b.Add(t.Context(), jsonrpc2.ID{}, 0)
	b.Cancel(nil)
	b.Cancel([]byte(`{"id": "1"}`))
	require.Error(t, byText.Err())
	require.NoError(t, byNumber.Err())
	b.Cancel([]byte(`{"id": 1}`))
	require.Error(t, byNumber.Err())
	require.NoError(t, notification.Err())
}
