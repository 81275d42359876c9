package publish

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/version"
)

// sourceIndex is the __metadata.json of a source archive, as Microsoft's editor extension reads it.
type sourceIndex struct {
	MetadataVersion int          `json:"metadataVersion"`
	BicepVersion    string       `json:"bicepVersion"`
	EntryPoint      string       `json:"entryPoint"`
	SourceFiles     []sourceFile `json:"sourceFiles"`
}

type sourceFile struct {
	Path        string `json:"path"`
	ArchivePath string `json:"archivePath"`
	Kind        string `json:"kind"`

	text string
}

// packSources archives the files of a program, other than those in the module cache.
func packSources(program *model.Program) ([]byte, error) {
	entry := program.Entry()
	index := sourceIndex{MetadataVersion: 1, BicepVersion: version.Language, EntryPoint: filepath.Base(entry.Path)}
	var outside []string
	for file := range program.Files() {
		if _, cached := cli.Below(entry.Config.CacheRootDirectory, file.Path); cached && file.Tree == nil {
			continue
		}
		// A folder outside the entry's gets a number, which keeps the publisher's own paths out of the archive.
		path, inside := cli.Below(filepath.Dir(entry.Path), file.Path)
		if folder := filepath.Dir(file.Path); !inside {
			if !slices.Contains(outside, folder) {
				outside = append(outside, folder)
			}
			path = fmt.Sprintf("<root%d>/%s", slices.Index(outside, folder)+1, filepath.Base(file.Path))
		}
		packed := sourceFile{Path: path, ArchivePath: "files/" + strings.NewReplacer("<", "_", ">", "_").Replace(path)}
		if file.Tree != nil {
			packed.Kind, packed.text = "bicep", file.Tree.Source
		} else {
			packed.Kind, packed.text = "armTemplate", file.Document.Indented()
		}
		index.SourceFiles = append(index.SourceFiles, packed)
	}
	metadata, err := json.Marshal(index)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	for _, file := range slices.Insert(index.SourceFiles, 0, sourceFile{ArchivePath: "__metadata.json", text: string(metadata)}) {
		if err := entries.WriteHeader(&tar.Header{Name: file.ArchivePath, Mode: 0o644, Size: int64(len(file.text))}); err != nil {
			return nil, err
		}
		if _, err := entries.Write([]byte(file.text)); err != nil {
			return nil, err
		}
	}
	err = errors.Join(entries.Close(), zipped.Close())
	return archive.Bytes(), err
}
