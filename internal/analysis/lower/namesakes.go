package lower

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// namesakes count the names in the arms of some declarations of one type.
type namesakes struct {
	literals      map[string]int // by their last part, in lower case
	computed, all int
}

func (n *namesakes) add(symbol *model.Symbol) {
	for _, arm := range symbol.Block.Arms {
		name := arm.Body.Value("name")
		if name == nil {
			continue
		}
		n.all++
		if literal, known := ast.Literal(ast.Unwrap(name)); known {
			n.literals[lastPart(literal)]++
		} else {
			n.computed++
		}
	}
}

func lastPart(name string) string { return strings.ToLower(name[strings.LastIndexByte(name, '/')+1:]) }

func typeKey(symbol *model.Symbol) string {
	if symbol.Kind == model.Module {
		return "microsoft.resources/deployments"
	}
	return strings.ToLower(symbol.Block.Type.Name.Type)
}

// namesakesOf returns the names of all declarations of a symbol's type.
func (l *lowerer) namesakesOf(symbol *model.Symbol) *namesakes {
	if l.namesakes == nil {
		for _, other := range slices.Concat(l.file.Resources, l.file.Modules) {
			remember(&l.namesakes, typeKey(other), func() *namesakes { return &namesakes{literals: map[string]int{}} }).add(other)
		}
	}
	return l.namesakes[typeKey(symbol)]
}

// isUniqueLiteral reports whether a name is a literal that no other declaration of its type can have.
func (l *lowerer) isUniqueLiteral(symbol *model.Symbol, name ast.Expr) bool {
	literal, known := ast.Literal(ast.Unwrap(name))
	file := l.namesakesOf(symbol)
	return known && literal != "" && file.computed == 0 && file.literals[lastPart(literal)] == 1
}

// mayRepeat reports whether another declaration, or another item of its loop, may name the resource that an arm does.
// In language version 2.0 that is a duplicate.
func (l *lowerer) mayRepeat(arm *model.Arm) bool {
	if arm.Owner.Block.Loop != nil {
		return true
	}
	file, own := l.namesakesOf(arm.Owner), namesakes{literals: map[string]int{}}
	own.add(arm.Owner)
	literal, known := ast.Literal(ast.Unwrap(arm.Body.Value("name")))
	if !known {
		return file.all > own.all
	}
	return file.computed > own.computed || file.literals[lastPart(literal)] > own.literals[lastPart(literal)]
}

// waitsForItsLike reports whether an arm takes its name from a declaration of its own type, or depends on one.
func (l *lowerer) waitsForItsLike(arm *model.Arm) bool {
	var seen map[*model.Symbol]bool
	var isLike func(*model.Symbol) bool
	isLike = func(read *model.Symbol) bool {
		if read.Block != nil {
			return typeKey(read) == typeKey(arm.Owner)
		}
		return remember(&seen, read, func() bool { return slices.ContainsFunc(l.reads[read], isLike) })
	}
	var reads []*model.Symbol
	for _, value := range [...]ast.Expr{arm.Body.Value("name"), arm.Body.Value("dependsOn")} {
		// A name with text added is another name.
		if _, isText := ast.Unwrap(value).(*ast.String); !isText {
			reads = append(reads, l.readsOf(value)...)
		}
	}
	return l.mayRepeat(arm) && slices.ContainsFunc(reads, isLike)
}
