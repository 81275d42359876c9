package navigate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Callee returns the file whose parameters an object sets, as the params of a module or test, or nil.
func Callee(file *model.File, params *ast.Object) *model.File {
	property, ok := file.Parent(file.Wrapped(params)).(*ast.Property)
	if !ok || cursor.Name(property.Key) != "params" {
		return nil
	}
	return calledWith(file, file.Parent(property).(*ast.Object))
}

// calledWith returns the file that a body calls, or nil if it is not that of a module or test.
func calledWith(file *model.File, body *ast.Object) *model.File {
	if arm := cursor.Arm(file, body); arm != nil {
		return file.ArmBody(arm)
	}
	if test, ok := file.Parent(body).(*ast.Test); ok {
		return file.Targets[test]
	}
	return nil
}

// OutputsOf returns the files whose outputs an expression such as m.outputs may be.
func OutputsOf(file *model.File, x ast.Expr) []*model.File {
	return eachChoice(file, x, func(x ast.Expr) []*model.File {
		if key := keyOf(x); key != nil && cursor.Name(key) == "outputs" {
			return eachChoice(file, model.BaseOf(x), func(module ast.Expr) []*model.File { return deployedBy(file, module) })
		}
		return nil
	})
}

// keyOf returns the b of a.b or a['b'], or nil.
func keyOf(access ast.Node) ast.Expr {
	switch access := access.(type) {
	case *ast.Select:
		return access.Name
	case *ast.Index:
		if _, literal := ast.Literal(access.Key); literal {
			return access.Key
		}
	}
	return nil
}

// eachChoice gathers the files of each value that x may stand for, through variables, ternaries and ??.
func eachChoice(file *model.File, x ast.Expr, filesOf func(ast.Expr) []*model.File) (files []*model.File) {
	seen := map[ast.Expr]bool{}
	for pending := []ast.Expr{x}; len(pending) > 0; pending = pending[1:] {
		x := file.Resolve(pending[0])
		if seen[x] {
			continue
		}
		seen[x] = true
		switch x := x.(type) {
		case *ast.Ternary:
			pending = append(pending, x.Then, x.Else)
		case *ast.Binary:
			pending = append(pending, x.X, x.Y)
		default:
			for _, found := range filesOf(x) {
				if found != nil && !slices.Contains(files, found) {
					files = append(files, found)
				}
			}
		}
	}
	return files
}

// deployedBy returns the files of the module that x names. The variable of a lambda or loop is known by its type.
func deployedBy(file *model.File, x ast.Expr) (files []*model.File) {
	named := x
	for index, ok := named.(*ast.Index); ok; index, ok = named.(*ast.Index) {
		named = file.Resolve(index.X)
	}
	if symbol := file.SymbolOf(named); symbol != nil && symbol.Block != nil {
		return bodiesOf(file, symbol)
	}
	for _, member := range types.Members(file.TypeOf(x)) {
		for _, module := range slices.Concat(file.Modules, file.Resources) {
			if outputs := outputsType(types.BodyOf(member)); outputs != nil && outputs == outputsType(module.Body()) {
				files = append(files, bodiesOf(file, module)...)
			}
		}
	}
	return files
}

func bodiesOf(file *model.File, symbol *model.Symbol) (files []*model.File) {
	for _, arm := range symbol.Block.Arms {
		files = append(files, file.ArmBody(arm))
	}
	return files
}

func outputsType(body types.Type) types.Ref {
	if outputs := types.FindProperty(body, "outputs"); outputs != nil {
		return outputs.Type
	}
	return nil
}
