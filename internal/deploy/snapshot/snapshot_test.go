package snapshot_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
)

func take(t testing.TB, template string) *snapshot.Snapshot {
	s, err := snapshot.Take(evaltest.Parse(t, template), nil, snapshot.Scope{SubscriptionID: evaltest.Subscription, ResourceGroup: "rg"})
	require.NoError(t, err)
	return s
}

func text(t testing.TB, s *snapshot.Snapshot) string {
	var out strings.Builder
	require.NoError(t, s.Write(&out))
	return strings.ReplaceAll(out.String(), evaltest.Group+"/providers", "~")
}

func TestWhatOnlyAzureKnowsIsSaidOrLeftOut(t *testing.T) {
	s := take(t, `{"languageVersion": "2.0", "imports": {"graph": {"provider": "Graph"}}, "resources": {
		"perhaps": {"type": "A.B/c", "apiVersion": "1", "name": "a", "condition": "[equals(environment().name, 'x')]"},
		"many": {"type": "A.B/c", "apiVersion": "1", "name": "b", "copy": {"name": "many", "count": "[length(resourceGroup().tags)]"}},
		"linked": {"type": "Microsoft.Resources/deployments", "apiVersion": "1", "name": "l", "properties": {"templateLink": {"id": "spec"}}},
		"app": {"import": "graph", "type": "apps@v1", "properties": {"owner": "[reference('other').id]"}},
		"other": {"import": "graph", "type": "users@v1", "existing": true, "properties": {}}}}`)
	assert.JSONEq(t, `{"predictedResources": [
		{"id": "~/A.B/c/a", "type": "A.B/c", "name": "a", "apiVersion": "1", "condition": "[equals(environment().name, 'x')]"},
		{"id": "~/Microsoft.Resources/deployments/l", "type": "Microsoft.Resources/deployments", "name": "l", "apiVersion": "1", "properties": {"templateLink": {"id": "spec"}}},
		{"type": "apps@v1", "properties": {"owner": "[reference('other').id]"}}],
	"diagnostics": [
		" Warning ResourceShortCircuited: resource \"many\" is left out, because the count of its loop is not known: [length(resourceGroup().tags)].",
		" Warning NestedDeploymentShortCircuited: what resource \"linked\" deploys is left out, because its template or its parameters are not known offline."],
	"outputs": {},
	"bicepx": {"format": 2, "scope": {"subscriptionId": "`+evaltest.Subscription+`", "resourceGroup": "rg"}, "arms": [], "updates": [], "stable": [],
		"writes": {"apps@v1": {"extension": {"provider": "Graph"}}},
		"unsettled": {
			"existing other": {"extension": {"provider": "Graph"}, "type": "users@v1", "properties": {}},
			"loop many": {"count": "[length(resourceGroup().tags)]", "each": [{"id": "~/A.B/c/b", "type": "A.B/c", "name": "b", "apiVersion": "1", "@write": "whole"}]}}}}`, text(t, s))
}

func TestAnotherSpellingIsNoDifference(t *testing.T) {
	now := take(t, `{"resources": [
		{"type": "Microsoft.Resources/deployments", "apiVersion": "1", "name": "m", "properties": {"template": {"outputs": {"o": {"value": "known"}}}}},
		{"type": "A.B/c", "apiVersion": "1", "name": "[format('a{0}', deployment().name)]", "properties": {"same": "known", "other": "[environment().name]"}}]}`)
	old, err := snapshot.Parse(strings.ReplaceAll(`{"predictedResources": [{"id": "[CONCAT('~/', concat('A.B/c/a', deployment().name))]", "type": "A.B/c", "apiVersion": "1",
		"properties": {"same": "[reference('~/Microsoft.Resources/deployments/m', '1').outputs.o.value]", "other": "[environment().portal]"}}]}`, "~", evaltest.Group+"/providers"))
	require.NoError(t, err)
	pairs := now.Compare(old)
	require.Len(t, pairs, 1)
	require.Len(t, pairs[0].Deltas, 1)
	assert.Equal(t, "properties.other", pairs[0].Deltas[0].Path.String())
}

func TestADamagedFileIsRefused(t *testing.T) {
	const additions = `{"predictedResources": [], "bicepx": {"format": 1, "arms": [], "stable": []`
	for file, want := range map[string]string{
		`[]`:                           `no array "predictedResources"`,
		`{"predictedResources": [{}]}`: "predictedResources[0] has neither",
		additions + `}}`:               "bicepx.updates is not an array",
		additions + `, "updates": [{"id": "a", "type": "b", "patch": {}, "onDestroy": "merge"}]}}`: "bicepx.updates[0] is incomplete",
	} {
		_, err := snapshot.Parse(file)
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkTake(b *testing.B) {
	const template = `{"resources": [{"type": "A.B/c", "apiVersion": "1", "copy": {"name": "all", "count": 800},
		"name": "[format('n{0}', uniqueString(resourceGroup().id, string(copyIndex())))]",
		"properties": {"prefix": "[cidrSubnet('10.0.0.0/8', 24, copyIndex())]", "key": "[listKeys(resourceId('A.B/d', 'x'), '1').keys[0].value]"}}]}`
	b.ReportAllocs()
	for b.Loop() {
		take(b, template)
	}
}
