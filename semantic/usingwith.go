package semantic

import (
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// checkUsingWith checks how a parameters file says that it is to be deployed.
func (c *checker) checkUsingWith(using *ast.Using) {
	switch on := c.Config.Features.DeployCommands; {
	case using.Config != nil && on:
		c.assign(using.Config, c.expr(using.Config), usingConfig())
	case using.Config != nil:
		c.expr(using.Config)
	case on && !c.damaged(using):
		c.report(messages.ParamsNoWith, using)
	}
}

var usingConfig = sync.OnceValue(func() types.Type {
	optional := func(name string, t types.Type) types.Property {
		return types.Property{Name: name, Type: t, Flags: types.NoAny}
	}
	required := func(name string, t types.Type) types.Property {
		return types.Property{Name: name, Type: t, Flags: types.NoAny | types.Required}
	}
	oneOf := func(values ...string) types.Type {
		members := make([]types.Type, len(values))
		for i, value := range values {
			members[i] = &types.StringLiteral{Value: value}
		}
		return types.UnionOf(members...)
	}
	object := func(name string, properties ...types.Property) types.Property {
		return required(name, &types.Object{Name: name, Properties: properties})
	}
	mode := func(mode string, own ...types.Property) types.Variant {
		name := &types.String{MinLength: types.Limit(1), MaxLength: types.Limit(64), Pattern: `^[-\w._()]+$`}
		return types.Variant{Tag: mode, Body: &types.Object{Name: mode, Properties: append(own,
			required("mode", oneOf(mode)), required("scope", types.AnyString), optional("name", name), optional("location", types.AnyString),
		)}}
	}
	action, texts := oneOf("delete", "detach"), &types.Array{Item: types.AnyString}
	return &types.Tagged{Name: "deployment | stack", Tag: "mode", Variants: []types.Variant{
		mode("deployment"),
		mode("stack", optional("description", types.AnyString),
			object("actionOnUnmanage", required("resources", action), optional("resourceGroups", action), optional("managementGroups", action)),
			object("denySettings", required("mode", oneOf("denyDelete", "denyWriteAndDelete", "none")),
				optional("applyToChildScopes", types.AnyBool), optional("excludedActions", texts), optional("excludedPrincipals", texts))),
	}}
})
