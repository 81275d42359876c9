package catalog

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// Builder makes a catalog from types.json files. Where two define the same version of a type, the first counts.
type Builder struct {
	heap
	dialect   dialect
	settings  []byte               // the end of the root, for an extension
	releases  map[string][]release // by the type's name in lower case
	spellings map[string]string    // of the newest version, by the same
	actions   map[types.ResourceName][]edge
}

// NewBuilder returns a Builder for Azure's types.
func NewBuilder() *Builder {
	return &Builder{
		heap: newHeap(), releases: make(map[string][]release), spellings: make(map[string]string),
		actions: make(map[types.ResourceName][]edge),
	}
}

func folded(name types.ResourceName) types.ResourceName {
	return types.ResourceName{Type: strings.ToLower(name.Type), Version: strings.ToLower(name.Version)}
}

// Add adds the resources and list functions of a file.
func (b *Builder) Add(d *Definitions) {
	for _, resource := range d.resources {
		body := d.nodes[resource.body].edges
		if i := slices.IndexFunc(body, func(e edge) bool { return e.name == "apiVersion" && e.flags&variantEdge == 0 }); i >= 0 {
			if version := d.nodes[body[i].target]; version.kind == literalKind && version.text == resource.name.Version {
				body[i].flags, body[i].target = body[i].flags|versionEdge, offset(len(d.nodes)-1)
			}
		}
	}
	s := b.storer(d)
	for _, resource := range d.resources {
		b.addResource(s, resource)
	}
	for _, action := range d.actions {
		edges := b.actions[folded(action.of)]
		edges = append(edges, edge{name: action.name, target: s.store(action.output)})
		if action.hasInput {
			edges = append(edges, edge{flags: inputEdge, target: s.store(action.input)})
		}
		b.actions[folded(action.of)] = edges
	}
}

func (b *Builder) addResource(s *storer, resource definedResource) {
	name := folded(resource.name)
	all := b.releases[name.Type]
	at, found := slices.BinarySearchFunc(all, name.Version, compareRelease)
	if at == len(all) {
		b.spellings[name.Type] = resource.name.Type
	}
	if !found {
		b.releases[name.Type] = slices.Insert(all, at, release{
			version: resource.name.Version, spelling: b.text(resource.name.Type), body: s.store(resource.body),
			readable: resource.readable, writable: resource.writable,
		})
	}
}

// Finish returns the catalog's file. source says what it was built from.
func (b *Builder) Finish(source string) ([]byte, error) {
	if len(b.releases) == 0 && b.dialect == azureDialect {
		return nil, errors.New("it defines no resource types")
	}
	names := slices.SortedFunc(maps.Keys(b.releases), compareFolded)
	docs := offset(len(b.data))
	b.data = append(b.data, b.docs.data...)
	// What a search reads is written last and together, so that it touches few pages.
	newest, count := "", 0
	for _, name := range names {
		for i, r := range b.releases[name] {
			b.releases[name][i].actions = b.storeActions(b.actions[folded(types.ResourceName{Type: name, Version: r.version})])
			if _, dated := dateOf(r.version); dated {
				day, _ := splitVersion(r.version)
				newest = max(newest, day)
			}
			count++
		}
	}
	for _, name := range names {
		for _, r := range b.releases[name] {
			b.text(r.version)
		}
	}
	var table []byte
	for _, name := range names {
		table = binary.LittleEndian.AppendUint32(table, uint32(b.storeEntry(b.spellings[name], b.releases[name])))
	}
	root := appendUints(nil, offset(b.dialect), b.text(source), b.text(newest), docs)
	root = append(appendUints(root, len(b.data), len(names), count), b.settings...)
	b.data = append(b.data, table...)
	return b.seal(b.put(root))
}

func (b *Builder) storeActions(edges []edge) offset {
	if len(edges) == 0 {
		return 0
	}
	record := b.encode(node{kind: actionsKind, edges: edges}, nil, func(record []byte, to offset) []byte { return appendUints(record, to) })
	return b.text(string(record))
}

func (b *Builder) storeEntry(name string, all []release) offset {
	record := appendUints(nil, b.put([]byte(name))) // a copy, on the entry's own page
	for _, r := range all {
		record = appendUints(record, b.text(r.version), r.spelling, r.body, r.actions, offset(r.readable), offset(r.writable))
	}
	return b.put(record)
}

func (b *Builder) seal(root offset) ([]byte, error) {
	if len(b.data) >= maxPayload {
		return nil, errors.New("its types take more than the limit of 256 MB")
	}
	file := []byte(magic)
	for _, field := range []int{formatVersion, len(b.data), int(root)} {
		file = binary.LittleEndian.AppendUint32(file, uint32(field))
	}
	file = append(file, b.data...)
	for page := range slices.Chunk(b.data, pageSize) {
		file = binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(page))
	}
	return file, nil
}
