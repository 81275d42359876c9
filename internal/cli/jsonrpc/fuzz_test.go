package jsonrpc

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/cli/rpc"
)

func FuzzEveryReplyIsJSON(f *testing.F) {
	f.Add(message("version", "{}"))
	f.Add(`{"jsonrpc": "2.0", "id": "é\"", "method": "\u0000", "params": [[]]}`)
	f.Add(`[{"jsonrpc": "2.0", "id": 1.5, "method": "bicep/version"}]`)
	f.Fuzz(func(t *testing.T, body string) {
		if strings.Contains(strings.ToLower(body), "path") {
			t.Skip("it could name a file of this machine")
		}
		var out bytes.Buffer
		require.NoError(t, Serve(t.Context(), strings.NewReader(frame(body)+frame(message("version", "{}"))), &out))
		var last []byte
		for replies := rpc.NewReader(&out); ; {
			reply, err := replies.Body()
			if err != nil {
				require.ErrorIs(t, err, io.EOF)
				break
			}
			require.True(t, json.Valid(reply), string(reply))
			last = reply
		}
		require.Contains(t, string(last), `"version"`)
	})
}
