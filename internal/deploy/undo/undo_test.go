package undo_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/snapshot"
	"github.com/bicepx/bicepx/internal/deploy/undo"
)

const (
	subnet = evaltest.Group + "/providers/Microsoft.Network/virtualNetworks/spoke/subnets/app"
	site   = evaltest.Group + "/providers/Microsoft.Web/sites/app"
)

func update(name, id, onDestroy, body string) string {
	declaration := " 'Microsoft.Web/sites@2023-12-01' update = {\nname: 'app'\n"
	if id == subnet {
		declaration = " 'Microsoft.Network/virtualNetworks/subnets@2023-11-01' update = {\nname: 'spoke/app'\n"
	}
	return "@accept(['properties'])\n@onDestroy(" + onDestroy + ")\nresource " + name + declaration + body + "\n}\n"
}

// story deploys old over before, and then what undo makes of the step to now.
type story struct {
	name, id, old, now string
	before, after      string // after is empty if undo writes nothing
	computed           string // the members that Azure adds to what is written
}

var stories = []story{
	{
		name: "the route table comes off the subnet and its security group stays", id: subnet,
		old:    update("a", subnet, "'remove'", "properties: { routeTable: { id: resourceId('Microsoft.Network/routeTables', 'egress') } }"),
		before: `{"properties": {"addressPrefix": "10.0.1.0/24", "networkSecurityGroup": {"id": "nsg"}, "ipConfigurations": [{"id": "nic"}]}}`,
		after:  `{"properties": {"addressPrefix": "10.0.1.0/24", "networkSecurityGroup": {"id": "nsg"}}}`,
	},
	{
		name: "one property leaves", id: site,
		old:    update("a", site, "'remove'", "tags: { a: '1', 'b c': '[2]' }\nproperties: { httpsOnly: true }"),
		now:    update("a", site, "'remove'", "tags: { a: '1' }\nproperties: { httpsOnly: true }"),
		before: `{"location": "westus", "tags": {"theirs": "x"}, "properties": {}}`,
		after:  `{"properties": {"tags": {"theirs": "x", "a": "1"}}}`,
	},
	{
		name: "an object goes only if nothing else is in it", id: site,
		old: update("a", site, "'remove'", "properties: { siteConfig: { alwaysOn: true, cors: { supportCredentials: true } } }") +
			update("b", site, "'remove'", "properties: { siteConfig: { cors: { allowedOrigins: ['x'] } }, dnsConfiguration: { dnsAltServer: 'y' } }"),
		before: `{"location": "westus", "properties": {"siteConfig": {"http20Enabled": true}}}`,
		after:  `{"location": "westus", "properties": {"siteConfig": {"http20Enabled": true}}}`,
	},
	{
		name: "one identity of two goes", id: site,
		old:    update("a", site, "'remove'", "identity: { userAssignedIdentities: { '${resourceId('Microsoft.ManagedIdentity/userAssignedIdentities', 'i')}': {} } }"),
		before: `{"location": "westus", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/theirs": {}}}, "properties": {}}`,
		after:  `{"location": "westus", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/theirs": {}}}, "properties": {}}`,
	},
	{
		name: "an identity goes whole, with what Azure added to it", id: site,
		old:    update("a", site, "'remove'", "identity: { type: 'SystemAssigned' }"),
		before: `{"location": "westus", "properties": {}}`, computed: `"identity": {"type": "SystemAssigned", "principalId": "p"}`,
		after: `{"location": "westus", "properties": {}}`,
	},
	{
		name: "the identities of others keep their type", id: site,
		old:    update("a", site, "'remove'", "identity: { type: 'UserAssigned', userAssignedIdentities: { '/ours': {} } }"),
		before: `{"location": "westus", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/theirs": {}}}, "properties": {}}`,
		after:  `{"location": "westus", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/theirs": {}}}, "properties": {}}`,
	},
	{
		name: "an extension resource", id: site + "/providers/Microsoft.Authorization/locks/keep",
		old: "resource app 'Microsoft.Web/sites@2023-12-01' existing = { name: 'app' }\n@onDestroy('remove')\n" +
			"resource a 'Microsoft.Authorization/locks@2020-05-01' update = { scope: app, name: 'keep', properties: { notes: 'x' } }",
		before: `{"properties": {"level": "ReadOnly"}}`,
		after:  `{"properties": {"level": "ReadOnly"}}`,
	},
	{
		name: "an object is merged in instead", id: site,
		old:    update("a", site, "{ tags: { note: '[it\\'s] \\${done}]' }, properties: { httpsOnly: false } }", "properties: { httpsOnly: true, enabled: true }"),
		before: `{"location": "westus", "properties": {}}`,
		after:  `{"location": "westus", "tags": {"note": "[it's] ${done}]"}, "properties": {"httpsOnly": false, "enabled": true}}`,
	},
	{
		name: "of the object, only what concerns the property that left", id: site,
		old:    update("a", site, "{ properties: { httpsOnly: false, enabled: false } }", "properties: { httpsOnly: true, enabled: true }"),
		now:    update("a", site, "{ properties: { httpsOnly: false, enabled: false } }", "properties: { enabled: true }"),
		before: `{"location": "westus", "properties": {}}`,
		after:  `{"location": "westus", "properties": {"httpsOnly": false, "enabled": true}}`,
	},
	{
		name: "retain leaves it", id: site,
		old:    update("a", site, "'retain'", "properties: { httpsOnly: true }"),
		before: `{"location": "westus"}`,
	},
	{
		name: "a renamed update has not left", id: site,
		old:    update("a", site, "'remove'", "properties: { httpsOnly: true }"),
		now:    update("b", site, "'remove'", "properties: { httpsOnly: false }"),
		before: `{"location": "westus"}`,
	},
	{
		name: "the source has taken the resource over", id: site,
		old:    update("a", site, "'remove'", "properties: { httpsOnly: true }"),
		now:    "resource a 'Microsoft.Web/sites@2023-12-01' = { name: 'app', location: 'westus', properties: { httpsOnly: true } }",
		before: `{"location": "westus"}`,
	},
}

func compile(t *testing.T, source string) ojson.Object {
	path := filepath.Join(t.TempDir(), "main.bicep")
	return evaltest.Compile(t, path, map[string]string{path: source})
}

// undoTemplate goes through the snapshot's file, as the commands do.
func undoTemplate(t *testing.T, old, now string, scope snapshot.Scope) (ojson.Object, error) {
	taken, err := snapshot.Take(compile(t, old), nil, scope)
	require.NoError(t, err)
	var file, out strings.Builder
	require.NoError(t, taken.Write(&file))
	recorded, err := snapshot.Parse(file.String())
	require.NoError(t, err)
	current, err := snapshot.Take(compile(t, now), nil, scope)
	require.NoError(t, err)
	if err := undo.Template(t.Context(), &out, undo.Pending(recorded, current), ""); err != nil {
		return nil, err
	}
	return evaltest.Parse(t, out.String()), nil
}

// deployer deploys a template over a state, and returns the state after it and the last body written to each id.
type deployer func(t *testing.T, template, state ojson.Object) (after, writes ojson.Object)

func tell(t *testing.T, stories []story, deploy deployer) {
	for _, s := range stories {
		for name, scope := range map[string]snapshot.Scope{"known scope": {SubscriptionID: evaltest.Subscription, ResourceGroup: "rg"}, "unknown scope": {}} {
			t.Run(s.name+", "+name, func(t *testing.T) {
				state, _ := deploy(t, compile(t, s.old), evaltest.Parse(t, fmt.Sprintf(`{%[1]q: %s, "$readOnly": {%[1]q: {%[3]s}}}`, s.id, s.before, s.computed)))
				template, err := undoTemplate(t, s.old, s.now, scope)
				require.NoError(t, err)
				_, writes := deploy(t, template, state)
				if s.after == "" {
					assert.Empty(t, writes)
					return
				}
				require.Len(t, writes, 1)
				// The test's cloud gives every resource a provisioningState, which the type of a site does not know.
				body := ojson.ObjectAt(writes[0].Value)
				assert.JSONEq(t, s.after, ojson.Marshal(body.With("properties", ojson.ObjectAt(body, "properties").Without("provisioningState"))))
			})
		}
	}
}

func TestStories(t *testing.T) {
	tell(t, stories, func(t *testing.T, template, state ojson.Object) (after, writes ojson.Object) {
		cloud := evaltest.Cloud{State: state}
		_, err := cloud.Deploy(template, nil)
		require.NoError(t, err)
		return cloud.State, cloud.LastWrites()
	})
}

func TestRefusesWhatTheSnapshotLacks(t *testing.T) {
	for source, want := range map[string]string{
		"@secure()\nparam p string = newGuid()\n" + update("a", site, "{ tags: { key: p } }", "tags: { key: 'x' }"): "secure or known only in a deployment",
		update("a", site, "'remove'", "tags: resourceGroup().tags"):                                                 "which keys of tags",
	} {
		_, err := undoTemplate(t, source, "", snapshot.Scope{})
		assert.ErrorContains(t, err, want)
	}
}
