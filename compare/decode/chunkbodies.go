package decode

import (
	"bytes"
	"slices"
)

// chunkBodies is one byte stream that is stored in several chunks. It spares a copy of the file.
type chunkBodies [][]byte

func (c chunkBodies) joinBytes() []byte { return slices.Concat(c...) }

// splitAt returns the first offset bytes, or all if there are fewer, and the rest.
func (c chunkBodies) splitAt(offset int) (head, tail chunkBodies) {
	for i, body := range c {
		if offset < len(body) {
			return append(c[:i:i], body[:offset]), append(chunkBodies{body[offset:]}, c[i+1:]...)
		}
		offset -= len(body)
	}
	return c, nil
}

// measureCommonPrefix returns a lower bound on the number of leading bytes that c shares with other. For
// streams that are chunked alike, it is short by less than one step.
func (c chunkBodies) measureCommonPrefix(other chunkBodies) int {
	const step = 512
	size := 0
	for i := range min(len(c), len(other)) {
		otherBody := other[i]
		for part := range slices.Chunk(c[i], step) {
			if !bytes.HasPrefix(otherBody, part) {
				return size
			}
			size += len(part)
			otherBody = otherBody[len(part):]
		}
		if len(otherBody) > 0 {
			break
		}
	}
	return size
}
