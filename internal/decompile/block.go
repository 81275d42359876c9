package decompile

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// resource writes the declaration of a resource or module, below its comments.
func (u *unit) resource(r *resource) []ast.Decl {
	defer u.enter(r)()
	if r.isDeployment() && r.module == nil && u.mayBeSymbolic && !u.symbolic && !r.hasInnerScope() && hasExpression(ojson.At(r.json, "properties", "template")) {
		u.refuse("its template is evaluated in the outer scope, which language version 2.0 does not have, and no module can stand for it")
	}
	s := scope{unit: u, reader: r}
	write := func(s scope) ast.Expr {
		var condition ast.Expr
		if r.condition != nil {
			condition = s.expr(r.condition)
		}
		if r.pair != nil {
			return &ast.If{Arms: []*ast.Arm{{Cond: condition, Body: s.body(r)}, u.existingArm(r.pair)}}
		}
		return builder.If(condition, s.body(r))
	}
	var value ast.Expr
	decorators := u.description(r.json.GetFold("metadata"))
	if r.loop == nil {
		value = write(s)
	} else if value = s.loop("", r.loop.count, write); r.loop.batchSize != nil {
		decorators = append(decorators, u.decorator("batchSize", s.expr(r.loop.batchSize)))
	}
	for _, option := range u.object(r.json.GetFold("@options"), "@options") {
		if !slices.Contains([]string{"onlyIfNotExists", "retryOn", "nullIfNotFound"}, option.Key) {
			u.refuse("Bicep has no form of the option %s", brief(option.Key))
		}
		args := reader{unit: u}.value(u.array(option.Value, "an option"))
		decorators = append(decorators, u.decorator(option.Key, s.all(args.Items)...))
	}
	lines := comments(ojson.StringAt(r.json, "comments"))
	if r.json == nil && r.condition != nil {
		lines = comments("Only its id is used. The condition keeps the deployment from reading it.")
	}
	return append(lines, u.noted(builder.Decorate(u.header(r, value), decorators...))...)
}

func (u *unit) header(r *resource, value ast.Expr) ast.Decl {
	if r.module != nil {
		return &ast.Module{Name: builder.Name(r.symbol), Path: builder.Text(r.file), Value: value}
	}
	kind := r.kind
	if r.version != "" {
		kind += "@" + r.version
	}
	if alias := u.aliases[r.extension]; alias != "" && len(u.aliases) > 1 {
		kind = alias + ":" + kind
	}
	decl := &ast.Resource{Name: builder.Name(r.symbol), Type: builder.Text(kind), Value: value}
	if r.existing {
		decl.Mode = ast.Existing
	}
	return decl
}

func (s scope) body(r *resource) ast.Expr {
	var members []ast.Member
	add := func(key string, value ast.Expr) {
		if value != nil {
			members = append(members, builder.Property(key, value))
		}
	}
	switch {
	case r.extension != "":
	case r.parent.resource != nil:
		add("parent", s.symbolOf(r.parent))
		add("name", s.expr(r.names[len(r.names)-1]))
	case r.isAstray():
		add("name", s.expr(r.name))
		add("subscriptionId", s.optional(r.subscription))
		add("resourceGroup", s.optional(r.group))
	default:
		if r.module == nil || !s.symbolic || !r.hasGeneratedName() {
			add("name", s.expr(r.name))
		}
		add("scope", s.scopeOf(r))
	}
	if r.body != nil {
		if r.body.Kind != armexpr.Object {
			s.refuse("its properties must be an object that is written out")
		}
		members = append(members, s.properties(r.body, s.value)...)
	}
	if r.arguments != nil && len(r.arguments.Items) > 0 {
		add("params", s.params(r))
	}
	add("dependsOn", s.dependsOn(r))
	return block(members)
}

func (s scope) optional(e *expr) ast.Expr {
	if e == nil {
		return nil
	}
	return s.expr(e)
}

func (s scope) scopeOf(r *resource) ast.Expr {
	switch {
	case r.extends.resource != nil:
		return s.symbolOf(r.extends)
	case r.place == place{level: s.level}:
		return nil
	}
	args := slices.DeleteFunc([]*expr{r.managementGroup, r.subscription, r.group}, func(e *expr) bool { return e == nil })
	if r.level == types.ResourceGroupScope && r.group == nil {
		args = nil
	}
	return s.builtin(r.level.String(), s.all(args)...)
}

// dependsOn writes the waits that nothing else in a declaration implies, or nil.
func (s scope) dependsOn(r *resource) ast.Expr {
	items := []ast.Expr{builder.Blank()}
	for _, t := range r.waits {
		if t.pair != nil {
			t.resource = t.pair.made
		}
		if t.isAstray() && !s.isSymbolic {
			s.refuse("it depends on %s, which goes to another scope and cannot be a module, so Bicep would get its id wrong", t.label)
		}
		isOwnArm := r.pair != nil && t.pair == r.pair
		if !r.implies[s.edgeTo(t)] && !isOwnArm {
			items = append(items, s.symbolOf(t))
		}
	}
	if len(items) == 1 {
		return nil
	}
	return builder.Array(items...)
}
