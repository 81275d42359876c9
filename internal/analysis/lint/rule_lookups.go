package lint

import (
	"slices"
	"strings"
	"unicode"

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

var _ = register(&rule{
	Message: messages.Rule("use-recognized-resource-type", diag.Warning,
		"{function}() reads a resource of the unknown type {type}.", `Check its spelling, or run "bicepx types update" if it is new.`),
	call: func(p *pass, call *ast.Call) {
		if !p.readsByID(call) {
			return
		}
		if written := p.writtenType(call.Args[0]); written != "" && len(p.azure.Versions(written)) == 0 {
			p.report(call.Span(), call.Name.Name, written)
		}
	},
})

// writtenType returns the resource type that an id is, or that a call of resourceId() is given, or "".
func (l *linter) writtenType(id ast.Expr) string {
	candidates := []ast.Expr{id}
	if call, ok := id.(*ast.Call); ok {
		if candidates = call.Args; call.Name.Name != "resourceId" {
			return ""
		}
	}
	for _, candidate := range candidates {
		if text, _ := l.Constant(candidate); looksLikeType(text) {
			return text
		}
	}
	return ""
}

// looksLikeType reports whether text has the form Company.Service/things, in letters alone.
func looksLikeType(text string) bool {
	namespace, path, _ := strings.Cut(text, "/")
	company, service, _ := strings.Cut(namespace, ".")
	return !slices.ContainsFunc(append(strings.Split(path, "/"), company, service), func(word string) bool {
		return word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	})
}
