package navigate

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Origin is where the properties of an object type are written. Types do not keep that, so it is sought.
type Origin struct {
	File    *model.File
	Type    *ast.ObjectType // or
	Literal *ast.Object     // or
	Schemas ojson.Object    // by property, in an ARM template
}

// Fields returns the declaration of each property.
func (o Origin) Fields() map[string]*ast.Field {
	if o.Type == nil {
		return nil
	}
	fields := make(map[string]*ast.Field, len(o.Type.Fields))
	for _, field := range slices.Backward(o.Type.Fields) {
		if field.Key != nil {
			fields[cursor.Name(field.Key)] = field
		}
	}
	return fields
}

// OriginOf looks for an object type in a file and those that it uses. The very type wins. Decorators copy a type, and
// a caller may hold that of its module's earlier text, so one with the same name and keys does too.
func OriginOf(file *model.File, object *types.Object) Origin {
	var alike Origin
	if len(object.Properties) == 0 {
		return alike
	}
	for _, file := range sourcesOfTypes(file) {
		if file.Tree == nil {
			if schemas := findSchemas(file.JSON(), object); alike.File == nil && schemas != nil {
				alike = Origin{File: file, Schemas: schemas}
			}
			continue
		}
		for _, decl := range file.Tree.Decls {
			found := model.Find(decl, func(n ast.Node) bool {
				written := writtenObject(file, n)
				if spelled, ok := n.(*ast.ObjectType); ok && written != nil && alike.File == nil && sameKeys(written, object) {
					alike = Origin{File: file, Type: spelled}
				}
				return written == object
			})
			switch found := found.(type) {
			case *ast.ObjectType:
				return Origin{File: file, Type: found}
			case *ast.Object:
				return Origin{File: file, Literal: found}
			}
		}
	}
	return alike
}

// writtenObject returns the type of an object, or that of an object type with what its decorators add, or nil.
func writtenObject(file *model.File, n ast.Node) *types.Object {
	switch n.(type) {
	case *ast.ObjectType:
		if alias, ok := file.Parent(n).(*ast.TypeDecl); ok {
			n = alias
		}
	case *ast.Object:
	default:
		return nil
	}
	object, _ := file.TypeOf(n).(*types.Object)
	return object
}

func sameKeys(a, b *types.Object) bool {
	return a.Name == b.Name && slices.EqualFunc(a.Properties, b.Properties, func(x, y types.Property) bool { return x.Name == y.Name })
}

// sourcesOfTypes returns a file, those that it names, and whatever they import.
func sourcesOfTypes(file *model.File) []*model.File {
	files := []*model.File{file}
	for i := 0; i < len(files); i++ {
		if files[i].Tree == nil {
			continue
		}
		for link := range model.Links(files[i].Tree.Decls...) {
			_, imports := link.(*ast.Import)
			if target := files[i].Targets[link]; target != nil && (i == 0 || imports) && !slices.Contains(files, target) {
				files = append(files, target)
			}
		}
	}
	return files
}

// findSchemas returns the first "properties" among a template's types that has just the keys of an object, or nil.
func findSchemas(template ojson.Object, object *types.Object) ojson.Object {
	pending := []ojson.Object{ojson.ObjectAt(template, "definitions"), ojson.ObjectAt(template, "parameters"), ojson.ObjectAt(template, "outputs")}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, member := range pending[0] {
			inner, _ := member.Value.(ojson.Object)
			if member.Key == "properties" && len(inner) == len(object.Properties) &&
				!slices.ContainsFunc(inner, func(m ojson.Member) bool { return object.Property(m.Key) == nil }) {
				return inner
			}
			if inner != nil && member.Key != "defaultValue" {
				pending = append(pending, inner)
			}
		}
	}
	return nil
}

// Owner returns the object type whose property a name reads or sets, or nil.
func Owner(file *model.File, key ast.Node) *types.Object {
	var t types.Type
	if _, base := cursor.Access(file, key); base != nil {
		t = file.TypeOf(base)
	} else if property, ok := file.Parent(key).(*ast.Property); ok && property.Key == key {
		t = cursor.Expected(file, file.Parent(property).(*ast.Object))
	}
	for _, body := range types.Bodies(cursor.Shape(t)) {
		if body.Property(cursor.Name(key)) != nil {
			return body
		}
	}
	return nil
}
