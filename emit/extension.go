package emit

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// extension is one that the template names.
type extension struct {
	alias, name, version string
	types                *types.Extension // nil for az and sys
	config               ast.Expr
}

const azureExtension = "AzureResourceManager"

// extensionsOf lists the extensions that a file declares, and then those that its configuration implies.
func extensionsOf(file *model.File) (all []extension) {
	for _, decl := range file.Tree.Decls {
		decl, isExtension := decl.(*ast.Extension)
		if !isExtension {
			continue
		}
		e := extension{alias: file.SymbolOf(decl).Name, types: file.Extensions[decl], config: decl.Config}
		switch spec, _ := ast.KeyName(decl.Spec); {
		case e.types != nil:
			e.name, e.version = e.types.Name, e.types.Version
		case spec == "sys":
			e.name, e.version = "System", "1.0.0"
		default:
			e.name, e.version = azureExtension, "0.2.896"
		}
		all = append(all, e)
	}
	for _, implied := range file.ImplicitExtensions {
		all = append(all, extension{alias: implied.Name, name: implied.Types.Name, version: implied.Types.Version, types: implied.Types})
	}
	return all
}

func (u *unit) addExtensions(whole *value) {
	u.extensions = extensionsOf(u.file)
	entries := u.Object(len(u.extensions))
	for _, e := range u.extensions {
		entry := u.add(u.pair("provider", u.Str(e.name)), "version", u.Str(e.version))
		u.add(entry, "config", u.top().optional(e.config))
		u.add(entries, e.alias, entry)
	}
	u.addUnlessEmpty(whole, "imports", entries)
}

// extensionAlias returns the name under which the template knows a resource's extension, if it names it at all.
func (u *unit) extensionAlias(resource *model.Symbol) string {
	written, _ := ast.Literal(resource.Decl.(*ast.Resource).Type)
	prefix, _, hasPrefix := strings.Cut(written, ":")
	if container := resource.Block.Container; container != nil && !hasPrefix {
		return u.extensionAlias(container.Owner)
	}
	for _, e := range u.extensions {
		provides := e.types == resource.Block.Type.Extension && (e.types != nil || e.name == azureExtension)
		if provides && (!hasPrefix || e.alias == prefix) {
			return e.alias
		}
	}
	return ""
}
