package semantic

import (
	"github.com/bicepx/bicepx/internal/builtins"
	"github.com/bicepx/bicepx/internal/model"
	"github.com/bicepx/bicepx/internal/types"
)

type checkEnv struct {
	azure types.Provider
	files builtins.Files
}

func check(*model.File, checkEnv) { panic("the checker is not built yet") }
