package eval

import (
	"errors"
	"fmt"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// callInContext calls a function whose result depends on the template or on the deployment.
func (e env) callInContext(name string, args []ojson.Value) (ojson.Value, error) {
	switch folded := fold(name); folded {
	case "parameters", "variables", "lambdavariables":
		return e.named(folded, args)
	case "copyindex":
		return e.copyIndex(args)
	case "resourceid", "subscriptionresourceid", "managementgroupresourceid":
		return e.resourceID(name, args)
	case "tenant", "managementgroup", "subscription", "resourcegroup", "deployment":
		if len(args) > 0 && folded == "managementgroup" {
			return e.pending(name, args...), nil
		}
		if err := armfn.CheckCount(len(args), 0, 0); err != nil {
			return nil, fmt.Errorf("%s(): %w", name, err)
		}
		described, err := e.describeScope(folded)
		return e.withKnown(described), err
	case "environment":
		return e.environment(name), nil
	case "utcnow":
		return e.utcNow(name, args)
	case "deployer", "newguid", "roledefinitions", "externalinputs", "extensions", "target",
		"providers", "pickzones", "tologicalzone", "tologicalzones", "tophysicalzone", "tophysicalzones":
		return e.pending(name, args...), nil
	case "lambda":
		return nil, errLambda
	case "resourceinfo":
		return e.resourceInfo(args)
	case "reference", "references":
		name = folded
	default:
		if !isList(name) {
			return nil, fmt.Errorf("there is no function %s", name)
		}
	}
	if err := e.refuseTwinRead(args); err != nil {
		return nil, readError{err}
	}
	v, err := e.read(name, args)
	if err != nil {
		return nil, readError{err}
	}
	return v, nil
}

func (e env) named(function string, args []ojson.Value) (ojson.Value, error) {
	if len(args) != 1 || args[0].Kind() != ojson.StringKind {
		return nil, fmt.Errorf("%s(): takes one name, known before the deployment starts", function)
	}
	name := string(args[0].(ojson.String))
	var v ojson.Value
	switch {
	case function == "variables":
		return e.variables.get(name)
	case function == "lambdavariables":
		v = e.lambdaVariables.find(name)
	case e.rereading:
		return symbol(function, args...), nil
	case e.calls > 0:
		v = e.arguments.find(name)
	default:
		return e.parameters.get(name)
	}
	if v == nil {
		return nil, fmt.Errorf("%s(): there is no %q here", function, name)
	}
	return v, nil
}

func (e env) copyIndex(args []ojson.Value) (ojson.Value, error) {
	name := ""
	if len(args) > 0 && args[0].Kind() == ojson.StringKind {
		name, args = string(args[0].(ojson.String)), args[1:]
	}
	index := e.loops.find(name)
	switch {
	case index == nil:
		return nil, errors.New("copyIndex(): there is no such loop here")
	case len(args) == 0:
		return index, nil
	}
	return e.invoke("add", append([]ojson.Value{index}, args...))
}
