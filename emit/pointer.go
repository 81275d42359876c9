package emit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/armtypes"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// location is what a reference to a type leads to: a place among the template's definitions, or in a resource's type.
type location struct {
	pointer string
	// A definition is written in Bicep, or in an imported ARM template.
	unit     *unit
	syntax   ast.Type
	template *model.File
	json     ojson.Object

	// A place in a resource's type comes from a use of resourceInput<> or its kin.
	function string
	match    types.Match
	typ      types.Type // of that place
}

const definitionsPointer = "#/definitions/"

func pointerTo(definition string) string { return definitionsPointer + ojson.EscapeSegment(definition) }

// locate follows a name, resourceInput<> or an access such as a.b[*].
func (u *unit) locate(t ast.Type) location {
	if symbol := u.file.SymbolOf(t); symbol != nil {
		return u.locateDefinition(symbol)
	}
	var base ast.Type
	var path []string
	switch t := t.(type) {
	case *ast.GenericType:
		resource := u.file.TypeOf(t.Name).(*types.Resource)
		return location{pointer: resource.Name.String(), function: t.Name.Name, match: resource.Match, typ: u.file.TypeOf(t)}
	case *ast.TypeSelect:
		base, path = t.X, []string{"properties", t.Name.Name}
	case *ast.TypeIndex:
		if name, isName := ast.KeyName(ast.Unwrap(t.Key)); isName {
			base, path = t.X, []string{"properties", name}
		} else {
			base, path = t.X, []string{"prefixItems", u.top().Value(t.Key).Text}
		}
	case *ast.TypeValues:
		base, path = t.X, []string{"additionalProperties"}
	case *ast.TypeItems:
		base, path = t.X, []string{"items"}
	default:
		u.refuseNode(t, messages.NoARMForm, "a part of a type that has no name")
	}
	at := u.trace(u.locate(bare(base))).below(path...)
	at.typ = u.file.TypeOf(t)
	switch {
	case at.function == "" && at.syntax == nil && at.json == nil:
		u.refuseNode(t, messages.NoARMForm, "this part of a type")
	case at.function == "" || at.match == types.Exact:
	default:
		name, part, _ := strings.Cut(at.pointer, "#")
		if armType(at.typ) == "" || at.match == types.Unknown && !isEnvelope(part) {
			u.refuseNode(t, messages.TypeNotInCatalog, name)
		}
	}
	return at
}

// isEnvelope reports whether ARM itself fixes the type of a part of a resource, whatever the resource's type.
func isEnvelope(pointer string) bool {
	switch strings.TrimPrefix(pointer, "properties/") {
	case "id", "name", "type", "apiVersion", "location", "kind", "identity", "properties", "tags", "tags/additionalProperties":
		return true
	}
	return false
}

func (u *unit) locateDefinition(symbol *model.Symbol) location {
	at := location{pointer: pointerTo(u.nameOf(symbol))}
	switch origin := u.imports.originOf(u, symbol); {
	case origin == nil:
		at.unit, at.syntax = u, symbol.Decl.(*ast.TypeDecl).Type
	case origin.symbol != nil:
		at.unit, at.syntax = origin.unit, origin.symbol.Decl.(*ast.TypeDecl).Type
	default:
		at.template, at.json = origin.file, definitionAt(origin.file.Document.Outline, origin.key)
	}
	return at
}

// bare takes off what does not change which parts a type has.
func bare(t ast.Type) ast.Type {
	switch t := t.(type) {
	case *ast.ParenType:
		return bare(t.X)
	case *ast.NullableType:
		return bare(t.X)
	case *ast.NonNullType:
		return bare(t.X)
	}
	return t
}

func isWrittenOut(t ast.Type) bool {
	switch t.(type) {
	case *ast.ObjectType, *ast.TupleType, *ast.ArrayType, *ast.UnionType:
		return true
	}
	return false
}

// trace follows aliases to the place where a type is written out, since a pointer cannot lead through a $ref.
func (b *builder) trace(at location) location {
	for {
		b.spend()
		if at.syntax != nil && !isWrittenOut(bare(at.syntax)) {
			at = at.unit.locate(bare(at.syntax))
		} else if ref := ojson.StringAt(at.json, "$ref"); ref != "" {
			name := b.imports.find(at.template, model.TypeAlias, ref).name
			at = location{pointer: pointerTo(name), template: at.template, json: definitionAt(at.template.Document.Outline, ref)}
		} else if source, function := armtypes.Derivation(ojson.At(at.json, "metadata", model.DerivedTypeKey)); function != "" {
			return location{pointer: source, function: function, match: types.Newer}
		} else {
			return at
		}
	}
}

// below returns a part of a type that is written out.
func (at location) below(path ...string) location {
	for _, segment := range path {
		separator := "/"
		if !strings.Contains(at.pointer, "#") {
			separator = "#"
		}
		at.pointer += separator + ojson.EscapeSegment(segment)
	}
	if at.json != nil {
		at.json, _ = ojson.Follow(at.json, path).(ojson.Object)
	} else if at.syntax != nil {
		at.syntax = partOf(bare(at.syntax), path)
	}
	return at
}

func partOf(t ast.Type, path []string) ast.Type {
	switch t := t.(type) {
	case *ast.ArrayType:
		return t.Item
	case *ast.TupleType:
		if i, err := strconv.Atoi(path[len(path)-1]); err == nil && 0 <= i && i < len(t.Items) {
			return t.Items[i].Type
		}
	case *ast.ObjectType:
		for _, field := range t.Fields {
			if name, _ := ast.KeyName(field.Key); field.Key == nil && len(path) == 1 || field.Key != nil && len(path) == 2 && name == path[1] {
				return field.Type
			}
		}
	}
	return nil
}

// definitionAt returns the type that a $ref names in an ARM template, or nil.
func definitionAt(template ojson.Object, pointer string) ojson.Object {
	definition, _ := ojson.Follow(template, ojson.Segments(pointer)[1:]).(ojson.Object)
	return definition
}

// referenceSchema returns the schema that refers to a place. ARM checks only the outline of a resource's type; the
// metadata lets a compiler that reads the template check the rest.
func (a *arena) referenceSchema(at location) *value {
	if at.function == "" {
		return a.add(a.typed(""), "$ref", a.Str(at.pointer))
	}
	source := a.Str(at.pointer)
	switch at.function {
	case "resourceInput":
		source = a.pair("source", source)
	case "resourceOutput":
		source = a.add(a.pair("source", source), "output", armexpr.True)
	}
	return a.add(a.typed(armType(at.typ)), "metadata", a.pair(model.DerivedTypeKey, source))
}

// addVariants maps each value of the tag to the schema of its variant. A member may be a tagged union itself.
func (u *unit) addVariants(mapping *value, tag string, member ast.Type) {
	u.spend()
	member = bare(member)
	if union, isUnion := member.(*ast.UnionType); isUnion {
		for _, inner := range union.Members {
			u.addVariants(mapping, tag, inner)
		}
		return
	}
	switch t := types.NonNull(u.file.TypeOf(member)).(type) {
	case *types.Object:
		if property := t.Property(tag); property != nil {
			if name, isLiteral := property.Type.Resolve().(*types.StringLiteral); isLiteral {
				u.Push(mapping, u.Str(name.Value), u.schema(member))
				return
			}
		}
	case *types.Tagged:
		u.addVariantsAt(mapping, t, u.trace(u.locate(member)))
		return
	}
	u.refuseNode(member, messages.NoARMForm, "a member of a tagged union without a literal tag")
}

func (u *unit) addVariantsAt(mapping *value, union *types.Tagged, at location) {
	switch {
	case at.syntax != nil:
		at.unit.addVariants(mapping, union.Tag, at.syntax)
	case at.json != nil:
		u.Push(mapping, armSource{u.builder, at.template}.variants(at.json).Items...)
	default:
		for _, variant := range slices.SortedFunc(slices.Values(union.Variants), func(a, b types.Variant) int { return cmp.Compare(a.Tag, b.Tag) }) {
			inner := at.below("discriminator", "mapping", variant.Tag)
			inner.typ = types.AnyObject
			u.Push(mapping, u.Str(variant.Tag), u.referenceSchema(inner))
		}
	}
}
