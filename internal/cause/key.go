package cause

import (
	"cmp"
	"fmt"

	"redline/compare"
	"redline/internal/record"
)

const (
	// ColorTolerance separates two estimates of one colour from two colours, in levels.
	ColorTolerance = 3
	// A fitted radius is within 1/radiusShare of the true one, or within 1 px.
	radiusShare = 10
)

// key holds the parameters of a transform that identify its cause. Its other parameters vary with the element.
type key struct {
	aspect      compare.Aspect
	measurement compare.MeasurementType
	// signature is set if only equal changes have the same cause.
	signature compare.Signature
	// direction is the sign of a change whose amount does not matter.
	direction int
	// before and after are colours. For a tint they are what white and mid-grey become.
	before, after compare.Color
	// length is the new radius or width, or a scale in percent.
	length int
	offset compare.Offset
	// size and sketch accompany a signature.
	size   compare.Size
	sketch compare.Sketch
}

// The keys that have no parameters.
var (
	reflowKey  = key{aspect: compare.AspectPosition}
	redrawnKey = key{aspect: compare.AspectRedrawn}
	paletteKey = key{aspect: compare.AspectColor}
)

func newKey(region *compare.Region) key {
	m := &region.Measurement
	k := key{aspect: region.Aspect(), measurement: m.Type}
	switch {
	case k.aspect == compare.AspectRedrawn:
		return redrawnKey
	case k.aspect == compare.AspectSpacing && (m.Type == compare.MeasurementSpacing || m.Type == compare.MeasurementBlock):
		return key{aspect: k.aspect, measurement: compare.MeasurementSpacing, offset: region.MeasureGrowth()}
	case m.Type == compare.MeasurementOffset && !m.IsPartial:
		k.offset = m.Offset
	case m.Type == compare.MeasurementSubstitution:
		k.before, k.after = m.Substitution.Before, m.Substitution.After
	case m.Type == compare.MeasurementTint:
		k.before, k.after = m.Tint.White, m.Tint.MapGray()
	case m.Type == compare.MeasurementCorner:
		k.direction = cmp.Compare(m.Corner.After, m.Corner.Before)
		k.length = m.Corner.After
	case m.Type == compare.MeasurementShadow:
		k.direction = cmp.Compare(m.Shadow.Peak, 0)
	case m.Type == compare.MeasurementBorder:
		k.length = m.Border.After.Width
		k.after = m.Border.After.Color
	case m.Type == compare.MeasurementText:
		k.setTextParameters(m.Text)
	default:
		k.signature = region.Signature
		k.size, k.sketch = m.Size, m.Sketch
	}
	return k
}

// encode returns the text that an ID is the hash of.
func (k key) encode() string {
	if k.signature != "" {
		return string(k.signature)
	}
	return fmt.Sprintln(k.aspect, k.measurement, k.direction, k.before, k.after, k.length, k.offset)
}

func (k key) computeID() record.CauseID { return record.NewCauseID(k.encode()) }

// isApproximate reports whether the key has a parameter that was estimated.
func (k key) isApproximate() bool {
	switch k.measurement {
	case compare.MeasurementSubstitution, compare.MeasurementTint, compare.MeasurementCorner, compare.MeasurementBorder,
		compare.MeasurementSpacing, compare.MeasurementText:
		return true
	default:
		return k.sketch.Length > 0
	}
}

// hasSameTarget reports whether two keys of one kind set the same property to the same value, as one rule of a
// style sheet does on elements that differed before.
func (k key) hasSameTarget(other key) bool {
	if k.signature != "" {
		return k.sketch.IsNear(other.sketch)
	}
	lengthTolerance, colorTolerance := 0, ColorTolerance
	switch k.measurement {
	case compare.MeasurementCorner:
		lengthTolerance = max(other.length/radiusShare, 1)
	case compare.MeasurementText:
		lengthTolerance, colorTolerance = scaleTolerance, inkTolerance
	case compare.MeasurementSpacing:
		// Padding is measured on one side of an element, or on both together.
		double := func(offset compare.Offset) compare.Offset {
			return compare.Offset{DX: 2 * offset.DX, DY: 2 * offset.DY}
		}
		return k.offset == double(other.offset) || double(k.offset) == other.offset
	case compare.MeasurementTint:
		if k.before.MeasureDistance(other.before) > ColorTolerance {
			return false
		}
	default:
	}
	return k.direction == other.direction &&
		abs(k.length-other.length) <= lengthTolerance && k.after.MeasureDistance(other.after) <= colorTolerance
}

func abs(value int) int { return max(value, -value) }
