package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryCommandHasAnExampleAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	require.NoError(t, err)
	var visit func([]*cobra.Command)
	visit = func(all []*cobra.Command) {
		for _, cmd := range all {
			assert.Contains(t, cmd.Example, "bicepx "+cmd.CommandPath(), cmd.Name())
			assert.True(t, strings.Contains(string(manual), "`"+cmd.CommandPath()), "docs/commands.md lacks %s", cmd.CommandPath()) //nolint:testifylint // Contains would print the page
			visit(cmd.Commands())
		}
	}
	visit(commands())
}

func TestTheManualAndTheCommandsHaveTheSameFlags(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	var manual string
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		manual += string(text)
	}
	flag, root := regexp.MustCompile(`--[a-z][a-z-]*`), newRoot("bicepx")
	named := flag.FindAllString(manual, -1)
	for _, cmd := range root.Commands() {
		for _, cmd := range append(cmd.Commands(), cmd) {
			cmd.Flags().VisitAll(func(f *pflag.Flag) {
				assert.True(t, slices.Contains(named, "--"+f.Name), "no page has --%s of %s", f.Name, cmd.Name()) //nolint:testifylint // Contains would print them all
			})
		}
	}
	for _, line := range regexp.MustCompile("\\bbicepx ([a-z][^\n`#&|>]*)").FindAllStringSubmatch(manual, -1) {
		cmd, _, err := root.Find(strings.Fields(line[1]))
		if err != nil {
			continue // a sentence
		}
		for _, name := range flag.FindAllString(line[1], -1) {
			assert.NotNil(t, cmd.Flags().Lookup(name[2:]), "%s: there is no %s", line[0], name)
		}
	}
}

func TestCompletions(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		script, _, status := invoke(t, "", "bicepx", "completion", shell)
		assert.Zero(t, status)
		assert.Contains(t, script, "bicepx")
	}
	choices, _, _ := invoke(t, "", "bicepx", "__complete", "lint", "--diagnostics-format", "")
	assert.Contains(t, choices, "sarif\n")
	codes, _, _ := invoke(t, "", "bicepx", "__complete", "explain", "")
	assert.Contains(t, codes, "no-unused-params\n")
}

func TestOutputIsTheSameWithAnyNumberOfWorkers(t *testing.T) {
	const count = 40
	files := map[string]string{}
	for i := range count {
		text := fmt.Sprintf("var unused%d = 1\n", i)
		for _, used := range []int{2*i + 1, 2*i + 2, 3*i + 7} {
			if used < count {
				text += fmt.Sprintf("module m%d '%[1]d.bicep' = {}\n", used)
			}
		}
		files[fmt.Sprint(i, ".bicep")] = text
	}
	files["20.bicep"] += "output wrong int = 'text'\n"
	build := func(workers int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(workers))
		s := &session{t: t, work: workIn(t, files)}
		_, stderr, status := invoke(t, "", "bicepx", "build", ".")
		assert.Equal(t, 1, status)
		assert.Equal(t, count, strings.Count(stderr, "no-unused-vars"))
		return strings.ReplaceAll(fmt.Sprint(stderr, s.files()), s.work, "")
	}
	assert.Equal(t, build(1), build(16))
}

func TestAWrongNumberOfArgumentsGetsTheUsage(t *testing.T) {
	assert.Equal(t, "bicepx: an argument is missing; run it as bicepx plan FILE|FOLDER... [flags]\n", given(t, 1, "plan"))
	assert.Equal(t, "bicepx: there are too many arguments; run it as bicepx graph FILE [flags]\n", given(t, 1, "graph a.bicep b.bicep"))
}

func TestFixesKeepAFormattedFileFormatted(t *testing.T) {
	const pair = `param create bool
resource made 'Microsoft.Network/routeTables@2023-11-01' = if (create) { name: 'a' }
resource found 'Microsoft.Network/routeTables@2023-11-01' existing = if (!create) { name: 'a' }
output id string = create ? made.id : found.id
`
	workIn(t, map[string]string{"neat.bicep": pair, "loose.bicep": pair + "output  n int = 1\n"})
	given(t, 0, "lint . --fix --unsafe-fixes")
	given(t, 0, "format neat.bicep --check")
	loose, err := os.ReadFile("loose.bicep")
	require.NoError(t, err)
	assert.Contains(t, string(loose), "{ name: 'a' } else existing { name: 'a' }\noutput id string = made.id\noutput  n int")
}
