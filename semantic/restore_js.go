package semantic

import "github.com/bicepx/bicepx/internal/workspace"

// restorer is nil in a browser, where modules come from the overlay.
func restorer() workspace.Restorer { return nil }
