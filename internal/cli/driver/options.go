package driver

import (
	"context"
	"fmt"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/config"
)

type configKey struct{}

// WithConfig returns a context in which the configuration at path takes the place of every bicepconfig.json. It holds
// for a whole command, whichever of its parts loads a file.
func WithConfig(ctx context.Context, path string) (context.Context, error) {
	if _, err := source.ReadText(host.OS{}, path); err != nil {
		return nil, fmt.Errorf("cannot read the configuration %q: %s", path, source.Reason(err))
	}
	return context.WithValue(ctx, configKey{}, path), nil
}

// ConfigPath returns the path that WithConfig was given, or "".
func ConfigPath(ctx context.Context) string {
	path, _ := ctx.Value(configKey{}).(string)
	return path
}

// ConfigFinder returns what finds the settings of each file.
func ConfigFinder(ctx context.Context) *config.Finder {
	return config.NewFinder(host.OS{}).Choose(ConfigPath(ctx))
}
