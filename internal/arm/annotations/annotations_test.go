package annotations

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func parse(t *testing.T, text string) ojson.Object {
	t.Helper()
	value, err := ojson.Parse(text)
	require.NoError(t, err)
	return value.(ojson.Object)
}

func TestReadJoinsOurMetadataAndSkipsTheUsers(t *testing.T) {
	read, err := Read(parse(t, `{"metadata": {
		"bicepx": "the user's",
		"bicepx_2": {"format": 1, "declarations": [{"symbol": "a", "arms": ["deploy", "existing"], "variable": "a_live"}]},
		"bicepx_3": {"format": 1, "declarations": [{"symbol": "b", "arms": ["deploy"], "stable": ["location"]}]}}}`))
	require.NoError(t, err)
	assert.Equal(t, []Declaration{
		{Symbol: "a", Arms: []Mode{Deploy, Existing}, Variable: "a_live"},
		{Symbol: "b", Arms: []Mode{Deploy}, Stable: []string{"location"}},
	}, read.Declarations)
}

func TestReadRefusesWhatItCannotUnderstand(t *testing.T) {
	_, err := Read(parse(t, `{"metadata": {"bicepx": {"format": 3, "declarations": []}}}`))
	require.ErrorContains(t, err, "upgrade bicepx")
	_, err = Read(parse(t, `{"metadata": {"bicepx": {"format": 1, "declarations": 3}}}`))
	require.ErrorContains(t, err, "damaged")
}

func TestInstances(t *testing.T) {
	values := parse(t, `{"one": {"arm": 2, "id": "/a"}, "loop": [{"arm": 0}, {"arm": 1}], "bad": {"arm": "?"}}`)
	one, _ := Instances(values.Get("one"))
	assert.Equal(t, []Instance{{2, ojson.String("/a")}}, one)
	loop, _ := Instances(values.Get("loop"))
	assert.Equal(t, []Instance{{Arm: 0}, {Arm: 1}}, loop)
	_, known := Instances(values.Get("bad"))
	assert.False(t, known)
}

func TestRisksLookIntoModulesOfBothLanguageVersions(t *testing.T) {
	risks, err := Risks(parse(t, `{"resources": [{"properties": {"template": {
		"metadata": {"bicepx": {"format": 1, "declarations": [
			{"symbol": "safe", "arms": ["deploy", "deploy"]},
			{"symbol": "logs", "type": "T", "arms": ["deploy", "existing"], "mayReadDeployed": true}]}},
		"resources": {"m": {"properties": {"template": {
			"metadata": {"bicepx": {"format": 1, "declarations": [{"symbol": "app", "type": "U", "arms": ["update"]}]}}}}}}}}}]}`))
	require.NoError(t, err)
	assert.Equal(t, []Risk{{"logs", "T", false}, {"app", "U", true}}, risks)
}
