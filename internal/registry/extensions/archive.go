// Package extensions finds and reads the types that an extension declaration brings. Archives are read in memory, so
// nothing in one can write to the disk.
package extensions

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path"

	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/registry"
)

// maxUnpacked leaves room for the programs that a package for local deployment carries beside its types.
const maxUnpacked = 1 << 30

var errTooLarge = errors.New("it unpacks to more than the limit of 64 MB of types, or 1 GB in all")

// Read returns the extension in a package: an archive that holds a types.tgz, or that types.tgz itself.
func Read(archive []byte) (*types.Extension, error) {
	files, err := unpack(archive)
	if inner := files[registry.TypesFile]; inner != nil {
		files, err = unpack(inner)
	}
	if err != nil {
		return nil, err
	}
	return catalog.ReadExtension(files)
}

// unpack returns the files of an archive that may hold types, by their paths.
func unpack(archive []byte) (map[string][]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, errors.New("it is not a gzip archive")
	}
	limited := &io.LimitedReader{R: unzipped, N: maxUnpacked}
	entries, files, room := tar.NewReader(limited), make(map[string][]byte), int64(source.MaxSize)
	for {
		header, err := entries.Next()
		switch {
		case limited.N == 0:
			return nil, errTooLarge
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, limited) // the checksum is at the very end
			return files, err
		case err != nil:
			return nil, err
		case header.Size > limited.N:
			return nil, errTooLarge
		case header.Typeflag != tar.TypeReg || path.Ext(header.Name) == ".bin":
			continue
		}
		const overhead = 512
		if room -= header.Size + overhead; room < 0 {
			return nil, errTooLarge
		}
		if files[path.Clean(header.Name)], err = io.ReadAll(entries); err != nil {
			return nil, err
		}
	}
}
