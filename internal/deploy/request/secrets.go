package request

import (
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// exposedSecrets returns the parameters for which the payload holds a secure value, given or as the default, or one that
// becomes a secret in the template. After those it says whether the template holds one itself.
func (p *payload) exposedSecrets() []string {
	var names []string
	isSecret := p.secretTexts()
	for _, parameter := range p.file.Parameters {
		exposes := func(value ojson.Value) bool {
			return parameter.Secure && !isEmpty(value) || holdsSecret(value, parameter.Type) || holdsText(value, isSecret)
		}
		fallback := ojson.At(p.template, "parameters", parameter.Name, "defaultValue")
		if armexpr.IsExpression(ojson.StringAt(fallback)) {
			fallback = nil // such as newGuid()
		}
		if exposes(ojson.At(p.parameters.GetFold(parameter.Name), "value")) || exposes(fallback) {
			names = append(names, parameter.Name)
		}
	}
	if names == nil && holdsText(p.template, isSecret) {
		return []string{"a text in the template"}
	}
	return names
}

// secretTexts evaluates the template, as far as that goes without Azure, to learn which plain texts end up as secrets.
func (p *payload) secretTexts() (isSecret func(text string) bool) {
	azure, err := catalog.Open(host.OS{})
	if err != nil {
		azure = catalog.Embedded()
	}
	taken, err := snapshot.Taker{Types: snapshot.TypesOf(p.file, azure)}.Take(p.template, p.parameters)
	if err != nil { // it may only lack values that Terraform gives
		return func(string) bool { return false }
	}
	return taken.IsSecret
}

func holdsText(value ojson.Value, is func(string) bool) bool {
	return is(ojson.StringAt(value)) || slices.ContainsFunc(ojson.ArrayAt(value), func(item ojson.Value) bool { return holdsText(item, is) }) ||
		slices.ContainsFunc(ojson.ObjectAt(value), func(m ojson.Member) bool { return holdsText(m.Value, is) })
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
