//go:build integration

package integration

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const clientScript = `
const { Bicep } = require('@azure/bicep-rpc-client');
(async () => {
  const bicep = await Bicep.initialize('bicep');
  try {
    const template = { path: require('path').resolve('main.bicep') }, values = { path: template.path + 'param' };
    const metadata = { subscriptionId: process.argv[2], resourceGroup: 'app' };
    console.log(JSON.stringify({
      compiled: JSON.parse((await bicep.compile(template)).contents).parameters,
      parameters: JSON.parse((await bicep.compileParams({ ...values, parameterOverrides: { make: false } })).parameters).parameters,
      declared: (await bicep.getMetadata(template)).parameters.map(p => p.name + ' ' + p.type.name),
      nodes: (await bicep.getDeploymentGraph(template)).nodes.map(node => node.name),
      files: (await bicep.getFileReferences(values)).filePaths.length,
      written: JSON.parse((await bicep.getSnapshot({ ...values, metadata })).snapshot).predictedResources.map(r => r.name),
      formatted: (await bicep.format(values)).contents,
      refusal: await bicep.compile({ path: 'notes.txt' }).catch(error => error.code),
    }));
  } finally {
    bicep.dispose();
  }
})();
`

func TestMicrosoftsRPCClient(t *testing.T) {
	modules := os.Getenv("RPC_CLIENT")
	require.DirExists(t, modules, "make integration installs the client")
	w := newWorkspace(t, "")
	w.env = append(w.env, "NODE_PATH="+modules)
	w.write("client.cjs", clientScript)
	w.write("main.bicepparam", "using 'main.bicep'\nparam   make=true")
	w.write("main.bicep", `param make bool
resource table 'Microsoft.Network/routeTables@2023-04-01' = if (make) {
  name: 'new'
  location: 'westus'
} else existing {
  name: 'old'
}
`)
	assert.JSONEq(t, `{"compiled": {"make": {"type": "bool"}}, "parameters": {"make": {"value": false}}, "declared": ["make bool"], "nodes": ["table"],
		"files": 2, "written": ["new"], "formatted": "using 'main.bicep'\nparam make = true\n", "refusal": -32602}`,
		w.run("node", "client.cjs", subscription))
}
