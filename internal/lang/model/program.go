package model

import "iter"

// Program is an entry file and, through its Targets, every file that it uses. The public semantic.Program has the same
// underlying type, so a package of this module converts a pointer to get at the file, and nobody else can.
type Program struct{ entry *File }

// NewProgram returns the program that starts at a checked file.
func NewProgram(entry *File) *Program { return &Program{entry} }

// Entry returns the file that was asked for. If it has an error, its Tree may be nil. If it has none, nor has any
// file that it uses.
func (p *Program) Entry() *File { return p.entry }

// Files yields the entry and every file that it uses, each once, depth first in source order.
func (p *Program) Files() iter.Seq[*File] {
	return func(yield func(*File) bool) {
		seen := map[*File]bool{}
		var visit func(*File) bool
		visit = func(file *File) bool {
			seen[file] = true
			if !yield(file) {
				return false
			}
			if len(file.Targets) == 0 {
				return true
			}
			for link := range Links(file.Tree.Decls...) {
				if target := file.Targets[link]; target != nil && !seen[target] && !visit(target) {
					return false
				}
			}
			return true
		}
		visit(p.entry)
	}
}
