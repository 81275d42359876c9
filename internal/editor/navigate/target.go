// Package navigate finds what a name stands for, where else it is used, and how to rename it.
package navigate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Target is a declaration that a name stands for.
type Target struct {
	File   *model.File
	Kind   model.SymbolKind
	Name   string
	Symbol *model.Symbol // nil in an ARM template
}

// Declared returns the target that a file's own symbol is.
func Declared(file *model.File, symbol *model.Symbol) *Target {
	return &Target{file, symbol.Kind, symbol.Name, symbol}
}

// Member returns a parameter, output or export of a file, which may be nil, or else nil.
func Member(file *model.File, kind model.SymbolKind, name string) *Target {
	if file == nil {
		return nil
	}
	for _, symbol := range file.Symbols {
		if symbol.Kind == kind && symbol.Name == name {
			return Declared(file, symbol)
		}
	}
	if file.Tree == nil {
		return Members(file, kind)[name]
	}
	return nil
}

// Members is Member for all the names of a kind at once.
func Members(file *model.File, kind model.SymbolKind) map[string]*Target {
	if file == nil {
		return nil
	}
	members := map[string]*Target{}
	for _, symbol := range slices.Backward(file.Symbols) {
		if symbol.Kind == kind {
			members[symbol.Name] = Declared(file, symbol)
		}
	}
	for i := 0; file.Tree == nil && kind == model.Param && i < len(file.Parameters); i++ {
		members[file.Parameters[i].Name] = &Target{File: file, Kind: kind, Name: file.Parameters[i].Name}
	}
	for i := 0; file.Tree == nil && kind == model.OutputValue && i < len(file.Outputs); i++ {
		members[file.Outputs[i].Name] = &Target{File: file, Kind: kind, Name: file.Outputs[i].Name}
	}
	return members
}

// Exported returns the target of one of a file's exports.
func Exported(file *model.File, export *model.Export) *Target {
	return &Target{file, export.Kind, export.Name, export.Symbol}
}

// Original looks through the alias of an import.
func (t *Target) Original() *Target {
	if t.Symbol != nil && t.Symbol.Export != nil {
		return Exported(t.Symbol.Target, t.Symbol.Export)
	}
	return t
}

// is compares by place, so it holds for the targets of two loads.
func (t *Target) is(other *Target) bool {
	return other != nil && t.File.Path == other.File.Path && t.Kind == other.Kind && t.Name == other.Name &&
		(t.Symbol == nil || other.Symbol == nil || t.Symbol.At == other.Symbol.At)
}

// isShared reports whether other files can name the target.
func (t *Target) isShared() bool {
	return t.Symbol == nil || t.Kind == model.Param || t.Kind == model.OutputValue || t.Symbol.Decorator("export") != nil
}

// Resolve returns what an Ident, a TypeName or a String in place of a name declares or stands for, or nil.
func Resolve(file *model.File, name ast.Node) *Target { return readerOf(file).resolve(name) }

// Of returns what a symbol of a file stands for, which may be declared in another.
func Of(file *model.File, symbol *model.Symbol) *Target { return readerOf(file).target(symbol) }

// reader resolves the names of one file.
type reader struct {
	*model.File
	// template is what the assignments of a parameters file are for. One that is extended has that of its heir.
	template *model.File
}

func readerOf(file *model.File) reader {
	_, template := file.Using()
	return reader{file, template}
}

func (r reader) resolve(n ast.Node) *Target {
	name, parent := cursor.Name(n), r.Parent(n)
	if name == "" || parent == nil {
		return nil
	}
	if whole, base := cursor.Access(r.File, n); whole != nil {
		return r.member(whole, base, name)
	}
	symbol := r.SymbolOf(parent)
	switch parent := parent.(type) {
	case *ast.Property:
		if parent.Key == n {
			return Member(Callee(r.File, r.Parent(parent).(*ast.Object)), model.Param, name)
		}
	case *ast.ImportItem:
		if parent.Name == n && symbol != nil && symbol.Export != nil {
			return Exported(symbol.Target, symbol.Export)
		}
	case *ast.Call:
		if parent.Name == n {
			return r.target(symbol)
		}
	}
	if symbol != nil && symbol.Decl == parent && symbol.At == n.Span() {
		return r.target(symbol)
	}
	return r.target(r.SymbolOf(n))
}

func (r reader) member(whole, base ast.Node, name string) *Target {
	if symbol := r.SymbolOf(whole); symbol != nil {
		return r.target(symbol)
	}
	x, isValue := base.(ast.Expr)
	if !isValue {
		return nil
	}
	switch symbol := r.SymbolOf(r.Resolve(x)); {
	case symbol != nil && symbol.Kind == model.Base:
		return r.assigned(r.Inherited(), name)
	case symbol != nil && symbol.Kind == model.Wildcard: // through a variable
		return Member(symbol.Target, model.Variable, name)
	}
	for _, module := range OutputsOf(r.File, x) {
		if output := Member(module, model.OutputValue, name); output != nil {
			return output
		}
	}
	return nil
}

func (r reader) target(symbol *model.Symbol) *Target {
	if symbol == nil {
		return nil
	}
	item, _ := symbol.Decl.(*ast.ImportItem)
	switch {
	case symbol.Export != nil && (item == nil || item.Alias == nil):
		return Exported(symbol.Target, symbol.Export)
	case symbol.Kind == model.Assignment:
		return r.assigned(r.Assignments(), symbol.Name)
	case symbol.Block != nil && symbol.Block.Twins != nil:
		return Declared(r.File, symbol.Block.Twins[0])
	}
	return Declared(r.File, symbol)
}

// assigned returns the parameter that an assignment is for, or else the assignment.
func (r reader) assigned(all []model.Assigned, name string) *Target {
	if parameter := Member(r.template, model.Param, name); parameter != nil {
		return parameter
	}
	for _, assignment := range all {
		if assignment.Name == name {
			return Declared(assignment.File, assignment.Symbol)
		}
	}
	return nil
}
