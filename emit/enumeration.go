package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// literals returns every value of a literal type or a union of them.
func (u *unit) literals(t ast.Type) ojson.Array {
	var values ojson.Array
	for _, member := range types.Members(u.file.TypeOf(t)) {
		if _, isBool := member.(*types.Bool); isBool {
			values = append(values, ojson.Bool(false), ojson.Bool(true))
		} else if literal, isLiteral := types.ValueOf(member); isLiteral {
			values = append(values, literal)
		} else {
			u.refuseNode(t, messages.NoARMForm, "a union whose members are not all literals")
		}
	}
	return sortLiterals(values)
}

// literalItems returns the values of an item type that is written as literals, or nil.
func (u *unit) literalItems(item ast.Type) ojson.Array {
	switch item := item.(type) {
	case *ast.ParenType:
		return u.literalItems(item.X)
	case *ast.LiteralType, *ast.UnionType:
		if _, isTagged := u.file.TypeOf(item).(*types.Tagged); !isTagged {
			return u.literals(item)
		}
	case *ast.ObjectType, *ast.TupleType:
		if literal, isLiteral := types.ValueOf(u.file.TypeOf(item)); isLiteral {
			return sortLiterals(ojson.Array{literal})
		}
	}
	return nil
}

// enumeration returns the schema that allows some values, which are all of one type or null.
func (a *arena) enumeration(values ojson.Array) *value {
	others := slices.DeleteFunc(slices.Clone(values), ojson.IsNull)
	if len(others) == 0 {
		return a.add(a.typed(""), "allowedValues", a.Constant(values))
	}
	schema := a.add(a.typed(armType(types.OfValue(others[0]))), "allowedValues", a.Constant(others))
	if len(others) < len(values) {
		a.withNullable(schema, true)
	}
	return schema
}

// sortLiterals orders values by how Bicep spells them, and the keys within them too.
func sortLiterals(values ojson.Array) ojson.Array {
	type spelled struct {
		value ojson.Value
		text  string
	}
	all := make([]spelled, len(values))
	for i, v := range values {
		all[i].value, all[i].text = spellLiteral(v)
	}
	slices.SortFunc(all, func(a, b spelled) int { return strings.Compare(a.text, b.text) })
	sorted := make(ojson.Array, 0, len(all))
	for i, v := range all {
		if i == 0 || v.text != all[i-1].text {
			sorted = append(sorted, v.value)
		}
	}
	return sorted
}

func spellLiteral(v ojson.Value) (sorted ojson.Value, text string) {
	var parts []string
	switch v := v.(type) {
	case ojson.String:
		return v, spelling.Quote(string(v))
	case ojson.Int:
		return v, strconv.FormatInt(int64(v), 10)
	case ojson.Array:
		items := make(ojson.Array, len(v))
		for i, item := range v {
			items[i], text = spellLiteral(item)
			parts = append(parts, text)
		}
		return items, "[" + strings.Join(parts, ", ") + "]"
	case ojson.Object:
		members := v.Sorted()
		for i, member := range members {
			members[i].Value, text = spellLiteral(member.Value)
			parts = append(parts, types.QuoteKey(member.Key)+": "+text)
		}
		return members, "{ " + strings.Join(parts, ", ") + " }"
	}
	return v, ojson.Marshal(v)
}
