package catalog

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// sample is the types.json of one API version.
func sample(version string) []byte {
	return fmt.Appendf(nil, `[
		{"$type": "StringType", "minLength": 3, "maxLength": 24, "pattern": "^[a-z]+$"},
		{"$type": "StringLiteralType", "value": %[1]q},
		{"$type": "ObjectType", "name": "Test.Rp/widgets", "properties": {
			"name": {"type": {"$ref": "#/0"}, "flags": 9, "description": "Its name."},
			"apiVersion": {"type": {"$ref": "#/1"}, "flags": 10},
			"properties": {"type": {"$ref": "#/3"}, "flags": 0}}},
		{"$type": "ObjectType", "name": "Part", "additionalProperties": {"$ref": "#/5"}, "properties": {
			"parts": {"type": {"$ref": "#/4"}},
			"key": {"type": {"$ref": "#/6"}, "flags": 4},
			"size": {"type": {"$ref": "#/9"}},
			"shape": {"type": {"$ref": "#/11"}}}},
		{"$type": "ArrayType", "itemType": {"$ref": "#/3"}},
		{"$type": "IntegerType", "minValue": -5},
		{"$type": "StringType", "sensitive": true, "pattern": "^(?!not go)"},
		{"$type": "StringLiteralType", "value": "S"},
		{"$type": "StringLiteralType", "value": "L"},
		{"$type": "UnionType", "elements": [{"$ref": "#/7"}, {"$ref": "#/10"}]},
		{"$type": "UnionType", "elements": [{"$ref": "#/8"}, {"$ref": "#/9"}]},
		{"$type": "DiscriminatedObjectType", "name": "Shape", "discriminator": "kind",
			"baseProperties": {"width": {"type": {"$ref": "#/5"}}, "Kind": {"type": {"$ref": "#/0"}}}, "elements": {"S": {"$ref": "#/12"}}},
		{"$type": "ObjectType", "name": "Square", "properties": {"kind": {"type": {"$ref": "#/7"}, "flags": 1}}},
		{"$type": "ResourceType", "name": "Test.Rp/widgets@%[1]s", "body": {"$ref": "#/2"}, "readableScopes": 12, "writableScopes": 8},
		{"$type": "ResourceType", "name": "Test.Rp/old@%[1]s", "body": {"$ref": "#/2"}, "scopeType": 0, "flags": 1},
		{"$type": "ResourceFunctionType", "name": "listKeys", "resourceType": "test.rp/widgets", "apiVersion": %[1]q, "output": {"$ref": "#/3"}, "input": {"$ref": "#/12"}},
		{"$type": "ResourceFunctionType", "name": "restart", "resourceType": "Test.Rp/widgets", "apiVersion": %[1]q, "output": {"$ref": "#/3"}}
	]`, version)
}

func build(t testing.TB, versions ...string) []byte {
	builder := NewBuilder()
	for _, version := range versions {
		definitions, err := ParseDefinitions(sample(version))
		require.NoError(t, err)
		builder.Add(definitions)
	}
	data, err := builder.Finish("test")
	require.NoError(t, err)
	return data
}

func open(t *testing.T, versions ...string) *Catalog {
	c, err := fromText(string(build(t, versions...)))
	require.NoError(t, err)
	return c
}

func at(t types.Type, names ...string) types.Type {
	for _, name := range names {
		t = t.(*types.Object).Property(name).Type.Resolve()
	}
	return t
}

// walk resolves all that can be reached from a type.
func walk(ref types.Ref, seen map[types.Type]bool) {
	t := ref.Resolve()
	if seen[t] {
		return
	}
	seen[t] = true
	switch t := t.(type) {
	case *types.Resource:
		walk(t.Body, seen)
		for _, action := range t.Actions {
			walk(action.Output, seen)
		}
	case *types.Object:
		for _, property := range t.Properties {
			walk(property.Type, seen)
		}
		if t.Rest != nil {
			walk(t.Rest.Type, seen)
		}
	case *types.Array:
		walk(t.Item, seen)
	case *types.Union:
		for _, member := range t.Members {
			walk(member, seen)
		}
	case *types.Tagged:
		for _, variant := range types.Bodies(t) {
			walk(variant, seen)
		}
	}
}

func walkAll(c *Catalog) int {
	seen := map[types.Type]bool{}
	for _, name := range c.Types() {
		for _, version := range c.Versions(name) {
			if resource := c.Resource(types.ResourceName{Type: name, Version: version}); resource != nil {
				walk(resource, seen)
			}
		}
	}
	return len(seen)
}

func TestShapes(t *testing.T) {
	const warn = types.WarnOnMismatch | types.WarnOnProperties
	c := open(t, "2024-01-01")
	widget := c.Resource(splitName("TEST.rp/Widgets@2024-01-01"))
	assert.Same(t, widget, c.Resource(splitName("Test.Rp/widgets@2024-01-01")))
	assert.Equal(t, "Test.Rp/widgets@2024-01-01", widget.Name.String())
	assert.Equal(t, types.SubscriptionScope|types.ResourceGroupScope, widget.Scopes)
	assert.Equal(t, types.SubscriptionScope, widget.ReadOnlyScopes)

	body := widget.Body.(*types.Object)
	assert.Zero(t, body.Flags)
	assert.Equal(t, types.Required|types.DeployTimeConstant, body.Property("name").Flags)
	assert.Equal(t, &types.String{Flags: types.WarnOnProperties, MinLength: types.Limit(3), MaxLength: types.Limit(24), Pattern: "^[a-z]+$"}, at(body, "name"))

	part := at(body, "properties").(*types.Object)
	assert.Equal(t, types.WriteOnly|types.ImplicitNull, part.Property("key").Flags)
	assert.Equal(t, &types.String{Flags: warn | types.Secure}, at(part, "key"))
	assert.Equal(t, &types.Int{Flags: warn, Min: types.Limit(-5)}, part.Rest.Type.Resolve())
	assert.Equal(t, "'L' | 'S'", types.Name(at(part, "size")))
	inner := types.ItemOf(at(part, "parts"))
	assert.Same(t, inner, types.ItemOf(at(inner, "parts")))

	square := types.Bodies(at(part, "shape"))[0].Clone()
	square.Name = ""
	assert.Equal(t, "{ kind: 'S', width: int }", types.Name(square))

	require.Len(t, widget.Actions, 1)
	assert.Equal(t, "listKeys", widget.Actions[0].Name)
	assert.Equal(t, "Square", types.Name(widget.Actions[0].Input.Resolve()))

	old := c.Resource(splitName("Test.Rp/old@2024-01-01"))
	assert.True(t, old.ReadOnly)
	assert.Equal(t, types.AzureScopes, old.Scopes)
}

func TestDescriptions(t *testing.T) {
	body := open(t, "2024-01-01").Resource(splitName("Test.Rp/widgets@2024-01-01")).Body.(*types.Object)
	assert.Equal(t, "Its name.", body.Property("name").Description())
	assert.Empty(t, body.Property("properties").Description())

	// Nothing else is on their pages, so checking a file never reads them.
	c, err := openPath(host.OS{}, "data/azure.types")
	require.NoError(t, err)
	pagesRead := func() (count int) {
		for i := range c.pages {
			if c.pages[i].Load() != nil {
				count++
			}
		}
		return count
	}
	vault := c.Resource(splitName("Microsoft.KeyVault/vaults@2023-07-01"))
	walk(vault, map[types.Type]bool{})
	before := pagesRead()
	assert.Contains(t, types.FindProperty(at(vault.Body, "properties"), "tenantId").Description(), "tenant ID")
	assert.Greater(t, pagesRead(), before)
}

func TestTheNewerCatalogWinsAndTheOtherFillsItsGaps(t *testing.T) {
	const vaults, known = "Microsoft.KeyVault/vaults", "2023-07-01"
	for newest, usersWins := range map[string]bool{"2024-01-01": false, Embedded().Newest: false, "2090-01-01": true} {
		builder := NewBuilder()
		for _, data := range [][]byte{sample(newest), bytes.ReplaceAll(sample(known), []byte("Test.Rp/widgets"), []byte(vaults))} {
			definitions, err := ParseDefinitions(data)
			require.NoError(t, err)
			builder.Add(definitions)
		}
		data, err := builder.Finish("test")
		require.NoError(t, err)
		folder := t.TempDir()
		t.Setenv("BICEPX_CACHE", folder)
		require.NoError(t, os.WriteFile(filepath.Join(folder, "azure.types"), data, 0o600))
		c, err := Open(host.OS{})
		require.NoError(t, err)

		assert.Equal(t, usersWins, c.Path != "", newest)
		vault := c.Resource(types.ResourceName{Type: vaults, Version: known})
		assert.Equal(t, usersWins, types.FindProperty(vault.Body, "location") == nil, newest)
		assert.Equal(t, Embedded().Versions(vaults), c.Versions(vaults))
		assert.Len(t, c.Types(), Embedded().TypeCount+2)
		for _, name := range []string{"Test.Rp/widgets@" + newest, "Microsoft.Web/sites@2023-12-01"} {
			assert.Equal(t, types.Exact, c.Resource(splitName(name)).Match)
			assert.NotNil(t, types.FindProperty(c.Resource(splitName(name)).Body, "name"))
		}
	}
}

func TestVersionsShareTheirTypes(t *testing.T) {
	one, two := build(t, "2024-01-01"), build(t, "2024-01-01", "2024-02-01")
	assert.Less(t, len(two)-len(one), 50)
	c := open(t, "2024-02-01", "2024-01-01", "2024-01-01-preview")
	assert.Equal(t, []string{"2024-01-01-preview", "2024-01-01", "2024-02-01"}, c.Versions("test.rp/WIDGETS"))
	assert.Equal(t, []string{"Test.Rp/old", "Test.Rp/widgets"}, c.Types())
	assert.Equal(t, Summary{Source: "test", Newest: "2024-02-01", TypeCount: 2, VersionCount: 6}, c.Summary)
}

func TestNewerVersionsAndWrongOnes(t *testing.T) {
	c := open(t, "2019-01-01", "2023-06-01", "2024-03-01-preview")
	for _, version := range []string{"2023-09-01", "2024-03-01", "2026-01-01-preview"} {
		resource := c.Resource(splitName("Test.Rp/widgets@" + version))
		require.NotNil(t, resource, version)
		assert.Equal(t, types.Newer, resource.Match)
		assert.Equal(t, spelling.Quote(version), types.Name(at(resource.Body, "apiVersion")))
	}
	for _, version := range []string{"", "latest", "2020-01-01", "2023-05-01", "2025-13-01", "2025-01-01-prevew", "2099-01-01"} {
		assert.Nil(t, c.Resource(splitName("Test.Rp/widgets@"+version)), version)
	}
	assert.Nil(t, c.Resource(splitName("Test.Rp/gadgets@2026-01-01")))
}

func TestBadDefinitions(t *testing.T) {
	for text, want := range map[string]string{
		`{}`:                    "not a list",
		`[{"$type": "Future"}]`: `unknown form "Future"`,
		`[{"$type": "ArrayType", "itemType": {"$ref": "#/1"}}]`:                      "not in the file",
		`[{"$type": "ResourceType", "name": "a/b@1", "body": {"$ref": "#/0"}}]`:      "not an object",
		`[{"$type": "DiscriminatedObjectType", "elements": {"a": {"$ref": "#/0"}}}]`: "not an object",
	} {
		_, err := ParseDefinitions([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestBuiltInCatalogsAreWhole(t *testing.T) {
	assert.Less(t, len(azureData), 15_000_000)
	c := mustRead(azureData)
	var readers sync.WaitGroup
	for range 2 {
		readers.Go(func() { assert.Greater(t, walkAll(c), c.VersionCount) })
	}
	readers.Wait()
	require.NoError(t, c.Err())

	secret := Kubernetes().Provider.Resource(splitName("core/Secret@v1"))
	assert.Same(t, Kubernetes(), secret.Extension)
	assert.True(t, secret.Body.(*types.Object).Property("metadata").Flags.Has(types.Identifier))
	assert.True(t, at(Kubernetes().Config, "kubeConfig").Has(types.Secure))
}

func TestOpen(t *testing.T) {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	c, err := Open(host.OS{})
	require.NoError(t, err)
	assert.Same(t, Embedded(), c)

	path, err := UpdatedPath(host.OS{})
	require.NoError(t, err)
	use := func(data []byte) error {
		require.NoError(t, os.WriteFile(path, data, 0o600))
		if c, err = Open(host.OS{}); err != nil {
			return err
		}
		walk(c.Resource(splitName("Test.Rp/widgets@2024-01-01")), map[types.Type]bool{})
		return c.Err()
	}
	good := build(t, "2024-01-01")
	require.NoError(t, use(good))
	assert.Equal(t, "test", c.Older().Source)

	later := slices.Clone(good)
	later[len(magic)]++
	require.ErrorContains(t, use(later), "it has format 3")
	for _, data := range [][]byte{nil, good[:len(good)/2], []byte("some other file, of another kind")} {
		require.ErrorContains(t, use(data), "bicepx types update")
	}

	// In a large file, damage is met only when its page is read.
	large := []byte(azureData)
	large[len(large)/3]++
	require.NoError(t, os.WriteFile(path, large, 0o600))
	c, err = Open(host.OS{})
	require.NoError(t, err)
	assert.ErrorContains(t, c.Verify(), "it is damaged")
}

// FuzzReader goes past the checksums, which would stop nearly every input.
func FuzzReader(f *testing.F) {
	f.Add(build(f, "2024-01-01", "2024-02-01"))
	extension, err := BuildExtension(samplePackage("Widgets"), "test")
	require.NoError(f, err)
	f.Add(extension)
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := fromText(string(data)); err == nil {
			walkAll(c)
			assert.Equal(t, c.Err(), c.Verify())
		}
	})
}

func FuzzDefinitions(f *testing.F) {
	f.Add(sample("2024-01-01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		definitions, err := ParseDefinitions(data)
		if err != nil {
			return
		}
		builder := NewBuilder()
		builder.Add(definitions)
		if built, err := builder.Finish("test"); err == nil {
			c, err := fromText(string(built))
			require.NoError(t, err)
			walkAll(c)
			require.NoError(t, c.Err())
		}
	})
}

func samplePackage(name string) map[string][]byte {
	return map[string][]byte{
		"v1/types.json": sample("v1"),
		"index.json": fmt.Appendf(nil, `{
			"resources": {"Test.Rp/widgets@v1": {"$ref": "v1/types.json#/13"}},
			"fallbackResourceType": {"$ref": "./v1/types.json#/14"},
			"settings": {"name": %q, "version": "1.2.3", "configurationType": {"$ref": "v1/types.json#/12"}}}`, name),
	}
}

func TestOnlyGraphIsLenient(t *testing.T) {
	for name, want := range map[string]string{"Widgets": "Widgets", "MicrosoftGraphBeta": "MicrosoftGraph"} {
		extension, err := ReadExtension(samplePackage(name))
		require.NoError(t, err)
		assert.Equal(t, want, extension.Name)
		widget := extension.Provider.Resource(splitName("Test.Rp/widgets@v1"))
		assert.Equal(t, name != "Widgets", at(widget.Body, "properties", "key").Has(types.WarnOnMismatch))
		assert.False(t, extension.Config.Has(types.WarnOnMismatch))
		assert.Equal(t, types.Unknown, extension.Fallback.Match)
		assert.Nil(t, extension.Provider.Resource(splitName("Test.Rp/old@v1")))
	}
}

func TestReopenKeepsACatalogUntilItsFileChanges(t *testing.T) {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	h := host.OS{}
	path, err := UpdatedPath(h)
	require.NoError(t, err)
	var last *Catalog
	for _, data := range []string{kubernetesData, azureData} {
		require.NoError(t, os.WriteFile(path, []byte(data), 0o600))
		changed, err := Reopen(h, last)
		require.NoError(t, err)
		assert.NotSame(t, last, changed)
		last, err = Reopen(h, changed)
		require.NoError(t, err)
		assert.Same(t, changed, last)
	}
}
