// Gencatalog builds the built-in catalogs from Microsoft's released assemblies, Azure.Bicep.Types.Az.dll and
// Azure.Bicep.Types.K8s.dll, which the NuGet packages of those names carry.
//
//	go run ./internal/tools/gencatalog FOLDER_OF_ASSEMBLIES internal/lang/catalog/data
package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/lang/catalog"
)

const maxSize = 15_000_000

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: gencatalog FOLDER_OF_ASSEMBLIES OUTPUT_FOLDER")
	}
	err := errors.Join(generate("Azure.Bicep.Types.Az", "azure.types", azure), generate("Azure.Bicep.Types.K8s", "kubernetes.types", kubernetes))
	if err != nil {
		log.Fatal(err)
	}
}

func generate(name, output string, build func(files map[string][]byte, origin string) ([]byte, error)) error {
	version, files, err := readAssembly(filepath.Join(os.Args[1], name+".dll"))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	data, err := build(files, name+" "+version)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if len(data) > maxSize {
		return fmt.Errorf("%s takes %d bytes, and the limit is %d", output, len(data), maxSize)
	}
	return atomicfile.WriteFile(filepath.Join(os.Args[2], output), data)
}

func azure(files map[string][]byte, origin string) ([]byte, error) {
	builder := catalog.NewBuilder()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(name, "/types.json") {
			continue
		}
		definitions, err := catalog.ParseDefinitions(files[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		builder.Add(definitions)
	}
	return builder.Finish(origin)
}

// The package has resource types only. These make it an extension, whose unknown types take any body.
const (
	kubernetesSettings = `{"name": "Kubernetes", "version": "1.0.0", "isSingleton": true, "configurationType": {"$ref": "settings.json#/2"}}`
	kubernetesTypes    = `[
		{"$type": "StringType"},
		{"$type": "StringType", "sensitive": true},
		{"$type": "ObjectType", "name": "configuration", "properties": {
			"namespace": {"type": {"$ref": "#/0"}, "flags": 1},
			"kubeConfig": {"type": {"$ref": "#/1"}, "flags": 1},
			"context": {"type": {"$ref": "#/0"}}}},
		{"$type": "AnyType"},
		{"$type": "ObjectType", "name": "resource", "additionalProperties": {"$ref": "#/3"}},
		{"$type": "ResourceType", "name": "fallback", "body": {"$ref": "#/4"}}]`
)

func kubernetes(files map[string][]byte, origin string) ([]byte, error) {
	index, err := ojson.Parse(string(files["index.json"]))
	if err != nil {
		return nil, err
	}
	files["settings.json"] = []byte(kubernetesTypes)
	files["index.json"] = fmt.Appendf(nil, `{"resources": %s, "settings": %s, "fallbackResourceType": {"$ref": "settings.json#/5"}}`,
		ojson.Marshal(ojson.At(index, "resources")), kubernetesSettings)
	return catalog.BuildExtension(files, origin)
}
