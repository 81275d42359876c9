package workspace

import (
	"github.com/bicepx/bicepx/internal/analysis/guards"
	"github.com/bicepx/bicepx/internal/analysis/lint"
	"github.com/bicepx/bicepx/internal/analysis/lower"
	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/analysis/validate"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

func (l *loader) checkUnit(u *unit) {
	if u.kind == model.TemplateFile || u.kind == model.TemplateSpecFile {
		l.checkTemplate(u)
		return
	}
	u.attachTargets()
	l.attachExtensions(u.file, u.extensions)
	u.file = l.checkOrReuse(u, u.file, func(h host.Host) bool {
		l.runPhases(u.file, Env{h, l.azure, &l.bodies})
		return true
	})
	u.hasErrors = messages.HasError(u.file.Diagnostics)
}

// runPhases takes a parsed file, whose Targets are checked, to its frozen result.
func (l *loader) runPhases(file *model.File, env Env) {
	analyze := func(file *model.File) { // the phases that emitting depends on
		l.Check(file, env)
		validate.File(file)
	}
	analyze(file)
	if file.Kind == model.ParamsFile {
		params.Evaluate(file)
	} else {
		guards.File(file)
		lower.File(file, analyze)
	}
	params.WithholdSecrets(file)
	lint.File(file, env.Azure, env.Host.Now)
	file.Diagnostics = Settled(file, append(file.Diagnostics, configProblems(file)...))
}
