package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata")

const transcriptName = "transcript"

// TestGolden runs every case under testdata, whose README has the format.
func TestGolden(t *testing.T) {
	root, err := filepath.Abs("../../testdata")
	require.NoError(t, err)
	schema, err := jsonschema.Compile(filepath.Join(root, "template.schema.json"))
	require.NoError(t, err)
	cases, err := fs.Glob(os.DirFS(root), "*/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	for _, name := range cases {
		t.Run(strings.TrimSuffix(name, ".txtar"), func(t *testing.T) { runCase(t, filepath.Join(root, name), schema) })
	}
}

func runCase(t *testing.T, path string, schema *jsonschema.Schema) {
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	var want string
	files := map[string]string{}
	archive.Files = slices.DeleteFunc(archive.Files, func(file txtar.File) bool {
		if file.Name == transcriptName {
			want = string(file.Data)
			return true
		}
		files[file.Name] = string(file.Data)
		return false
	})
	s := &session{t: t, schema: schema, work: workIn(t, files)}
	for line := range strings.Lines(string(archive.Comment)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			s.step(line)
		}
	}
	got := s.transcript.String()
	require.NotEmpty(t, got, "the case runs no command")
	if *update {
		archive.Files = append(archive.Files, txtar.File{Name: transcriptName, Data: []byte(got)})
		require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o666))
		return
	}
	assert.Equal(t, want, got)
}

// workIn makes a folder with the files the working and home directory, with no caches, and returns it.
func workIn(t *testing.T, files map[string]string) string {
	work, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for name, text := range files {
		path := filepath.Join(work, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	t.Chdir(work)
	for _, name := range []string{"HOME", "USERPROFILE", "GITHUB_WORKSPACE"} {
		t.Setenv(name, work)
	}
	t.Setenv("BICEPX_CACHE", t.TempDir())
	return work
}

// invoke runs a command line in this process.
func invoke(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	status = run(t.Context(), args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

type session struct {
	t          *testing.T
	schema     *jsonschema.Schema
	work       string
	stdin      string
	transcript strings.Builder
}

var (
	word        = regexp.MustCompile(`'[^']*'|\S+`)
	fingerprint = regexp.MustCompile(`(templateHash\\*": ?\\*")\d+`)
)

func (s *session) step(line string) {
	args := word.FindAllString(line, -1)
	for i := range args {
		args[i] = strings.Trim(args[i], "'")
	}
	fmt.Fprintf(&s.transcript, "$ %s\n", line)
	rest := strings.TrimSpace(strings.TrimPrefix(line, args[0]))
	switch args[0] {
	case "env":
		name, value, _ := strings.Cut(rest, "=")
		s.t.Setenv(name, value)
	case "stdin":
		s.stdin = rest
	case "cp":
		data, err := os.ReadFile(args[1])
		require.NoError(s.t, err)
		require.NoError(s.t, os.WriteFile(args[2], data, 0o666))
	case "bicepx", "bicep":
		s.command(args, true)
	case "quiet":
		s.command(args[1:], false)
	default:
		require.Fail(s.t, "unknown step", line)
	}
}

func (s *session) command(args []string, showOutput bool) {
	before := s.files()
	stdout, stderr, status := invoke(s.t, s.stdin, args...)
	s.stdin = ""
	assert.NotContains(s.t, stdout+stderr, "bicepx failed on")
	s.validate(stdout)
	if showOutput {
		s.record("", stdout)
	}
	if stderr != "" {
		s.record("[stderr]\n", stderr)
	}
	if status != 0 {
		s.record(fmt.Sprintf("[exit %d]\n", status), "")
	}
	after := s.files()
	for _, name := range slices.Sorted(maps.Keys(after)) {
		text := after[name]
		if old, existed := before[name]; !existed || old != text {
			if s.validate(text); !showOutput {
				text = ""
			}
			s.record("[wrote "+name+"]\n", text)
		}
	}
}

func (s *session) record(heading, text string) {
	text = strings.ReplaceAll(text, s.work, "$WORK")
	text = fingerprint.ReplaceAllString(text, "${1}HASH")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	s.transcript.WriteString(heading + text)
}

func (s *session) files() map[string]string {
	files := map[string]string{}
	work := os.DirFS(s.work)
	require.NoError(s.t, fs.WalkDir(work, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(work, path)
		files[path] = string(data)
		return err
	}))
	return files
}

// validate checks the text against the schema of the template format, if it is a template.
func (s *session) validate(text string) {
	var document map[string]any
	if json.Unmarshal([]byte(text), &document) != nil {
		return
	}
	if address, _ := document["$schema"].(string); strings.Contains(address, "eploymentTemplate.json") {
		assert.NoError(s.t, s.schema.Validate(document))
	}
}
