package model_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/tools/sourcetest"
)

func TestLooksLike(t *testing.T) {
	interfaces := []string{
		"", "targetScope = 'tenant'", "param p string", "param q string", "param p string = ''", "param p string?",
		"@secure()\nparam p string", "@minLength(1)\nparam p string", "param p 'a'", "param p 'b'", "param p 'a' | 'b'",
		"param p int", "param p 1", "param p true", "param p false", "param p int[]", "@maxLength(2)\nparam p int[]",
		"param p [int]", "param p [int, int]", "param p {a: int}", "param p {b: int}", "param p {a: int?}",
		"@sealed()\nparam p {a: int}", "param p {a: int, *: int}", "param p {a: int, *: bool}",
		"type t = {next: t?}\nparam p t", "type t = {next: t?, size: int}\nparam p t", "type u = {next: u?}\nparam p u",
		"@discriminator('k')\nparam p {k: 'a'} | {k: 'b'}", "@discriminator('k')\nparam p {k: 'a'} | {k: 'b', n: int}",
		"param p resourceInput<'Microsoft.Network/routeTables@2023-11-01'>.properties",
		"param p resourceOutput<'Microsoft.Network/routeTables@2023-11-01'>.properties",
		"output o string = ''", "output n string = ''", "@secure()\noutput o string = ''", "output o int = 1",
	}
	var before, after []*model.File
	for _, text := range interfaces {
		before, after = append(before, sourcetest.Check(t, text)), append(after, sourcetest.Check(t, "var body = 1\n"+text))
	}
	for i, a := range before {
		for j, b := range after {
			b.Path = a.Path
			assert.Equal(t, i == j, a.LooksLike(b), "%q and %q", interfaces[i], interfaces[j])
		}
	}
}

// This fails for a new field of File until WithTargets copies it, or it is named here as filled on first use.
func TestWithTargetsKeepsEveryField(t *testing.T) {
	file := &model.File{}
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch kind := v.Kind(); {
		case !v.CanSet():
		case kind == reflect.Struct:
			for _, field := range v.Fields() {
				fill(field)
			}
		case kind == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
		case kind == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		case kind == reflect.Map:
			v.Set(reflect.MakeMap(v.Type()))
		case kind == reflect.Bool:
			v.SetBool(true)
		case kind != reflect.Interface:
			v.Set(reflect.ValueOf(1).Convert(v.Type()))
		}
	}
	fill(reflect.ValueOf(file).Elem())
	for field, value := range reflect.ValueOf(file.WithTargets(nil)).Elem().Fields() {
		assert.Equal(t, field.Name == "Derived" || field.Name == "Template", value.IsZero(), field.Name)
	}
}
