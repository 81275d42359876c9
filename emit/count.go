package emit

import (
	"errors"
	"strconv"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// largestCount keeps sums and products of counts small. It is far past every limit.
const largestCount = 1 << 20

// counter is what working out the lengths of loops needs. It gives up once they have taken too long.
type counter struct {
	steps     int
	evaluator *eval.Evaluator // on first use
	constants map[*value]ojson.Value
}

// number returns a count that is plain from the source, or -1.
func (b *builder) number(v *value) int {
	if v = b.resolved(v); v.IsCall("length") {
		return b.length(v.Items[0])
	}
	n, err := strconv.Atoi(v.Text)
	if v.Kind != armexpr.Int || err != nil {
		computed, isKnown := b.constant(v).(ojson.Int)
		if n = int(computed); !isKnown {
			return -1
		}
	}
	return min(max(n, -1), largestCount)
}

// length returns how many items an array has, if that is plain from the source, or -1. The items need not be.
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
				return min(outer*inner, largestCount)
			}
		}
	}
	if items, isKnown := b.constant(v).(ojson.Array); isKnown {
		return len(items)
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
	return min(total, largestCount)
}

// resolved looks through variables and their members.
func (b *builder) resolved(v *value) *value {
	if b.counter.steps++; b.counter.steps > spareSteps {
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

// isOpen reports whether a value plainly depends on the deployment, which spares most loops the evaluator.
func (b *builder) isOpen(v *value) bool {
	return v.Contains(func(part *value) bool {
		if behind := b.resolved(part); behind != part {
			return b.isOpen(behind)
		}
		return b.counter.steps > spareSteps || part.IsCall("parameters") || part.IsRead()
	})
}

// constant returns the value of an expression that depends on nothing but variables, or nil.
func (b *builder) constant(v *value) ojson.Value {
	if b.isOpen(v) {
		return nil
	}
	if b.counter.evaluator == nil {
		b.counter.evaluator, b.counter.constants = eval.NewEvaluator(b.constantVariable, spareSteps), map[*value]ojson.Value{}
	}
	result, _ := b.counter.evaluator.Evaluate(v, nil)
	return result
}

// constantVariable is an eval.Outside that answers for variables alone.
func (b *builder) constantVariable(function string, args []ojson.Value) (result ojson.Value, err error) {
	var held *value
	if function == "variables" {
		held = b.declared.Variable(ojson.StringAt(args[0]))
	}
	if held == nil {
		return nil, errors.ErrUnsupported
	}
	if result = b.counter.constants[held]; result == nil {
		written := held
		if held.Kind == armexpr.Loop {
			written = b.mapped(ojson.StringAt(args[0]), held)
		}
		result, err = b.counter.evaluator.Evaluate(written, nil)
		b.counter.constants[held] = result
	}
	return result, err
}
