package lower

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// The generated modules that write to one scope under one condition become one, unless one of them needs another by way
// of something outside. A plain dependsOn between them moves inside. This works on the finished draft.

// maxShared keeps a shared module within ARM's 64 outputs and 256 parameters.
const maxShared = 60

// maxTries bounds the search for a deployment to join.
const maxTries = 4

// destination is equal for variants that surely lie in one scope.
type destination struct {
	level types.Scope
	byID  *variant
	scope ast.Expr
	when  string
}

// write is a generated module that may be shared.
type write struct {
	name  string
	decl  *ast.Module
	body  *ast.Object
	file  module
	after []string // its dependsOn
	share *share
}

type share struct {
	writes []*write
	size   int // how many outputs it may have
}

type sharing struct {
	*lowerer
	writes map[string]*write
	needs  map[string][]string // what each declaration names; for a write, all but its dependsOn
}

// shareModules returns the file with shared modules, and changes the list of modules to match.
func (l *lowerer) shareModules(decls []ast.Decl) []ast.Decl {
	s := &sharing{lowerer: l, writes: map[string]*write{}, needs: map[string][]string{}}
	variants := map[string]*variant{}
	for _, symbol := range l.file.Resources {
		if b := l.blockOf(symbol); b != nil && b.loop == nil {
			for _, v := range b.variants {
				if v.form == generated && v.arm.Mode == ast.Deploy && !l.nested[v.name] {
					variants[v.name] = v
				}
			}
		}
	}
	if len(variants) < 2 {
		return decls
	}
	var writes []*write
	for _, decl := range decls {
		if name := declaredName(decl); variants[name] != nil {
			writes = append(writes, s.addWrite(decl.(*ast.Module)))
		} else if name != "" {
			s.needs[name] = slices.Collect(maps.Keys(addNames(map[string]bool{}, decl)))
		}
	}
	shares := map[destination][]*share{}
	var scopes []ast.Expr
	for _, w := range writes {
		if to, known := s.destinationOf(variants[w.name], &scopes); known && !s.join(w, shares[to]) {
			shares[to] = append(shares[to], w.share)
		}
	}
	if !slices.ContainsFunc(writes, func(w *write) bool { return len(w.share.writes) > 1 }) {
		return decls
	}
	return s.rewrite(decls)
}

func declaredName(decl ast.Decl) string {
	switch decl.(type) {
	case *ast.Var, *ast.Resource, *ast.Module:
		return builder.Declared(decl)[0].Name
	}
	return ""
}

func (s *sharing) addWrite(decl *ast.Module) *write {
	w := &write{name: decl.Name.Name, decl: decl}
	body := decl.Value
	if arms := model.ArmsOf(decl); arms != nil {
		body = arms[0].Body
	}
	w.body = body.(*ast.Object)
	path, _ := ast.Literal(decl.Path)
	w.file = s.modules[slices.IndexFunc(s.modules, func(m module) bool { return filepath.Base(m.draft.Path) == path })]
	w.share = &share{writes: []*write{w}}
	for _, inner := range w.file.draft.Decls {
		if _, isOutput := inner.(*ast.Output); isOutput {
			w.share.size++
		}
	}
	w.share.size = max(w.share.size, 1)
	rest := builder.Rewrite(decl.Value, func(n ast.Node) (ast.Node, bool) {
		for _, item := range w.dependsOn() {
			if name, ok := item.(*ast.Ident); ok && n == item {
				w.after = append(w.after, name.Name)
				return nil, true
			}
		}
		return nil, false
	})
	s.writes[w.name], s.needs[w.name] = w, slices.Collect(maps.Keys(addNames(map[string]bool{}, rest)))
	return w
}

func (w *write) dependsOn() []ast.Expr {
	if items, ok := w.body.Value("dependsOn").(*ast.Array); ok {
		return items.Items
	}
	return nil
}

// destinationOf follows a variant's parents and scopes to the top. scopes has one spelling of each that was met.
func (s *sharing) destinationOf(v *variant, scopes *[]ast.Expr) (to destination, known bool) {
	to = destination{level: v.site.Level, when: builder.Key(v.live(item{}))}
	for ; v.above != nil; v = v.above {
		if v.anchor.Index != nil {
			return to, false
		}
	}
	if v.arm.ID() != nil {
		to.byID = v
		return to, true
	}
	arm := v.arm
	for anchor, _ := s.anchorOf(arm); len(anchor.Symbols) > 0; anchor, _ = s.anchorOf(arm) {
		if anchor.Index != nil {
			return to, false
		}
		arm = anchor.Symbols[0].Block.Arms[0]
	}
	scope := arm.Body.Value("scope")
	at := slices.IndexFunc(*scopes, func(other ast.Expr) bool { return s.meaning.Same(scope, other) })
	if at < 0 {
		at, *scopes = len(*scopes), append(*scopes, scope)
	}
	to.scope = (*scopes)[at]
	return to, true
}

// join adds a write to one of the latest shares, if the order allows.
func (s *sharing) join(w *write, shares []*share) bool {
	for _, other := range slices.Backward(shares[max(0, len(shares)-maxTries):]) {
		if other.size+w.share.size <= maxShared && !s.leadsTo(w.share, other) && !s.leadsTo(other, w.share) {
			other.writes, other.size, w.share = append(other.writes, w), other.size+w.share.size, other
			return true
		}
	}
	return false
}

// leadsTo reports whether one share needs another in any way but by naming it in a dependsOn.
func (s *sharing) leadsTo(from, to *share) bool {
	var pending []string
	for _, w := range from.writes {
		pending = append(pending, s.needs[w.name]...)
		pending = append(pending, slices.DeleteFunc(slices.Clone(w.after), func(name string) bool { return s.shareOf(name) == to })...)
	}
	for seen := map[string]bool{}; len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		switch shared := s.shareOf(name); {
		case shared == to:
			return true
		case seen[name] || shared == from:
		case shared == nil:
			seen[name], pending = true, append(pending, s.needs[name]...)
		default:
			for _, w := range shared.writes {
				seen[w.name], pending = true, slices.Concat(pending, s.needs[w.name], w.after)
			}
		}
	}
	return false
}

func (s *sharing) shareOf(name string) *share {
	if w := s.writes[name]; w != nil {
		return w.share
	}
	return nil
}

// suffix ends the names that a write has in its shared module.
func (w *write) suffix() string {
	if at := slices.Index(w.share.writes, w); at > 0 {
		return "_" + strconv.Itoa(at+1)
	}
	return ""
}

func (s *sharing) rewrite(decls []ast.Decl) (all []ast.Decl) {
	names := map[string]string{}
	for name, w := range s.writes {
		if first := w.share.writes[0]; first != w {
			names[name] = first.name
		}
	}
	for _, decl := range decls {
		if w := s.writes[declaredName(decl)]; w != nil && len(w.share.writes) > 1 {
			if names[w.name] != "" {
				continue
			}
			decl = s.call(w.share)
		}
		if _, isFunction := decl.(*ast.Func); !isFunction {
			decl = withoutRepeats(renamed(decl, names, s.redirect).(ast.Decl))
		}
		all = append(all, decl)
	}
	s.dropUnused(all)
	return all
}

// redirect makes a read of a write's output name that output as the shared module does.
func (s *sharing) redirect(node ast.Node) ast.Node {
	if output, ok := node.(*ast.Select); ok {
		if outputs, ok := output.X.(*ast.Select); ok && outputs.Name.Name == "outputs" {
			if name, ok := ast.Unwrap(outputs.X).(*ast.Ident); ok && s.writes[name.Name] != nil {
				return &ast.Select{Base: output.Base, X: outputs, Name: builder.Name(output.Name.Name + s.writes[name.Name].suffix()), Safe: output.Safe}
			}
		}
	}
	return node
}

// withoutRepeats names each dependency of a declaration once.
func withoutRepeats(decl ast.Decl) ast.Decl {
	return builder.Rewrite(decl, func(n ast.Node) (ast.Node, bool) {
		property, ok := n.(*ast.Property)
		if !ok {
			return nil, false
		}
		key, _ := ast.KeyName(property.Key)
		if items, ok := property.Value.(*ast.Array); ok && key == "dependsOn" && declaresBody(decl) {
			if once := distinct(slices.Clone(items.Items)); len(once) < len(items.Items) {
				return &ast.Property{Key: property.Key, Value: builder.Array(once...)}, true
			}
		}
		return n, true
	})
}

func declaresBody(decl ast.Decl) bool {
	_, isVariable := decl.(*ast.Var)
	return !isVariable && declaredName(decl) != ""
}

// call returns the declaration of a shared module.
func (s *sharing) call(shared *share) ast.Decl {
	first := shared.writes[0]
	var params []ast.Member
	var after []ast.Expr
	var decls []ast.Decl
	for _, w := range shared.writes {
		for _, member := range w.body.Value("params").(*ast.Object).Members {
			if param, ok := member.(*ast.Property); ok {
				key, _ := ast.KeyName(param.Key)
				params = append(params, builder.Property(key+w.suffix(), param.Value))
			}
		}
		after = append(after, slices.DeleteFunc(slices.Clone(w.dependsOn()), func(item ast.Expr) bool {
			name, ok := item.(*ast.Ident)
			return ok && s.shareOf(name.Name) == shared
		})...)
		decls = append(decls, s.part(w)...)
	}
	members := []ast.Member{first.body.Property("name")}
	if scope := first.body.Property("scope"); scope != nil {
		members = append(members, scope)
	}
	body := builder.Block(slices.Concat(members, []ast.Member{builder.Property("params", builder.Block(params...))}, dependsOnProperty(after))...)
	file := s.freeFileName(first.name + ".shared")
	s.modules = append(s.modules, module{builder.NewFile(filepath.Join(filepath.Dir(s.file.Path), file), nil, decls...), first.file.original})
	call := *first.decl
	call.Path, call.Value = builder.Text(file), builder.Rewrite(call.Value, func(n ast.Node) (ast.Node, bool) { return body, n == first.body })
	return &call
}

// part returns what a write adds to its shared module.
func (s *sharing) part(w *write) (decls []ast.Decl) {
	names := map[string]string{}
	for _, decl := range w.file.draft.Decls {
		for _, name := range builder.Declared(decl) {
			names[name.Name] = name.Name + w.suffix()
		}
	}
	var after []ast.Expr
	for _, name := range w.after {
		if s.shareOf(name) == w.share {
			after = append(after, builder.Name("target"+s.writes[name].suffix()))
		}
	}
	for _, written := range w.file.draft.Decls {
		decl := renamed(written, names, nil).(ast.Decl)
		switch d := decl.(type) {
		case *ast.TargetScope, *ast.Metadata:
			if w.suffix() != "" {
				continue
			}
		case *ast.Output:
			output := *d
			output.Name, decl = builder.Name(d.Name.Name+w.suffix()), &output
		case *ast.Resource:
			// Another write may have the same host, or deploy it, and ARM refuses two live declarations of one resource.
			resource := *d
			if resource.Value, decl = builder.If(&ast.Bool{}, d.Value), &resource; d.Mode == ast.Deploy {
				resource.Value = builder.Block(slices.Concat(d.Value.(*ast.Object).Members, dependsOnProperty(after))...)
			}
		}
		decls = append(decls, decl)
	}
	return decls
}

// dropUnused forgets the files of the writes that have moved into shared modules.
func (s *sharing) dropUnused(decls []ast.Decl) {
	unused := map[string]bool{}
	for _, w := range s.writes {
		unused[filepath.Base(w.file.draft.Path)] = true
	}
	for _, link := range model.Links(decls...) {
		path, _ := ast.Literal(link)
		delete(unused, path)
	}
	s.modules = slices.DeleteFunc(s.modules, func(m module) bool { return unused[filepath.Base(m.draft.Path)] })
}
