package decompile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// generator makes templates as people write them: with loops, conditions, children, reads and nested templates.
type generator struct {
	*rand.Rand
	texts, numbers []string // the expressions in reach
	reads          []string // texts that only properties and outputs can have
	count          *int
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// fill replaces each S, N and B between percent signs by a string, a number or a condition.
func (g generator) fill(depth int, forms ...string) string {
	pieces := strings.Split(g.pick(forms...), "%")
	for i := 1; i < len(pieces); i += 2 {
		pieces[i] = map[string]func(int) string{"S": g.text, "N": g.number, "B": g.condition}[pieces[i]](depth - 1)
	}
	return strings.Join(pieces, "")
}

func (g generator) text(depth int) string {
	if depth <= 0 {
		return g.pick(slices.Concat(g.texts, []string{"'a'", "'it''s'", "'${x}'", `'\'`, "'[b'", "''", "'{0}'", "resourceGroup().Name"})...)
	}
	return g.fill(depth, "%S%", "concat(%S%, %S%)", "concat(%S%, '-', %N%)", "format('{1}{{{0}}}{1}', %S%, %N%)", "format('{0:D3}', %N%)",
		"if(%B%, %S%, %S%)", "toupper(%S%)", "coalesce(null(), %S%, %S%)", "string(%B%)", "createObject('a-b', %S%)['a-b']",
		"coalesce(tryGet(createObject('k', createArray(%S%)), 'k', 0), 'none')", "coalesce(tryGet(json('{}'), 'k', 'l'), %S%)",
		"join(map(createArray(%S%, %S%), lambda('i', concat(lambdaVariables('i'), %S%))), ',')", "indexFromEnd(createArray(%S%, %S%), 1)",
		"shallowMerge(createArray(createObject('k', %S%), json('{\"l\": 1}'))).k", "resourceId('Microsoft.Network/routeTables', 'x')")
}

func (g generator) number(depth int) string {
	if depth <= 0 {
		return g.pick(slices.Concat(g.numbers, []string{"0", "7", "-2"})...)
	}
	return g.fill(depth, "%N%", "add(%N%, %N%)", "sub(%N%, %N%)", "sub(0, %N%)", "mul(%N%, %N%)", "div(%N%, 2)", "mod(%N%, 3)", "length(%S%)", "if(%B%, %N%, %N%)")
}

func (g generator) condition(depth int) string {
	if depth <= 0 {
		return g.pick("true()", "false()", "parameters('Flag')")
	}
	return g.fill(depth, "not(%B%)", "and(%B%, %B%, %B%)", "or(%B%, %B%)", "equals(%S%, %S%)", "not(equals(%N%, %S%))", "less(%N%, %N%)",
		"equals(toLower(%S%), toLower(%S%))", "equals(%B%, %B%)", "empty(%S%)")
}

func bracketed(code string) ojson.Value { return ojson.String("[" + code + "]") }

func object(pairs ...any) (o ojson.Object) {
	for pair := range slices.Chunk(pairs, 2) {
		value, isJSON := pair[1].(ojson.Value)
		if !isJSON {
			value = ojson.String(pair[1].(string))
		}
		o = append(o, ojson.Member{Key: pair[0].(string), Value: value})
	}
	return o
}

func (g generator) fresh(stem string) string {
	*g.count++
	return stem + strconv.Itoa(*g.count)
}

func (g generator) value(depth int) ojson.Value {
	switch g.IntN(2 + 3*min(depth, 1)) {
	case 0:
		return []ojson.Value{ojson.Null{}, ojson.Int(1 << 40), ojson.Number("0.5"), ojson.String("[[x"), ojson.String("a\n\t'"), ojson.Array{}}[g.IntN(6)]
	case 1:
		return bracketed(g.fill(3, "%S%", "%N%", "%B%"))
	case 2:
		return ojson.Array{g.value(depth - 1), g.value(depth - 1)}
	case 3:
		return object("true", g.value(depth-1), "[concat('k', "+g.pick("'[b]'", "parameters('name')")+")]", g.value(depth-1))
	}
	name, inner := g.fresh("loop"), g
	inner.numbers = append(slices.Clip(g.numbers), "copyIndex('"+name+"', 1)")
	inner.texts = append(slices.Clip(g.texts), "parameters('list')[copyIndex('"+name+"')]")
	return object("copy", ojson.Array{object("name", name, "count", g.pick("[length(parameters('list'))]", "[add(1, 1)]"), "input", object("v", inner.value(0)))})
}

// resources returns some resources. One that is evaluated in the outer scope has no loops, and reads none of the others.
func (g *generator) resources(depth int, isOuter bool) (all ojson.Array) {
	const kind = "Example.Things/boxes"
	var waits ojson.Array
	for range 1 + g.IntN(3) {
		own, stem := *g, g.fresh("box")
		own.texts = slices.Concat(g.texts, g.reads)
		name := g.pick("'"+stem+"'", "concat(parameters('name'), '"+stem+"')", "format('{0}"+stem+"', variables('name'))")
		r := object("type", kind, "apiVersion", "2020-01-01", "dependsOn", slices.Clone(waits))
		id, wait := "resourceId('"+kind+"', "+name+")", ""
		switch shape := g.IntN(5); {
		case shape == 0 && !isOuter:
			name, wait, own.numbers = "concat("+name+", copyIndex(1))", stem, append(slices.Clip(g.numbers), "copyIndex()")
			r = r.With("copy", object("name", stem, "count", g.pick("[length(parameters('list'))]", "[2]")))
		case shape == 1:
			r, wait = r.With("condition", bracketed(g.condition(2))), "["+name+"]"
		case shape == 2 && depth > 0:
			all = append(all, own.deployment(stem, depth-1, waits))
			continue
		case !isOuter:
			wait = "[" + g.pick(id, name, "concat('"+kind+"/', "+name+")") + "]"
			child := object("type", "lids", "apiVersion", "2020-01-01", "name", "top", "dependsOn", ojson.Array{ojson.String(wait)})
			lock := object("type", "Example.Things/seals", "apiVersion", "2020-01-01", "name", "on-"+stem, "scope", bracketed("concat('"+kind+"/', "+name+")"), "dependsOn", child.Get("dependsOn"))
			r, all = r.With("resources", ojson.Array{child}), append(all, lock)
			g.reads = append(slices.Clip(g.reads), id, "reference("+id+").note", "reference("+id+", '2020-01-01', 'Full').properties.note", "listKeys("+id+", '2020-01-01').primaryKey")
		}
		all = append(all, r.With("name", bracketed(name)).With("properties", object("note", stem, "value", own.value(2))))
		if wait != "" {
			waits = append(waits, ojson.String(wait))
		}
	}
	return all
}

func (g generator) deployment(name string, depth int, waits ojson.Array) ojson.Object {
	properties := object("mode", "Incremental")
	if g.IntN(2) == 0 {
		properties = properties.With("template", object("$schema", templateSchema, "contentVersion", "1.0.0.0", "resources", g.resources(0, true)))
	} else {
		properties = slices.Concat(properties, object("expressionEvaluationOptions", object("scope", "inner"), "template", g.template(depth),
			"parameters", object("NAME", object("value", bracketed("uniqueString("+g.text(2)+")")), "flag", object("value", bracketed(g.condition(2))))))
	}
	r := object("type", deploymentType, "apiVersion", "2022-09-01", "name", name, "dependsOn", slices.Clone(waits), "properties", properties)
	if g.IntN(2) == 0 {
		r = r.With("resourceGroup", ojson.String("hub"))
	}
	return r
}

const templateSchema = "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#"

func (g generator) template(depth int) ojson.Object {
	g.texts, g.numbers, g.reads = []string{"parameters('name')"}, []string{"length(parameters('list'))"}, nil
	variables := object("name", "[toLower(parameters('name'))]", "my text", bracketed(g.text(2)), "range", bracketed(g.number(2)), "data", object("v", g.value(2)))
	g.texts, g.numbers = append(g.texts, "variables('My Text')"), append(g.numbers, "variables('range')")
	resources := g.resources(depth, false)
	g.texts = append(g.texts, g.reads...)
	return object("$schema", templateSchema, "contentVersion", "1.0.0.0",
		"parameters", object("name", object("type", "String", "defaultValue", "App"), "flag", object("type", "bool", "defaultValue", ojson.Bool(true)),
			"list", object("type", "array", "defaultValue", ojson.Strings([]string{"x", "y"}))),
		"variables", variables, "resources", resources,
		"outputs", object("text", object("type", "string", "value", bracketed(g.text(3))), "data", object("type", "array", "value", ojson.Array{bracketed("variables('data')")})))
}

func generate(seed uint64) ojson.Object {
	return generator{Rand: rand.New(rand.NewPCG(seed, 1)), count: new(int)}.template(2)
}

// TestRoundTrip decompiles each template, and then the template that Bicep makes of that.
func TestRoundTrip(t *testing.T) {
	path := entry(t)
	for seed := range uint64(40) {
		original := generate(seed)
		template := original
		for range 2 {
			result, err := Template(t.Context(), ojson.Marshal(template), Options{Path: path})
			require.NoError(t, err, "seed %d", seed)
			context := fmt.Sprintf("seed %d\n%v", seed, result.Files)
			require.Empty(t, result.Diagnostics, context)
			template = rebuilt(t, result)
			for _, flag := range []ojson.Bool{true, false} {
				run := object("parameters", object("flag", flag))
				want := deploy(original, run)
				require.NoError(t, want.err, "seed %d", seed)
				assertAlike(t, want, deploy(template, run), context)
			}
		}
	}
}
