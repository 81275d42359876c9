package emit

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// ARM's limits on one template.
const (
	maxResources = 800
	maxVariables = 512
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
		if isExisting(e.symbol) {
			continue
		}
		count := 1
		if loop := e.value.Get("copy"); loop != nil && e.symbol.Block.Loop != nil {
			count = max(0, b.number(loop.Get("count")))
		}
		if total += count; total > maxResources && b.at == nil {
			b.at = e.symbol
		}
	}
	if total > maxResources && b.enforces("max-resources") {
		b.refuse(messages.TooManyResources, strconv.Itoa(total))
	}
	b.at = nil
	// A file that neither deploys nor gives anything is there to be imported from.
	if b.variableCount > maxVariables && len(b.entries)+len(b.declared.outputs.Items) > 0 && b.enforces("max-variables") {
		b.refuse(messages.TooManyVariables, strconv.Itoa(b.variableCount))
	}
}

// enforces reports whether the linter's rule on a limit is an error, as it is unless the user says otherwise.
func (b *builder) enforces(rule string) bool {
	return b.written.Config.Analyzers.Core.Enabled && b.written.Config.Level(rule, diag.Error) == diag.Error
}

// number returns a count that is plain from the source, or -1.
func (b *builder) number(v *value) int {
	if v = b.resolved(v); v.Kind == armexpr.Int {
		if n, err := strconv.ParseInt(v.Text, 10, 16); err == nil && n >= 0 {
			return int(n)
		}
	}
	switch {
	case v.IsCall("length"):
		return b.length(v.Items[0])
	case v.IsCall("add") || v.IsCall("sub") || v.IsCall("mul"):
		if x, y := b.number(v.Items[0]), b.number(v.Items[1]); x >= 0 && y >= 0 {
			return min(map[string]int{"add": x + y, "sub": x - y, "mul": x * y}[v.Text], 1<<15)
		}
	}
	return -1
}

// length returns how many items an array has, if that is plain from the source, or -1.
func (b *builder) length(v *value) int {
	switch v = b.resolved(v); {
	case v.Kind == armexpr.Array:
		return len(v.Items)
	case v.Kind == armexpr.Object:
		return len(v.Items) / 2
	case v.Kind == armexpr.Loop || v.IsCall("map") || v.IsCall("sort") || v.IsCall("items") || v.IsCall("objectKeys"):
		return b.length(v.Items[0])
	case v.IsCall("range"):
		return b.number(v.Items[1])
	case v.IsCall("concat"):
		return b.totalLength(v.Items)
	case v.IsCall("flatten"):
		switch lists := b.resolved(v.Items[0]); {
		case lists.Kind == armexpr.Array:
			return b.totalLength(lists.Items)
		case lists.IsCall("map") && lists.Items[1].IsCall("lambda"):
			lambda := lists.Items[1].Items
			if outer, inner := b.length(lists), b.length(lambda[len(lambda)-1]); outer >= 0 && inner >= 0 {
				return min(outer*inner, 1<<15)
			}
		}
	}
	return -1
}

func (b *builder) totalLength(lists []*value) (total int) {
	for _, list := range lists {
		n := b.length(list)
		if n < 0 {
			return -1
		}
		total += n
	}
	return min(total, 1<<15)
}

// resolved looks through variables and their members. It gives up on a count that takes too long to work out.
func (b *builder) resolved(v *value) *value {
	if b.countingSteps++; b.countingSteps > spareSteps {
		return armexpr.NullValue
	}
	var behind *value
	if v.IsCall("variables") {
		behind = b.declared.Variable(v.Items[0].Text)
	} else if v.Kind == armexpr.Access && v.Items[1].Kind == armexpr.String {
		behind = b.resolved(v.Items[0]).Get(v.Items[1].Text)
	}
	if behind == nil {
		return v
	}
	return b.resolved(behind)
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
