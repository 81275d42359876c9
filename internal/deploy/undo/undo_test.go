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
	"github.com/bicepx/bicepx/internal/lang/catalog"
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
	return "@accept(['properties.siteConfig'])\n@onDestroy(" + onDestroy + ")\nresource " + name + declaration + body + "\n}\n"
}

// appending adds an endpoint, ITEM, to those that the subnet has, NOW.
func appending(name, value string) string {
	return update(name, subnet, "'remove'", "properties: { serviceEndpoints: "+strings.NewReplacer(
		"NOW", "(this.existingResource().?properties.?serviceEndpoints ?? [])", "ITEM", "{ service: '"+name+"' }").Replace(value)+" }")
}

// story deploys old over before, and then what undo makes of the step to now.
type story struct {
	name, id, old, now string
	before, after      string // after is empty if undo writes nothing
	computed           string // the members that Azure adds to what is written
	meanwhile          string // what the resource is when undo runs, if others have changed it
	accept             []string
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
		name: "an identity goes whole, with what Azure added to it", id: site, accept: []string{"identity"},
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
		name: "a system identity stays when an assigned one goes", id: site,
		old:    update("a", site, "'remove'", "identity: { type: 'SystemAssigned, UserAssigned', userAssignedIdentities: { '/ours': {} } }"),
		before: `{"location": "westus", "identity": {"type": "SystemAssigned"}, "properties": {}}`,
		after:  `{"location": "westus", "identity": {"type": "SystemAssigned"}, "properties": {}}`,
	},
	{
		name: "the last assigned identity takes the type along", id: site,
		old:    update("a", site, "'remove'", "identity: { type: 'UserAssigned', userAssignedIdentities: { '/ours': {} } }"),
		before: `{"location": "westus", "properties": {}}`,
		after:  `{"location": "westus", "properties": {}}`,
	},
	{
		name: "what others have changed or added since stays, and so does the location", id: site,
		old:       update("a", site, "'remove'", "location: 'westus'\ntags: { a: '1', b: '2' }\nproperties: { httpsOnly: true, siteConfig: { defaultDocuments: ['ours'] } }"),
		before:    `{"location": "westus", "properties": {}}`,
		meanwhile: `{"location": "westus", "tags": {"a": "theirs", "b": "2"}, "properties": {"httpsOnly": false, "siteConfig": {"defaultDocuments": ["theirs", "ours"]}}}`,
		after:     `{"location": "westus", "tags": {"a": "theirs"}, "properties": {"httpsOnly": false, "siteConfig": {"defaultDocuments": ["theirs"]}}}`,
	},
	{
		name: "a link that leads elsewhere by now stays", id: subnet,
		old:       update("a", subnet, "'remove'", "properties: { routeTable: { id: '/ours' } }"),
		before:    `{"properties": {}}`,
		meanwhile: `{"properties": {"routeTable": {"id": "/theirs"}}}`,
		after:     `{"properties": {"routeTable": {"id": "/theirs"}}}`,
	},
	{
		name: "of three appends, the two that leave take their items", id: subnet,
		old:    appending("a", "union(NOW, [ITEM])") + appending("b", "[...NOW, ITEM]") + appending("c", "concat(NOW, [ITEM])"),
		now:    appending("b", "[...NOW, ITEM]"),
		before: `{"properties": {"serviceEndpoints": [{"service": "theirs"}]}}`,
		after:  `{"properties": {"serviceEndpoints": [{"service": "theirs"}, {"service": "b"}]}}`,
	},
	{
		name: "a null that was not written took nothing, and puts nothing back", id: site,
		old:    "param unset bool?\n" + update("a", site, "{ properties: { httpsOnly: unset, enabled: null } }", "properties: { enabled: true }"),
		before: `{"location": "westus", "properties": {"httpsOnly": true}}`,
		after:  `{"location": "westus", "properties": {"httpsOnly": true}}`,
	},
	{
		name: "what the type requires stays", id: site + "/providers/Microsoft.Authorization/locks/keep",
		old: "resource app 'Microsoft.Web/sites@2023-12-01' existing = { name: 'app' }\n@onDestroy('remove')\n" +
			"resource a 'Microsoft.Authorization/locks@2020-05-01' update = { scope: app, name: 'keep', properties: { level: 'CanNotDelete', notes: 'x' } }",
		before: `{"properties": {"level": "ReadOnly"}}`,
		after:  `{"properties": {"level": "CanNotDelete"}}`,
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
func undoTemplate(t *testing.T, old, now string, scope snapshot.Scope, accept ...string) (ojson.Object, error) {
	taken, err := snapshot.Take(compile(t, old), nil, scope)
	require.NoError(t, err)
	var file, out strings.Builder
	require.NoError(t, taken.Write(&file))
	recorded, err := snapshot.Parse(file.String())
	require.NoError(t, err)
	current, err := snapshot.Take(compile(t, now), nil, scope)
	require.NoError(t, err)
	if err := undo.Template(t.Context(), &out, undo.Pending(recorded, current), undo.Options{Azure: catalog.Embedded(), Accept: accept}); err != nil {
		return nil, err
	}
	return evaltest.Parse(t, out.String()), nil
}

// deployment is a template and the state that it is deployed over. A deployer fills in what came of it.
type deployment struct {
	template, state ojson.Object
	writes          ojson.Object // the last body written to each id
}

func tell(t *testing.T, stories []story, deploy func([]*deployment)) {
	scopes := []snapshot.Scope{{SubscriptionID: evaltest.Subscription, ResourceGroup: "rg"}, {}}
	var updates, undos []*deployment
	for _, s := range stories {
		updates = append(updates, &deployment{template: compile(t, s.old),
			state: evaltest.Parse(t, fmt.Sprintf(`{%[1]q: %s, "$readOnly": {%[1]q: {%[3]s}}}`, s.id, s.before, s.computed))})
	}
	deploy(updates)
	for i, s := range stories {
		state := updates[i].state
		if s.meanwhile != "" {
			state = state.With(s.id, evaltest.Parse(t, s.meanwhile))
		}
		for _, scope := range scopes {
			template, err := undoTemplate(t, s.old, s.now, scope, s.accept...)
			require.NoError(t, err, s.name)
			undos = append(undos, &deployment{template: template, state: state})
		}
	}
	deploy(undos)
	for i, undone := range undos {
		s := stories[i/len(scopes)]
		t.Run(s.name+", "+[]string{"known scope", "unknown scope"}[i%len(scopes)], func(t *testing.T) {
			if s.after == "" {
				assert.Empty(t, undone.writes)
				return
			}
			require.Len(t, undone.writes, 1)
			// The test's cloud gives every resource a provisioningState, which the type of a site does not know.
			body := ojson.ObjectAt(undone.writes[0].Value)
			assert.JSONEq(t, s.after, ojson.Marshal(body.With("properties", ojson.ObjectAt(body, "properties").Without("provisioningState"))))
		})
	}
}

func TestStories(t *testing.T) {
	tell(t, stories, func(all []*deployment) {
		for _, d := range all {
			cloud := evaltest.Cloud{State: d.state}
			_, err := cloud.Deploy(d.template, nil)
			require.NoError(t, err)
			d.state, d.writes = cloud.State, cloud.LastWrites()
		}
	})
}

func TestRefusesWhatTheSnapshotLacks(t *testing.T) {
	for source, want := range map[string]string{
		"@secure()\nparam p string = newGuid()\n" + update("a", site, "{ tags: { key: p } }", "tags: { key: 'x' }"): "secure or known only in a deployment",
		update("a", site, "'remove'", "tags: resourceGroup().tags"):                                                 "what it put in tags is known only",
		appending("a", "filter(NOW, e => e != ITEM)"):                                                               "what it put in properties.serviceEndpoints is known only",
		update("a", site, "'remove'", "tags: { a: this.existingResource()!.tags.b }"):                               "what it put in tags.a is known only",
		update("a", site, "'remove'", "identity: { type: 'SystemAssigned' }"):                                       "--accept identity",
		"@onDestroy({ properties: { minimalTlsVersion: '1.0' } })\nresource a 'Microsoft.Sql/servers@2021-11-01' update = {\n" +
			"name: 'a'\nproperties: { minimalTlsVersion: '1.2', administratorLoginPassword: 'x' }\n}": "properties.administratorLoginPassword",
	} {
		_, err := undoTemplate(t, source, "", snapshot.Scope{})
		assert.ErrorContains(t, err, want, source)
	}
}
