package lsp

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.lsp.dev/protocol"
)

func TestChangesAtOnceEqualOneAfterAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int) string {
		var text strings.Builder
		for range random.IntN(most) {
			text.WriteString([]string{"a", "b", "é", "😀", "\r", "\n", "\r\n"}[random.IntN(7)])
		}
		return text.String()
	}
	somewhere := func() protocol.Position {
		return protocol.Position{Line: random.Uint32N(6), Character: random.Uint32N(5)}
	}
	for range 20_000 {
		text := some(16)
		want := text
		var changes []protocol.TextDocumentContentChangeEvent
		for range random.IntN(6) {
			if random.IntN(20) == 0 {
				want = some(16)
				changes = append(changes, &protocol.TextDocumentContentChangeWholeDocument{Text: want})
			}
			change := &protocol.TextDocumentContentChangePartial{Range: protocol.Range{Start: somewhere(), End: somewhere()}, Text: some(4)}
			start := offsetIn(want, change.Range.Start)
			want, changes = want[:start]+change.Text+want[max(start, offsetIn(want, change.Range.End)):], append(changes, change)
		}
		require.Equal(t, want, changed(text, changes), "%q", text)
	}
}
