package compare

import (
	"encoding/binary"
	"fmt"
	"image"
	"slices"

	"github.com/cespare/xxhash/v2"

	"redline/compare/raster"
)

// Signature identifies a change, independently of its position and its page. Partial approvals and
// rejections are stored under signatures, so every encoding in this file is frozen.
type Signature string

// computeSignature starts from the XXH64 of encodeMeasurement. For each row of area in each of
// images, it then hashes the previous hash and the row's XXH64, both as little-endian bytes.
func computeSignature(kind Kind, measurement Measurement, area image.Rectangle, images ...*raster.Image) Signature {
	hash := xxhash.Sum64String(encodeMeasurement(kind, measurement))
	row := make([]raster.Pixel, area.Dx())
	var buffer [16]byte
	for _, img := range images {
		var rowHash uint64
		for y := area.Min.Y; y < area.Max.Y; y++ {
			if y == area.Min.Y || !img.IsRepeatedRow(y) {
				img.ReadRow(row, area.Min.X, y)
				rowHash = xxhash.Sum64(raster.ViewAsBytes(row))
			}
			binary.LittleEndian.PutUint64(buffer[:], hash)
			binary.LittleEndian.PutUint64(buffer[8:], rowHash)
			hash = xxhash.Sum64(buffer[:])
		}
	}
	return Signature(fmt.Sprintf("%016x", hash))
}

// joinSignatures returns the XXH64 of two signatures' text, for an element whose box differs between the images.
func joinSignatures(before, after Signature) Signature {
	return Signature(fmt.Sprintf("%016x", xxhash.Sum64String(string(before+after))))
}

// encodeMeasurement returns the hash input for a measurement. It resembles English, but it is a
// storage format that is never displayed, and shares no text with Region.Describe:
//
//	size          W×H px (appeared|disappeared|changed)
//	offset        Displaced [N px (down|up)][ and ][N px (right|left)]
//	block         N px (inserted|removed)[ at the side]
//	substitution  CSS became CSS
//	gradient      Gradient CSS to CSS became CSS to CSS
//	tint          [{BLACK WHITE} {BLACK WHITE} {BLACK WHITE}]
//	corner        Radius N became N
//	shadow        Shadow PEAK EXTENT
//	border        Border N CSS became N CSS
//	spacing       Spacing DX DY
//	text          Text PROPERTY WIDTH WEIGHT CSS
//	layout        Layout
//	edge          Edge
func encodeMeasurement(kind Kind, m Measurement) string {
	switch m.Type {
	case MeasurementSize:
		token := map[Kind]string{KindAdded: "appeared", KindRemoved: "disappeared", KindChanged: "changed"}[kind]
		return fmt.Sprintf("%d×%d px %s", m.Size.Width, m.Size.Height, token)
	case MeasurementOffset:
		vertical := encodeDistance(m.Offset.DY, "down", "up")
		horizontal := encodeDistance(m.Offset.DX, "right", "left")
		if vertical != "" && horizontal != "" {
			vertical += " and "
		}
		return "Displaced " + vertical + horizontal
	case MeasurementBlock:
		token := map[Kind]string{KindAdded: "inserted", KindRemoved: "removed"}[kind]
		if m.Block.Sideways {
			token += " at the side"
		}
		return fmt.Sprintf("%d px %s", m.Block.Thickness(), token)
	case MeasurementSubstitution:
		return encodeColors("%s became %s", m.Substitution.Before, m.Substitution.After)
	case MeasurementGradient:
		g := m.Gradient
		return encodeColors("Gradient %s to %s became %s to %s", g.Start.Before, g.End.Before, g.Start.After, g.End.After)
	case MeasurementTint:
		red, green, blue := m.Tint.Ramps[0], m.Tint.Ramps[1], m.Tint.Ramps[2]
		return fmt.Sprintf("[{%d %d} {%d %d} {%d %d}]", red.Black, red.White, green.Black, green.White, blue.Black, blue.White)
	case MeasurementCorner:
		return fmt.Sprintf("Radius %d became %d", m.Corner.Before, m.Corner.After)
	case MeasurementShadow:
		return fmt.Sprintf("Shadow %d %d", m.Shadow.Peak, m.Shadow.Extent)
	case MeasurementBorder:
		before, after := m.Border.Before, m.Border.After
		return fmt.Sprintf("Border %d %s became %d %s", before.Width, before.Color.FormatCSS(), after.Width, after.Color.FormatCSS())
	case MeasurementSpacing:
		return fmt.Sprintf("Spacing %d %d", m.Offset.DX, m.Offset.DY)
	case MeasurementText:
		return fmt.Sprintf("Text %s %d %d %s", m.Text.Property, m.Text.WidthPercent, m.Text.WeightPercent, m.Text.Color.After.FormatCSS())
	case MeasurementLayout:
		return "Layout"
	case MeasurementEdge:
		return "Edge"
	}
	return ""
}

func encodeDistance(distance int, positiveToken, negativeToken string) string {
	switch {
	case distance > 0:
		return fmt.Sprintf("%d px %s", distance, positiveToken)
	case distance < 0:
		return fmt.Sprintf("%d px %s", -distance, negativeToken)
	}
	return ""
}

func encodeColors(format string, colors ...Color) string {
	arguments := make([]any, len(colors))
	for i, color := range colors {
		arguments[i] = color.FormatCSS()
	}
	return fmt.Sprintf(format, arguments...)
}

// trimRepeatedRows removes the top and bottom rows of area that equal the adjacent row outside it,
// because the seam's position among such rows varies between pages.
func trimRepeatedRows(img *raster.Image, area image.Rectangle) image.Rectangle {
	row := make([]raster.Pixel, area.Dx())
	neighborRow := make([]raster.Pixel, area.Dx())
	areRowsEqual := func(y, neighborY int) bool {
		img.ReadRow(row, area.Min.X, y)
		img.ReadRow(neighborRow, area.Min.X, neighborY)
		return slices.Equal(row, neighborRow)
	}
	for area.Dy() > 1 && areRowsEqual(area.Min.Y, area.Min.Y-1) {
		area.Min.Y++
	}
	for area.Dy() > 1 && areRowsEqual(area.Max.Y-1, area.Max.Y) {
		area.Max.Y--
	}
	return area
}
