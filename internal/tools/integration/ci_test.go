//go:build integration

package integration

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// actionlint reads workflows, so it gets those of the docs, which use the action, and one made of the action's steps.
func TestActionlintAcceptsTheAction(t *testing.T) {
	w := newWorkspace(t, "")
	action := read(t, "../../../action.yml")
	w.write("action.yml", action)
	_, steps, _ := strings.Cut(action, "  steps:\n")
	w.write(".github/workflows/steps.yml", `on:
  workflow_call:
    inputs:
      paths: {type: string}
      warnings-as-errors: {type: string}
      check-format: {type: string}
      check: {type: string}
jobs:
  steps:
    runs-on: ubuntu-latest
    steps:
`+steps)
	documented := regexp.MustCompile("(?s)```yaml\n(on: .*?)```").FindAllStringSubmatch(read(t, "../../../docs/ci.md"), -1)
	require.NotEmpty(t, documented)
	for i, workflow := range documented {
		w.write(".github/workflows/docs"+strconv.Itoa(i)+".yml", regexp.MustCompile(`bicepx/bicepx@\S+`).ReplaceAllString(workflow[1], "./"))
	}
	w.run("git", "init", "--quiet")
	assert.Empty(t, w.run("actionlint"))
}

func TestActionAnnotates(t *testing.T) {
	action := read(t, "../../../action.yml")
	script := action[strings.LastIndex(action, "run: |\n")+len("run: |\n"):]
	w := newWorkspace(t, "")
	w.write("my infra/main.bicep", "param unused string\n")
	lint := func(strict string) (string, error) {
		stdout, _, err := w.try("env", "PATHS=my infra\n", "CHECK=true", "CHECK_FORMAT=true", "STRICT="+strict, "bash", "-eo", "pipefail", "-c", script)
		return stdout, err
	}
	stdout, err := lint("false")
	require.NoError(t, err)
	assert.Contains(t, stdout, "::warning file=my infra/main.bicep,line=1,")
	stdout, err = lint("true")
	require.Error(t, err)
	assert.Contains(t, stdout, "::error file=my infra/main.bicep,line=1,")
	w.write("my infra/main.bicep", "param zones array = []\noutput zone string = zones[0]\n")
	stdout, err = lint("false")
	require.Error(t, err)
	assert.Contains(t, stdout, "title=BCX232::")
}

func TestScriptsPassShellcheck(t *testing.T) {
	w := newWorkspace(t, "")
	w.write("run", read(t, "../../../.ci/run"))
	w.write("install", read(t, "../../../.ci/install"))
	assert.Empty(t, w.run("shellcheck", "run", "install"))
}
