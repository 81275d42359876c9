package lower

import (
	"maps"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// rewriter makes one kind of change throughout a file.
type rewriter struct {
	*lowerer
	change func(ast.Node) (ast.Node, bool)
	before []ast.Decl // what the declaration in hand has come to need
}

// rewriterOf returns nil for a file that has none of some additions.
func rewriterOf(file *facts.File, additions ...model.Addition) *rewriter {
	if !slices.ContainsFunc(slices.Collect(maps.Values(file.Additions)), func(a model.Addition) bool { return slices.Contains(additions, a) }) {
		return nil
	}
	l := &lowerer{file: file, refused: map[ast.Node]bool{}}
	l.collectNames()
	return &rewriter{lowerer: l}
}

// rewrite returns a node with the changes. The node may move under any loop or lambda, since no local hides a name.
func (r *rewriter) rewrite(x ast.Expr) ast.Expr { return builder.Rewrite(x, r.visit) }

func (r *rewriter) visit(node ast.Node) (ast.Node, bool) {
	if call, ok := node.(*ast.Call); ok && r.file.FlagsOf(call).Has(builtins.IgnoresArgumentValue) {
		if name, known := r.file.Calls[call].Value.(ojson.String); known && (r.namesMoved(call) || r.file.FreeLocal(call, isAnyLocal) != nil) {
			return builder.Text(string(name)), true
		}
	}
	if changed, ok := r.change(node); ok {
		return changed, true
	}
	if name, ok := node.(*ast.Ident); ok && r.renamed[r.file.SymbolOf(name)] != "" {
		return builder.Name(r.renamed[r.file.SymbolOf(name)]), true
	}
	return nil, false
}

func isAnyLocal(*model.Symbol) bool { return true }

// all returns the whole file.
func (r *rewriter) all() *staged {
	var decls []ast.Decl
	for _, decl := range r.file.Tree.Decls {
		r.before = nil
		changed, replaced := r.visit(decl)
		if !replaced {
			changed = builder.MapChildren(decl, func(child ast.Node) ast.Node { return builder.Rewrite(child, r.visit) })
		}
		for _, needed := range r.before {
			decls = append(decls, builder.From(decl, needed), builder.Blank())
		}
		if changed != nil {
			decls = append(decls, changed.(ast.Decl))
		}
	}
	return &staged{decls: decls, modules: r.modules}
}
