package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"time"

	"github.com/opencontainers/image-spec/specs-go"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	oras "oras.land/oras-go/v2/registry/remote"

	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/registry"
)

// Module is what is published.
type Module struct {
	Template         []byte
	Sources          []byte // an archive, or nil
	Description      string
	DocumentationURI string
}

// Publish uploads a module under the tag of target. Unless force is set, that tag must be new.
func (c *Client) Publish(ctx context.Context, target registry.Reference, settings *config.Config, module Module, force bool) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	repository, session, err := c.open(target, settings)
	if err != nil {
		return err
	}
	if !force {
		_, err := repository.Resolve(ctx, target.Tag)
		if err == nil {
			return errors.New("it is there already; use --force to replace it")
		}
		if !errors.Is(err, errdef.ErrNotFound) {
			return explain(err, session)
		}
	}
	if err := push(ctx, repository, target.Tag, module); err != nil {
		return explain(err, session)
	}
	return nil
}

// push uploads the manifest last, so that the tag never names a module that is incomplete.
func push(ctx context.Context, repository *oras.Repository, tag string, module Module) (err error) {
	upload := func(mediaType, title string, data []byte) oci.Descriptor {
		descriptor := content.NewDescriptorFromBytes(mediaType, data)
		if title != "" {
			descriptor.Annotations = map[string]string{oci.AnnotationTitle: title}
		}
		if err == nil {
			err = repository.Blobs().Push(ctx, descriptor, bytes.NewReader(data))
		}
		return descriptor
	}
	manifest := oci.Manifest{
		Versioned: specs.Versioned{SchemaVersion: 2}, MediaType: oci.MediaTypeImageManifest, ArtifactType: moduleArtifact,
		Config: upload(moduleConfig, "", []byte("{}")),
		Layers: []oci.Descriptor{upload(moduleLayer, registry.TemplateFile, module.Template)},
		Annotations: map[string]string{
			oci.AnnotationCreated:       time.Now().UTC().Format(time.RFC3339),
			oci.AnnotationDescription:   module.Description,
			oci.AnnotationDocumentation: module.DocumentationURI,
		},
	}
	maps.DeleteFunc(manifest.Annotations, func(_, value string) bool { return value == "" })
	if module.Sources != nil {
		manifest.Layers = append(manifest.Layers, upload(sourceLayer, sourceFile, module.Sources))
	}
	if err != nil {
		return err
	}
	data, err := json.Marshal(manifest)
	if err != nil {
		return err
	}
	return repository.PushReference(ctx, content.NewDescriptorFromBytes(manifest.MediaType, data), bytes.NewReader(data), tag)
}
