package guards_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func checked(t *testing.T, source string) (file *model.File, warned []int) {
	file = sourcetest.Check(t, strings.ReplaceAll(source, "AGENT", "'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31'"))
	require.False(t, messages.HasError(file.Diagnostics), "%v", file.Diagnostics)
	for _, d := range file.Diagnostics {
		if d.Code == "BCP318" {
			warned = append(warned, d.Start.Line)
		}
	}
	return file, warned
}

func TestOnlyAReadThatCanFailIsWarnedOf(t *testing.T) {
	for name, source := range map[string]string{
		"other words": `
param id string
param size int
param stage 'dev' | 'test' | 'prod'
param options { mode: 'a' | 'b', logs: bool? }
var make = empty(id)
resource made AGENT = if (make) { name: 'made', location: 'x' }
resource large AGENT = if (size > 3) { name: 'large', location: 'x' }
resource prod AGENT = if (stage == 'prod') { name: 'prod', location: 'x' }
resource b AGENT = if (options.mode == 'b' || (options.?logs ?? false)) { name: 'b', location: 'x' }
output a string = id == '' ? made.properties.principalId : ''
output b string = id != '' ? made.properties.principalId : '' // warns
output c string = length(id) > 0 ? '' : made.properties.principalId
output d string = size == 4 || size >= 10 ? large.properties.principalId : ''
output e string = size >= 3 ? large.properties.principalId : '' // warns
output f string = contains(['dev', 'test'], stage) ? '' : prod.properties.principalId
output g string = stage != 'dev' ? prod.properties.principalId : '' // warns
output h bool = make && made.properties.principalId == ''
output i bool = !make || made.properties.principalId == ''
output j bool = make || made.properties.principalId == '' // warns
output k string = options.mode != 'a' ? b.properties.principalId : ''
output l string = options.?logs == true ? b.properties.principalId : ''
output m string = made.?id != null ? made.properties.principalId : ''
`,
		"the reader's own condition": `
param logs bool
param alerts bool
resource reader AGENT = if (logs) { name: 'reader', location: 'x' }
resource both AGENT = if (logs && alerts) { name: 'both', location: 'x', properties: any({ p: reader.properties.principalId }) }
resource one AGENT = if (alerts) { name: 'one', location: 'x', properties: any({ p: reader.properties.principalId }) } // warns
`,
		"variables that are copied to their uses": `
param logs bool
resource reader AGENT = if (logs) { name: 'reader', location: 'x' }
var guarded = reader.properties.principalId
var mixed = reader.properties.clientId // warns
output a string = logs ? '${guarded}${mixed}' : ''
output b string = mixed
`,
		"what ARM reads regardless": `
param given string?
resource other AGENT = { name: 'other', location: 'x' }
resource reader AGENT = if (given == null) { name: 'reader', location: 'x' }
output a string = given ?? reader.properties.principalId // warns
output c string = reader.?properties.clientId != null ? reader.properties.principalId : '' // warns
output b string = given == null && other.properties.clientId == '' ? reader.properties.principalId : '' // warns
`,
		"loops": `
param apps { name: string, on: bool }[]
resource all AGENT = [for app in apps: if (app.on) { name: app.name, location: 'x' }]
output a array = [for (app, i) in apps: app.on ? all[i].properties.principalId : '']
output b array = [for (app, i) in apps: app.on ? all[0].properties.principalId : ''] // warns
output c array = [for i in range(0, 3): apps[i].on ? all[i].properties.principalId : '']
output d string = apps[1].on ? all[1].properties.principalId : ''
output e string = apps[1].on ? all[2].properties.principalId : '' // warns
`,
		"arms": `
param a bool
param b bool
resource agent AGENT = if (a) { name: 'a', location: 'x' } else if (b) existing { name: 'b' }
resource user AGENT = if (!b) {
  name: 'user'
  location: 'x'
  properties: any({ p: agent.properties.principalId }) // warns
} else {
  name: 'user'
  location: 'x'
  properties: any({ p: agent.properties.principalId })
}
output x string = a || b ? agent.properties.principalId : ''
`,
		"nulls": `
param settings { tier: string }?
param sites { tls: { version: string }? }[]
output a string = settings != null ? settings.tier : ''
output b string = empty(settings) ? '' : settings.tier
output c string = settings == null ? settings.tier : '' // warns
output d array = map(sites, site => site.?tls != null ? site.tls.version : '')
output e array = map(sites, site => sites[0].?tls != null ? site.tls.version : '') // warns
resource agent AGENT = if (settings != null) {
  name: settings.tier // warns
  location: settings.tier
}
`,
		"what is not followed": `
param a string
param b array
func test(text string) bool => text == 'x'
resource one AGENT = if (test(a)) { name: 'one', location: 'x' }
resource two AGENT = if (!empty(filter(b, x => x > 1))) { name: 'two', location: 'x' }
output p string = test(a) ? one.properties.principalId : ''
output q string = test('${a}y') ? one.properties.principalId : '' // warns
output r string = !empty(filter(b, x => x > 0)) ? two.properties.principalId : '' // warns
output t string = !empty(filter(b, x => x > 1)) ? two.properties.principalId : ''
output s string = length(b) > 5 ? two.properties.principalId : '' // warns
`,
	} {
		t.Run(name, func(t *testing.T) {
			file, warned := checked(t, source)
			assert.Equal(t, slices.Sorted(maps.Keys(sourcetest.Marks(file, "warns"))), warned)
		})
	}
}

// world is one value for each parameter of the generated programs.
type world struct {
	flag bool
	size int
	name string
}

func condition(random *rand.Rand, depth int) (source string, holds func(world) bool) {
	if depth > 0 {
		left, a := condition(random, random.IntN(depth))
		right, b := condition(random, random.IntN(depth))
		switch random.IntN(3) {
		case 0:
			return "(" + left + " && " + right + ")", func(w world) bool { return a(w) && b(w) }
		case 1:
			return "(" + left + " || " + right + ")", func(w world) bool { return a(w) || b(w) }
		}
		return "!(" + left + ")", func(w world) bool { return !a(w) }
	}
	n, text := random.IntN(3), []string{"", "a", "b"}[random.IntN(3)]
	switch random.IntN(6) {
	case 0:
		return "flag", func(w world) bool { return w.flag }
	case 1:
		return fmt.Sprint("size + 1 > ", n), func(w world) bool { return w.size+1 > n }
	case 2:
		return fmt.Sprint(n, " >= size"), func(w world) bool { return n >= w.size }
	case 3:
		return fmt.Sprint("size == ", n), func(w world) bool { return w.size == n }
	case 4:
		return "empty(name)", func(w world) bool { return w.name == "" }
	}
	return "name == '" + text + "'", func(w world) bool { return w.name == text }
}

func TestTheWarningStaysExactlyWhenSomeValuesFail(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 18))
	source, want := "param flag bool\nparam size int\nparam name string\n", []int(nil)
	const reads = 400
	for i := range reads {
		own, deployed := condition(random, 2)
		guard, read := condition(random, 3)
		source += fmt.Sprintf("resource r%d AGENT = if (%s) { name: 'r%[1]d', location: 'x' }\nvar v%[1]d = %[3]s ? r%[1]d.properties.principalId : ''\n", i, own, guard)
		for n := range 2 * 7 * 4 {
			if w := (world{n%2 == 0, n/2%7 - 3, []string{"", "a", "b", "c"}[n/14]}); read(w) && !deployed(w) {
				want = append(want, 5+2*i)
				break
			}
		}
	}
	_, warned := checked(t, source)
	assert.Equal(t, want, warned)
	assert.Less(t, len(want), reads*9/10)
}
