// Package model holds what the checker learned about a file, for the phases that follow it. A File is filled by one
// goroutine and then frozen: every entry point that uses the file shares it.
package model

import (
	"io"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// FileKind says what a File was read from.
type FileKind uint8

// The kinds of File. The last two have a Document and no Tree.
const (
	BicepFile FileKind = iota
	ParamsFile
	TemplateFile
	TemplateSpecFile
)

// File is one checked file. Each group of fields has one writer; every phase may add to Diagnostics.
type File struct {
	Diagnostics []diag.Diagnostic

	// From the workspace, before checking.
	Kind     FileKind
	Path     string
	Config   *config.Config
	Tree     *ast.File
	Document *ojson.Document // the ARM template, whose bulk is its resources
	SpecID   string          // the resource id of a template spec's version
	// Reference is the br: or ts: reference of a restored file, without an alias.
	Reference string
	// Targets holds the file that each of the Links names. One that could not be loaded is absent, and has been reported.
	Targets map[ast.Node]*File
	// Extensions holds, in the same way, what each extension declaration other than az and sys brings.
	Extensions map[*ast.Extension]*types.Extension
	// ImplicitExtensions are those, other than az, that the configuration adds and the file does not declare.
	ImplicitExtensions []ImplicitExtension

	// From the checker. The Interface of an ARM template is read from its JSON.
	Interface
	Symbols       []*Symbol // those at the top level, outputs and metadata too, in source order
	Resources     []*Symbol // every resource, nested ones too, in source order
	Modules       []*Symbol
	Nodes                            // what is known of each node of Tree
	Calls         map[*ast.Call]Call // the resolved function of each call, decorators aside
	UsesAdditions bool               // it has arms, update or another addition of ours
	// Additions says where. Validation adds to it.
	Additions map[ast.Node]Addition

	// From validation: it has looked into a module, beyond its Interface.
	RestsOnBodies bool

	// From lowering.
	Lowered *File   // the same file as plain Bicep, which is what is emitted; nil if it uses no addition
	Origin  *Origin // of a generated file; nil for any other

	// From evaluating a ParamsFile: the parameters file that it stands for; nil if it has an error.
	Values ojson.Object

	original *File // from WithTargets

	// Derived and Template keep the results of two later phases, each made on first use by the package that owns it.
	// Read them through facts.Of and the emitter.
	Derived struct {
		Once  sync.Once
		Facts interface{ IsInline(*Symbol) bool }
	}
	Template struct {
		Once sync.Once
		JSON io.WriterTo
	}
}

// ImplicitExtension is an extension under the name that bicepconfig.json gives it.
type ImplicitExtension struct {
	Name  string
	Types *types.Extension
}

// Call is a resolved call of a built-in function, or of a function of a resource or of this.
type Call struct {
	Function *builtins.Function
	// Value is the result where the compiler works it out and emits that instead: the load functions and nameof.
	Value ojson.Value
}

// JSON returns the whole of an ARM template, or nil for any other file.
func (f *File) JSON() ojson.Object {
	if f.Document == nil {
		return nil
	}
	return f.Document.Whole()
}

// Report adds a diagnostic at a node.
func (f *File) Report(message *messages.Message, at ast.Node, args ...string) {
	f.Diagnostics = append(f.Diagnostics, message.At(at.Span(), args...))
}

// Instance returns the resource or module that x is, as name, a::b or either with an index, and that index or nil.
// It looks through parentheses and !, and through variables only to what has additions, since lowering removes those
// variables. A loop without an index is returned as well.
func (f *File) Instance(x ast.Expr) (*Symbol, *ast.Index) {
	if f.UsesAdditions {
		symbol, index := f.instance(x, f.Resolve)
		if symbol != nil && symbol.HasAdditions() {
			return symbol, index
		}
	}
	return f.instance(x, ast.Unwrap)
}

func (f *File) instance(x ast.Expr, follow func(ast.Expr) ast.Expr) (*Symbol, *ast.Index) {
	x, index := f.Picked(x, follow)
	symbol := f.SymbolOf(x)
	if symbol == nil || symbol.Block == nil || index != nil && symbol.Block.Loop == nil {
		return nil, nil
	}
	return symbol, index
}

// Resolve returns what x stands for, past parentheses, ! and the names of variables.
func (f *File) Resolve(x ast.Expr) ast.Expr {
	x = ast.Unwrap(x)
	if symbol := f.SymbolOf(x); symbol != nil && symbol.Source != nil {
		return symbol.Source
	}
	return x
}

// BuiltinType returns the name in a type such as string or sys.int, or "" for any other type expression.
func (f *File) BuiltinType(t ast.Type) string {
	switch t := t.(type) {
	case *ast.TypeName:
		if f.SymbolOf(t) == nil {
			return t.Name
		}
	case *ast.TypeSelect:
		if namespace := f.SymbolOf(t.X); namespace != nil && namespace.Kind == Namespace {
			return t.Name.Name
		}
	}
	return ""
}
