//go:build integration

package lower_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/export"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/peertest"
	"github.com/bicepx/bicepx/semantic"
)

var (
	firstSeed = flag.Uint64("seed", 1000, "the first generated program")
	programs  = flag.Uint64("programs", 25, "how many programs to generate")
)

func TestArmsDeployAsTheirLiveArmsAloneOnMicrosoftsEngine(t *testing.T) {
	checkPrograms(t, armsim, *firstSeed, *programs)
}

func TestModulesAsArmsDeployOnMicrosoftsEngine(t *testing.T) {
	checkPrograms(t, armsim, moduleSeeds+*firstSeed, *programs/2)
}

// armsim is the engine of Azure Resource Manager, over a cloud in memory.
func armsim(t *testing.T, jobs []job) []outcome {
	requests := make([]ojson.Object, len(jobs))
	for i, j := range jobs {
		scope := "resourceGroup"
		if options := evaltest.Options(j.template); options.ManagementGroup != "" {
			scope = "managementGroup"
		} else if options.ResourceGroup == "" {
			scope = "subscription"
		}
		requests[i] = ojson.Object{
			{Key: "template", Value: j.template}, {Key: "state", Value: j.before}, {Key: "scope", Value: ojson.String(scope)},
			{Key: "parameters", Value: ojson.Object{{Key: "parameters", Value: evaltest.Parameters(j.parameters)}}},
		}
	}
	outcomes := make([]outcome, len(jobs))
	for i, result := range evaltest.Armsim(t, requests...) {
		o := &outcomes[i]
		if o.outputs = ojson.ObjectAt(result, "outputs"); ojson.StringAt(result, "status") != "Succeeded" {
			o.failure = ojson.StringAt(result, "status") + ": " + ojson.Marshal(ojson.At(result, "error"))
		}
		for _, call := range ojson.ArrayAt(result, "calls") {
			switch id, method := ojson.StringAt(call, "id"), ojson.StringAt(call, "method"); {
			case strings.Contains(id, "/Microsoft.Resources/deployments/"):
			case method == "PUT":
				o.writes = append(o.writes, ojson.Member{Key: id, Value: ojson.At(call, "body")})
			case method == "POST":
				o.reads = append(o.reads, strings.ToLower(id[:strings.LastIndexByte(id, '/')]))
			default:
				o.reads = append(o.reads, strings.ToLower(id))
			}
		}
	}
	return outcomes
}

func TestCasesDeployOnMicrosoftsEngine(t *testing.T) {
	checkCases(t, armsim, deployCases(t), compileCase)
}

func TestMicrosoftsCompilerBuildsWhatLowerWrites(t *testing.T) {
	checkCases(t, armsim, deployCases(t), func(t *testing.T, c deployCase, symbolic bool) ojson.Object {
		template, err := lowerAndBuild(t, c, symbolic)
		require.NoError(t, err)
		return object(t, template)
	})
}

// lowerAndBuild gives what lower writes to Microsoft's compiler.
func lowerAndBuild(t *testing.T, c deployCase, symbolic bool) (string, error) {
	from, to := t.TempDir(), t.TempDir()
	c.files["bicepconfig.json"] = settings(symbolic)
	for name, text := range c.files {
		require.NoError(t, os.WriteFile(filepath.Join(from, name), []byte(text), 0o600))
	}
	program, err := semantic.Load(t.Context(), filepath.Join(from, "main.bicep"), semantic.Options{NoRestore: true})
	require.NoError(t, err)
	require.False(t, program.HasErrors())
	require.NoError(t, export.Write((*model.Program)(program), to))
	return peertest.Build(t, filepath.Join(to, "main.bicep"))
}
