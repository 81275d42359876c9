//go:build integration

package integration

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (w *workspace) initTofu() {
	plugins := os.Getenv("TOFU_PLUGINS")
	require.DirExists(w.t, plugins, "TOFU_PLUGINS names the folder of providers")
	// The providers are filed under Terraform's registry, and OpenTofu looks under its own.
	mirror := w.t.TempDir()
	packages, err := fs.Glob(os.DirFS(plugins), "*/hashicorp/*/*/*")
	require.NoError(w.t, err)
	for _, path := range packages {
		link := filepath.Join(mirror, strings.Replace(path, "terraform.io", "opentofu.org", 1))
		require.NoError(w.t, os.MkdirAll(filepath.Dir(link), 0o777))
		require.NoError(w.t, os.Symlink(filepath.Join(plugins, path), link))
	}
	w.run("tofu", "init", "-no-color", "-plugin-dir", mirror)
}

// The azapi provider is not packaged, so the example's main.tf is only parsed.
func TestOpenTofuReadsAStack(t *testing.T) {
	w := newWorkspace(t, "terraform/stack")
	w.run("tofu", "fmt", "-check", "-diff")
	w.write("main.tf", `
output "body" { value = jsondecode(data.external.stack.result.body) }
output "delete" { value = jsondecode(data.external.stack.result.delete_query_parameters) }
output "address" { value = "${data.external.stack.result.parent_id} ${data.external.stack.result.type}" }
`)
	w.initTofu()
	apply := []string{"tofu", "apply", "-no-color", "-auto-approve", "-var", "subscription_id=" + subscription, "-var", "resource_group=rg"}
	w.run(apply...)
	assert.Equal(t, "/subscriptions/"+subscription+"/resourceGroups/rg Microsoft.Resources/deploymentStacks@2025-07-01",
		w.run("tofu", "output", "-raw", "address"))
	want := w.run("bicepx", "request", "prod.bicepparam", "--name", "logs", "--subscription-id", subscription,
		"--resource-group", "rg", "--stack", "--deny-settings-mode", "denyDelete", "--body")
	assert.JSONEq(t, want, w.run("tofu", "output", "-json", "body"))
	assert.JSONEq(t, `{"unmanageAction.Resources": ["detach"], "unmanageAction.ResourceGroups": ["detach"], "unmanageAction.ManagementGroups": ["detach"]}`,
		w.run("tofu", "output", "-json", "delete"))

	w.write("main.bicep", "@secure()\nparam password string\n")
	w.write("prod.bicepparam", "using 'main.bicep'\nparam password = 'hunter2'\n")
	stdout, stderr, err := w.try(apply...)
	require.Error(t, err)
	assert.Contains(t, stderr, "the secure value of password")
	assert.NotContains(t, stdout+stderr+read(t, w.dir, "terraform.tfstate"), "hunter2")
}

func TestSubscriptionExampleFitsTheProvider(t *testing.T) {
	w := newWorkspace(t, "terraform/subscription")
	w.run("tofu", "fmt", "-check", "-diff")
	w.initTofu()
	assert.Contains(t, w.run("tofu", "validate", "-no-color"), "Success")
	assert.Contains(t, w.run("sh", "-c", `echo '{"file": "prod.bicepparam"}' | bicepx terraform`), "subscriptionDeploymentTemplate")
}
