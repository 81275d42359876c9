package decompile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

const secureOutputs = "listOutputsWithSecureValues"

func isList(e *expr) bool {
	return e.Kind == armexpr.Call && len(e.Text) >= len("list") && strings.EqualFold(e.Text[:len("list")], "list") && !strings.Contains(e.Text, ".")
}

func isRead(e *expr) bool { return e.IsCall("reference") || isList(e) }

// reading is a call of reference() or of a list function.
type reading struct {
	target         // without a resource if it is none of the template's
	call     *expr // its first argument is the address
	byID     bool  // it also reads a resource that the template does not deploy
	full     bool
	guarded  bool // it gives null unless the resource is deployed
	bySymbol bool
}

func (r reading) version() *expr {
	if len(r.call.Items) < 2 {
		return nil
	}
	return r.call.Items[1]
}

// readingOf finds out what a call reads for a resource, which may be nil.
func (u *unit) readingOf(e *expr, reader *resource) reading {
	r, address := reading{call: e}, e.Items[0]
	r.full = e.IsCall("reference") && len(e.Items) == 3 && isWord(u.meanings.of(e.Items[2]), "full")
	if t := u.withSymbol(address); t.resource != nil {
		r.target, r.bySymbol = only([]target{t}), true
		return r
	}
	_, isID := u.identify(address)
	found := u.withID(address)
	if r.byID = isID && r.version() != nil; !r.byID {
		found = u.withName(address)
	}
	if r.target = only(found); r.resource == nil && reader != nil && len(found) > 1 && !slices.ContainsFunc(found, func(t target) bool { return t.condition != nil }) {
		r.target = u.choose(reader, found)
	}
	return r
}

// hasOwnVersion reports whether a reading uses the API version of its resource.
func (u *unit) hasOwnVersion(r reading) bool {
	return r.version() == nil || r.module != nil || isWord(u.meanings.of(r.version()), r.resource.version)
}

// read writes an access whose root reads a resource. It returns nil for any other.
func (s scope) read(root *expr, steps []step) ast.Expr {
	if root.IsCall("references") {
		return s.follow(s.readLoop(root), steps)
	}
	e := root
	if root.IsCall("if") && len(root.Items) == 3 && root.Items[2].Kind == armexpr.Null && len(steps) > 0 && steps[0].safe {
		e = root.Items[1]
	}
	if !isRead(e) || len(e.Items) == 0 {
		return nil
	}
	r := s.readingOf(e, s.reader)
	if r.guarded = e != root; r.guarded && (r.resource == nil || s.meanings.of(s.forItem(r.condition, r.index)) != s.meanings.of(root.Items[0])) {
		return nil
	}
	if r.resource == nil && !r.bySymbol {
		r.target = s.implyRead(r)
	}
	if r.resource != nil && s.maySee(r) && s.fits(r, steps) {
		return s.readSymbol(r, steps)
	}
	if r.guarded {
		return nil
	}
	return s.follow(s.readRaw(r), steps)
}

// maySee reports whether a symbol reads the same resource at the same time as the template did.
func (s scope) maySee(r reading) bool {
	switch {
	case r.resource == s.reader || r.isAstray() || s.reader == nil && !s.isOutput:
		return false
	case r.byID && !s.isInLoop(r.target), s.keepsName(r):
		return false
	case r.byID && r.condition != nil && s.mayBeSymbolic:
		return false // a symbol cannot read a resource whose condition is false
	}
	return !r.byID || !s.compiled || s.reader == nil || s.mayMention(s.reader, r.target)
}

// keepsName reports whether a reading by name was written so in Bicep, and still means the same.
func (u *unit) keepsName(r reading) bool {
	return u.compiled && !r.byID && !r.bySymbol && r.module == nil && u.symbolic == u.mayBeSymbolic && u.symbolic == u.isSymbolic
}

// isInLoop reports whether an item is surely one of its loop. An id can also be made for one that is not, and a symbol
// then fails.
func (s scope) isInLoop(t target) bool {
	if t.index == nil || s.compiled || s.reader != nil && s.reader.waitsOn[s.edgeTo(t)] {
		return true
	}
	count := s.meanings.of(t.loop.count)
	if l := s.indexOf(t.index); l != nil {
		return s.meanings.of(l.count) == count
	}
	if isOwnIndex(t.index) && s.reader != nil && s.reader.loop != nil {
		return s.meanings.of(s.reader.loop.count) == count
	}
	n, _ := strconv.Atoi(t.index.Text)
	length, _ := strconv.Atoi(count.Text)
	return t.index.Kind == armexpr.Int && count.Kind == armexpr.Int && 0 <= n && n < length
}

// fits reports whether a resource's symbol has a form that compiles to a reading and the steps after it.
func (u *unit) fits(r reading, steps []step) bool {
	isSafe := len(steps) > 0 && steps[0].safe
	// Bicep's .? has a guard exactly when the resource has a condition.
	guardFits := r.guarded || r.condition == nil || !isSafe
	switch {
	case r.module != nil && r.call.IsCall(secureOutputs):
		output := r.output(steps)
		return output != nil && r.module.isSecure(output.json)
	case r.module != nil:
		return r.call.IsCall("reference") && len(r.call.Items) < 3 && guardFits && r.readsOutputValue(steps)
	case isList(r.call):
		return !r.guarded && r.version() != nil && r.extension == ""
	case !u.hasOwnVersion(r):
		return false
	case r.extension != "":
		return !r.guarded && !r.full
	case !r.full:
		return len(r.call.Items) < 3 && !r.guarded
	case len(steps) == 0:
		return true
	}
	// A symbol works these out without a read, and gives a child's name without its parents'.
	key := steps[0].key
	return guardFits && key.Kind == armexpr.String && !isOneOf(key.Text, "id", "name", "type", "apiVersion")
}

func (r reading) output(steps []step) *declaration {
	if len(steps) == 0 || steps[0].key.Kind != armexpr.String || steps[0].fromEnd {
		return nil
	}
	return r.module.outputs.find(steps[0].key.Text)
}

func (r reading) readsOutputValue(steps []step) bool {
	if len(steps) == 1 && steps[0].is("outputs") {
		return !r.module.hasSecureOutput() && !r.module.renamesOutputs()
	}
	if len(steps) < 3 || !steps[0].is("outputs") || !steps[2].is("value") {
		return false
	}
	output := r.output(steps[1:])
	return output != nil && !r.module.isSecure(output.json) && steps[1].safe == steps[2].safe && !steps[1].detached && !steps[2].detached
}

func (u *unit) renamesOutputs() bool {
	u.spend(len(u.outputs.all) / 8)
	return slices.ContainsFunc(u.outputs.all, func(d *declaration) bool { return d.name != d.key })
}

func (s scope) readSymbol(r reading, steps []step) ast.Expr {
	isSafe := len(steps) > 0 && steps[0].safe
	switch {
	case r.module != nil && r.call.IsCall(secureOutputs):
		steps[0].key = str(r.output(steps).name)
		steps = slices.Insert(steps, 0, step{key: str("outputs"), safe: r.guarded})
		isSafe = r.guarded
	case r.module != nil && len(steps) == 1:
		// The any() keeps the outputs as ARM's records of type and value.
		steps[0].key = str("outputs")
		return s.follow(s.builtin("any", s.symbolOf(r.target)), steps)
	case r.module != nil:
		steps[0].key, steps[1].key = str("outputs"), str(r.output(steps[1:]).name)
		steps = slices.Delete(steps, 2, 3)
	case isList(r.call):
		list := &ast.Call{Receiver: s.present(r.target), Name: builder.Name("list" + r.call.Text[len("list"):])}
		if len(r.call.Items) > 2 || !s.hasOwnVersion(r) {
			list.Args = s.all(r.call.Items[1:])
		}
		return s.follow(list, steps)
	case !r.full && r.extension == "":
		steps, isSafe = slices.Insert(steps, 0, step{key: str("properties")}), false
	}
	if isSafe {
		return s.follow(s.symbolOf(r.target), steps)
	}
	return s.follow(s.present(r.target), steps)
}

// readRaw keeps a reading as a call.
func (s scope) readRaw(r reading) ast.Expr {
	name, args := "reference", r.call.Items
	if isList(r.call) {
		name = "list" + r.call.Text[len("list"):]
	}
	if r.resource == nil {
		if r.bySymbol {
			s.refuse("%s reads a whole loop", describe(r.call))
		}
		// In language version 2.0 it may be a symbol, and those can have new names.
		isSymbol := func(e *expr) bool { return s.withSymbol(e).resource != nil }
		if _, isID := s.identify(args[0]); !isID && s.mayBeSymbolic && (r.version() == nil || args[0].Contains(isSymbol)) {
			s.flag("%s matches no resource for certain. Use the symbol of the one that it means.", describe(r.call))
		}
		return s.builtin(name, s.all(args)...)
	}
	if r.module != nil && r.module.renamesOutputs() {
		s.flag("Outputs of the module %s have new names, which %s does not use.", r.symbol, describe(r.call))
	}
	if r.byID || s.keepsName(r) || r.resource == s.reader && !r.bySymbol {
		return s.builtin(name, s.all(args)...)
	}
	if s.reader != nil && r.resource != s.reader && !s.mayMention(s.reader, r.target) {
		s.wait(s.reader, r.target)
	}
	if !s.isSymbolic {
		return s.builtin(name, s.all(slices.Concat([]*expr{s.compiledID(r.target), orElse(r.version(), str(r.resource.version))}, args[min(2, len(args)):]))...)
	}
	address := str(r.symbol)
	if r.index != nil {
		address = joined(address, str("["), r.index, str("]"))
	}
	return s.builtin(name, s.all(slices.Concat([]*expr{address}, args[1:]))...)
}

// readLoop writes references(). The any() keeps Bicep from unwrapping the outputs of modules a second time.
func (s scope) readLoop(e *expr) ast.Expr {
	var t target
	if len(e.Items) > 0 {
		t = s.withSymbol(e.Items[0])
	}
	if t.resource == nil || t.loop == nil || t.index != nil || t.module != nil && (len(e.Items) > 1 || t.module.renamesOutputs()) {
		s.refuse("Bicep has no form of %s", describe(e))
	}
	all := s.builtin("any", s.symbolOf(t))
	if len(e.Items) > 1 || t.module != nil || t.extension != "" {
		return all
	}
	item := s.bind("", "", "item")
	return s.builtin("map", all, &ast.Lambda{Params: []*ast.Ident{builder.Name(item.name)}, Body: builder.Select(item.use(), "properties")})
}

// implyRead declares what is read by id as an existing resource, where that compiles to the same call.
func (s scope) implyRead(r reading) target {
	if !r.byID || s.mayBeSymbolic || s.reader == nil && !s.isOutput || r.call.IsCall(secureOutputs) || s.withID(r.call.Items[0]) != nil {
		return target{}
	}
	id, _ := s.identify(r.call.Items[0])
	version := s.meanings.of(r.version())
	if version.Kind != armexpr.String || !isVersion(version.Text) || !s.isPlainID(id) || strings.EqualFold(id.kind, deploymentType) {
		return target{}
	}
	return s.imply(id, version.Text, nil)
}

func isVersion(text string) bool {
	return len(text) >= len("2020-01-01") && strings.Trim(text[:len("2020-01-01")], "0123456789-") == "" &&
		strings.Join(wordsOf(text), "-") == text
}

// isPlainID reports whether an id lies in a resource group, and can be written anywhere in the file.
func (u *unit) isPlainID(id identity) bool {
	return id.level == types.ResourceGroupScope && (id.group != nil || u.level == types.ResourceGroupScope) &&
		!strings.Contains(strings.ToLower(id.kind), "/providers") && !u.fullPath(id, 0).Contains(func(e *expr) bool {
		return isRead(e) || e.IsCall("references") || e.IsCall("copyIndex") || e.IsCall("lambdaVariables")
	})
}

// id writes the call of an id function as a symbol's id, if that compiles to the same string. Otherwise it is nil.
func (s scope) id(e *expr) ast.Expr {
	var t target
	if s.isOutput {
		t = only(s.withID(e))
	} else if s.reader != nil {
		t = s.choose(s.reader, s.withID(e))
	}
	if t.resource == nil || t.module != nil || t.pair != nil || t.isAstray() || !s.isInLoop(t) ||
		s.meanings.of(s.compiledID(t)) != s.meanings.of(e) {
		return nil
	}
	return builder.Select(s.symbolOf(t), "id")
}

// symbolOf writes the symbol of a resource, which makes the reader wait for it.
func (s scope) symbolOf(t target) ast.Expr {
	if t.pair != nil {
		t.resource = t.pair.made
	}
	if r := s.reader; r != nil {
		if r.implies == nil {
			r.implies = map[edge]bool{}
		}
		r.implies[s.edgeTo(t)] = true
	}
	if t.index == nil {
		return builder.Name(t.symbol)
	}
	return &ast.Index{X: builder.Name(t.symbol), Key: s.expr(t.index)}
}

// present is symbolOf for a resource that is read as if it were there.
func (s scope) present(t target) ast.Expr {
	if t.condition != nil && t.pair == nil {
		return &ast.NonNull{X: s.symbolOf(t)}
	}
	return s.symbolOf(t)
}
