package emit

import (
	"cmp"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Trace implements model.Tracer. Only a finding needs one, so a build keeps none.
func (*template) Trace(file *model.File) *model.Trace {
	trace := &model.Trace{Sources: map[*value]model.Source{}, IDs: map[*value]*model.Symbol{}}
	b := &builder{workspace: new(workspace), written: file, tracing: trace}
	trace.Template = b.translate(cmp.Or(file.Lowered, file))
	for owner, id := range b.ids {
		trace.IDs[id] = owner.symbol
	}
	return trace
}

// noteSource keeps the first expression that gives a value. Those after it only pass it on.
func (u *unit) noteSource(v *value, x ast.Expr) {
	if _, noted := u.tracing.Sources[v]; !noted && v != nil {
		u.tracing.Sources[v] = model.Source{File: u.file, Node: ast.Unwrap(x)}
	}
}
