package armtypes

import (
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func isExported(node ojson.Value) bool {
	return ojson.At(node, "metadata", model.ExportKey) == ojson.Bool(true)
}

func (l *loader) exports(template ojson.Object) []*model.Export {
	var all []*model.Export
	byName := make(map[string]*model.Export)
	add := func(export *model.Export) {
		if first := byName[export.Name]; first != nil {
			first.Ambiguous = true
			return
		}
		byName[export.Name], all = export, append(all, export)
	}
	for _, definition := range ojson.ObjectAt(template, "definitions") {
		if isExported(definition.Value) {
			add(&model.Export{Name: definition.Key, Kind: model.TypeAlias, Type: l.ref(definition.Value).Resolve()})
		}
	}
	for _, group := range ojson.ArrayAt(template, "functions") {
		prefix := ojson.StringAt(group, "namespace") + "."
		if prefix == model.FunctionNamespace+"." {
			prefix = ""
		}
		for _, function := range ojson.ObjectAt(group, "members") {
			if isExported(function.Value) {
				add(&model.Export{Name: prefix + function.Key, Kind: model.Function, Signature: l.signature(function.Value)})
			}
		}
	}
	if listed := ojson.ArrayAt(template, "metadata", model.ExportedVariablesKey); len(listed) > 0 {
		values := newVariables(ojson.ObjectAt(template, "variables"))
		for _, entry := range listed {
			name := ojson.StringAt(entry, "name")
			t := values.typeOf(name)
			if declared := ojson.ObjectAt(entry, "type"); t != nil && declared != nil {
				t = l.typeOf(declared)
			}
			if t != nil {
				add(&model.Export{Name: name, Kind: model.Variable, Type: t})
			}
		}
	}
	return all
}

func (l *loader) signature(function ojson.Value) *model.Signature {
	signature := &model.Signature{Result: l.typeOf(ojson.ObjectAt(function, "output"))}
	for _, node := range ojson.ArrayAt(function, "parameters") {
		parameter := l.parameter(ojson.StringAt(node, "name"), ojson.ObjectAt(node))
		parameter.Required = true
		signature.Params = append(signature.Params, parameter)
	}
	return signature
}

// variables works out the types of a template's variables. What only evaluation could tell has the type any.
type variables struct {
	values map[string]ojson.Value // by name in lower case, as is known
	known  map[string]types.Type
}

func newVariables(section ojson.Object) variables {
	v := variables{make(map[string]ojson.Value, len(section)), make(map[string]types.Type)}
	for _, member := range section {
		if loops := loopsOf(member); loops != nil {
			for _, loop := range loops {
				v.known[strings.ToLower(loop.Name)] = types.AnyArray
			}
		} else {
			v.values[strings.ToLower(member.Key)] = member.Value
		}
	}
	return v
}

// loopsOf returns the properties that a member named copy stands for, or nil for any other member.
func loopsOf(member ojson.Member) (loops []types.Property) {
	if strings.EqualFold(member.Key, "copy") {
		for _, loop := range ojson.ArrayAt(member.Value) {
			if name := ojson.StringAt(loop, "name"); name != "" && ojson.At(loop, "count") != nil {
				loops = append(loops, types.Property{Name: name, Type: types.AnyArray, Flags: types.Required})
			}
		}
	}
	return loops
}

// typeOf returns nil if there is no such variable.
func (v variables) typeOf(name string) types.Type {
	name = strings.ToLower(name)
	if value := v.values[name]; value != nil && v.known[name] == nil {
		v.known[name] = types.Any // what a cycle finds
		v.known[name] = v.infer(value)
	}
	return v.known[name]
}

func (v variables) infer(value ojson.Value) types.Type {
	switch value := value.(type) {
	case ojson.String:
		return v.inferString(string(value))
	case ojson.Array:
		tuple := &types.Tuple{Items: make([]types.Ref, len(value))}
		for i, item := range value {
			tuple.Items[i] = v.infer(item)
		}
		return tuple
	case ojson.Object:
		object := &types.Object{}
		for _, member := range value {
			switch loops := loopsOf(member); {
			case loops != nil:
				object.Properties = append(object.Properties, loops...)
			case armexpr.IsExpression(member.Key):
				object.Rest = &types.Property{Type: types.Any}
			default:
				object.Properties = append(object.Properties, types.Property{Name: armexpr.Unescape(member.Key), Type: v.infer(member.Value), Flags: types.Required})
			}
		}
		return object
	}
	return types.OfValue(value)
}

func (v variables) inferString(text string) types.Type {
	switch x, err := armexpr.ParseString(text); {
	case err != nil:
	case x.Kind == armexpr.String:
		return &types.StringLiteral{Value: x.Text}
	case x.IsCall("variables") && len(x.Items) == 1 && x.Items[0].Kind == armexpr.String && v.typeOf(x.Items[0].Text) != nil:
		return v.typeOf(x.Items[0].Text)
	}
	return types.Any
}
