package lint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

const plainBicep = "plain-bicep"

var _ = register(&rule{
	Message: messages.Rule(plainBicep, config.Off, "Microsoft's compiler cannot compile {addition}, which bicepx adds to Bicep.",
		"Write it as plain Bicep; bicepx lower shows one way."),
	file: func(p *pass) {
		for _, node := range slices.SortedFunc(maps.Keys(p.Additions), func(a, b ast.Node) int { return cmp.Compare(a.ID(), b.ID()) }) {
			at := node.Span()
			if end := strings.IndexAny(p.source(node), "\r\n"); end >= 0 {
				at.End = at.Start + int32(end)
			}
			p.report(at, string(p.Additions[node]))
		}
	},
})
