package snapshot

import (
	"errors"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Types know which properties are secrets. The built-in types are always among them.
type Types struct {
	Azure      types.Provider // may be nil
	Extensions []*types.Extension
	Specs      []*model.File // template specs
}

// TypesOf returns the types that a template's files were checked with.
func TypesOf(template *model.File, azure types.Provider) Types {
	t := Types{Azure: azure}
	for file := range model.NewProgram(template).Files() {
		if file.Kind == model.TemplateSpecFile {
			t.Specs = append(t.Specs, file)
		}
		for _, extension := range file.Extensions {
			t.Extensions = append(t.Extensions, extension)
		}
		for _, implicit := range file.ImplicitExtensions {
			t.Extensions = append(t.Extensions, implicit.Types)
		}
	}
	return t
}

func (t Types) extensions() []*types.Extension {
	return slices.DeleteFunc(append(slices.Clip(t.Extensions), catalog.Kubernetes()), func(e *types.Extension) bool { return e == nil })
}

// ofResource includes the newest version of a type, since older ones often lack the marks.
func (t Types) ofResource(resourceType, version string) (candidates types.Candidates) {
	providers := []types.Provider{t.Azure, catalog.Embedded()}
	if version == "" {
		resourceType, version, _ = strings.Cut(resourceType, "@")
		for _, extension := range t.extensions() {
			providers = append(providers, extension.Provider)
		}
	}
	for _, provider := range providers {
		if provider == nil {
			continue
		}
		known := provider.Versions(resourceType)
		for _, version := range append(known[max(0, len(known)-1):], version) {
			if resource := provider.Resource(types.ResourceName{Type: resourceType, Version: version}); resource != nil {
				candidates = candidates.With(resource.Body)
			}
		}
	}
	return candidates
}

func (t Types) ofConfigs() (candidates types.Candidates) {
	for _, extension := range t.extensions() {
		if extension.Config != nil {
			candidates = candidates.With(extension.Config)
		}
	}
	return candidates
}

// ofWrite returns the types of a resource as a snapshot has it. A deployment of a template spec has that one's parameters.
func (t Types) ofWrite(resource ojson.Object) types.Candidates {
	candidates := t.ofResource(ojson.StringAt(resource, "type"), ojson.StringAt(resource, "apiVersion"))
	for _, path := range unmarkedSecrets(ojson.StringAt(resource, "type")) {
		candidates = candidates.With(holding(&types.String{Flags: types.Secure}, strings.Split(path, ".")...))
	}
	for _, spec := range t.Specs {
		if !strings.EqualFold(spec.SpecID, ojson.StringAt(resource, "properties", "templateLink", "id")) {
			continue
		}
		for _, parameter := range spec.Parameters {
			if parameter.Secure {
				parameter.Type = &types.String{Flags: types.Secure}
			}
			candidates = candidates.With(holding(parameter.Type, "properties", "parameters", parameter.Name, "value"))
		}
	}
	return candidates
}

// mostMasked bounds the values that are looked at, which share their parts. No snapshot can hold more.
const mostMasked = 8 << 20

var errTooLarge = errors.New("the evaluated template is larger than the limit of 64 MiB")

// masker masks what types call a secret.
type masker struct {
	tracer  *eval.Tracer
	visited int
}

func (m *masker) err() error {
	if m.visited > mostMasked {
		return errTooLarge
	}
	return nil
}

func (m *masker) object(o ojson.Object, candidates types.Candidates) ojson.Object {
	out := slices.Clone(o)
	for i, member := range o {
		out[i].Value = m.mask(member.Value, candidates.Property(o, member.Key), nil)
	}
	return out
}

// mask returns v with its secrets masked. An object inside a call that only Azure can make may end up where the call
// stands, so the types of that place are around it at any depth.
func (m *masker) mask(v ojson.Value, candidates, around types.Candidates) ojson.Value {
	if m.visited++; m.err() != nil {
		return ojson.Null{}
	}
	switch {
	case candidates.Secure() && !ojson.IsNull(v):
		return m.tracer.Conceal(v)
	case len(candidates)+len(around) == 0:
		return v
	}
	for _, t := range around {
		candidates = candidates.With(t)
	}
	switch v := v.(type) {
	case ojson.Object:
		out := slices.Clone(v)
		for i, member := range v {
			out[i].Value = m.mask(member.Value, candidates.Property(v, member.Key), around)
		}
		return out
	case ojson.Array:
		out := slices.Clone(v)
		for i, item := range v {
			out[i] = m.mask(item, candidates.Item(i), around)
		}
		return out
	case *eval.Unknown:
		return m.call(v, candidates)
	}
	return v
}

func (m *masker) call(u *eval.Unknown, candidates types.Candidates) ojson.Value {
	if items := candidates.Item(0); !items.Secure() {
		for _, t := range items {
			candidates = candidates.With(t)
		}
	}
	// An object with a key that only Azure knows is a call, with each key before its value.
	var key ojson.Value
	isObject, at := u.IsObject(), 0
	return eval.MapArguments(u, func(argument ojson.Value) ojson.Value {
		if at++; !isObject {
			return m.mask(argument, nil, candidates)
		}
		if at%2 == 1 {
			key = argument
			return argument
		}
		return m.mask(argument, candidates.Property(nil, ojson.StringAt(key)), candidates)
	})
}

// hidden stands for a secret in a snapshot on file. Microsoft's have secure values in the clear, and format 1 those that
// no template declares secure.
const hidden = ojson.String("(secure)")

// withoutSecrets returns a resource of a snapshot on file as it may be shown.
func (t Types) withoutSecrets(resource ojson.Object) ojson.Object {
	return ojson.ObjectAt(t.ofWrite(resource).MapSecrets(resource, func(secret ojson.Value) ojson.Value {
		text := ojson.StringAt(secret)
		isMask := text == eval.SecureValue || armexpr.IsExpression(text) && slices.ContainsFunc([]string{"[parameters(", "[reference(", "[list"},
			func(start string) bool { return strings.HasPrefix(text, start) })
		if isMask || ojson.IsNull(secret) || secret == ojson.String("") {
			return secret
		}
		return hidden
	}))
}

// IsSecret reports whether a plain text of a snapshot that was taken went into a secure parameter or property.
func (s *Snapshot) IsSecret(text string) bool { return s.tracer.IsSecret(text) }

// isPublic reports whether a text names a resource or a region. Such a value is no secret, even if one holds it too.
func (s *Snapshot) isPublic(text string) bool {
	return slices.ContainsFunc(s.Resources, func(r Resource) bool {
		return strings.Contains(r.ID(), text) || ojson.StringAt(r.JSON, "location") == text
	})
}
