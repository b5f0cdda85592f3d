package inflate

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// generateData returns runs of zeros, matches at every distance, and literals so skewed that some get long codes.
func generateData(seed uint64, size int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	data := []byte{0}
	for len(data) < size {
		switch random.IntN(3) {
		case 0:
			data = append(data, make([]byte, random.IntN(700))...)
		case 1:
			distance := 1 + random.IntN(min(len(data), 1<<random.IntN(16)))
			for range random.IntN(300) {
				data = append(data, data[len(data)-distance])
			}
		default:
			for range random.IntN(200) {
				data = append(data, byte(4*random.ExpFloat64()))
			}
		}
	}
	return data[:size]
}

// compressParts ends a block after each part.
func compressParts(level int, parts ...[]byte) []byte {
	var compressed bytes.Buffer
	writer, _ := flate.NewWriter(&compressed, level)
	for _, part := range parts {
		_, _ = writer.Write(part)
		_ = writer.Flush()
	}
	_ = writer.Close()
	return compressed.Bytes()
}

func finishStream(inflater *Inflater, compressed []byte, chunkSize int) (trailer []byte, err error) {
	for chunk := range slices.Chunk(compressed, chunkSize) {
		if err := inflater.AddInput(chunk); err != nil {
			return nil, err
		}
	}
	return inflater.Finish()
}

// compareWithFlate returns an error unless an Inflater and compress/flate both reject compressed, or
// give the same output and trailer.
func compareWithFlate(compressed []byte, chunkSize int) error {
	reader := bytes.NewBuffer(compressed)
	expected, expectedErr := io.ReadAll(flate.NewReader(reader))
	var actual bytes.Buffer
	trailer, err := finishStream(New(&actual), compressed, chunkSize)
	switch {
	case (err == nil) != (expectedErr == nil):
		return fmt.Errorf("got the error %v, and compress/flate returns %v", err, expectedErr) //nolint:errorlint // either may be nil
	case err != nil:
		return nil //nolint:nilerr // both reject the stream
	case !bytes.Equal(actual.Bytes(), expected):
		return errors.New("the output differs from that of compress/flate")
	case !bytes.HasPrefix(reader.Bytes(), trailer) || len(trailer) < min(reader.Len(), lookaheadSize):
		return fmt.Errorf("got a trailer of %d bytes, and compress/flate leaves %d", len(trailer), reader.Len())
	}
	return nil
}

func drawStream(t *rapid.T) []byte {
	data := generateData(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 4*windowSize).Draw(t, "size"))
	level := rapid.SampledFrom([]int{flate.HuffmanOnly, flate.NoCompression, flate.BestSpeed, flate.DefaultCompression}).Draw(t, "level")
	split := rapid.IntRange(0, len(data)).Draw(t, "split")
	return compressParts(level, data[:split], data[split:])
}

func TestValidStreamsAgreeWithFlate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trailer := make([]byte, rapid.SampledFrom([]int{0, 4, 3 * inputBufferSize}).Draw(t, "trailerSize"))
		compressed := append(drawStream(t), trailer...)
		if err := compareWithFlate(compressed, rapid.SampledFrom([]int{7, 4096, 1 << 20}).Draw(t, "chunkSize")); err != nil {
			t.Fatal(err)
		}
	})
}

func TestEveryFlippedBitAndTruncationAgreesWithFlate(t *testing.T) {
	for name, compressed := range map[string][]byte{
		"stored":  compressParts(flate.NoCompression, generateData(1, 20)),
		"fixed":   compressParts(flate.BestCompression, []byte("abcabcabcabcabcd")),
		"dynamic": compressParts(flate.DefaultCompression, generateData(2, 1500)),
	} {
		for index := range compressed {
			if _, err := finishStream(New(io.Discard), compressed[:index], 16); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%s, first %d bytes: got %v, expected io.ErrUnexpectedEOF", name, index, err)
			}
			for bit := range 8 {
				corrupt := slices.Clone(compressed)
				corrupt[index] ^= 1 << bit
				if err := compareWithFlate(corrupt, 16); err != nil {
					t.Errorf("%s, bit %d of byte %d: %v", name, bit, index, err)
				}
			}
		}
	}
}

func TestACloneContinuesIndependently(t *testing.T) {
	prefix := generateData(3, 3*windowSize)
	suffixes := [...][]byte{generateData(4, windowSize), generateData(5, 100)}
	sharedSize := len(compressParts(flate.BestSpeed, prefix)) / 2
	var outputs [len(suffixes)]bytes.Buffer
	original := New(&outputs[0])
	if err := original.AddInput(compressParts(flate.BestSpeed, prefix)[:sharedSize]); err != nil {
		t.Fatal(err)
	}
	outputs[1].Write(outputs[0].Bytes())
	for i, inflater := range []*Inflater{original, original.Clone(&outputs[1])} {
		_, err := finishStream(inflater, compressParts(flate.BestSpeed, prefix, suffixes[i])[sharedSize:], 4096)
		if err != nil || !bytes.Equal(outputs[i].Bytes(), slices.Concat(prefix, suffixes[i])) {
			t.Errorf("stream %d: got %d wrong bytes and the error %v", i, outputs[i].Len(), err)
		}
	}
}

func FuzzInflate(f *testing.F) {
	f.Add(compressParts(flate.NoCompression, generateData(1, 40)), uint8(0))
	f.Add(compressParts(flate.BestCompression, []byte("abcabcabcabcabcd")), uint8(3))
	f.Add(compressParts(flate.DefaultCompression, generateData(2, 2000)), uint8(40))
	f.Add(compressParts(flate.DefaultCompression, make([]byte, 2*windowSize), generateData(3, 9000)), uint8(255))
	f.Fuzz(func(t *testing.T, compressed []byte, chunkSize uint8) {
		if err := compareWithFlate(compressed, 1+int(chunkSize)); err != nil {
			t.Fatal(err)
		}
	})
}
