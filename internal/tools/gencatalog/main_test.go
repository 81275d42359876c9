package main

import (
	"bytes"
	"compress/flate"
	"debug/pe"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/types"
)

const (
	index   = `{"resources": {"core/Pod@v1": {"$ref": "core/v1/types.json#/1"}}}`
	indexed = `[{"$type": "ObjectType", "name": "Pod"}, {"$type": "ResourceType", "name": "core/Pod@v1", "body": {"$ref": "#/0"}}]`
	unused  = `[{"$type": "StringType"}]`
)

// assembly writes the least .NET assembly that holds a version and resources.
func assembly(t *testing.T, version string, resources ...string) string {
	var packed []byte
	for _, resource := range resources {
		var deflated bytes.Buffer
		writer, _ := flate.NewWriter(&deflated, flate.BestSpeed)
		_, _ = writer.Write([]byte(resource))
		require.NoError(t, writer.Close())
		packed = append(binary.LittleEndian.AppendUint32(packed, uint32(deflated.Len())), deflated.Bytes()...)
		packed = append(packed, make([]byte, -len(packed)&7)...)
	}
	const address, runtimeSize = 0x2000, 32
	optional := pe.OptionalHeader32{Magic: 0x10b, NumberOfRvaAndSizes: 16}
	optional.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR].VirtualAddress = address
	header := pe.FileHeader{Machine: pe.IMAGE_FILE_MACHINE_I386, NumberOfSections: 1, SizeOfOptionalHeader: uint16(binary.Size(optional))}
	section := pe.SectionHeader32{VirtualAddress: address, VirtualSize: uint32(runtimeSize + len(packed))}
	section.PointerToRawData = uint32(binary.Size(header) + binary.Size(optional) + binary.Size(section))
	runtime := [runtimeSize / 4]uint32{6: address + runtimeSize, 7: uint32(len(packed))}

	var image bytes.Buffer
	for _, part := range []any{header, optional, section, runtime, packed, []byte(version)} {
		require.NoError(t, binary.Write(&image, binary.LittleEndian, part))
	}
	path := filepath.Join(t.TempDir(), "types.dll")
	require.NoError(t, os.WriteFile(path, image.Bytes(), 0o666))
	return path
}

func TestListsGetThePathsThatTheIndexGivesThem(t *testing.T) {
	version, files, err := readAssembly(assembly(t, "v0.2.30+0123456789", unused, index, indexed))
	require.NoError(t, err)
	assert.Equal(t, "0.2.30", version)
	assert.Equal(t, map[string][]byte{"index.json": []byte(index), "core/v1/types.json": []byte(indexed), "~0/types.json": []byte(unused)}, files)

	_, _, err = readAssembly(assembly(t, "", index))
	require.ErrorContains(t, err, "states no version")
	_, _, err = readAssembly(assembly(t, "v0.2.30+0123456789", indexed))
	require.ErrorContains(t, err, "index.json")
}

func TestADamagedListIsNamed(t *testing.T) {
	_, err := azure(map[string][]byte{"a/types.json": []byte(indexed), "b/types.json": []byte(`[{"$type": "New"}]`)}, "")
	assert.ErrorContains(t, err, "b/types.json")
}

func TestKubernetesBecomesAnExtension(t *testing.T) {
	files := map[string][]byte{"index.json": []byte(index), "core/v1/types.json": []byte(indexed)}
	_, err := kubernetes(files, "")
	require.NoError(t, err)
	extension, err := catalog.ReadExtension(files)
	require.NoError(t, err)
	assert.NotNil(t, extension.Provider.Resource(types.ResourceName{Type: "core/Pod", Version: "v1"}))
	assert.NotNil(t, extension.Fallback)
	assert.True(t, extension.Config.(*types.Object).Property("kubeConfig").Type.Resolve().Has(types.Secure))
}
