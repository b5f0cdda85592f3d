package inflate

import "math/bits"

const (
	maxCodeLength = 15
	// The lookup tables cover the codes up to these lengths. Longer ones are under 1% of a stream.
	literalLengthTableBits = 12
	distanceTableBits      = 9
)

// huffmanCode is a canonical Huffman code, as section 3.2.2 defines it.
type huffmanCode struct {
	// ranges is indexed by code length.
	ranges [maxCodeLength + 1]codeRange
	// symbols is in the order of their codes.
	symbols [fixedLiteralLengthCount]symbol
	// table is indexed by the next bits of the input. It holds zero where they start a longer code or none.
	table [1 << literalLengthTableBits]symbol
}

// codeRange is the consecutive codes of one length.
type codeRange struct{ firstCode, firstIndex, count int }

// assignCodes gives each symbol a code of its length in lengths, where zero means unused.
func (h *huffmanCode) assignCodes(lengths []uint8, getSymbol alphabet) error {
	var counts, nextIndexes [maxCodeLength + 1]int
	for _, length := range lengths {
		counts[length]++
	}
	nextCode, symbolCount := 0, 0
	for length := 1; length <= maxCodeLength; length++ {
		nextCode <<= 1
		h.ranges[length] = codeRange{nextCode, symbolCount, counts[length]}
		nextIndexes[length] = symbolCount
		nextCode += counts[length]
		symbolCount += counts[length]
	}
	// Like zlib, allow an incomplete code only if it is empty or has a single code of one bit.
	isComplete := nextCode == 1<<maxCodeLength
	if !isComplete && (symbolCount > 1 || symbolCount != counts[1]) {
		return errCodeLengths
	}
	for index, length := range lengths {
		if length > 0 {
			h.symbols[nextIndexes[length]] = getSymbol(index).withCodeLength(int(length))
			nextIndexes[length]++
		}
	}
	return nil
}

// buildTable fills the first 1<<tableBits entries of the table. It doubles the table for each code
// length, which repeats the shorter codes for both values of the new bit.
func (h *huffmanCode) buildTable(tableBits int) {
	h.table[0] = 0
	for length := 1; length <= tableBits; length++ {
		half := 1 << (length - 1)
		copy(h.table[half:], h.table[:half])
		codes := h.ranges[length]
		for i := range codes.count {
			// Huffman codes are packed from their most significant bit.
			h.table[bits.Reverse16(uint16(codes.firstCode+i))>>(16-length)] = h.symbols[codes.firstIndex+i]
		}
	}
}

// lookUpSymbol returns the symbol whose code starts input, or zero if that is longer than tableBits.
func (h *huffmanCode) lookUpSymbol(input uint64, tableBits int) symbol {
	return h.table[input&(1<<tableBits-1)]
}

// searchSymbol returns the symbol whose code starts input and has at least minLength bits, or zero.
func (h *huffmanCode) searchSymbol(input uint64, minLength int) symbol {
	reversed := int(bits.Reverse16(uint16(input)))
	for length := minLength; length <= maxCodeLength; length++ {
		codes := &h.ranges[length]
		if offset := reversed>>(16-length) - codes.firstCode; offset >= 0 && offset < codes.count {
			return h.symbols[codes.firstIndex+offset]
		}
	}
	return 0
}
