package extensions

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// headerAlone returns an archive that ends after the header of its one file.
func headerAlone(t *testing.T, header tar.Header) []byte {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	require.NoError(t, tar.NewWriter(zipped).WriteHeader(&header))
	require.NoError(t, zipped.Close())
	return archive.Bytes()
}

func TestLargeArchivesAreRefusedBeforeUnpacking(t *testing.T) {
	for name, size := range map[string]int64{"types.json": 65 << 20, "linux-x64.bin": 2 << 30} {
		_, err := Read(headerAlone(t, tar.Header{Name: name, Size: size}))
		assert.ErrorIs(t, err, errTooLarge)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	_, err := Read(headerAlone(t, tar.Header{Name: "index.json", Typeflag: tar.TypeSymlink, Linkname: "../index.json"}))
	assert.ErrorContains(t, err, "it has no index.json")
}
