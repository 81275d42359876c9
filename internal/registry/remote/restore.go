package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"golang.org/x/sync/errgroup"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	oras "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/registry"
)

// Microsoft's media types.
const (
	moduleArtifact    = "application/vnd.ms.bicep.module.artifact"
	moduleConfig      = "application/vnd.ms.bicep.module.config.v1+json"
	moduleLayer       = "application/vnd.ms.bicep.module.layer.v1+json"
	sourceLayer       = "application/vnd.ms.bicep.module.source.v1.tar+gzip"
	extensionArtifact = "application/vnd.ms.bicep.provider.artifact"
	extensionLayer    = "application/vnd.ms.bicep.provider.layer.v1.tar+gzip"
)

const (
	parallelRestores = 8
	attempts         = 3 // at a download that breaks off; a request that fails outright is repeated by the transport
	sourceFile       = "source.tgz"
)

// Restore downloads each request, whether it is cached or not, and returns the problem of each, or nil.
func (c *Client) Restore(ctx context.Context, requests []registry.Request) []*registry.Problem {
	problems := make([]*registry.Problem, len(requests))
	var group errgroup.Group
	group.SetLimit(parallelRestores)
	for i, request := range requests {
		group.Go(func() error {
			err := c.restore(ctx, request)
			if err != nil && !errors.As(err, &problems[i]) {
				problems[i] = &registry.Problem{Message: messages.RestoreFailed, Args: []string{request.Reference.String(), err.Error()}}
			}
			return nil
		})
	}
	_ = group.Wait()
	return problems
}

func (c *Client) restore(ctx context.Context, request registry.Request) error {
	if err := checkNoLinks(request); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	if request.Reference.Kind == registry.Spec {
		spec, err := c.fetchSpec(ctx, request.Reference, &request.Config.Cloud)
		if err != nil {
			return explain(err, nil)
		}
		return atomicfile.WriteFile(request.File(), spec)
	}
	repository, session, err := c.open(request.Reference, request.Config)
	if err != nil {
		return err
	}
	pulled, err := pullAgain(ctx, repository, request)
	if isRefusal(err) && session.hasCredential() { // it may be stale, and the module public
		repository.Client = &session.anonymous
		if public, again := pullAgain(ctx, repository, request); again == nil {
			pulled, err = public, nil
		}
	}
	if err != nil {
		return explain(err, session)
	}
	return pulled.save(request)
}

// pullAgain is pull, repeated while the connection breaks off.
func pullAgain(ctx context.Context, repository *oras.Repository, request registry.Request) (pulled *artifact, err error) {
	for range attempts {
		if pulled, err = pull(ctx, repository, request); !brokeOff(err) {
			break
		}
	}
	return pulled, err
}

func isRefusal(err error) bool {
	response, answered := errors.AsType[*errcode.ErrorResponse](err)
	return errors.Is(err, auth.ErrBasicCredentialNotFound) ||
		answered && (response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden)
}

// checkNoLinks refuses a link inside the cache. A repository can bring a cache along, whose links would have downloads
// written over the user's own files.
func checkNoLinks(request registry.Request) error {
	folder := request.Reference.Dir
	paths := []string{request.File(), filepath.Join(folder, sourceFile), filepath.Join(folder, "manifest"), filepath.Join(folder, "metadata")}
	for root := filepath.Clean(request.Config.CacheRootDirectory); len(filepath.Dir(folder)) > len(root); folder = filepath.Dir(folder) {
		paths = append(paths, folder)
	}
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			return fmt.Errorf("%s is a link, and nothing is restored through one; remove it", path)
		}
	}
	return nil
}

func brokeOff(err error) bool {
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)
}

// explain puts the usual failures in plain words, and any failure on one line.
func explain(err error, s *session) error {
	text := err.Error()
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		text = "the server did not answer in time"
	case errors.Is(err, errdef.ErrNotFound):
		text = "the registry does not have it"
	case errors.Is(err, content.ErrMismatchedDigest), errors.Is(err, content.ErrTrailingData):
		text = "what the registry sent does not match its digest"
	case brokeOff(err):
		text = "the connection broke off"
	case isRefusal(err):
		text = `the registry refused access; sign in with "docker login", or "az login" for an Azure registry`
		if s.once.Do(func() {}); s.missing != nil {
			text += " (" + s.missing.Error() + ")"
		}
	}
	return errors.New(strings.TrimSuffix(strings.Join(strings.Fields(text), " "), "."))
}

// artifact is a module or extension whose digests have been checked.
type artifact struct {
	digest                  string
	manifest, main, sources []byte
}

func pull(ctx context.Context, repository *oras.Repository, request registry.Request) (*artifact, error) {
	descriptor, body, err := repository.FetchReference(ctx, cmp.Or(request.Reference.Tag, request.Reference.Digest))
	if err != nil {
		return nil, err
	}
	defer body.Close()
	if descriptor.Size > source.MaxSize {
		return nil, source.ErrTooLarge
	}
	a := &artifact{digest: descriptor.Digest.String()}
	if a.manifest, err = content.ReadAll(body, descriptor); err != nil {
		return nil, err
	}
	var manifest oci.Manifest
	if err := json.Unmarshal(a.manifest, &manifest); err != nil {
		return nil, fmt.Errorf("its manifest cannot be read: %w", err)
	}
	// The first modules were published without an artifact type.
	kind, artifactType, layer := "module", moduleArtifact, moduleLayer
	if request.Extension {
		kind, artifactType, layer = "extension", extensionArtifact, extensionLayer
	}
	main := layersOf(manifest, layer)
	if !strings.EqualFold(cmp.Or(manifest.ArtifactType, moduleArtifact), artifactType) || len(main) != 1 {
		return nil, fmt.Errorf("it is not a Bicep %s", kind)
	}
	if a.main, err = fetch(ctx, repository, main[0]); err != nil {
		return nil, err
	}
	if sources := layersOf(manifest, sourceLayer); len(sources) == 1 {
		a.sources, err = fetch(ctx, repository, sources[0])
	}
	return a, err
}

func layersOf(manifest oci.Manifest, mediaType string) []oci.Descriptor {
	return slices.DeleteFunc(slices.Clone(manifest.Layers), func(layer oci.Descriptor) bool { return !strings.EqualFold(layer.MediaType, mediaType) })
}

func fetch(ctx context.Context, repository *oras.Repository, layer oci.Descriptor) ([]byte, error) {
	if err := layer.Digest.Validate(); err != nil {
		return nil, err
	}
	if layer.Size > source.MaxSize {
		return nil, source.ErrTooLarge
	}
	return content.FetchAll(ctx, repository.Blobs(), layer)
}

// save fills the cache's entry. Each file appears whole, and the one that builds read comes last, so that two processes
// need no lock, and one that is killed leaves an entry that counts as missing.
func (a *artifact) save(request registry.Request) error {
	folder := request.Reference.Dir
	if a.sources == nil {
		_ = os.Remove(filepath.Join(folder, sourceFile)) // of what the tag was before; there is seldom one
	}
	for _, file := range []struct {
		path string
		data []byte
	}{
		{filepath.Join(folder, sourceFile), a.sources},
		{filepath.Join(folder, "manifest"), a.manifest},
		{filepath.Join(folder, "metadata"), fmt.Appendf(nil, "{\n  \"manifestDigest\": %q\n}", a.digest)},
		{request.File(), a.main},
	} {
		if file.data == nil {
			continue
		}
		if err := atomicfile.WriteFile(file.path, file.data); err != nil {
			return err
		}
	}
	return nil
}
