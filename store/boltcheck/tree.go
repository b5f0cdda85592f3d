package boltcheck

import (
	"bytes"

	"go.etcd.io/bbolt"
)

const (
	elementSize      = 16
	bucketHeaderSize = 16
	bucketFlag       = 0x01
	// maxDepth bounds the recursion through branch pages and nested buckets. A branch page has at
	// least two children, so no real file comes near it.
	maxDepth = 64
)

// subtree is what a page's parent requires of it.
type subtree struct {
	depth int
	// firstKey is the key under which the parent lists the page, and upperBound the next page's. Either may be nil.
	firstKey   []byte
	upperBound []byte
	// onlyBuckets is set in the root bucket, which holds no values.
	onlyBuckets bool
}

// element is an entry of a branch page or a leaf page. Offsets are from the start of the page.
type element struct {
	keyOffset int64
	keySize   int64
	valueSize int64
	flags     uint32
	child     pageID
}

func (e element) valueOffset() int64 { return e.keyOffset + e.keySize }

// parseElement decodes entry index of table, the array that follows the page header.
func parseElement(table []byte, index int64, isLeaf bool) element {
	entry := table[index*elementSize:]
	entryOffset := pageHeaderSize + index*elementSize
	readField := func(offset int) int64 { return int64(byteOrder.Uint32(entry[offset:])) }
	if isLeaf {
		return element{flags: byteOrder.Uint32(entry), keyOffset: entryOffset + readField(4), keySize: readField(8), valueSize: readField(12)}
	}
	return element{keyOffset: entryOffset + readField(0), keySize: readField(4), child: pageID(byteOrder.Uint64(entry[8:]))}
}

func (v *validator) validateSubtree(id pageID, expected subtree) error {
	if expected.depth >= maxDepth {
		return corruptf("page %d is more than %d levels deep", id, maxDepth)
	}
	p, err := v.readPage(id, expected.depth)
	if err != nil {
		return err
	}
	return v.validateNode(&p, expected)
}

// validateNode checks a branch or leaf page, and everything below it.
func (v *validator) validateNode(p *page, expected subtree) error {
	isLeaf := p.flags == leafFlag
	if !isLeaf && p.flags != branchFlag {
		return corruptf("page %d has flags %#x", p.id, p.flags)
	}
	if p.elementCount == 0 && (!isLeaf || expected.firstKey != nil) {
		return corruptf("page %d is empty", p.id)
	}
	table, err := p.readRange(pageHeaderSize, p.elementCount*elementSize)
	if err != nil {
		return err
	}
	// Iterating backwards makes each key the upper bound of the next iteration.
	upperBound := expected.upperBound
	for index := p.elementCount - 1; index >= 0; index-- {
		e := parseElement(table, index, isLeaf)
		if !isWellPlaced(p, table, index, e) {
			return corruptf("element %d of page %d has an invalid offset or size", index, p.id)
		}
		key, err := p.readRange(e.keyOffset, e.keySize)
		if err != nil {
			return err
		}
		if upperBound != nil && bytes.Compare(key, upperBound) >= 0 {
			return corruptf("key %d of page %d is out of order", index, p.id)
		}
		// On a write bbolt finds a page's entry in its parent by this key, and would otherwise add a second entry.
		if index == 0 && expected.firstKey != nil && !bytes.Equal(key, expected.firstKey) {
			return corruptf("the first key of page %d differs from its key in the parent page", p.id)
		}
		switch {
		case !isLeaf:
			err = v.validateSubtree(e.child, subtree{expected.depth + 1, key, upperBound, expected.onlyBuckets})
		case e.flags == bucketFlag:
			err = v.validateBucket(p, e, expected.depth+1)
		case e.flags != 0 || expected.onlyBuckets:
			err = corruptf("element %d of page %d has flags %#x", index, p.id, e.flags)
		}
		if err != nil {
			return err
		}
		upperBound = key
	}
	return nil
}

// isWellPlaced reports whether e is inside p and starts where the previous element ends, as bbolt writes them.
func isWellPlaced(p *page, table []byte, index int64, e element) bool {
	expectedOffset := pageHeaderSize + int64(len(table))
	if index > 0 {
		previous := parseElement(table, index-1, p.flags == leafFlag)
		expectedOffset = previous.valueOffset() + previous.valueSize
	}
	return e.keyOffset == expectedOffset &&
		e.keySize > 0 && e.keySize <= bbolt.MaxKeySize &&
		e.valueOffset()+e.valueSize <= p.size
}

// validateBucket checks the bucket that is the value of e: a root page ID, or 0 and an inline leaf page.
func (v *validator) validateBucket(parent *page, e element, depth int) error {
	if e.valueSize < bucketHeaderSize || e.valueSize > v.pageSize || depth >= maxDepth {
		return corruptf("page %d has a bucket of %d bytes at depth %d", parent.id, e.valueSize, depth)
	}
	value, err := parent.readRange(e.valueOffset(), e.valueSize)
	if err != nil {
		return err
	}
	if root := pageID(byteOrder.Uint64(value)); root != 0 {
		return v.validateSubtree(root, subtree{depth: depth})
	}
	if len(value) < bucketHeaderSize+pageHeaderSize {
		return corruptf("page %d has an inline bucket of %d bytes", parent.id, len(value))
	}
	inline := parsePage(value[bucketHeaderSize:])
	if inline.id != 0 || inline.flags != leafFlag {
		return corruptf("page %d has an inline bucket with ID %d and flags %#x", parent.id, inline.id, inline.flags)
	}
	return v.validateNode(&inline, subtree{depth: depth})
}
