//go:build integration

package integration

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

const subscription = "00000000-0000-0000-0000-000000000001"

// workspace is a folder in which programs run without a network, with bicepx on the PATH under both its names.
type workspace struct {
	t   *testing.T
	dir string
	env []string
}

func newWorkspace(t *testing.T, example string) *workspace {
	program, err := filepath.Abs("../../../bin/bicepx")
	require.NoError(t, err)
	require.FileExists(t, program, "run make build first")
	home, dir := t.TempDir(), t.TempDir()
	for _, name := range []string{"bicep", "bicepx"} {
		require.NoError(t, os.Symlink(program, filepath.Join(home, name)))
	}
	if example != "" {
		require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("../../../examples", example))))
	}
	return &workspace{t, dir, []string{"HOME=" + home, "PATH=" + home + ":" + os.Getenv("PATH"), "LANG=C.UTF-8"}}
}

func (w *workspace) write(name, text string) {
	path := filepath.Join(w.dir, name)
	require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(w.t, os.WriteFile(path, []byte(text), 0o666))
}

func (w *workspace) try(args ...string) (stdout, stderr string, err error) {
	isolate := []string{"--net", "--"}
	if os.Geteuid() != 0 {
		isolate = append([]string{"--map-root-user"}, isolate...)
	}
	var out, errs bytes.Buffer
	cmd := exec.CommandContext(w.t.Context(), "unshare", append(isolate, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = w.dir, w.env, &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

func (w *workspace) run(args ...string) string {
	w.t.Helper()
	stdout, stderr, err := w.try(args...)
	require.NoError(w.t, err, "%v\n%s%s", args, stdout, stderr)
	return stdout
}

func read(t *testing.T, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}
