// Package export writes a program as plain, formatted Bicep, with every local file that it needs.
package export

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/lower"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/format"
)

// Write writes a program that has no errors into a folder, the entry file under its own name. It writes nothing unless
// all is in order, and never over one of the program's own files.
func Write(program *model.Program, folder string) error {
	needs := &needs{seen: map[*model.File]bool{}}
	if err := needs.addFile(program.Entry()); err != nil {
		return err
	}
	contents, err := needs.contents(newLayout(program.Entry().Path, needs.paths()))
	if err != nil {
		return err
	}
	var sources []os.FileInfo
	read := needs.paths()
	for _, unit := range needs.units {
		read = append(read, unit.file.Config.Files()...)
	}
	for _, path := range read {
		if info, err := os.Stat(path); err == nil {
			sources = append(sources, info)
		}
	}
	paths := slices.Sorted(maps.Keys(contents))
	for _, path := range paths {
		target := filepath.Join(folder, path)
		if old, err := os.Stat(target); err == nil && slices.ContainsFunc(sources, func(info os.FileInfo) bool { return os.SameFile(info, old) }) {
			return fmt.Errorf("%s is one of the source files; choose another folder with --outdir", target)
		}
	}
	for _, path := range paths {
		if err := atomicfile.WriteFile(filepath.Join(folder, path), contents[path]); err != nil {
			return err
		}
	}
	return nil
}

// contents returns what to write, by path from the output folder.
func (n *needs) contents(at layout) (map[string][]byte, error) {
	contents := map[string][]byte{}
	add := func(path string, data []byte) error {
		if other, taken := contents[path]; taken && !bytes.Equal(other, data) {
			return fmt.Errorf("two different files would be written to %s; rename one of them", path)
		}
		contents[path] = data
		return nil
	}
	for _, unit := range n.units {
		text, err := unit.text(at)
		if err == nil {
			err = add(at.of(unit.file.Path), []byte(text))
		}
		if err != nil {
			return nil, err
		}
	}
	for _, path := range n.assets {
		data, err := source.Read(host.OS{}, path)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %s", path, source.Reason(err))
		}
		if err := add(at.of(path), data); err != nil {
			return nil, err
		}
	}

	// Each file must find the settings that it had.
	root := n.units[0].file.Config
	for _, unit := range n.units {
		own, path := unit.file.Config, at.of(unit.file.Config.Path)
		switch {
		case own.Path == "" && root.Path == "":
			continue
		case own.Path == "":
			path = filepath.Join(at.outside, config.FileName)
		case own.Chosen, own.Path == root.Path && at.isInside(unit.file.Path):
			path = config.FileName
		}
		text, err := own.Standalone(host.OS{})
		if err == nil {
			err = add(path, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return contents, nil
}

// text returns a file as plain, formatted Bicep, with its paths leading to where their files now lie.
func (u unit) text(at layout) (string, error) {
	moved := map[ast.Node]ast.Node{}
	for _, link := range u.links {
		before, _ := filepath.Rel(filepath.Dir(u.file.Path), link.path)
		after, _ := filepath.Rel(filepath.Dir(at.of(u.file.Path)), at.of(link.path))
		if before == after {
			continue
		}
		if link.fixed {
			return "", fmt.Errorf("%s uses %s in a way that depends on where it lies; move it under the folder of the entry file", u.file.Path, link.path)
		}
		moved[link.at] = builder.Text(filepath.ToSlash(after))
	}
	parsed, decls := u.file.Tree, u.file.Tree.Decls
	if origin := cmp.Or(u.file.Lowered, u.file).Origin; origin != nil {
		parsed, decls = origin.Draft.Source, origin.Draft.Decls
	} else if u.file.Kind == model.ParamsFile && u.file.UsesAdditions {
		decls = lower.Parameters(u.file)
	}
	if decls = withBareReferences(decls); parsed != nil && len(moved) == 0 && slices.Equal(decls, parsed.Decls) {
		return format.File(parsed, u.file.Config.Formatting)
	}
	for i, decl := range decls {
		decls[i] = builder.Rewrite(decl, func(n ast.Node) (ast.Node, bool) { return moved[n], moved[n] != nil })
	}
	return format.Draft(builder.NewFile(u.file.Path, parsed, decls...), u.file.Config.Formatting)
}
