package host_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
)

func TestAnOverlayAnswersAsSavedFilesDo(t *testing.T) {
	root := t.TempDir()
	at := func(name string) string { return filepath.Join(root, name) }
	overlay, saved := host.Overlay{Host: host.OS{}, Texts: map[string]string{}}, fstest.MapFS{}
	for name, text := range map[string]string{"b": "text", "a": "", "folder/c": "c"} {
		overlay.Texts[at(name)], saved[name] = text, &fstest.MapFile{Data: []byte(text)}
	}
	require.NoError(t, os.CopyFS(root, saved))
	t.Setenv("BICEPX_EMPTY", "")

	for name, h := range map[string]host.Host{"real": host.OS{}, "overlay": overlay} {
		t.Run(name, func(t *testing.T) {
			for limit, want := range map[int]string{0: "", 2: "te", 9: "text"} {
				data, err := h.ReadFile(at("b"), limit)
				require.NoError(t, err)
				assert.Equal(t, want, string(data))
			}
			_, err := h.ReadFile(at("absent"), 1)
			require.ErrorIs(t, err, fs.ErrNotExist)
			_, err = h.ReadFile(at("folder"), 1)
			require.ErrorIs(t, err, source.ErrFolder)

			file, size, err := h.Open(at("b"))
			require.NoError(t, err)
			defer file.Close()
			tail := make([]byte, 2)
			_, err = file.ReadAt(tail, size-2)
			require.NoError(t, err)
			assert.Equal(t, "xt", string(tail))

			names, err := h.ListFiles(root)
			require.NoError(t, err)
			assert.Equal(t, []string{"a", "b"}, names)
			_, err = h.ListFiles(at("a"))
			require.ErrorIs(t, err, syscall.ENOTDIR)
			_, err = h.ListFiles(at("fold"))
			require.ErrorIs(t, err, fs.ErrNotExist)

			_, set := h.LookupEnv("BICEPX_EMPTY")
			assert.True(t, set)
			assert.Contains(t, h.EnvNames(), "BICEPX_EMPTY")

			text, err := source.ReadText(host.Overlay{Host: h, Texts: map[string]string{at("b"): "unsaved"}}, at("b"))
			require.NoError(t, err)
			assert.Equal(t, "unsaved", text)
		})
	}
}
