package lower_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestResourcesOfOneScopeShareADeployment(t *testing.T) {
	inHub := func(name, more string) string {
		return "resource " + name + " " + typeOf[table] + " = {\nscope: resourceGroup('hub')\nname: '" + name + "'\n" + more + "\n}\n"
	}
	var many strings.Builder
	for i := range 130 {
		many.WriteString(inHub(fmt.Sprint("t", i), ""))
	}
	for name, c := range map[string]struct {
		source      string
		deployments int
	}{
		"side by side":      {inHub("a", "") + inHub("b", "") + inHub("c", ""), 1},
		"parent and child":  {inHub("a", "resource hop 'routes' = { name: 'hop' }") + inHub("b", "dependsOn: [a::hop]"), 1},
		"one reads another": {inHub("a", "") + inHub("b", "properties: a.properties") + inHub("c", ""), 2},
		"by way of a third": {inHub("a", "") + "resource b " + typeOf[table] + " = { name: 'b', dependsOn: [a] }\n" + inHub("c", "dependsOn: [b]"), 2},
		"another group":     {inHub("a", "") + strings.Replace(inHub("b", ""), "hub", "spoke", 1), 2},
		"another condition": {"param on bool\n" + inHub("a", "") + strings.Replace(inHub("b", ""), "= {", "= if (on) {", 1), 2},
		"more than can fit": {many.String(), 3},
	} {
		deployments := 0
		for _, resource := range ojson.ArrayAt(compile(t, c.source, nil, false), "resources") {
			if ojson.StringAt(resource, "type") == "Microsoft.Resources/deployments" {
				deployments++
			}
		}
		assert.Equal(t, c.deployments, deployments, name)
	}
}
