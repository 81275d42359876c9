package model

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// SymbolKind says what declared a Symbol.
type SymbolKind uint8

// The kinds of Symbol.
const (
	Param SymbolKind = iota
	Variable
	Resource
	Module
	OutputValue
	TypeAlias
	Function
	Metadata
	Assignment // param in a .bicepparam file
	Assertion
	Test
	Imported  // one export of another file, by name or through a Wildcard
	Wildcard  // import * as name
	Namespace // sys, az, or an extension; Decl is nil unless the file declares it
	This      // this, in a resource's body; Decl is that resource
	Base      // base, in a .bicepparam file that extends another; Decl is the extends
	LoopItem  // Decl is the For
	LoopIndex
	LambdaParam // Decl is the Lambda
	FuncParam   // Decl is the FuncParam
)

// Symbol is something that has a name.
type Symbol struct {
	Kind SymbolKind
	Name string
	// Number counts the symbols of one file, locals too, densely from 0.
	Number int
	Decl   ast.Node
	At     ast.Span   // of the name in the declaration
	Type   types.Type // of its value, an Array for a loop; for a TypeAlias, the type itself

	Uses []ast.Node // the nodes that name it, in source order
	// Reads are the symbols, locals and namespaces aside, that the declaration names, each once, in source order.
	// What a nested resource names counts for that resource alone.
	Reads []*Symbol
	// Cyclic is set for a symbol that depends on itself, which has been reported. A type may recur without it.
	Cyclic bool
	// ReadsTest is set for a symbol whose value depends on the result of a test.
	ReadsTest bool

	Block     *Block     // of a Resource or Module
	Signature *Signature // of a Function, imported or not
	Target    *File      // of a Module, Imported, Wildcard, Base or inherited Assignment; nil if it could not be loaded. See File.ModuleBody
	Export    *Export    // of an Imported; nil if there is none of that name

	// Source is the value of a Variable without parentheses and !, or if that names another variable, its Source. It is
	// nil for other symbols and in a cycle.
	Source ast.Expr
}

// Block is what a resource or module declaration deploys or reads.
type Block struct {
	Type *types.Resource // nil for a module, and where the type is wrong
	Loop *ast.For        // or nil
	Arms []*Arm          // one for a plain declaration
	// Inner are the loops within Loop, outermost first. An item has an index for Loop and for each of these.
	Inner []*ast.For
	// Extension is the declared extension that Type comes from, or nil for Azure's own.
	Extension *Symbol
	// Container is the arm whose body holds this resource, or nil at the top level.
	Container *Arm
	// Twins are the resources of this name in all arms of the container, if there are several. a::b names the first.
	Twins []*Symbol
	// Outputs are those of the modules that are arms of a resource, or nil if none is.
	Outputs types.Type
}

// Arm is one body of a resource or module. Only plain declarations reach the emitter, and they have exactly one.
type Arm struct {
	Owner    *Symbol
	Cond     ast.Expr    // or nil
	Mode     ast.Mode    // the arm's own, or the declaration's
	Body     *ast.Object // nil where it could not be parsed
	Children []*Symbol   // the resources nested in it

	// Parent is the container, or what the parent property names; nil for neither.
	Parent *Symbol
	// ParentIndex picks the item where the parent property names a loop.
	ParentIndex *ast.Index

	// Link is set if Body is that of a module. It is what has the path: the ast.Arm, or else the ast.Module.
	Link   ast.Node
	Target *File // what Link names, good for its interface alone; nil if it could not be loaded. See File.ArmBody
	// Made marks the existing arm that lowering puts in the place of a module, for the resource which that makes.
	Made bool
}

// CallsModule reports whether the arm's body is that of a module, as it may be in a resource too.
func (a *Arm) CallsModule() bool { return a.Link != nil }

// NamesModule reports whether the arm has a path of its own.
func (a *Arm) NamesModule() bool { return a.Link != nil && a.Link != a.Owner.Decl }

// MayBeAbsent reports whether no arm may be live.
func (b *Block) MayBeAbsent() bool { return b.Arms[len(b.Arms)-1].Cond != nil }

// HasAdditions reports whether the declaration has several arms, an update, an id or an arm that names a module.
func (b *Block) HasAdditions() bool {
	first := b.Arms[0]
	return len(b.Arms) > 1 || first.Mode == ast.Update || first.ID() != nil || first.NamesModule() || first.Made
}

// ID returns the id by which an arm names its resource, or nil. Plain Bicep lets an existing resource that has a name
// set id too, to no effect.
func (a *Arm) ID() ast.Expr {
	block := a.Owner.Block
	if a.Mode == ast.Deploy || !a.Owner.IsAzure() ||
		len(block.Arms) == 1 && a.Owner.Decl.(*ast.Resource).Mode == ast.Existing && a.Body.Property("name") != nil {
		return nil
	}
	return a.Body.Value("id")
}

// Value returns the value of a variable or of a parameter's assignment. It is nil for other symbols, for none, and in
// a cycle, so that following values always ends.
func (s *Symbol) Value() ast.Expr {
	if s == nil || s.Cyclic {
		return nil
	}
	switch decl := s.Decl.(type) {
	case *ast.Var:
		return decl.Value
	case *ast.Assignment:
		return decl.Value
	}
	return nil
}

// HasAdditions reports whether a resource or module has arms, an update or an id, or is declared in several arms.
func (s *Symbol) HasAdditions() bool { return s.Block.HasAdditions() || len(s.Block.Twins) > 1 }

// StartsExisting reports whether the symbol is a resource whose first arm, in plain Bicep its only one, is existing.
func (s *Symbol) StartsExisting() bool { return s.Block != nil && s.Block.Arms[0].Mode == ast.Existing }

// Loop returns the loop of a resource, module or variable, or nil.
func (s *Symbol) Loop() *ast.For {
	if s.Block != nil {
		return s.Block.Loop
	}
	loop, _ := s.Value().(*ast.For)
	return loop
}

// Body returns the properties of a resource, a module, an item of a loop of them or a resource parameter, or nil.
func (s *Symbol) Body() types.Type {
	t := s.Type
	if s.Block == nil && s.Kind != Param || t == nil {
		return nil
	}
	if s.Loop() != nil {
		for range s.Block.Depth() {
			t = types.ItemOf(t)
		}
	}
	for _, member := range types.Members(t) {
		switch member.(type) {
		case *types.Resource, *types.Module:
			return types.BodyOf(member)
		}
	}
	return nil
}

// Container returns the resource in whose body this one is nested, or nil.
func (s *Symbol) Container() *Symbol {
	if s.Block == nil || s.Block.Container == nil {
		return nil
	}
	return s.Block.Container.Owner
}

// IsAzure reports whether the symbol is a resource of Azure's own, not of an extension. It may be nil.
func (s *Symbol) IsAzure() bool {
	return s != nil && s.Block != nil && s.Block.Type != nil && s.Block.Type.Extension == nil
}

// Decorator returns the call of the built-in decorator with this name on the symbol's declaration, or nil.
func (s *Symbol) Decorator(name string) *ast.Call {
	if decl, ok := s.Decl.(ast.Decl); ok {
		return Decorator(decl.Decorations(), name)
	}
	return nil
}

// QualifiedName returns a resource or module as the top level names it, such as a::b. It is also its key in the
// template, and the name of its loop.
func (s *Symbol) QualifiedName() string {
	if container := s.Block.Container; container != nil {
		return container.Owner.QualifiedName() + "::" + s.Name
	}
	return s.Name
}

// HasSecureOutput reports whether any output is secure. The file may be nil, as a Target may.
func (f *File) HasSecureOutput() bool {
	return f != nil && slices.ContainsFunc(f.Outputs, func(output Output) bool { return output.Secure })
}

// HasSecureOutput reports whether any module that the symbol may call has one.
func (s *Symbol) HasSecureOutput() bool {
	return slices.ContainsFunc(s.Block.Arms, func(arm *Arm) bool { return arm.Target.HasSecureOutput() })
}
