package compare

import (
	"fmt"
	"strings"

	"redline/compare/raster"
	"redline/compare/textstyle"
)

// Describe returns the region's change as display text, such as "84 px inserted". A region without
// a measurement returns its stored Sentence. Nothing may parse or hash the text.
func (r Region) Describe() string {
	switch m := r.Measurement; m.Type {
	case MeasurementSize:
		if m.IsText && r.Kind == KindChanged {
			return "Text changed"
		}
		return fmt.Sprintf("%d×%d px %s", m.Size.Width, m.Size.Height, sizeVerbs[r.Kind])
	case MeasurementOffset:
		return "Displaced " + describeOffset(m.Offset)
	case MeasurementBlock:
		text := fmt.Sprintf("%d px %s", m.Block.Thickness(), blockVerbs[r.Kind])
		if m.Block.Sideways {
			text += " at the side"
		}
		return text
	case MeasurementSubstitution:
		return m.Substitution.Before.FormatCSS() + " became " + m.Substitution.After.FormatCSS()
	case MeasurementGradient:
		start, end := m.Gradient.Start, m.Gradient.End
		return fmt.Sprintf("Gradient %s to %s became %s to %s",
			start.Before.FormatCSS(), end.Before.FormatCSS(), start.After.FormatCSS(), end.After.FormatCSS())
	case MeasurementTint:
		return describeTint(m.Tint)
	case MeasurementCorner:
		return fmt.Sprintf("Corner radius %d px became %d px", m.Corner.Before, m.Corner.After)
	case MeasurementShadow:
		return describeShadow(m.Shadow)
	case MeasurementBorder:
		return describeBorder(m.Border)
	case MeasurementSpacing:
		return describeSpacing(m.Offset)
	case MeasurementText:
		return describeText(m.Text)
	case MeasurementDetail:
		return fmt.Sprintf("%d×%d px differ, inside an area that was rearranged", m.Size.Width, m.Size.Height)
	case MeasurementLayout:
		return "Elements moved or were resized"
	case MeasurementEdge:
		return "Edges are drawn slightly differently"
	}
	return r.Sentence
}

var (
	sizeVerbs  = map[Kind]string{KindAdded: "appeared", KindRemoved: "disappeared", KindChanged: "changed"}
	blockVerbs = map[Kind]string{KindAdded: "inserted", KindRemoved: "removed"}
)

func describeTint(tint Tint) string {
	if tint.White.toPixel() == white && tint.Black.toPixel() == raster.Opaque {
		return "Tinted so that mid-grey is " + tint.MapGray().FormatCSS()
	}
	return fmt.Sprintf("Tinted so that white is %s and black is %s", tint.White.FormatCSS(), tint.Black.FormatCSS())
}

func describeText(change TextChange) string {
	selectWord := func(percent int, more, less string) string {
		if percent > 100 {
			return more
		}
		return less
	}
	var text string
	switch width := change.WidthPercent; change.Property {
	case textstyle.PropertyWeight:
		text = "Text became " + selectWord(change.WeightPercent, "bolder", "lighter")
	case textstyle.PropertySize:
		text = fmt.Sprintf("Text or icon %s %d%%", selectWord(width, "grew", "shrank"), max(width-100, 100-width))
	case textstyle.PropertyTracking:
		text = "Letter spacing became " + selectWord(width, "wider", "tighter")
	case textstyle.PropertyFont:
		text = "The typeface changed"
	}
	if change.Color != (ColorChange{}) {
		text += ", and " + change.Color.Before.FormatCSS() + " became " + change.Color.After.FormatCSS()
	}
	return text
}

func describeShadow(change ShadowChange) string {
	switch {
	case change.Appeared && !change.Vanished:
		return "A shadow appeared"
	case change.Vanished && !change.Appeared:
		return "A shadow disappeared"
	case change.Peak < 0:
		return "A shadow became darker"
	default:
		return "A shadow became lighter"
	}
}

func describeBorder(change BorderChange) string {
	before, after := change.Before, change.After
	switch {
	case before.Width == 0:
		return fmt.Sprintf("A %d px %s border appeared", after.Width, after.Color.FormatCSS())
	case after.Width == 0:
		return fmt.Sprintf("A %d px %s border disappeared", before.Width, before.Color.FormatCSS())
	case before.Color == after.Color:
		return fmt.Sprintf("Border %d px became %d px", before.Width, after.Width)
	default:
		return fmt.Sprintf("Border %d px %s became %d px %s", before.Width, before.Color.FormatCSS(), after.Width, after.Color.FormatCSS())
	}
}

// describeSpacing describes a growth along one axis.
func describeSpacing(growth Offset) string {
	axis, verb := "Horizontal", "grew"
	if growth.DY != 0 {
		axis = "Vertical"
	}
	distance := growth.DX + growth.DY
	if distance < 0 {
		verb = "shrank"
	}
	return fmt.Sprintf("%s spacing %s by %d px", axis, verb, max(distance, -distance))
}

// Describe returns the move as display text, such as "Moved 4 px down".
func (m Move) Describe() string { return "Moved " + describeOffset(Offset{m.DX, m.DY}) }

// describeOffset returns text such as "4 px down and 2 px left".
func describeOffset(offset Offset) string {
	var parts []string
	appendAxis := func(distance int, positive, negative string) {
		if distance > 0 {
			parts = append(parts, fmt.Sprintf("%d px %s", distance, positive))
		} else if distance < 0 {
			parts = append(parts, fmt.Sprintf("%d px %s", -distance, negative))
		}
	}
	appendAxis(offset.DY, "down", "up")
	appendAxis(offset.DX, "right", "left")
	return strings.Join(parts, " and ")
}
