package config

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// The schema lets unknown settings pass, as Microsoft's compiler does, so that one file serves both and later releases.
//
//go:embed schema.json
var schemaText string

var schema = sync.OnceValue(compileSchema)

func compileSchema() *jsonschema.Schema {
	return jsonschema.MustCompileString("bicepx:bicepconfig.json", schemaText)
}

// validate says which settings are wrong, by their dotted names.
func validate(document any) error {
	err := schema().Validate(lowerStrings(document))
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	reasons := describeLeaves(nil, failure)
	slices.Sort(reasons)
	return errors.New(strings.Join(reasons, "; "))
}

func describeLeaves(reasons []string, failure *jsonschema.ValidationError) []string {
	for _, cause := range failure.Causes {
		reasons = describeLeaves(reasons, cause)
	}
	if len(failure.Causes) > 0 {
		return reasons
	}
	setting := strings.ReplaceAll(strings.TrimPrefix(failure.InstanceLocation, "/"), "/", ".")
	if setting == "" {
		return append(reasons, failure.Message)
	}
	return append(reasons, fmt.Sprintf("%s: %s", setting, failure.Message))
}

// lowerStrings returns a copy with the string values in lower case, since a choice may be spelled in any.
func lowerStrings(value any) any {
	switch value := value.(type) {
	case string:
		return strings.ToLower(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = lowerStrings(item)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for key, member := range value {
			members[key] = lowerStrings(member)
		}
		return members
	}
	return value
}
