package detect

import (
	"encoding/binary"
	"image"
	"iter"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"redline/compare/unionfind"
)

// SamplePoints yields about count marked pixels of an area, evenly spaced in reading order.
func (m *Marks) SamplePoints(area image.Rectangle, count int) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		// An odd step avoids aliasing with the columns of a box.
		step := m.CountIn(area)/count | 1
		skipCount := step / 2
		for start, bitset := range m.Spans(area) {
			for skipCount < bits.OnesCount32(bitset) {
				for range skipCount {
					bitset &= bitset - 1
				}
				if !yield(image.Pt(start.X+bits.TrailingZeros32(bitset), start.Y)) {
					return
				}
				bitset &= bitset - 1
				skipCount = step - 1
			}
			skipCount -= bits.OnesCount32(bitset)
		}
	}
}

// Run is the marked pixels of row Y from Start up to End.
type Run struct{ Y, Start, End int32 }

// GetBounds returns the run as a box.
func (r Run) GetBounds() image.Rectangle {
	return image.Rectangle{image.Pt(int(r.Start), int(r.Y)), image.Pt(int(r.End), int(r.Y)+1)}
}

// Labeling is the 8-connected components of some marks, in order of their first pixels.
type Labeling struct {
	// Boxes has the bounding box of each component.
	Boxes []image.Rectangle
	// Runs is in reading order, and Labels has the index in Boxes of each.
	Runs   []Run
	Labels []int32
}

// FindComponents returns the bounding box of each 8-connected component of the marks in an area.
func (m *Marks) FindComponents(area image.Rectangle) []image.Rectangle {
	return m.LabelComponents(area).Boxes
}

// LabelComponents labels the marks in an area, by union-find over horizontal runs.
func (m *Marks) LabelComponents(area image.Rectangle) Labeling {
	runs := m.listRuns(area)
	sets := unionfind.NewSets(len(runs))
	firstAbove := 0
	for i, run := range runs {
		for runs[firstAbove].Y < run.Y-1 || runs[firstAbove].Y == run.Y-1 && runs[firstAbove].End < run.Start {
			firstAbove++
		}
		for above := firstAbove; runs[above].Y < run.Y && runs[above].Start <= run.End; above++ {
			sets.MergeSets(i, above)
		}
	}
	labels, count := sets.LabelElements()
	boxes := make([]image.Rectangle, count)
	for i, run := range runs {
		boxes[labels[i]] = boxes[labels[i]].Union(run.GetBounds())
	}
	return Labeling{boxes, runs, labels}
}

// listRuns returns the horizontal runs of marks in an area, in reading order.
func (m *Marks) listRuns(area image.Rectangle) []Run {
	maxCount := 0
	for _, bitset := range m.Spans(area) {
		maxCount += bits.OnesCount32(bitset &^ (bitset << 1))
	}
	runs := make([]Run, 0, maxCount)
	for start, bitset := range m.Spans(area) {
		for bitset != 0 {
			offset := bits.TrailingZeros32(bitset)
			length := bits.TrailingZeros32(^(bitset >> offset))
			bitset &^= uint32(uint64(1)<<(offset+length) - 1)
			run := Run{int32(start.Y), int32(start.X + offset), int32(start.X + offset + length)}
			if last := len(runs) - 1; last >= 0 && runs[last].Y == run.Y && runs[last].End == run.Start {
				runs[last].End = run.End
			} else {
				runs = append(runs, run)
			}
		}
	}
	return runs
}

// MarkPixel marks a pixel of the image.
func (m *Marks) MarkPixel(position image.Point) {
	m.setBits(position.X/tileSize, position.Y, 1<<(position.X%tileSize))
}

// AddMarks marks the pixels of other, which is for an image of the same size.
func (m *Marks) AddMarks(other *Marks) {
	for _, i := range other.listMarkedTiles() {
		for start, bitset := range other.Spans(other.getTileBounds(i)) {
			m.setBits(start.X/tileSize, start.Y, bitset)
		}
	}
}

// HashArea returns a hash of the marks in an area that does not depend on the area's position.
func (m *Marks) HashArea(area image.Rectangle) uint64 {
	var encoded []byte
	for _, run := range m.listRuns(area) {
		bounds := run.GetBounds().Sub(area.Min)
		encoded = binary.AppendUvarint(encoded, uint64(bounds.Min.Y*area.Dx()+bounds.Min.X))
		encoded = binary.AppendUvarint(encoded, uint64(bounds.Dx()))
	}
	return xxhash.Sum64(encoded)
}
