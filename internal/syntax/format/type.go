package format

import "github.com/bicepx/bicepx/ast"

func (b *walker) typeExpr(node ast.Type) {
	if b.enters(node) {
		defer b.leave()
	}
	switch t := node.(type) {
	case *ast.TypeName:
		b.verbatim(t)
	case *ast.LiteralType:
		b.expr(t.Value)
	case *ast.ResourceType:
		b.word("resource")
		if t.Type != nil {
			b.expr(t.Type)
		}
	case *ast.GenericType:
		if t.X != nil {
			b.typeExpr(t.X)
			b.token(".")
		}
		b.name(t.Name)
		listOf(b, angles, t.Args, b.typeInPlace)
	case *ast.ObjectType:
		listOf(b, braces.keptBroken(true), t.Fields, b.field)
	case *ast.TupleType:
		listOf(b, squares, t.Items, func(item *ast.Field) {
			b.decorators(item.Decorators)
			b.typeInPlace(item.Type)
		})
	case *ast.UnionType:
		b.union(t, true)
	case *ast.ParenType:
		b.token("(")
		b.typeExpr(t.X)
		b.word(")")
	case *ast.TypeSelect:
		b.suffix(t.X, ".", t.Name.Name)
	case *ast.TypeValues:
		b.suffix(t.X, ".", "*")
	case *ast.TypeItems:
		b.suffix(t.X, "[", "*", "]")
	case *ast.ArrayType:
		b.suffix(t.Item, "[", "]")
	case *ast.NullableType:
		b.suffix(t.X, "?")
	case *ast.NonNullType:
		b.suffix(t.X, "!")
	case *ast.TypeIndex:
		b.typeExpr(t.X)
		b.token("[")
		b.expr(t.Key)
		b.word("]")
	default:
		b.lost = true
	}
}

func (b *walker) suffix(t ast.Type, tokens ...string) {
	b.typeExpr(t)
	for _, token := range tokens[:len(tokens)-1] {
		b.token(token)
	}
	b.word(tokens[len(tokens)-1])
}

func (b *walker) field(field *ast.Field) {
	b.decorators(field.Decorators)
	if field.Key == nil {
		b.token("*")
	} else {
		b.expr(field.Key)
	}
	b.leading(":")
	b.typeExpr(field.Type)
}

// typeInPlace lays out a type that cannot move to the next line: in a list, a leading | would join it to the item before,
// and a variable would be left without a type.
func (b *walker) typeInPlace(t ast.Type) {
	if b.enters(t) {
		defer b.leave()
	}
	if union, ok := t.(*ast.UnionType); ok {
		b.union(union, false)
	} else {
		b.typeExpr(t)
	}
}

// union puts each member of a broken union on a line that starts with |. No line of comments can come between them.
func (b *walker) union(t *ast.UnionType, leadingPipe bool) {
	b.indented(func() {
		for i, member := range t.Members {
			if comments, _ := b.restOfLine(); comments != "" {
				b.text(comments)
				b.breaks++
			}
			if i > 0 {
				b.line(" ")
				b.text("|")
				b.space()
			} else if leadingPipe {
				b.line("")
				b.pieces = append(b.pieces, piece{kind: ifBroken, text: "| ", width: 2})
			}
			if b.reach(); !b.free && b.pos < int(member.Span().Start) {
				b.pos++ // the source's own |
			}
			b.typeExpr(member)
		}
	})
}
