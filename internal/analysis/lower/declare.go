package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// writeBlock writes a block, and after it those nested in it, for the top level. Its comments begin at from.
func (l *lowerer) writeBlock(b *block, from int32) {
	l.hoisted = append(l.hoisted, b)
	outer := l.detached
	var pieces []string
	if variables := b.declare(b.selector.name, b.selector.value) + b.declare(b.gate.name, b.gate.value); variables != "" {
		pieces = append(pieces, strings.TrimSuffix(variables, "\n"))
	}
	for _, v := range b.variants {
		l.detached = v.live("") != ""
		pieces = append(pieces, strings.TrimSuffix(l.variantText(v), "\n"))
	}
	l.detached = outer
	for _, arm := range b.symbol.Block.Arms {
		from := arm.Body.Span().Start
		for _, member := range arm.Body.Members {
			l.hoist(member, from)
			from = member.Span().End
		}
	}
	b.text = l.strayComments(ast.Span{Start: from, End: b.symbol.Decl.Span().End}) + strings.Join(pieces, "\n\n")
}

// hoist writes a member for the top level if it is a nested resource that is lowered.
func (l *lowerer) hoist(member ast.Member, from int32) bool {
	nested, ok := member.(*ast.Resource)
	if ok = ok && l.blockOf(l.file.SymbolOf(nested)) != nil; ok {
		l.writeBlock(l.blockOf(l.file.SymbolOf(nested)), from)
	}
	return ok
}

// declare returns a variable with a value for the block, or for each item of its loop.
func (b *block) declare(name, value string) string {
	if name == "" {
		return ""
	}
	return "var " + name + " = " + b.each(value) + "\n"
}

func (b *block) each(body string) string {
	if b.header == "" {
		return body
	}
	return "[" + b.header + ": " + body + "]"
}

// conditional returns the value of a variant's declaration.
func (l *lowerer) conditional(v *variant, lines string) string {
	body, live := "{"+lines+"\n}", v.live(v.block.index)
	if v.waits && v.form == declared {
		live = both(live, l.demand[v.block.symbol])
	}
	if v.repeats {
		live = "false"
	}
	if live != "" {
		body = "if (" + live + ") " + body
	}
	return v.block.each(body)
}

func (l *lowerer) variantText(v *variant) string {
	if v.form == declared {
		return l.declaration(v)
	}
	text := l.idDeclarations(v)
	if v.form == generated {
		text += "\n" + l.moduleDeclaration(v) + "\n"
	}
	if v.handle != "" {
		id := v.idAt(v.block.index)
		lines := "\nname: " + l.nameInID(v, v.block.index, 1) + "\nscope: " + l.scopeCall(l.placeOfID(id, v.site.level))
		text += "\n// Only getSecret uses this, so it is never read.\nresource " + v.handle + " " + types.Quote(v.resourceName().String()) +
			" existing = " + v.block.each("if (false) {"+lines+"\n}")
	}
	return text
}

// decorators returns those of a declaration that apply to a variant, each on a line.
func (l *lowerer) decorators(v *variant, keep func(name string) bool) string {
	var out strings.Builder
	for _, decorator := range v.block.symbol.Decl.(ast.Decl).Decorations() {
		name := decorator.X.(*ast.Call).Name.Name
		applies := v.arm.Mode == ast.Deploy
		switch name {
		case "stable", "onDestroy", "batchSize":
			applies = false
		case "description":
			applies = true
		case "nullIfNotFound":
			applies = v.arm.Mode == ast.Existing
		case "retryOn", "waitUntil":
			applies = v.arm.Mode != ast.Existing
		}
		if applies && keep(name) {
			out.WriteString(l.text(decorator) + "\n")
		}
	}
	return out.String()
}

func (l *lowerer) declaration(v *variant) string {
	b, symbol := v.block, v.block.symbol
	live := v.live(b.index)
	var lines string
	if symbol.Block.Container != nil {
		lines = "\nparent: " + l.anchorText(v)
	}
	lines += l.members(v.arm.Body, func(member ast.Member, _ int32) string {
		property, ok := member.(*ast.Property)
		if !ok {
			return ""
		}
		var value string
		switch key, _ := ast.KeyName(property.Key); {
		case key == "dependsOn":
			return ""
		case symbol.Kind == model.Resource && !symbol.IsAzure() && key != "parent":
			value = l.guardedProperty(symbol, key, property.Value, live)
		case key == "parent" || key == "scope" && len(v.anchor.symbols) > 0:
			value = l.anchorText(v)
		case key == "scope":
			value = l.scopeText(v, property.Value)
		case key == "name":
			value = l.guardedName(v, property.Value)
		default:
			value = l.guardedProperty(symbol, key, property.Value, live)
		}
		return l.text(property.Key) + ": " + value
	})

	head := l.decorators(v, func(string) bool { return true }) + l.batchSize(v)
	switch decl := symbol.Decl.(type) {
	case *ast.Module:
		head += "module " + v.name + " " + l.text(decl.Path)
	case *ast.Resource:
		resourceType := l.text(decl.Type)
		if symbol.Block.Container != nil {
			resourceType = types.Quote(fullType(symbol))
		}
		if head += "resource " + v.name + " " + resourceType; v.arm.Mode == ast.Existing {
			head += " existing"
		}
		if v.repeats {
			head = "// It is read by id: ARM refuses two live declarations of one resource.\n" + head
		}
	}
	return head + " = " + l.conditional(v, lines+l.dependsOn(v))
}

// fullType returns the type of a nested resource as the top level must spell it.
func fullType(symbol *model.Symbol) string {
	name := symbol.Block.Type.Name.String()
	if symbol.IsAzure() {
		return name
	}
	for symbol.Block.Container != nil {
		symbol = symbol.Block.Container.Owner
	}
	written, _ := ast.Literal(symbol.Decl.(*ast.Resource).Type)
	return written[:strings.IndexByte(written, ':')+1] + name
}

// anchorText returns the parent or scope of a declared variant.
func (l *lowerer) anchorText(v *variant) string {
	index := l.indexText(v.anchor)
	if index != "" && !l.isInRange(v.anchor, v.block.symbol) {
		index = guard(v.selected(v.block.index), index, "0")
	}
	if v.above != nil {
		return v.above.name + subscript(index)
	}
	return v.anchor.symbols[0].QualifiedName() + subscript(index)
}

// scopeText returns the scope of a declared variant that has no anchor.
func (l *lowerer) scopeText(v *variant, scope ast.Expr) string {
	selected, group := v.selected(v.block.index), l.groupOf(v.arm)
	if !l.isLowered(group) && (selected == "" || facts.Of(l.file).Scope(v.arm).Level == 0 || len(group.symbols) > 0 && group.index == nil) {
		return l.text(scope)
	}
	return l.scopeCall(l.placeOf(v.arm, selected))
}

// plainBody returns the body of a declaration that is not lowered, if more than its values must change.
func (l *lowerer) plainBody(arm *model.Arm) (string, bool) {
	var loops []string
	if arm.Mode == ast.Deploy {
		loops = namesOf(gather(l.reads[arm.Owner], l.exposedBy))
	}
	dependsOn := arm.Body.Value("dependsOn")
	rebuilds := len(loops) > 0 || dependsOn != nil && l.mentionsLowered(dependsOn)
	if !rebuilds && !slices.ContainsFunc(arm.Children, func(child *model.Symbol) bool { return l.blockOf(child) != nil }) {
		return "", false
	}
	lines := l.members(arm.Body, func(member ast.Member, from int32) string {
		if property, ok := member.(*ast.Property); l.hoist(member, from) || ok && rebuilds && property.Value == dependsOn {
			return ""
		}
		return l.text(member)
	})
	if rebuilds {
		lines += dependsOnProperty(l.explicit(dependsOn, arm.Owner, false), loops)
	}
	return "{" + lines + "\n}", true
}

// liveDeclaration returns the variable that says which arm of a block is live, and its identity. Reading it makes the
// reader wait for whatever deploys that arm.
func (l *lowerer) liveDeclaration(b *block) string {
	if b.live == "" {
		return ""
	}
	entry := func(v *variant, arm int) string {
		fields := []string{"arm: " + strconv.Itoa(arm)}
		if b.symbol.IsAzure() {
			fields = append(fields, "id: "+v.idAt(b.index))
		}
		if b.symbol.IsAzure() || b.symbol.Kind == model.Module {
			fields = append(fields, "name: "+l.nameAt(v, b.index))
		}
		if v.form == generated {
			fields = append(fields, "deployment: "+v.name+subscript(b.index)+".name")
		}
		return "{ " + strings.Join(fields, ", ") + " }"
	}
	choices := make([]choice, len(b.variants))
	for i, v := range b.variants {
		choices[i] = choice{v.selected(b.index), entry(v, 1+slices.Index(b.symbol.Block.Arms, v.arm))}
	}
	var fallback string
	if b.absent {
		fallback = entry(b.variants[len(b.variants)-1], 0)
	}
	text := strings.TrimSuffix(b.declare(b.live, choose(choices, fallback)), "\n")
	if !b.liveIsRead {
		text = unusedVariable + text
	}
	return "\n\n" + text
}

const unusedVariable = "#disable-next-line no-unused-vars\n"
