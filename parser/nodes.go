package parser

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
)

// nodes allocates the commonest nodes and lists of one file in batches.
type nodes struct {
	count ast.ID

	idents     slab[ast.Ident]
	strings    slab[ast.String]
	objects    slab[ast.Object]
	properties slab[ast.Property]
	arrays     slab[ast.Array]
	selects    slab[ast.Select]
	calls      slab[ast.Call]
	decorators slab[ast.Decorator]
	typeNames  slab[ast.TypeName]
	fields     slab[ast.Field]

	exprList      list[ast.Expr]
	memberList    list[ast.Member]
	holeList      list[ast.Hole]
	decoratorList list[*ast.Decorator]
}

// expect lets the commonest nodes come in one batch each, as many as there are tokens for.
func (n *nodes) expect(tokens []token) {
	var counts [64]int
	for _, t := range tokens {
		counts[t.kind%64]++
	}
	n.strings.reserve(counts[tString] + counts[tStringHead])
	n.decorators.reserve(counts[tAt])
	n.selects.reserve(counts[tDot])
	n.idents.reserve(counts[tName] * 3 / 4) // keywords and types are names too
	n.calls.reserve(counts[tOpenParen] * 3 / 4)
}

// slab hands out parts of ever larger arrays, so that a small file wastes little.
type slab[T any] struct {
	free []T
	size int
}

// reserve has a limit, since a broken file may have any number of tokens that become no node.
func (s *slab[T]) reserve(n int) { s.free = make([]T, min(n, 1<<12)) }

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.size = min(s.size+s.size/2+4, 128)
		s.free = slices.Grow([]T(nil), max(n, s.size))
		s.free = s.free[:cap(s.free)]
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) put(value T) *T {
	slot := &s.take(1)[0]
	*slot = value
	return slot
}

// list collects the items of nested lists on one stack.
type list[T any] struct {
	stack []T
	store slab[T]
}

func (l *list[T]) begin() int { return len(l.stack) }
func (l *list[T]) add(item T) { l.stack = append(l.stack, item) }

// end returns what was added since begin.
func (l *list[T]) end(begin int) []T {
	if begin == len(l.stack) {
		return nil
	}
	items := l.store.take(len(l.stack) - begin)
	copy(items, l.stack[begin:])
	l.stack = l.stack[:begin]
	return items
}
