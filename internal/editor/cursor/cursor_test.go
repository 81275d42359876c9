package cursor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/editor/editortest"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func TestExpectedGoesOnInUnfinishedText(t *testing.T) {
	for source, want := range map[string]string{
		"func f(a int, b { c: bool[] }) int => a\nvar x = f(1, { c: [(‸": "bool",
		"var x = substring('a', ‸":                                       "int",
		"param a int?\noutput x int = a ?? ‸":                            "int",
		"param a 'x' | 'y'\nvar x = a != ‸":                              "'x' | 'y'",
		"var x = 1 + ‸":                                                  "",
	} {
		t.Run("", func(t *testing.T) {
			scene, got := editortest.Open(t, source), ""
			if expected := cursor.Expected(scene.File, cursor.Node(scene.File.Tree, scene.Offset).(ast.Expr)); expected != nil {
				got = types.Name(expected)
			}
			assert.Equal(t, want, got, source)
		})
	}
}
