package decompile

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/semantic"
)

// maxRepairs is how often the files are compiled. One error can hide the next.
const maxRepairs = 8

// repair compiles the files, and wraps in any() what Bicep's types refuse but ARM may take. That changes no template.
func (p *program) repair(ctx context.Context) (*Result, error) {
	texts := map[string]string{}
	for _, file := range p.files {
		texts[file.Path] = file.Text
	}
	for round := 1; ; round++ {
		loaded, err := semantic.Load(ctx, p.Path, semantic.Options{NoRestore: true, Overlay: texts})
		if err != nil {
			return nil, err
		}
		result, changed := &Result{}, false
		for file := range (*model.Program)(loaded).Files() {
			if file.Tree == nil || filepath.Ext(file.Path) == ".json" {
				result.Diagnostics = append(result.Diagnostics, findings(file.Diagnostics, nil)...)
				continue
			}
			result.Diagnostics = append(result.Diagnostics, findings(file.Diagnostics, file.Tree)...)
			if decls := loosened(file); decls != nil && round < maxRepairs {
				if text, err := p.format(file.Path, file.Tree, decls); err == nil {
					texts[file.Path], changed = text, true
				}
			}
		}
		if !changed {
			for _, file := range p.files {
				result.Files = append(result.Files, File{file.Path, texts[file.Path]})
			}
			return result, nil
		}
	}
}

// findings returns the errors of a file, and a warning for each TODO comment in its tree, which may be nil.
func findings(all []diag.Diagnostic, tree *ast.File) []diag.Diagnostic {
	found := slices.DeleteFunc(slices.Clone(all), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
	if tree != nil {
		for _, comment := range tree.Comments {
			if note, isTodo := strings.CutPrefix(tree.Text(comment.Range), todo); isTodo {
				found = append(found, messages.DecompiledInPart.At(comment.Range, note))
			}
		}
		messages.Locate(tree, found)
	}
	return found
}

// loosened returns the declarations of a file with any() around each value whose type is an error, or nil if none is.
func loosened(file *model.File) []ast.Decl {
	codes := map[ast.Span]string{}
	for _, d := range file.Diagnostics {
		if d.Severity == diag.Error {
			codes[ast.Span{Start: int32(d.Start.Offset), End: int32(d.End.Offset)}] = d.Code
		}
	}
	if len(codes) == 0 {
		return nil
	}
	loose := map[ast.Node]bool{}
	for _, decl := range file.Tree.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			if code := codes[n.Span()]; code != "" {
				for _, x := range culprits(file, n, code) {
					if canLoosen(file, x) {
						loose[x] = true
					}
				}
			}
			return true
		})
	}
	if len(loose) == 0 {
		return nil
	}
	var wrap func(ast.Node) ast.Node
	wrap = func(n ast.Node) ast.Node {
		changed := builder.MapChildren(n, wrap)
		if loose[n] {
			return builder.Sys("any", changed.(ast.Expr))
		}
		return changed
	}
	decls := make([]ast.Decl, len(file.Tree.Decls))
	for i, decl := range file.Tree.Decls {
		decls[i] = wrap(decl).(ast.Decl)
	}
	return decls
}

// culprits returns the values whose types cause the error that is reported at a node.
func culprits(file *model.File, at ast.Node, code string) []ast.Node {
	parent := file.Parent(at)
	switch code {
	case "BCP033", "BCP034", "BCP036", "BCP046", "BCP070", "BCP088", "BCP137", "BCP327", "BCP328", "BCP332", "BCP333", "BCP402", "BCP403", "BCP416":
		if spread, isSpread := at.(*ast.Spread); isSpread {
			return []ast.Node{spread.X}
		}
		return []ast.Node{at}
	case "BCP044", "BCP045", "BCP048", "BCP234", "BCP410":
		return operands(at, parent)
	case "BCP049", "BCP052", "BCP053", "BCP054", "BCP055", "BCP074", "BCP075", "BCP076", "BCP077", "BCP083", "BCP311", "BCP339", "BCP414", "BCP415":
		switch access := parent.(type) {
		case *ast.Select:
			return []ast.Node{access.X}
		case *ast.Index:
			return []ast.Node{access.X, access.Key}
		}
	case "BCP035", "BCP078":
		if property, isKey := parent.(*ast.Property); isKey {
			return []ast.Node{property.Value}
		} else if param, isName := parent.(*ast.Param); isName {
			return []ast.Node{param.Default}
		} else if output, isName := parent.(*ast.Output); isName {
			return []ast.Node{output.Value}
		}
		return []ast.Node{at}
	case "BCP037", "BCP038", "BCP040", "BCP073", "BCP089":
		if _, isKey := parent.(*ast.Property); isKey {
			return []ast.Node{file.Parent(parent)}
		}
	}
	return nil
}

func operands(at, parent ast.Node) (all []ast.Node) {
	switch at := at.(type) {
	case *ast.Unary:
		return []ast.Node{at.X}
	case *ast.Binary:
		return []ast.Node{at.X, at.Y}
	case *ast.Call:
		for _, arg := range at.Args {
			all = append(all, arg)
		}
		return all
	}
	if _, isCall := parent.(*ast.Call); isCall {
		return operands(parent, nil)
	}
	return []ast.Node{at}
}

// canLoosen reports whether any() may stand around a node, and would change nothing but its type.
func canLoosen(file *model.File, n ast.Node) bool {
	switch x := n.(type) {
	case *ast.For, *ast.If, *ast.Lambda, *ast.Spread:
		return false
	case *ast.Call:
		if x.Name.Name == "any" || x.Name.Name == "getSecret" {
			return false
		}
	case *ast.Select:
		if outer, isRead := file.Parent(x).(*ast.Select); isRead && outer.X == n && x.Name.Name == "outputs" {
			if symbol, _ := file.Instance(x.X); symbol != nil {
				return false
			}
		}
	case *ast.Object:
		if model.Contains(x, func(inner ast.Node) bool { _, isLoop := inner.(*ast.For); return isLoop }) {
			return false
		}
	}
	x, isValue := n.(ast.Expr)
	if !isValue {
		return false
	}
	if symbol, _ := file.Instance(x); symbol != nil && symbol.Kind == model.Module {
		return false
	}
	switch parent := file.Parent(n).(type) {
	case *ast.Property:
		key, _ := ast.KeyName(parent.Key)
		return parent.Value == x && (!isBody(file, file.Parent(parent)) || !slices.Contains([]string{"params", "scope", "parent", "dependsOn"}, key))
	case *ast.Select:
		return parent.X == x
	case *ast.Call:
		return slices.Contains(parent.Args, x) && parent.Name.Name != "any"
	case *ast.For:
		return parent.Source == x || parent.Body == x && !isBody(file, x)
	case *ast.Lambda:
		return parent.Body == x
	case *ast.Param:
		return parent.Default == x
	case *ast.Var:
		return parent.Value == x
	case *ast.Output:
		return parent.Value == x
	case *ast.Func:
		return parent.Body == x
	case *ast.Arm:
		return parent.Cond == x
	case ast.Expr:
		return true
	}
	return false
}

// isBody reports whether a node is the body of a resource or module.
func isBody(file *model.File, n ast.Node) bool {
	switch parent := file.Parent(n).(type) {
	case *ast.Resource, *ast.Module, *ast.Arm:
		return true
	case *ast.For:
		return isBody(file, parent)
	}
	return false
}
