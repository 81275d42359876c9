package workspace

import (
	"github.com/bicepx/bicepx/internal/analysis/guards"
	"github.com/bicepx/bicepx/internal/analysis/lint"
	"github.com/bicepx/bicepx/internal/analysis/lower"
	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/analysis/validate"
	"github.com/bicepx/bicepx/internal/lang/model"
)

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
	file.Diagnostics = settled(file, append(file.Diagnostics, configProblems(file)...))
}
