// Package catalog holds the resource types of Azure and of extensions, in a form that is read where it lies.
//
// A catalog is a header, a payload, and a checksum for each page of the payload. The payload is a heap of records, each
// a length and that many bytes, which refer to each other by their offsets. A record is a string, a node (one type), the
// entry of a resource type (its API versions), or the root. A table of the entries, sorted by name, is searched in place.
// Equal strings and nodes are stored once, which is why thousands of API versions fit without compression. So nothing
// is decoded ahead of need, and a build touches few of the pages. Descriptions lie together, on pages that it never reads.
package catalog

import (
	"encoding/binary"
	"errors"

	"github.com/bicepx/bicepx/internal/lang/types"
)

const (
	magic         = "bicepx types"
	formatVersion = 2
	// Format 1 has no descriptions, so its root does not say where they start.
	firstWithDocs = 2
	// The header is magic and three little-endian words: the version, the payload's size and the root's offset.
	headerSize = len(magic) + 12
	pageSize   = 2048
	maxPayload = 256 << 20
)

var errDamaged = errors.New("it is damaged")

// offset is where a record starts. At 0 is the empty record, which stands for "" and for none.
type offset uint32

// dialect says how strictly the types of a catalog are checked.
type dialect uint8

const (
	azureDialect  dialect = iota // only the top level of a body can be wrong enough for an error
	strictDialect                // an extension
	graphDialect                 // Microsoft Graph, whose bodies give only warnings
)

type kind uint8

const (
	anyKind kind = iota
	nullKind
	boolKind
	intKind
	stringKind
	literalKind // text is the value
	arrayKind   // one edge
	unionKind   // an edge for each member, none of them a union
	objectKind
	taggedKind  // detail is the tag; the edges are the base properties and the variants
	actionsKind // an edge for each action's output, followed by one for its input if it has any
)

func (k kind) hasNamedEdges() bool { return k >= objectKind }

// The first byte of a node has its kind and says which of the other fields follow.
const (
	kindMask  = 0x0f
	hasSecure = 0x10
	hasText   = 0x20
	hasDetail = 0x40
	hasBounds = 0x80
)

// edgeFlags are those of a property, as types.json numbers them, and ours after those.
type edgeFlags uint16

const (
	requiredEdge edgeFlags = 1 << iota
	readOnlyEdge
	writeOnlyEdge
	deployTimeEdge
	identifierEdge
	versionEdge // a body's apiVersion, left out so that versions can share a body
	restEdge    // what an object's other keys hold
	variantEdge
	inputEdge
	describedEdge // followed by the place of its description; only in a record

	publishedFlags = versionEdge - 1
)

// node is a type with its strings read and its edges not yet followed.
type node struct {
	kind     kind
	secure   bool
	text     string // an object's name, a literal's value or a string's pattern
	detail   string
	min, max types.Bound
	edges    []edge
}

type edge struct {
	name   string
	flags  edgeFlags
	target offset // while a types.json is being added, an index into it
	doc    offset // from the start of the descriptions, or 0; while a types.json is being added, an index into its own
}

// cursor reads the fields of one record. Past the end it gives zeros and remembers the fault.
type cursor struct {
	rest string
	bad  bool
}

func (c *cursor) uint() uint64 {
	var value uint64
	for i := range min(len(c.rest), binary.MaxVarintLen64) {
		value |= uint64(c.rest[i]&0x7f) << (7 * i)
		if c.rest[i] < 0x80 {
			c.rest = c.rest[i+1:]
			return value
		}
	}
	c.rest, c.bad = "", true
	return 0
}

func (c *cursor) offset() offset { return offset(c.uint()) }

func (c *cursor) bound() types.Bound {
	if c.uint() == 0 {
		return types.Bound{}
	}
	return types.Limit(int64(c.uint()))
}

func appendUints[T ~uint8 | ~uint16 | ~uint32 | int | int64](record []byte, values ...T) []byte {
	for _, value := range values {
		record = binary.AppendUvarint(record, uint64(value))
	}
	return record
}

func appendBound(record []byte, bound types.Bound) []byte {
	if !bound.Set {
		return append(record, 0)
	}
	return appendUints(record, 1, bound.Value)
}

func word(text string) uint32 { return binary.LittleEndian.Uint32([]byte(text[:4])) }
