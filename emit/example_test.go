package emit_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"path/filepath"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/semantic"
)

// load checks one of some files that exist only in memory.
func load(entry string, files map[string]string) *semantic.Program {
	folder, err := filepath.Abs(".")
	if err != nil {
		log.Fatal(err)
	}
	overlay := map[string]string{}
	for name, text := range files {
		overlay[filepath.Join(folder, name)] = text
	}
	program, err := semantic.Load(context.Background(), filepath.Join(folder, entry), semantic.Options{NoRestore: true, Overlay: overlay})
	if err != nil || program.HasErrors() {
		log.Fatal(err, program.Diagnostics())
	}
	return program
}

func ExampleTemplate() {
	program := load("main.bicep", map[string]string{"main.bicep": "param who string\noutput greeting string = 'Hello, ${who}'"})
	var text bytes.Buffer
	if err := emit.Template(&text, program); err != nil {
		log.Fatal(err)
	}
	var template struct {
		Outputs map[string]struct{ Value string }
	}
	if err := json.Unmarshal(text.Bytes(), &template); err != nil {
		log.Fatal(err)
	}
	fmt.Println(template.Outputs["greeting"].Value)
	// Output: [format('Hello, {0}', parameters('who'))]
}

func ExampleParameters() {
	program := load("main.bicepparam", map[string]string{
		"main.bicepparam": "using 'main.bicep'\nparam who = toUpper('world')",
		"main.bicep":      "param who string\noutput greeting string = who",
	})
	var text bytes.Buffer
	if err := emit.Parameters(&text, program); err != nil {
		log.Fatal(err)
	}
	fmt.Println(text.String())
	// Output:
	// {
	//   "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentParameters.json#",
	//   "contentVersion": "1.0.0.0",
	//   "parameters": {
	//     "who": {
	//       "value": "WORLD"
	//     }
	//   }
	// }
}
