package emit

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// ARM's limits on one template.
const (
	maxResources = 800
	maxVariables = 512
	maxCopies    = 800 // in any one loop
)

// noteLength remembers the first expression that is too long. Whether the template is too large as a whole comes first.
func (b *builder) noteLength(v *value, bracketed []byte) {
	if len(bracketed) > armexpr.MaxLength && b.tooLong == nil && types.TextLength(string(bracketed))-2 > armexpr.MaxLength {
		b.tooLong = v
	}
}

// checkLimits refuses a rendered template that ARM would refuse.
func (b *builder) checkLimits() {
	if b.tooLong != nil {
		b.at = b.ownerOf(b.tooLong)
		b.refuse(messages.ExpressionTooLong, strconv.FormatInt(types.TextLength(string(b.bracketed(b.tooLong)))-2, 10))
	}
	total := 0
	for _, e := range b.entries {
		count := 1
		if loop := e.value.Get("copy"); loop != nil && e.symbol.Block.Loop != nil {
			count = max(0, b.number(loop.Get("count")))
		}
		if !e.symbol.StartsExisting() {
			total += count
		} else if count > maxCopies && b.enforces("max-resources") {
			b.at = e.symbol
			b.refuse(messages.TooManyCopies, strconv.Itoa(count))
		}
		if total > maxResources && b.at == nil {
			b.at = e.symbol
		}
	}
	if total > maxResources && b.enforces("max-resources") {
		b.refuse(messages.TooManyResources, strconv.Itoa(total))
	}
	b.at = nil
	// A file that only exports is there to be imported from.
	isLibrary := len(b.written.Exports) > 0 && len(b.entries)+len(b.declared.outputs.Items) == 0
	if b.variableCount > maxVariables && !isLibrary && b.enforces("max-variables") {
		b.refuse(messages.TooManyVariables, strconv.Itoa(b.variableCount))
	}
}

// enforces reports whether a limit holds. It does so with the linter or without, unless its own rule is set to off.
func (b *builder) enforces(rule string) bool {
	return b.written.Config.Level(rule, diag.Error) != config.Off
}

// ownerOf returns the declaration that holds a value, or nil.
func (b *builder) ownerOf(part *value) *model.Symbol {
	// Rendering wraps some values.
	holds := func(v *value) bool {
		return v.Contains(func(v *value) bool { return v == part || len(part.Items) == 1 && v == part.Items[0] })
	}
	if at := slices.IndexFunc(b.entries, func(e entry) bool { return holds(e.value) }); at >= 0 {
		return b.entries[at].symbol
	}
	sections := map[model.SymbolKind]*value{
		model.Param: b.declared.parameters, model.Variable: b.declared.variables, model.OutputValue: b.declared.outputs,
		model.Function: b.declared.namespaces["__bicep"],
	}
	for _, symbol := range b.host.file.Symbols {
		if holds(cmp.Or(sections[symbol.Kind].Get(symbol.Name), armexpr.NullValue)) {
			return symbol
		}
	}
	return nil
}
