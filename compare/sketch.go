package compare

import (
	"encoding/hex"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
)

const (
	// maxSketchArea is that of a short label, in pixels. In a longer one, a different glyph is too small a part.
	maxSketchArea = 160 * 24
	// sketchScale is the value of a projection that equals the length of the difference.
	sketchScale = 40
	// maxSketchDistance separates the rounding of another background from another glyph, as a part of that length.
	maxSketchDistance = 0.04
	// maxLengthRatio separates a shade of one background from another background.
	maxLengthRatio = 1.1
)

// Sketch is a random projection of a region's difference. Two sketches are as far apart as their differences
// (Johnson-Lindenstrauss), so they find the same edit on a gradient, which has no two equal signatures.
type Sketch struct {
	// Length is the Euclidean norm of the difference, in levels. It is 0 for a region without a sketch.
	Length     int        `json:"length"`
	Projection Projection `json:"projection"`
}

// Projection has a coordinate for each of 16 pseudo-random directions. It is stored as hexadecimal text.
type Projection [16]int8

// MarshalText implements encoding.TextMarshaler.
func (p Projection) MarshalText() ([]byte, error) {
	var encoded [len(p)]byte
	for i, value := range p {
		encoded[i] = byte(value)
	}
	return hex.AppendEncode(nil, encoded[:]), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Projection) UnmarshalText(text []byte) error {
	decoded, err := hex.AppendDecode(nil, text)
	if err != nil || len(decoded) != len(p) {
		return fmt.Errorf("a projection must be %d hexadecimal digits", 2*len(p))
	}
	for i, value := range decoded {
		p[i] = int8(value)
	}
	return nil
}

// computeSketch returns the sketch of the difference in box, or zero if box is too large.
func (d difference) computeSketch(box image.Rectangle) Sketch {
	if box.Dx()*box.Dy() > maxSketchArea {
		return Sketch{}
	}
	// Stored sketches depend on this generator and its seed.
	random := rand.NewPCG(1, 1)
	var sums [len(Projection{})]int
	squaredLength := 0
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			before, after := d.before.Pixel(x, y), d.after.Pixel(x, y)
			signs := random.Uint64()
			if before == after {
				continue
			}
			for _, delta := range [...]int{after.R() - before.R(), after.G() - before.G(), after.B() - before.B(), after.A() - before.A()} {
				squaredLength += delta * delta
				for i := range sums {
					sums[i] += delta * (int(signs&1)*2 - 1)
					signs >>= 1
				}
			}
		}
	}
	length := math.Sqrt(float64(max(squaredLength, 1)))
	sketch := Sketch{Length: int(length)}
	for i, sum := range sums {
		sketch.Projection[i] = int8(min(max(math.Round(sketchScale*float64(sum)/length), math.MinInt8), math.MaxInt8))
	}
	return sketch
}

// IsNear reports whether two sketches, of regions of one size, are of the same edit.
func (s Sketch) IsNear(other Sketch) bool {
	squaredDistance := 0
	for i := range s.Projection {
		distance := int(s.Projection[i]) - int(other.Projection[i])
		squaredDistance += distance * distance
	}
	const limit = maxSketchDistance * sketchScale
	return s.Length > 0 && float64(max(s.Length, other.Length)) <= maxLengthRatio*float64(min(s.Length, other.Length)) &&
		float64(squaredDistance) <= limit*limit*float64(len(s.Projection))
}
