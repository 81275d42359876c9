package params

import (
	"fmt"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// scopeArguments returns what precedes each of the arguments that name the scope, in the id that a function builds.
func scopeArguments(function string) ([]string, bool) {
	switch function {
	case "resourceId":
		return []string{"/subscriptions/", "/resourceGroups/"}, true
	case "subscriptionResourceId":
		return []string{"/subscriptions/"}, true
	case "managementGroupResourceId":
		return []string{"/providers/Microsoft.Management/managementGroups/"}, true
	}
	return nil, false
}

// namesItsScope reports whether a call builds an id and spells out the whole scope, and so needs no deployment.
func namesItsScope(file *model.File, x *ast.Call) bool {
	prefixes, ok := scopeArguments(x.Name.Name)
	if !ok || len(x.Args) < len(prefixes)+2 {
		return false
	}
	for i, arg := range x.Args[:len(prefixes)+1] {
		literal, ok := file.TypeOf(arg).(*types.StringLiteral)
		if !ok || strings.Contains(literal.Value, "/") != (i == len(prefixes)) {
			return false
		}
	}
	return true
}

func texts(values []ojson.Value) ([]string, error) {
	out := make([]string, len(values))
	for i, value := range values {
		text, ok := value.(ojson.String)
		if !ok {
			return nil, fmt.Errorf("a part of an id must be a string, but this is %s", armfn.Describe(value))
		}
		out[i] = string(text)
	}
	return out, nil
}

// resourceID evaluates a call whose arguments start with the whole scope, and then the type.
func resourceID(function string, args []ojson.Value) (ojson.Value, error) {
	parts, err := texts(args)
	if err != nil {
		return nil, err
	}
	prefixes, _ := scopeArguments(function)
	var scope strings.Builder
	for i, prefix := range prefixes {
		scope.WriteString(prefix + parts[i])
	}
	id, err := armid.Build(scope.String(), parts[len(prefixes)], parts[len(prefixes)+1:]...)
	return ojson.String(id), err
}

// secretOf returns the call of getSecret that a definition is, here or in the base file, or nil.
func (e *evaluator) secretOf(d *definition) *armexpr.Call {
	if other, _ := e.linked(d.body); other != nil && other.file != d.file {
		return e.secretOf(other)
	}
	if x, ok := d.body.(*armexpr.Call); ok && x.Name == "getSecret" {
		return x
	}
	return nil
}

// reference returns what tells ARM to fetch a secret from a key vault.
func (e *evaluator) reference(secret *armexpr.Call) (ojson.Value, error) {
	args := secret.Args
	id := call("resourceId", args[0], args[1], armexpr.String("Microsoft.KeyVault/vaults"), args[2])
	vault, err := e.textOrExpression(id, call("resourceId", args[0], args[1], armexpr.String("Microsoft.KeyVault"), armexpr.String("vaults"), args[2]))
	reference := ojson.Object{{Key: "keyVault", Value: ojson.Object{{Key: "id", Value: vault}}}}
	for i := 3; i < len(args) && err == nil; i++ {
		member := ojson.Member{Key: [...]string{"secretName", "secretVersion"}[i-3]}
		member.Value, err = e.textOrExpression(args[i], args[i])
		reference = append(reference, member)
	}
	return reference, err
}
