//go:build !js

package semantic

import (
	"context"

	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/internal/registry/remote"
	"github.com/bicepx/bicepx/internal/workspace"
)

// restorer is the one place where compiling meets the network.
func restorer() workspace.Restorer {
	return func(ctx context.Context, requests []registry.Request) []*registry.Problem {
		return remote.NewClient().Restore(ctx, requests)
	}
}
