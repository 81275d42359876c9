package describe

import (
	"cmp"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/editor/navigate"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// Hover returns what there is to say about the name, path or keyword at an offset, and its span. The Doc may be empty.
func Hover(file *model.File, offset int32) (Doc, ast.Span) {
	n := cursor.Node(file.Tree, offset)
	if n == nil || cursor.Comment(file.Tree, offset) != nil {
		return Doc{}, ast.Span{}
	}
	if cursor.Name(n) != "" {
		return name(file, n), n.Span()
	}
	switch n.(type) {
	case ast.Decl, *ast.If, *ast.Arm, *ast.For:
		word := cursor.Word(file.Tree.Source, offset)
		return Keyword(file.Tree.Text(word)), word
	}
	return Doc{}, ast.Span{}
}

func name(file *model.File, n ast.Node) Doc {
	if target := navigate.Resolve(file, n); target != nil {
		return Target(target)
	}
	if target := navigate.Linked(file, n); target != nil {
		return Doc{Text: fileDescription(target)}
	}
	switch parent := file.Parent(n).(type) {
	case *ast.Call:
		if parent.Name == n {
			return Overloads(signatures(file, parent))
		}
	case *ast.Field:
		if parent.Key == n {
			return Doc{types.QuoteKey(cursor.Name(n)) + ": " + declaredName(file.TypeOf(parent)), decorated(file, parent.Decorators)}
		}
	}
	if owner := navigate.Owner(file, n); owner != nil {
		_, set := file.Parent(n).(*ast.Property)
		return Properties(file, owner, set)(owner.Property(cursor.Name(n)))
	}
	return Doc{}
}

// Target describes a declaration.
func Target(target *navigate.Target) Doc {
	target = target.Original()
	if target.Symbol == nil {
		return fromTemplate(target)
	}
	file, symbol := target.File, target.Symbol
	doc := Doc{Code: heading(file, symbol)}
	if decl, ok := symbol.Decl.(ast.Decl); ok && symbol.Kind != model.This {
		doc.Text = decorated(file, decl.Decorations())
		if called := file.Targets[decl]; called != nil {
			doc.Text = paragraphs(doc.Text, fileDescription(called))
		}
	} else if symbol.Kind == model.This || symbol.Kind == model.Namespace {
		doc.Text = Keyword(symbol.Name).Text
	}
	return doc
}

func heading(file *model.File, symbol *model.Symbol) string {
	switch decl := symbol.Decl.(type) {
	case *ast.Param:
		return secure(symbol.Type) + "param " + symbol.Name + " " + writtenType(file, decl.Type, symbol.Type)
	case *ast.Output:
		return secure(symbol.Type) + "output " + symbol.Name + " " + writtenType(file, decl.Type, symbol.Type)
	case *ast.FuncParam:
		return symbol.Name + " " + declaredName(symbol.Type)
	case *ast.TypeDecl:
		return "type " + symbol.Name + " = " + spelledOut(symbol.Type)
	case *ast.Var:
		if decl.Type != nil {
			return "var " + symbol.Name + " " + declaredName(symbol.Type)
		}
	case *ast.Func:
		return "func " + declaredSignature(symbol.Name, symbol.Signature).Label
	case *ast.Module:
		return "module " + symbol.Name + " " + spelling.Quote(cursor.Name(decl.Path))
	case *ast.Import:
		return "import * as " + symbol.Name + " from " + spelling.Quote(cursor.Name(decl.Path))
	}
	switch {
	case symbol.Kind == model.Resource && symbol.Block.Type != nil:
		return "resource " + symbol.Name + " " + spelling.Quote(symbol.Block.Type.Name.String())
	case symbol.Kind == model.Namespace || symbol.Kind == model.This:
		return symbol.Name
	}
	return keywordOf(symbol.Kind) + symbol.Name + " " + valueName(symbol.Type)
}

func keywordOf(kind model.SymbolKind) string {
	switch kind {
	case model.Param, model.Assignment:
		return "param "
	case model.Variable:
		return "var "
	case model.Resource:
		return "resource "
	case model.OutputValue:
		return "output "
	case model.Metadata:
		return "metadata "
	case model.Assertion:
		return "assert "
	case model.Test:
		return "test "
	}
	return ""
}

func secure(t types.Type) string {
	if t != nil && types.NonNull(t).Has(types.Secure) {
		return "@secure()\n"
	}
	return ""
}

// writtenType leaves out what @allowed adds to a secure type, which is a list of secrets.
func writtenType(file *model.File, syntax ast.Type, t types.Type) string {
	if model.Decorator(file.Parent(syntax).(ast.Decl).Decorations(), "secure") != nil {
		return valueName(t)
	}
	return declaredName(t)
}

// spelledOut shows the properties of an object type in place of its name.
func spelledOut(t types.Type) string {
	if object, ok := t.(*types.Object); ok && object != types.AnyObject {
		unnamed := object.Clone()
		unnamed.Name, t = "", unnamed
	}
	return declaredName(t)
}

// decorated returns the description among decorators, or "".
func decorated(file *model.File, decorators []*ast.Decorator) string {
	var text ast.Expr
	if call := model.Decorator(decorators, "description"); call != nil && len(call.Args) > 0 {
		text = call.Args[0]
	} else if call := model.Decorator(decorators, "metadata"); call != nil && len(call.Args) > 0 {
		object, _ := call.Args[0].(*ast.Object)
		text = object.Value("description")
	}
	description, _ := file.Constant(text)
	return description
}

func fileDescription(file *model.File) string {
	if metadata := navigate.Member(file, model.Metadata, "description"); metadata != nil {
		description, _ := file.Constant(metadata.Symbol.Decl.(*ast.Metadata).Value)
		return description
	}
	return schemaDescription(file.JSON())
}

func schemaDescription(schema ojson.Value) string {
	return ojson.StringAt(schema, "metadata", "description")
}

func fromTemplate(target *navigate.Target) Doc {
	file, name := target.File, target.Name
	described := func(section string) string { return schemaDescription(ojson.At(file.JSON(), section, name)) }
	for _, p := range file.Parameters {
		if target.Kind == model.Param && p.Name == name {
			if p.Secure {
				return Doc{"@secure()\nparam " + name + " " + valueName(p.Type), described("parameters")}
			}
			return Doc{"param " + name + " " + declaredName(p.Type), described("parameters")}
		}
	}
	for _, o := range file.Outputs {
		if target.Kind == model.OutputValue && o.Name == name {
			return Doc{secure(o.Type) + "output " + name + " " + declaredName(o.Type), described("outputs")}
		}
	}
	for _, export := range file.Exports {
		switch {
		case export.Name != name:
		case export.Kind == model.TypeAlias:
			return Doc{"type " + name + " = " + spelledOut(export.Type), described("definitions")}
		case export.Kind == model.Function:
			return Doc{Code: "func " + declaredSignature(name, export.Signature).Label}
		default:
			return Doc{Code: "var " + name + " " + valueName(export.Type)}
		}
	}
	return Doc{}
}

// Properties returns what describes the properties of an object type, where they are set or else where they are read.
func Properties(file *model.File, owner *types.Object, set bool) func(*types.Property) Doc {
	var origin *navigate.Origin
	var fields map[string]*ast.Field
	return func(property *types.Property) Doc {
		t, text := property.Type.Resolve(), property.Description()
		declared := set || text != "" && !types.IsScalar(t) // a resource's property may be narrowed to its value
		if text == "" && (property.Flags.Has(types.System) || owner.Name == "module") {
			text = bodyProperty(property.Name)
		} else if text == "" {
			if origin == nil {
				origin = new(navigate.OriginOf(file, owner))
				fields = origin.Fields()
			}
			if field := fields[property.Name]; field != nil {
				text, declared = decorated(origin.File, field.Decorators), true
			}
			text = cmp.Or(text, schemaDescription(origin.Schemas.Get(property.Name)))
		}
		spell := valueName
		if declared {
			spell = declaredName
		}
		return Doc{types.QuoteKey(property.Name) + ": " + spell(t), paragraphs(text, traits(property, set))}
	}
}

func traits(property *types.Property, set bool) string {
	var words []string
	if set && property.Flags.Has(types.Required) {
		words = append(words, "Required.")
	}
	if set && property.Flags.Has(types.ReadOnly) {
		words = append(words, "Read-only.")
	}
	if !set && property.Flags.Has(types.WriteOnly) {
		words = append(words, "Write-only.")
	}
	return strings.Join(words, " ")
}
