package catalog

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/types"
)

const (
	anywhere = types.AzureScopes | types.LocalScope

	graphName      = "MicrosoftGraph"
	kubernetesName = "Kubernetes"
)

func (c *Catalog) readExtension(r *cursor) {
	c.extension = &types.Extension{Name: c.record(r.offset()), Version: c.record(r.offset()), Singleton: r.uint() != 0, Provider: c}
	if config := r.offset(); config != 0 {
		c.extension.Config = c.body(view{at: config, place: inConfig}, "")
	}
	if fallback := r.offset(); fallback != 0 {
		c.extension.Fallback = c.resource(release{body: fallback, readable: anywhere, writable: anywhere}, "", types.Unknown)
	}
	c.finish(r)
}

// ReadExtension returns the extension that a package of types describes. files holds its index.json and the files that
// this names, by their paths.
func ReadExtension(files map[string][]byte) (*types.Extension, error) {
	data, err := BuildExtension(files, "")
	if err != nil {
		return nil, err
	}
	c, err := fromText(string(data))
	return c.extension, err
}

// extensionBuilder follows the references of an index.json.
type extensionBuilder struct {
	*Builder
	name, version string
	files         map[string][]byte
	storers       map[string]*storer
}

// BuildExtension returns the catalog's file for what ReadExtension reads. origin says what it was built from.
func BuildExtension(files map[string][]byte, origin string) ([]byte, error) {
	if files["index.json"] == nil {
		return nil, errors.New("it has no index.json")
	}
	index, err := ojson.Parse(source.Decode(files["index.json"]))
	if err != nil {
		return nil, fmt.Errorf("index.json: %w", err)
	}
	b := extensionBuilder{
		Builder: NewBuilder(), files: files, storers: make(map[string]*storer),
		name: ojson.StringAt(index, "settings", "name"), version: ojson.StringAt(index, "settings", "version"),
	}
	b.dialect = strictDialect
	switch {
	case b.name == "" || b.version == "":
		return nil, errors.New("its index.json gives the extension no name or no version")
	case b.name == "AzureResourceManager":
		return nil, errors.New(`it holds Azure's own types, which bicepx takes from "bicepx types update" instead`)
	case b.name == graphName || b.name == graphName+"Beta":
		b.name, b.dialect = graphName, graphDialect
	}
	if err := b.addIndex(index); err != nil {
		return nil, err
	}
	return b.Finish(origin)
}

func (b *extensionBuilder) addIndex(index ojson.Value) error {
	for _, entry := range ojson.ObjectAt(index, "resources") {
		s, resource, err := b.resource(entry.Value)
		if err != nil {
			return err
		}
		b.addResource(s, resource)
	}
	var singleton, config, fallback offset
	if ojson.At(index, "settings", "isSingleton") == ojson.Bool(true) {
		singleton = 1
	}
	if ref := ojson.At(index, "settings", "configurationType"); !ojson.IsNull(ref) {
		s, at, err := b.follow(ref)
		if err != nil {
			return err
		}
		if !s.isBody(at) {
			return errors.New("its configuration type is not an object")
		}
		config = s.store(at)
	}
	if ref := ojson.At(index, "fallbackResourceType"); !ojson.IsNull(ref) {
		s, resource, err := b.resource(ref)
		if err != nil {
			return err
		}
		fallback = s.store(resource.body)
	}
	b.settings = appendUints(nil, b.text(b.name), b.text(b.version), singleton, config, fallback)
	return nil
}

func (b *extensionBuilder) follow(ref ojson.Value) (*storer, offset, error) {
	file, at, ok := splitRef(ref)
	if file = path.Clean(file); !ok || b.files[file] == nil {
		return nil, 0, fmt.Errorf("its index.json refers to %s, which it lacks", ojson.Marshal(ref))
	}
	if b.storers[file] == nil {
		d, err := ParseDefinitions(b.files[file])
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", file, err)
		}
		b.markIdentifiers(d)
		b.storers[file] = b.storer(d)
	}
	return b.storers[file], at, nil
}

func (b *extensionBuilder) resource(ref ojson.Value) (*storer, definedResource, error) {
	s, at, err := b.follow(ref)
	if err != nil {
		return nil, definedResource{}, err
	}
	i, found := slices.BinarySearchFunc(s.resources, at, func(r definedResource, at offset) int { return int(r.index) - int(at) })
	if !found {
		return nil, definedResource{}, fmt.Errorf("its index.json refers to %s, which is not a resource type", ojson.Marshal(ref))
	}
	resource := s.resources[i]
	if resource.readable|resource.writable == 0 {
		resource.readable, resource.writable = anywhere, anywhere
	}
	for _, scope := range []*types.Scope{&resource.readable, &resource.writable} {
		if *scope == types.AzureScopes {
			*scope = anywhere
		}
	}
	return s, resource, nil
}

// markIdentifiers says what identifies the resources of two packages that were published without that flag.
func (b *extensionBuilder) markIdentifiers(d *Definitions) {
	mark := func(object offset, name string) offset {
		edges := d.nodes[object].edges
		if i := slices.IndexFunc(edges, func(e edge) bool { return e.name == name }); i >= 0 {
			edges[i].flags |= identifierEdge
			return edges[i].target
		}
		return offset(len(d.nodes) - 1)
	}
	for _, resource := range d.resources {
		switch {
		case b.name == kubernetesName:
			metadata := mark(resource.body, "metadata")
			mark(metadata, "name")
			mark(metadata, "namespace")
		case b.name == graphName && b.version == "0.1.8-preview":
			mark(resource.body, "uniqueName")
			switch resource.name.Type {
			case "Microsoft.Graph/applications/federatedIdentityCredentials":
				mark(resource.body, "name")
			case "Microsoft.Graph/servicePrincipals":
				mark(resource.body, "appId")
			}
		}
	}
}
