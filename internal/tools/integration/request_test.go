//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const typesArchive = "../../../../shared/corpus/azure-types.tar.xz"

// TestRequestsFitAzuresTypes reads types.json itself, so that it owes nothing to the compiler's catalog or checker.
func TestRequestsFitAzuresTypes(t *testing.T) {
	if _, err := os.Stat(typesArchive); err != nil {
		t.Skip("there is no archive of Azure/bicep-types-az at", typesArchive)
	}
	unpacked := t.TempDir()
	output, err := exec.Command("tar", "-xJf", typesArchive, "-C", unpacked, "--wildcards", "*/microsoft.resources/2025-0[47]-01/types.json").CombinedOutput()
	require.NoError(t, err, "%s", output)

	w := newWorkspace(t, "")
	for _, level := range []string{"resourceGroup", "subscription", "managementGroup", "tenant"} {
		w.write(level+".bicep", "targetScope = '"+level+"'\nparam size int\n@secure()\nparam key string\n")
		w.write(level+".bicepparam", "using '"+level+".bicep'\nparam size = 1\nparam key = getSecret('"+subscription+"', 'rg', 'vault', 'key', 'v1')\n")
	}
	const (
		inSubscription = " --subscription-id " + subscription
		above          = " --location westeurope"
		stack          = " --stack --action-on-unmanage deleteAll --deny-settings-mode denyWriteAndDelete --description d" +
			" --deny-settings-apply-to-child-scopes --deny-settings-excluded-principals p --deny-settings-excluded-actions a"
	)
	for _, line := range []string{
		"resourceGroup.bicepparam --resource-group rg --mode Complete" + inSubscription,
		"subscription.bicepparam" + inSubscription + above,
		"managementGroup.bicepparam --management-group-id corp" + above,
		"tenant.bicepparam" + above,
		"resourceGroup.bicepparam --resource-group rg --stack" + inSubscription,
		"subscription.bicepparam" + inSubscription + above + stack,
		"managementGroup.bicepparam --management-group-id corp" + above + stack,
		"resourceGroup.bicepparam --deployment-scope /subscriptions/" + subscription + "/resourceGroups/rg" + inSubscription + above + stack,
	} {
		var request struct {
			URL  string
			Body map[string]any
		}
		require.NoError(t, json.Unmarshal([]byte(w.run(strings.Fields("bicepx request --name app "+line)...)), &request))
		kind, version, _ := strings.Cut(request.URL[strings.LastIndex(request.URL, "Microsoft.Resources/"):], "/app?api-version=")
		all, body := findResource(t, os.DirFS(unpacked), kind+"@"+version)
		request.Body["name"] = "app"
		assert.Empty(t, all.misfits("body", request.Body, body), line)

		request.Body["properties"] = map[string]any{"colour": 1}
		assert.Contains(t, all.misfits("body", request.Body, body), "body.properties.colour is unknown")
	}
}

type reference struct {
	Ref string `json:"$ref"`
}

type definitions []struct {
	Kind       string `json:"$type"`
	Name       string
	Value      any
	Body       reference
	ItemType   reference
	Elements   []reference
	Rest       *reference `json:"additionalProperties"`
	Properties map[string]struct {
		Type  reference
		Flags int
	}
}

func findResource(t *testing.T, files fs.FS, name string) (definitions, reference) {
	paths, err := fs.Glob(files, "*/generated/*/*/*/types.json")
	require.NoError(t, err)
	for _, file := range paths {
		data, err := fs.ReadFile(files, file)
		require.NoError(t, err)
		var all definitions
		require.NoError(t, json.Unmarshal(data, &all))
		for _, definition := range all {
			if definition.Kind == "ResourceType" && definition.Name == name {
				return all, definition.Body
			}
		}
	}
	require.FailNow(t, "Azure has no such type", name)
	return nil, reference{}
}

func (r reference) index() int {
	index, _ := strconv.Atoi(path.Base(r.Ref))
	return index
}

// misfits lists where a value departs from a type. A union that lists choices admits no other string.
func (all definitions) misfits(at string, value any, want reference) (found []string) {
	fits := false
	switch definition := all[want.index()]; definition.Kind {
	case "AnyType":
		fits = true
	case "StringType":
		_, fits = value.(string)
	case "BooleanType":
		_, fits = value.(bool)
	case "UnionType":
		fits = slices.ContainsFunc(definition.Elements, func(r reference) bool { return all[r.index()].Value == value })
	case "ArrayType":
		var items []any
		items, fits = value.([]any)
		for _, item := range items {
			found = append(found, all.misfits(at+"[]", item, definition.ItemType)...)
		}
	case "ObjectType":
		var object map[string]any
		object, fits = value.(map[string]any)
		found = all.objectMisfits(at, object, want)
	}
	if !fits {
		found = append(found, fmt.Sprintf("%s cannot be %v", at, value))
	}
	return found
}

func (all definitions) objectMisfits(at string, object map[string]any, want reference) (found []string) {
	const required, readOnly = 1, 2
	definition := all[want.index()]
	for key, property := range definition.Properties {
		if property.Flags&(required|readOnly) == required && object[key] == nil {
			found = append(found, at+"."+key+" is missing")
		}
	}
	for key, member := range object {
		switch property, known := definition.Properties[key]; {
		case known && property.Flags&readOnly == 0:
			found = append(found, all.misfits(at+"."+key, member, property.Type)...)
		case !known && definition.Rest != nil:
			found = append(found, all.misfits(at+"."+key, member, *definition.Rest)...)
		default:
			found = append(found, at+"."+key+" is unknown")
		}
	}
	return found
}
