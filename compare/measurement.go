package compare

import (
	"image"

	"redline/compare/align"
	"redline/compare/raster"
	"redline/compare/recolor"
	"redline/compare/stretch"
	"redline/compare/textstyle"
)

// MeasurementType identifies the field of a Measurement that is set.
type MeasurementType string

// The measurement types.
const (
	MeasurementSize         MeasurementType = "size"
	MeasurementOffset       MeasurementType = "offset"
	MeasurementBlock        MeasurementType = "block"
	MeasurementSubstitution MeasurementType = "substitution"
	MeasurementGradient     MeasurementType = "gradient"
	MeasurementTint         MeasurementType = "tint"
	MeasurementCorner       MeasurementType = "corner"
	MeasurementShadow       MeasurementType = "shadow"
	MeasurementBorder       MeasurementType = "border"
	MeasurementSpacing      MeasurementType = "spacing"
	MeasurementText         MeasurementType = "text"
	// MeasurementDetail has the Size of a word or an icon that is new within a larger changed region.
	MeasurementDetail MeasurementType = "detail"
	// MeasurementLayout is for elements that only moved or were resized around other regions, and has no field.
	MeasurementLayout MeasurementType = "layout"
	// MeasurementEdge is for a difference in anti-aliasing alone, and has no field.
	MeasurementEdge MeasurementType = "edge"
)

// Measurement is the values that were measured in a region. It is a tagged union, and comparable.
type Measurement struct {
	Type MeasurementType `json:"type"`
	// Size is for pixels that changed, appeared or disappeared without moving other content.
	Size Size `json:"size,omitzero"`
	// Offset is for KindDisplaced. For MeasurementSpacing it is the growth of the gaps.
	Offset Offset `json:"offset,omitzero"`
	// IsPartial is set for a displacement that leaves some pixels unexplained.
	IsPartial bool `json:"partial,omitempty"`
	// Block is for rows or pixel columns that were inserted (KindAdded) or removed (KindRemoved).
	Block Block `json:"block,omitzero"`
	// Substitution, Gradient and Tint are for KindRecolored.
	Substitution ColorChange    `json:"substitution,omitzero"`
	Gradient     GradientChange `json:"gradient,omitzero"`
	Tint         Tint           `json:"tint,omitzero"`
	// The others are for KindChanged.
	Corner RadiusChange `json:"corner,omitzero"`
	Shadow ShadowChange `json:"shadow,omitzero"`
	Border BorderChange `json:"border,omitzero"`
	// IsText is set if the pixels of Size are part of a line of text.
	IsText bool `json:"is_text,omitempty"`
	// Sketch accompanies the Size of a small region.
	Sketch Sketch `json:"sketch,omitzero"`
	// Text may also accompany Size.
	Text TextChange `json:"text,omitzero"`
}

// isLoose reports whether a measurement says so little about the pixels that they are part of its signature.
func (m Measurement) isLoose() bool {
	return m.Type == MeasurementLayout || m.Text.Property == textstyle.PropertyFont
}

// ListColorChanges returns the colours that a recolour replaced, and nil for another measurement.
func (m Measurement) ListColorChanges() []ColorChange {
	switch m.Type {
	case MeasurementSubstitution:
		return []ColorChange{m.Substitution}
	case MeasurementGradient:
		return []ColorChange{m.Gradient.Start, m.Gradient.End}
	case MeasurementTint:
		gamut := m.Tint.White.Gamut
		return []ColorChange{{newColor(white, gamut), m.Tint.White}, {newColor(gray, gamut), m.Tint.MapGray()}}
	default:
		return nil
	}
}

// RadiusChange is a corner's outer radius in the baseline and in the capture, in pixels.
type RadiusChange struct {
	Before int `json:"before"`
	After  int `json:"after"`
}

// ShadowChange is the difference that a shadow makes.
type ShadowChange struct {
	// Peak is the largest difference, in levels. It is negative if the capture is darker.
	Peak int `json:"peak"`
	// Extent is the mean distance over which the difference fades, in pixels.
	Extent int `json:"extent"`
	// Appeared is set if the baseline has no shadow there, and Vanished if the capture has none.
	Appeared bool `json:"appeared,omitempty"`
	Vanished bool `json:"vanished,omitempty"`
}

// BorderChange is a border or a divider in the baseline and in the capture.
type BorderChange struct {
	Before Stroke `json:"before,omitzero"`
	After  Stroke `json:"after,omitzero"`
}

// TextChange is how the style of a text or an icon changed.
type TextChange struct {
	// Property is empty in a region that is restyled text only if Alternative is a cause elsewhere in the run.
	Property textstyle.Property `json:"property,omitempty"`
	// Alternative is another property that fits the pixels, or empty.
	Alternative textstyle.Property `json:"alternative,omitempty"`
	// WidthPercent and WeightPercent are the capture's, of the baseline's.
	WidthPercent  int `json:"width_percent"`
	WeightPercent int `json:"weight_percent"`
	// Color is zero unless the colour changed too.
	Color ColorChange `json:"color,omitzero"`
}

// Stroke is a line of one colour. It is zero where there is none.
type Stroke struct {
	Width int   `json:"width"`
	Color Color `json:"color"`
}

// Size is a width and a height in pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Offset is a position in the capture minus the position in the aligned baseline.
type Offset struct {
	DX int `json:"dx"`
	DY int `json:"dy"`
}

// Block is content that only one image has.
type Block struct {
	// Box is in the baseline for a removed block, and in the capture for an inserted one.
	Box
	// CaptureRow is the row of the capture at which the rows were inserted or removed.
	CaptureRow int `json:"capture_row"`
	// Sideways is set if the block consists of pixel columns rather than rows.
	Sideways bool `json:"sideways,omitempty"`
	// IsSpace is set if the block only repeats one row or pixel column, as padding does.
	IsSpace bool `json:"space,omitempty"`
	// IsRestyled is set if the block is rows of a restyled element, which has a region of its own.
	IsRestyled bool `json:"restyled,omitempty"`
}

// Thickness is the number of rows, or of pixel columns, in the block.
func (b Block) Thickness() int {
	if b.Sideways {
		return b.Width
	}
	return b.Height
}

// Color is an 8-bit colour with straight alpha, encoded in Gamut.
type Color struct {
	R     uint8        `json:"r"`
	G     uint8        `json:"g"`
	B     uint8        `json:"b"`
	A     uint8        `json:"a"`
	Gamut raster.Gamut `json:"gamut,omitzero"`
}

func newColor(pixel raster.Pixel, gamut raster.Gamut) Color {
	channels := pixel.NRGBA()
	return Color{channels.R, channels.G, channels.B, channels.A, gamut}
}

// FormatCSS returns the colour in CSS notation.
func (c Color) FormatCSS() string { return c.Gamut.FormatColor(c.toPixel()) }

// MeasureDistance returns the largest difference in any channel, or 255 for colours in different gamuts.
func (c Color) MeasureDistance(other Color) int {
	if c.Gamut != other.Gamut {
		return 255
	}
	return c.toPixel().Distance(other.toPixel())
}

func (c Color) toPixel() raster.Pixel { return raster.RGBA(c.R, c.G, c.B, c.A) }

// ColorChange is a colour of the baseline and the colour that replaces it in the capture.
type ColorChange struct {
	Before Color `json:"before"`
	After  Color `json:"after"`
}

// GradientChange is the change at each end of a two-colour gradient.
type GradientChange struct {
	Start ColorChange `json:"start"`
	End   ColorChange `json:"end"`
}

// Tint is a linear map of each colour channel.
type Tint struct {
	// Ramps is the map of red, green and blue, before clamping.
	Ramps recolor.Tint `json:"ramps"`
	// White and Black are the clamped colours that white and black map to.
	White Color `json:"white"`
	Black Color `json:"black"`
}

// gray is halfway between black and white.
var gray = raster.RGBA(128, 128, 128, 255)

// MapGray returns the colour that mid-grey maps to, which shows a tint that clamping hides at both ends.
func (t Tint) MapGray() Color { return newColor(t.Ramps.MapColor(gray), t.White.Gamut) }

// newRegion measures a classified change and computes its signature.
func (c *Comparison) newRegion(classified change) Region {
	box := classified.box
	region := Region{Box: BoxFromRect(box), Kind: classified.kind}
	switch classified.kind {
	case KindRecolored:
		region.Measurement = measureTransform(classified.transforms[len(classified.transforms)-1], c.gamut)
		// A transform is the same change whatever it applies to, so no pixels are hashed.
		box = image.Rectangle{}
	case KindDisplaced:
		region.Measurement = Measurement{Type: MeasurementOffset, Offset: Offset{classified.offset.X, classified.offset.Y}}
		region.Measurement.IsPartial = classified.isPartial
	case KindAdded, KindRemoved, KindChanged:
		region.Measurement = Measurement{Type: MeasurementSize, Size: Size{box.Dx(), box.Dy()}}
		region.Measurement.Text = classified.measurement.Text
		region.Measurement.IsText = classified.measurement.IsText
		if !classified.isExplained() && classified.baselineBox.Empty() {
			region.Measurement.Sketch = difference{before: c.warped, after: c.Capture}.computeSketch(box)
		}
	}
	if classified.measurement.Type != "" {
		region.Measurement = classified.measurement
		// A style is the same change on an element of any size and colour, so no pixels are hashed.
		if !classified.measurement.isLoose() {
			box = image.Rectangle{}
		}
	}
	if classified.baselineBox.Empty() {
		region.Signature = computeSignature(region.Kind, region.Measurement, box, c.warped, c.Capture)
	} else {
		region.Signature = joinSignatures(
			computeSignature(region.Kind, region.Measurement, classified.baselineBox, c.Baseline),
			computeSignature(region.Kind, region.Measurement, box, c.Capture),
		)
	}
	return region
}

// newEditRegion measures an inserted or removed block and computes its signature.
func (c *Comparison) newEditRegion(edit align.Edit) Region {
	region := Region{
		Box:         BoxFromRect(edit.Area),
		Kind:        KindAdded,
		Measurement: Measurement{Type: MeasurementBlock, Block: newBlock(edit)},
	}
	source := c.Capture
	if edit.Removed {
		region.Kind = KindRemoved
		source = c.Baseline
	}
	axis := stretch.Vertical
	if edit.IsVerticalStrip {
		axis = stretch.Horizontal
	}
	// The line before the block tells padding from a new bar of one colour.
	context := image.Rectangle{edit.Content.Min.Sub(image.Point(axis)), edit.Content.Max}.Intersect(source.Bounds())
	region.Measurement.Block.IsSpace = stretch.IsUniform(source, context, axis)
	region.Signature = computeSignature(region.Kind, region.Measurement, trimRepeatedRows(source, edit.Content), source)
	return region
}

func newBlock(edit align.Edit) Block {
	return Block{Box: BoxFromRect(edit.Content), CaptureRow: edit.CaptureRow, Sideways: edit.IsVerticalStrip}
}

// measureTransform returns the parameters of transform, whose colours are encoded in gamut.
func measureTransform(transform recolor.Transform, gamut raster.Gamut) Measurement {
	newColorChange := func(substitution recolor.Substitution) ColorChange {
		return ColorChange{newColor(substitution.From, gamut), newColor(substitution.To, gamut)}
	}
	var measurement Measurement
	switch t := transform.(type) {
	case recolor.Substitution:
		measurement.Type = MeasurementSubstitution
		measurement.Substitution = newColorChange(t)
	case recolor.Gradient:
		measurement.Type = MeasurementGradient
		measurement.Gradient = GradientChange{newColorChange(t.Start), newColorChange(t.End)}
	case recolor.Tint:
		measurement.Type = MeasurementTint
		measurement.Tint = Tint{Ramps: t, White: newColor(t.MapColor(white), gamut), Black: newColor(t.MapColor(raster.Opaque), gamut)}
	}
	return measurement
}
