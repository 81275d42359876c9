package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// renderer writes values as JSON, leaving a hole for each nested template.
type renderer struct {
	out     ojson.Writer
	scratch []byte // the expression being spelled
	depth   int
	holes   []hole
}

// json writes a value in a place where ARM takes JSON.
func (b *builder) json(v *value) {
	if int64(b.out.Len())+int64(v.size) > maxTemplateSize {
		b.refuseAsTooLarge()
	}
	switch v.kind {
	case nullKind:
		b.out.Null()
	case boolKind:
		b.out.Bool(v.text == "true")
	case intKind:
		b.out.Value(ojson.Number(v.text))
	case stringKind, verbatimKind:
		b.out.String(armexpr.Escape(v.text))
	case arrayKind:
		b.out.BeginArray()
		b.depth++
		for _, item := range v.items {
			b.json(item)
		}
		b.depth--
		b.out.EndArray()
	case objectKind:
		b.jsonObject(v.items)
	case nestedKind:
		b.out.Null()
		b.holes = append(b.holes, hole{end: b.out.Len(), depth: b.depth, module: v.text, nested: v.nested})
	default:
		b.out.StringBytes(b.bracketed(v))
	}
}

func (b *builder) jsonObject(items []*value) {
	b.out.BeginObject()
	b.depth++
	if slices.ContainsFunc(items, func(v *value) bool { return v.kind == loopKind }) {
		items = b.gatherLoops(items)
	}
	for i := 0; i < len(items); i += 2 {
		b.out.Key(b.keyText(items[i]))
		b.json(items[i+1])
	}
	b.depth--
	b.out.EndObject()
}

// gatherLoops moves the members that are loops into one copy array at the front.
func (b *builder) gatherLoops(items []*value) []*value {
	copies := b.array()
	gathered := b.pair("copy", copies)
	for member := range slices.Chunk(items, 2) {
		if key, v := member[0], member[1]; v.kind == loopKind {
			b.push(copies, b.copyLoop(key.text, v))
		} else {
			b.push(gathered, key, v)
		}
	}
	return gathered.items
}

// copyLoop returns ARM's form of a loop. That of an output has no name.
func (b *builder) copyLoop(name string, loop *value) *value {
	entry := b.object(3)
	if name != "" {
		b.add(entry, "name", b.str(name))
	}
	b.add(entry, "count", b.call("length", loop.items[0]))
	return b.add(entry, "input", b.asInput(loop.items[1]))
}

// asInput returns the body of a loop as an object or a string, since ARM takes nothing else.
func (b *builder) asInput(body *value) *value {
	if body.kind == objectKind || body.kind == stringKind && !body.computed {
		return body
	}
	return b.asExpression(b.asCall(body))
}

// asExpression returns a value that is written as a string even where JSON could say it.
func (b *builder) asExpression(v *value) *value {
	if v.isLiteral() {
		return v
	}
	return b.node(expressionKind, "", v)
}

func (b *builder) keyText(key *value) string {
	switch {
	case key.kind == verbatimKind:
		return key.text
	case key.kind != stringKind:
		return string(b.bracketed(key))
	case len(key.text) == len("copy") && strings.EqualFold(key.text, "copy"):
		// ARM would take the plain key for a loop.
		return "[string('" + key.text + "')]"
	}
	return armexpr.Escape(key.text)
}

// bracketed spells a value as a whole ARM expression. The result is valid until the next call.
func (b *builder) bracketed(v *value) []byte {
	if v.size > maxTemplateSize {
		b.refuseAsTooLarge()
	}
	b.scratch = append(b.spell(append(b.scratch[:0], '['), v), ']')
	return b.scratch
}

func (b *builder) spell(text []byte, v *value) []byte {
	switch v.kind {
	case nullKind:
		return append(text, "null()"...)
	case boolKind:
		return append(append(text, v.text...), "()"...)
	case intKind:
		if fitsInt32(v.text) {
			return append(text, v.text...)
		}
		return append(append(append(text, "json('"...), v.text...), "')"...)
	case stringKind, verbatimKind:
		return appendQuoted(text, v.text)
	case arrayKind:
		return b.spellCall(text, "createArray", v.items)
	case objectKind:
		return b.spellCall(text, "createObject", v.items)
	case callKind:
		return b.spellCall(text, v.text, v.items)
	case expressionKind:
		return b.spell(text, v.items[0])
	case accessKind:
		text = b.spell(text, v.items[0])
		if key := v.items[1]; key.kind == stringKind && armexpr.IsIdentifier(key.text) {
			return append(append(text, '.'), key.text...)
		}
		return append(b.spell(append(text, '['), v.items[1]), ']')
	case secretKind:
		b.refuse(messages.NoARMForm, "a secret from getSecret() outside a module's parameter")
	default:
		b.refuse(messages.NoARMForm, "a loop inside an expression")
	}
	return nil
}

func (b *builder) spellCall(text []byte, name string, args []*value) []byte {
	if len(text) > maxTemplateSize {
		b.refuseAsTooLarge()
	}
	text = append(append(text, name...), '(')
	for i, arg := range args {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = b.spell(text, arg)
	}
	return append(text, ')')
}

func appendQuoted(text []byte, s string) []byte {
	text = append(text, '\'')
	for {
		quote := strings.IndexByte(s, '\'')
		if quote < 0 {
			return append(append(text, s...), '\'')
		}
		text = append(append(text, s[:quote+1]...), '\'')
		s = s[quote+1:]
	}
}

// fitsInt32 reports whether ARM's expression parser can read a number.
func fitsInt32(digits string) bool {
	if len(digits) < 10 {
		return true
	}
	_, err := strconv.ParseInt(digits, 10, 32)
	return err == nil
}
