package emit

import (
	"cmp"
	"strconv"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// longestMappedBody keeps a loop that becomes one expression well within ARM's limit.
const longestMappedBody = armexpr.MaxLength / 4

// settleLoop returns a loop, or another form of it if ARM would change its text or refuse its length. That of an output
// has no name.
func (b *builder) settleLoop(name string, loop *value) *value {
	if loop.Computed {
		return loop
	}
	input, count := b.asInput(loop.Items[1]), b.length(loop.Items[0])
	verdict := b.text.Judge(input)
	if verdict.Doubled != "" {
		b.warnOfDoubled(verdict.Doubled, cmp.Or(b.at, b.ownerOf(loop)))
	}
	if (verdict.Harms || count > maxCopies) && input.Size <= longestMappedBody {
		if call := b.mapped(name, loop); call != loop {
			return call
		}
	}
	if count > maxCopies && b.enforces("max-resources") {
		b.at = cmp.Or(b.at, b.ownerOf(loop))
		b.refuse(messages.TooManyCopies, strconv.Itoa(count))
	}
	if input = b.text.Mend(&b.Builder, input, verdict); input != nil {
		loop = b.Node(armexpr.Loop, "", loop.Items[0], input)
		loop.Computed = true
	}
	return loop
}

// mapped returns a loop as a call of map, unless its index says which resource to read. A lambda's variable cannot.
func (b *builder) mapped(name string, loop *value) *value {
	isIndex := func(v *value) bool {
		return v.IsCall("copyIndex") && (len(v.Items) == 0 && name == "" || len(v.Items) == 1 && v.Items[0].Text == name)
	}
	if loop.Items[1].Contains(func(v *value) bool { return v.IsRead() && v.Contains(isIndex) }) {
		return loop
	}
	index := b.Str("$index")
	body := b.Substitute(loop.Items[1], func(v *value) *value {
		if isIndex(v) {
			return b.Call("lambdaVariables", index)
		}
		return nil
	})
	return b.Call("map", loop.Items[0], b.Call("lambda", b.Str("$item"), index, body))
}

// copyLoop returns ARM's form of a loop. That of an output has no name.
func (b *builder) copyLoop(name string, loop *value) *value {
	entry := b.Object(3)
	if name != "" {
		b.add(entry, "name", b.Str(name))
	}
	b.add(entry, "count", b.Call("length", loop.Items[0]))
	return b.add(entry, "input", b.asInput(loop.Items[1]))
}

// asInput returns the body of a loop as an object or a string, since ARM takes nothing else. It takes an empty
// string for a missing input.
func (b *builder) asInput(body *value) *value {
	if body.Kind == armexpr.Object || body.Kind == armexpr.String && !body.Computed && body.Text != "" {
		return body
	}
	return b.asExpression(b.AsCall(body))
}
