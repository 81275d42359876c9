package lower

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/lang/writeback"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// needs is what an update must do about the things that a read does not give, once its body and @accept have had their say.
type needs struct {
	fetches []writeback.Fetch
	checks  []writeback.Gap // only the resource can tell
	lost    []string
}

// acceptItems returns what @accept lists.
func acceptItems(symbol *model.Symbol) []ast.Expr { return listedBy(symbol, "accept") }

func accepted(file *facts.File, symbol *model.Symbol) (paths []string) {
	for _, item := range acceptItems(symbol) {
		path, _ := file.Constant(item)
		paths = append(paths, path)
	}
	return paths
}

func checkAccept(file *facts.File, symbol *model.Symbol) {
	call := symbol.Decorator("accept")
	if call == nil || len(call.Args) != 1 {
		return
	}
	if !hasMode(symbol, ast.Update) {
		file.Report(messages.AcceptWithoutUpdate, call, symbol.Name)
		return
	}
	if _, ok := ast.Unwrap(call.Args[0]).(*ast.Array); !ok {
		file.Report(messages.AcceptNeedsPaths, call.Args[0])
	}
	resource := symbol.Block.Type
	for _, item := range acceptItems(symbol) {
		path, known := file.Constant(item)
		if !known || slices.Contains(strings.Split(path, "."), "") {
			file.Report(messages.AcceptNeedsPaths, item)
		} else if paths := writeback.Paths(resource); resource.Match == types.Exact && !slices.ContainsFunc(paths, func(p writeback.Path) bool { return p.Within(path) }) {
			closest := messages.Closest(path, slices.Values(mapped(paths, writeback.Path.String)))
			file.Diagnostics = append(file.Diagnostics, messages.Suggest(messages.AcceptsNothing.At(item.Span(), resource.Name.String(), path), closest))
		}
	}
}

func (l *lowerer) needsOf(v *variant) (n needs) {
	if v.setsTagsAlone() {
		return n
	}
	symbol, body := v.block.symbol, v.arm.Body
	allowed := accepted(l.file, symbol)
	isOpen := func(path writeback.Path) bool { return !slices.ContainsFunc(allowed, path.Within) }
	found := writeback.Survey(symbol.Block.Type, l.formOf(v.arm))
	for _, fetch := range found.Fetches {
		merges := fetch.Shape == writeback.Properties || fetch.Shape == writeback.Resource
		if isOpen(fetch.Into) && (merges || l.usesThis(body) || l.sets(body, fetch.Into) != surely) {
			n.fetches = append(n.fetches, fetch)
		}
	}
	for _, gap := range found.Gaps {
		isFetched := slices.ContainsFunc(n.fetches, func(f writeback.Fetch) bool { return f.Fills(gap) })
		switch set := l.sets(body, gap.Path); {
		case !isOpen(gap.Path) || set == surely:
		case isFetched && (set == never || !l.readsItsLike(v.arm)):
		case set == never && gap.Certain:
			n.lost = append(n.lost, gap.Path.String())
		default:
			n.checks = append(n.checks, gap)
		}
	}
	return n
}

// readsItsLike reports whether an update may copy from a plain read of its own type, which lacks the secrets.
func (l *lowerer) readsItsLike(arm *model.Arm) (found bool) {
	l.eachUseBehind(arm.Body, map[*model.Symbol]bool{}, func(u *use) {
		found = found || u.Kind != facts.IdentityUse && isLike(u.Symbols[0], arm.Owner)
	})
	return found
}

func isLike(a, b *model.Symbol) bool {
	return a.IsAzure() && a.Block.Type.Name.Is(b.Block.Type.Name.Type)
}

func (l *lowerer) refuseLosses(v *variant) {
	symbol := v.block.symbol
	resource, at := symbol.Block.Type, symbol.Decl.(*ast.Resource).Name
	switch {
	case v.setsTagsAlone() || slices.ContainsFunc(accepted(l.file, symbol), writeback.Path{"properties"}.Within) && resource.Match == types.Unknown:
	case resource.Match == types.Unknown:
		l.refuse(messages.UpdateOfUnknownType, at, resource.Name.String())
	case writeback.NeedsName(resource, l.formOf(v.arm)):
		l.refuse(messages.UpdateOfUnknownForm, identityOf(v.arm)[0], resource.Name.Type)
	default:
		if lost := l.needsOf(v).lost; len(lost) > 0 {
			l.refuse(messages.UpdateLoses, at, strings.Join(lost, ", "), quoted(lost))
		}
	}
}

func quoted(paths []string) string { return "'" + strings.Join(paths, "', '") + "'" }

// likelihood says whether a patch gives a property.
type likelihood uint8

const (
	never likelihood = iota
	perhaps
	surely
)

// sets says whether a value decides what lies at a path within it.
func (l *lowerer) sets(x ast.Expr, path writeback.Path) likelihood {
	switch value := l.written(x).(type) {
	case *ast.Null:
		return surely
	case *ast.Ternary:
		if then := l.sets(value.Then, path); then == l.sets(value.Else, path) {
			return then
		}
		return perhaps
	case *ast.Object:
		if len(path) == 0 || path[0] == writeback.AnyKey || !isWrittenOut(&ast.Object{Members: l.patchMembers(value)}) {
			break
		}
		for _, member := range l.patchMembers(value) {
			if key, _ := ast.KeyName(member.(*ast.Property).Key); strings.EqualFold(key, path[0]) {
				return l.sets(member.(*ast.Property).Value, path[1:])
			}
		}
		return never
	case *ast.Array:
		// What is read from a resource comes without its secrets.
		if !slices.ContainsFunc(value.Items, func(item ast.Expr) bool { return !isWrittenOut(l.written(item)) && l.file.IsLate(item) }) {
			return surely
		}
	}
	if l.isNeverNull(x) && (len(path) == 0 || path[0] == writeback.Items && !l.file.IsLate(x)) {
		return surely
	}
	return perhaps
}

// current returns the variable with the resource as it is, with the secrets that list functions give.
func (n needs) current(resource types.ResourceName) []ast.Decl {
	id := builder.Name(annotations.IDParameter)
	value := reference(id, resource)
	var decls []ast.Decl
	for i, fetch := range n.fetches {
		answer := builder.Az(fetch.Action, id, builder.Text(resource.Version))
		if fetch.Shape == writeback.Resource {
			value = answer
			continue
		}
		name := numbered("withSecrets", i+1)
		decls, value = append(decls, builder.Decl("func _0(read object, answer object) object => _1", name, joined(fetch))), builder.Expr("_0(_1, _2)", name, value, answer)
	}
	return append(decls, builder.Decl("var current = _0", value))
}

// joined returns read with what a fetch takes from answer.
func joined(fetch writeback.Fetch) ast.Expr {
	read, listed := builder.Name("read"), builder.TrySelect(builder.Name("answer"), fetch.Field)
	places := []ast.Expr{read}
	for _, key := range fetch.Into {
		places = append(places, builder.TrySelect(places[len(places)-1], key))
	}
	own, value := places[len(fetch.Into)], listed
	if fetch.Shape == writeback.Properties {
		value = builder.Expr("shallowMerge([_0 ?? {}, _1])", own, listed)
	}
	for i, key := range slices.Backward(fetch.Into) {
		value = builder.Expr("shallowMerge([_0 ?? {}, _1])", places[i], builder.Object(builder.Property(key, value)))
	}
	if fetch.Shape != writeback.List {
		return builder.Expr("_0 == null ? read : _1", listed, value)
	}
	count := builder.Expr("startsWith(string([_0]), '[[') ? length(_0) : 0", listed)
	short := failure(builder.Text(fetch.Action + "() did not give all of " + fetch.Into.String() + ", so the update stops before it writes"))
	return builder.Expr("_0 < length(_1 ?? []) || !empty(answer.?nextLink) ? _2 : _0 == 0 ? read : _3", count, own, short, value)
}

// checked returns a body that fails the deployment, before the write, if it lacks a secret that the resource has a place for.
func (n needs) checked(v *variant, body ast.Expr) (ast.Expr, []ast.Decl) {
	if len(n.checks) == 0 {
		return body, nil
	}
	var tests []ast.Member
	for _, gap := range n.checks {
		test := builder.Expr("blank(body[?_0])", builder.Text(gap.Path[0]))
		if !gap.Outside {
			test = lacks(gap, 0, builder.Name("body"))
		}
		// Nothing is lost from an object that the patch brings.
		if !gap.Certain && !slices.Contains(gap.Path, writeback.Items) {
			test = all(test, lacks(gap, 0, builder.Name("read")))
		}
		tests = append(tests, builder.Property(gap.Path.String(), test))
	}
	message := builder.Interpolate(builder.Text("The update "+v.block.symbol.QualifiedName()+" would erase what Azure does not return: "),
		builder.Expr("join(paths, ', ')"), builder.Text(". Set each in its body, or allow the loss with @accept."))
	return builder.Expr("checked(current, _0)", body), []ast.Decl{
		builder.Decl("func blank(value any) bool => empty(replace(string(value ?? ''), '*', ''))"),
		builder.Decl("func unless(paths array, body object) object => empty(paths) ? body : _0", failure(message)),
		builder.Decorate(builder.Decl("func checked(read object, body object) object => unless(map(filter(items(_0), e => e.value), e => e.key), body)", builder.Block(tests...)),
			builder.Note("// A secret that the read did not give would be erased.")),
	}
}

// lacks returns the test that x, which some steps of a gap's path lead to, has a place for the secret and no value there.
func lacks(gap writeback.Gap, steps int, x ast.Expr) (test ast.Expr) {
	if steps == len(gap.Path) {
		return builder.Expr("blank(_0)", x)
	}
	switch step, each := gap.Path[steps], numbered("x", steps); step {
	case writeback.Items:
		test = builder.Expr("!empty(filter(_0 ?? [], _1 => _2))", x, each, lacks(gap, steps+1, each))
	case writeback.AnyKey:
		test = builder.Expr("!empty(filter(items(_0 ?? {}), _1 => _2))", x, each, lacks(gap, steps+1, builder.Select(each, "value")))
	default:
		test = lacks(gap, steps+1, builder.TrySelect(x, step))
		if steps == len(gap.Path)-1 && !gap.Certain {
			test = all(builder.Expr("_0 != null", x), test)
		}
	}
	if only := gap.Only; only.Tag != "" && only.Depth == steps {
		names := mapped(only.Names, func(name string) ast.Expr { return builder.Text(strings.ToLower(name)) })
		test = all(builder.Expr("contains(_0, toLower(_1 ?? ''))", builder.Array(names...), builder.TrySelect(x, only.Tag)), test)
	}
	return test
}
