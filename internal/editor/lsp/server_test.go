package lsp

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/bicepx/bicepx/internal/cli/rpc"
	"github.com/bicepx/bicepx/internal/registry/remote/remotetest"
	"github.com/bicepx/bicepx/semantic"
)

const (
	site   = "param title string\noutput address string = title\n"
	caller = "module site 'site.bicep' = { params: { title: 'shop' } }\n"
	files  = "-- site.bicep --\n" + site + "-- main.bicep --\n" + caller
)

func TestLifecycle(t *testing.T) {
	e := connect(t, "")
	_, err := e.try("workspace/symbol", object{"query": ""})
	assert.Equal(t, codeNotInitialized, codeOf(t, err))
	assert.Contains(t, e.ask("initialize", object{"capabilities": object{}}), `"commands":["bicepx.build","bicepx.chooseParameters"]`)

	e.tell("$/nothing", object{})
	e.tell("$/cancelRequest", object{"id": 999})
	e.tell("textDocument/didOpen", object{"textDocument": 1})
	e.hears("window/logMessage", 1)
	_, err = e.try("textDocument/nothing", object{})
	assert.Equal(t, jsonrpc2.MethodNotFound, codeOf(t, err))
	_, err = e.try("textDocument/hover", object{"position": "here"})
	assert.Equal(t, jsonrpc2.InvalidParams, codeOf(t, err))
	assert.Equal(t, "null", e.ask("textDocument/hover", e.at("closed.bicep", 0, 0)))

	assert.Equal(t, "null", e.ask("shutdown", nil))
	_, err = e.try("workspace/symbol", object{"query": ""})
	assert.Equal(t, jsonrpc2.InvalidRequest, codeOf(t, err))
	e.tell("exit", nil)
	require.NoError(t, <-e.ended)
}

func TestOtherWaysToEnd(t *testing.T) {
	e := start(t, capable, "")
	e.tell("exit", nil)
	require.ErrorContains(t, <-e.ended, "without shutdown")

	e = start(t, "{}", "")
	require.NoError(t, e.input.Close())
	require.NoError(t, <-e.ended)
}

func TestAFaultOrACancellationEndsOneRequest(t *testing.T) {
	waiting := make(chan struct{})
	e := start(t, capable, "", func(s *server) {
		s.handlers["faulty"] = func(request, []byte) (any, error) { panic("broken") }
		s.handlers["endless"] = func(r request, _ []byte) (any, error) {
			close(waiting)
			<-r.Done()
			return nil, r.Err()
		}
	})
	ended := make(chan error)
	go func() {
		_, err := e.try("endless", nil)
		ended <- err
	}()
	<-waiting
	e.tell("$/cancelRequest", object{"id": 2})
	assert.Equal(t, protocol.CodeRequestCancelled, codeOf(t, <-ended))

	_, err := e.try("faulty", nil)
	assert.Equal(t, jsonrpc2.InternalError, codeOf(t, err))
	require.ErrorContains(t, err, "internal fault in faulty; please report it: broken")
	e.tell("faulty", nil)
	e.open("main.bicep", "param idle string\n")
	e.shows("main.bicep", "no-unused-params")
}

func TestABadMessageIsAnsweredAndEndsNothing(t *testing.T) {
	for input, code := range map[string]jsonrpc2.Code{
		"Content-Length: 5\r\n\r\n{nope": jsonrpc2.ParseError,
		"Content-Length: 0\r\n\r\n":      jsonrpc2.ParseError,
		"Content-Length: x\r\n\r\n{}":    jsonrpc2.ParseError,
		"Content-Length: 2\r\n\r\n[]":    jsonrpc2.InvalidRequest,
	} {
		in, client := io.Pipe()
		replies, out := io.Pipe()
		ended := make(chan error)
		go func() { ended <- Serve(t.Context(), in, out, semantic.Options{}) }()
		go func() {
			fmt.Fprint(client, input)
			_, _ = rpc.Write(client, jsonrpc2.NewCall(jsonrpc2.NewNumberID(1), "initialize", nil))
		}()
		reader := rpc.NewReader(replies)
		for _, want := range []string{fmt.Sprintf(`"id":null,"error":{"code":%d`, code), "serverInfo"} {
			body, err := reader.Body()
			require.NoError(t, err)
			assert.Contains(t, string(body), want)
		}
		require.NoError(t, client.Close())
		require.NoError(t, <-ended)
	}
}

func TestAnEditThatIsTooLargeClosesItsDocumentAlone(t *testing.T) {
	e := start(t, capable, "")
	for _, name := range []string{"main.bicep", "other.bicep"} {
		e.open(name, "param  idle string\n")
		e.shows(name, "no-unused-params")
	}
	e.edit("main.bicep", object{"text": strings.Repeat("x", rpc.MaxSize)})
	e.hears("window/showMessage", 1)
	e.shows("main.bicep")
	assert.NotContains(t, e.ask("textDocument/formatting", e.at("main.bicep", 0, 0)), "idle")
	assert.Contains(t, e.ask("textDocument/formatting", e.at("other.bicep", 0, 0)), "idle")
}

func TestDiagnosticsFollowEditsIntoCallers(t *testing.T) {
	e := start(t, capable, files)
	e.open("main.bicep", caller)
	e.open("site.bicep", site+"var idle = nowhere\n")
	found := e.shows("site.bicep", "BCP057", "no-unused-vars")
	assert.Equal(t, protocol.DiagnosticSeverityWarning, found[0].Severity)
	assert.Equal(t, protocol.DiagnosticSeverityError, found[1].Severity)
	e.shows("main.bicep", "BCP104")

	e.edit("site.bicep", object{"range": span(1, 0, 3, 0), "text": "output a int = title"}, object{"range": span(0, 12, 0, 99), "text": "int"})
	e.shows("site.bicep")
	e.shows("main.bicep", "BCP036")
	e.tell("textDocument/didClose", e.at("site.bicep", 0, 0))
	e.shows("main.bicep")
	e.edit("main.bicep", object{"text": "param idle int"})
	e.shows("main.bicep", "no-unused-params")
	e.tell("textDocument/didClose", e.at("main.bicep", 0, 0))
	e.shows("main.bicep")
}

func TestChangesOnDiskArriveWithOrWithoutAWatcher(t *testing.T) {
	for _, capabilities := range []string{capable, "{}"} {
		e := start(t, capabilities, files)
		write := func(name, text string) {
			require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
			if capabilities == capable {
				e.hears("client/registerCapability", 1)
				e.tell("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(name), "type": 2}}})
			}
		}
		e.open("main.bicep", caller+"param idle int\n")
		e.shows("main.bicep", "no-unused-params")
		write("bicepconfig.json", `{"analyzers": {"core": {"enabled": false}}}`)
		e.shows("main.bicep")
		write("site.bicep", "param title int\n")
		e.shows("main.bicep", "BCP036")
	}
}

func TestModulesAreRestoredInTheBackground(t *testing.T) {
	store, release := &remotetest.Registry{}, make(chan struct{})
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-release
		store.ServeHTTP(w, r)
	}))
	defer registry.Close()
	t.Setenv("BICEP_TRUSTED_REGISTRIES", "127.0.0.1")
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	e := start(t, capable, "-- bicepconfig.json --\n"+`{"cacheRootDirectory": "cache"}`)
	e.open("main.bicep", fmt.Sprintf("module m 'br:%s/site:1' = {}\n", registry.Listener.Addr()))
	e.shows("main.bicep", "BCP190")
	assert.Contains(t, e.ask("textDocument/hover", e.at("main.bicep", 0, 7)), "module m")
	close(release)
	e.shows("main.bicep", "BCP192")

	store.Add("site", "1", "application/vnd.ms.bicep.module.artifact", "application/vnd.ms.bicep.module.layer.v1+json",
		[]byte(`{"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", "contentVersion": "1.0.0.0",
			"parameters": {"title": {"type": "string"}}, "resources": []}`))
	e.tell("textDocument/didSave", e.at("main.bicep", 0, 0))
	e.shows("main.bicep", "BCP035")
}

func TestPositionsCountUTF16WhateverEndsALine(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		for mark, shift := range map[string]int{"": 0, byteOrderMark: 1} {
			e := start(t, "{}", "")
			e.open("untitled:New", mark+"param who string"+lineEnd+"var idle = 1"+lineEnd+"output a string = '😀é${who}${nobody}'"+lineEnd)
			assert.Equal(t, protocol.Position{Line: 2, Character: 30}, e.shows("untitled:New", "BCP057", "no-unused-vars")[1].Range.Start)
			e.edit("untitled:New", object{"range": span(2, 30, 2, 36), "text": "who"}, object{"range": span(0, 16+shift, 1, 12), "text": ""})
			e.shows("untitled:New")
			var edits []string
			for _, at := range [][2]int{{0, 6 + shift}, {1, 24}, {1, 30}} {
				edits = append(edits, fmt.Sprintf(`{"range":{"start":{"line":%d,"character":%d},"end":{"line":%[1]d,"character":%[3]d}},"newText":"fresh"}`, at[0], at[1], at[1]+3))
			}
			assert.JSONEq(t, `{"changes":{"untitled:New":[`+strings.Join(edits, ",")+`]}}`, e.ask("textDocument/rename", e.at("untitled:New", 1, 25)))
		}
	}
}

func TestEachFeatureOnTheWire(t *testing.T) {
	e := start(t, capable, files)
	e.open("site.bicep", "@description('*a*')\nparam title string\noutput address array = [\n    concat('a', title)\n]\n")
	for method, want := range map[string]string{
		"completion":          `"textEdit":{"range":{"start":{"line":3,"character":16},"end":{"line":3,"character":21}},"newText":"toUpper(${0})"}`,
		"hover":               "```bicep\\nparam title string\\n```\\n\\\\*a\\\\*",
		"signatureHelp":       `"activeSignature":1,"activeParameter":0`,
		"definition":          `{"uri":"site.bicep","range":{"start":{"line":1,"character":6}`,
		"references":          `[{"uri":"main.bicep","range":{"start":{"line":0,"character":39}`,
		"documentHighlight":   `"end":{"line":1,"character":11}},"kind":3}`,
		"prepareRename":       `{"start":{"line":3,"character":16},"end":{"line":3,"character":21}}`,
		"rename":              `{"textDocument":{"uri":"main.bicep","version":null},"edits":[{"range":{"start":{"line":0,"character":39}`,
		"documentSymbol":      `"selectionRange":{"start":{"line":2,"character":7}`,
		"foldingRange":        `[{"startLine":2,"endLine":3}]`,
		"semanticTokens/full": `{"data":[0,1,11,7,0,1,0,5,0,0,0,6,5,3,1,`,
		"formatting":          `"end":{"line":4,"character":0}},"newText":"  concat('a', title)\n"}]`,
		"codeAction":          `{"textDocument":{"uri":"site.bicep","version":1},"edits":[{"range":{"start":{"line":3,"character":4}`,
	} {
		assert.Contains(t, e.ask("textDocument/"+method, e.at("site.bicep", 3, 17)), want, method)
	}
	assert.Contains(t, e.ask("workspace/symbol", object{"query": "sit"}), `"location":{"uri":"main.bicep"`)

	refused := e.at("site.bicep", 3, 17)
	refused["newName"] = "az"
	_, err := e.try("textDocument/rename", refused)
	assert.Equal(t, codeRequestFailed, codeOf(t, err))
}

func TestAColonOrQuoteOpensAListOnlyWhereItStartsOne(t *testing.T) {
	e := start(t, "{}", files)
	for line, opens := range map[string]bool{
		"var a = { b:": false, "var a = 1 /": false, "param a 'x' | 'y' = 'x'": false, "param a 'x' | 'y' = '": true, "module m './": true,
	} {
		e.open("main.bicep", line)
		params := e.at("main.bicep", 0, len(line))
		params["context"] = object{"triggerKind": 2, "triggerCharacter": line[len(line)-1:]}
		answer := e.ask("textDocument/completion", params)
		assert.Equal(t, opens, strings.Contains(answer, "label"), line)
		assert.NotContains(t, answer, "${", "a client without snippets")
	}
}

func TestSnippetsKeepUsersTextAsItIs(t *testing.T) {
	assert.Equal(t, `'\\\${a\}': ${1}, ${2}`, snippet("'\\${a}': \x00, \x00"))
}

func TestCommands(t *testing.T) {
	e := start(t, capable, files+`-- site.bicepparam --
using 'site.bicep'
param title = 'blog'
-- site.parameters.json --
{"parameters": {"Title": {"value": "wiki"}}}`)
	run := func(command string, arguments ...any) (string, error) {
		return e.try("workspace/executeCommand", object{"command": command, "arguments": arguments})
	}
	e.open("site.bicep", site+"resource g 'Microsoft.Network/routeTables@2023-11-01' = { name: title }\n")
	message, err := run(buildCommand, e.uri("site.bicep"))
	require.NoError(t, err)
	assert.Contains(t, message, "site.json")
	written, err := os.ReadFile("site.json")
	require.NoError(t, err)
	assert.Contains(t, string(written), "routeTables")

	hints := func() string { return e.ask("textDocument/inlayHint", e.at("site.bicep", 0, 0)) }
	assert.Equal(t, "[]", hints())
	for parameters, want := range map[string]string{"site.bicepparam": "= 'blog'", "site.parameters.json": "= 'wiki'"} {
		_, err = run(chooseCommand, e.uri("site.bicep"), e.uri(parameters))
		require.NoError(t, err)
		assert.Contains(t, hints(), `{"position":{"line":2,"character":69},"label":"`+want)
	}
	e.hears("workspace/inlayHint/refresh", 2)
	_, err = run(chooseCommand, e.uri("site.bicep"), nil)
	require.NoError(t, err)
	assert.Equal(t, "[]", hints())
	_, err = run(chooseCommand, e.uri("main.bicep"), e.uri("site.bicepparam"))
	require.ErrorContains(t, err, "is not for main.bicep")
	_, err = run(chooseCommand, e.uri("main.bicep"), e.uri("absent.json"))
	require.ErrorContains(t, err, "it does not exist")

	e.edit("site.bicep", object{"text": "var a = nowhere"})
	_, err = run(buildCommand, e.uri("site.bicep"))
	require.ErrorContains(t, err, "BCP057")
	kept, err := os.ReadFile("site.json")
	require.NoError(t, err)
	assert.Equal(t, written, kept)
	_, err = run(buildCommand, "untitled:New")
	require.ErrorContains(t, err, "save the file first")
}

func TestEveryRequestIsAnsweredWhileAFileIsTyped(t *testing.T) {
	const text = `import * as s from 'site.bicep'
@allowed(['é'])
param p { a: int?, *: string }[] = []
resource r 'Microsoft.Network/routeTables@2023-11-01' = [for (x, i) in p: if (x.?a == 1) {
  name: 'n${map(p, y => y['a'])[^i]}'
  resource c 'routes' = { ...x }
} else existing { id: r[0]::c.id }]
func f(n int) int => -n // done
` + caller
	e := start(t, capable, files)
	e.open("main.bicep", "")
	line, column := 0, 0
	for _, letter := range text {
		e.edit("main.bicep", object{"range": span(line, column, line, column), "text": string(letter)})
		if column++; letter == '\n' {
			line, column = line+1, 0
		}
		for _, method := range []string{"hover", "signatureHelp", "definition", "documentHighlight", "codeAction", "documentSymbol", "foldingRange", "semanticTokens/full"} {
			e.ask("textDocument/"+method, e.at("main.bicep", line, column))
		}
		if line != 3 {
			e.ask("textDocument/completion", e.at("main.bicep", line, column))
		}
	}
	assert.Contains(t, e.ask("textDocument/hover", e.at("main.bicep", line-1, 8)), "module site 'site.bicep'")
}

// Each edit names a module, a resource type and a value that no edit before it did.
func TestMemoryStaysLevel(t *testing.T) {
	e := start(t, capable, files)
	e.open("main.bicep", "")
	live := func(first, last int) int64 {
		for i := first; i < last; i++ {
			e.edit("main.bicep", object{"text": fmt.Sprintf("module m 'm%d.bicep' = {}\nresource r 'A.B/c%[1]d@2020-01-01' existing = { name: n%[1]d }\n", i)})
			e.ask("textDocument/hover", e.at("main.bicep", 1, 9))
		}
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	early := live(0, 200)
	assert.Less(t, live(200, 1200)-early, int64(60<<10))
}
