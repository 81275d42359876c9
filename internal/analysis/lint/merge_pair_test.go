package lint_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

var update = flag.Bool("update", false, "record the results of fixes")

// In the archive, fixed-NAME is what the fix makes of NAME.bicep. A file that has none must get no fix.
func TestMergedPairsDeployAsBefore(t *testing.T) {
	const path = "testdata/merged-pairs.txtar"
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	for _, file := range sourcetest.Load(t, archive) {
		name := strings.TrimSuffix(filepath.Base(file.Path), ".bicep")
		t.Run(name, func(t *testing.T) {
			require.False(t, messages.HasError(file.Diagnostics), file.Diagnostics)
			found := findings(file, "prefer-arms")
			require.Len(t, found, 1)
			at := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == "fixed-"+name })
			if at < 0 {
				assert.Empty(t, found[0].Fixes())
				return
			}
			require.Len(t, found[0].Fixes(), 1)
			assert.False(t, found[0].Fixes()[0].Safe)
			fixed := messages.Apply(file.Tree.Source, found[0].Fixes())
			if *update {
				archive.Files[at].Data = []byte(fixed)
			}
			assert.Equal(t, string(archive.Files[at].Data), fixed)
			for _, id := range []string{"", theirs} {
				assert.Equal(t, deployed(t, file, file.Tree.Source, id), deployed(t, file, fixed, id))
			}

			windows := strings.NewReplacer("\n", "\r\n").Replace
			other := sourcetest.Load(t, &txtar.Archive{Files: []txtar.File{archive.Files[0], {Name: "main.bicep", Data: []byte(windows(file.Tree.Source))}}})[0]
			assert.Equal(t, windows(fixed), messages.Apply(other.Tree.Source, findings(other, "prefer-arms")[0].Fixes()))
		})
	}
	if *update {
		require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o600))
	}
}

const (
	hub    = "/subscriptions/" + evaltest.Subscription + "/resourceGroups/hub"
	theirs = hub + "/providers/Microsoft.Network/routeTables/theirs"
)

// deployed returns the writes, in order, and the outputs of a text in the place of a file.
func deployed(t *testing.T, file *model.File, text, id string) [2]string {
	template := evaltest.Compile(t, file.Path, map[string]string{file.Path: text})
	old := evaltest.Parse(t, `{"properties": {"disableBgpRoutePropagation": false}}`)
	cloud := &evaltest.Cloud{State: ojson.Object{{Key: hub, Value: ojson.Object{}}, {Key: theirs, Value: old}, {Key: strings.Replace(theirs, "hub", "rg", 1), Value: old}}}
	options := evaltest.Options(template)
	options.Cloud, options.Transparent = cloud, func(ojson.Object) bool { return true }
	result, err := eval.Deploy(template, evaltest.Parameters(ojson.Object{ojson.Text("id", id)}), options)
	require.NoError(t, err, text)
	return [...]string{ojson.Marshal(cloud.Writes), ojson.Marshal(result.Outputs)}
}

func TestPlainBicepSilencesPreferArms(t *testing.T) {
	source := "param c bool\nresource a " + table + " = if (c) { name: 'a' }\nresource b " + table + " existing = if (!c) { name: 'b' }\n"
	assert.Len(t, findings(sourcetest.Check(t, source), "prefer-arms"), 1)
	assert.Empty(t, findings(sourcetest.Load(t, withConfig(source, `{"analyzers": {"core": {"rules": {"plain-bicep": {"level": "info"}}}}}`))[0], "prefer-arms"))
}
