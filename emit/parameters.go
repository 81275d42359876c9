package emit

import (
	"errors"
	"io"
	"strconv"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/arm/looptext"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/semantic"
)

// Parameters writes the ARM parameters file of a program whose entry is a .bicepparam file without errors.
func Parameters(w io.Writer, program *semantic.Program) error {
	values := (*model.Program)(program).Entry().Values
	if values == nil || program.HasErrors() {
		return errors.New("only a .bicepparam file without errors has parameters to write")
	}
	_, err := io.WriteString(w, ojson.MarshalIndent(values))
	return err
}

// checkParameters reports on the loops that are mended for the text of a parameters file.
func checkParameters(file *model.File) []diag.Diagnostic {
	decl, using := file.Using()
	if using == nil {
		return nil
	}
	mended := looptext.MendFor(func() ojson.Object { return templateOf(using).parse() }, ojson.ObjectAt(file.Values, "parameters"))
	switch {
	case mended.TooLong > 0:
		return []diag.Diagnostic{*located(file, decl.Span(), messages.ExpressionTooLong, strconv.Itoa(mended.TooLong))}
	case mended.Doubled != "":
		return doubledWarning(file, mended.Doubled, decl.Span())
	}
	return nil
}
