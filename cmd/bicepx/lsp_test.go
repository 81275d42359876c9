package main

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheLanguageServerRunsUnderBothNames(t *testing.T) {
	const message = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}`
	for _, args := range [][]string{{"bicepx", "lsp"}, {"bin/bicep-langserver"}, {"bicep-langserver.exe", "--stdio"}} {
		stdin, requests := io.Pipe()
		answers, stdout := io.Pipe()
		var stderr strings.Builder
		status := make(chan int)
		go func() { status <- run(t.Context(), args, stdin, stdout, &stderr) }()
		_, err := fmt.Fprintf(requests, "Content-Length: %d\r\n\r\n%s", len(message), message)
		require.NoError(t, err)
		answer := make([]byte, 1<<16)
		size, err := answers.Read(answer)
		require.NoError(t, err)
		assert.Contains(t, string(answer[:size]), `"serverInfo":{"name":"bicepx"`)
		require.NoError(t, requests.Close())
		assert.Zero(t, <-status, &stderr)
	}
}
