// Package inputs turns a command's files, folders and --pattern into a list of files, and names their outputs.
package inputs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bicepx/bicepx/internal/host/source"
)

// File is one selected file.
type File struct {
	Path string // absolute
	// Relative is its path below the folder, or the fixed start of the pattern, that selected it; else its name.
	Relative string
}

// PathsOf returns the path of each file.
func PathsOf(files []File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

// Select returns the files with one of the extensions (".bicep") that the arguments or the pattern name, each once,
// in the order given and then by name. A folder is searched to any depth, except hidden folders and node_modules.
// Links to folders are not followed during a search, so a cycle of them ends. Whether a file that is named outright
// exists is left to its reader.
func Select(args []string, pattern string, extensions ...string) ([]File, error) {
	switch {
	case pattern != "" && len(args) > 0:
		return nil, errors.New("give either files and folders or --pattern, not both")
	case pattern == "" && len(args) == 0:
		return nil, errors.New("name a file or a folder, or give --pattern")
	}
	cwd, _ := os.Getwd() // without one, only relative paths fail, as files that do not exist
	s := selection{cwd: cwd, extensions: extensions, seen: map[string]bool{}}
	if pattern != "" {
		err := s.addMatches(pattern)
		return s.files, err
	}
	for _, arg := range args {
		if err := s.addArgument(arg); err != nil {
			return nil, err
		}
	}
	return s.files, nil
}

type selection struct {
	cwd        string
	extensions []string
	files      []File
	seen       map[string]bool
}

func (s *selection) absolute(path string) string {
	if filepath.IsLocal(path) {
		return filepath.Join(s.cwd, path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func (s *selection) wants(path string) bool {
	return slices.Contains(s.extensions, strings.ToLower(filepath.Ext(path)))
}

func (s *selection) kinds() string { return strings.Join(s.extensions, " or ") }

func (s *selection) add(folder, relative string) {
	relative = filepath.FromSlash(relative)
	path := filepath.Join(folder, relative)
	if !s.seen[path] {
		s.seen[path] = true
		s.files = append(s.files, File{path, relative})
	}
}

func (s *selection) addArgument(arg string) error {
	path := s.absolute(arg)
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return s.addFolder(path)
	case s.wants(path):
		s.add(filepath.Split(path))
		return nil
	case err != nil:
		return fmt.Errorf("cannot read %s: %s", path, source.Reason(err))
	}
	return fmt.Errorf("%s is not a %s file", path, s.kinds())
}

func (s *selection) addFolder(folder string) error {
	isHidden := func(name string) bool { return name[0] == '.' || name == "node_modules" }
	paths, err := search(folder, isHidden, s.wants)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return fmt.Errorf("there is no %s file in %s", s.kinds(), folder)
	}
	slices.SortFunc(paths, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	for _, path := range paths {
		s.add(folder, path)
	}
	return nil
}

func (s *selection) addMatches(pattern string) error {
	base, glob := doublestar.SplitPattern(filepath.ToSlash(pattern))
	folder := s.absolute(filepath.FromSlash(base))
	matches, err := matching(folder, glob)
	if err != nil {
		return fmt.Errorf("--pattern %s: %w", pattern, err)
	}
	slices.Sort(matches)
	for _, match := range matches {
		if s.wants(match) {
			s.add(folder, match)
		}
	}
	if len(s.files) == 0 {
		return fmt.Errorf("no %s file matches %s", s.kinds(), pattern)
	}
	return nil
}
