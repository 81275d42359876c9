package format

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/parser"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func narrow() config.Formatting {
	options := config.Default().Formatting
	options.Width = 60
	return options
}

func parse(t testing.TB, path, source string) *ast.File {
	t.Helper()
	tree, diagnostics := parser.Parse(path, source)
	require.Empty(t, diagnostics)
	return tree
}

// formatted also checks that formatting again changes nothing.
func formatted(t *testing.T, path, source string, options config.Formatting) string {
	t.Helper()
	once, err := File(parse(t, path, source), options)
	require.NoError(t, err, source)
	twice, err := File(parse(t, path, once), options)
	require.NoError(t, err)
	require.Equal(t, once, twice)
	return once
}

// goldens holds an input and then its layout, 60 columns wide.
func goldens(t testing.TB) map[string]*txtar.Archive {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	archives := map[string]*txtar.Archive{}
	for _, path := range paths {
		archives[path], err = txtar.ParseFile(path)
		require.NoError(t, err)
	}
	return archives
}

func everything(t testing.TB, extension string) string {
	t.Helper()
	data, err := os.ReadFile("../../../parser/testdata/everything" + extension)
	require.NoError(t, err)
	return string(data)
}

func TestGolden(t *testing.T) {
	for path, archive := range goldens(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			input := archive.Files[0]
			got := formatted(t, input.Name, string(input.Data), narrow())
			if *update {
				archive.Files = []txtar.File{input, {Name: "formatted", Data: []byte(got)}}
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o600))
			}
			assert.Equal(t, string(archive.Files[1].Data), got)
		})
	}
}

func TestOptions(t *testing.T) {
	const source = "/* a\r\nb */\rvar a = {\nb: '''c\r\nd\n'''\n}\n\n"
	for want, options := range map[string]config.Formatting{
		"/* a\nb */\nvar a = {\n    b: '''c\r\nd\n'''\n}\n":         {IndentSize: 4, InsertFinalNewline: true},
		"/* a\r\nb */\r\nvar a = {\r\n\tb: '''c\r\nd\n'''\r\n}\r\n": {IndentKind: "tab", NewlineKind: "crlf", InsertFinalNewline: true},
		"/* a\rb */\rvar a = {\rb: '''c\r\nd\n'''\r}":               {NewlineKind: "CR", IndentSize: -1},
	} {
		assert.Equal(t, want, formatted(t, "a.bicep", source, options))
	}
}

func TestEveryWidth(t *testing.T) {
	for _, extension := range []string{".bicep", ".bicepparam"} {
		source, options := everything(t, extension), narrow()
		for options.Width = 0; options.Width < 130; options.Width += 3 {
			formatted(t, "a"+extension, source, options)
		}
	}
}

// A comment of each kind is tried at every offset at which the file still parses.
func TestACommentAnywhere(t *testing.T) {
	for _, extension := range []string{".bicep", ".bicepparam"} {
		for part := range strings.SplitSeq(everything(t, extension), "\n\n") {
			for offset := range len(part) {
				for _, comment := range []string{"/* kept */", " // kept\n", "\n#disable-next-line kept\n"} {
					source := part[:offset] + comment + part[offset:]
					if _, problems := parser.Parse("a"+extension, source); len(problems) == 0 {
						assert.Contains(t, formatted(t, "a"+extension, source, narrow()), "kept")
					}
				}
			}
		}
	}
}

func TestSame(t *testing.T) {
	sources := []string{
		"var a = b.c()", "var a = b(c)", "var a = b.c", "var a = b.?c", "var a = b[^1]", "var a = b[1]", "var a = b[2]",
		"var a = [[1], 2]", "var a = [[1, 2]]", "var a = 1 + 2", "var a = 1 - 2", "var a = '${b}c'", "var a = '${b}d'",
		"var a = true", "var a = false", "var a = true // b", "var a = true // c", "type a = [b, c]", "type a = [b | c]",
		"resource a 'T' = if (b) {}", "resource a 'T' = if (b) update {}", "resource a 'T' update = if (b) {}",
	}
	for i, a := range sources {
		for j, b := range sources {
			assert.Equal(t, i == j, same(parse(t, "a.bicep", a), parse(t, "a.bicep", "\n "+b)), "%s and %s", a, b)
		}
	}
}

func TestAnIncompleteTreeIsRefused(t *testing.T) {
	for _, source := range []string{"@a()\n", "var a = \n"} {
		tree, _ := parser.Parse("a.bicep", source)
		_, err := File(tree, narrow())
		assert.ErrorIs(t, err, ErrUnsafe, source)
	}
}

func TestTooLargeAResultIsRefused(t *testing.T) {
	source := "var a = " + strings.Repeat("[\n", 400) + "1" + strings.Repeat("]", 400)
	_, err := File(parse(t, "a.bicep", source), config.Formatting{IndentSize: MaxIndentSize})
	assert.ErrorIs(t, err, ErrTooLarge)
}

func FuzzFile(f *testing.F) {
	// Such code has no other place to go, so the formatter may refuse it.
	codeAfterDirective := regexp.MustCompile(`#[\w \t-]+([^\w \t\r\n/-]|/[^/])`)
	seeds := everything(f, ".bicep")
	for _, archive := range goldens(f) {
		seeds += "\n\n" + string(archive.Files[0].Data)
	}
	for part := range strings.SplitSeq(seeds, "\n\n") {
		f.Add(part, uint8(40))
	}
	f.Fuzz(func(t *testing.T, source string, width uint8) {
		tree, diagnostics := parser.Parse("a.bicep", source)
		if len(diagnostics) > 0 || slices.ContainsFunc(tree.Decls, is[*ast.BadDecl, ast.Decl]) || codeAfterDirective.MatchString(source) {
			t.Skip()
		}
		options := narrow()
		options.Width = int(width)
		assert.True(t, same(tree, parse(t, "a.bicep", formatted(t, "a.bicep", source, options))))
	})
}

func BenchmarkFile(b *testing.B) {
	options := config.Default().Formatting
	source, err := File(parse(b, "a.bicep", strings.Repeat(everything(b, ".bicep"), 10)), options)
	require.NoError(b, err)
	tree := parse(b, "a.bicep", source)
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		_, err = File(tree, options)
	}
	require.NoError(b, err)
}
