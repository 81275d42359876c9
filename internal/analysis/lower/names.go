package lower

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// names keeps generated names apart from the user's, and moved expressions from being captured.
type names struct {
	builder.Names
	nested  map[string]bool // those of nested resources, which hide top-level ones
	renamed map[*model.Symbol]string
	locals  map[string]*ast.Ident // the generated locals, which never nest under one name
}

func (l *lowerer) collectNames() {
	l.names = names{builder.NamesIn(l.file.Tree.Decls), map[string]bool{}, map[*model.Symbol]string{}, map[string]*ast.Ident{}}
	visible := map[string]int{}
	for _, symbol := range l.file.Symbols {
		if symbol.Kind != model.OutputValue && symbol.Kind != model.Metadata {
			visible[symbol.Name] = 1
		}
	}
	for _, symbol := range l.file.Resources {
		l.nested[symbol.Name] = l.nested[symbol.Name] || symbol.Block.Container != nil
	}

	// A local that hides another name would capture what is moved under it.
	var walk func(ast.Node)
	walk = func(n ast.Node) {
		switch n.(type) {
		case *ast.Func:
			return
		case *ast.For, *ast.Lambda:
			for _, local := range builder.Declared(n) {
				if symbol := l.file.SymbolOf(local); symbol != nil && visible[local.Name] > 0 {
					l.renamed[symbol] = l.Fresh(local.Name)
				}
				visible[local.Name]++
				defer func() { visible[local.Name]-- }()
			}
		}
		ast.Children(n, walk)
	}
	for _, decl := range l.file.Tree.Decls {
		walk(decl)
	}
}

// local returns the name for a generated loop or lambda variable.
func (n *names) local(stem string) *ast.Ident {
	return remember(&n.locals, stem, func() *ast.Ident { return builder.Name(n.Fresh(stem)) })
}

// qualified returns a resource or module as the top level names it, such as a::b.
func qualified(symbol *model.Symbol) ast.Expr { return nameIn(symbol.Container(), symbol.Name) }

func nameIn(container *model.Symbol, name string) ast.Expr {
	if container == nil {
		return builder.Name(name)
	}
	return &ast.Nested{X: qualified(container), Name: builder.Name(name)}
}

// stemOf returns the start of the names that are generated for a resource or module.
func stemOf(symbol *model.Symbol) string {
	return strings.ReplaceAll(symbol.QualifiedName(), "::", "_")
}
