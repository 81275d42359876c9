package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

const (
	armLimit     = 4 << 20
	nearARMLimit = armLimit * 4 / 5
	namedModules = 3
)

// weightWarning returns the warning for a template that nears ARM's limit, or nil.
func weightWarning(file *model.File, t *template) *diag.Diagnostic {
	if t.size < nearARMLimit || t.compactSize() < nearARMLimit {
		return nil
	}
	message := messages.TemplateNearsLimit
	if t.compactSize() > armLimit {
		message = messages.TemplatePassesLimit
	}
	level := file.Config.Level(message.Code, message.Severity)
	if level == config.Off {
		return nil
	}
	holes := t.byWeight()
	heaviest := "It has no modules"
	if len(holes) > 0 {
		var names []string
		for _, h := range holes[:min(len(holes), namedModules)] {
			names = append(names, fmt.Sprintf("%s (%s)", h.module, megabytes(h.nested.compactSize())))
		}
		heaviest = "Its heaviest modules: " + strings.Join(names, ", ")
	}
	plain := cmp.Or(file.Lowered, file)
	warning := located(plain, spanOf(t.heaviestModule(plain)), message, megabytes(t.compactSize()), heaviest)
	warning.Severity = level
	return warning
}

// byWeight returns the holes, the heaviest first.
func (t *template) byWeight() []hole {
	return slices.SortedStableFunc(slices.Values(t.holes), func(a, b hole) int {
		return cmp.Compare(b.nested.compactSize(), a.nested.compactSize())
	})
}

// heaviestModule returns a module of the file that the template was built from, or nil if it has none.
func (t *template) heaviestModule(file *model.File) *model.Symbol {
	if len(t.holes) == 0 {
		return nil
	}
	name := t.byWeight()[0].module
	return file.Modules[slices.IndexFunc(file.Modules, func(module *model.Symbol) bool { return module.Name == name })]
}

func megabytes(size int64) string { return fmt.Sprintf("%.2f MB", float64(size)/(1<<20)) }
