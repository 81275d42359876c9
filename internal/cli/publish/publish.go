// Package publish carries out the commands that talk to registries.
package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/cli/driver"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/internal/registry/remote"
)

// Options are the flags of publish.
type Options struct {
	Target           string
	DocumentationURI string
	NoRestore        bool
	Force            bool
	WithSource       bool
}

// Publish compiles a Bicep file, or checks an ARM template, and uploads it as a module.
func Publish(ctx context.Context, path string, options Options, stderr io.Writer) error {
	if address, err := url.Parse(options.DocumentationURI); options.DocumentationURI != "" && (err != nil || !address.IsAbs()) {
		return errors.New("--documentation-uri must be a whole URL, such as https://example.com/readme")
	}
	program, err := driver.Load(ctx, path, options.NoRestore, stderr)
	if err != nil {
		return err
	}
	entry := (*model.Program)(program).Entry()
	settings := config.NewFinder(host.OS{}).Choose(driver.ConfigPath(ctx)).For(entry.Path)
	if settings.Problem != nil {
		return errors.New(settings.Problem.Message)
	}
	if n := len(settings.Distrust); n > 0 {
		return errors.New(settings.Distrust[n-1].Message)
	}
	target, problem := registry.Parse(options.Target, settings)
	if problem != nil {
		return problem
	}
	if target.Tag == "" {
		return fmt.Errorf("cannot publish to %s: the target must be a registry's tag, such as br:REGISTRY/PATH:TAG", target)
	}
	switch {
	case entry.Kind == model.ParamsFile:
		return errors.New("a parameters file cannot be published; give the .bicep file")
	case entry.Kind != model.BicepFile && options.WithSource:
		return errors.New("--with-source needs a .bicep file, not an ARM template")
	}
	text, err := driver.TemplateOf(entry)
	if err != nil {
		return err
	}
	if len(text) > source.MaxSize {
		return fmt.Errorf("cannot publish the template: %w", source.ErrTooLarge)
	}
	template, err := ojson.Parse(text)
	if err != nil {
		return err
	}
	module := remote.Module{Template: []byte(text), Description: ojson.StringAt(template, "metadata", "description"), DocumentationURI: options.DocumentationURI}
	if options.WithSource {
		if module.Sources, err = packSources((*model.Program)(program)); err != nil {
			return err
		}
	}
	if err := remote.NewClient().Publish(ctx, target, settings, module, options.Force); err != nil {
		return fmt.Errorf("cannot publish %s: %w", target, err)
	}
	return nil
}
