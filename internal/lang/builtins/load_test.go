package builtins_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestLoadText(t *testing.T) {
	each(t, "param name string", `
		loadTextContent('plain') --> "é\r\n"
		loadTextContent('marked') --> "é"
		loadTextContent('wide') --> "é"
		loadTextContent('wide', 'utf-8') --> BCP185 "é"
		loadTextContent('latin', 'iso-8859-1') --> "é"
		loadTextContent('latin') --> BCX165
		loadTextContent('latin', 'us-ascii') --> BCX165
		loadTextContent('latin', 'utf-16') --> BCX165
		loadTextContent('big-endian', 'utf-16BE') --> "é"
		loadTextContent('plain', 'utf-7') --> BCP070
		loadFileAsBase64('wide') --> "//7pAA=="
		loadTextContent(name) --> BCP032
		loadTextContent('') --> BCP050
		loadTextContent('/plain') --> BCP051
		loadTextContent('a|b') --> BCP085
		loadTextContent('plain.') --> BCP086
		loadTextContent('a\\b') --> BCP098
		loadTextContent('absent') --> BCP091
		loadTextContent('folder') --> BCP275`,
		map[string]string{
			"plain": "é\r\n", "marked": "\ufeffé", "wide": "\xff\xfe\xe9\x00", "latin": "\xe9", "big-endian": "\x00\xe9", "folder/file": "",
		})
}

func TestLoadLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	each(t, "", `
		length(loadTextContent('longest')) --> 131072
		loadTextContent('longer') --> BCP184
		length(loadFileAsBase64('largest')) --> 131072
		loadFileAsBase64('larger') --> BCP184
		loadJsonContent('huge') --> BCP184
		loadYamlContent('bomb') --> BCP340
		loadYamlContent('cycle') --> BCP340
		loadJsonContent('deep', '$..*..*..*..*..*') --> BCP235`,
		map[string]string{
			"longest": "\ufeff" + strings.Repeat("€", 131072), "longer": "\ufeff" + strings.Repeat("€", 131073),
			"largest": strings.Repeat("x", 98304), "larger": strings.Repeat("x", 98305),
			"huge": strings.Repeat(" ", 1<<20) + "1", "bomb": bomb, "cycle": "&a [*a]",
			"deep": strings.Repeat("[", 200) + strings.Repeat("]", 200),
		})
}

func TestJSONPath(t *testing.T) {
	each(t, "", `
		loadJsonContent('d', 'my-key.list[1]') --> 2
		loadJsonContent('d', '$.my-key.list[0,2]') --> [1,3]
		loadJsonContent('d', '.my-key.list[-2:]') --> [2,3]
		loadJsonContent('d', '[\'my-key\'][\'a.b\']') --> true
		loadJsonContent('d', '$schema') --> "s"
		loadJsonContent('d', 'order.*') --> [1,2,3]
		loadJsonContent('d', '$..name') --> ["a","b"]
		loadJsonContent('d', 'rows[?(@.price > 1.5)].name') --> "b"
		loadJsonContent('d', 'rows[?(@.more.is-on == true)].name') --> "a"
		loadJsonContent('d', 'rows[?search(@.name, \'^b\')].price') --> 2.5
		loadJsonContent('d', 'rows[?(@.price <> 1)].name') --> "b"
		loadJsonContent('d', 'rows[?(@.price === 1)].name') --> "a"
		loadJsonContent('d', 'rows[?(@.name !== \'a\')].name') --> "b"
		loadJsonContent('d', 'rows[?(@.name =~ /^[A]|\\/\'/i)].name') --> "a"
		loadJsonContent('d', 'rows[?(@.price > 0 && @.name=~/b$/)].name') --> "b"
		loadJsonContent('d', 'rows[?(@.name =~ \'/b/\')].name') --> "b"
		loadJsonContent('d', 'rows[?(@.price == 1 || @.name =~ /(/)].name') --> BCP235
		loadJsonContent('d', 'rows[?(@.more.is-on != false)].name') --> "a"
		loadJsonContent('d', 'rows[?(@.price > \'2\')].name') --> "b"
		loadJsonContent('d', 'rows[?(@.price == \'1\')].name') --> BCP235
		loadJsonContent('d', 'rows[?(@.* == true || @..is-on == true)].name') --> "a"
		loadJsonContent('d', 'rows[?(@.price == 1 && @.name == \'a\' || @.price == 2.5)].name') --> "a"
		loadJsonContent('d', 'rows[?(!@.more && (length(@.name) == 1))].name') --> "b"
		loadJsonContent('d', 'rows[?compare(match(@, @), 1, 1)]') --> BCP235
		loadJsonContent('d', 'deep..n') --> [1,2]
		loadJsonContent('d', 'deep.in..*') --> [{"n":1},1]
		loadJsonContent('d', 'mixed.*[*]') --> 1
		loadJsonContent('d', 'mixed[*].*') --> [1,2]
		loadJsonContent('d', 'fractions') --> [1,1.5,100,1E+17,1E-05]
		loadJsonContent('d', 'nothing') --> null
		[loadJsonContent('d', 'order.z'), loadJsonContent('d', 'my-key.list[-1]')] --> [1, 3]
		loadJsonContent('d', 'absent') --> BCP235
		loadJsonContent('d', '$.') --> BCP235
		loadJsonContent('d', '[]') --> BCP235
		loadJsonContent('d', '[\'') --> BCP235
		loadJsonContent('d').absent --> BCP053
		loadJsonContent('cut') --> BCP186`,
		map[string]string{"cut": `{"a": [1`, "d": `{ // a comment
			"$schema": "s", "nothing": null, "order": {"z": 1, "a": 2, "m": 3}, "fractions": [1.0, 1.50, 1e2, 1e17, 0.00001],
			"deep": {"in": {"n": 1}, "n": 2}, "mixed": {"list": [1], "object": {"a": 2}},
			"my-key": {"list": [1, 2, 3], "a.b": true},
			"rows": [{"name": "a", "price": 1, "more": {"is-on": true}}, {"name": "b", "price": 2.50}],
		}`})
}

func TestYAML(t *testing.T) {
	each(t, "", `
		loadYamlContent('y', 'text') --> ["yes","no","2020-01-01","1","1","12:30"]
		loadYamlContent('y', 'other') --> [true,null,10,31,1.5,1000]
		loadYamlContent('y', 'merged') --> {"z":1,"a":3}
		loadYamlContent('y', 'block') --> "a\nb\n"
		loadYamlContent('versioned') --> {"a":"yes"}
		loadYamlContent('twice') --> BCP340
		loadYamlContent('two') --> BCP340
		loadYamlContent('empty') --> BCP340
		loadYamlContent('infinite') --> BCP340`,
		map[string]string{"versioned": "# note\n%YAML 1.2\n---\na: yes", "two": "---\na: 1\n---\na: 2", "twice": "a: 1\na: 2", "empty": "# nothing", "infinite": "a: .inf", "y": strings.Join([]string{
			`text: [yes, no, 2020-01-01, "1", !!str 1, 12:30]`,
			`other: [True, ~, 010, 0x1F, 1.50, 1e3]`,
			`base: &base {z: 1, a: 2}`,
			`merged: {<<: *base, a: 3}`,
			`block: |`, `  a`, `  b`, `---`,
		}, "\r\n")})
}

func TestLoadDirectoryFileInfo(t *testing.T) {
	each(t, "", `
		loadDirectoryFileInfo('./d/', '?.json') --> [{"relativePath":"d/a.json","baseName":"a.json","extension":".json"},{"relativePath":"d/B.json","baseName":"B.json","extension":".json"}]
		loadDirectoryFileInfo('d', '[x]*') --> [{"relativePath":"d/[x]","baseName":"[x]","extension":""}]
		loadDirectoryFileInfo('d', '*.txt') --> []
		loadDirectoryFileInfo('d', 'sub/*') --> BCP429
		loadDirectoryFileInfo('absent') --> BCP428
		loadDirectoryFileInfo('d/a.json') --> BCP430`,
		map[string]string{"d/B.json": "", "d/a.json": "", "d/[x]": "", "d/sub/c.json": ""})
}
