package describe

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Decorator is a built-in decorator.
type Decorator struct {
	Name   string
	params string
	on     string // the keywords of the declarations that take it, and field; empty for all
	of     string // the types that it is for; empty for all
	text   string
}

const typed = "param output type field"

// Decorators lists them all.
var Decorators = []Decorator{
	{"description", "text string", "", "", "Says what this is for. Editors, the portal and generated docs show it."},
	{"secure", "", typed, "string object", "Keeps the value out of Azure's logs and deployment history."},
	{"allowed", "values array", "param", "", "Takes only the listed values, or for an array only those items."},
	{"minValue", "least int", typed, "int", "Refuses a smaller number."},
	{"maxValue", "most int", typed, "int", "Refuses a larger number."},
	{"minLength", "least int", typed, "string array", "Refuses a value with fewer characters or items."},
	{"maxLength", "most int", typed, "string array", "Refuses a value with more characters or items."},
	{"metadata", "values object", typed, "", "Puts an object of your own into the template, for tools to read."},
	{"sealed", "", typed, "object", "Makes a property that the type does not declare an error."},
	{"discriminator", "property string", typed, "object", "Names the property whose string tells the objects of a union apart."},
	{"export", "", "type var func", "", "Lets other files import this."},
	{"batchSize", "count int", "resource module", "", "Deploys a loop's items so many at a time, instead of all at once."},
	{"retryOn", "codes string[], count? int", "resource", "", "Tries the write again when it fails with one of the error codes."},
	{"waitUntil", "done (object) => bool, longest string", "resource", "", "Waits after the write until a lambda is true of the resource, for at most an ISO 8601 duration."},
	{"validate", "valid (any) => bool, message? string", typed, "", "Refuses a value for which a lambda is false."},
	{"onlyIfNotExists", "", "resource", "", "Writes the resource only if there is none with its id yet."},
	{"nullIfNotFound", "", "resource", "", "Makes an existing resource null if it is absent, instead of failing the deployment."},
	{"onDestroy", "action string | object", "resource", "", "Says what undo does when this update leaves the source: 'retain', 'remove', or an object to merge in."},
	{"accept", "paths string[]", "resource", "", "Names what an update may erase because a read does not give it, such as a password."},
	{"accept", "paths string[]", "resource", "", "Allows an update to erase the named properties, which a read of the resource does not return."},
	{"stable", "paths string[]", "resource", "", "Names the properties that keep their value while the resource keeps its id, so that a plan can rely on them."},
}

// Signature returns how the decorator is called.
func (d Decorator) Signature() Signature {
	var params []string
	if d.params != "" {
		params = strings.Split(d.params, ", ")
	}
	return newSignature("@"+d.Name, params, "", d.text)
}

// Fits reports whether the decorator may stand on a declaration or field, or on one that is still to be written.
func (d Decorator) Fits(file *model.File, target ast.Node) bool {
	keyword := "field"
	if decl, ok := target.(ast.Decl); ok {
		keyword = file.Tree.Text(cursor.Keyword(decl))
	}
	switch {
	case d.on == "":
		return true
	case d.Name == "waitUntil" && !file.Config.Features.WaitUntil, d.Name == "validate" && !file.Config.Features.UserDefinedConstraints:
		return false
	case file.Tree.Params || keyword != "" && !slices.Contains(strings.Fields(d.on), keyword):
		return false
	}
	primitive := types.Primitive(file.TypeOf(target))
	return d.of == "" || primitive == nil || slices.Contains(strings.Fields(d.of), types.Name(primitive))
}
