package lint

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("use-resource-symbol-reference", diag.Warning,
		`{function}() looks up "{name}" by its id, though this file declares it.`, "Write {form}, which is checked and waits for the resource."),
	call: func(p *pass, call *ast.Call) {
		isReference := call.Name.Name == "reference"
		if !p.readsByID(call) || len(call.Args) > 3 || !isReference && len(call.Args) < 2 {
			return
		}
		candidates := p.resourcesWithID(call.Args[0])
		if len(call.Args) > 1 {
			candidates = slices.DeleteFunc(slices.Clone(candidates), func(resource *model.Symbol) bool { return !p.isVersionOf(call.Args[1], resource) })
		} else if len(candidates) > 1 {
			return
		}
		if len(candidates) == 0 {
			return
		}
		name := candidates[0].Name
		form := name + "." + call.Name.Name + "()"
		if isReference {
			if form = name; len(call.Args) < 3 {
				form += ".properties"
			}
		}
		p.report(call.Span(), call.Name.Name, name, form)
	},
})

func (l *linter) isVersionOf(version ast.Expr, resource *model.Symbol) bool {
	if selection, ok := version.(*ast.Select); ok {
		return selection.Name.Name == "apiVersion" && l.SymbolOf(selection.X) == resource
	}
	text, literal := ast.Literal(version)
	return literal && strings.EqualFold(text, resource.Block.Type.Name.Version)
}

// resourcesWithID returns the resources that x.id, x.name or a call of resourceId() stands for.
func (p *pass) resourcesWithID(id ast.Expr) []*model.Symbol {
	if selection, ok := id.(*ast.Select); ok && (selection.Name.Name == "id" || selection.Name.Name == "name") {
		if resource := p.SymbolOf(selection.X); resource.IsAzure() {
			return []*model.Symbol{resource}
		}
	}
	call := p.callOf(id, "resourceId")
	if call == nil || len(call.Args) < 2 {
		return nil
	}
	resourceType, _ := ast.Literal(call.Args[0])
	key := []string{strings.ToLower(resourceType)}
	for _, name := range slices.Backward(call.Args[1:]) {
		key = append(key, shape(name))
	}
	return state(p, indexByID)[strings.Join(key, "\x00")]
}

// indexByID keys resources by their type and their names, from their own up to their topmost parent's.
func indexByID(p *pass) map[string][]*model.Symbol {
	index := map[string][]*model.Symbol{}
	for _, resource := range p.Resources {
		key := []string{strings.ToLower(azureType(resource))}
		for link := resource; link.IsAzure() && !link.Cyclic; link = link.Block.Arms[0].Parent {
			name := link.Block.Arms[0].Body.Value("name")
			if name == nil || len(link.Block.Arms) > 1 || len(key) > resource.Block.Type.Name.Depth() {
				key = nil
				break
			}
			key = append(key, shape(name))
		}
		if len(key) > 1 {
			id := strings.Join(key, "\x00")
			index[id] = append(index[id], resource)
		}
	}
	return index
}
