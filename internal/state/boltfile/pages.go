package boltfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// bbolt trusts its file. On a damaged one it faults, loops for ever, or panics
// in a goroutine of its own, where nobody can recover. So the trees are first
// read here, with every offset checked, and bbolt gets only a file that passed.
// The layout is bbolt's version 2.
const (
	pageHeaderSize   = 16 // id, flags, count, overflow
	elementSize      = 16
	bucketHeaderSize = 16 // root page, sequence
	branchPage       = 1
	leafPage         = 2
	maxTreeDepth     = 32
)

// A visitor is given each pair of a tree, in order. The bytes are valid during the call.
type visitor func(key, value []byte, isBucket bool) error

type pageReader struct {
	file     io.ReaderAt
	pageSize int
	seen     []bool               // for each page below the high-water mark
	buffers  [maxTreeDepth][]byte // one for each level
}

// bucket visits a bucket, given its value in its parent.
func (r *pageReader) bucket(value []byte, visit visitor) error {
	if len(value) < bucketHeaderSize {
		return fmt.Errorf("a bucket has a header of %d bytes", len(value))
	}
	if root := binary.NativeEndian.Uint64(value); root != 0 {
		return r.tree(root, 0, nil, nil, visit)
	}
	inline := value[bucketHeaderSize:]
	if len(inline) < pageHeaderSize || binary.NativeEndian.Uint16(inline[8:]) != leafPage {
		return fmt.Errorf("a bucket of %d bytes holds no leaf", len(value))
	}
	return r.node(inline, 0, nil, nil, visit)
}

// tree visits the tree below a page, whose keys must be at least low and, unless it is nil, below high.
func (r *pageReader) tree(id uint64, depth int, low, high []byte, visit visitor) error {
	if depth == maxTreeDepth {
		return fmt.Errorf("page %d lies too deep", id)
	}
	page, err := r.read(id, r.buffers[depth])
	if err != nil {
		return fmt.Errorf("page %d: %w", id, err)
	}
	r.buffers[depth] = page
	return r.node(page, depth, low, high, visit)
}

// read returns a page with its overflow pages.
func (r *pageReader) read(id uint64, buffer []byte) ([]byte, error) {
	page := buffer[:0]
	for n, pages := uint64(0), uint64(1); n < pages; {
		if id < metaPages || id >= uint64(len(r.seen)) || pages > uint64(len(r.seen))-id {
			return nil, fmt.Errorf("it lies outside the file's %d pages", len(r.seen))
		}
		if slices.Contains(r.seen[id+n:id+pages], true) {
			return nil, errors.New("it is in use twice")
		}
		have, size := len(page), int(pages)*r.pageSize
		page = slices.Grow(page, size-have)[:size]
		if _, err := r.file.ReadAt(page[have:], int64(id+n)*int64(r.pageSize)); err != nil {
			return nil, err
		}
		if binary.NativeEndian.Uint64(page) != id {
			return nil, errors.New("it has the wrong number")
		}
		for ; n < pages; n++ {
			r.seen[id+n] = true
		}
		pages = 1 + uint64(binary.NativeEndian.Uint32(page[12:]))
	}
	return page, nil
}

func (r *pageReader) node(page []byte, depth int, low, high []byte, visit visitor) error {
	elements, err := parseElements(page, low, high)
	if err != nil {
		return fmt.Errorf("page %d: %w", binary.NativeEndian.Uint64(page), err)
	}
	for i, e := range elements {
		switch {
		case e.value != nil:
			err = visit(e.key, e.value, e.isBucket)
		case i+1 < len(elements):
			err = r.tree(e.child, depth+1, e.key, elements[i+1].key, visit)
		default:
			err = r.tree(e.child, depth+1, e.key, high, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// An element is a leaf's pair, or a branch's pointer if its value is nil.
type element struct {
	key, value []byte
	isBucket   bool
	child      uint64
}

func parseElements(page, low, high []byte) ([]element, error) {
	flags, count := binary.NativeEndian.Uint16(page[8:]), int(binary.NativeEndian.Uint16(page[10:]))
	mayBeEmpty := flags == leafPage && low == nil
	if flags != leafPage && flags != branchPage || count == 0 && !mayBeEmpty || pageHeaderSize+count*elementSize > len(page) {
		return nil, fmt.Errorf("it has type %#x and %d elements", flags, count)
	}
	elements := make([]element, count)
	for i := range elements {
		e, ok := parseElement(page[pageHeaderSize+i*elementSize:], flags)
		if !ok {
			return nil, fmt.Errorf("element %d lies outside it", i)
		}
		order := bytes.Compare(low, e.key)
		if order > 0 || order == 0 && i > 0 || high != nil && bytes.Compare(e.key, high) >= 0 {
			return nil, fmt.Errorf("element %d is out of order", i)
		}
		elements[i], low = e, e.key
	}
	return elements, nil
}

// parseElement is given the page from the element's header on, which is where its offsets count from.
func parseElement(rest []byte, pageFlags uint16) (e element, ok bool) {
	field := func(i int) uint64 { return uint64(binary.NativeEndian.Uint32(rest[4*i:])) }
	if pageFlags == branchPage {
		start, end := field(0), field(0)+field(1)
		if start == end || end > uint64(len(rest)) {
			return e, false
		}
		return element{key: rest[start:end], child: binary.NativeEndian.Uint64(rest[8:])}, true
	}
	start, middle, end := field(1), field(1)+field(2), field(1)+field(2)+field(3)
	if start == middle || end > uint64(len(rest)) {
		return e, false
	}
	return element{key: rest[start:middle], value: rest[middle:end], isBucket: field(0)&1 != 0}, true
}
