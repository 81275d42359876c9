// Package registry reads references to published modules and extensions, and finds them in the module cache, whose
// layout is that of Microsoft's compiler so that the two can share it. It never uses the network.
package registry

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// Kind says where a Reference points.
type Kind uint8

// The kinds of Reference.
const (
	Artifact Kind = iota // a module or extension in a registry
	Spec                 // a template spec
	Mock                 // a local Bicep file that stands in for a module
)

// Reference is a valid br: or ts: reference, with its alias expanded.
type Reference struct {
	Kind Kind
	// Dir is its folder in the module cache. Equal references have the same one.
	Dir string

	Registry, Repository string // of an Artifact
	Tag, Digest          string // one of the two

	SpecID string // the resource id of a Spec

	text, mock string
}

// String returns the reference without an alias.
func (r Reference) String() string { return r.text }

// Problem is why a reference cannot be used.
type Problem struct {
	Message *messages.Message
	Args    []string
}

func problem(message *messages.Message, args ...string) *Problem { return &Problem{message, args} }

// At returns the problem as a diagnostic.
func (p *Problem) At(span ast.Span) diag.Diagnostic { return p.Message.At(span, p.Args...) }

func (p *Problem) Error() string {
	d := p.At(ast.Span{})
	return d.Code + ": " + d.Message + " " + d.Hint
}

// IsReference reports whether the path of a declaration is for Parse, rather than a relative path.
func IsReference(path string) bool { return strings.Contains(path, ":") }

// Parse reads a reference of any scheme.
func Parse(text string, settings *config.Config) (Reference, *Problem) {
	prefix, rest, _ := strings.Cut(text, ":")
	scheme, alias, aliased := strings.Cut(prefix, "/")
	if scheme != "br" && scheme != "ts" {
		return Reference{}, problem(messages.UnknownScheme, scheme)
	}
	if aliased {
		if mock, mocked := settings.ModuleAliasesMock.Registries[alias]; mocked && scheme == "br" {
			return parseMock(text, rest, mock.MapToFilePath, settings)
		}
		expansion, failure := expand(scheme, alias, settings)
		if failure != nil {
			return Reference{}, failure
		}
		rest = expansion + "/" + rest
	}
	if scheme == "ts" {
		return parseSpec(rest, settings.CacheRootDirectory)
	}
	return parseArtifact(rest, settings.CacheRootDirectory)
}

func expand(scheme, name string, settings *config.Config) (string, *Problem) {
	if !consistsOf(name, "-_") {
		return "", problem(messages.BadAliasName, name)
	}
	source := cmp.Or(settings.Path, "the default settings")
	if scheme == "ts" {
		alias, found := settings.ModuleAliases.TemplateSpecs[name]
		switch {
		case !found:
			return "", problem(messages.UnknownSpecAlias, name, source)
		case alias.Subscription == "":
			return "", problem(messages.AliasWithoutSubscription, name, source)
		case alias.ResourceGroup == "":
			return "", problem(messages.AliasWithoutGroup, name, source)
		}
		return alias.Subscription + "/" + alias.ResourceGroup, nil
	}
	alias, found := settings.ModuleAliases.Registries[name]
	switch {
	case !found:
		return "", problem(messages.UnknownRegistryAlias, name, source)
	case alias.Registry == "":
		return "", problem(messages.AliasWithoutRegistry, name, source)
	}
	if alias.ModulePath == "" {
		return alias.Registry, nil
	}
	return alias.Registry + "/" + alias.ModulePath, nil
}

func parseMock(text, rest, folder string, settings *config.Config) (Reference, *Problem) {
	if end := strings.IndexAny(rest, ":@"); end >= 0 {
		rest = rest[:end]
	}
	if failure := checkRepository(rest, text); failure != nil {
		return Reference{}, failure
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(filepath.Dir(settings.Path), folder)
	}
	return Reference{Kind: Mock, text: text, mock: filepath.Join(folder, rest+".bicep")}, nil
}

// consistsOf reports whether text is one or more ASCII letters, digits and characters of extra.
func consistsOf(text, extra string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !isLowerOrDigit(r) && (r < 'A' || r > 'Z') && !strings.ContainsRune(extra, r)
	})
}

func isLowerOrDigit(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' }
