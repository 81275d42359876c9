package types

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// maxNameLength keeps a message readable, and ends the name of a type that recurs.
const maxNameLength = 240

// Name returns a type as Bicep would spell it, cut short if it is long.
func Name(t Type) string {
	var n namer
	n.write(t)
	if n.full() {
		return strings.ToValidUTF8(n.String()[:maxNameLength], "") + "..."
	}
	return n.String()
}

type namer struct{ strings.Builder }

func (n *namer) full() bool { return n.Len() > maxNameLength }

func (n *namer) write(t Type) {
	if n.full() {
		return
	}
	switch t := t.(type) {
	case *Array:
		n.array(t)
	case *Tuple:
		n.list("[", ", ", "]", len(t.Items), func(i int) { n.write(t.Items[i].Resolve()) })
	case *Union:
		n.list("", " | ", "", len(t.Members), func(i int) { n.write(t.Members[i]) })
	case *Object:
		n.object(t)
	case *Tagged:
		n.WriteString(t.Name)
		if t.Name == "" {
			n.list("", " | ", "", len(t.Variants), func(i int) { n.write(t.Variants[i].Body.Resolve()) })
		}
	case *Lambda:
		n.list("(", ", ", ") => ", len(t.Params), func(i int) { n.write(t.Params[i]) })
		n.write(t.Result)
	case *Special:
		n.WriteString(t.name)
	case *String:
		n.WriteString("string")
	case *Int:
		n.WriteString("int")
	case *Bool:
		n.WriteString("bool")
	case *StringLiteral:
		n.WriteString(spelling.Quote(t.Value[:min(len(t.Value), maxNameLength)]))
	case *IntLiteral:
		n.WriteString(strconv.FormatInt(t.Value, 10))
	case *BoolLiteral:
		n.WriteString(strconv.FormatBool(t.Value))
	case *ScopeRef:
		n.WriteString(strings.ReplaceAll(t.Level.String(), ", ", " | "))
	case *Resource:
		n.WriteString(t.Name.String())
	case *Parent:
		n.WriteString(t.Child.Type[:max(0, strings.LastIndexByte(t.Child.Type, '/'))])
	case *Module:
		n.WriteString("module")
	}
}

func (n *namer) list(open, separator, closing string, count int, item func(int)) {
	n.WriteString(open)
	for i := 0; i < count && !n.full(); i++ {
		if i > 0 {
			n.WriteString(separator)
		}
		item(i)
	}
	n.WriteString(closing)
}

func (n *namer) array(t *Array) {
	item, depth := t.Item.Resolve(), 1
	for inner, ok := item.(*Array); ok && inner.Item != Any && depth < maxNameLength; inner, ok = item.(*Array) {
		item, depth = inner.Item.Resolve(), depth+1
	}
	switch item.(type) {
	case *Union, *Array:
		n.list("(", "", ")", 1, func(int) { n.write(item) })
	default:
		if item == Any && depth == 1 {
			n.WriteString("array")
			return
		}
		n.write(item)
	}
	n.WriteString(strings.Repeat("[]", depth))
}

func (n *namer) object(t *Object) {
	switch {
	case t.Name != "":
		n.WriteString(t.Name)
	case len(t.Properties) == 0 && (t.Rest == nil || t.Rest.Type == Any):
		n.WriteString("object")
	default:
		shown := t.Properties
		if t.Rest != nil && !t.Rest.Flags.Has(Fallback) {
			shown = append(slices.Clip(shown), Property{Name: "*", Type: t.Rest.Type})
		}
		n.list("{ ", ", ", " }", len(shown), func(i int) {
			n.WriteString(shown[i].Name + ": ")
			n.write(shown[i].Type.Resolve())
		})
	}
}
