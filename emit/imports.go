package emit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// ARM has no imports, so a template gets a copy of everything that its file imports and of all that those declarations
// use in turn. What is imported by name keeps that name. The rest is called _N.name, with one N for each source file,
// which no Bicep name can collide with.

// origin is one declaration of another file that is copied into the template.
type origin struct {
	originKey
	source   string // how the template names its file
	original string // its name there
	name     string // its name here

	unit   *unit         // of a Bicep file
	symbol *model.Symbol // in it, unless this is the variable of a load function
	load   *ast.Call
	copied *value // a type of an ARM template, if it names no other
}

type originKey struct {
	file *model.File
	kind model.SymbolKind
	// key is the name in a Bicep file. In an ARM template it is a type's $ref, or a name in lower case.
	key string
}

// closure is everything that is copied into a template.
type closure struct {
	all   []*origin
	byKey map[originKey]*origin
	units map[*model.File]*unit

	namesAsked int // by declarations of ARM templates
}

func (c *closure) find(file *model.File, kind model.SymbolKind, key string) *origin {
	return c.byKey[keyIn(file, kind, key)]
}

func keyIn(file *model.File, kind model.SymbolKind, key string) originKey {
	if file.Tree == nil && kind != model.TypeAlias {
		key = strings.ToLower(key)
	}
	return originKey{file, kind, key}
}

// originOf returns where a symbol of a unit comes from, or nil if it is the host's own.
func (c *closure) originOf(u *unit, symbol *model.Symbol) *origin {
	switch {
	case symbol.Kind == model.Imported:
		return c.find(symbol.Target, symbol.Export.Kind, exportKeyIn(symbol.Target, symbol.Export))
	case u == u.host:
		return nil
	}
	return c.find(u.file, symbol.Kind, symbol.Name)
}

func exportKeyIn(file *model.File, export *model.Export) string {
	switch {
	case file.Tree != nil || export.Kind == model.Variable:
		return export.Name
	case export.Kind == model.Function:
		return model.QualifiedFunction(export.Name)
	}
	return pointerTo(export.Name)
}

// nameOf returns the name of a type, variable or function in the template.
func (u *unit) nameOf(symbol *model.Symbol) string {
	if origin := u.imports.originOf(u, symbol); origin != nil {
		return origin.name
	}
	return symbol.Name
}

func (u *unit) hoistedName(call *ast.Call) string {
	if u == u.host {
		return u.hoisted[call]
	}
	return u.imports.find(u.file, model.Variable, u.hoisted[call]).name
}

// findImports gathers and names the closure of the host.
func (b *builder) findImports() {
	c := &b.imports
	for _, symbol := range b.host.file.Symbols {
		b.includeImport(symbol)
	}
	for i := 0; i < len(c.all); i++ {
		switch o := c.all[i]; {
		case o.symbol != nil:
			b.includeUses(o)
		case o.unit == nil:
			// Translating it meets each name that it uses. With any, it is translated again once they are chosen.
			before := c.namesAsked
			if copied := (armSource{b, o.file}).declaration(o); o.kind == model.TypeAlias && c.namesAsked == before {
				o.copied = copied
			}
		}
	}

	for _, symbol := range b.host.file.Symbols {
		if symbol.Kind == model.Imported {
			c.originOf(b.host, symbol).name = symbol.Name
		}
	}
	unnamed := slices.DeleteFunc(slices.Clone(c.all), func(o *origin) bool { return o.name != "" })
	slices.SortStableFunc(unnamed, func(a, b *origin) int { return collate(a.source+"_"+a.original, b.source+"_"+b.original) })
	numbers := 0
	next := func() string {
		numbers++
		return "_" + strconv.Itoa(numbers)
	}
	prefixes := map[*model.File]string{}
	taken := map[string]bool{}
	for _, o := range unnamed {
		if prefixes[o.file] == "" {
			prefixes[o.file] = next() + "."
		}
		if o.name = prefixes[o.file] + o.original; !spelling.IsIdentifier(o.original) || taken[o.name] {
			o.name = prefixes[o.file] + next()
		}
		taken[o.name] = true
	}
}

// includeImport includes what an import brings. A wildcard brings every export, used or not.
func (b *builder) includeImport(symbol *model.Symbol) {
	switch symbol.Kind {
	case model.Imported:
		b.includeExport(symbol.Target, symbol.Export)
	case model.Wildcard:
		for _, export := range symbol.Target.Exports {
			if !export.Ambiguous {
				b.includeExport(symbol.Target, export)
			}
		}
	}
}

func (b *builder) includeExport(file *model.File, export *model.Export) {
	b.include(file, export.Kind, exportKeyIn(file, export)).symbol = export.Symbol
}

func (b *builder) include(file *model.File, kind model.SymbolKind, name string) *origin {
	c := &b.imports
	key := keyIn(file, kind, name)
	if known := c.byKey[key]; known != nil {
		return known
	}
	if c.byKey == nil {
		c.byKey, c.units = map[originKey]*origin{}, map[*model.File]*unit{}
	}
	o := &origin{originKey: key, source: b.sourceName(file), original: name}
	if file.Tree == nil {
		o.original = shortName(kind, name)
	} else if o.unit = c.units[file]; o.unit == nil {
		o.unit = b.newUnit(file)
		c.units[file] = o.unit
	}
	c.byKey[key], c.all = o, append(c.all, o)
	return o
}

// sourceName returns a file's registry reference, or its path from the host.
func (b *builder) sourceName(file *model.File) string {
	if file.Reference != "" {
		return file.Reference
	}
	path, err := filepath.Rel(filepath.Dir(b.written.Path), file.Path)
	if err != nil {
		path = file.Path
	}
	return filepath.ToSlash(path)
}

func (b *builder) includeUses(o *origin) {
	for _, read := range o.symbol.Reads {
		switch read.Kind {
		case model.TypeAlias, model.Variable, model.Function:
			b.include(o.file, read.Kind, read.Name).symbol = read
		default:
			b.includeImport(read)
		}
	}
	if len(o.unit.hoisted) == 0 {
		return
	}
	ast.Inspect(o.symbol.Decl, func(n ast.Node) bool {
		if call, isCall := n.(*ast.Call); isCall && o.unit.hoisted[call] != "" {
			b.include(o.file, model.Variable, o.unit.hoisted[call]).load = call
		}
		return true
	})
}

// declareImports adds the copies after the host's own declarations, in the order of their names.
func (b *builder) declareImports(s *sections) {
	localName := func(o *origin) string {
		if o.kind == model.Function {
			return o.name[strings.IndexByte(o.name, '.')+1:]
		}
		return o.name
	}
	all := b.imports.all
	slices.SortFunc(all, func(x, y *origin) int { return cmp.Or(collate(localName(x), localName(y)), collate(x.name, y.name)) })
	for _, o := range all {
		copied := b.copyOf(o)
		switch o.kind {
		case model.Variable:
			b.Push(s.variables, b.Str(o.name), copied)
		case model.TypeAlias:
			b.add(s.definitions, o.name, b.credit(copied, o, !strings.HasSuffix(o.name, o.original)))
		default:
			b.addFunction(s, o.name, b.credit(copied, o, localName(o) != o.original))
		}
	}
}

func (b *builder) copyOf(o *origin) *value {
	switch {
	case o.unit == nil:
		return armSource{b, o.file}.declaration(o)
	case o.load != nil:
		return b.Constant(o.file.Calls[o.load].Value)
	}
	switch decl := o.symbol.Decl.(type) {
	case *ast.TypeDecl:
		return o.unit.definition(decl, false)
	case *ast.Func:
		return o.unit.function(decl, false)
	default:
		return o.unit.top().named(o.name, decl.(*ast.Var).Value)
	}
}

// credit records in a copy where it came from.
func (b *builder) credit(copied *value, o *origin, renamed bool) *value {
	from := b.pair("sourceTemplate", b.Str(o.source))
	if renamed {
		b.add(from, "originalIdentifier", b.Str(o.original))
	}
	b.merge(copied, "metadata", b.pair(model.ImportedFromKey, from))
	return copied
}
