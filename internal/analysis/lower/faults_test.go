package lower_test

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var oddPrograms = flag.Uint64("odd", 150, "how many oddly spelled programs to generate")

var echoModules = map[string]string{
	"echo.bicep":   "param text string\noutput text string = text\n",
	"table.bicep":  "param text string\nresource table " + typeOf[table] + " = { name: text }\n",
	"secret.bicep": "param text string\n@secure()\noutput text string = text\n",
}

// Whatever a user writes compiles, or gets an error about what is written.
func TestNoProgramMakesTheCompilerFail(t *testing.T) {
	var compiled uint64
	for seed := range *oddPrograms {
		source := oddProgram(seed)
		program := load(t, source, echoModules, seed%2 == 1)
		for _, d := range program.Diagnostics() {
			assert.NotEqual(t, messages.InternalFault.Code, d.Code, "seed %d: %s\n%s", seed, d, source)
		}
		if !program.HasErrors() {
			compiled++
			require.NoError(t, emit.Template(io.Discard, program), "seed %d\n%s", seed, source)
		}
	}
	require.Greater(t, compiled, *oddPrograms/3)
	t.Logf("%d of %d programs compile", compiled, *oddPrograms)
}

// odd writes programs for their spellings: unlike those of generate, they need not be valid, nor deploy.
type odd struct {
	*rand.Rand
	things []thing
	values []string // variables that hold text
	locals []string // the indexes in scope
	lines  []string
}

const makesTable = "module 'table.bicep' "

// thing is a name of a resource or module.
type thing struct {
	name  string
	kind  nodeKind
	depth int // of its loops
}

func (o *odd) chance(percent int) bool { return o.IntN(100) < percent }

func (o *odd) one(texts ...string) string { return texts[o.IntN(len(texts))] }

// mostly returns usual, or else one of the others.
func (o *odd) mostly(usual string, others ...string) string {
	if o.chance(80) {
		return usual
	}
	return o.one(others...)
}

func (o *odd) thing(kinds ...nodeKind) thing {
	fitting := slices.DeleteFunc(slices.Clone(o.things), func(t thing) bool { return len(kinds) > 0 && !slices.Contains(kinds, t.kind) })
	return fitting[o.IntN(len(fitting))]
}

func (o *odd) instance(t thing) string {
	text := t.name
	for range t.depth {
		index := o.one(append([]string{"0", "1"}, o.locals...)...)
		if index = o.mostly(index, "length(p)", "^1", "[1, 0]["+index+"]", "(c ? 0 : 1)"); o.chance(3) {
			index = "length(" + o.text(true) + ")"
		}
		text = o.mostly(text, "("+text+")", text+"!") + "[" + index + "]"
	}
	return o.mostly(text, "("+text+")", text+"!")
}

// text returns a string. Unless it may be late, it mostly is not.
func (o *odd) text(late bool) string {
	t := o.thing()
	switch late = late || o.chance(2); {
	case o.chance(15):
		return o.one(append([]string{"p", "'x'", "nameof(" + t.name + ")"}, o.values...)...)
	case o.chance(10):
		local := fmt.Sprint("k", len(o.locals))
		o.locals = append(o.locals, local)
		defer func() { o.locals = o.locals[:len(o.locals)-1] }()
		body := o.text(late && o.chance(30))
		return o.one("join([for "+local+" in range(0, 2): "+body+"], '')", "join([for (_, "+local+") in xs: if (c) "+body+"], '')")
	case t.kind == module && late:
		return o.instance(t) + o.mostly(".outputs.text", ".?outputs.text!", ".outputs['text']", ".outputs.?text!")
	case t.kind == module:
		return o.instance(t) + o.mostly(".name", "['name']", ".?name!")
	case !late || o.chance(30):
		return o.mostly(o.instance(t)+o.one(".id", ".name", ".id", ".name", "['id']", ".type", ".?name!"), "resourceGroup("+o.instance(t)+").name")
	}
	x, other := o.instance(t), o.instance(o.thing(t.kind))
	if o.chance(10) {
		x = o.one("(c ? "+x+" : null)!", "(c ? "+x+" : "+other+")", "["+x+"][0]", "{ a: "+x+" }.a", "first(["+x+"])!", "("+x+" ?? "+other+")")
	} else if t.depth == 1 && o.chance(15) {
		return "string(" + o.one("map("+t.name+", t => t.id)", "map("+t.name+", t => t.properties)", "length("+t.name+")", "first("+t.name+")!.name") + ")"
	}
	return "string(" + o.one(x+".properties", x+".?properties", x+".listKeys()", x+".id", x, "reference("+x+".id, '2023-11-01')", "listKeys("+x+".id, "+x+".apiVersion)") + ")"
}

func (o *odd) place(spell func() string) string {
	if !o.chance(20) {
		return spell()
	}
	choice := o.one("c", "!c", "empty(p)") + " ? " + spell() + " : " + spell()
	if len(o.locals) > 0 || o.chance(60) {
		return choice
	}
	name := fmt.Sprint("place", len(o.lines))
	o.lines = append(o.lines, "var "+name+" = "+choice)
	return name
}

func (o *odd) group() string {
	return o.one("resourceGroup()", "resourceGroup('hub')", "resourceGroup("+o.text(false)+")", "resourceGroup("+o.instance(o.thing(table, route, lock))+")")
}

func (o *odd) body(t thing, mode string, nests bool) string {
	name := fmt.Sprintf("'%sn%d'", t.name, o.IntN(99))
	for _, part := range append(slices.Clone(o.locals), o.one("p", o.text(false))) {
		name = "format('{0}{1}', " + name + ", " + part + ")"
	}
	lines, above := []string{"name: " + name}, func() string { return o.instance(o.thing(table)) }
	switch {
	case mode == makesTable:
		return "{\n" + o.mostly("", "scope: "+o.place(o.group)+"\n") + "params: { text: " + name + " }\n}"
	case mode != "" && t.kind != lock && o.chance(30):
		lines = []string{"id: " + o.mostly("p", o.text(false))}
	case t.kind == route:
		lines = append(lines, "parent: "+o.place(above))
	case t.kind == lock:
		lines = append(lines, "scope: "+o.place(above))
	case o.chance(35):
		lines = append(lines, "scope: "+o.place(o.group))
	}
	if t.kind == module {
		lines = append(lines, "params: { text: "+o.text(true)+" }")
	} else if mode != "existing " {
		lines = append(lines, "properties: { note: "+o.text(true)+o.mostly("", ", all: [for n in xs: "+o.text(true)+"]", ", key: secret")+" }")
	}
	if after := o.thing(); o.chance(25) {
		lines = append(lines, "dependsOn: "+o.mostly("["+o.one(after.name, o.instance(after))+"]", "[for n in xs: if (c) "+o.instance(after)+"]"))
	}
	if nests {
		lines = append(lines, "resource k 'routes' "+o.one("", "existing ")+"= { name: 'k' }")
	}
	return "{\n" + strings.Join(lines, "\n") + "\n}"
}

func (o *odd) declare(name string) {
	t := thing{name, []nodeKind{table, table, route, lock, module}[o.IntN(5)], []int{0, 0, 0, 0, 1, 1, 2}[o.IntN(7)]}
	o.locals = []string{"i", "j"}[:t.depth:t.depth]
	nests := t.kind == table && t.depth == 0 && o.chance(25)
	mode := func() string {
		if t.kind == module {
			return ""
		}
		if t.kind == table && !nests && o.chance(15) {
			return makesTable
		}
		return o.one("", "", "", "existing ", "existing ", "update ")
	}
	head, first, second := "", mode(), mode()
	value := o.body(t, first, nests)
	if o.chance(40) {
		value = "if (c) " + first + value + o.mostly(" else ", " else if (empty(p)) ") + second + o.body(t, second, nests)
	} else if first == makesTable {
		value = first + value
	} else if head = first; o.chance(25) {
		value = "if (c) " + value
	}
	for _, local := range slices.Backward(o.locals) {
		value = "[for " + o.one(local+" in range(0, 2)", "(x"+local+", "+local+") in xs") + ": " + value + "]"
	}
	if o.locals = nil; t.kind == module {
		o.lines = append(o.lines, "module "+name+" "+o.mostly("'echo.bicep'", "'secret.bicep'")+" = "+value)
	} else {
		o.lines = append(o.lines, "resource "+name+" "+typeOf[t.kind]+" "+head+"= "+value)
	}
	if o.things = append(o.things, t); nests {
		o.things = append(o.things, thing{name: name + "::k", kind: route})
	}
}

func oddProgram(seed uint64) string {
	o := &odd{Rand: rand.New(rand.NewPCG(seed, 2)), things: []thing{{name: "root", kind: table}}}
	o.lines = []string{"param p string\nparam c bool\nparam xs array\n@secure()\nparam secret string", "resource root " + typeOf[table] + o.one(" ", " existing ") + "= { name: 'root' }"}
	for number := range 2 + o.IntN(4) {
		switch name, t := fmt.Sprint("n", number), o.thing(); o.IntN(10) {
		case 0:
			o.lines, o.values = append(o.lines, "var "+name+" = "+o.text(o.chance(30))), append(o.values, name)
		case 1:
			if t.depth > 1 || o.chance(50) {
				t.name, t.depth = o.instance(t), 0
			}
			o.lines, o.things = append(o.lines, "var "+name+" = "+t.name), append(o.things, thing{name, t.kind, t.depth})
		default:
			o.declare(name)
		}
	}
	return strings.Join(o.lines, "\n") + "\noutput text string = " + o.text(true) + "\n"
}
