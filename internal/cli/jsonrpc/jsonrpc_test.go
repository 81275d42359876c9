package jsonrpc

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/rpc"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const project = `
-- main.bicep --
metadata owner = 'ops'
@export()
type tier = 'a' | 'b'
@description('Its name')
param name string
param size tier?
@secure()
param key string = ''
resource table 'Microsoft.Network/routeTables@2023-04-01' = {
  name: name
  location: loadTextContent('place.txt')
  tags: { key: key }
}
-- place.txt --
-- main.bicepparam --
using 'main.bicep'
param name = 'first'
-- input.bicepparam --
using 'main.bicep'
param name = 'rt-${externalInput('stage', 1).name}'
param key = externalInput('key')
-- broken.bicep --
output a string = '😀${nope}'
module gone 'gone.bicep'={}
var text = loadTextContent('gone.txt')
-- strict.json --
{"analyzers": {"core": {"rules": {"no-unused-params": {"level": "error"}}}}}
`

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func message(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": 7, "method": "bicep/%s", "params": %s}`, method, params)
}

func parse(t *testing.T, text string) ojson.Value {
	t.Helper()
	value, err := ojson.Parse(text)
	require.NoError(t, err, text)
	return value
}

func (s *server) result(t *testing.T, method, params string) ojson.Value {
	t.Helper()
	result, err := s.call(t.Context(), "bicep/"+method, []byte(params))
	require.NoError(t, err)
	return parse(t, string(result))
}

func TestCompileSeesChangesAndKeepsNoSettings(t *testing.T) {
	sourcetest.WorkIn(t, project)
	s := newServer()
	for _, place := range []string{"westus", "eastus"} {
		require.NoError(t, os.WriteFile("place.txt", []byte(place), 0o600))
		assert.Contains(t, ojson.StringAt(s.result(t, "compile", `{"path": "main.bicep"}`), "contents"), place)
		assert.Equal(t, ojson.Bool(false), ojson.At(s.result(t, "compile", `[{"path": "main.bicep", "configPath": "strict.json"}]`), "success"))
	}
	for _, c := range [][2]string{{`{"name": "second"}`, "second"}, {`{}`, "first"}} {
		built := s.result(t, "compileParams", `{"path": "main.bicepparam", "parameterOverrides": `+c[0]+`}`)
		assert.Equal(t, c[1], ojson.StringAt(parse(t, ojson.StringAt(built, "parameters")), "parameters", "name", "value"))
		assert.Contains(t, ojson.StringAt(built, "template"), "routeTables")
	}
	failed := s.result(t, "compile", `{"path": "broken.bicep"}`)
	assert.Nil(t, ojson.At(failed, "contents"))
	assert.Contains(t, ojson.Marshal(failed), `"range":{"start":{"line":0,"char":23},"end":{"line":0,"char":27}},"level":"Error","code":"BCP057"`)
}

func TestSnapshotTakesInputsAndMasksSecrets(t *testing.T) {
	sourcetest.WorkIn(t, project)
	text := ojson.StringAt(newServer().result(t, "getSnapshot", `{"path": "input.bicepparam",
		"metadata": {"subscriptionId": "00000000-0000-0000-0000-000000000001", "resourceGroup": "edge"},
		"externalInputs": [{"kind": "stage", "config": 2, "value": {"name": "other"}},
			{"kind": "stage", "config": 1, "value": {"name": "it's"}}, {"kind": "key", "value": "hunter2"}]}`), "snapshot")
	assert.Contains(t, text, "/resourceGroups/edge/providers/Microsoft.Network/routeTables/rt-it's")
	assert.NotContains(t, text, "hunter2")
}

func TestDescribingFiles(t *testing.T) {
	sourcetest.WorkIn(t, project)
	s := newServer()
	metadata := s.result(t, "getMetadata", `{"path": "main.bicep"}`)
	assert.JSONEq(t, `[{"name": "owner", "value": "ops"}]`, ojson.Marshal(ojson.At(metadata, "metadata")))
	assert.JSONEq(t, `{"range": {"start": {"line": 3, "char": 0}, "end": {"line": 4, "char": 17}}, "name": "name", "type": {"name": "string"},
		"description": "Its name"}`, ojson.Marshal(ojson.ArrayAt(metadata, "parameters")[0]))
	assert.Equal(t, "string", ojson.StringAt(ojson.ArrayAt(metadata, "parameters")[2], "type", "name"))
	assert.Equal(t, "TypeAlias", ojson.StringAt(ojson.ArrayAt(metadata, "exports")[0], "kind"))

	var names []string
	for _, path := range ojson.ArrayAt(s.result(t, "getFileReferences", `{"path": "broken.bicep"}`), "filePaths") {
		names = append(names, filepath.Base(ojson.StringAt(path)))
	}
	assert.Equal(t, []string{"broken.bicep", "gone.bicep", "gone.txt"}, names)
	assert.Len(t, ojson.ArrayAt(s.result(t, "getDeploymentGraph", `{"path": "broken.bicep"}`), "nodes"), 1)
	assert.Contains(t, ojson.StringAt(s.result(t, "format", `{"path": "broken.bicep"}`), "contents"), "'gone.bicep' = {}")
	assert.Contains(t, ojson.StringAt(s.result(t, "generateDocs", `{"path": "main.bicep"}`), "contents"), "| `name` | `string` | Yes | Its name |")
}

func TestABadRequestEndsNothing(t *testing.T) {
	sourcetest.WorkIn(t, project)
	for name, c := range map[string]struct {
		input string
		code  ojson.Int
	}{
		"cut JSON":      {frame(`{"jsonrpc": `), -32700},
		"empty":         {frame(""), -32700},
		"no length":     {"Content-Type: x\r\n\r\n{}", -32700},
		"bad length":    {"Content-Length: -2\r\n\r\n{}", -32700},
		"no object":     {frame(`3`), -32600},
		"no method":     {frame(`{"jsonrpc": "2.0", "id": 1}`), -32600},
		"too large":     {frame(strings.Repeat(" ", source.MaxSize+1)), -32600},
		"other method":  {frame(message("deploy", "{}")), -32601},
		"no path":       {frame(message("compile", "{}")), -32602},
		"wrong type":    {frame(message("compile", `{"path": 1}`)), -32602},
		"bad overrides": {frame(message("compileParams", `{"path": "main.bicepparam", "parameterOverrides": 1}`)), -32602},
		"missing file":  {frame(message("getMetadata", `{"path": "gone.bicep"}`)), -32000},
	} {
		t.Run(name, func(t *testing.T) {
			var out bytes.Buffer
			notification := frame(`{"jsonrpc": "2.0", "method": "$/cancelRequest"}`)
			require.NoError(t, Serve(t.Context(), strings.NewReader(c.input+notification+frame(message("version", "{}"))), &out))
			replies := rpc.NewReader(&out)
			refusal, err := replies.Body()
			require.NoError(t, err)
			assert.Equal(t, c.code, ojson.At(parse(t, string(refusal)), "error", "code"), string(refusal))
			next, err := replies.Body()
			require.NoError(t, err)
			assert.Regexp(t, `^\d+\.\d+\.\d+$`, ojson.StringAt(parse(t, string(next)), "result", "version"))
		})
	}
}

func TestACancellationEndsARequestThatRunsOrWaits(t *testing.T) {
	s, started := newServer(), make(chan struct{})
	s.methods["endless"] = func(ctx context.Context, _ request) ([]byte, error) {
		close(started) // a second start would be an internal fault
		<-ctx.Done()
		return nil, ctx.Err()
	}
	in, client := io.Pipe()
	go func() {
		defer client.Close()
		fmt.Fprint(client, frame(`{"jsonrpc": "2.0", "id": 1, "method": "endless"}`), frame(`{"jsonrpc": "2.0", "id": "b", "method": "endless"}`))
		<-started
		for _, id := range []string{`"b"`, "1"} {
			fmt.Fprint(client, frame(`{"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": `+id+`}}`))
		}
		fmt.Fprint(client, frame(message("version", "{}")))
	}()
	var out strings.Builder
	require.NoError(t, s.serve(t.Context(), in, &out))
	assert.Regexp(t, `(?s)"id":1,"error":\{"code":-32800.*"id":"b","error":\{"code":-32800.*"version"`, out.String())
}

// Each request is for a file that no request before it named.
func TestMemoryStaysLevel(t *testing.T) {
	sourcetest.WorkIn(t, "")
	s := newServer()
	live := func(first, last int) int64 {
		for i := first; i < last; i++ {
			name := fmt.Sprintf("f%d.bicep", i)
			require.NoError(t, os.WriteFile(name, fmt.Appendf(nil, "resource r 'A.B/c%d@2020-01-01' = { name: 'n' }", i), 0o600))
			s.result(t, "compile", `{"path": "`+name+`"}`)
		}
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		runtime.KeepAlive(s)
		return int64(stats.HeapAlloc)
	}
	early := live(0, 100)
	assert.Less(t, live(100, 1100)-early, int64(100<<10))
}

func TestTransportsReachTheClient(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", ".") // the path of a socket must be short
	reaches := func(network, address string, dial func(net.Addr) (io.ReadWriteCloser, error)) {
		listener, err := new(net.ListenConfig).Listen(t.Context(), network, address)
		require.NoError(t, err)
		defer listener.Close()
		connection, err := dial(listener.Addr())
		require.NoError(t, err)
		assert.NoError(t, connection.Close())
	}
	reaches("unix", "CoreFxPipe_a", func(net.Addr) (io.ReadWriteCloser, error) { return DialPipe(t.Context(), "a") })
	reaches("tcp", "127.0.0.1:0", func(at net.Addr) (io.ReadWriteCloser, error) {
		return DialSocket(t.Context(), at.(*net.TCPAddr).AddrPort().Port())
	})
}
