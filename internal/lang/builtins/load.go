package builtins

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Loaded remembers the data that one file has loaded, since it may pick from it in many calls. Its zero value is empty.
type Loaded struct{ parsed map[loadKey]ojson.Value }

type loadKey struct{ function, path, encoding string }

var loadFunctions = []Function{
	{Name: "loadTextContent", Namespace: "sys", Flags: Pure | HoistedUnlessAssigned, overloads: []overload{{signature: "path string, encoding? encoding", value: loadText}}},
	{Name: "loadFileAsBase64", Namespace: "sys", Flags: Pure | HoistedUnlessAssigned, overloads: []overload{{signature: "path string", value: loadBase64}}},
	{Name: "loadJsonContent", Namespace: "sys", Flags: Pure | AlwaysHoisted, overloads: []overload{{signature: "path string, jsonPath? string, encoding? encoding", value: loadJSON}}},
	{Name: "loadYamlContent", Namespace: "sys", Flags: Pure | AlwaysHoisted, overloads: []overload{{signature: "path string, jsonPath? string, encoding? encoding", value: loadYAML}}},
	{Name: "loadDirectoryFileInfo", Namespace: "sys", Flags: Pure | AlwaysHoisted, overloads: []overload{{signature: "path string, pattern? string", value: loadFolder}}},
}

// The limits of what can be loaded, in UTF-16 code units.
const (
	longestText = 128 << 10 // ARM's limit on a string
	longestData = 1 << 20
)

var failed = Result{Type: types.Error}

func encodingNames() types.Type {
	var names []types.Type
	for _, name := range [...]string{"iso-8859-1", "us-ascii", "utf-16", "utf-16BE", "utf-8"} {
		names = append(names, &types.StringLiteral{Value: name})
	}
	return types.UnionOf(names...)
}

func decoder(name string) transform.Transformer {
	e := unicode.UTF8
	switch name {
	case "utf-16":
		e = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case "utf-16BE":
		e = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case "iso-8859-1":
		e = charmap.ISO8859_1
	}
	return e.NewDecoder()
}

// markedEncoding returns the encoding that a byte-order mark names, or "".
func markedEncoding(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return "utf-8"
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return "utf-16"
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return "utf-16BE"
	}
	return ""
}

// target returns the path in the first argument, as it is written and as it is on disk.
func (c *Call) target() (written, full string, ok bool) {
	if written, ok = c.literal(0, ""); !ok {
		return "", "", false
	}
	if problem, bad := messages.CheckPath(written, c.span(0)); bad {
		c.Report(problem)
		return "", "", false
	}
	return written, filepath.Join(filepath.Dir(c.Path), filepath.FromSlash(written)), true
}

// read returns the file in the first argument, up to one byte past the limit.
func (c *Call) read(limit int) (written string, data []byte, ok bool) {
	written, full, ok := c.target()
	if !ok {
		return "", nil, false
	}
	data, err := c.Host.ReadFile(full, limit+1)
	if err != nil {
		c.Report(messages.Unreadable(written, err, c.span(0)))
	}
	return written, data, err == nil
}

// readText decodes the file in the first argument. A byte-order mark overrules the encoding that the call names.
func (c *Call) readText(encodingIndex, limit int) (string, bool) {
	name, ok := c.literal(encodingIndex, "utf-8")
	if !ok {
		return "", false
	}
	const widestUnit = 3 // bytes, and so is the widest mark
	written, data, ok := c.read((limit + 1) * widestUnit)
	if !ok {
		return "", false
	}
	marked := markedEncoding(data)
	if marked != "" && marked != name && encodingIndex < len(c.Args) {
		c.Report(messages.LoadOtherEncoding.At(c.span(encodingIndex), marked))
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(decoder(name)), data)
	if err != nil {
		c.Report(messages.Unreadable(written, err, c.span(0)))
		return "", false
	}
	text := string(decoded)
	if len(text) > limit && types.TextLength(text) > int64(limit) {
		c.fail(messages.LoadTooLarge, 0, written, strconv.Itoa(limit), "characters")
		return "", false
	}
	if name = cmp.Or(marked, name); losesText(name, data, text) {
		c.fail(messages.LoadWrongEncoding, 0, written, strings.ToUpper(name))
		return "", false
	}
	return text, true
}

// losesText reports whether decoding had to replace some of the data.
func losesText(encoding string, data []byte, text string) bool {
	switch encoding {
	case "utf-8":
		return !utf8.Valid(data)
	case "us-ascii":
		return slices.ContainsFunc(data, func(b byte) bool { return b >= utf8.RuneSelf })
	case "utf-16":
		return strings.Count(text, "\ufffd") > bytes.Count(data, []byte{0xfd, 0xff})
	case "utf-16BE":
		return strings.Count(text, "\ufffd") > bytes.Count(data, []byte{0xff, 0xfd})
	}
	return false
}

func loadText(c *Call) Result {
	text, ok := c.readText(1, longestText)
	if !ok {
		return failed
	}
	return known(text)
}

func loadBase64(c *Call) Result {
	limit := base64.StdEncoding.DecodedLen(longestText)
	written, data, ok := c.read(limit)
	if !ok {
		return failed
	}
	if len(data) > limit {
		return c.fail(messages.LoadTooLarge, 0, written, strconv.Itoa(limit), "bytes")
	}
	return known(base64.StdEncoding.EncodeToString(data))
}

func loadJSON(c *Call) Result { return loadData(c, ojson.Parse, messages.LoadBadJSON) }
func loadYAML(c *Call) Result { return loadData(c, parseYAML, messages.LoadBadYAML) }

func loadData(c *Call, parse func(string) (ojson.Value, error), malformed *messages.Message) Result {
	query, ok := c.literal(1, "")
	if !ok {
		return failed
	}
	key := loadKey{function: c.Node.Name.Name}
	if key.path, ok = c.literal(0, ""); ok {
		key.encoding, ok = c.literal(2, "")
	}
	if !ok {
		return failed
	}
	value := c.Loaded.parsed[key]
	if value == nil {
		text, ok := c.readText(2, longestData)
		if !ok {
			return failed
		}
		var err error
		if value, err = parse(text); err != nil {
			return c.fail(malformed, 0, err.Error())
		}
		respell(&value)
		if c.Loaded.parsed == nil {
			c.Loaded.parsed = map[loadKey]ojson.Value{}
		}
		c.Loaded.parsed[key] = value
	}
	if query != "" {
		if value = selectPath(value, query); value == nil {
			return c.fail(messages.LoadNoMatch, 1)
		}
	}
	return Result{Type: dataType(value), Value: value}
}

// respell writes fractions in their shortest form, in place, so that 1.50 and 1.5 give the same template.
func respell(value *ojson.Value) {
	switch v := (*value).(type) {
	case ojson.Array:
		for i := range v {
			respell(&v[i])
		}
	case ojson.Object:
		for i := range v {
			respell(&v[i].Value)
		}
	case ojson.Number:
		if number := v.Float(); strings.ContainsAny(string(v), ".eE") {
			form := byte('f')
			if size := math.Abs(number); size >= 1e17 || size != 0 && size < 1e-4 {
				form = 'E'
			}
			*value = ojson.Number(strconv.FormatFloat(number, form, -1, 64))
		}
	}
}

func loadFolder(c *Call) Result {
	pattern, ok := c.literal(1, "")
	if !ok {
		return failed
	}
	written, full, ok := c.target()
	if !ok {
		return failed
	}
	names, err := c.Host.ListFiles(full)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c.fail(messages.LoadNoFolder, 0, written)
	case errors.Is(err, syscall.ENOTDIR):
		return c.fail(messages.LoadNotFolder, 0, written)
	case err != nil:
		return c.fail(messages.LoadCannotList, 0, written, source.Reason(err))
	case strings.Contains(pattern, "/"):
		return c.fail(messages.LoadCannotList, 0, written, "the pattern names a folder, which belongs in the path")
	}
	folder, err := filepath.Rel(filepath.Dir(c.Path), full)
	if err != nil {
		return c.fail(messages.LoadCannotList, 0, written, err.Error())
	}
	names = slices.SortedFunc(slices.Values(names), func(a, b string) int {
		return strings.Compare(strings.ToUpper(a)+"\x00"+a, strings.ToUpper(b)+"\x00"+b)
	})
	files := ojson.Array{}
	for _, name := range names {
		if matchesPattern(name, pattern) {
			files = append(files, ojson.Object{
				{Key: "relativePath", Value: ojson.String(path.Join(filepath.ToSlash(folder), name))},
				{Key: "baseName", Value: ojson.String(name)},
				{Key: "extension", Value: ojson.String(path.Ext(name))},
			})
		}
	}
	return Result{Type: dataType(files), Value: files}
}

// matchesPattern knows only the wildcards * and ?. As on Windows, *.* is every file.
func matchesPattern(name, pattern string) bool {
	if pattern == "" || pattern == "*.*" {
		return true
	}
	matched, _ := path.Match(strings.NewReplacer(`\`, `\\`, `[`, `\[`).Replace(pattern), name)
	return matched
}
