package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// NeedsVersion2 reports whether the file uses something that only language version 2.0 of ARM, or a later one, has.
// Experimental features aside, that decides whether its resources have symbolic names.
func (f *File) NeedsVersion2() bool { return f.needsVersion2() }

func (f *File) usesVersion2() bool {
	return f.Config.Features.SymbolicNameCodegen || f.HasSecureOutput() ||
		slices.ContainsFunc(f.Tree.Decls, declNeedsVersion2) ||
		slices.ContainsFunc(f.Resources, f.resourceNeedsVersion2) ||
		slices.ContainsFunc(f.Modules, f.moduleNeedsVersion2)
}

func declNeedsVersion2(decl ast.Decl) bool {
	switch decl := decl.(type) {
	case *ast.TypeDecl, *ast.Func, *ast.Extension:
		return true
	case *ast.Import:
		return decl.Wildcard != nil || len(decl.Items) > 0
	case *ast.Var:
		return decl.Type != nil
	case *ast.Param:
		_, defaultsToNull := decl.Default.(*ast.Null) // which ARM takes only for a nullable one
		return isCompound(decl.Type) || defaultsToNull
	case *ast.Output:
		return isCompound(decl.Type)
	}
	return false
}

func isCompound(t ast.Type) bool {
	return model.Contains(t, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ObjectType, *ast.ArrayType, *ast.TupleType, *ast.UnionType, *ast.NullableType:
			return true
		}
		return false
	})
}

func (f *File) resourceNeedsVersion2(resource *model.Symbol) bool {
	block := resource.Block
	return block.Type != nil && block.Type.Extension != nil ||
		slices.ContainsFunc(block.Arms, func(arm *model.Arm) bool { return arm.Mode == ast.Existing && arm.Body.Property("dependsOn") != nil }) ||
		resource.Decorator("onlyIfNotExists") != nil || resource.Decorator("retryOn") != nil ||
		f.isReadWhole(resource)
}

func (f *File) moduleNeedsVersion2(module *model.Symbol) bool {
	return slices.ContainsFunc(module.Block.Arms, func(arm *model.Arm) bool { return arm.Body.Property("name") == nil }) ||
		module.HasSecureOutput() || f.isReadWhole(module)
}

// isReadWhole reports whether a loop is used as an array, which takes references().
func (f *File) isReadWhole(symbol *model.Symbol) bool {
	return symbol.Block.Loop != nil && slices.ContainsFunc(symbol.Uses, func(use ast.Node) bool {
		parent := f.Parent(use)
		for paren, ok := parent.(*ast.Paren); ok; paren, ok = parent.(*ast.Paren) {
			parent = f.Parent(paren)
		}
		switch parent.(type) {
		case *ast.Index, *ast.Select:
			return false
		}
		// Microsoft's compiler counts a dependsOn that follows a nested resource as a read.
		at := f.Locate(use)
		return at.Part != "dependsOn" || len(at.Arm.Children) > 0 && at.Arm.Children[0].At.Start < use.Span().Start
	})
}
