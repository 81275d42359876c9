package params_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/tools/sourcetest"
	"github.com/bicepx/bicepx/semantic"
)

func TestDiagnosticsQuoteNoSecret(t *testing.T) {
	t.Setenv("BICEPX_CACHE", t.TempDir())
	t.Setenv("PASSWORD", "hunter2")
	const read = "readEnvironmentVariable('PASSWORD')"
	const variants = "@discriminator('kind')\nparam login ({\nkind: 'key'\n@secure()\nkey: string\n} | {kind: 'none'})?\n"
	printed := func(assignments string) string {
		root := t.TempDir()
		program, err := semantic.Load(t.Context(), filepath.Join(root, "main.bicepparam"), semantic.Options{NoRestore: true, Overlay: map[string]string{
			filepath.Join(root, "main.bicep"):      "@secure()\nparam secret object = {}\nparam size int = 1\n" + variants,
			filepath.Join(root, "key.txt"):         "hunter2",
			filepath.Join(root, "keys.bicep"):      "@export()\nvar key = 'hunter2'\n",
			filepath.Join(root, "base.bicepparam"): "using none\nparam secret = " + read + "\n",
			filepath.Join(root, "main.bicepparam"): "using 'main.bicep'\n" + assignments,
		}})
		require.NoError(t, err)
		require.True(t, program.HasErrors(), assignments)
		var all strings.Builder
		for _, d := range program.Diagnostics() {
			all.WriteString(strings.ToLower(d.String()))
		}
		return all.String()
	}
	for _, assignments := range []string{
		"param secret = " + read,
		"param secret = toUpper(" + read + ")",
		"var pin = int(" + read + ")\nparam secret = {pin: pin}",
		"var text = " + read + "\nvar sum = text + 1\nparam secret = {sum: sum}",
		"param login = {kind: 'key', key: [" + read + "]}",
		"extends 'base.bicepparam'",
		"param secret = 'hunter2'",
		"param secret = {pin: int('hunter2')}",
		"param secret = {pin: json('hunter2')}",
		"param secret = loadTextContent('key.txt')",
		"param secret = loadJsonContent('key.txt')",
		"param secret = loadYamlContent('key.txt')",
		"var key = ['hunter2']\nparam login = {kind: 'key', key: key}",
		"import {key} from 'keys.bicep'\nparam secret = key",
	} {
		assert.NotContains(t, printed(assignments), "hunter2", assignments)
	}
	assert.Contains(t, printed("param size = "+read), "hunter2", "a value for an ordinary parameter is shown")
}

func TestDiagnosticsOfTemplatesQuoteNoSecret(t *testing.T) {
	const server = "resource s 'Microsoft.Compute/virtualMachines@2024-03-01' = {\nname: 's', location: 'x', properties: {osProfile: %s}\n}"
	const module = "module m 'lib.bicep' = {params: %s}"
	for source, quoted := range map[string]bool{
		"@secure()\nparam p object = 'hunter2'":                      false,
		"@secure()\noutput o object = 'hunter2'":                     false,
		fmt.Sprintf(module, "{secret: 'hunter2'}"):                   false,
		fmt.Sprintf(module, "{secret: loadTextContent('key.txt')}"):  false,
		fmt.Sprintf(module, "{secret: v}") + "\nvar v = ['hunter2']": false,
		fmt.Sprintf(server, "{adminPassword: ['hunter2']}"):          false,
		fmt.Sprintf(server, "{adminUsername: ['hunter2']}"):          true,
		fmt.Sprintf(module, "{size: 'hunter2'}"):                     true,
	} {
		file := sourcetest.Load(t, txtar.Parse([]byte("-- main.bicep --\n"+source+
			"\n-- lib.bicep --\n@secure()\nparam secret object = {}\nparam size int = 1\n-- key.txt --\nhunter2")))[0]
		printed := fmt.Sprint(file.Diagnostics)
		assert.Equal(t, quoted, strings.Contains(printed, "hunter2"), printed)
		assert.Equal(t, !quoted, strings.Contains(printed, "withheld"), printed)
	}
}

func TestALimitIsNamedEvenForASecret(t *testing.T) {
	source := "using none\nparam p = reduce(range(0, 60), any('hunter2'), (inner, _) => [inner, inner])\n"
	sourcetest.WorkIn(t, "-- main.bicepparam --\n"+source)
	program, err := semantic.Load(t.Context(), "main.bicepparam", semantic.Options{NoRestore: true})
	require.NoError(t, err)
	require.Len(t, program.Diagnostics(), 1)
	assert.Contains(t, program.Diagnostics()[0].Message, "the limit of 16 MiB")
}
