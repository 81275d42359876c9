package model

import "github.com/bicepx/bicepx/ast"

// Using returns the using declaration of a parameters file, or nil, and the template that it names, or nil.
func (f *File) Using() (*ast.Using, *File) { return firstWithTarget[*ast.Using](f) }

// Extends returns the extends declaration of a parameters file, or nil, and the parameters file that it names, or nil.
func (f *File) Extends() (*ast.Extends, *File) {
	decl, base := firstWithTarget[*ast.Extends](f)
	if base == nil || base.Kind != ParamsFile || base.Tree == nil {
		return decl, nil
	}
	return decl, base
}

func firstWithTarget[D ast.Decl](file *File) (none D, target *File) {
	for _, candidate := range file.Tree.Decls {
		if decl, ok := candidate.(D); ok {
			return decl, file.Targets[decl]
		}
	}
	return none, nil
}

// Assigned is the assignment of a parameter, and the file that has it.
type Assigned struct {
	*Symbol
	File *File
}

// Assignments returns a file's own assignments, and then those that it inherits and does not replace.
func (f *File) Assignments() []Assigned {
	var all []Assigned
	seen := map[string]bool{"": true}
	for ; f != nil; _, f = f.Extends() {
		for _, symbol := range f.Symbols {
			if symbol.Kind == Assignment && !seen[symbol.Name] {
				seen[symbol.Name] = true
				all = append(all, Assigned{symbol, f})
			}
		}
	}
	return all
}

// Inherited returns the assignments that a file would have if it had none of its own.
func (f *File) Inherited() []Assigned {
	_, base := f.Extends()
	return base.Assignments()
}
