package params

import (
	"errors"

	"github.com/bicepx/bicepx/internal/model"
	"github.com/bicepx/bicepx/internal/ojson"
)

func fromTemplate(ojson.Object, *model.Export, []ojson.Value) (ojson.Value, error) {
	return nil, errors.New("a parameters file cannot yet use what an ARM template exports")
}
