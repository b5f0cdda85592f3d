// Package boltcheck validates the page structure of a bbolt file before bbolt reads it.
//
// bbolt trusts every page ID, count and length, so a corrupt one can overflow the stack, allocate
// gigabytes or loop, none of which can be recovered from. Its own Tx.Check has the same weakness.
// Validate reads each page at most once, and checks every number before using it.
package boltcheck

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// ErrCorrupt is wrapped by every error that is about the file's content rather than about reading it.
var ErrCorrupt = errors.New("corrupt database")

// bbolt writes its structs as they are in memory.
var byteOrder = binary.NativeEndian

type pageID uint64

// metaPageCount is the number of pages before the first data page.
const metaPageCount = 2

type validator struct {
	file     io.ReaderAt
	pageSize int64
	// claimed has an entry for each page below the high-water mark. Claiming a page only once rules out cycles.
	claimed []bool
	// buffers holds one page for each depth of the traversal.
	buffers [maxDepth][]byte
}

// Validate checks that the first size bytes of file are a bbolt database in which every page is either
// free or reachable exactly once, every key and value is inside its page, and keys are sorted.
func Validate(file io.ReaderAt, size int64) error {
	meta, err := readCurrentMeta(file, size)
	if err != nil {
		return err
	}
	if meta.PageCount <= metaPageCount || meta.PageCount > uint64(size)/uint64(meta.PageSize) {
		return corruptf("%d pages of %d bytes do not fit a file of %d bytes", meta.PageCount, meta.PageSize, size)
	}
	v := validator{file: file, pageSize: int64(meta.PageSize), claimed: make([]bool, meta.PageCount)}
	if err := v.claimPages(0, metaPageCount); err != nil {
		return err
	}
	if err := v.validateSubtree(meta.Root, subtree{onlyBuckets: true}); err != nil {
		return err
	}
	if meta.Freelist == noFreelist {
		return nil
	}
	if err := v.validateFreelist(meta.Freelist); err != nil {
		return err
	}
	if id := slices.Index(v.claimed, false); id >= 0 {
		return corruptf("page %d is neither reachable nor free", id)
	}
	return nil
}

func (v *validator) claimPages(first pageID, count uint64) error {
	pageCount := uint64(len(v.claimed))
	if uint64(first) >= pageCount || count > pageCount-uint64(first) {
		return corruptf("%d pages from page %d exceed the page count %d", count, first, pageCount)
	}
	for id := first; id < first+pageID(count); id++ {
		if v.claimed[id] {
			return corruptf("page %d is referenced twice", id)
		}
		v.claimed[id] = true
	}
	return nil
}

func (v *validator) validateFreelist(id pageID) error {
	const idSize = 8
	// extendedCount in the header means that the real count is the first entry.
	const extendedCount = 0xFFFF
	p, err := v.readPage(id, 0)
	if err != nil {
		return err
	}
	if p.flags != freelistFlag {
		return corruptf("freelist page %d has flags %#x", id, p.flags)
	}
	offset := int64(pageHeaderSize)
	count := uint64(p.elementCount)
	if count == extendedCount {
		count = byteOrder.Uint64(p.head[offset:])
		offset += idSize
	}
	if count > uint64(len(v.claimed)) {
		return corruptf("freelist length %d exceeds the page count %d", count, len(v.claimed))
	}
	entries, err := p.readRange(offset, int64(count)*idSize)
	if err != nil {
		return err
	}
	for entry := range slices.Chunk(entries, idSize) {
		if err := v.claimPages(pageID(byteOrder.Uint64(entry)), 1); err != nil {
			return err
		}
	}
	return nil
}

func corruptf(format string, values ...any) error {
	return fmt.Errorf("%w: %s", ErrCorrupt, fmt.Sprintf(format, values...))
}
