package model_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

const (
	table = " 'Microsoft.Network/routeTables@2023-11-01' "
	one   = "resource one" + table + "= {name: 'one'}\n"
	many  = "resource many" + table + "= [for n in ['a']: {name: n}]\n"
	arms  = "param new bool\nresource arms" + table + "= if (new) {name: 'a'} else existing {name: 'a'}\n"
)

func last(file *model.File) *model.Symbol { return file.Symbols[len(file.Symbols)-1] }

func TestInstanceLooksThroughVariablesOnlyToAdditions(t *testing.T) {
	for value, want := range map[string]string{
		"(one)!": "one", "many": "many", "(many)[0]": "many[]", "one.id": "", "one['id']": "", "toOne": "", "toArms": "arms",
	} {
		file := sourcetest.Check(t, one+many+arms+"var toOne = one\nvar toArms = (arms)\nvar x = "+value)
		got := ""
		if symbol, index := file.Instance(last(file).Value()); index != nil {
			got = symbol.Name + "[]"
		} else if symbol != nil {
			got = symbol.Name
		}
		assert.Equal(t, want, got, value)
	}
}

func TestComputedParts(t *testing.T) {
	file := sourcetest.Check(t, "param p int\nvar x = {a: [-1, -p, ...[p + 1]], '${p}': null, 'b c': string(1)}")
	var parts []string
	for _, part := range model.ComputedParts(last(file).Value()) {
		parts = append(parts, file.Tree.Text(part.Span()))
	}
	assert.Equal(t, []string{"p", "p + 1", "'${p}'", "string(1)"}, parts)
}

func TestFollowingValuesEndsInACycle(t *testing.T) {
	assert.Nil(t, last(sourcetest.Check(t, "var a = b\nvar b = a")).Value())
}

func TestFilesAndAssignmentsComeOnceAndInOrder(t *testing.T) {
	entries := sourcetest.Load(t, txtar.Parse([]byte(`-- main.bicep --
module b 'b.bicep' = {}
module a 'a.bicep' = {}
module c 'c.bicep' = {}
-- a.bicep --
-- b.bicep --
module c 'c.bicep' = {}
-- c.bicep --
-- main.bicepparam --
using none
extends 'base.bicepparam'
param y = 2
-- base.bicepparam --
using none
param x = 1
param y = 1
`)))
	var names []string
	for file := range model.NewProgram(entries[0]).Files() {
		names = append(names, filepath.Base(file.Path))
	}
	assert.Equal(t, []string{"main.bicep", "b.bicep", "c.bicep", "a.bicep"}, names)

	var assigned []string
	for _, assignment := range entries[1].Assignments() {
		assigned = append(assigned, assignment.Name+" in "+filepath.Base(assignment.File.Path))
	}
	assert.Equal(t, []string{"y in main.bicepparam", "x in base.bicepparam"}, assigned)
	assert.Len(t, entries[1].Inherited(), 2)
}
