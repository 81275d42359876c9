package hints_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/editortest"
	"github.com/bicepx/bicepx/internal/editor/hints"
)

// Each archive has its hints between «». T stands for a resource type.
func TestHints(t *testing.T) {
	t.Setenv("SECRET", "hunter2")
	for name, archive := range map[string]string{
		"arms": `param env string
param id string = ''
param prefix string = toUpper(env)
var logs = '${prefix}-logs'
resource a T = if (empty(id)) existing {«live» name: logs«= 'PROD-logs'» } else existing {«not live» id: id }
resource b T existing = if (env == 'test') {«not live» name: env }
resource c T existing = { name: 'written' }
resource d T = if (env == 'prod') existing {«live»
  name: 'd'
  resource e 'blobServices' existing = { name: env«= 'prod'» }
} else existing {«not live»
  name: 'd'
  resource e 'blobServices' existing = { name: env }
}
module m 'empty.bicep' = if (env != 'prod') {«not live»} else {«live» name: '${env}\n\u{202E}'«= 'prod\n\u{202E}'» }
-- p.bicepparam --
using 'main.bicep'
param env = 'prod'`,

		"what only Azure knows": `param env string
param location string = resourceGroup().location
resource a T = if (location == 'westus') existing { name: '${env}${uniqueString(location)}'«= 'prod…'» } else existing { name: location }
resource b T existing = if (location == 'westus' && env == 'test') {«not live» name: env }
resource c T existing = if (location == 'westus' || !(env == 'test')) {«live» name: '${location}' }
-- p.bicepparam --
using 'main.bicep'
param env = 'prod'`,

		"loops": `param names array
resource a T existing = [for (name, i) in names: { name: '${name}${i}'«= 'a0', 'b1', 'c2' and 2 more» }]
resource b T = [for name in names: if (name < 'c') existing {«live for 2 of 5» name: name«= 'a', 'b'» } else existing {«live for 3 of 5» name: 'x' }]
resource d T existing = [for i in range(0, 2): [for name in take(names, i + 1): { name: '${i}${name}'«= '0a', '1a', '1b'» }]]
resource c T existing = [for name in split(resourceGroup().name, '-'): if (name == 'a') { name: 'x${length(names)}' }]
-- p.bicepparam --
using 'main.bicep'
param names = ['a', 'b', 'c', 'd', 'e']`,

		"secrets": `@secure()
param password string
param deRived string
param sibling string
param inherited string
param fromDefault string = password
param login { user: string, @secure()
  key: string }
param plain string
resource a T existing = if (password == 'hunter2') { name: password }
resource b T existing = { name: '${plain}-${deRived}-${sibling}-${inherited}-${fromDefault}-${login.key}'«= 'open-…-…-…-…-…'» }
-- p.bicepparam --
using 'main.bicep'
extends 'base.bicepparam'
param deRived = toUpper(password)
param sibling = base.password
param login = { user: plain, key: 'hunter2' }
param plain = 'open'
-- base.bicepparam --
using none
var secret = readEnvironmentVariable('SECRET')
param password = secret
param inherited = secret`,
	} {
		t.Run(name, func(t *testing.T) {
			archive = strings.ReplaceAll(archive, " T ", " 'Microsoft.Storage/storageAccounts@2023-01-01' ")
			scene := editortest.Open(t, regexp.MustCompile(`«.*?»`).ReplaceAllString(archive, "")+"\n-- empty.bicep --")
			parameters := scene.Checked(t, "p.bicepparam")
			inputs, err := hints.InputsOf(parameters, scene.File.Path)
			require.NoError(t, err)
			require.NotNil(t, inputs, "%v %v", parameters.Diagnostics, scene.File.Diagnostics)
			got := scene.File.Tree.Source
			found, err := hints.In(t.Context(), scene.File, inputs, ast.Span{End: int32(len(got))})
			require.NoError(t, err)
			for _, hint := range slices.Backward(found) {
				got = got[:hint.Offset] + "«" + hint.Text + "»" + got[hint.Offset:]
			}
			want, _, _ := strings.Cut(archive, "-- ")
			assert.Equal(t, want, got)
		})
	}
}

func TestTheParametersOfAnotherTemplateAreRefused(t *testing.T) {
	scene := editortest.Open(t, "\n-- other.bicep --\n-- p.bicepparam --\nusing 'other.bicep'")
	_, err := hints.InputsOf(scene.Checked(t, "p.bicepparam"), scene.File.Path)
	require.ErrorContains(t, err, "p.bicepparam is not for main.bicep")
}

func TestWhatTakesTooManyStepsGetsNoHint(t *testing.T) {
	const resource = "resource %s 'A.B/c@2020-01-01' existing = { name: %s }\n"
	scene := editortest.Open(t, "var all = range(0, 9000)\n"+fmt.Sprintf(resource, "quick", "toLower('Q')")+
		fmt.Sprintf(resource, "slow", "string(length(map(all, i => length(map(all, j => j)))))"))
	found, err := hints.In(t.Context(), scene.File, hints.Inputs{}, ast.Span{End: int32(len(scene.File.Tree.Source))})
	require.NoError(t, err)
	require.Len(t, found, 1)
	assert.Equal(t, "= 'q'", found[0].Text)
}
