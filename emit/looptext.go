package emit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/looptext"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	loader "github.com/bicepx/bicepx/internal/workspace"
)

// What looptext finds in the arguments and outputs of modules, and the warning on what it leaves in doubt.

// withSafeKeys is for the arguments of a module. Where ARM has evaluated a key there, it takes text in brackets in that
// member for code, unless the whole object is one expression.
func (b *builder) withSafeKeys(v *value) *value {
	if v.Kind != armexpr.Object && v.Kind != armexpr.Array || b.text.ShapeOf(v) == nil {
		return v
	}
	for i := 0; i < len(v.Items) && v.Kind == armexpr.Object; i += 2 {
		if key := v.Items[i]; (key.Kind != armexpr.String || isEscaped(key)) && cmp.Or(b.text.ShapeOf(key), b.text.ShapeOf(v.Items[i+1])) != nil {
			return b.asExpression(b.withLoopsMapped(v))
		}
	}
	return b.Map(v, b.withSafeKeys)
}

func (b *builder) withLoopsMapped(v *value) *value {
	if v.Kind != armexpr.Object && v.Kind != armexpr.Array {
		return v
	}
	v = b.Map(v, b.withLoopsMapped)
	for i, item := range v.Items {
		if item.Kind == armexpr.Loop {
			v.Items[i] = b.mapped(v.Items[i-1].Text, item)
		}
	}
	return v
}

// mendModules gives each module that is passed text in brackets a template of its own, if a loop there would run it.
func (b *builder) mendModules() {
	entries := b.entries[len(b.entries)-len(b.host.file.Modules):]
	modules := make([]looptext.Module, len(entries))
	var outputs *looptext.Shape
	for i, e := range entries {
		nested := b.nested[e.symbol.Name]
		modules[i] = looptext.Module{Arguments: e.value.Get("properties").Get("parameters"), Template: nested.parse}
		outputs = looptext.Join(outputs, nested.outputs)
	}
	b.text.MendModules(modules, outputs)
	for i, module := range modules {
		if module.IsGivenText() {
			b.set(entries[i].value.Get("properties"), "parameters", b.withSafeKeys(module.Arguments))
		}
		if b.at = entries[i].symbol; module.TooLong > 0 {
			b.refuse(messages.ExpressionTooLong, strconv.Itoa(module.TooLong))
		}
		if module.Doubled != "" {
			b.warnOfDoubled(module.Doubled, b.at)
		}
		if module.JSON != nil {
			b.nested[b.at.Name] = newTemplate(ojson.MarshalIndent(module.JSON))
		}
	}
}

// outputsShape says where the outputs of the template have text in brackets, for its callers.
func (b *builder) outputsShape() *looptext.Shape {
	// Variables mostly follow those that they use, so taking them in order keeps a long chain from growing the stack.
	for variable := range slices.Chunk(b.declared.variables.Items, 2) {
		b.text.ShapeOf(b.Call("variables", variable[0]))
	}
	outputs, loops := b.Object(len(b.declared.outputs.Items)/2), b.declared.outputLoops
	for output := range slices.Chunk(b.declared.outputs.Items, 2) {
		v := output[1].Get("value")
		if len(loops) > 0 && loops[0].schema == output[1] {
			v, loops = loops[0].loop, loops[1:]
		}
		b.Push(outputs, output[0], b.pair("value", v))
	}
	return b.text.ShapeOf(outputs)
}

// parse returns the whole template as JSON.
func (t *template) parse() ojson.Object {
	var text strings.Builder
	_, _ = t.WriteTo(&text)
	data, _ := ojson.Parse(text.String())
	return ojson.ObjectAt(data)
}

// warnOfDoubled warns of a text, which a declaration puts in a loop.
func (b *builder) warnOfDoubled(text string, owner *model.Symbol) {
	file, span := cmp.Or(b.written.Lowered, b.written).Place(spanOf(owner))
	b.warn(doubledWarning(file, text, span))
}

// doubledWarning returns the warning at the first string of a file that is that text, or else at a span.
func doubledWarning(file *model.File, text string, at ast.Span) []diag.Diagnostic {
	warning, found := messages.DoubledBracket.At(at), false
	for _, decl := range file.Tree.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			if s, isString := n.(*ast.String); isString && !found && s.Head == text && len(s.Holes) == 0 {
				warning, found = messages.DoubledBracket.At(s.Span()), true
				if offset := strings.Index(file.Tree.Text(s.Span()), "[["); offset >= 0 {
					bracket := s.Span().Start + int32(offset)
					warning = messages.Offer(warning, "Remove a bracket", ast.Span{Start: bracket, End: bracket + 1}, "")
				}
			}
			return !found
		})
	}
	return loader.Settled(file, []diag.Diagnostic{warning})
}
