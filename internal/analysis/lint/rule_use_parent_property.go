package lint

import (
	"cmp"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("use-parent-property", diag.Warning,
		`The name of "{child}" repeats that of its parent "{parent}".`, "Write parent: {parent}, and give the last segment alone as the name."),
	resource: func(p *pass, arm *model.Arm) {
		name, ok := arm.Body.Value("name").(*ast.String)
		if !ok || arm.Parent != nil || strings.Count(azureType(arm.Owner), "/") < 2 || arm.Body.Property("parent") != nil {
			return
		}
		if parent := cmp.Or(p.parentByReference(arm.Owner, name), p.parentByName(arm.Owner, name)); parent != nil {
			p.report(name.Span(), arm.Owner.Name, parent.Name)
		}
	},
})

// parentByReference returns the parent in a name such as '${parent.name}/child'.
func (l *linter) parentByReference(child *model.Symbol, name *ast.String) *model.Symbol {
	if len(name.Holes) == 0 || name.Head != "" || !strings.HasPrefix(name.Holes[0].After, "/") {
		return nil
	}
	selection, ok := name.Holes[0].X.(*ast.Select)
	if !ok || selection.Name.Name != "name" {
		return nil
	}
	if parent := l.SymbolOf(selection.X); parent.IsAzure() && parent.Block.Type.Name.IsParentOf(child.Block.Type.Name) {
		return parent
	}
	return nil
}

// parentByName returns a resource of the parent's type whose name is spelled like the start of the child's.
func (p *pass) parentByName(child *model.Symbol, name *ast.String) *model.Symbol {
	parents := state(p, func(p *pass) map[[2]string]*model.Symbol {
		parents := map[[2]string]*model.Symbol{}
		eachArm(p.Resources, func(arm *model.Arm) {
			if name, block := arm.Body.Value("name"), arm.Owner.Block; name != nil && block.Loop == nil && len(block.Arms) == 1 {
				key := [2]string{strings.ToLower(azureType(arm.Owner)), namePattern(name)}
				parents[key] = cmp.Or(parents[key], arm.Owner)
			}
		})
		return parents
	})
	childType := strings.ToLower(azureType(child))
	parentType, pattern := childType[:strings.LastIndexByte(childType, '/')], namePattern(name)
	for end, tries := 0, strings.Count(parentType, "/"); tries > 0; tries-- {
		offset := strings.IndexByte(pattern[end:], '/')
		if offset < 0 {
			break
		}
		if parent := parents[[2]string{parentType, pattern[:end+offset]}]; parent != nil {
			return parent
		}
		end += offset + 1
	}
	return nil
}

// namePattern spells a name with a mark for each expression in it, so that x and '${x}' are alike.
func namePattern(name ast.Expr) string {
	mark := func(x ast.Expr) string { return "\x00" + strings.ReplaceAll(shape(x), "/", "\x01") + "\x00" }
	text, ok := name.(*ast.String)
	if !ok {
		return mark(name)
	}
	parts := []string{text.Head}
	for _, hole := range text.Holes {
		parts = append(parts, mark(hole.X), hole.After)
	}
	return strings.Join(parts, "")
}
