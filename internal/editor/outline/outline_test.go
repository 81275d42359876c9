package outline_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/editor/editortest"
	"github.com/bicepx/bicepx/internal/editor/outline"
)

const source = `import { a } from 'lib.bicep'
import * as lib from 'lib.bicep'
// One
// Two
var broken = 1 +
// #region Storage
type Size = { width: int }
resource logs 'Microsoft.Storage/storageAccounts@2023-01-01' = if (a) {
  name: 'logs'
  resource blobs 'blobServices' = { name: 'default' }
} else existing {
  name: 'old'
}
// #endregion
output ports array = [
  80
]
-- lib.bicep --
@export()
var a = true
output logsPort int = 1
param catalogs int
`

func TestSymbolsGoOnBelowAMistake(t *testing.T) {
	tree := editortest.Open(t, source).File.Tree
	var list func([]outline.Symbol) string
	list = func(symbols []outline.Symbol) (text string) {
		for _, symbol := range symbols {
			assert.True(t, symbol.Span.Contains(symbol.At))
			text += fmt.Sprintf("%s %s:%d(%s)", symbol.Keyword, symbol.Name, tree.Line(symbol.At.Start), list(symbol.Children))
		}
		return text
	}
	assert.Equal(t, "var broken:5()type Size:7( width:7())resource logs:8(resource blobs:10())output ports:15()", list(outline.Symbols(tree)))
}

func TestFolds(t *testing.T) {
	assert.Equal(t, []outline.Fold{
		{First: 1, Last: 2, Kind: outline.Imports}, {First: 3, Last: 4, Kind: outline.Comments}, {First: 6, Last: 14, Kind: outline.Region},
		{First: 8, Last: 10}, {First: 11, Last: 12}, {First: 15, Last: 16},
	}, outline.Folds(editortest.Open(t, source).File.Tree))
}

func TestSearchPutsTheClosestFirstAndFollowsEdits(t *testing.T) {
	scene, index := editortest.Open(t, source), outline.Index{}
	search := func(query string) (names []string) {
		found, err := index.Search(t.Context(), scene.Snapshot(), query)
		require.NoError(t, err)
		for _, one := range found {
			names = append(names, fmt.Sprintf("%s %s:%d", one.Name, filepath.Base(one.Path), one.Start.Line))
		}
		return names
	}
	assert.Equal(t, []string{"logs main.bicep:8", "logsPort lib.bicep:3", "catalogs lib.bicep:4"}, search("LOGS"))
	assert.Equal(t, []string{"logsPort lib.bicep:3"}, search("lprt"))
	scene.SetText(filepath.Join(scene.Folder, "lib.bicep"), strings.Repeat("var other = 1\n", outline.MostFound+1))
	assert.Empty(t, search("lprt"))
	assert.Len(t, search(""), outline.MostFound)
}

func TestTokens(t *testing.T) {
	file := editortest.Open(t, `@secure()
param prefix string
var names = [for i in range(0, 2): { long: sys.toUpper(prefix), for: names.in }]
resource r 'A.B/c@2020-01-01' = if (true) {} /* if */ else update {}
`).File
	var got []string
	for _, token := range outline.Tokens(file) {
		got = append(got, file.Tree.Text(token.Span)+":"+outline.ClassNames[token.Class]+map[bool]string{true: "!"}[token.Declares])
	}
	assert.Equal(t, strings.Fields(`secure:decorator param:keyword prefix:parameter! string:type
		var:keyword names:variable! for:keyword i:variable! in:keyword range:function long:property sys:namespace toUpper:function
		prefix:parameter for:property names:variable in:property resource:keyword r:variable! if:keyword else:keyword update:keyword`), got)
}
