package lower

import (
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// names keeps generated names apart from the user's, and moved expressions from being captured.
type names struct {
	declared map[string]bool // every name that the file declares, in any scope
	nested   map[string]bool // those of nested resources, which hide top-level ones
	taken    map[string]int  // in lower case, as ARM compares them: the last suffix tried
	renamed  map[*model.Symbol]string
	locals   map[string]string // the generated locals, which never nest under one name
}

// maxStem leaves room for suffixes within Bicep's 255 characters.
const maxStem = 200

func (l *lowerer) collectNames() {
	l.names = names{map[string]bool{}, map[string]bool{}, map[string]int{}, map[*model.Symbol]string{}, map[string]string{}}
	visible := map[string]int{}
	declare := func(name string) { l.declared[name], l.taken[strings.ToLower(name)] = true, 1 }
	for _, symbol := range l.file.Symbols {
		switch symbol.Kind {
		case model.OutputValue:
		case model.Metadata:
			l.taken[strings.ToLower(symbol.Name)] = 1
		default:
			declare(symbol.Name)
			visible[symbol.Name] = 1
		}
	}
	for _, symbol := range l.file.Resources {
		declare(symbol.Name)
		l.nested[symbol.Name] = l.nested[symbol.Name] || symbol.Block.Container != nil
	}

	// A local that hides another name would capture what is moved under it.
	var hiding []*ast.Ident
	var walk func(ast.Node)
	walk = func(n ast.Node) {
		locals := localsOf(n)
		for _, local := range locals {
			if declare(local.Name); visible[local.Name] > 0 {
				hiding = append(hiding, local)
			}
			visible[local.Name]++
		}
		ast.Children(n, walk)
		for _, local := range locals {
			visible[local.Name]--
		}
	}
	for _, decl := range l.tree.Decls {
		if _, isFunction := decl.(*ast.Func); !isFunction {
			walk(decl)
		}
	}
	for _, local := range hiding {
		if symbol := l.file.SymbolOf(local); symbol != nil {
			l.renamed[symbol] = l.fresh(local.Name)
		}
	}
}

func localsOf(n ast.Node) []*ast.Ident {
	switch n := n.(type) {
	case *ast.Lambda:
		return n.Params
	case *ast.For:
		if n.Index != nil {
			return []*ast.Ident{n.Item, n.Index}
		}
		return []*ast.Ident{n.Item}
	}
	return nil
}

// fresh returns a name that nothing else has.
func (n *names) fresh(stem string) string {
	stem = stem[:min(len(stem), maxStem)]
	key, name := strings.ToLower(stem), stem
	for n.taken[strings.ToLower(name)] > 0 {
		n.taken[key]++
		name = stem + "_" + strconv.Itoa(n.taken[key])
	}
	n.taken[strings.ToLower(name)] = 1
	return name
}

// local returns the name for a generated loop or lambda variable.
func (n *names) local(stem string) string {
	if n.locals[stem] == "" {
		n.locals[stem] = n.fresh(stem)
	}
	return n.locals[stem]
}

// sys and az return a call of a built-in function, which a declaration of the user's may hide.
func (n *names) sys(function string, args ...string) string { return n.call("sys.", function, args) }
func (n *names) az(function string, args ...string) string  { return n.call("az.", function, args) }

func (n *names) call(namespace, function string, args []string) string {
	if n.declared[function] {
		function = namespace + function
	}
	return function + "(" + strings.Join(args, ", ") + ")"
}
