package workspace

import (
	"github.com/bicepx/bicepx/internal/analysis/lint"
	"github.com/bicepx/bicepx/internal/analysis/lower"
	"github.com/bicepx/bicepx/internal/analysis/params"
	"github.com/bicepx/bicepx/internal/analysis/validate"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// phases is the work on one file.
type phases struct {
	check func(*model.File, Env)
	env   Env
}

// run takes a parsed file, whose Targets are checked, to its frozen result.
func (p phases) run(file *model.File) {
	p.analyze(file)
	if file.Kind == model.ParamsFile {
		params.Evaluate(file)
	} else {
		lower.File(file, p.analyze)
	}
	lint.File(file, p.env.Azure, p.env.Host.Now)
	file.Diagnostics = settled(file, append(file.Diagnostics, configProblems(file)...))
}

// analyze runs the phases that emitting depends on.
func (p phases) analyze(file *model.File) {
	p.check(file, p.env)
	validate.File(file)
}
