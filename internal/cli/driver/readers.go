package driver

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/semantic"
)

// Save writes what is made of a program to path, unless the program reads that file.
func Save(path string, program *semantic.Program, write func(io.Writer, *semantic.Program) error) error {
	if err := CheckOutput(path, (*model.Program)(program)); err != nil {
		return fmt.Errorf("%w; give --outfile or --outdir", err)
	}
	return atomicfile.Write(path, func(w io.Writer) error { return write(w, program) })
}

// CheckOutput refuses a path that a program reads.
func CheckOutput(path string, program *model.Program) error {
	if reader := readerOf(program, path); reader != nil {
		return fmt.Errorf("%s would be replaced, but %s reads it", path, reader.Path)
	}
	return nil
}

// readerOf returns the file of a program that is, uses or loads what lies at path, or nil.
func readerOf(program *model.Program, path string) *model.File {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	// The extension, and leaving out what was restored, spare nearly every question to the disk.
	isPath := func(other string) bool {
		return strings.EqualFold(filepath.Ext(other), filepath.Ext(path)) && SameFile(other, path)
	}
	for file := range program.Files() {
		for _, target := range file.Targets {
			if target.Reference == "" && isPath(target.Path) {
				return file
			}
		}
		for node, call := range file.Calls {
			if call.Value != nil && strings.HasPrefix(call.Function.Name, "load") {
				if name, ok := file.TypeOf(node.Args[0]).(*types.StringLiteral); ok && isPath(filepath.Join(filepath.Dir(file.Path), name.Value)) {
					return file
				}
			}
		}
	}
	if entry := program.Entry(); isPath(entry.Path) || isPath(entry.Config.Path) {
		return entry
	}
	return nil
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
