package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bicepx/bicepx/internal/host/source"
)

// File is a path and the content that it is to have.
type File struct{ Path, Text string }

// WriteAll is Write for files that belong together. It replaces none until the new content of each lies beside it, and
// an interrupt waits for it, so only a failure to rename can leave some replaced and others not.
func WriteAll(files []File) error {
	if len(files) == 1 {
		return WriteFile(files[0].Path, []byte(files[0].Text))
	}
	writing.RLock()
	defer writing.RUnlock()
	staged := make([]*replacement, len(files))
	for i, file := range files {
		staged[i] = &replacement{path: file.Path}
		defer staged[i].discard()
		if err := staged[i].stage(file.Text); err != nil {
			return &Error{file.Path, err}
		}
	}
	for _, r := range staged {
		if err := os.Rename(r.temporary.Name(), r.path); err != nil {
			return &Error{r.path, err}
		}
		r.temporary = nil
	}
	return nil
}

func (r *replacement) stage(text string) error {
	old, err := os.Stat(r.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case old.IsDir():
		return source.ErrFolder
	case !old.Mode().IsRegular():
		return source.ErrNotRegular
	default:
		r.info = old
		if r.path, err = filepath.EvalSymlinks(r.path); err != nil {
			return err
		}
	}
	if err := r.diverge(); err != nil {
		return err
	}
	_, err = r.temporary.WriteString(text)
	return errors.Join(err, r.temporary.Close())
}
