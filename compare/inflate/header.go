package inflate

import (
	"bytes"
	"slices"
)

// The values of BTYPE.
const (
	blockStored = iota
	blockFixed
	blockDynamic
)

// The fixed codes include two symbols each that never occur.
const (
	fixedLiteralLengthCount = literalLengthCount + 2
	fixedDistanceCount      = distanceCount + 2
)

// codeLengthOrder is the order in which a dynamic block stores the lengths of its code length code.
var codeLengthOrder = [codeLengthCount]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

func (f *Inflater) readBlockHeader() error {
	f.isFinalBlock = f.input.readBits(1) == 1
	switch f.input.readBits(2) {
	case blockStored:
		return f.readStoredLength()
	case blockFixed:
		return f.setFixedCodes()
	case blockDynamic:
		return f.readDynamicCodes()
	}
	return errBlockType
}

// readStoredLength reads LEN and NLEN (section 3.2.4).
func (f *Inflater) readStoredLength() error {
	f.input.alignToByte()
	f.storedByteCount = f.input.readBits(16)
	if f.input.readBits(16) != f.storedByteCount^0xFFFF {
		return errStoredLength
	}
	f.state = stateStoredBytes
	if f.storedByteCount == 0 {
		f.endBlock()
	}
	return nil
}

// setFixedCodes selects the codes of section 3.2.6.
func (f *Inflater) setFixedCodes() error {
	repeatLength := func(length uint8, count int) []uint8 { return bytes.Repeat([]uint8{length}, count) }
	lengths := slices.Concat(repeatLength(8, 144), repeatLength(9, 112), repeatLength(7, 24), repeatLength(8, 8))
	return f.setCodes(lengths, repeatLength(5, fixedDistanceCount))
}

// readDynamicCodes reads HLIT, HDIST and the code lengths that they count (section 3.2.7).
func (f *Inflater) readDynamicCodes() error {
	literalCodeCount := f.input.readBits(5) + endOfBlock + 1
	distanceCodeCount := f.input.readBits(5) + 1
	if literalCodeCount > literalLengthCount || distanceCodeCount > distanceCount {
		return errCodeLengths
	}
	lengths := make([]uint8, literalCodeCount+distanceCodeCount, literalLengthCount+distanceCount)
	if err := f.readCodeLengths(lengths); err != nil {
		return err
	}
	return f.setCodes(lengths[:literalCodeCount], lengths[literalCodeCount:])
}

// readCodeLengths reads HCLEN and the code length code, and decodes lengths, which must be zeroed, with it.
func (f *Inflater) readCodeLengths(lengths []uint8) error {
	var codeLengths [codeLengthCount]uint8
	for _, index := range codeLengthOrder[:f.input.readBits(4)+4] {
		codeLengths[index] = uint8(f.input.readBits(3))
	}
	code := &f.distances // unused until setCodes
	if err := code.assignCodes(codeLengths[:], getCodeLengthSymbol); err != nil {
		return err
	}
	for index := 0; index < len(lengths); {
		next, value := f.input.readSymbol(code)
		if next.is(kindLiteral) {
			lengths[index] = uint8(value)
			index++
			continue
		}
		if !next.is(kindRange) || index+value > len(lengths) || next.is(kindRepeatPrevious) && index == 0 {
			return errCodeLengths
		}
		for i := index; i < index+value && next.is(kindRepeatPrevious); i++ {
			lengths[i] = lengths[i-1]
		}
		index += value
	}
	return nil
}

// setCodes starts a compressed block, given the code lengths of its two alphabets.
func (f *Inflater) setCodes(literalLengths, distances []uint8) error {
	if err := f.literalLengths.assignCodes(literalLengths, getLiteralLengthSymbol); err != nil {
		return err
	}
	if err := f.distances.assignCodes(distances, getDistanceSymbol); err != nil {
		return err
	}
	f.literalLengths.buildTable(literalLengthTableBits)
	f.distances.buildTable(distanceTableBits)
	f.state = stateSymbols
	return nil
}
