// Package armtypes reads what an ARM JSON template offers as a module or an import. Types below the top level are
// worked out when they are first used.
package armtypes

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Interface returns the parameters, outputs, exports and target scope of a template, or why ARM would refuse it.
func Interface(template ojson.Object, azure types.Provider) (model.Interface, error) {
	scope, err := targetScope(ojson.StringAt(template, "$schema"))
	if err != nil {
		return model.Interface{}, err
	}
	l := newLoader(template, azure)
	if err := l.check(template); err != nil {
		return model.Interface{}, err
	}
	result := model.Interface{TargetScope: scope, Exports: l.exports(template)}
	for _, parameter := range ojson.ObjectAt(template, "parameters") {
		result.Parameters = append(result.Parameters, l.parameter(parameter.Key, ojson.ObjectAt(parameter.Value)))
	}
	// What is secret decides how an output is read, so it follows the template alone and never the catalog.
	declared, secrets := l.withoutCatalog(), types.Secrets{}
	for _, output := range ojson.ObjectAt(template, "outputs") {
		node := ojson.ObjectAt(output.Value)
		_, secure := secrets.Path(declared.typeOf(node))
		result.Outputs = append(result.Outputs, model.Output{Name: output.Key, Type: l.typeOf(node), Secure: secure || l.follow(node).isSecure()})
	}
	return result, nil
}

func (l *loader) parameter(name string, node ojson.Object) model.Parameter {
	s := l.follow(node)
	return model.Parameter{
		Name: name, Type: l.typeOf(node), Secure: s.isSecure(),
		Required: node.GetFold("defaultValue") == nil && !s.isNullable(),
	}
}

func targetScope(schema string) (types.Scope, error) {
	if address, err := url.Parse(schema); err == nil {
		switch strings.ToLower(strings.TrimPrefix(address.Path, "/schemas/")) {
		case "2019-04-01/deploymenttemplate.json", "2015-01-01/deploymenttemplate.json", "2014-04-01-preview/deploymenttemplate.json":
			return types.ResourceGroupScope, nil
		case "2018-05-01/subscriptiondeploymenttemplate.json":
			return types.SubscriptionScope, nil
		case "2019-08-01/managementgroupdeploymenttemplate.json":
			return types.ManagementGroupScope, nil
		case "2019-08-01/tenantdeploymenttemplate.json":
			return types.TenantScope, nil
		}
	}
	return 0, errors.New(`its "$schema" is not that of a deployment template`)
}

func (l *loader) check(template ojson.Object) error {
	for _, key := range []string{"contentVersion", "resources"} {
		if ojson.IsNull(template.GetFold(key)) {
			return fmt.Errorf("it has no %q", key)
		}
	}
	for _, section := range []string{"definitions", "parameters", "outputs"} {
		members, ok := template.GetFold(section).(ojson.Object)
		if !ok && !ojson.IsNull(template.GetFold(section)) {
			return fmt.Errorf("its %q is not an object", section)
		}
		for _, member := range members {
			if fault := l.fault(member.Value); fault != "" {
				return fmt.Errorf("%s.%s %s", section, member.Key, fault)
			}
		}
	}
	return nil
}

func (l *loader) fault(value ojson.Value) string {
	node, ok := value.(ojson.Object)
	if !ok {
		return "is not an object"
	}
	s := l.follow(node)
	if s == nil {
		return `has a "$ref" that leads to no type`
	}
	if kind := s.get("type"); !ojson.IsNull(kind) && kind.Kind() != ojson.StringKind {
		return `has a "type" that is not the name of one`
	}
	switch s.typeName() {
	case "string", "securestring", "int", "bool", "array", "object", "secureobject", "": // any has no type
		return ""
	}
	return fmt.Sprintf("has the unknown type %q", s.typeName())
}
