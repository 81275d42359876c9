package catalog

import (
	"encoding/binary"
	"slices"
	"strings"
)

// pool is a run of records that is being written. It stores equal strings once.
type pool struct {
	data    []byte
	strings map[string]offset
}

func newPool() pool { return pool{data: []byte{0}, strings: map[string]offset{"": 0}} }

// heap is a payload that is being written. It stores equal nodes once.
type heap struct {
	pool
	docs   pool
	groups map[string][]offset // by their records, as storeGroup spells them
}

func newHeap() heap {
	return heap{pool: newPool(), docs: newPool(), groups: make(map[string][]offset)}
}

func appendRecord(data, record []byte) []byte {
	return append(appendUints(data, len(record)), record...)
}

func (p *pool) put(record []byte) offset {
	at := offset(len(p.data))
	p.data = appendRecord(p.data, record)
	return at
}

func (p *pool) text(text string) offset {
	at, found := p.strings[text]
	if !found {
		at = p.put([]byte(text))
		p.strings[strings.Clone(text)] = at // or the key would keep the whole file alive
	}
	return at
}

// encode returns the record of a node. target appends where an edge leads.
func (h *heap) encode(n node, docs []string, target func(record []byte, to offset) []byte) []byte {
	head, fields := uint8(n.kind), []byte(nil)
	if n.secure {
		head |= hasSecure
	}
	if n.text != "" {
		head, fields = head|hasText, appendUints(fields, h.text(n.text))
	}
	if n.detail != "" {
		head, fields = head|hasDetail, appendUints(fields, h.text(n.detail))
	}
	if n.min.Set || n.max.Set {
		head, fields = head|hasBounds, appendBound(appendBound(fields, n.min), n.max)
	}
	record := append(appendUints(make([]byte, 0, 16+8*len(n.edges)), head), fields...)
	for _, e := range n.edges {
		switch record = target(record, e.target); {
		case e.doc != 0:
			record = appendUints(record, h.text(e.name), offset(e.flags|describedEdge), h.docs.text(docs[e.doc]))
		case n.kind.hasNamedEdges():
			record = appendUints(record, h.text(e.name), offset(e.flags))
		}
	}
	return record
}

// appendWide appends a varint of five bytes, whatever its value. No shortest varint is spelled the same.
func appendWide(record []byte, value offset) []byte {
	spread := value&0x7f | value>>7&0x7f<<8 | value>>14&0x7f<<16 | value>>21&0x7f<<24
	return append(binary.LittleEndian.AppendUint32(record, uint32(spread|0x80808080)), 0)
}

// storeGroup stores nodes that refer to each other, or a single one, once all else that they refer to is stored.
// References within the group have a fixed width, so that its size is known before its offsets are.
func (h *heap) storeGroup(d *Definitions, group []offset) {
	within := make(map[offset]offset, len(group))
	for i, index := range group {
		within[index] = offset(i)
	}
	spell := func() (records []byte, starts []offset) {
		for _, index := range group {
			starts = append(starts, offset(len(records)))
			records = appendRecord(records, h.encode(d.nodes[index], d.docs, func(record []byte, to offset) []byte {
				if place, inside := within[to]; inside {
					return appendWide(record, place)
				}
				return appendUints(record, d.stored[to])
			}))
		}
		return records, starts
	}
	key, starts := spell()
	offsets, found := h.groups[string(key)]
	if !found {
		for i, index := range group {
			starts[i] += offset(len(h.data))
			within[index] = starts[i]
		}
		records, _ := spell()
		h.data, h.groups[string(key)], offsets = append(h.data, records...), starts, starts
	}
	for i, index := range group {
		d.stored[index] = offsets[i]
	}
}

// storer stores the nodes of one file, each after those that it refers to. It finds cycles as Tarjan's algorithm does.
type storer struct {
	*heap
	*Definitions
	depth []int // of a node's place in open, from 1
	open  []offset
}

func (h *heap) storer(d *Definitions) *storer {
	return &storer{heap: h, Definitions: d, depth: make([]int, len(d.nodes))}
}

func (s *storer) store(index offset) offset {
	if s.stored[index] == 0 {
		s.visit(index)
	}
	return s.stored[index]
}

// visit returns the least depth of an open node that can be reached from this one.
func (s *storer) visit(index offset) int {
	s.open = append(s.open, index)
	depth := len(s.open)
	s.depth[index] = depth
	least := depth
	for _, e := range s.nodes[index].edges {
		switch {
		case s.stored[e.target] != 0:
		case s.depth[e.target] != 0:
			least = min(least, s.depth[e.target])
		default:
			least = min(least, s.visit(e.target))
		}
	}
	if least == depth {
		s.storeGroup(s.Definitions, slices.Clip(s.open[depth-1:]))
		s.open = s.open[:depth-1]
	}
	return least
}
