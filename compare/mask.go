package compare

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"
	"unicode"

	"redline/compare/decode"
	"redline/compare/detect"
)

// Length is a distance in pixels, or a percentage of an image's side.
type Length struct {
	Value   float64
	Percent bool
}

// ParseLength reads "12", "12px" or "30%".
func ParseLength(text string) (Length, error) {
	number, percent := strings.CutSuffix(strings.TrimSuffix(strings.TrimSpace(text), "px"), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	switch {
	case err != nil || math.IsNaN(value):
		return Length{}, fmt.Errorf("%q is not a number of pixels or a percentage", text)
	case value < 0:
		return Length{}, fmt.Errorf("%q cannot be negative", text)
	case percent && value > 100 || value > decode.MaxSide:
		return Length{}, fmt.Errorf("%q exceeds the maximum length, 100%% or %d px", text, decode.MaxSide)
	}
	return Length{Value: math.Abs(value), Percent: percent}, nil
}

func (l Length) String() string {
	text := strconv.FormatFloat(l.Value, 'f', -1, 64)
	if l.Percent {
		text += "%"
	}
	return text
}

func (l Length) toPixels(side int) float64 {
	if l.Percent {
		return l.Value * float64(side) / 100
	}
	return l.Value
}

// Mask is an ignore region. As text it is "X,Y,W,H".
type Mask struct{ X, Y, Width, Height Length }

// NewMask reads a mask's four lengths.
func NewMask(x, y, width, height string) (Mask, error) {
	var lengths [4]Length
	for i, text := range []string{x, y, width, height} {
		length, err := ParseLength(text)
		if err != nil {
			return Mask{}, err
		}
		lengths[i] = length
	}
	if lengths[2].Value == 0 || lengths[3].Value == 0 {
		return Mask{}, fmt.Errorf("an ignore region with width %s and height %s is empty", width, height)
	}
	return Mask{lengths[0], lengths[1], lengths[2], lengths[3]}, nil
}

// ParseMask reads four lengths with commas or spaces between them.
func ParseMask(text string) (Mask, error) {
	isSeparator := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	parts := strings.FieldsFunc(strings.Trim(text, "[]() "), isSeparator)
	if len(parts) != 4 {
		return Mask{}, fmt.Errorf("%q is not X,Y,W,H, such as 10,20,200,40 or 0,0,100%%,64", text)
	}
	return NewMask(parts[0], parts[1], parts[2], parts[3])
}

// MaskFromRect returns the mask of a rectangle of pixels.
func MaskFromRect(r image.Rectangle) Mask {
	newLength := func(pixels int) Length { return Length{Value: float64(pixels)} }
	return Mask{newLength(r.Min.X), newLength(r.Min.Y), newLength(r.Dx()), newLength(r.Dy())}
}

// Rect returns the pixels that the mask covers in an image of the given size.
func (m Mask) Rect(size image.Point) image.Rectangle {
	// epsilon keeps a percentage that was rounded to two decimals from covering one more pixel.
	const epsilon = 0.2
	left, top := m.X.toPixels(size.X), m.Y.toPixels(size.Y)
	right := math.Ceil(left + m.Width.toPixels(size.X) - epsilon)
	bottom := math.Ceil(top + m.Height.toPixels(size.Y) - epsilon)
	return image.Rect(int(left+epsilon), int(top+epsilon), int(right), int(bottom)).Intersect(image.Rectangle{Max: size})
}

// WithRect returns a mask that covers r in an image of the given size, in this mask's units.
func (m Mask) WithRect(r image.Rectangle, size image.Point) Mask {
	if m.Rect(size) == r {
		return m
	}
	return m.convertRect(r, size)
}

// ConvertUnits returns the mask all in percentages or all in pixels, for an image of the given size.
func (m Mask) ConvertUnits(percent bool, size image.Point) Mask {
	unit := Length{Percent: percent}
	return Mask{unit, unit, unit, unit}.convertRect(m.Rect(size), size)
}

// convertRect expresses r in the units of m, or in pixels if a percentage would round to zero.
func (m Mask) convertRect(r image.Rectangle, size image.Point) Mask {
	convertLength := func(unit Length, pixels, side int) Length {
		if unit.Percent {
			return Length{Value: math.Round(float64(pixels)*1e4/float64(side)) / 100, Percent: true}
		}
		return Length{Value: float64(pixels)}
	}
	converted := Mask{
		X:      convertLength(m.X, r.Min.X, size.X),
		Y:      convertLength(m.Y, r.Min.Y, size.Y),
		Width:  convertLength(m.Width, r.Dx(), size.X),
		Height: convertLength(m.Height, r.Dy(), size.Y),
	}
	if converted.Width.Value == 0 || converted.Height.Value == 0 {
		return MaskFromRect(r)
	}
	return converted
}

// Lengths returns X, Y, Width and Height.
func (m Mask) Lengths() [4]Length { return [4]Length{m.X, m.Y, m.Width, m.Height} }

func (m Mask) String() string { return fmt.Sprintf("%v,%v,%v,%v", m.X, m.Y, m.Width, m.Height) }

// MarshalText implements encoding.TextMarshaler.
func (m Mask) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Mask) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMask(string(text))
	return err
}

// resolveMasks returns the non-empty rectangles that masks cover in an image of the given size.
func resolveMasks(masks []Mask, size image.Point) []image.Rectangle {
	var rects []image.Rectangle
	for _, mask := range masks {
		if rect := mask.Rect(size); !rect.Empty() {
			rects = append(rects, rect)
		}
	}
	return rects
}

// countCoveredPixels returns the area of the union of areas, within an image of the given size.
func countCoveredPixels(size image.Point, areas []image.Rectangle) int {
	if len(areas) == 0 {
		return 0
	}
	marks := detect.NewMarks(size)
	for _, area := range areas {
		marks.MarkArea(area)
	}
	return marks.Count()
}
