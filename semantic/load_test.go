package semantic

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/model"
)

func writeFiles(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	return folder
}

func loadedCodes(t *testing.T, path string, overlay map[string]string) []string {
	program, err := Load(t.Context(), path, Options{NoRestore: true, Overlay: overlay})
	require.NoError(t, err)
	var codes []string
	for _, d := range program.Diagnostics() {
		codes = append(codes, d.Code)
	}
	return codes
}

func TestLoadPrefersUnsavedText(t *testing.T) {
	folder := writeFiles(t, map[string]string{"main.bicep": "module m 'new.bicep' = {}\n"})
	main := filepath.Join(folder, "main.bicep")
	assert.Equal(t, []string{"BCP091"}, loadedCodes(t, main, nil))
	assert.Empty(t, loadedCodes(t, main, map[string]string{
		filepath.Join(folder, "new.bicep"):        "var text = loadTextContent('new.txt')\n",
		filepath.Join(folder, "new.txt"):          "text",
		filepath.Join(folder, "bicepconfig.json"): `{"analyzers": {"core": {"enabled": false}}}`,
	}))
}

func TestLoadReadsFilesAsTheyAreSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) func(string) (string, error) {
		return unicode.UTF16(order, mark).NewEncoder().String
	}
	for name, c := range map[string]struct {
		save func(string) (string, error)
		want string
	}{
		"UTF-8 with a mark":     {unicode.UTF8BOM.NewEncoder().String, "no-unused-vars"},
		"UTF-16":                {utf16(unicode.LittleEndian, unicode.UseBOM), "no-unused-vars"},
		"UTF-16 big-endian":     {utf16(unicode.BigEndian, unicode.UseBOM), "no-unused-vars"},
		"UTF-16 without a mark": {utf16(unicode.LittleEndian, unicode.IgnoreBOM), "BCX093"},
	} {
		files := map[string]string{
			"main.bicep":       "module m 'arm.json' = {}\r\nparam p string\r\nvar unused = 'é'\r\n",
			"arm.json":         `{"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", "contentVersion": "1.0.0.0", "resources": []}`,
			"bicepconfig.json": `{"analyzers": {"core": {"rules": {"no-unused-params": {"level": "off"}}}}}`,
		}
		for file, text := range files {
			var err error
			files[file], err = c.save(text)
			require.NoError(t, err)
		}
		assert.Equal(t, []string{c.want}, loadedCodes(t, filepath.Join(writeFiles(t, files), "main.bicep"), nil), name)
	}
}

func TestLoadRefusesAHugeFile(t *testing.T) {
	path := filepath.Join(writeFiles(t, map[string]string{"main.bicep": ""}), "main.bicep")
	require.NoError(t, os.Truncate(path, source.MaxSize+1))
	program, err := Load(t.Context(), path, Options{})
	require.NoError(t, err)
	require.True(t, program.HasErrors())
	assert.Contains(t, program.Diagnostics()[0].Message, "64 MB")
}

func TestLoadStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	program, err := Load(ctx, "main.bicep", Options{})
	require.ErrorIs(t, err, context.Canceled)
	assert.Nil(t, program)
}

func TestLoadAllChecksASharedFileOnce(t *testing.T) {
	folder := writeFiles(t, map[string]string{"a.bicep": "module m 'shared.bicep' = {}", "b.bicep": "module m './shared.bicep' = {}", "shared.bicep": ""})
	var shared [4]*model.File
	paths := []string{folder + "/a.bicep", folder + "/b.bicep", folder + "/shared.bicep", folder + "/shared.bicep"}
	require.NoError(t, LoadAll(t.Context(), paths, Options{}, func(i int, program *Program) {
		for file := range (*model.Program)(program).Files() {
			shared[i] = file
		}
	}))
	require.NotNil(t, shared[0])
	for _, file := range shared {
		assert.Same(t, shared[0], file)
	}
}

func TestLoadAllForgetsFinishedFiles(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	folder := writeFiles(t, map[string]string{"a.bicep": "module m 'own.bicep' = {}", "own.bicep": "", "b.bicep": ""})
	var earlier []weak.Pointer[model.File]
	require.NoError(t, LoadAll(t.Context(), []string{folder + "/a.bicep", folder + "/b.bicep"}, Options{}, func(i int, program *Program) {
		if i == 0 {
			for file := range (*model.Program)(program).Files() {
				earlier = append(earlier, weak.Make(file))
			}
			return
		}
		runtime.GC()
		assert.Len(t, earlier, 2)
		for _, pointer := range earlier {
			assert.True(t, pointer.Value() == nil) //nolint:testifylint // a failure of Nil would print the whole file
		}
	}))
}

// Each graph is checked against reachability worked out by brute force.
func TestLoadFindsExactlyTheCycles(t *testing.T) {
	const size = 7
	random := rand.New(rand.NewPCG(1, 2))
	folder := t.TempDir()
	for range 60 {
		var uses, reaches [size][size]bool
		overlay, paths := map[string]string{}, make([]string, size)
		for from := range size {
			var text strings.Builder
			for to := range size {
				if uses[from][to] = random.IntN(6) == 0; uses[from][to] {
					fmt.Fprintf(&text, "module m%d '%[1]d.bicep' = {}", to)
				}
				text.WriteByte('\n')
			}
			paths[from] = filepath.Join(folder, fmt.Sprint(from, ".bicep"))
			overlay[paths[from]] = text.String()
		}
		reaches = uses
		for n := range size * size * size {
			via, from, to := n/size/size, n/size%size, n%size
			reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
		}
		var mutex sync.Mutex
		var want, got [size][size]bool
		for n := range size * size {
			want[n/size][n%size] = uses[n/size][n%size] && reaches[n%size][n%size]
		}
		require.NoError(t, LoadAll(t.Context(), paths, Options{Overlay: overlay}, func(from int, program *Program) {
			mutex.Lock()
			defer mutex.Unlock()
			for _, d := range (*model.Program)(program).Entry().Diagnostics {
				got[from][d.Start.Line-1] = d.Code == "BCP094" || d.Code == "BCP095"
			}
		}))
		require.Equal(t, want, got, overlay)
	}
}

func TestAWorkspaceFollowsTheDisk(t *testing.T) {
	folder := writeFiles(t, map[string]string{"main.bicep": "module m 'module.bicep' = {}", "module.bicep": "param p int = 1"})
	workspace := NewWorkspace(Options{})
	load := func() *Program {
		program, err := workspace.Load(t.Context(), filepath.Join(folder, "main.bicep"))
		require.NoError(t, err)
		return program
	}
	first := load()
	assert.False(t, first.HasErrors())
	assert.Same(t, (*model.Program)(first).Entry(), (*model.Program)(load()).Entry())
	require.NoError(t, os.WriteFile(filepath.Join(folder, "module.bicep"), []byte("param p int"), 0o666))
	assert.True(t, load().HasErrors())
}
