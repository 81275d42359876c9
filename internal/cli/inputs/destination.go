package inputs

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// Destination is what --stdout, --outdir and --outfile say. With none of them, an output lies beside its input.
type Destination struct {
	Stdout  bool
	OutDir  string
	OutFile string
}

// Paths returns where each file's output goes, or empty strings for standard output. The extension replaces the
// input's; without one the output keeps the input's name and may replace it. Two inputs for one output are an error.
func (d Destination) Paths(files []File, extension string) ([]string, error) {
	paths := make([]string, len(files))
	switch {
	case d.Stdout && d.OutDir+d.OutFile != "", d.OutDir != "" && d.OutFile != "":
		return nil, errors.New("give only one of --stdout, --outdir and --outfile")
	case len(files) > 1 && (d.Stdout || d.OutFile != ""):
		return nil, fmt.Errorf("--stdout and --outfile take one file, and %d were selected; use --outdir", len(files))
	case d.Stdout:
		return paths, nil
	}
	target, err := filepath.Abs(d.OutDir + d.OutFile)
	if err != nil {
		return nil, err
	}
	writers := make(map[string]string, len(files))
	for i, file := range files {
		switch {
		case d.OutFile != "":
			paths[i] = target
		case d.OutDir != "":
			paths[i] = withExtension(filepath.Join(target, file.Relative), extension)
		default:
			paths[i] = withExtension(file.Path, extension)
		}
		if extension != "" && paths[i] == file.Path {
			return nil, fmt.Errorf("the output would replace its own source, %s", file.Path)
		}
		if other, taken := writers[paths[i]]; taken {
			return nil, fmt.Errorf("both %s and %s would be written to %s", other, file.Path, paths[i])
		}
		writers[paths[i]] = file.Path
	}
	return paths, nil
}

func withExtension(path, extension string) string {
	if extension == "" {
		return path
	}
	return strings.TrimSuffix(path, filepath.Ext(path)) + extension
}
