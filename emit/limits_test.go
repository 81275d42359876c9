package emit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARMsLimitsCountWhatTheTemplateHas(t *testing.T) {
	const table = "'Microsoft.Network/routeTables@2023-11-01'"
	tables := func(source string) string {
		return "param no bool\nvar sizes = { more: 301 }\n" +
			"resource a " + table + " = [for i in range(0, 500): if (no) { name: 'a${i}' }]\n" +
			"resource b " + table + " = [for i in " + source + ": { name: 'b${i}' }]\n" +
			"resource c " + table + " existing = [for i in range(0, 9): { name: 'c${i}' }]"
	}
	page := func(length int) string {
		return "param p string\noutput o string = '${p}" + strings.Repeat("é", length-len("format('{0}', parameters('p'))")) + "'"
	}
	arms := chain("param ids array", "resource t%[1]d "+table+" = if (empty(ids)) { name: 't%[1]d' } else existing { id: ids[%[2]d] }", 130)
	for i, c := range [][2]string{
		{tables("range(0, 300)"), ""},
		{tables("range(0, sizes.more)"), "4 BCX162"},
		{tables("concat(range(0, 300), [300])"), "4 BCX162"},
		{tables("no ? range(0, 301) : []"), ""},
		{tables("filter(range(0, 302), n => n > 0)"), "4 BCX162"},
		{tables("skip(thirds, 1)") + "\nvar thirds = [for n in range(0, max(3, sizes.more * 3 / 3 + 1)): n]", "4 BCX162"},
		{tables("split(resourceGroup().name, '-')"), ""},
		{"type T = string\nresource c " + table + " existing = [for i in range(0, 801): { name: 'c${i}' }]", "2 BCX171"},
		{"resource c " + table + " existing = [for i in range(0, 801): { name: 'c${i}' }]\noutput o array = [for i in range(0, 801): c[i].properties]", "2 BCX171"},
		{chain("var v0 = loadTextContent('main.bicep')", "var v%[1]d = v%[2]d", 511) + "output o array = [loadTextContent('main.bicep')]", "1 BCX163"},
		{page(81_920), ""},
		{page(81_921), "2 BCX164"},
		{"param p string\noutput o string = '" + strings.Repeat("${p}-", 10_000) + "'", ""},
		{arms, "1 BCX163"},
	} {
		for config, want := range map[string]string{"{}": c[1], `{"analyzers": {"core": {"enabled": false}}}`: c[1], limitsOff: ""} {
			got := ""
			for _, d := range Check(load(t, files{"main.bicep": c[0], "bicepconfig.json": config})) {
				got += fmt.Sprint(d.Start.Line, " ", d.Code)
			}
			if config != limitsOff || !strings.HasSuffix(c[1], "BCX164") {
				assert.Equal(t, want, got, "%d %s", i, config)
			}
		}
	}
}

const limitsOff = `{"analyzers": {"core": {"rules": {"max-resources": {"level": "off"}, "max-variables": {"level": "off"}}}}}`
