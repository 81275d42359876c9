package annotations

import (
	"slices"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Risk is a declaration through which a stack that deletes what it no longer manages may delete a resource in use.
type Risk struct {
	Symbol string
	Type   string
	Update bool // it has an update; otherwise one arm deploys what another may read
}

// Risks returns those of a template and of all that are nested in it, whichever arms are live, each once.
func Risks(template ojson.Object) ([]Risk, error) {
	var risks []Risk
	seen := map[Risk]bool{}
	for pending := []ojson.Object{template}; len(pending) > 0; pending = pending[1:] {
		read, err := Read(pending[0])
		if err != nil {
			return nil, err
		}
		for _, d := range read.Declarations {
			risk := Risk{d.Symbol, d.Type, slices.Contains(d.Arms, Update)}
			if (risk.Update || d.MayReadDeployed) && !seen[risk] {
				seen[risk] = true
				risks = append(risks, risk)
			}
		}
		pending = appendNested(pending, pending[0])
	}
	return risks, nil
}

// appendNested appends the templates of the nested deployments in a template, or in a resource that has children.
func appendNested(templates []ojson.Object, holder ojson.Object) []ojson.Object {
	resources := ojson.ArrayAt(holder, "resources")
	for _, member := range ojson.ObjectAt(holder, "resources") {
		resources = append(resources, member.Value)
	}
	for _, resource := range resources {
		if nested := ojson.ObjectAt(resource, "properties", "template"); nested != nil {
			templates = append(templates, nested)
		}
		templates = appendNested(templates, ojson.ObjectAt(resource))
	}
	return templates
}
