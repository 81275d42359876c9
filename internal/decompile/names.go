package decompile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

const (
	maxName = 255 // Bicep's limit
	maxStem = 60  // of a name that is made up
)

// namespace hands out the names of one file. Bicep tells cases apart, but ARM does not within a kind of declaration.
type namespace struct {
	taken    map[string]bool // by exact name, and by kind and name in lower case
	suffixes map[string]int
}

func newNamespace() namespace { return namespace{map[string]bool{}, map[string]int{}} }

func isUsable(name string) bool {
	return spelling.IsBareKey(name) && len(name) <= maxName && !slices.Contains([]string{"az", "sys", "this", "for", "if"}, name)
}

func isBuiltinType(name string) bool {
	return slices.Contains([]string{"string", "int", "bool", "object", "array", "any", "resource", "resourceInput", "resourceOutput"}, name)
}

// try takes a name if it is free.
func (n namespace) try(kind, name string) bool {
	folded := kind + " " + strings.ToLower(name)
	if !isUsable(name) || n.taken[name] || n.taken[folded] || kind == "type" && strings.HasPrefix(name, "resource") && isBuiltinType(name) {
		return false
	}
	n.taken[name], n.taken[folded] = true, true
	return true
}

// claim takes the first of some names that is free, or else the first with a number.
func (n namespace) claim(kind string, names ...string) string {
	for _, name := range names {
		if n.try(kind, name) {
			return name
		}
	}
	for {
		n.suffixes[names[0]]++
		if name := names[0] + strconv.Itoa(n.suffixes[names[0]]+1); n.try(kind, name) {
			return name
		}
	}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// camelCase makes a name of a text, or nothing if it has no letter.
func camelCase(text string) string {
	var name strings.Builder
	for _, word := range wordsOf(text) {
		if name.Len() > 0 {
			name.WriteString(capitalized(word))
		} else if word = strings.TrimLeft(word, "0123456789"); word != "" {
			capitals := len(word) - len(strings.TrimLeftFunc(word, unicode.IsUpper))
			if capitals > 1 && capitals < len(word) && unicode.IsLower(rune(word[capitals])) {
				capitals--
			}
			name.WriteString(strings.ToLower(word[:capitals]) + word[capitals:])
		}
	}
	return name.String()[:min(name.Len(), maxStem)]
}

// identifier returns the nearest thing to a template's name that Bicep takes.
func identifier(key string) string {
	if isUsable(key) {
		return key
	}
	var name strings.Builder
	for i, word := range wordsOf(key) {
		if i > 0 {
			word = capitalized(word)
		}
		name.WriteString(word)
	}
	short := name.String()[:min(name.Len(), maxName-maxStem)]
	if !isUsable(short) {
		return "_" + short
	}
	return short
}

// fileStem makes a file name of lower-case letters, digits and hyphens, so that no title leads to another folder.
func fileStem(title string) string {
	var stem strings.Builder
	name := camelCase(title)
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && !unicode.IsUpper(rune(name[i-1])) {
			stem.WriteByte('-')
		}
		stem.WriteRune(unicode.ToLower(r))
	}
	// Windows keeps these for devices.
	if name = stem.String(); name == "" || isOneOf(strings.TrimRight(name, "0123456789"), "con", "prn", "aux", "nul", "com", "lpt") {
		return strings.TrimPrefix(name+"-module", "-")
	}
	return name
}

func singular(word string) string {
	for _, rule := range [...][2]string{
		{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"shes", "sh"}, {"tches", "tch"}, {"iases", "ias"}, {"ss", "ss"}, {"us", "us"},
		{"edis", "edis"}, {"s", ""},
	} {
		if stem, fits := strings.CutSuffix(word, rule[0]); fits && stem != "" {
			return stem + rule[1]
		}
	}
	return word
}

// typeStem returns what people call resources of a type, in the plural.
func typeStem(kind string) string {
	segments := strings.Split(kind, "/")
	stem := camelCase(segments[len(segments)-1])
	// Many providers have these, so the word alone says little.
	if len(segments) == 2 && isOneOf(stem, "accounts", "servers", "service", "services", "profiles", "namespaces", "vaults", "clusters") {
		provider := camelCase(segments[0][strings.LastIndexByte(segments[0], '.')+1:])
		stem = camelCase(withoutWord(provider, singular(stem)) + " " + stem)
	}
	return cmp.Or(stem, "resources")
}

// nameAll names every declaration. What callers see keeps its name before anything else does.
func (u *unit) nameAll() {
	u.names = newNamespace()
	outputs := newNamespace()
	sections := [...]struct {
		kind  string
		in    namespace
		all   []*declaration
		strip func(string) string
	}{
		{"param", u.names, u.parameters.all, identifier},
		{"output", outputs, u.outputs.all, identifier},
		{"type", u.names, u.types.all, lastName},
		{"function", u.names, u.functions.all, lastName},
		{"value", u.names, u.variables.all, lastName},
	}
	for _, s := range sections {
		for _, d := range s.all {
			if name := strings.TrimPrefix(d.key, "__bicep."); s.in.try(s.kind, name) {
				d.name = name
			}
		}
	}
	for _, r := range u.resources {
		if r.pair == nil && u.names.try("resource", r.key) {
			r.symbol = r.key
		}
	}
	for _, s := range sections {
		for _, d := range s.all {
			if d.name == "" {
				d.name = s.in.claim(s.kind, s.strip(d.key), s.strip(d.key)+capitalized(s.kind))
			}
		}
	}
	u.aliases = map[string]string{}
	for _, m := range u.extensions() {
		if u.aliases[m.Key] = m.Key; m.Key != "az" && m.Key != "sys" {
			u.aliases[m.Key] = u.names.claim("extension", identifier(m.Key))
		}
	}
	for _, r := range u.resources {
		if r.symbol == "" && (r.pair == nil || r.pair.made == r) {
			u.nameResource(r)
		}
	}
}

// lastName drops what Bicep puts before the name of an import, and names what it loads from a file.
func lastName(key string) string {
	if strings.HasPrefix(key, model.LoadedPrefix) {
		return "loadedContent"
	}
	if prefix, name, found := strings.Cut(key, "."); found && (strings.HasPrefix(prefix, "_") || isUsable(name)) {
		return identifier(name)
	}
	return identifier(key)
}

func (u *unit) nameResource(r *resource) {
	stems := u.stemsOf(r)
	kind := "Resource"
	if r.module != nil {
		kind = "Module"
	}
	if len(u.byType[strings.ToLower(r.kind)]) < 2 || isBuiltinType(stems[0]) || builtinFunctions()[strings.ToLower(stems[0])].name != "" {
		stems = append(stems, stems[0]+kind)
	}
	// A resource that hid a function would make every call of it longer.
	stems = slices.DeleteFunc(stems, func(stem string) bool {
		return isBuiltinType(stem) || builtinFunctions()[strings.ToLower(stem)].name == stem
	})
	r.symbol = u.names.claim("resource", stems...)
}

// stemsOf returns the names that suit a resource, best first.
func (u *unit) stemsOf(r *resource) (stems []string) {
	add := func(names ...string) {
		for _, name := range names {
			if name = camelCase(name); name != "" {
				stems = append(stems, name)
			}
		}
	}
	if r.pair != nil && r.key != "" {
		add(withoutWord(r.key, "new"))
	}
	if at := strings.LastIndex(r.key, "::"); at >= 0 {
		add(r.key[at+2:])
	}
	add(r.key)
	kind, hint := typeStem(r.kind), ""
	for _, name := range slices.Backward(r.names) {
		if hint = hintIn(name, r.isDeployment()); hint != "" && !isOneOf(hint, "default", "current") {
			break
		}
	}
	both := hint + " " + singular(kind)
	if strings.Contains(strings.ToLower(hint), strings.ToLower(singular(kind))) || isAbbreviation(hint, kind) {
		both = hint
	}
	switch {
	case r.loop == nil:
		kind = singular(kind)
	case u.compiled || r.isDeployment():
		add(r.loop.name)
	case both != hint:
		both = hint + " " + kind
	}
	switch {
	case r.isDeployment():
		add(hint, both)
	case len(u.byType[strings.ToLower(r.kind)]) > 1 && hint != "":
		add(both, kind)
	case r.loop == nil && strings.EqualFold(r.kind, types.ResourceGroupType):
		add("rg", both)
	case r.existing && r.json == nil:
		add(kind, "existing "+kind, both)
	default:
		add(kind, both)
	}
	add("resource")
	return stems[:max(1, len(stems)-1)]
}

// isAbbreviation reports whether a name ends as people shorten a type: to its capitals, as in vm2, or a usual word.
func isAbbreviation(name, kind string) bool {
	initials := kind[:1] + strings.Map(func(r rune) rune {
		if !unicode.IsUpper(r) {
			return -1
		}
		return r
	}, kind)
	name = strings.ToLower(strings.TrimRight(name, "0123456789"))
	return slices.ContainsFunc([]string{strings.ToLower(initials), "nic", "vnet", "pip"}, func(short string) bool {
		return len(short) > 1 && strings.HasSuffix(name, short)
	})
}

// withoutName turns nicName2 into nic2.
func withoutName(source string) string {
	stem := strings.TrimRight(source, "0123456789")
	if isOneOf(stem, "name", "names") {
		return ""
	}
	return withoutWord(withoutWord(stem, "name"), "names") + source[len(stem):]
}

// withoutWord takes a word off the start or the end of a name.
func withoutWord(name, word string) string {
	if rest, found := strings.CutPrefix(name, word); found && rest != "" && !unicode.IsLower(rune(rest[0])) {
		return rest
	}
	return strings.TrimSuffix(strings.TrimSuffix(name, capitalized(word)), "_"+word)
}

// hintIn returns the words in a resource's name that tell it from others.
func hintIn(name *expr, prefersText bool) string {
	var texts, sources []string
	for _, part := range partsOf(name) {
		if part.Kind == armexpr.String {
			texts = append(texts, part.Text)
		} else if source := withoutName(sourceName(part)); source != "" {
			sources = append(sources, source)
		}
	}
	text := camelCase(strings.Join(texts, " "))
	if len(sources) == 0 || text != "" && (prefersText || len(text) > 2) {
		return text
	}
	return camelCase(sources[len(sources)-1])
}

// sourceName returns the name of the parameter, variable or property that a value mostly comes from, or nothing.
func sourceName(e *expr) string {
	switch {
	case e.Kind == armexpr.Access && e.Items[1].Kind == armexpr.String && !isOneOf(e.Items[1].Text, "name", "value"):
		return e.Items[1].Text
	case e.IsCall("tryGet") && len(e.Items) > 1 && e.Items[len(e.Items)-1].Kind == armexpr.String:
		return e.Items[len(e.Items)-1].Text
	case e.IsCall("if") && len(e.Items) == 3:
		return sourceName(e.Items[1])
	case len(e.Items) == 0:
		return ""
	case (e.IsCall("parameters") || e.IsCall("variables")) && e.Items[0].Kind == armexpr.String:
		return e.Items[0].Text
	}
	return sourceName(e.Items[0])
}

type builtinFunction struct{ namespace, name string }

// builtinFunctions has Bicep's functions by their name in lower case.
var builtinFunctions = sync.OnceValue(func() map[string]builtinFunction {
	all := map[string]builtinFunction{}
	for _, level := range [...]types.Scope{types.TenantScope, types.ManagementGroupScope, types.SubscriptionScope, types.ResourceGroupScope} {
		for _, namespace := range [...]string{"sys", "az"} {
			for name := range builtins.Names(namespace, builtins.Context{TargetScope: level}) {
				all[strings.ToLower(name)] = builtinFunction{namespace, name}
			}
		}
	}
	return all
})
