package decode

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"testing"

	"redline/compare/raster"
	"redline/internal/testpage"
)

const headerEnd = len(pngSignature) + 25

func insertChunk(file []byte, name string, body []byte) []byte {
	return slices.Concat(file[:headerEnd], encodeChunk(name, body), file[headerEnd:])
}

func encodeExif(value uint16) []byte {
	start := []byte("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01")
	return append(binary.BigEndian.AppendUint16(start, value), make([]byte, 6)...)
}

func TestExifOrientationIsAppliedAndPreservesTheHash(t *testing.T) {
	stored := image.NewGray(image.Rect(0, 0, 3, 2))
	copy(stored.Pix, "abcdef")
	plain := encodeImage(t, stored, png.Encode)
	expectedHash, _ := HashPixels(plain)
	for value, expected := range []string{"abc def ", "abc def ", "cba fed ", "fed cba ", "def abc ", "ad be cf ", "da eb fc ", "fc eb da ", "cf be ad ", "abc def "} {
		file := insertChunk(plain, "eXIf", encodeExif(uint16(value)))
		m := mustDecode(t, file)
		var got []byte
		for y := range m.Height {
			for x := range m.Width {
				got = append(got, byte(m.Pixel(x, y)))
			}
			got = append(got, ' ')
		}
		size, _ := VerifySize(file)
		hash, _ := HashPixels(file)
		if string(got) != expected || size != m.Size() || hash != expectedHash {
			t.Errorf("orientation %d: got %q of size %v with hash %s, expected %q", value, got, size, hash, expected)
		}
	}
}

func TestAJPEGIsOriented(t *testing.T) {
	plain := encodeImage(t, image.NewGray(image.Rect(0, 0, 16, 8)), func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) })
	exif := append([]byte("Exif\x00\x00"), encodeExif(6)...)
	file := slices.Concat(plain[:2], []byte{0xFF, 0xE1, 0, byte(len(exif) + 2)}, exif, plain[2:])
	if size, err := VerifySize(file); err != nil || size != image.Pt(8, 16) || mustDecode(t, file).Size() != size {
		t.Fatalf("got %v, %v", size, err)
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add(encodeExif(6))
	f.Fuzz(func(t *testing.T, exif []byte) {
		if got := parseOrientation(exif); !slices.Contains(exifOrientations[:], got) {
			t.Fatalf("got %+v", got)
		}
	})
}

// encodeDisplayP3Profile returns an ICC 4 matrix profile. Its primaries are adapted to D50.
func encodeDisplayP3Profile() []byte {
	appendFixed := func(prefix string, values ...float64) []byte {
		data := []byte(prefix)
		for _, v := range values {
			data = binary.BigEndian.AppendUint32(data, uint32(int32(v*65536+0.5)))
		}
		return data
	}
	const xyz = "XYZ \x00\x00\x00\x00"
	curve := appendFixed("para\x00\x00\x00\x00\x00\x03\x00\x00", 2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045)
	names := []string{"wtpt", "rXYZ", "gXYZ", "bXYZ", "rTRC", "gTRC", "bTRC"}
	tags := [][]byte{
		appendFixed(xyz, 0.9642, 1, 0.8249), appendFixed(xyz, 0.51512, 0.24120, -0.00105),
		appendFixed(xyz, 0.29198, 0.69225, 0.04189), appendFixed(xyz, 0.15710, 0.06657, 0.78407), curve, curve, curve,
	}
	profile := make([]byte, 128)
	copy(profile[8:], "\x04\x00\x00\x00mntrRGB XYZ ")
	copy(profile[36:], "acsp")
	copy(profile[68:], appendFixed("", 0.9642, 1, 0.8249))
	profile = binary.BigEndian.AppendUint32(profile, uint32(len(tags)))
	offset := len(profile) + 12*len(tags)
	for i, tag := range tags {
		profile = binary.BigEndian.AppendUint32(append(profile, names[i]...), uint32(offset))
		profile = binary.BigEndian.AppendUint32(profile, uint32(len(tag)))
		offset += len(tag)
	}
	binary.BigEndian.PutUint32(profile, uint32(offset))
	return append(profile, slices.Concat(tags...)...)
}

func TestCodePointsAndProfileAgreeWithoutClamping(t *testing.T) {
	profile := append([]byte("P3\x00\x00"), compressZlib(encodeDisplayP3Profile())...)
	stored := image.NewNRGBA(image.Rect(0, 0, 216, 1))
	for x := range 216 {
		stored.SetNRGBA(x, 0, color.NRGBA{R: uint8(x % 6 * 51), G: uint8(x / 6 % 6 * 51), B: uint8(x / 36 * 51), A: 255})
	}
	plain := testpage.EncodePNG(stored, png.BestSpeed)
	byProfile := mustDecode(t, insertChunk(plain, "iCCP", profile))
	byCodePoints := mustDecode(t, insertChunk(plain, "cICP", []byte{12, 13, 0, 1}))
	if !byProfile.Equal(byCodePoints) {
		t.Error("iCCP and cICP give different sRGB pixels")
	}
	for name, m := range map[string]*raster.Image{"iCCP": byProfile, "cICP": byCodePoints} {
		if m.Gamut() != raster.DisplayP3 || !m.ConvertToGamut(raster.DisplayP3).Equal(raster.FromImage(stored)) {
			t.Errorf("%s: the Display P3 colours were altered", name)
		}
	}
	expectedHash, _ := HashPixels(plain)
	if hash, _ := HashPixels(insertChunk(plain, "iCCP", profile)); hash != expectedHash {
		t.Error("the profile changed the p1 hash")
	}
}

func TestCgBIIsRead(t *testing.T) {
	compressed := compressZlib([]byte{0, 30, 20, 10, 255, 0, 0, 128, 128})
	standard := assemblePNG(2, 1, colorRGBA, compressed[2:len(compressed)-4])
	addCgBI := func(file []byte) []byte {
		return slices.Concat([]byte(pngSignature), encodeChunk("CgBI", []byte{0x50, 0, 0x20, 2}), file[len(pngSignature):])
	}
	m := mustDecode(t, addCgBI(standard))
	if m.Pixel(0, 0) != raster.RGBA(10, 20, 30, 255) || m.Pixel(1, 0) != raster.RGBA(255, 0, 0, 128) {
		t.Errorf("got %v and %v", m.Pixel(0, 0), m.Pixel(1, 0))
	}
	if _, err := VerifySize(addCgBI(readFixture(t, "interlaced.png"))); !errors.Is(err, ErrUnsupportedCgBI) {
		t.Errorf("interlaced: got %v", err)
	}
}
