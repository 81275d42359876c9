package emit

import (
	"errors"
	"io"

	"github.com/bicepx/bicepx/internal/arm/ojson"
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
