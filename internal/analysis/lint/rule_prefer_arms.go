package lint

import (
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

const preferArms = "prefer-arms"

var _ = register(&rule{
	Message: messages.Rule(preferArms, diag.Info,
		`"{made}" and "{found}" are the new and the existing side of one resource, so each use has to choose between them.`,
		"Declare it once, with arms: {form}"),
	file: func(p *pass) {
		// Opposite conditions make a pair even where nothing reads both.
		made := map[[2]string]*model.Arm{}
		for _, mode := range [...]ast.Mode{ast.Deploy, ast.Existing} {
			for _, symbol := range p.Resources {
				arm := soleArm(symbol)
				if arm == nil || arm.Cond == nil || arm.Mode != mode || !symbol.IsAzure() {
					continue
				}
				kind := strings.ToLower(azureType(symbol))
				if mode == ast.Deploy {
					made[[2]string{kind, conditionShape(arm.Cond, true)}] = arm
				} else if twin := made[[2]string{kind, conditionShape(arm.Cond, false)}]; twin != nil {
					p.reportPair(twin, arm)
				}
			}
		}
		for _, module := range p.Modules {
			for _, use := range module.Uses {
				if choice := enclosing[*ast.Binary](p.linter, use); choice != nil && choice.Op == ast.Coalesce {
					p.reportModule(p.armRead(choice.X), p.armRead(choice.Y))
					p.reportModule(p.armRead(choice.Y), p.armRead(choice.X))
				}
			}
		}
	},
	choice: func(p *pass, choice *ast.Ternary) {
		made, found, holds := p.armRead(choice.Then), p.armRead(choice.Else), true
		if made == nil || found == nil {
			return
		}
		if isExisting(made) {
			made, found, holds = found, made, false
		}
		if made.Mode != ast.Deploy || made.Cond == nil || !isExisting(found) || !found.Owner.IsAzure() {
			return
		}
		if made.Owner.Kind == model.Module {
			p.reportModule(made, found)
		} else if isOfType(made, azureType(found.Owner)) && conditionShape(made.Cond, true) == conditionShape(choice.Cond, holds) {
			p.reportPair(made, found)
		}
	},
})

// soleArm returns the body of a plain resource or module at the top level, or nil.
func soleArm(symbol *model.Symbol) *model.Arm {
	if symbol == nil || symbol.Block == nil {
		return nil
	}
	if block := symbol.Block; len(block.Arms) == 1 && block.Loop == nil && block.Container == nil && block.Arms[0].Body != nil && !block.Arms[0].NamesModule() {
		return block.Arms[0]
	}
	return nil
}

// armRead returns the plain declaration that a chain of accesses and calls starts at, or nil.
func (l *linter) armRead(x ast.Expr) *model.Arm {
	if base := model.BaseOf(ast.Unwrap(x)); base != nil {
		return l.armRead(base)
	}
	return soleArm(l.SymbolOf(ast.Unwrap(x)))
}

// conditionShape is equal for two conditions that are plainly the same, each taken as it is or negated.
func conditionShape(condition ast.Expr, holds bool) string {
	switch x := ast.Unwrap(condition).(type) {
	case *ast.Unary:
		if x.Op == ast.Not {
			return conditionShape(x.X, !holds)
		}
	case *ast.Binary:
		if x.Op == ast.Equal || x.Op == ast.NotEqual {
			return strconv.FormatBool(holds == (x.Op == ast.Equal)) + shape(x.X) + "==" + shape(x.Y)
		}
	}
	return strconv.FormatBool(holds) + shape(ast.Unwrap(condition))
}

// reportModule reports a module and an existing resource, either of which may be nil, if their conditions are opposite.
func (p *pass) reportModule(made, found *model.Arm) {
	if made != nil && found != nil && made.CallsModule() && isExisting(found) && found.Owner.IsAzure() &&
		made.Cond != nil && found.Cond != nil && conditionShape(made.Cond, true) == conditionShape(found.Cond, false) {
		p.reportPair(made, found)
	}
}

func (p *pass) reportPair(made, found *model.Arm) {
	if p.Config.Level(plainBicep, config.Off) != config.Off || !isFirst(p, found) {
		return
	}
	condition := strings.Join(strings.Fields(p.source(made.Cond)), " ")
	form := "resource " + made.Owner.Name + " '...' = if " + condition + " { ... } else existing { ... }"
	if made.Owner.Kind == model.Module {
		form = "resource " + made.Owner.Name + " '...' = if " + condition + " module '...' { ... } else existing { ... }"
	}
	p.report(found.Owner.At, made.Owner.Name, found.Owner.Name, form)
	// It is never safe: the file leaves what Microsoft's compiler builds, and a read of the side that is not live stops failing.
	if edits := p.mergePair(made, found); edits != nil {
		last := &p.findings[len(p.findings)-1]
		*last = last.WithFix(diag.Fix{Title: "Declare it once, with arms", Edits: edits})
	}
}
