package paramsfile

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/format"
	"github.com/bicepx/bicepx/parser"
)

// placeholder is the value that a new parameters file starts with for one parameter.
type placeholder struct {
	name  string
	value ojson.Value
	// computed is a default that only the deployment can work out, or "".
	computed string
	wanted   bool
}

func placeholders(template *model.File, all bool) []placeholder {
	var out []placeholder
	for _, symbol := range template.Symbols {
		decl, ok := symbol.Decl.(*ast.Param)
		if !ok {
			continue
		}
		p := placeholder{name: symbol.Name, wanted: all || decl.Default == nil}
		if decl.Default != nil {
			if p.value, ok = types.ValueOf(template.TypeOf(decl.Default)); !ok {
				p.computed = format.Line(decl.Default)
			}
		}
		if p.value == nil {
			budget := largestPlaceholder
			p.value = emptiest(symbol.Type, &budget)
		}
		out = append(out, p)
	}
	return out
}

// largestPlaceholder counts parts. Types that share theirs can stand for any number.
const largestPlaceholder = 500

// emptiest returns the least value that has the shape of a type: its required properties, and its first choice.
func emptiest(t types.Type, budget *int) ojson.Value {
	*budget--
	t = types.Members(types.NonNull(t))[0]
	if bodies := types.Bodies(t); len(bodies) > 0 {
		object := ojson.Object{}
		for _, property := range bodies[0].Properties {
			if *budget > 0 && property.Flags.Has(types.Required) && !types.IsNullable(property.Type.Resolve()) {
				object = append(object, ojson.Member{Key: property.Name, Value: emptiest(property.Type.Resolve(), budget)})
			}
		}
		return object
	}
	if literal, ok := types.ValueOf(t); ok {
		return literal
	}
	switch types.Primitive(t) {
	case types.AnyInt:
		return ojson.Int(0)
	case types.AnyBool:
		return ojson.Bool(false)
	case types.AnyArray:
		return ojson.Array{}
	}
	return ojson.String("")
}

// asJSON returns a JSON parameters file. It keeps all that an existing one says, and returns the names of the
// parameters there that the template does not declare.
func asJSON(all []placeholder, existing string) (text string, undeclared []string, err error) {
	document := ojson.Object{
		ojson.Text("$schema", "https://schema.management.azure.com/schemas/2015-01-01/deploymentParameters.json#"),
		ojson.Text("contentVersion", "1.0.0.0"),
	}
	var old ojson.Object
	if strings.TrimSpace(existing) != "" {
		parsed, err := ojson.Parse(existing)
		if err != nil {
			return "", nil, fmt.Errorf("it is not valid JSON: %w", err)
		}
		root, ok := parsed.(ojson.Object)
		if !ok || ojson.At(root, "resources") != nil {
			return "", nil, errors.New("it is not a parameters file")
		}
		old = ojson.ObjectAt(root, "parameters")
		for _, member := range root {
			if at := slices.IndexFunc(document, func(m ojson.Member) bool { return m.Key == member.Key }); at >= 0 {
				document[at] = member
			} else if !strings.EqualFold(member.Key, "parameters") {
				document = append(document, member)
			}
		}
	}
	var parameters ojson.Object
	for _, p := range all {
		if kept := ojson.At(old, p.name); kept != nil {
			parameters = append(parameters, ojson.Member{Key: p.name, Value: kept})
		} else if p.wanted {
			parameters = append(parameters, ojson.Member{Key: p.name, Value: ojson.Object{{Key: "value", Value: p.value}}})
		}
	}
	for _, member := range old {
		if ojson.At(parameters, member.Key) == nil {
			parameters, undeclared = append(parameters, member), append(undeclared, member.Key)
		}
	}
	if parameters != nil {
		document = append(document, ojson.Member{Key: "parameters", Value: parameters})
	}
	return ojson.MarshalIndent(document), undeclared, nil
}

// asBicep returns a .bicepparam file, which is the existing one, if any, with the assignments that it lacks.
func asBicep(all []placeholder, templatePath, outputPath, existing string) (string, error) {
	var added []ast.Decl
	assigned := map[string]bool{}
	if strings.TrimSpace(existing) == "" {
		relative, err := filepath.Rel(filepath.Dir(outputPath), templatePath)
		if err != nil {
			return "", err
		}
		if relative = filepath.ToSlash(relative); !strings.HasPrefix(relative, "../") {
			relative = "./" + relative
		}
		existing, added = "", []ast.Decl{&ast.Using{Path: builder.Text(relative)}, builder.Blank()}
	} else {
		tree, problems := parser.Parse(".bicepparam", existing)
		if len(problems) > 0 {
			return "", fmt.Errorf("line %d has an error: %s", tree.Line(int32(problems[0].Start.Offset)), strings.TrimSuffix(problems[0].Message, "."))
		}
		for _, decl := range tree.Decls {
			if assignment, ok := decl.(*ast.Assignment); ok {
				assigned[assignment.Name.Name] = true
			}
		}
	}
	for _, p := range all {
		switch commented := "// param " + p.name + " = "; {
		case !p.wanted || assigned[p.name] || strings.Contains(existing, commented):
		case p.computed != "":
			added = append(added, builder.Note(commented+p.computed))
		default:
			added = append(added, &ast.Assignment{Name: builder.Name(p.name), Value: builder.Value(p.value)})
		}
	}
	if added == nil {
		return existing, nil
	}
	options, newline := config.Default().Formatting, "\n"
	if strings.Contains(existing, "\r\n") {
		options.NewlineKind, newline = "CRLF", "\r\n"
	}
	if existing != "" && !strings.HasSuffix(existing, "\n") {
		existing += newline
	}
	lines, err := format.Draft(builder.NewFile(extension, nil, added...), options)
	return existing + lines, err
}
