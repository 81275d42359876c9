package params

import (
	"errors"
	"fmt"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// secretOf returns the call of getSecret that a definition is, here or in the base file, or nil.
func (e *evaluator) secretOf(d *definition) *armexpr.Expr {
	if d.body == nil {
		return nil
	}
	if other := e.linked(d.body); other != nil && other.file != d.file {
		return e.secretOf(other)
	}
	if d.body.IsCall("getSecret") {
		return d.body
	}
	return nil
}

// reference returns what tells ARM to fetch a secret from a key vault.
func (e *evaluator) reference(secret *armexpr.Expr) (ojson.Value, error) {
	b, args := armexpr.Heap, secret.Items
	vault, err := e.textOrExpression(b.Call("resourceId", args[0], args[1], b.Str("Microsoft.KeyVault"), b.Str("vaults"), args[2]),
		b.Str("/subscriptions/"), args[0], b.Str("/resourceGroups/"), args[1], b.Str("/providers/Microsoft.KeyVault/vaults/"), args[2])
	reference := ojson.Object{{Key: "keyVault", Value: ojson.Object{{Key: "id", Value: vault}}}}
	for i := 3; i < len(args) && err == nil; i++ {
		member := ojson.Member{Key: [...]string{"secretName", "secretVersion"}[i-3]}
		member.Value, err = e.textOrExpression(args[i], args[i])
		reference = append(reference, member)
	}
	return reference, err
}

// textOrExpression joins the strings that parts give. If one needs an external input, it writes out deferred instead.
func (e *evaluator) textOrExpression(deferred *armexpr.Expr, parts ...*armexpr.Expr) (ojson.Value, error) {
	text := ""
	for _, part := range parts {
		switch value, err := e.arm.Evaluate(part, nil); {
		case errors.Is(err, errNeedsInput):
			return e.write(deferred)
		case err != nil:
			return nil, err
		case value.Kind() != ojson.StringKind:
			return nil, fmt.Errorf("a part of an id must be a string, but this is %s", armfn.Describe(value))
		default:
			text += ojson.StringAt(value)
		}
	}
	return ojson.String(armexpr.Escape(text)), nil
}
