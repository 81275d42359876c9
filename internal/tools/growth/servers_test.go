//go:build linux

package growth

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// client talks to a server. It keeps only the start of each message, since Linux counts its peak memory for the
// server too.
type client struct {
	*testing.B
	cmd     *exec.Cmd
	in      io.WriteCloser
	heard   chan string
	asked   int
	shown   int // how many lists of diagnostics have come
	slowest map[string]time.Duration
}

// connect takes a pattern of files, and the number of rounds.
func connect(b *testing.B, cmd *exec.Cmd, args []string) (c *client, paths []string, rounds int) {
	paths, err := filepath.Glob(filepath.Join(cmd.Dir, args[0]))
	require.NoError(b, err)
	rounds, err = strconv.Atoi(args[1])
	require.NoError(b, err)
	c = &client{B: b, cmd: cmd, heard: make(chan string, 1<<16), slowest: map[string]time.Duration{}}
	c.in, err = cmd.StdinPipe()
	require.NoError(b, err)
	out, err := cmd.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, cmd.Start())
	go c.listen(bufio.NewReader(out))
	return c, paths, rounds
}

func (c *client) listen(out *bufio.Reader) {
	defer close(c.heard)
	for {
		header, err := textproto.NewReader(out).ReadMIMEHeader()
		if err != nil {
			return
		}
		size, _ := strconv.Atoi(header.Get("Content-Length"))
		start, _ := out.Peek(min(size, 200))
		c.heard <- string(start)
		_, _ = out.Discard(size)
	}
}

func (c *client) hear() string {
	message, open := <-c.heard
	require.True(c, open, "the server has ended")
	if strings.Contains(message, "publishDiagnostics") {
		c.shown++
	}
	return message
}

func (c *client) send(format string, args ...any) {
	body := fmt.Sprintf(format, args...)
	_, err := fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	require.NoError(c, err)
}

func (c *client) notify(method, params string, args ...any) {
	c.send(`{"jsonrpc":"2.0","method":"`+method+`","params":{`+params+`}}`, args...)
}

// ask waits for the answer. A refusal is one too, as when a name cannot be renamed.
func (c *client) ask(method, params string, args ...any) {
	c.asked++
	id, start := fmt.Sprintf(`"id":"%d"`, c.asked), time.Now()
	c.send(`{"jsonrpc":"2.0",`+id+`,"method":"`+method+`","params":{`+params+`}}`, args...)
	answer := c.hear()
	for !strings.Contains(answer, id) {
		answer = c.hear()
	}
	require.NotContains(c, answer, `"code":-326`, method)
	c.slowest[method] = max(c.slowest[method], time.Since(start).Round(time.Millisecond))
}

func (c *client) close() {
	require.NoError(c, c.in.Close())
	require.NoError(c, c.cmd.Wait())
	if testing.Verbose() {
		c.Log(c.slowest)
	}
}

// editFiles opens the files. Each round then edits main.bicep and makes every kind of request, with the cursor at the
// end of the first line.
func editFiles(b *testing.B, cmd *exec.Cmd, args []string) {
	c, paths, rounds := connect(b, cmd, args)
	defer c.close()
	root := "file://" + cmd.Dir
	c.ask("initialize", `"rootUri":%q,"capabilities":{}`, root)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(b, err)
		quoted, err := json.Marshal(string(text))
		require.NoError(b, err)
		c.notify("textDocument/didOpen", `"textDocument":{"uri":%q,"languageId":"bicep","version":0,"text":%s}`, "file://"+path, quoted)
	}
	for c.shown < len(paths) {
		c.hear()
	}
	c.ask("workspace/executeCommand", `"command":"bicepx.chooseParameters","arguments":[%q,%q]`, root+"/main.bicep", root+"/main.bicepparam")
	const (
		cursor = `"position":{"line":0,"character":9999999}`
		whole  = `"range":{"start":{"line":0,"character":0},"end":{"line":9999999,"character":0}}`
		second = `"range":{"start":{"line":1,"character":0},"end":{"line":%d,"character":0}}`
	)
	c.touchLines(root+"/main.bicep", filepath.Join(cmd.Dir, "main.bicep"))
	for round := range rounds {
		c.notify("textDocument/didChange", `"textDocument":{"uri":%q,"version":%d},"contentChanges":[{`+second+`,"text":"var typed%d = 1\n"}]`,
			root+"/main.bicep", round+2, min(round, 1)+1, round)
		for _, request := range [...][2]string{
			{"hover", cursor}, {"completion", cursor}, {"signatureHelp", cursor}, {"definition", cursor}, {"documentHighlight", cursor},
			{"references", cursor + `,"context":{"includeDeclaration":true}`}, {"rename", cursor + `,"newName":"renamed"`},
			{"semanticTokens/full", cursor}, {"documentSymbol", cursor}, {"foldingRange", cursor}, {"inlayHint", whole},
			{"codeAction", whole + `,"context":{"diagnostics":[],"only":["quickfix","source"]}`},
			{"formatting", `"options":{"tabSize":2,"insertSpaces":true}`},
		} {
			c.ask("textDocument/"+request[0], `"textDocument":{"uri":%q},%s`, root+"/main.bicep", request[1])
		}
		c.ask("workspace/symbol", `"query":"e"`)
	}
}

// touchLines sends an empty change for every hundredth line in one edit, from the last up, as replacing a word does.
func (c *client) touchLines(address, path string) {
	text, err := os.ReadFile(path)
	require.NoError(c, err)
	var changes []string
	for line := bytes.Count(text, []byte("\n")); line >= 0; line -= 100 {
		changes = append(changes, fmt.Sprintf(`{"range":{"start":{"line":%d,"character":0},"end":{"line":%[1]d,"character":0}},"text":""}`, line))
	}
	c.notify("textDocument/didChange", `"textDocument":{"uri":%q,"version":1},"contentChanges":[%s]`, address, strings.Join(changes, ","))
}

// askAboutFiles calls every method for each .bicepparam file and the .bicep file beside it, which changes in each round.
func askAboutFiles(b *testing.B, cmd *exec.Cmd, args []string) {
	c, paths, rounds := connect(b, cmd, args)
	defer c.close()
	for _, parameters := range paths {
		path := strings.TrimSuffix(parameters, "param")
		text, err := os.ReadFile(path)
		require.NoError(b, err)
		for round := range rounds {
			require.NoError(b, os.WriteFile(path, fmt.Appendf(text, "// %d\n", round), 0o644))
			for _, method := range [...]string{"compile", "getMetadata", "getDeploymentGraph", "getFileReferences", "format", "generateDocs"} {
				c.ask("bicep/"+method, `"path":%q`, path)
			}
			c.ask("bicep/compileParams", `"path":%q`, parameters)
			c.ask("bicep/getSnapshot", `"path":%q`, parameters)
		}
	}
}
