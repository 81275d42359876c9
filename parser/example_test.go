package parser_test

import (
	"fmt"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/parser"
)

// List the resource types of a file. The tree is there even if the text has mistakes.
func ExampleParse() {
	file, diagnostics := parser.Parse("main.bicep", `param name =
resource table 'Microsoft.Network/routeTables@2023-11-01' existing = {
  name: name
  resource exit 'routes' existing = { name: 'exit' }
}`)
	for _, decl := range file.Decls {
		ast.Inspect(decl, func(node ast.Node) bool {
			if resource, ok := node.(*ast.Resource); ok {
				fmt.Println(file.Line(resource.Span().Start), file.Text(resource.Type.Span()))
			}
			return true
		})
	}
	fmt.Println(diagnostics[0].Start.Line, diagnostics[0].Code)
	// Output:
	// 2 'Microsoft.Network/routeTables@2023-11-01'
	// 4 'routes'
	// 1 BCP279
}
