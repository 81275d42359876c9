package lint

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var _ = register(&rule{
	Message: messages.Rule("secure-secrets-in-params", diag.Warning,
		`The parameter "{name}" seems to hold a secret, which would be kept in the deployment's history.`, "Mark it @secure()."),
	symbol: func(p *pass, symbol *model.Symbol) {
		if symbol.Kind != model.Param || isSecureParam(symbol) || symbol.Type == nil || symbol.Type.Has(types.Secure) {
			return
		}
		if slices.ContainsFunc(symbol.Reads, isSecureParam) || namesSecret(symbol.Name) && canBeSecure(symbol.Type) {
			p.report(symbol.At, symbol.Name)
		}
	},
})

func namesSecret(name string) bool {
	name = strings.ToLower(name)
	mentions := func(word string) bool { return strings.Contains(name, word) }
	return slices.ContainsFunc([]string{"password", "pwd", "secret", "accountkey", "acctkey"}, mentions) &&
		!slices.ContainsFunc([]string{"secretpermissions", "secretversion", "secreturi", "secreturl", "secretname"}, mentions)
}

func canBeSecure(t types.Type) bool {
	return isString(t) || t != types.Any && t != types.Error && types.Assignable(t, types.AnyObject)
}
