package describe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/editor/describe"
	"github.com/bicepx/bicepx/internal/editor/editortest"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const (
	account = "resource logs 'Microsoft.Storage/storageAccounts@2023-01-01'"
	others  = `
-- site.bicep --
metadata description = 'A web site.'
@description('What it is called.')
param title string
@secure()
param key string = ''
param shape {
  @description('In metres.')
  width: int
}?
@metadata({ description: 'Where it is.' })
output address string = title
-- arm.json --
{"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", "contentVersion": "1.0.0.0",
 "languageVersion": "2.0", "resources": {},
 "definitions": {"Lock": {"type": "object", "properties": {"kind": {"type": "string", "metadata": {"description": "How strict."}}}}},
 "parameters": {"lock": {"$ref": "#/definitions/Lock", "metadata": {"description": "The lock."}}}}
-- secret.txt --
hunter2
`
)

func TestHover(t *testing.T) {
	for source, want := range map[string]string{
		"@description('How many.')\nparam count int?\nvar a = co‸unt":             "param count int?\n\nHow many.",
		"@allowed(['S', 'M'])\nparam ‸size string":                                "param size 'M' | 'S'",
		"var ‸names = ['a', 'b']":                                                 "var names string[]",
		"type ‸T = { a: int }":                                                    "type T = { a: int }",
		"func f(n int) int => n\nvar a = ‸f(1)":                                   "func f(n int) int",
		"var a = [for ‸i in range(0, 2): i]":                                      "i int",
		"var a = ‸toUpper('a')":                                                   "toUpper(text string) string\n\nReturns a string in capital letters.",
		"@‸minValue(1)\nparam a int":                                              "@minValue(least int)\n\nRefuses a smaller number.",
		"module ‸m 'site.bicep' = {}":                                             "module m 'site.bicep'\n\nA web site.",
		"module m 'site.bicep' = { params: { ti‸tle: 'a' } }":                     "param title string\n\nWhat it is called.",
		"module m 'site.bicep' = { params: { shape: { ‸width: 1 } } }":            "width: int\n\nIn metres.\n\nRequired.",
		"module m 'site.bicep' = {}\nvar a = m.outputs.‸address":                  "output address string\n\nWhere it is.",
		"module m 'arm.json' = { params: { ‸lock: {} } }":                         "param lock { kind: string }\n\nThe lock.",
		"module m 'arm.json' = { params: { lock: { ‸kind: 'a' } } }":              "kind: string\n\nHow strict.\n\nRequired.",
		"-- p.bicepparam --\nusing 'site.bicep'\nparam ‸key = 'a'":                "@secure()\nparam key string",
		account + " = { properties: { ‸supportsHttpsTrafficOnly: true } }":        "supportsHttpsTrafficOnly: bool\n\nAllows https traffic only",
		account + " = {}\nvar a = logs.properties.‸creationTime":                  "creationTime: string\n\nGets the creation date and time",
		account + " = if (true) {} else ‸update {}":                               "Changes the named properties",
		account + " existing = { name: 'a' }\noutput a object = logs.‸listKeys()": "listKeys()",
	} {
		t.Run("", func(t *testing.T) {
			scene := editortest.Open(t, source+others)
			doc, span := describe.Hover(scene.File, scene.Offset)
			assert.Equal(t, want, doc.String()[:min(len(want), len(doc.String()))], source)
			assert.True(t, span.Start <= scene.Offset && scene.Offset < span.End)
		})
	}
}

func TestNoHoverShowsAValue(t *testing.T) {
	t.Setenv("SECRET", "hunter2")
	for _, source := range []string{`-- p.bicepparam --
using 'site.bicep'‸
var secret = readEnvironmentVariable('SECRET')
var either = bool('true') ? secret : 'other'
var all = { one: secret, list: [secret], '${secret}': 1, deep: { either: either } }
var parts = [for item in all.list: map([item], x => x)]
var read = [all.one, all.deep.either, all['deep'], items(all.deep)[0].value]
param key = secret
param title = '${key}-${parts[0][0]}'
param unknown = key`, `
var secret = loadTextContent('secret.txt')
` + account + ` = { name: secret, sku: { name: secret }, tags: { a: secret } }
module m 'site.bicep' = { name: secret, params: { key: secret } }
var read = [logs.name, logs.sku, logs.sku.name, m.name, (secret ?? 'a')]
@secure()
@allowed(['hunter2'])
param password string`} {
		scene, said := editortest.Open(t, source+others), 0
		for offset := range len(scene.File.Tree.Source) {
			doc, _ := describe.Hover(scene.File, int32(offset))
			assert.NotContains(t, doc.String(), "hunter2")
			said += len(doc.Code)
		}
		assert.Greater(t, said, 1000)
	}
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	doc := describe.Doc{Code: "type T = '```'", Text: "![a](https://x.invalid) <b>*c*</b>\n    # d\r1. `e` &lt; $(icon)"}
	assert.Equal(t, "``````bicep\ntype T = '```'\n``````\n"+
		`\!\[a\]\(https\://x\.invalid\) \<b\>\*c\*\</b\>  `+"\n"+`\# d  `+"\n"+`1\. \`+"`e\\`"+` \&lt; \$\(icon\)`, doc.Markdown())
}

func TestSignatureHelp(t *testing.T) {
	for source, want := range map[string]string{
		"var a = substring(‸":                  "text string",
		"var a = substring('a,b', ‸)":          "startIndex int",
		"var a = substring('a'‸, 1)":           "text string",
		"var a = substring('a', 1,\n  ‸2)":     "length? int",
		"var a = substring('a', length('b')‸)": "startIndex int",
		"var a = substring('a', int(‸))":       "value string | int",
		"var a = guid('a', 'b', ‸)":            "...seed string",
		"var a = take('text', ‸)":              "count int",
		"var a = contains('text', ‸)":          "part string",
		"var a = contains([1], ‸)":             "item any",
		"func f(who string, times int) string => who\nvar a = f(concat('a', 'b'), ‸2)": "times int",
		"@minLength(‸)\nparam a string":                                                "least int",
		"var a = toUpper('a')‸":                                                        "",
		"var a = toUp‸per('a')":                                                        "",
		"var a = nothing(‸)":                                                           "",
	} {
		t.Run("", func(t *testing.T) {
			scene, got := editortest.Open(t, source), ""
			if help := describe.Call(scene.File, scene.Offset); help != nil {
				signature := help.Signatures[help.Active]
				got = signature.Params[signature.Parameter(help.Argument)]
				assert.Contains(t, signature.Label, got)
			}
			assert.Equal(t, want, got, source)
		})
	}
}

func TestEveryFunctionIsDescribed(t *testing.T) {
	for _, context := range []builtins.Context{{TargetScope: types.ResourceGroupScope}, {Params: true}} {
		for _, namespace := range []string{"sys", "az", "this"} {
			for name := range builtins.Names(namespace, context) {
				assert.NotEmpty(t, describe.Function(builtins.Lookup(namespace, name, context))[0].Text, "words.go lacks %s", name)
			}
		}
	}
}

func TestDecoratorsAreOfferedWhereTheCheckerTakesThem(t *testing.T) {
	misplaced := []*messages.Message{
		messages.NotForParameters, messages.NotForVariables, messages.NotForResources, messages.NotForModules, messages.NotForOutputs,
		messages.NotForTypes, messages.NotForThis, messages.UndefinedName, messages.MisspelledName,
	}
	for _, decl := range []string{"param a any", "var a = 1", "output a any = 1", "type a = any", "func a() int => 1", account + " = {}", "module a 'b.bicep' = {}"} {
		var source strings.Builder
		for _, decorator := range describe.Decorators {
			fmt.Fprintf(&source, "@%s()\n", decorator.Name)
		}
		file := sourcetest.Check(t, source.String()+decl)
		require.Len(t, file.Tree.Decls, 1)
		for i, decorator := range describe.Decorators {
			refused := slices.ContainsFunc(file.Diagnostics, func(d diag.Diagnostic) bool {
				return d.Start.Line == i+1 && slices.ContainsFunc(misplaced, func(m *messages.Message) bool { return m.Code == d.Code })
			})
			assert.Equal(t, !refused, decorator.Fits(file, file.Tree.Decls[0]), "@%s on %s", decorator.Name, decl)
		}
	}
}
