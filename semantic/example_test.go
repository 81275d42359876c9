package semantic_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/bicepx/bicepx/semantic"
)

// Check text that has not been saved, as an editor would.
func ExampleLoad() {
	path, err := filepath.Abs("main.bicep")
	if err != nil {
		log.Fatal(err)
	}
	program, err := semantic.Load(context.Background(), path, semantic.Options{
		NoRestore: true,
		Overlay:   map[string]string{path: "var region = 'westus'\noutput where array = [region, regin]"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range program.Diagnostics() {
		fmt.Println(d.Start.Line, d.Severity, d.Code, d.Hint)
	}
	fmt.Println(program.HasErrors())
	// Output:
	// 2 Error BCP057 Did you mean "region"?
	// true
}
