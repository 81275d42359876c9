package request_test

import (
	"io"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/deploy/request"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const (
	subscription = "--subscription-id " + evaltest.Subscription
	group        = subscription + " --resource-group rg"
	files        = `-- group.bicep --
-- subscription.bicep --
targetScope = 'subscription'
-- tenant.bicep --
targetScope = 'tenant'
-- needs.bicep --
param size int
-- update.bicep --
resource site 'Microsoft.Web/sites@2023-12-01' update = {name: 'app', tags: {a: 'b'}}
`
)

// put returns the request for a file and its flags.
func put(t *testing.T, line string) (ojson.Object, error) {
	var o request.Options
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	o.AddFlags(flags)
	require.NoError(t, flags.Parse(strings.Fields("--name n "+line)))
	o.File = flags.Arg(0)
	var out strings.Builder
	if err := o.Print(t.Context(), false, &out, io.Discard); err != nil {
		assert.Empty(t, out.String())
		return nil, err
	}
	return evaltest.Parse(t, out.String()), nil
}

func TestTheURLHasTheScope(t *testing.T) {
	sourcetest.WorkIn(t, files)
	const deployments, stacks = "/providers/Microsoft.Resources/deployments/", "/providers/Microsoft.Resources/deploymentStacks/"
	const above = "/subscriptions/" + evaltest.Subscription
	for line, want := range map[string]string{
		"group.bicep " + group:                            evaltest.Group + deployments + "n",
		"group.bicep --name a(1) " + group:                evaltest.Group + deployments + "a(1)",
		"group.bicep --name é " + group:                   evaltest.Group + deployments + "%C3%A9",
		"subscription.bicep --location x " + subscription: above + deployments + "n",
		"tenant.bicep --location x":                       deployments + "n",
		"group.bicep --stack --location x --deployment-scope " + evaltest.Group + " " + subscription: above + stacks + "n",
	} {
		r, err := put(t, line)
		require.NoError(t, err, line)
		path, _, _ := strings.Cut(ojson.StringAt(r, "url"), "?api-version=")
		assert.Equal(t, want, path, line)
	}
}

func TestAStackDeletesOnlyWhatItIsToldTo(t *testing.T) {
	sourcetest.WorkIn(t, files)
	for line, want := range map[string][2]string{
		"group.bicep":  {"detach", "detach"},
		"update.bicep": {"detach", "detach"},
		"group.bicep --action-on-unmanage DELETERESOURCES":                   {"delete", "detach"},
		"update.bicep --action-on-unmanage deleteAll --accept-deletion-risk": {"delete", "delete"},
	} {
		r, err := put(t, line+" --stack "+group)
		require.NoError(t, err, line)
		action := ojson.At(r, "body", "properties", "actionOnUnmanage")
		assert.Equal(t, want, [2]string{ojson.StringAt(action, "resources"), ojson.StringAt(action, "resourceGroups")}, line)
	}
}

func TestRefusals(t *testing.T) {
	sourcetest.WorkIn(t, files)
	for _, c := range [][2]string{
		{"group.bicep --name ../x " + group, "is made of letters"},
		{"group.bicep --name .. " + group, "is made of letters"},
		{"group.bicep --name " + strings.Repeat("n", 65) + " " + group, "up to 64 characters"},
		{"group.bicep --resource-group a?b " + subscription, "is made of letters"},
		{"group.bicep --resource-group rg --subscription-id {" + evaltest.Subscription + "}", "is a GUID"},
		{"group.bicep " + subscription, "give --subscription-id and --resource-group"},
		{"subscription.bicep " + subscription, "needs --location"},
		{"subscription.bicep --location x --mode complete " + subscription, "for a resource group only"},
		{"tenant.bicep --stack --location x", "no stacks"},
		{"group.bicep --description d " + group, "add --stack"},
		{"group.bicep --stack --deployment-scope " + evaltest.Group + "2 " + group, "cannot deploy to"},
		{"group.bicep --stack --deny-settings-excluded-principals a,b,c,d,e,f " + group, "up to 5, not 6"},
		{"update.bicep --stack --action-on-unmanage deleteResources " + group, "--accept-deletion-risk"},
		{"needs.bicep " + group, "needs a value for size"},
	} {
		_, err := put(t, c[0])
		assert.ErrorContains(t, err, c[1], c[0])
	}
}

func TestNoSecretReachesTerraformUnasked(t *testing.T) {
	const login = "type login = {\nkind: 'key'\n@secure()\nkey: string?\n}\n"
	for _, c := range []struct {
		declaration, value string
		exposed            bool
	}{
		{"@secure()\nparam p string", "'s'", true},
		{"@secure()\nparam p string", "''", false},
		{"@secure()\nparam p string", "az.getSecret('a', 'b', 'c', 'd')", false},
		{"@secure()\nparam p string = newGuid()", "", false},
		{"@secure()\nparam p string = '[s]'", "", true},
		{"@secure()\nparam p string = '[s'", "", true},
		{"param p login[]", "[{kind: 'key'}]", false},
		{"param p login[]", "[{kind: 'key'}, {kind: 'key', key: 's'}]", true},
		{"param p {*: [int, login]}", "{a: [1, {kind: 'key', key: 's'}]}", true},
		{"@discriminator('kind')\nparam p login | {kind: 'none'}", "{kind: 'key', key: 's'}", true},
	} {
		if c.value != "" {
			c.value = "param p = " + c.value
		}
		sourcetest.WorkIn(t, "-- main.bicep --\n"+login+c.declaration+"\n-- main.bicepparam --\nusing 'main.bicep'\n"+c.value)
		ask := func(allow string) error {
			query := `{"file": "main.bicepparam", "allow_secure_values": "` + allow + `"}`
			return request.Terraform(t.Context(), strings.NewReader(query), io.Discard, io.Discard)
		}
		require.NoError(t, ask("true"), c)
		assert.Equal(t, c.exposed, ask("") != nil, c)
	}
}
