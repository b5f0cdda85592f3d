package inflate

// symbol packs the meaning of a Huffman code into one word. From the low end it holds the number of
// bits with the extra bits (8 bits), the code's length (4), the kind (4) and the base value (16).
// Zero is an undefined symbol.
type symbol uint32

// The kinds of symbol.
const (
	// kindLiteral is a byte or a code length.
	kindLiteral symbol = 1 << (12 + iota)
	// kindRange is a length, a distance or a repeat count, to which the extra bits are added.
	kindRange
	kindEndOfBlock
	// kindRepeatPrevious marks the repeat count that applies to the previous code length, rather than to zero.
	kindRepeatPrevious
)

func newSymbol(kind symbol, base, extraBitCount int) symbol {
	return kind | symbol(base<<16|extraBitCount)
}

func (s symbol) withCodeLength(length int) symbol { return s + symbol(length<<8|length) }

func (s symbol) is(kind symbol) bool { return s&kind != 0 }

func (s symbol) bitCount() int { return int(s & 63) }

func (s symbol) base() int { return int(s >> 16) }

// decodeValue adds the extra bits to the base value. bits starts with the symbol's code.
func (s symbol) decodeValue(bits uint64) int {
	return s.base() + int(bits&(1<<s.bitCount()-1)>>(s>>8&15))
}

// The sizes of the alphabets, without the symbols that only the fixed codes have.
const (
	literalLengthCount = 286
	distanceCount      = 30
	codeLengthCount    = 19
)

const (
	endOfBlock     = 256
	minMatchLength = 3
	maxMatchLength = 258
	maxDistance    = 1 << 15
)

// alphabet returns the symbol with an index, without its code length.
type alphabet func(index int) symbol

// getLiteralLengthSymbol is the literal/length alphabet of section 3.2.5.
func getLiteralLengthSymbol(index int) symbol {
	switch {
	case index < endOfBlock:
		return newSymbol(kindLiteral, index, 0)
	case index == endOfBlock:
		return kindEndOfBlock
	case index < literalLengthCount-1:
		return newRangeSymbol(index-endOfBlock-1, 4, minMatchLength)
	case index == literalLengthCount-1:
		return newSymbol(kindRange, maxMatchLength, 0)
	}
	return 0
}

// getDistanceSymbol is the distance alphabet of section 3.2.5.
func getDistanceSymbol(index int) symbol {
	if index >= distanceCount {
		return 0
	}
	return newRangeSymbol(index, 2, 1)
}

// newRangeSymbol returns one of consecutive ranges from minValue. The first two groups of groupSize
// ranges have no extra bits, and each later group has one more.
func newRangeSymbol(index, groupSize, minValue int) symbol {
	extraBitCount := max(index/groupSize-1, 0)
	return newSymbol(kindRange, minValue+(index-extraBitCount*groupSize)<<extraBitCount, extraBitCount)
}

// getCodeLengthSymbol is the code length alphabet of section 3.2.7.
func getCodeLengthSymbol(index int) symbol {
	switch index {
	case 16:
		return newSymbol(kindRange|kindRepeatPrevious, 3, 2)
	case 17:
		return newSymbol(kindRange, 3, 3)
	case 18:
		return newSymbol(kindRange, 11, 7)
	}
	return newSymbol(kindLiteral, index, 0)
}
