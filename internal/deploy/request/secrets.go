package request

import (
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// exposedSecrets returns the parameters for which the payload holds a secure value, given or as the default.
func (p *payload) exposedSecrets() []string {
	var names []string
	for _, parameter := range p.file.Parameters {
		exposes := func(value ojson.Value) bool {
			return parameter.Secure && !isEmpty(value) || holdsSecret(value, parameter.Type)
		}
		fallback := ojson.At(p.template, "parameters", parameter.Name, "defaultValue")
		if armexpr.IsExpression(ojson.StringAt(fallback)) {
			fallback = nil // such as newGuid()
		}
		if exposes(ojson.At(p.parameters.GetFold(parameter.Name), "value")) || exposes(fallback) {
			names = append(names, parameter.Name)
		}
	}
	return names
}

func isEmpty(value ojson.Value) bool {
	return ojson.IsNull(value) || value == ojson.String("") || ojson.Equal(value, ojson.Object{})
}

// holdsSecret reports whether a value has anything at a place that its type marks as secure.
func holdsSecret(value ojson.Value, t types.Type) (holds bool) {
	types.Candidates{}.With(t).MapSecrets(value, func(secret ojson.Value) ojson.Value {
		holds = holds || !isEmpty(secret)
		return secret
	})
	return holds
}
