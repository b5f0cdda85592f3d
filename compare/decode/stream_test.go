package decode

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"redline/compare/raster"
)

func encodeChunk(name string, body []byte) []byte {
	out := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), name...)
	out = append(out, body...)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[4:]))
}

func encodeHeader(width, height int, colorType byte) []byte {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	return append([]byte(pngSignature), encodeChunk("IHDR", append(size, 8, colorType, 0, 0, 0))...)
}

func compressZlib(data []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func assemblePNG(width, height int, colorType byte, compressed []byte) []byte {
	half := len(compressed) / 2
	return slices.Concat(encodeHeader(width, height, colorType),
		encodeChunk("IDAT", compressed[:half]), encodeChunk("IDAT", compressed[half:]), encodeChunk("IEND", nil))
}

// generateFilteredRows makes rows with every filter, whose residuals are non-zero one time in sparseness.
func generateFilteredRows(seed uint64, length, height, sparseness int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	var rows []byte
	for range height {
		rows = append(rows, byte(random.IntN(5)))
		for range length {
			value := byte(0)
			if random.IntN(sparseness) == 0 {
				value = byte(random.Uint32())
			}
			rows = append(rows, value)
		}
	}
	return rows
}

// compareWithImagePNG returns an error if the stored pixels of file differ from those that image/png decodes.
func compareWithImagePNG(file []byte) error {
	expected, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return err
	}
	parsed, err := parseFile(file)
	if err != nil {
		return err
	}
	actual, err := parsed.decodeStoredPixels()
	if err != nil {
		return err
	}
	if !actual.Equal(raster.FromImage(expected)) {
		return errors.New("the pixels differ from image/png's")
	}
	return nil
}

func TestStreamingGivesTheSamePixelsAsImagePNG(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 400).Draw(t, "width"), rapid.IntRange(1, 90).Draw(t, "height")
		depth := rapid.IntRange(3, 4).Draw(t, "depth")
		sparseness := rapid.SampledFrom([]int{1, 8, 200, 5000}).Draw(t, "sparseness")
		rows := generateFilteredRows(rapid.Uint64().Draw(t, "seed"), width*depth, height, sparseness)
		if err := compareWithImagePNG(assemblePNG(width, height, byte(4*depth-10), compressZlib(rows))); err != nil {
			t.Fatal(err)
		}
	})
}

func TestStreamingKeepsTheChecksums(t *testing.T) {
	compressed := compressZlib(generateFilteredRows(1, 3*50, 10, 8))
	badChunk := assemblePNG(50, 10, colorRGB, compressed)
	badChunk[len(badChunk)-14]++
	compressed[len(compressed)-1]++
	for name, file := range map[string][]byte{"CRC": badChunk, "Adler-32": assemblePNG(50, 10, colorRGB, compressed)} {
		if _, err := Decode(file); !errors.Is(err, ErrDamaged) {
			t.Errorf("wrong %s: got %v", name, err)
		}
	}
}

// FuzzRows computes valid checksums, which would otherwise reject nearly every mutation of a file.
func FuzzRows(f *testing.F) {
	f.Add(uint8(40), true, generateFilteredRows(1, 4*41, 6, 8))
	f.Add(uint8(70), false, generateFilteredRows(2, 3*71, 6, 100))
	f.Fuzz(func(t *testing.T, extra uint8, alpha bool, rows []byte) {
		width, depth := 1+int(extra), 3
		if alpha {
			depth = 4
		}
		checkAgreementWithImagePNG(t, assemblePNG(width, max(1, len(rows)/(1+width*depth)), byte(4*depth-10), compressZlib(rows)))
	})
}

// FuzzStream mutates the zlib stream, inside chunks whose CRCs are valid.
func FuzzStream(f *testing.F) {
	const width, height = 40, 6
	f.Add(compressZlib(generateFilteredRows(1, 3*width, height, 8)))
	f.Add(compressZlib(generateFilteredRows(2, 3*width, height, 300)))
	f.Fuzz(func(t *testing.T, compressed []byte) {
		// Decode ignores bytes after the stream, which image/png does only within its buffer.
		input := bytes.NewBuffer(compressed)
		if reader, err := zlib.NewReader(input); err == nil {
			_, _ = io.Copy(io.Discard, reader)
		}
		checkAgreementWithImagePNG(t, assemblePNG(width, height, colorRGB, compressed[:len(compressed)-input.Len()]))
	})
}

// checkAgreementWithImagePNG fails unless Decode and image/png both reject file, or give the same pixels.
func checkAgreementWithImagePNG(t *testing.T, file []byte) {
	t.Helper()
	_, libraryErr := png.Decode(bytes.NewReader(file))
	if _, decodeErr := Decode(file); (decodeErr == nil) != (libraryErr == nil) {
		t.Fatalf("Decode returns %v, image/png returns %v", decodeErr, libraryErr)
	}
	if err := compareWithImagePNG(file); libraryErr == nil && err != nil {
		t.Fatal(err)
	}
}

func FuzzFile(f *testing.F) {
	f.Add(assemblePNG(9, 4, colorRGB, compressZlib(generateFilteredRows(3, 27, 4, 2))))
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, err := Decode(file); err == nil && isPNG(file) && string(file[12:16]) != "CgBI" {
			if err := compareWithImagePNG(file); err != nil {
				t.Fatal(err)
			}
		}
	})
}
