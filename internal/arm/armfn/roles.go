package armfn

import (
	"errors"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// roleAssignmentName is the guid() of the scope, the principal and the role's own GUID, all in lower case.
func roleAssignmentName(a args) (ojson.Value, error) {
	input := func(name string) string { return strings.ToLower(ojson.StringAt(ojson.ObjectAt(a[0]).GetFold(name))) }
	scope, principal := input("scope"), input("principalId")
	definition := strings.Trim(input("roleDefinitionId"), "/")
	role := definition[strings.LastIndexByte(definition, '/')+1:]
	switch parsed, isID := armid.Parse("/" + definition); {
	case !isScope(scope):
		return nil, errors.New("the scope must be the id of a subscription, a group or a resource, or /")
	case !armid.IsGUID(strings.TrimSpace(principal)):
		return nil, errors.New("the principalId must be a GUID")
	case !isID || parsed.Type != "microsoft.authorization/roledefinitions" || !armid.IsGUID(strings.TrimSpace(role)):
		return nil, errors.New("the roleDefinitionId must be the whole id of a role definition, which ends in a GUID")
	}
	return guid(args{ojson.String(scope), ojson.String(principal), ojson.String(role)})
}

func isScope(id string) bool {
	_, isContainer := armid.ParseScope(id)
	_, isResource := armid.Parse(id)
	return id == "/" || (isContainer || isResource) && strings.HasPrefix(id, "/") && !strings.Contains(id+"/", "//")
}
