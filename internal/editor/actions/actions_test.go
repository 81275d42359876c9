package actions_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/editor/actions"
	"github.com/bicepx/bicepx/internal/editor/editortest"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

func edited(scene editortest.Scene, edits []diag.Edit) string {
	if edits == nil {
		return scene.File.Tree.Source
	}
	return messages.Apply(scene.File.Tree.Source, []diag.Fix{{Edits: edits}})
}

func TestActionsAtACursor(t *testing.T) {
	const who = "param who string\n"
	for source, want := range map[string][]string{
		who + "output a array = [\n  ‸concat('a', who)\n  concat(who, 'b')\n]\n": {
			who + "output a array = [\n  'a${who}'\n  concat(who, 'b')\n]\n",
			who + "output a array = [\n  #disable-next-line prefer-interpolation\n  concat('a', who)\n  concat(who, 'b')\n]\n",
		},
		who + "#disable-next-line BCP081 // why\r\noutput a string = ‸concat('a', who)\n": {
			who + "#disable-next-line BCP081 // why\r\noutput a string = 'a${who}'\n",
			who + "#disable-next-line BCP081 prefer-interpolation // why\r\noutput a string = concat('a', who)\n",
		},
		"param whose string\noutput a string = ‸whos\n": {
			"param whose string\noutput a string = whose\n",
			"param whose string\nparam whos string\noutput a string = whos\n",
			"param whose string\nvar whos = ''\noutput a string = whos\n",
		},
		"// All\n\n// Own\n@description('a')\noutput a int[] = [‸port]\n": {
			"// All\n\nparam port int\n// Own\n@description('a')\noutput a int[] = [port]\n",
			"// All\n\nvar port = 0\n// Own\n@description('a')\noutput a int[] = [port]\n",
		},
		"output a int = ‸unheard()\n":                               nil,
		who + "output a string = $'''\n${‸concat('a', who)}\n'''\n": {who + "output a string = $'''\n${'a${who}'}\n'''\n"},
		"output a int = ‸1\n":                                       nil,
	} {
		t.Run("", func(t *testing.T) {
			scene := editortest.Open(t, source)
			var got []string
			for _, action := range actions.In(scene.File, ast.Span{Start: scene.Offset, End: scene.Offset}) {
				got = append(got, edited(scene, action.Edits))
			}
			assert.Equal(t, want, got)
		})
	}
}

func TestASelectionGetsTheActionsOfItsFirstHundredFindings(t *testing.T) {
	var source strings.Builder
	for i := range 150 {
		fmt.Fprintf(&source, "var idle%d = 1\n", i)
	}
	found := actions.In(editortest.Open(t, source.String()).File, ast.Span{End: int32(source.Len())})
	assert.Equal(t, 100, found[len(found)-1].For.Start.Line)
}

func TestFixAllTakesOnlyTheSafeFixes(t *testing.T) {
	scene := editortest.Open(t, "param idle string\nparam who string\noutput a string = '${who}'\n")
	assert.Equal(t, "param idle string\nparam who string\noutput a string = who\n", edited(scene, actions.FixAll(scene.File)))
}

func TestFormat(t *testing.T) {
	for source, want := range map[string]string{
		"// Kept\nvar  a={b:1\nc:2}\n// Kept\n": "// Kept\nvar a = { b: 1, c: 2 }\n// Kept\n",
		"var  a = 1 +\n":                        "var  a = 1 +\n",
		"var a = [\n1\n]\n-- bicepconfig.json --\n" + `{"formatting": {"indentKind": "Tab", "newlineKind": "CRLF"}}`: "var a = [\r\n\t1\r\n]\r\n",
	} {
		t.Run("", func(t *testing.T) {
			scene := editortest.Open(t, source)
			edits, err := actions.Format(scene.File)
			require.NoError(t, err)
			assert.Equal(t, want, edited(scene, edits))
		})
	}
	_, err := actions.Format(editortest.Open(t, "var  a = 1\n-- bicepconfig.json --\n{").File)
	require.ErrorContains(t, err, "bicepconfig.json")
}
