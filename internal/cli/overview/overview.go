// Package overview describes a checked file for other tools: what it takes and gives, and what waits for what. The
// JSON of its types is that of Microsoft's jsonrpc. It works on files with errors too.
package overview

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Position counts lines and UTF-16 code units from 0.
type Position struct {
	Line int `json:"line"`
	Char int `json:"char"`
}

// Range is a part of a file. End is exclusive.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Between returns the range from one place to another.
func Between(start, end diag.Position) Range {
	return Range{Position{start.Line - 1, start.Column - 1}, Position{end.Line - 1, end.Column - 1}}
}

func rangeOf(file *model.File, n ast.Node) Range {
	var start, end diag.Position
	start.Line, start.Column = file.Tree.Position(n.Span().Start)
	end.Line, end.Column = file.Tree.Position(n.Span().End)
	return Between(start, end)
}

// Interface is what a file says of itself, takes and gives, each in source order.
type Interface struct {
	Metadata   []Metadata    `json:"metadata"`
	Parameters []Declaration `json:"parameters"`
	Outputs    []Declaration `json:"outputs"`
	Exports    []Declaration `json:"exports"`
}

// Metadata is a metadata declaration whose value is a string.
type Metadata struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Declaration is a parameter or output, which has a Type, or an export, which has a Kind.
type Declaration struct {
	Range       Range  `json:"range"`
	Name        string `json:"name"`
	Type        *Type  `json:"type,omitempty"`
	Kind        string `json:"kind,omitempty"`
	Description string `json:"description,omitempty"`
}

// Type has a Range if it is the name of a declared or imported type.
type Type struct {
	Range *Range `json:"range,omitempty"`
	Name  string `json:"name"`
}

// InterfaceOf returns the interface of a file that has a tree.
func InterfaceOf(file *model.File) Interface {
	all := Interface{[]Metadata{}, []Declaration{}, []Declaration{}, []Declaration{}}
	exportKinds := map[model.SymbolKind]string{model.TypeAlias: "TypeAlias", model.Variable: "Variable", model.Function: "Function"}
	for _, symbol := range file.Symbols {
		if symbol.Decl == nil {
			continue
		}
		d := Declaration{Range: rangeOf(file, symbol.Decl), Name: symbol.Name, Description: Description(file, symbol)}
		switch decl := symbol.Decl.(type) {
		case *ast.Metadata:
			if value, isText := file.Constant(decl.Value); isText {
				all.Metadata = append(all.Metadata, Metadata{symbol.Name, value})
			}
		case *ast.Param:
			d.Type = typeOf(file, decl.Type)
			all.Parameters = append(all.Parameters, d)
		case *ast.Output:
			d.Type = typeOf(file, decl.Type)
			all.Outputs = append(all.Outputs, d)
		default:
			if d.Kind = exportKinds[symbol.Kind]; d.Kind != "" && symbol.Decorator("export") != nil {
				all.Exports = append(all.Exports, d)
			}
		}
	}
	return all
}

// Description returns the text of a symbol's @description, or "".
func Description(file *model.File, symbol *model.Symbol) (text string) {
	if call := symbol.Decorator("description"); call != nil && len(call.Args) == 1 {
		text, _ = file.Constant(call.Args[0])
	}
	return text
}

func typeOf(file *model.File, t ast.Type) *Type {
	if _, named := t.(*ast.TypeName); named {
		if symbol := file.SymbolOf(t); symbol != nil && symbol.Decl != nil {
			return &Type{new(rangeOf(file, symbol.Decl)), symbol.Name}
		}
	}
	union, isUnion := file.TypeOf(t).(*types.Union)
	if !isUnion {
		return &Type{Name: types.Name(file.TypeOf(t))}
	}
	names := make([]string, len(union.Members))
	for i, member := range union.Members {
		names[i] = types.Name(member)
	}
	slices.Sort(names) // as Microsoft's does, and whole, since scripts compare the text
	return &Type{Name: strings.Join(names, " | ")}
}
