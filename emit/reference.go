package emit

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/internal/analysis/translate"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func armOf(symbol *model.Symbol) *model.Arm { return symbol.Block.Arms[0] }

func (o operand) isResource() bool {
	return o.given != nil || o.symbol != nil && o.symbol.Kind == model.Resource
}

func (o operand) typeName() types.ResourceName {
	if o.given != nil {
		return o.given.name
	}
	return o.symbol.Block.Type.Name
}

// idOf returns the id of a resource. One that is chosen during the deployment has to be read for it.
func (u *unit) idOf(resource operand) *value {
	switch {
	case resource.symbol != nil:
		return u.id(resource.pick)
	case resource.given != nil:
		return resource.plain
	}
	return u.Member(resource.plain, "id")
}

// inside returns the frame of a declaration's own body, for the item that is picked.
func (u *unit) inside(p pick) frame {
	if p.index == nil {
		return u.top()
	}
	return u.top().bind(p.symbol.Loop(), p.index)
}

// force returns an operand as a value. A resource or module becomes all that ARM can tell about it.
func (u *unit) force(o operand) *value {
	switch {
	case o.symbol != nil:
		return u.reference(o.pick, o.symbol.Kind == model.Resource)
	case o.given != nil && !o.given.isOutput:
		return u.Call("reference", o.plain, u.Str(o.given.name.Version), u.Str("full"))
	}
	return o.plain
}

func (u *unit) entryName(p pick) *value {
	if p.index == nil {
		return u.Str(p.symbol.QualifiedName())
	}
	return u.Call("format", u.Str(p.symbol.QualifiedName()+"[{0}]"), p.index)
}

// hasEntry reports whether the template knows a resource or module by its symbolic name.
func (u *unit) hasEntry(symbol *model.Symbol) bool {
	return u.symbolic && !u.facts.IsInline(symbol) && !u.facts.HasLateID(symbol)
}

// address returns what reference(), the list functions and dependsOn know a resource or module by.
func (u *unit) address(p pick) *value {
	if u.hasEntry(p.symbol) || p.isWholeLoop() {
		return u.entryName(p)
	}
	return u.id(p)
}

func (p pick) isWholeLoop() bool { return p.index == nil && p.symbol.Block.Loop != nil }

// reference reads a resource or module at run time: its properties, or if full, everything.
func (u *unit) reference(p pick, full bool) *value {
	full = full && p.symbol.IsAzure()
	call := u.Push(u.Open(armexpr.Call, "reference", 3), u.address(p))
	switch {
	case p.isWholeLoop():
		call.Text = "references"
	case full || !u.hasEntry(p.symbol):
		u.Push(call, u.Str(typeOf(p.symbol).Version))
	}
	if full {
		u.Push(call, u.Str("full"))
	}
	return call
}

// condition returns when a resource or module is deployed, or nil for always. A nested resource has its containers'
// conditions too.
func (f frame) condition(symbol *model.Symbol) *value {
	var outer *value
	if container := symbol.Block.Container; container != nil {
		outer = f.condition(container.Owner)
	}
	own := armOf(symbol).Cond
	switch {
	case own == nil:
		return outer
	case outer == nil:
		return f.Value(own)
	}
	return f.Call("and", outer, f.Value(own))
}

// guard makes what is read with .? null when the resource or module is not deployed.
func (u *unit) guard(p pick, safe bool, read *value) *value {
	if safe {
		if condition := u.inside(p).condition(p.symbol); condition != nil {
			return u.Call("if", condition, read, armexpr.NullValue)
		}
	}
	return read
}

func (u *unit) read(base *value, name string, safe bool) *value {
	if safe {
		return u.Call("tryGet", base, u.Str(name))
	}
	return u.Member(base, name)
}

func (u *unit) resourceProperty(p pick, name string, safe bool) *value {
	if !p.symbol.IsAzure() {
		return u.read(u.reference(p, false), name, safe)
	}
	if model.IsIdentity(name) && u.file.Config.Features.ResourceInfoCodegen && u.hasEntry(p.symbol) {
		info := u.Call("resourceInfo", u.entryName(p))
		if name == "name" && armOf(p.symbol).Parent != nil {
			return u.guard(p, safe, u.lastSegment(u.Member(info, name)))
		}
		return u.read(u.guard(p, safe, info), name, safe)
	}
	switch {
	case name == "id":
		return u.guard(p, safe, u.id(p))
	case name == "name":
		return u.guard(p, safe, u.name(p))
	case name == "type":
		return u.Str(typeOf(p.symbol).Type)
	case name == "apiVersion":
		return u.Str(typeOf(p.symbol).Version)
	case name == "properties" && !safe:
		return u.reference(p, false)
	}
	return u.read(u.guard(p, safe, u.reference(p, true)), name, safe)
}

func (u *unit) lastSegment(path *value) *value {
	return u.Call("last", u.Call("split", path, u.Str("/")))
}

// givenProperty reads a property of a resource that came as a parameter or as a module's output.
func (u *unit) givenProperty(resource operand, name string, safe bool) *value {
	id := resource.plain
	switch {
	case name == "id":
		return cmp.Or(resource.given.id, id)
	case name == "name" && resource.given.when != nil:
		return u.Call("if", resource.given.when, u.lastSegment(resource.given.present), armexpr.NullValue)
	case name == "name":
		return u.lastSegment(cmp.Or(resource.given.present, id))
	case name == "type":
		return u.Str(resource.given.name.Type)
	case name == "apiVersion":
		return u.Str(resource.given.name.Version)
	case resource.given.isOutput:
		u.refuse(messages.NoARMForm, "the property "+name+" of a resource that a module returns")
	case name == "properties" && !safe:
		return u.Call("reference", id, u.Str(resource.given.name.Version))
	}
	return u.read(u.force(resource), name, safe)
}

func (u *unit) moduleProperty(p pick, name string, safe bool) *value {
	switch name {
	case "name":
		return u.guard(p, safe, u.name(p))
	case "outputs":
		return u.outputs(p, p.symbol.Target.HasSecureOutput(), safe)
	}
	u.refuse(messages.NoARMForm, "the property "+name+" of a module")
	return nil
}

// outputs reads all outputs of a module. Secure ones take a call of their own, which gives bare values.
func (u *unit) outputs(p pick, secure, safe bool) *value {
	if secure {
		return u.guard(p, safe, u.Call("listOutputsWithSecureValues", u.address(p), u.Str(deploymentVersion)))
	}
	return u.read(u.guard(p, safe, u.reference(p, false)), "outputs", safe)
}

// moduleOutput reads module.outputs.name, where link is the step to outputs.
func (f frame) moduleOutput(module operand, link translate.Step, name string, safe bool) *value {
	var base *value
	path := []*value{f.Str(name), f.Str("value")}
	if module.symbol == nil {
		base = f.common.Access(module.plain, link, f.Str("outputs"))
	} else {
		secure := slices.ContainsFunc(module.symbol.Target.Outputs, func(o model.Output) bool { return o.Secure && o.Name == name })
		base = f.outputs(module.pick, secure, link.Safe)
		if secure {
			path = path[:1]
		}
	}
	switch {
	case safe:
		// The output may be missing, and a null one lacks its value.
		for _, key := range path {
			base = f.Call("tryGet", base, key)
		}
	case translate.IsSafeAccess(base):
		base = f.Extend(base, path...)
	case base.IsCall("if") && base.Items[2].Kind == armexpr.Null:
		base = f.Push(f.Call("tryGet", base), path...)
	default:
		for _, key := range path {
			base = f.Index(base, key)
		}
	}
	return base
}
