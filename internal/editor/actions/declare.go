package actions

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// declarations returns the ways to declare the name that a finding misses, above the declaration that uses it.
func declarations(file *model.File, d diag.Diagnostic) (fixes []diag.Fix) {
	path := cursor.Path(file.Tree, int32(d.End.Offset))
	if d.Code != messages.UndefinedName.Code && d.Code != messages.MisspelledName.Code || len(path) == 0 {
		return nil
	}
	name, ok := path[len(path)-1].(*ast.Ident)
	if call, called := file.Parent(path[len(path)-1]).(*ast.Call); !ok || called && call.Name == name {
		return nil
	}
	kind, value := "string", "''"
	if want := cursor.Expected(file, name); want != nil && types.Primitive(want) != nil {
		kind = types.Name(types.Primitive(want))
		value = map[string]string{"string": "''", "int": "0", "bool": "false", "array": "[]", "object": "{}"}[kind]
	} else if _, decides := file.Parent(file.Wrapped(name)).(*ast.Arm); decides {
		kind, value = "bool", "false"
	}
	at := aboveComments(file.Tree, path[0])
	offer := func(what, line string) {
		fixes = append(fixes, diag.Fix{
			Title: "Declare " + name.Name + " as a " + what,
			Edits: messages.Replacing(ast.Span{Start: at, End: at}, line+messages.LineEnd(file.Tree)),
		})
	}
	if _, inFunction := path[0].(*ast.Func); !inFunction && !file.Tree.Params {
		offer("parameter", "param "+name.Name+" "+kind)
	}
	if _, inDefault := path[0].(*ast.Param); !inDefault {
		offer("variable", "var "+name.Name+" = "+value)
	}
	return fixes
}

// aboveComments returns the start of a declaration's first line, or of the comments and directives right above it.
func aboveComments(tree *ast.File, decl ast.Node) int32 {
	line := tree.Line(decl.Span().Start)
	for _, comment := range slices.Backward(tree.Comments) {
		if first := tree.Line(comment.Range.Start); tree.Line(comment.Range.End) == line-1 && tree.Lines[first-1] == comment.Range.Start {
			line = first
		}
	}
	return tree.Lines[line-1]
}
