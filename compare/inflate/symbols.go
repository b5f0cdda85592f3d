package inflate

// decodeSymbols decodes a compressed block until it ends, the input reaches the bit position limit, or
// the window needs a flush. It is the hot loop, so it keeps both positions in local variables.
func (f *Inflater) decodeSymbols(limit int) (err error) {
	position := f.input.position
	end := f.window.end
	for position < limit && end < flushThreshold {
		bits := f.input.peekBits(position)
		next := f.literalLengths.lookUpSymbol(bits, literalLengthTableBits)
		if next == 0 {
			next = f.literalLengths.searchSymbol(bits, literalLengthTableBits+1)
		}
		position += next.bitCount()
		if next.is(kindLiteral) {
			f.window.setByte(end, byte(next.base()))
			end++
			// Literals come in groups, usually the channels of a pixel, and bits holds three more codes.
			for range 3 {
				bits >>= next.bitCount()
				next = f.literalLengths.lookUpSymbol(bits, literalLengthTableBits)
				if !next.is(kindLiteral) {
					break
				}
				position += next.bitCount()
				f.window.setByte(end, byte(next.base()))
				end++
			}
			continue
		}
		if !next.is(kindRange) {
			err = f.endCompressedBlock(next)
			break
		}
		length := next.decodeValue(bits)
		bits >>= next.bitCount()
		next = f.distances.lookUpSymbol(bits, distanceTableBits)
		if next == 0 {
			next = f.distances.searchSymbol(bits, distanceTableBits+1)
		}
		position += next.bitCount()
		distance := next.decodeValue(bits)
		if !next.is(kindRange) || distance > end {
			err = errDistance
			break
		}
		switch {
		case distance >= vectorSize:
			f.window.copyVectors(end, distance, length)
		case distance == 1 && f.window.getByte(end-1) == 0:
			f.window.writeZeros(end)
		default:
			f.window.repeatPattern(end, distance, length)
		}
		end += length
	}
	f.input.position = position
	f.window.end = end
	return err
}

// endCompressedBlock handles a symbol that is neither a literal nor a length.
func (f *Inflater) endCompressedBlock(last symbol) error {
	if !last.is(kindEndOfBlock) {
		return errSymbol
	}
	f.endBlock()
	return nil
}
