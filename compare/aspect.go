package compare

import (
	"fmt"
	"image"
	"slices"

	"redline/compare/textstyle"
)

// Aspect is the property of a page that a change affects.
type Aspect string

// The aspects.
const (
	// AspectContent is for every change that no transform reproduces.
	AspectContent  Aspect = "content"
	AspectColor    Aspect = "color"
	AspectCorner   Aspect = "corner"
	AspectShadow   Aspect = "shadow"
	AspectBorder   Aspect = "border"
	AspectWeight   Aspect = "weight"
	AspectSize     Aspect = "size"
	AspectFont     Aspect = "font"
	AspectSpacing  Aspect = "spacing"
	AspectPosition Aspect = "position"
	// AspectRedrawn is for the same content, rasterised differently.
	AspectRedrawn Aspect = "redrawn"
)

var aspectByMeasurement = map[MeasurementType]Aspect{
	MeasurementCorner:  AspectCorner,
	MeasurementShadow:  AspectShadow,
	MeasurementBorder:  AspectBorder,
	MeasurementSpacing: AspectSpacing,
	MeasurementLayout:  AspectPosition,
	MeasurementEdge:    AspectRedrawn,
}

var aspectByTextProperty = map[textstyle.Property]Aspect{
	textstyle.PropertyWeight:   AspectWeight,
	textstyle.PropertySize:     AspectSize,
	textstyle.PropertyTracking: AspectSpacing,
	textstyle.PropertyFont:     AspectFont,
}

// Aspect returns the property that changed in the region.
func (r Region) Aspect() Aspect {
	aspect, isStyle := aspectByMeasurement[r.Measurement.Type]
	switch {
	case isStyle:
		return aspect
	case r.Measurement.Type == MeasurementText:
		return aspectByTextProperty[r.Measurement.Text.Property]
	case r.Measurement.Block.IsRestyled:
		return AspectPosition
	case r.Measurement.Block.IsSpace:
		return AspectSpacing
	case r.Kind == KindRecolored:
		return AspectColor
	case r.Kind == KindDisplaced:
		return AspectPosition
	default:
		return AspectContent
	}
}

// MeasureGrowth returns the space that a block or a change of spacing added, which is negative if it removed some.
func (r Region) MeasureGrowth() Offset {
	if r.Measurement.Type == MeasurementSpacing {
		return r.Measurement.Offset
	}
	block := r.Measurement.Block
	distance := block.Thickness()
	if r.Kind == KindRemoved {
		distance = -distance
	}
	if block.Sideways {
		return Offset{DX: distance}
	}
	return Offset{DY: distance}
}

// RedrawnSignature stands for all the redrawn text of a shot.
const RedrawnSignature Signature = "redrawn"

// Signature is equal for two moves with the same offset. Objections are stored under it, so its encoding is frozen.
func (m Move) Signature() Signature { return Signature(fmt.Sprintf("move:%d,%d", m.DX, m.DY)) }

// FindMainRegion returns the region that most needs review: the largest content change or, if there is
// none, the largest region. The result must have a region.
func (r Result) FindMainRegion() Region {
	candidates := slices.DeleteFunc(slices.Clone(r.Regions), func(region Region) bool { return region.Aspect() != AspectContent })
	if len(candidates) == 0 {
		candidates = r.Regions
	}
	return slices.MaxFunc(candidates, func(a, b Region) int { return a.Width*a.Height - b.Width*b.Height })
}

// LocateInBaseline returns the area that the move's content had in the baseline.
func (m Move) LocateInBaseline() Box { return BoxFromRect(m.Rect().Sub(image.Pt(m.DX, m.DY))) }

// LocateInBaseline returns the area of the baseline that corresponds to one of the result's regions.
func (r Result) LocateInBaseline(region Region) Box {
	if region.Kind == KindRemoved && region.Measurement.Type == MeasurementBlock {
		return region.Measurement.Block.Box
	}
	if len(r.Columns) == 0 {
		return region.Box // nothing moved
	}
	position := image.Pt(region.X+region.Width/2, region.Y+region.Height/2)
	if region.Measurement.Type == MeasurementBlock {
		position.Y = max(region.Y-1, 0) // an inserted block has no offset of its own
	}
	return BoxFromRect(region.Rect().Sub(r.Columns.OffsetAt(position)))
}
