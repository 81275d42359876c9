package params

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/format"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// Override returns the source of a parameters file with other values, given as a JSON object. They are checked, and
// read by other expressions, as if the file said so. Its lines keep their numbers, and new assignments follow them.
func Override(file *ast.File, overrides string) (string, error) {
	parsed, err := ojson.Parse(overrides)
	if err != nil {
		return "", fmt.Errorf("it is not valid JSON: %w", err)
	}
	values, ok := parsed.(ojson.Object)
	if !ok && !ojson.IsNull(parsed) {
		return "", errors.New(`it must be a JSON object, such as {"name": "value"}`)
	}
	var out strings.Builder
	replaced, copied := map[string]bool{}, int32(0)
	for _, decl := range file.Decls {
		if assignment, ok := decl.(*ast.Assignment); ok && values.Get(assignment.Name.Name) != nil {
			old := assignment.Value.Span()
			out.WriteString(file.Source[copied:old.Start] + " " + format.Line(builder.Value(values.Get(assignment.Name.Name))))
			out.WriteString(strings.Repeat("\n", strings.Count(file.Text(old), "\n")))
			replaced[assignment.Name.Name], copied = true, old.End
		}
	}
	out.WriteString(file.Source[copied:])
	for _, member := range values {
		if !spelling.IsIdentifier(member.Key) {
			return "", fmt.Errorf("%q cannot be the name of a parameter", member.Key)
		}
		if !replaced[member.Key] {
			out.WriteString("\nparam " + member.Key + " = " + format.Line(builder.Value(member.Value)))
		}
	}
	return out.String(), nil
}
