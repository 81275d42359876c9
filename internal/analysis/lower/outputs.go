package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// readModule returns a use of a module as it applies to one arm. Where arms call different modules, this one may lack
// the output, or its type may lack what is read from it.
func (l *lowerer) readModule(u *use, arm *model.Arm, instance ast.Expr) ast.Expr {
	output := l.accessAfter(u.Accessor, u)
	if u.Property != "outputs" || output == nil {
		return l.graft(u.top, u.Instance, instance)
	}
	names, fixed := l.file.KeysOf(output)
	has := slices.ContainsFunc(arm.Target.Outputs, func(own model.Output) bool { return slices.Contains(names, own.Name) })
	outputs := l.graft(u.Accessor, u.Instance, instance)
	if u.Safe && u.Index != nil && has {
		// The arm is live here, and Microsoft's compiler would test the condition of the wrong item.
		outputs = builder.Select(&ast.NonNull{X: instance}, "outputs")
	}
	next := l.accessAfter(output, u)
	switch differs := slices.ContainsFunc(arm.Owner.Block.Arms, func(other *model.Arm) bool { return other.Target != arm.Target }); {
	case differs && fixed && !has:
		return &ast.Null{}
	case !differs || next == nil:
		return l.graft(u.top, u.Accessor, outputs)
	}
	// any() ends the chain, so a safe step before it has to be carried on.
	step := l.graft(next, output, builder.Sys("any", l.graft(output, u.Accessor, outputs)))
	if model.IsSafe(output) {
		switch plain := step.(type) {
		case *ast.Select:
			step = &ast.Select{X: plain.X, Name: plain.Name, Safe: true}
		case *ast.Index:
			step = &ast.Index{X: plain.X, Key: plain.Key, FromEnd: plain.FromEnd, Safe: true}
		}
	}
	return l.graft(u.top, next, step)
}

// accessAfter returns the access in the chain of a use that is applied to one of its links, or nil.
func (l *lowerer) accessAfter(link ast.Expr, u *use) ast.Expr {
	if link == nil {
		return nil
	}
	link = l.file.Wrapped(link)
	if next := l.file.Parent(link); model.BaseOf(next) == link && u.top.Span().Contains(next.Span()) {
		return next.(ast.Expr)
	}
	return nil
}
