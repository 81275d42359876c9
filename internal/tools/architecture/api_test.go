package architecture

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "add new names to the API listing")

const (
	root    = "../../.."
	listing = root + "/testdata/api.txt"
)

var publicPackages = []string{"ast", "diag", "emit", "parser", "semantic"}

// TestAPI fails when a line of the listing no longer holds. -update adds lines, and never takes one out.
func TestAPI(t *testing.T) {
	var current []string
	for _, name := range publicPackages {
		for _, file := range sourceFiles(t, name, 0) {
			for _, line := range exported(file) {
				current = append(current, name+": "+line)
			}
		}
	}
	data, err := os.ReadFile(listing)
	require.NoError(t, err)
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	if *update {
		promised = append(promised, current...)
		slices.Sort(promised)
		promised = slices.Compact(promised)
		require.NoError(t, os.WriteFile(listing, []byte(strings.Join(promised, "\n")+"\n"), 0o644))
	}
	for _, line := range promised {
		assert.True(t, slices.Contains(current, line), "programs may rely on this, so it must stay: %s", line)
	}
	for _, line := range current {
		assert.True(t, slices.Contains(promised, line), "this is a new promise; if it is meant, run the test with -update: %s", line)
	}
}

func TestOnlyListedPackagesArePublic(t *testing.T) {
	for name := range packages(t) {
		if !strings.HasPrefix(name, "internal/") && !strings.HasPrefix(name, "cmd/") {
			assert.Contains(t, publicPackages, name)
		}
	}
}

func sourceFiles(t *testing.T, folder string, mode parser.Mode) []*ast.File {
	paths, err := filepath.Glob(filepath.Join(root, folder, "*.go"))
	require.NoError(t, err)
	var files []*ast.File
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, mode)
			require.NoError(t, err)
			files = append(files, file)
		}
	}
	return files
}

// exported describes each exported name of a file in one line.
func exported(file *ast.File) []string {
	var lines []string
	for _, decl := range file.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			if !d.Name.IsExported() {
				continue
			}
			if d.Recv == nil {
				lines = append(lines, "func "+d.Name.Name+signature(d.Type))
			} else if receiver := types.ExprString(d.Recv.List[0].Type); ast.IsExported(strings.TrimPrefix(receiver, "*")) {
				lines = append(lines, "method ("+receiver+") "+d.Name.Name+signature(d.Type))
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				lines = append(lines, exportedBy(d.Tok, spec)...)
			}
		}
	}
	return lines
}

func exportedBy(keyword token.Token, spec ast.Spec) []string {
	var lines []string
	switch s := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range s.Names {
			if name.IsExported() {
				lines = append(lines, keyword.String()+" "+name.Name)
			}
		}
	case *ast.TypeSpec:
		if !s.Name.IsExported() {
			return nil
		}
		lines = append(lines, "type "+s.Name.Name)
		switch t := s.Type.(type) {
		case *ast.StructType:
			lines = append(lines, members(s.Name.Name, t.Fields)...)
		case *ast.InterfaceType:
			lines = append(lines, members(s.Name.Name, t.Methods)...)
		}
	}
	return lines
}

func members(owner string, fields *ast.FieldList) []string {
	var lines []string
	for _, field := range fields.List {
		t := types.ExprString(field.Type)
		if field.Names == nil && ast.IsExported(t) {
			lines = append(lines, "type "+owner+" embeds "+t)
		}
		for _, name := range field.Names {
			if name.IsExported() {
				lines = append(lines, "type "+owner+" has "+name.Name+" "+t)
			}
		}
	}
	return lines
}

// signature leaves out the names of parameters, which callers do not depend on.
func signature(function *ast.FuncType) string {
	list := func(fields *ast.FieldList) string {
		var all []string
		for i := 0; fields != nil && i < len(fields.List); i++ {
			all = append(all, slices.Repeat([]string{types.ExprString(fields.List[i].Type)}, max(1, len(fields.List[i].Names)))...)
		}
		return "(" + strings.Join(all, ", ") + ")"
	}
	if function.Results == nil {
		return list(function.Params)
	}
	return list(function.Params) + " " + list(function.Results)
}
