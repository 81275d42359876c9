package semantic

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/bodies"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// foundType is what a string such as 'Microsoft.Network/routeTables@2023-11-01' names.
type foundType struct {
	name      types.ResourceName
	published *types.Resource // nil for an Azure type that the catalog lacks
	extension *model.Symbol   // nil for Azure
}

func (c *checker) inForm(found *foundType, form bodies.Form) *types.Resource {
	if found.published == nil {
		return c.env.Bodies.Unknown(found.name, form)
	}
	return c.env.Bodies.Resource(found.published, form)
}

// typeOfResource returns a declaration's type, or nil once it has been reported as wrong.
func (c *checker) typeOfResource(symbol *model.Symbol) *foundType {
	state := c.state(symbol)
	if state.sought {
		return state.found
	}
	state.sought = true
	text := symbol.Decl.(*ast.Resource).Type
	var container *foundType
	if outer := symbol.Container(); outer != nil {
		if container = c.typeOfResource(outer); container == nil {
			c.report(messages.BrokenContainer, text)
			return nil
		}
	}
	state.found = c.findResourceType(text, container)
	return state.found
}

func (c *checker) findResourceType(x ast.Expr, container *foundType) *foundType {
	text, ok := ast.Literal(x) // empty, and so malformed, for what is no string
	if _, quoted := x.(*ast.String); quoted && !ok {
		c.report(messages.InterpolatedResourceType, x)
		return nil
	}
	candidates := c.namespaces
	alias, rest, qualified := strings.Cut(text, ":")
	if qualified = qualified && alias != ""; qualified {
		at := slices.IndexFunc(candidates, func(namespace *model.Symbol) bool { return namespace.Name == alias })
		if at < 0 {
			c.report(messages.UnknownTypeNamespace, x, alias)
			return nil
		}
		candidates, text = candidates[at:at+1], rest
	}
	name, ok := c.resourceName(x, text, container)
	if !ok {
		return nil
	}
	matches, incomplete := c.matchResourceType(name, candidates)
	switch {
	case len(matches) == 1 && container != nil && matches[0].extension != container.extension:
		c.report(messages.ParentInOtherExtension, x)
	case len(matches) == 1:
		return &matches[0]
	case len(matches) > 1:
		c.report(messages.AmbiguousResourceType, x, name.String())
	case incomplete:
	case qualified:
		c.report(messages.NotInExtension, x, alias, name.String())
	default:
		c.report(messages.MalformedResourceType, x)
	}
	return nil
}

func (c *checker) resourceName(x ast.Expr, text string, container *foundType) (types.ResourceName, bool) {
	path, version, versioned := strings.Cut(text, "@")
	valid := !versioned || len(version) > 1 && isSegment(version)
	for segment := range strings.SplitSeq(path, "/") {
		valid = valid && isSegment(segment)
	}
	name := types.ResourceName{Type: path, Version: version}
	switch {
	case !valid:
		c.report(messages.MalformedResourceType, x)
	case container != nil && name.Depth() > 0:
		c.report(messages.NestedTypeSegment, x, text)
		valid = false
	case container != nil:
		if name.Type = container.name.Type + "/" + path; !versioned {
			name.Version = container.name.Version
		}
	}
	return name, valid
}

func isSegment(text string) bool {
	return text != "" && text[0] != '-' && text[0] != '.' && !strings.ContainsFunc(text, func(r rune) bool {
		return r != '-' && r != '.' && (r < '0' || r > '9') && (r|' ' < 'a' || r|' ' > 'z')
	})
}

// matchResourceType asks the namespaces for a type: first for one that they know, then for a stand-in. It also says
// whether one of them failed to load, and so might have known it.
func (c *checker) matchResourceType(name types.ResourceName, namespaces []*model.Symbol) (matches []foundType, incomplete bool) {
	var standIns []foundType
	for _, namespace := range namespaces {
		switch builtin, extension := c.state(namespace).namespace, c.extensionOf(namespace); {
		case builtin == "az" && c.TargetScope != types.LocalScope:
			if published := c.env.Azure.Resource(name); published != nil {
				matches = append(matches, foundType{name: published.Name, published: published})
			} else if isAzureName(name) {
				standIns = append(standIns, foundType{name: name})
			}
		case extension != nil:
			if published := extension.Provider.Resource(name); published != nil {
				matches = append(matches, foundType{published.Name, published, namespace})
			} else if extension.Fallback != nil {
				standIn := *extension.Fallback
				standIn.Name, standIn.Match, standIn.Extension = name, types.Unknown, extension
				standIns = append(standIns, foundType{name, &standIn, namespace})
			}
		case builtin == "":
			incomplete = true
		}
	}
	if matches == nil {
		return standIns, incomplete
	}
	return matches, incomplete
}

// isAzureName reports whether a name has the form Namespace/type@yyyy-mm-dd, with at most a known suffix.
func isAzureName(name types.ResourceName) bool {
	namespace, rest, _ := strings.Cut(name.Type, "/")
	const date = "0000-00-00"
	if rest == "" || strings.Contains(namespace, "-") || strings.Contains(rest, ".") || len(name.Version) < len(date) {
		return false
	}
	for i, want := range []byte(date) {
		if got := name.Version[i]; got != want && (want != '0' || got < '0' || got > '9') {
			return false
		}
	}
	return slices.Contains([]string{"", "-preview", "-alpha", "-beta", "-rc", "-privatepreview"}, strings.ToLower(name.Version[len(date):]))
}

func (c *checker) warnIfUnknown(at ast.Node, found *foundType) {
	if found.published != nil && found.published.Match != types.Unknown {
		return
	}
	segments := strings.Split(strings.ToLower(found.name.Type), "/")
	if found.extension == nil && len(segments) > 3 && slices.Contains(segments[2:len(segments)-1], "providers") {
		c.report(messages.ProvidersSegment, at)
		return
	}
	d := messages.UnknownResourceType.At(at.Span(), found.name.String())
	if found.published != nil && found.published.Extension != nil {
		d.Hint = "Check its spelling, and the version of the extension."
	} else if versions := c.env.Azure.Versions(found.name.Type); len(versions) > 0 {
		d.Hint = "Its newest known API version is " + versions[len(versions)-1] + `; for later ones, run "bicepx types update".`
	}
	c.add(d)
}
