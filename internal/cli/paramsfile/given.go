package paramsfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Given are values for parameters, as the Azure CLI takes them. Later ones win. No error quotes a value, which may be secure.
type Given struct {
	Files      []string // that were read
	JSONFile   string   // the first JSON parameters file, or ""
	ParamsFile string   // a .bicepparam file, or ""
	values     []given
}

type given struct {
	name, place string
	entry       ojson.Object // with a value or a reference; nil for a text, which the parameter's type gives a meaning
	text        string
}

// Add reads one --parameters: a file, with or without @, JSON, NAME=VALUE or NAME=@FILE.
func (g *Given) Add(arg string) error {
	name, text, assigns := strings.Cut(arg, "=")
	path := strings.TrimPrefix(arg, "@")
	switch {
	case strings.HasPrefix(strings.TrimSpace(arg), "{"):
		return g.addJSON("the JSON of --parameters", arg)
	case assigns && path == arg && !isFile(path):
		return g.addText(name, text)
	case strings.EqualFold(filepath.Ext(path), extension):
		if g.ParamsFile != "" {
			return errors.New("--parameters takes only one .bicepparam file")
		}
		g.ParamsFile = path
		return nil
	case path == arg && !strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".json") && !isFile(path):
		return errors.New("--parameters takes a JSON file or NAME=VALUE, and one is neither")
	}
	text, err := g.read(path)
	if err != nil {
		return err
	}
	if g.JSONFile == "" {
		g.JSONFile = path
	}
	return g.addJSON(path, text)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (g *Given) read(path string) (string, error) {
	text, err := source.ReadText(host.OS{}, path)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %s", path, source.Reason(err))
	}
	g.Files = append(g.Files, path)
	return text, nil
}

func (g *Given) addText(name, text string) (err error) {
	if path, fromFile := strings.CutPrefix(text, "@"); fromFile && isFile(path) {
		text, err = g.read(path)
		text = strings.TrimRight(text, "\r\n")
	}
	g.values = append(g.values, given{name: name, place: "--parameters " + name, text: text})
	return err
}

// AddValues takes a JSON object of plain values. place names it in errors.
func (g *Given) AddValues(place, text string) error {
	values, err := ParseObject(place, text)
	for _, m := range values {
		g.values = append(g.values, given{name: m.Key, place: place, entry: ojson.Object{{Key: "value", Value: m.Value}}})
	}
	return err
}

// ParseObject reads a JSON object. Its error names the place.
func ParseObject(place, text string) (ojson.Object, error) {
	parsed, err := ojson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not valid JSON: %w", place, err)
	}
	if parsed.Kind() != ojson.ObjectKind {
		return nil, fmt.Errorf("%s must be a JSON object", place)
	}
	return ojson.ObjectAt(parsed), nil
}

func (g *Given) addJSON(place, text string) error {
	file, err := ParseObject(place, text)
	if err != nil {
		return err
	}
	entries, isWrapped := file.GetFold("parameters").(ojson.Object)
	switch {
	case ojson.ArrayAt(file, "resources") != nil || strings.Contains(strings.ToLower(ojson.StringAt(file, "$schema")), "deploymenttemplate"):
		return fmt.Errorf("%s is a template, not a parameters file", place)
	case !isWrapped:
		entries = file.Without("$schema", "contentVersion")
	}
	seen := map[string]bool{}
	for _, m := range entries {
		at := place + LineOf(text, m.Key, `\s*:`)
		value, reference := ojson.At(m.Value, "value"), ojson.At(m.Value, "reference")
		entry := ojson.Object{{Key: "value", Value: value}}
		switch {
		case seen[strings.ToLower(m.Key)]:
			return fmt.Errorf("%s: the parameter %q is given twice", at, m.Key)
		case (value == nil) == (reference == nil):
			return fmt.Errorf(`%s: the parameter %q must be an object with either "value" or "reference"`, at, m.Key)
		case reference != nil && (ojson.StringAt(reference, "keyVault", "id") == "" || ojson.StringAt(reference, "secretName") == ""):
			return fmt.Errorf("%s: the reference of the parameter %q needs keyVault.id and secretName", at, m.Key)
		case reference != nil:
			entry = ojson.Object{{Key: "reference", Value: reference}}
		}
		seen[strings.ToLower(m.Key)] = true
		g.values = append(g.values, given{name: m.Key, place: at, entry: entry})
	}
	return nil
}

// LineOf returns, in brackets, the line of the least indented string in JSON that has this text and is followed by
// the pattern. It is "" if there is none.
func LineOf(json, text, pattern string) string {
	search, err := regexp.Compile(regexp.QuoteMeta(ojson.Marshal(ojson.String(text))) + pattern)
	if err != nil {
		return ""
	}
	found := search.FindAllStringIndex(json, -1)
	if found == nil {
		return ""
	}
	column := func(at []int) int { return at[0] - strings.LastIndexByte(json[:at[0]], '\n') }
	at := slices.MinFunc(found, func(a, b []int) int { return column(a) - column(b) })
	return fmt.Sprintf("(%d)", strings.Count(json[:at[0]], "\n")+1)
}

// resolve returns the entries under the template's spelling of their names, and where each was given.
func (g *Given) resolve(template *model.File) (entries ojson.Object, places map[string]string, err error) {
	places = map[string]string{}
	for _, v := range g.values {
		at := slices.IndexFunc(template.Parameters, func(p model.Parameter) bool { return strings.EqualFold(p.Name, v.name) })
		if at < 0 {
			return nil, nil, undeclared(template, v)
		}
		parameter := template.Parameters[at]
		if v.entry == nil {
			v.entry = ojson.Object{{Key: "value", Value: fromText(v.text, parameter.Type)}}
		}
		entries, places[parameter.Name] = entries.With(parameter.Name, v.entry), v.place
	}
	for _, parameter := range template.Parameters {
		value := ojson.At(entries.Get(parameter.Name), "value")
		if kind, name := kindOf(parameter.Type); name != "" && !ojson.IsNull(value) && value.Kind() != kind {
			return nil, nil, fmt.Errorf("%s: the parameter %q takes %s", places[parameter.Name], parameter.Name, name)
		}
	}
	return entries, places, nil
}

func undeclared(template *model.File, v given) error {
	var names []string
	for _, parameter := range template.Parameters {
		names = append(names, parameter.Name)
	}
	hint := ""
	if closest := messages.Closest(v.name, slices.Values(names)); closest != "" {
		hint = fmt.Sprintf("; did you mean %q?", closest)
	}
	return fmt.Errorf("%s: %s has no parameter %q%s", v.place, filepath.Base(template.Path), v.name, hint)
}

// kindOf has no name for a type that takes several kinds.
func kindOf(t types.Type) (kind ojson.Kind, name string) {
	switch types.Primitive(t) {
	case types.AnyString:
		return ojson.StringKind, "a string"
	case types.AnyInt:
		return ojson.IntKind, "an integer"
	case types.AnyBool:
		return ojson.BoolKind, "true or false"
	case types.AnyArray:
		return ojson.ArrayKind, "a JSON array"
	case types.AnyObject:
		return ojson.ObjectKind, "a JSON object"
	}
	return ojson.OtherKind, ""
}

func fromText(text string, t types.Type) ojson.Value {
	kind, _ := kindOf(t)
	if kind == ojson.BoolKind {
		text = strings.ToLower(text)
	}
	if value, err := ojson.Parse(text); err == nil && kind != ojson.StringKind {
		return value
	}
	return ojson.String(text)
}
