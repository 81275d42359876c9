// Package describe says what a name means: for hovers, signature help and the items of a completion.
//
// It shows types and never values. The type of an expression can spell its value, which may have come from the
// environment or a file of secrets, so only declared types are shown as they are.
package describe

import (
	"strings"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// Doc is a declaration and what is said of it. Both are plain text, and either may be empty.
type Doc struct{ Code, Text string }

// Markdown returns the Doc so that none of its text can act as markup, a link or an image.
func (d Doc) Markdown() string {
	var out strings.Builder
	if d.Code != "" {
		fence := "```"
		for strings.Contains(d.Code, fence) {
			fence += fence
		}
		out.WriteString(fence + "bicep\n" + d.Code + "\n" + fence + "\n")
	}
	lineEnd := ""
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(d.Text, "\r\n", "\n"), "\r", "\n")) {
		out.WriteString(lineEnd)
		for _, c := range strings.TrimSpace(line) {
			if strings.ContainsRune("\\`*_{}[]()<>#+-=.:!|~&$@", c) {
				out.WriteByte('\\')
			}
			out.WriteRune(c)
		}
		lineEnd = "  \n"
	}
	return strings.TrimSpace(out.String())
}

// String returns the Doc as plain text.
func (d Doc) String() string { return strings.TrimSpace(d.Code + "\n\n" + d.Text) }

func paragraphs(all ...string) string {
	var out string
	for _, text := range all {
		out = strings.TrimSpace(out + "\n\n" + text)
	}
	return out
}

// declaredName spells a type that somebody wrote.
func declaredName(t types.Type) string {
	switch {
	case t == nil || t == types.Error:
		return "any"
	case types.IsNullable(t) && len(types.Members(t)) == 2:
		return types.Name(types.NonNull(t)) + "?"
	}
	return types.Name(t)
}

// valueName spells the type of a value without giving the value away.
func valueName(t types.Type) string {
	if t == nil {
		return "any"
	}
	return declaredName(widened(t, 2))
}

func widened(t types.Type, depth int) types.Type {
	switch t := t.(type) {
	case *types.Union:
		members := make([]types.Type, len(t.Members))
		for i, member := range t.Members {
			members[i] = widened(member, depth)
		}
		return types.UnionOf(members...)
	case *types.Array, *types.Tuple:
		if item := types.ItemOf(t); depth > 0 && item != types.Never {
			return &types.Array{Item: widened(item, depth-1)}
		}
	case *types.Object:
		if t.Name != "" {
			return t
		}
	case *types.Tagged:
		if t.Name != "" {
			return t
		}
	case *types.Lambda:
		return types.Any
	}
	if primitive := types.Primitive(t); primitive != nil {
		return primitive
	}
	return t
}
