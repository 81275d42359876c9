package facts_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
	"github.com/bicepx/bicepx/semantic"
)

// waitsOf returns what each entry of a file's template depends on, sorted and each once.
func waitsOf(t *testing.T, file *model.File) map[string][]string {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, emit.Template(&out, (*semantic.Program)(model.NewProgram(file))), file.Tree.Source)
	type entry struct {
		Name      string
		DependsOn []string
	}
	var template struct{ Resources json.RawMessage }
	require.NoError(t, json.Unmarshal(out.Bytes(), &template))
	entries := map[string]entry{}
	if template.Resources[0] == '{' {
		require.NoError(t, json.Unmarshal(template.Resources, &entries))
	} else {
		var list []entry
		require.NoError(t, json.Unmarshal(template.Resources, &list))
		for i, e := range list {
			entries[fmt.Sprint(i)] = e
		}
	}
	waits := map[string][]string{}
	for key, e := range entries {
		waits[key] = slices.Compact(slices.Sorted(slices.Values(e.DependsOn)))
	}
	return waits
}

// Each kind of reader takes each kind of value from each kind of target, and lists the target in its dependsOn too.
func TestLintFixKeepsEveryWait(t *testing.T) {
	const prelude = "param make bool\nparam live bool\nparam id string\nresource first " + table + " = { name: 'first' }\n"
	targets := []string{
		table + " = { name: 't' }",
		table + " = if (make) { name: 't' }",
		table + " existing = { name: first.name }",
		table + " = if (make) { name: 't' } else { name: 'u' }",
		table + " = if (make) { name: 't' } else existing { name: first.name }",
		table + " update = { id: id, tags: { a: 'b' } }",
		route + " = { parent: above, name: 't' }\nresource above " + table + " existing = { id: id }",
	}
	readers := []string{
		"= { name: 'r', tags: { a: VALUE }, dependsOn: [target] }",
		"= { name: 'r${VALUE}', dependsOn: [target] }",
		"= if (VALUE != '') { name: 'r', dependsOn: [target] }",
		"= if (live) { name: 'r', tags: { a: VALUE }, dependsOn: [target] } else { name: 's', dependsOn: [target] }",
		"= if (VALUE != '') { name: 'r' } else { name: 's', dependsOn: [target] }",
		"existing = { name: 'r${VALUE}', dependsOn: [target] }",
		"update = { name: 'r', tags: { a: VALUE }, dependsOn: [target] }",
	}
	values := []string{"target.id", "target.name", "target.type", "target!.etag", "nameof(target.name)", "held"}
	var before, after txtar.Archive
	for _, target := range targets {
		for _, reader := range readers {
			for _, value := range values {
				for _, version := range []string{"", "param makesVersion2 string?\n"} {
					source := prelude + version + "resource target " + target + "\nvar held = target.id\nresource reader " + table + " " +
						strings.ReplaceAll(reader, "VALUE", value) + "\noutput etag string = reader!.etag\n"
					before.Files = append(before.Files, txtar.File{Name: fmt.Sprintf("main%d.bicep", len(before.Files)), Data: []byte(source)})
				}
			}
		}
	}
	var mended []*model.File
	isSafe := map[*model.File]bool{}
	for i, file := range sourcetest.Load(t, &before) {
		at := slices.IndexFunc(file.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == "no-unnecessary-dependson" && d.Fixes() != nil })
		if at >= 0 && !messages.HasError(file.Diagnostics) {
			fixes := file.Diagnostics[at].Fixes()
			mended, isSafe[file] = append(mended, file), fixes[0].Safe
			after.Files = append(after.Files, txtar.File{Name: before.Files[i].Name, Data: []byte(messages.Apply(file.Tree.Source, fixes))})
		}
	}
	require.Greater(t, len(mended), 100)
	for i, file := range sourcetest.Load(t, &after) {
		// An existing resource may owe its entry, and so its wait, to its dependsOn.
		if original := mended[i]; isSafe[original] || symbolNamed(t, original, "reader").Block.Arms[0].Mode != ast.Existing {
			assert.Equal(t, waitsOf(t, original), waitsOf(t, file), original.Tree.Source)
		}
	}
}
