package atomicfile

import "io"

// File is a path and the content that it is to have.
type File struct{ Path, Text string }

// WriteAll is Write for files that belong together. It replaces none until the new content of each lies beside it, and
// an interrupt waits for it, so only a failure to rename can leave some replaced and others not.
func WriteAll(files []File) error {
	all := make([]Staged, len(files))
	for i, file := range files {
		staged, err := Stage(file.Path, func(w io.Writer) error {
			_, err := io.WriteString(w, file.Text)
			return err
		})
		if err != nil {
			return err
		}
		all[i] = staged
		defer staged.Discard()
	}
	writing.RLock()
	defer writing.RUnlock()
	for _, staged := range all {
		if err := staged.finish(); err != nil {
			return err
		}
	}
	return nil
}
