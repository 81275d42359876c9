package emit

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// renderer writes values as JSON, leaving a hole for each nested template.
type renderer struct {
	out     ojson.Writer
	printer armexpr.Printer
	holes   []hole
}

// json writes a value in a place where ARM takes JSON.
func (b *builder) json(v *value) {
	if int64(len(b.out.Bytes()))+int64(v.Size) > maxTemplateSize {
		b.refuseAsTooLarge()
	}
	switch v.Kind {
	case armexpr.Null, armexpr.Bool, armexpr.Int:
		b.out.Literal(v.Text)
	case armexpr.String:
		if v.Verbatim {
			b.out.String(v.Text)
		} else {
			b.out.String(armexpr.Escape(v.Text))
		}
	case armexpr.Array:
		b.out.BeginArray()
		for _, item := range v.Items {
			b.json(item)
		}
		b.out.EndArray()
	case armexpr.Object:
		b.jsonObject(v.Items)
	case armexpr.Template:
		b.out.Literal(holeText)
		b.holes = append(b.holes, hole{end: len(b.out.Bytes()), depth: b.out.Depth(), module: v.Text, nested: b.nested[v.Text]})
	default:
		b.out.StringBytes(b.bracketed(v))
	}
}

func (b *builder) jsonObject(items []*value) {
	b.out.BeginObject()
	if slices.ContainsFunc(items, func(v *value) bool { return v.Kind == armexpr.Loop }) {
		items = b.gatherLoops(items)
	}
	for i := 0; i < len(items); i += 2 {
		b.out.Key(b.keyText(items[i]))
		b.json(items[i+1])
	}
	b.out.EndObject()
}

// gatherLoops moves the members that are loops into one copy array at the front.
func (b *builder) gatherLoops(items []*value) []*value {
	copies := b.Array(0)
	gathered := b.pair("copy", copies)
	for member := range slices.Chunk(items, 2) {
		key, v := member[0], member[1]
		if v.Kind == armexpr.Loop {
			v = b.settleLoop(key.Text, v)
		}
		if v.Kind == armexpr.Loop {
			b.Push(copies, b.copyLoop(key.Text, v))
		} else {
			b.Push(gathered, key, v)
		}
	}
	if len(copies.Items) == 0 {
		return gathered.Items[2:]
	}
	return gathered.Items
}

// asExpression returns a value that is written as a string even where JSON could say it.
func (b *builder) asExpression(v *value) *value {
	if v.Kind == armexpr.String {
		return v
	}
	return b.Node(armexpr.Bracketed, "", v)
}

func (b *builder) keyText(key *value) string {
	switch {
	case key.Verbatim:
		return key.Text
	case key.Kind != armexpr.String:
		return string(b.bracketed(key))
	case len(key.Text) == len("copy") && strings.EqualFold(key.Text, "copy"):
		// ARM would take the plain key for a loop.
		return "[string('" + key.Text + "')]"
	}
	return armexpr.Escape(key.Text)
}

// bracketed spells a value as a whole ARM expression. The result is valid until the next call.
func (b *builder) bracketed(v *value) []byte {
	p := &b.printer
	p.Text, p.Limit = append(p.Text[:0], '['), maxTemplateSize
	switch p.Print(v); {
	case p.Refused == nil:
	case p.Refused.Kind == armexpr.Secret:
		b.refuse(messages.NoARMForm, "a secret from getSecret() outside a module's parameter")
	case p.Refused.Kind == armexpr.Loop:
		b.refuse(messages.NoARMForm, "a loop inside an expression")
	default:
		b.refuseAsTooLarge()
	}
	p.Text = append(p.Text, ']')
	b.noteLength(v, p.Text)
	return p.Text
}
