package config

import (
	_ "embed"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// The schema lets unknown settings pass, as Microsoft's compiler does, so that one file serves both and later releases.
//
//go:embed schema.json
var schemaText string

// sections holds the schema of each setting at the top. Compiling all of them takes longer than building a small
// file, so each is compiled when a file first sets it.
var sections = sync.OnceValue(func() map[string]func() *jsonschema.Schema {
	parsed, _ := ojson.Parse(schemaText) // a test compiles every section
	compilers := map[string]func() *jsonschema.Schema{}
	for _, section := range ojson.ObjectAt(parsed, "properties") {
		compilers[section.Key] = sync.OnceValue(func() *jsonschema.Schema {
			whole := ojson.ObjectAt(section.Value).With("$schema", ojson.At(parsed, "$schema"))
			return jsonschema.MustCompileString("bicepx:"+section.Key, ojson.Marshal(whole))
		})
	}
	return compilers
})

// validate says which settings are wrong, by their dotted names.
func validate(settings map[string]any) error {
	var reasons []string
	for name, value := range settings {
		schema, known := sections()[name]
		if !known {
			continue
		}
		err := schema().Validate(lowerStrings(value))
		if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
			reasons = describeLeaves(reasons, name, failure)
		} else if err != nil {
			return err
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	slices.Sort(reasons)
	return errors.New(strings.Join(reasons, "; "))
}

func describeLeaves(reasons []string, section string, failure *jsonschema.ValidationError) []string {
	if len(failure.Causes) == 0 {
		return append(reasons, section+strings.ReplaceAll(failure.InstanceLocation, "/", ".")+": "+failure.Message)
	}
	for _, cause := range failure.Causes {
		reasons = describeLeaves(reasons, section, cause)
	}
	return reasons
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
