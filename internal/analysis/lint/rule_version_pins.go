package lint

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-incompatible-entrypoint-version", diag.Warning,
		`This file allows Bicep "{own}", but its module {path} only "{pin}", so a tool that picks a compiler by this file may pick a wrong one.`,
		`Narrow "bicep.version" in this file's bicepconfig.json.`),
	entry: func(p *pass) {
		own := pinOf(p.File)
		for _, file := range pinnedFiles(p.File) {
			if !pinOf(file).Covers(own) {
				p.report(ast.Span{}, cmp.Or(own.String(), "any"), file.Path, pinOf(file).String())
				return
			}
		}
	},
})

var _ = register(&rule{
	Message: messages.Rule("no-conflicting-version-constraints", diag.Error,
		`No release of Bicep is both "{pin}", as {path} asks, and "{other}", as {otherPath} asks.`, `Change "bicep.version" for one of them.`),
	entry: func(p *pass) {
		files := pinnedFiles(p.File)
		for i, later := range files {
			if at := slices.IndexFunc(files[:i], func(file *model.File) bool { return pinOf(file).Excludes(pinOf(later)) }); at >= 0 {
				p.report(ast.Span{}, pinOf(files[at]).String(), files[at].Path, pinOf(later).String(), later.Path)
				return
			}
		}
	},
})

func pinOf(file *model.File) config.Pin { return file.Config.Bicep.Version }

// pinnedFiles returns the first file with each pin, among a file and its local modules at any depth, the nearest first.
func pinnedFiles(entry *model.File) (pinned []*model.File) {
	seen, pins := map[*model.File]bool{entry: true}, map[config.Pin]bool{{}: true}
	for queue := []*model.File{entry}; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		if !pins[pinOf(file)] {
			pins[pinOf(file)], pinned = true, append(pinned, file)
		}
		for link := range model.Links(file.Tree.Decls...) {
			switch link.(type) {
			case *ast.Import, *ast.Using, *ast.Extends, *ast.Test:
			default:
				if module := file.Targets[link]; module != nil && module.Tree != nil && !seen[module] {
					seen[module], queue = true, append(queue, module)
				}
			}
		}
	}
	return pinned
}
