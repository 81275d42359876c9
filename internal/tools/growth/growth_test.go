//go:build linux

package growth

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"text/template"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

var program = flag.String("program", "", "measure this `bicepx` instead of building one")

func BenchmarkCheck(b *testing.B)     { measure(b, "check", runOnce) }
func BenchmarkTest(b *testing.B)      { measure(b, "test", runOnce) }
func BenchmarkDecompile(b *testing.B) { measure(b, "decompile", runOnce) }
func BenchmarkLSP(b *testing.B)       { measure(b, "lsp", editFiles) }
func BenchmarkJSONRPC(b *testing.B)   { measure(b, "jsonrpc", askAboutFiles) }

// shape is one way in which an input grows. It starts with a line "== name size arguments", and goes on as a txtar
// archive. The arguments and the archive are a template between « and », whose dot is the size.
type shape struct {
	name string
	size int
	text *template.Template
}

func shapesOf(t testing.TB, command string) (shapes []shape) {
	data, err := os.ReadFile(filepath.Join("testdata", command+".txt"))
	require.NoError(t, err)
	functions := template.FuncMap{"next": func(n int) int { return n + 1 }}
	for _, part := range strings.Split(string(data), "\n== ")[1:] {
		words := strings.SplitN(part, " ", 3)
		size, err := strconv.Atoi(words[1])
		require.NoError(t, err)
		text, err := template.New(words[0]).Delims("«", "»").Funcs(functions).Parse(words[2])
		require.NoError(t, err)
		shapes = append(shapes, shape{words[0], size, text})
	}
	return shapes
}

// unlimited lets a file be larger than ARM takes, so that the start of the process does not hide the growth.
const unlimited = `{"analyzers": {"core": {"rules": {"max-params": {"level": "off"}, "max-variables": {"level": "off"},
	"max-resources": {"level": "off"}, "max-outputs": {"level": "off"}, "max-asserts": {"level": "off"}}}}}`

func (s shape) write(t testing.TB, size int) (folder string, args []string) {
	var text strings.Builder
	require.NoError(t, s.text.Execute(&text, size))
	folder, archive := t.TempDir(), txtar.Parse([]byte(text.String()))
	archive.Files = append(archive.Files, txtar.File{Name: "bicepconfig.json", Data: []byte(unlimited)})
	files, err := txtar.FS(archive)
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(folder, files))
	return folder, strings.Fields(string(archive.Comment))
}

// driver takes a command to its end.
type driver func(b *testing.B, cmd *exec.Cmd, args []string)

// runOnce takes the exit status to expect, and then the command's arguments.
func runOnce(b *testing.B, cmd *exec.Cmd, args []string) {
	var problems strings.Builder
	cmd.Args, cmd.Stderr = append(cmd.Args, args[1:]...), &problems
	_ = cmd.Run()
	require.Equal(b, args[0], strconv.Itoa(cmd.ProcessState.ExitCode()), "%.600s", &problems)
	require.NotContains(b, fmt.Sprintf("%.600s", &problems), ": Error ")
	require.NotContains(b, fmt.Sprintf("%.600s", &problems), "bicepx: cannot")
}

// forgetPeak resets this process's peak memory, which Linux takes as the least of any process that it starts.
func forgetPeak(b *testing.B) {
	debug.FreeOSMemory()
	require.NoError(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
}

// measure reports the CPU time and the peak memory of the process, and at the larger size how often they have grown.
func measure(b *testing.B, command string, drive driver) {
	path := *program
	if path == "" {
		path = filepath.Join(b.TempDir(), "bicepx")
		output, err := exec.CommandContext(b.Context(), "go", "build", "-o", path, "../../../cmd/bicepx").CombinedOutput()
		require.NoError(b, err, "%s", output)
	}
	for _, s := range shapesOf(b, command) {
		var usualTime, usualMemory float64
		for _, size := range [...]int{s.size, 10 * s.size} {
			b.Run(fmt.Sprintf("%s/%d", s.name, size), func(b *testing.B) {
				folder, args := s.write(b, size)
				forgetPeak(b)
				var time, memory float64
				for b.Loop() {
					cmd := exec.CommandContext(b.Context(), path, command)
					cmd.Dir = folder
					drive(b, cmd, args)
					time += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000
					memory = max(memory, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
				}
				time /= float64(b.N)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(time, "cpu-ms")
				b.ReportMetric(memory, "peak-MB")
				if size == s.size {
					usualTime, usualMemory = time, memory
				} else if usualTime > 0 {
					b.ReportMetric(time/usualTime, "x-cpu")
					b.ReportMetric(memory/usualMemory, "x-peak")
				}
			})
		}
	}
}
