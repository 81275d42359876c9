package messages_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/parser"
)

func TestEveryMessageIsWellFormed(t *testing.T) {
	for _, message := range messages.All() {
		assert.Regexp(t, `^BC[PX]\d{3}$`, message.Code)
		assert.NotEmpty(t, message.Text, message.Code)
		assert.NotContains(t, message.Text+message.Hint, "\n", message.Code)
	}
}

func TestArgumentsFillTheirNamesAndStayText(t *testing.T) {
	message := messages.Message{Text: "{b} {a} {b} {} {Big} '${x y}'", Hint: "{a} {c} {d} {"}
	d := message.At(ast.Span{}, "{a}", "A", "C")
	assert.Equal(t, "{a} A {a} {} {Big} '${x y}'", d.Message)
	assert.Equal(t, "A C {d} {", d.Hint)
}

func TestLocateSortsAndCountsColumnsInUTF16(t *testing.T) {
	const source = "var a = ['😀', b, c]\r\nvar é = d\n"
	tree, _ := parser.Parse("main.bicep", source)
	var found []diag.Diagnostic
	for _, text := range []string{"d", "c]\r\nvar", "b"} {
		start := int32(strings.Index(source, text))
		found = append(found, messages.ConstantRequired.At(ast.Span{Start: start, End: start + int32(len(text))}))
	}
	messages.Locate(tree, found)
	var places [][4]int
	for _, d := range found {
		assert.Equal(t, "main.bicep", d.Path)
		places = append(places, [4]int{d.Start.Line, d.Start.Column, d.End.Line, d.End.Column})
	}
	assert.Equal(t, [][4]int{{1, 16, 1, 17}, {1, 19, 2, 4}, {2, 9, 2, 10}}, places)
}

func TestCheckPath(t *testing.T) {
	for path, want := range map[string]string{
		"../a b/é.bicep": "", "": "BCP050", "/a": "BCP051", "C:/a": "BCP051", "1:a": "BCP085", "a?": "BCP085",
		"a.": "BCP086", "a ": "BCP086", `a\b`: "BCP098", "a\tb": "BCP111",
	} {
		d, bad := messages.CheckPath(path, ast.Span{})
		assert.Equal(t, want, d.Code, path)
		assert.Equal(t, want != "", bad, path)
	}
}

func TestClosest(t *testing.T) {
	names := []string{"locations", "location", "id", "tags"}
	for name, want := range map[string]string{"locaton": "location", "ID": "id", "ix": "", "tag": "tags", "tags": "", "sku": "", "": ""} {
		assert.Equal(t, want, messages.Closest(name, slices.Values(names)), name)
	}
}

func TestWords(t *testing.T) {
	assert.Equal(t, `"a", "b"`, messages.List([]string{"a", "b"}))
	assert.Equal(t, strings.Repeat(`"a", `, 11)+`"a" and 3 more`, messages.List(slices.Repeat([]string{"a"}, 15)))
	assert.Equal(t, "0 arguments", messages.Arguments(0, 0))
	assert.Equal(t, "at least 1 argument", messages.Arguments(1, math.MaxInt))
	assert.Equal(t, "1 to 3 arguments", messages.Arguments(1, 3))
}

func TestAPanicNamesItsPlace(t *testing.T) {
	defer func() {
		assert.Regexp(t, `^boom \(at messages/messages_test\.go:\d+`, messages.DescribePanic(recover()))
	}()
	panic("boom")
}
