package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

func mapped[T, U any](items []T, convert func(T) U) []U {
	result := make([]U, len(items))
	for i, item := range items {
		result[i] = convert(item)
	}
	return result
}

// merge returns the members of several lists, each once.
func merge[T comparable](lists ...[]T) []T {
	return firstOfEach(slices.Concat(lists...), func(member T) T { return member })
}

// gather returns what several items lead to, each once.
func gather[T any, U comparable](items []T, of func(T) []U) []U { return merge(mapped(items, of)...) }

// distinct returns each of some expressions once.
func distinct(list []ast.Expr) []ast.Expr {
	return firstOfEach(list, func(x ast.Expr) string { return builder.Key(x) })
}

func firstOfEach[T any, K comparable](list []T, keyOf func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(list, func(member T) (repeats bool) {
		key := keyOf(member)
		repeats, seen[key] = seen[key], true
		return repeats
	})
}

// remember works an answer out once. The memo may start as nil.
func remember[K comparable, T any](memo *map[K]T, key K, work func() T) T {
	if *memo == nil {
		*memo = map[K]T{}
	}
	result, seen := (*memo)[key]
	if !seen {
		result = work()
		(*memo)[key] = result
	}
	return result
}
