package driver

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/emit"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/arm/slim"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/semantic"
)

// writeSlim is emit.Template without the layout, and without the metadata that ARM does not act on.
func writeSlim(w io.Writer, program *semantic.Program) error {
	var text strings.Builder
	if err := emit.Template(&text, program); err != nil {
		return err
	}
	template, err := ojson.Parse(text.String())
	if err == nil {
		_, err = io.WriteString(w, ojson.Marshal(slim.Template(template)))
	}
	return err
}

// weighSlim makes a warning about the template's size speak of the slim one, or drops it if that is small enough.
func weighSlim(found []diag.Diagnostic, program *semantic.Program) []diag.Diagnostic {
	const megabyte, nearLimit = 1 << 20, 4 << 20 * 4 / 5
	at := slices.IndexFunc(found, func(d diag.Diagnostic) bool { return d.Code == messages.SlimIsHeavy.Code })
	var text strings.Builder
	if at < 0 || writeSlim(&text, program) != nil {
		return found
	}
	if text.Len() < nearLimit {
		return slices.Delete(found, at, at+1)
	}
	slimmed := messages.SlimIsHeavy.At(ast.Span{}, fmt.Sprintf("%.2f MB", float64(text.Len())/megabyte))
	found[at].Message, found[at].Hint = slimmed.Message, slimmed.Hint
	return found
}
