package typesupdate

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/catalog"
)

// Azure's types take about 400 MB as JSON.
const (
	maxUnpacked = 8 << 30
	maxZip      = 1 << 30
)

type reader struct {
	ctx      context.Context
	builder  *catalog.Builder
	bar      *bar
	unpacked int64
}

// isWanted reports whether a path is a types.json, other than those of the tests under src in Microsoft's repository.
func isWanted(name string) bool {
	parts := strings.Split(path.Clean(name), "/")
	return path.Base(name) == "types.json" && !slices.Contains(parts[:min(2, len(parts))], "src")
}

func (r *reader) add(name string, content io.Reader, size int64) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if size < 0 || size > source.MaxSize {
		return fmt.Errorf("%s: %w", name, source.ErrTooLarge)
	}
	if r.unpacked += size; r.unpacked > maxUnpacked {
		return errors.New("it unpacks to more than the limit of 8 GB")
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := data.ReadFrom(content); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	definitions, err := catalog.ParseDefinitions(data.Bytes())
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	r.builder.Add(definitions)
	return nil
}

func (r *reader) folder(files fs.FS) error {
	var names []string
	var sizes []int64
	r.bar.done, r.bar.total = 0, 0
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !isWanted(name) {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			names, sizes = append(names, name), append(sizes, info.Size())
			r.bar.total += info.Size()
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, name := range names {
		file, err := files.Open(name)
		if err != nil {
			return fmt.Errorf("%s: %s", name, source.Reason(err))
		}
		if err := errors.Join(r.add(name, io.TeeReader(file, r.bar), sizes[i]), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// archive reads an archive of the kind that its name says.
func (r *reader) archive(name string, content io.Reader) error {
	content = io.TeeReader(content, r.bar)
	switch strings.ToLower(path.Ext(name)) {
	case ".gz", ".tgz":
		unpacked, err := gzip.NewReader(content)
		if err == nil {
			err = r.tar(unpacked)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, io.LimitReader(unpacked, source.MaxSize)) // the checksum is at the very end
		}
		return err
	case ".tar":
		return r.tar(content)
	case ".zip":
		data, err := io.ReadAll(io.LimitReader(content, maxZip))
		if err != nil {
			return err
		}
		if len(data) == maxZip {
			return errors.New("it is larger than the limit of 1 GB")
		}
		files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return err
		}
		return r.folder(files)
	}
	return errors.New("it is not a folder, .tar.gz, .tgz, .tar or .zip; unpack it and give the folder")
}

func (r *reader) tar(content io.Reader) error {
	archive := tar.NewReader(content)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg && isWanted(header.Name) {
			err = r.add(header.Name, archive, header.Size)
		}
		if err != nil {
			return err
		}
	}
}
