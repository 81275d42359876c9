package driver

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// readers knows the files that the programs of a run read. It is safe for concurrent use.
type readers struct {
	mutex  sync.Mutex
	noted  map[string]bool   // the files whose reads are known
	byPath map[string]string // the first in order of those that read each path
	loaded map[string]bool   // the paths whose content is a value in some program
	bySize map[int64][]readFile
}

type readFile struct {
	path string
	info os.FileInfo
}

// note adds what a program is, uses or loads, its settings and its extensions.
func (r *readers) note(program *model.Program) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.noted == nil {
		r.noted, r.byPath, r.loaded = map[string]bool{}, map[string]string{}, map[string]bool{}
	}
	r.noteFile(program.Entry(), program.Entry())
}

func (r *readers) add(path string, reader *model.File) {
	if first, known := r.byPath[path]; !known || reader.Path < first {
		r.byPath[path] = reader.Path
	}
}

func (r *readers) noteFile(file, user *model.File) {
	if r.add(file.Path, user); r.noted[file.Path] {
		return
	}
	r.noted[file.Path] = true
	for _, target := range file.Targets {
		r.noteFile(target, file)
	}
	if file.Tree == nil {
		return
	}
	for _, path := range file.Config.Files() {
		r.add(path, file)
	}
	for declaration := range file.Extensions {
		if path, literal := file.Constant(declaration.Spec); literal && isLocal(path) {
			r.add(filepath.Join(filepath.Dir(file.Path), path), file)
		}
	}
	for node, call := range file.Calls {
		if call.Function != nil && strings.HasPrefix(call.Function.Name, "load") && len(node.Args) > 0 {
			if name, ok := file.TypeOf(node.Args[0]).(*types.StringLiteral); ok {
				path := filepath.Join(filepath.Dir(file.Path), name.Value)
				r.add(path, file)
				r.loaded[path] = true
			}
		}
	}
}

// find returns the paths by which a file is read, whatever links lead to it. All programs must have been noted.
func (r *readers) find(path string) (paths []string) {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	if r.bySize == nil {
		r.bySize = map[int64][]readFile{}
		for _, read := range slices.Sorted(maps.Keys(r.byPath)) {
			if info, err := os.Stat(read); err == nil {
				r.bySize[info.Size()] = append(r.bySize[info.Size()], readFile{read, info})
			}
		}
	}
	for _, read := range r.bySize[info.Size()] {
		if os.SameFile(read.info, info) {
			paths = append(paths, read.path)
		}
	}
	return paths
}

func (r *readers) check(path string) error {
	if paths := r.find(path); paths != nil {
		return fmt.Errorf("%s would be replaced, but %s reads it", path, r.byPath[paths[0]])
	}
	return nil
}

// CheckOutput refuses a path that a program reads.
func CheckOutput(path string, program *model.Program) error {
	var r readers
	r.note(program)
	return r.check(path)
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
