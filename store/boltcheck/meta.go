package boltcheck

import (
	"encoding/binary"
	"hash/fnv"
	"io"
	"math"
)

const (
	magic         = 0xED0CDAED
	formatVersion = 2
	metaSize      = 64
	checksumSize  = 8
	// minPageSize and maxPageSize bound the offsets at which bbolt looks for the second meta page.
	minPageSize = 1 << 10
	maxPageSize = 1 << 24
	// noFreelist marks a database whose freelist is rebuilt on opening.
	noFreelist pageID = math.MaxUint64
)

// meta is the layout of a meta page after its header. The fields are exported for binary.Decode.
type meta struct {
	Magic         uint32
	Version       uint32
	PageSize      uint32
	Flags         uint32
	Root          pageID
	Sequence      uint64
	Freelist      pageID
	PageCount     uint64
	TransactionID uint64
	Checksum      uint64
}

// readCurrentMeta returns the meta page that bbolt will use: the valid one with the later transaction.
// One invalid meta page is what an interrupted commit leaves, and is not corruption.
func readCurrentMeta(file io.ReaderAt, size int64) (meta, error) {
	first, err := readMeta(file, size, 0)
	if err != nil {
		return meta{}, err
	}
	for offset := int64(minPageSize); offset <= maxPageSize; offset *= 2 {
		if first != nil && int64(first.PageSize) != offset {
			continue
		}
		second, err := readMeta(file, size, offset)
		if err != nil {
			return meta{}, err
		}
		isSecondValid := second != nil && int64(second.PageSize) == offset
		if isSecondValid && (first == nil || second.TransactionID > first.TransactionID) {
			return *second, nil
		}
		if first != nil {
			return *first, nil
		}
	}
	return meta{}, corruptf("neither meta page is valid")
}

// readMeta returns nil if the page at offset is not a valid meta page.
func readMeta(file io.ReaderAt, size, offset int64) (*meta, error) {
	if offset+pageHeaderSize+metaSize > size {
		return nil, nil
	}
	data := make([]byte, metaSize)
	if _, err := file.ReadAt(data, offset+pageHeaderSize); err != nil {
		return nil, err
	}
	var m meta
	if _, err := binary.Decode(data, byteOrder, &m); err != nil {
		return nil, err
	}
	checksum := fnv.New64a()
	checksum.Write(data[:metaSize-checksumSize])
	if m.Magic != magic || m.Version != formatVersion || m.Checksum != checksum.Sum64() {
		return nil, nil
	}
	return &m, nil
}
