package lsp

import (
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/bicepx/bicepx/internal/registry/remote/remotetest"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
	"github.com/bicepx/bicepx/semantic"
)

func TestMain(m *testing.M) {
	remotetest.StayOffline()
	m.Run()
}

// object is JSON as an editor writes it, so that the tests do not rest on the server's own types.
type object = map[string]any

const capable = `{
	"workspace": {"workspaceEdit": {"documentChanges": true}, "didChangeWatchedFiles": {"dynamicRegistration": true}, "inlayHint": {"refreshSupport": true}},
	"textDocument": {"completion": {"completionItem": {"snippetSupport": true}}, "hover": {"contentFormat": ["markdown"]},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}`

// editor is a client whose workspace is the working directory.
type editor struct {
	*testing.T
	conn    jsonrpc2.Conn
	input   io.WriteCloser
	ended   chan error
	version int

	mutex     sync.Mutex
	published map[uri.URI][]protocol.Diagnostic
	heard     map[string]int // by method
}

type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

func connect(t *testing.T, archive string, prepare ...func(*server)) *editor {
	sourcetest.WorkIn(t, archive)
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	e := &editor{T: t, input: clientOut, ended: make(chan error, 1), published: map[uri.URI][]protocol.Diagnostic{}, heard: map[string]int{}}
	s := newServer(semantic.Options{})
	s.timing = timing{pause: 5 * time.Millisecond, pollEvery: 20 * time.Millisecond}
	for _, change := range prepare {
		change(s)
	}
	go func() { e.ended <- s.serve(t.Context(), serverIn, serverOut) }()
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(pipes{clientIn, clientOut}))
	e.conn.Go(t.Context(), e.hear)
	t.Cleanup(func() {
		clientOut.Close()
		serverOut.Close()
	})
	return e
}

func start(t *testing.T, capabilities, archive string, prepare ...func(*server)) *editor {
	e := connect(t, archive, prepare...)
	e.ask("initialize", object{"rootUri": e.uri("."), "capabilities": json.RawMessage(capabilities)})
	e.tell("initialized", object{})
	return e
}

func (e *editor) hear(_ context.Context, message *jsonrpc2.Request) (any, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.heard[strings.Clone(message.Method())]++
	var params protocol.PublishDiagnosticsParams
	if message.Method() == "textDocument/publishDiagnostics" && assert.NoError(e, protocol.Unmarshal(message.Params(), &params)) {
		e.published[params.URI] = params.Diagnostics
	}
	return nil, nil
}

func (e *editor) uri(name string) uri.URI {
	if strings.Contains(name, ":") {
		return uri.MustParse(name)
	}
	path, err := filepath.Abs(name)
	require.NoError(e, err)
	return uri.File(path)
}

func (e *editor) tell(method string, params object) {
	require.NoError(e, e.conn.Notify(e.Context(), method, params))
}

// try returns the result as JSON, with the workspace's address left out.
func (e *editor) try(method string, params object) (string, error) {
	var result jsonrpc2.RawMessage
	_, err := e.conn.Call(e.Context(), method, params, &result)
	return strings.ReplaceAll(string(result), string(e.uri("."))+"/", ""), err
}

func (e *editor) ask(method string, params object) string {
	e.Helper()
	result, err := e.try(method, params)
	require.NoError(e, err, method)
	return result
}

func point(line, column int) object { return object{"line": line, "character": column} }

func span(line, column, endLine, endColumn int) object {
	return object{"start": point(line, column), "end": point(endLine, endColumn)}
}

// at returns the parameters of any request about a place.
func (e *editor) at(name string, line, column int) object {
	return object{
		"textDocument": object{"uri": e.uri(name)}, "position": point(line, column), "range": span(line, column, line+100, 0),
		"context": object{"includeDeclaration": true, "triggerKind": 1, "diagnostics": []object{}}, "newName": "fresh",
	}
}

func (e *editor) open(name, text string) {
	e.version = 1
	e.tell("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": "bicep", "version": 1, "text": text}})
}

func (e *editor) edit(name string, changes ...object) {
	e.version++
	e.tell("textDocument/didChange", object{"textDocument": object{"uri": e.uri(name), "version": e.version}, "contentChanges": changes})
}

func (e *editor) await(holds func(*assert.CollectT)) {
	e.Helper()
	require.EventuallyWithT(e, func(t *assert.CollectT) {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		holds(t)
	}, 20*time.Second, time.Millisecond)
}

// shows waits until a file has been published with just these codes.
func (e *editor) shows(name string, want ...string) (found []protocol.Diagnostic) {
	e.Helper()
	address := e.uri(name)
	e.await(func(t *assert.CollectT) {
		var codes []string
		found = e.published[address]
		for _, d := range found {
			codes = append(codes, string(d.Code.(protocol.String)))
		}
		assert.Contains(t, e.published, address)
		assert.Equal(t, want, slices.Sorted(slices.Values(codes)))
	})
	return found
}

func (e *editor) hears(method string, times int) {
	e.Helper()
	e.await(func(t *assert.CollectT) { assert.GreaterOrEqual(t, e.heard[method], times) })
}

func codeOf(t *testing.T, err error) jsonrpc2.Code {
	t.Helper()
	var coded *jsonrpc2.Error
	require.ErrorAs(t, err, &coded)
	return coded.Code
}
