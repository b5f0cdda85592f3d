package decode

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestPairAgreesWithDecode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(100, 400).Draw(t, "width")
		depth := rapid.IntRange(3, 4).Draw(t, "depth")
		seed := rapid.Uint64().Draw(t, "seed")
		prefixHeight := rapid.SampledFrom([]int{0, 60, 200}).Draw(t, "prefixHeight")
		prefix := generateFilteredRows(seed, width*depth, prefixHeight, 8)
		var files [2][]byte
		for i := range files {
			suffixHeight := rapid.IntRange(0, 40).Draw(t, "suffixHeight")
			compressed := compressZlib(slices.Concat(prefix, generateFilteredRows(seed+uint64(i), width*depth, suffixHeight, 50)))
			heightError := rapid.SampledFrom([]int{0, 0, 0, 0, 0, 1, -1, -prefixHeight / 2}).Draw(t, "heightError")
			files[i] = assemblePNG(width, max(prefixHeight+suffixHeight+heightError, 0), byte(4*depth-10), compressed)
		}
		images, errs := Pair(files)
		for i, file := range files {
			expected, expectedErr := Decode(file)
			if (errs[i] == nil) != (expectedErr == nil) || expectedErr == nil && !images[i].Equal(expected) {
				t.Fatalf("file %d differs: Pair returns %v, Decode returns %v", i, errs[i], expectedErr)
			}
		}
	})
}

func TestPairSharesThePrefixAndVerifiesBothChecksums(t *testing.T) {
	const width, prefixHeight = 300, 400
	prefix := generateFilteredRows(1, 3*width, prefixHeight, 8)
	var streams, files [2][]byte
	for i := range files {
		streams[i] = compressZlib(slices.Concat(prefix, generateFilteredRows(uint64(i), 3*width, 1, 8)))
		files[i] = assemblePNG(width, prefixHeight+1, colorRGB, streams[i])
	}
	images, errs := Pair(files)
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	if images[0].Row(0)[0] != images[1].Row(0)[0] || images[0].Equal(images[1]) {
		t.Error("expected different images that share their first span")
	}
	streams[1][len(streams[1])-1]++
	files[1] = assemblePNG(width, prefixHeight+1, colorRGB, streams[1])
	if _, errs = Pair(files); errs[0] != nil || !errors.Is(errs[1], ErrDamaged) {
		t.Errorf("got %v, expected ErrDamaged for the second file only", errs)
	}
}
