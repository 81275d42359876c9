package eval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
)

func TestAFailureNamesItsDeclarationAndExpression(t *testing.T) {
	_, err := eval.Deploy(evaltest.Parse(t, `{"variables": {"a": "[variables('b')]", "b": "[add(1, createArray()[0])]"}}`), nil, eval.Options{})
	var declaration *eval.DeclarationError
	var expression *eval.ExprError
	require.ErrorAs(t, err, &declaration)
	require.ErrorAs(t, err, &expression)
	assert.Equal(t, "variable b", declaration.Kind+" "+declaration.Name)
	assert.Equal(t, "createArray()[0]", armexpr.Print(expression.Expr))
}

func TestStrictRefusesAReadOfWhatIsNotDeclared(t *testing.T) {
	template := evaltest.Parse(t, `{"outputs": {"o": {"type": "object", "value": "[reference('agents[3]')]"}}}`)
	_, err := eval.Deploy(template, nil, eval.Options{})
	require.NoError(t, err)
	_, err = eval.Deploy(template, nil, eval.Options{Strict: true})
	assert.ErrorContains(t, err, "the template does not deploy agents[3]")
}
