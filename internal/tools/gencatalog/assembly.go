package main

import (
	"bytes"
	"compress/flate"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/host/source"
)

// readAssembly returns the version of a package of types, and its index.json and types.json files by their paths.
func readAssembly(path string) (version string, files map[string][]byte, err error) {
	image, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	match := regexp.MustCompile(`(\d+\.\d+\.\d+)\+[0-9a-f]{10}`).FindSubmatch(image)
	if match == nil {
		return "", nil, errors.New("it states no version")
	}
	packed, err := managedResources(image)
	if err != nil {
		return "", nil, err
	}
	// Each resource is its size and its deflated bytes, padded to a multiple of 8.
	var lists [][]byte
	files = make(map[string][]byte)
	for len(packed) > 4 {
		end := min(4+int(binary.LittleEndian.Uint32(packed)), len(packed))
		data, err := io.ReadAll(flate.NewReader(bytes.NewReader(packed[4:end])))
		if err != nil {
			return "", nil, err
		}
		if bytes.HasPrefix(data, []byte("{")) {
			files["index.json"] = data
		} else {
			lists = append(lists, data)
		}
		packed = packed[min((end+7)&^7, len(packed)):]
	}
	return string(match[1]), files, addByPath(files, lists)
}

// managedResources returns the resources section of a .NET assembly (ECMA-335, II.25.3.3).
func managedResources(image []byte) ([]byte, error) {
	file, err := pe.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, err
	}
	at := func(address uint32) []byte {
		for _, section := range file.Sections {
			if address-section.VirtualAddress < section.VirtualSize {
				return image[section.Offset+address-section.VirtualAddress:]
			}
		}
		return nil
	}
	header, ok := file.OptionalHeader.(*pe.OptionalHeader32)
	if !ok {
		return nil, errors.New("it is not an assembly for any CPU")
	}
	const resourcesField = 24
	runtime := at(header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR].VirtualAddress)
	if len(runtime) < resourcesField+8 {
		return nil, errors.New("it is not a .NET assembly")
	}
	return at(binary.LittleEndian.Uint32(runtime[resourcesField:]))[:binary.LittleEndian.Uint32(runtime[resourcesField+4:])], nil
}

// addByPath gives each list the path under which the index has one of its resources, which spares reading the names in
// the assembly's metadata. A list that the index does not use gets a path that sorts last.
func addByPath(files map[string][]byte, lists [][]byte) error {
	index, err := ojson.Parse(source.Decode(files["index.json"]))
	if err != nil {
		return fmt.Errorf("index.json: %w", err)
	}
	refs := make(map[string]string)
	for _, entry := range ojson.ObjectAt(index, "resources") {
		refs[entry.Key] = ojson.StringAt(entry.Value, "$ref")
	}
	for number, data := range lists {
		list, err := ojson.Parse(source.Decode(data))
		if err != nil {
			return err
		}
		name := fmt.Sprintf("~%d/types.json", number)
		for i, item := range ojson.ArrayAt(list) {
			if path, found := strings.CutSuffix(refs[ojson.StringAt(item, "name")], fmt.Sprintf("#/%d", i)); found && files[path] == nil {
				name = path
				break
			}
		}
		files[name] = data
	}
	return nil
}
