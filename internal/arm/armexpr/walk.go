package armexpr

import "slices"

// SharedSize is the size from which a walk remembers a node, since it may come to it many times.
const SharedSize = 1 << 10

// Contains reports whether e or any part of it passes a test.
func (e *Expr) Contains(test func(*Expr) bool) bool {
	var seen map[*Expr]bool
	var walk func(*Expr) bool
	walk = func(part *Expr) bool {
		if part.Size > SharedSize {
			if seen[part] {
				return false
			} else if seen == nil {
				seen = map[*Expr]bool{}
			}
			seen[part] = true
		}
		return test(part) || slices.ContainsFunc(part.Items, walk)
	}
	return walk(e)
}

// Substitute returns e with other parts. replace gives nil for a part that it only wants searched.
func (b *Builder) Substitute(e *Expr, replace func(*Expr) *Expr) *Expr {
	done := map[*Expr]*Expr{}
	var walk func(*Expr) *Expr
	walk = func(part *Expr) *Expr {
		if done[part] == nil {
			if done[part] = replace(part); done[part] == nil {
				if done[part] = part; len(part.Items) > 0 {
					done[part] = b.Map(part, walk)
				}
			}
		}
		return done[part]
	}
	return walk(e)
}
