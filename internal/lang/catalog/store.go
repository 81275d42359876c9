package catalog

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"sync/atomic"
	"unsafe"
)

// store gives the records of a payload, which is in memory or else read from a file page by page. Damage is found when
// its page is first read: the reader gets empty records, and failure is set.
type store struct {
	format  uint32
	size    int
	payload string

	file      io.ReaderAt
	checksums []byte
	pages     []atomic.Pointer[string]

	failure atomic.Pointer[error]
}

func pageCount(size int) int { return (size + pageSize - 1) / pageSize }

// readHeader returns the offset of the root.
func (s *store) readHeader(header string, fileSize int64) (offset, error) {
	fields, marked := strings.CutPrefix(header, magic)
	if !marked || len(header) < headerSize {
		return 0, errors.New("it is not a catalog")
	}
	if s.format = word(fields); s.format == 0 || s.format > formatVersion {
		return 0, fmt.Errorf("it has format %d, and this bicepx reads formats 1 to %d", s.format, formatVersion)
	}
	s.size = int(min(word(fields[4:]), maxPayload))
	if fileSize != int64(headerSize+s.size+4*pageCount(s.size)) {
		return 0, errDamaged
	}
	return offset(word(fields[8:])), nil
}

func (s *store) openText(data string) (root offset, err error) {
	if root, err = s.readHeader(data, int64(len(data))); err == nil {
		s.payload = data[headerSize : headerSize+s.size]
	}
	return root, err
}

func (s *store) openFile(file io.ReaderAt, fileSize int64) (root offset, err error) {
	header := make([]byte, min(int64(headerSize), fileSize))
	if _, err := file.ReadAt(header, 0); err != nil {
		return 0, err
	}
	if root, err = s.readHeader(string(header), fileSize); err != nil {
		return 0, err
	}
	s.file, s.pages, s.checksums = file, make([]atomic.Pointer[string], pageCount(s.size)), make([]byte, 4*pageCount(s.size))
	_, err = file.ReadAt(s.checksums, int64(headerSize+s.size))
	return root, err
}

func (s *store) fail(err error) {
	failure := err
	s.failure.CompareAndSwap(nil, &failure)
}

// finish checks that a cursor stayed within its record.
func (s *store) finish(c *cursor) {
	if c.bad {
		s.fail(errDamaged)
	}
}

func (s *store) page(number int) string {
	if page := s.pages[number].Load(); page != nil {
		return *page
	}
	data := make([]byte, min(pageSize, s.size-number*pageSize))
	if _, err := s.file.ReadAt(data, int64(headerSize+number*pageSize)); err != nil {
		s.fail(err)
		clear(data)
	} else if crc32.ChecksumIEEE(data) != binary.LittleEndian.Uint32(s.checksums[4*number:]) {
		s.fail(errDamaged)
		clear(data)
	}
	page := unsafe.String(unsafe.SliceData(data), len(data))
	s.pages[number].Store(&page)
	return page
}

// slice returns part of the payload, or "" if that is not all within it.
func (s *store) slice(start, length uint64) string {
	if start >= uint64(s.size) || length > uint64(s.size)-start {
		s.fail(errDamaged)
		return ""
	}
	if s.file == nil {
		return s.payload[start : start+length]
	}
	number := int(start / pageSize)
	first := s.page(number)[start%pageSize:]
	if length <= uint64(len(first)) {
		return first[:length]
	}
	var joined strings.Builder
	for joined.WriteString(first); uint64(joined.Len()) < length; {
		number++
		joined.WriteString(s.page(number))
	}
	return joined.String()[:length]
}

func (s *store) record(at offset) string {
	if at == 0 {
		return ""
	}
	const maxPrefix = 4
	prefix := s.slice(uint64(at), min(maxPrefix, uint64(s.size)-uint64(at)))
	c := cursor{rest: prefix}
	length := c.uint()
	s.finish(&c)
	return s.slice(uint64(at)+uint64(len(prefix)-len(c.rest)), length)
}

func (s *store) node(at offset) node {
	c := cursor{rest: s.record(at)}
	head := c.uint()
	n := node{kind: kind(head & kindMask), secure: head&hasSecure != 0}
	if head&hasText != 0 {
		n.text = s.record(c.offset())
	}
	if head&hasDetail != 0 {
		n.detail = s.record(c.offset())
	}
	if head&hasBounds != 0 {
		n.min, n.max = c.bound(), c.bound()
	}
	if c.rest != "" {
		n.edges = make([]edge, 0, len(c.rest)/9+1)
	}
	for c.rest != "" {
		e := edge{target: c.offset()}
		if n.kind.hasNamedEdges() {
			e.name, e.flags = s.record(c.offset()), edgeFlags(c.uint())
		}
		if e.flags&describedEdge != 0 {
			e.doc = c.offset()
		}
		n.edges = append(n.edges, e)
	}
	s.finish(&c)
	return n
}
