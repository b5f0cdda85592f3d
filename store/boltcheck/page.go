package boltcheck

import "io"

const (
	pageHeaderSize = 16

	branchFlag   = 0x01
	leafFlag     = 0x02
	freelistFlag = 0x10
)

// page is a page with its overflow pages, or the page of an inline bucket.
type page struct {
	id           pageID
	flags        uint16
	elementCount int64
	size         int64
	// head is the part that is in memory. The rest is read from file on demand, which skips large values.
	head       []byte
	file       io.ReaderAt
	fileOffset int64
}

// parsePage reads the header in head, which has at least pageHeaderSize bytes.
func parsePage(head []byte) page {
	return page{
		id:           pageID(byteOrder.Uint64(head)),
		flags:        byteOrder.Uint16(head[8:]),
		elementCount: int64(byteOrder.Uint16(head[10:])),
		size:         int64(len(head)),
		head:         head,
	}
}

// readPage claims and reads a page. The result is valid until the next call with the same depth.
func (v *validator) readPage(id pageID, depth int) (page, error) {
	if err := v.claimPages(id, 1); err != nil {
		return page{}, err
	}
	if v.buffers[depth] == nil {
		v.buffers[depth] = make([]byte, v.pageSize)
	}
	head := v.buffers[depth]
	fileOffset := int64(id) * v.pageSize
	if _, err := v.file.ReadAt(head, fileOffset); err != nil {
		return page{}, err
	}
	p := parsePage(head)
	if p.id != id {
		return page{}, corruptf("page %d has the ID %d", id, p.id)
	}
	overflowCount := byteOrder.Uint32(head[12:])
	if overflowCount > 0 {
		if err := v.claimPages(id+1, uint64(overflowCount)); err != nil {
			return page{}, err
		}
	}
	p.size += int64(overflowCount) * v.pageSize
	p.file = v.file
	p.fileOffset = fileOffset
	return p, nil
}

// readRange returns length bytes at offset from the start of the page.
func (p *page) readRange(offset, length int64) ([]byte, error) {
	end := offset + length
	if end > p.size {
		return nil, corruptf("page %d has %d bytes, and refers to offset %d", p.id, p.size, end)
	}
	if end <= int64(len(p.head)) {
		return p.head[offset:end], nil
	}
	data := make([]byte, length)
	_, err := p.file.ReadAt(data, p.fileOffset+offset)
	return data, err
}
