package semantic

import (
	"context"

	"github.com/bicepx/bicepx/internal/workspace"
)

// Workspace is for a process that loads the same files many times. It keeps what it has checked, and checks again only
// what a change can affect. It is safe for concurrent use.
type Workspace workspace.Workspace

// NewWorkspace returns a workspace that has read nothing yet.
func NewWorkspace(options Options) *Workspace { return (*Workspace)(workspace.New(options.setup())) }

// Load returns what the function [Load] would for the files as they are now.
func (w *Workspace) Load(ctx context.Context, path string) (*Program, error) {
	inner := (*workspace.Workspace)(w)
	inner.Refresh()
	if _, err := inner.Restore(ctx, path); err != nil {
		return nil, err
	}
	program, err := inner.Load(ctx, path)
	return (*Program)(program), err
}
