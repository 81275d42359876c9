package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// MayBeMissing reports whether an index into a loop may be out of range in a deployment that never evaluates it: it can
// be skipped, and the source does not show that it fits. symbolic is set where resources have symbolic names.
func (f *File) MayBeMissing(item *ast.Index, loop *model.Symbol, symbolic bool) bool {
	search := skipping{File: f, key: item.Key, symbolic: symbolic}
	return search.skips(item) && !f.fits(item, loop.Loop().Source)
}

// skipping is the search for what can keep an index from being evaluated.
type skipping struct {
	*File
	key      ast.Expr
	symbolic bool
	seen     map[*model.Symbol]bool
}

func (s *skipping) skips(node ast.Node) bool {
	for child, parent := node, s.Parent(node); parent != nil; child, parent = parent, s.Parent(parent) {
		if s.guards(parent, child) {
			return true
		}
		switch parent.(type) {
		case *ast.Var, *ast.Resource:
			// These are evaluated where they are used.
			symbol := s.SymbolOf(parent)
			if isCopied := s.IsInline(symbol) || symbol.StartsExisting(); isCopied && !s.seen[symbol] {
				if s.seen == nil {
					s.seen = map[*model.Symbol]bool{}
				}
				if s.seen[symbol] = true; slices.ContainsFunc(symbol.Uses, s.skips) {
					return true
				}
			}
		}
	}
	return false
}

// guards reports whether a node may be evaluated without one of its children.
func (s *skipping) guards(parent, child ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.Ternary:
		return child != parent.Cond
	case *ast.Binary:
		return child == parent.Y && (parent.Op == ast.And || parent.Op == ast.Or || parent.Op == ast.Coalesce)
	case *ast.Lambda:
		return true
	case *ast.For:
		// A loop of values may be empty. An index that has its variables is then left out of dependsOn too.
		owner := s.SymbolOf(s.Parent(parent))
		return child == parent.Body && (owner == nil || owner.Block == nil) &&
			s.FreeLocal(s.key, func(local *model.Symbol) bool { return local.Decl == parent }) == nil
	case *ast.If:
		// Without symbolic names, ARM ignores the dependsOn of what it does not deploy.
		return s.symbolic || s.Locate(parent).Reader.StartsExisting()
	}
	return false
}
