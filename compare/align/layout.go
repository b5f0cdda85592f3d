// Package align maps each part of a capture to its source in the baseline.
//
// The entry functions are FindAlignment and, for images of one size, FindSectionAlignment. Both run
// computeAlignment, whose phases are:
//
//  1. findCandidateOffsets: anchor voting on span hashes, then block matching on the remainder.
//  2. computeCostGrid: the cost of each span of the capture at each candidate offset.
//  3. findMinCostPath: dynamic programming over the cost grids, as in sequence alignment with affine gaps.
//  4. findColumns: Viterbi segmentation of the width into columns that follow different paths.
//  5. revertDisplacements, relocateGaps, findMoves and findEdits: rules that classify each segment and gap.
//
// Layout.WarpBaseline then transforms the baseline into the capture's coordinates.
package align

import (
	"image"
	"iter"
	"slices"

	"redline/compare/raster"
)

// Options are the settings that alignment depends on.
type Options struct {
	// Shift is the largest reflow that is tolerated, in pixels.
	Shift int
	// Band is the height from which a block can reflow; a shorter one that moves alone is displaced.
	Band int
	// Scroll tolerates any offset of the whole image.
	Scroll bool
	// IsVerticalOnly excludes horizontal offsets.
	IsVerticalOnly bool
	// Masks are areas of the baseline that must not influence the alignment.
	Masks []image.Rectangle
}

// Run maps the capture's rows from Top up to Bottom to the baseline's, shifted by DX and DY.
type Run struct {
	Top    int `json:"top"`
	Bottom int `json:"bottom"`
	DX     int `json:"dx"`
	DY     int `json:"dy"`
}

// Offset is the position in the capture minus the position in the baseline.
func (r Run) Offset() image.Point { return image.Pt(r.DX, r.DY) }

// Column maps the rows of the capture between two x positions. Its runs are in order in both
// images; capture rows in none were inserted, and baseline rows in none were removed.
type Column struct {
	Left  int   `json:"left"`
	Right int   `json:"right"`
	Runs  []Run `json:"runs"`
}

// Area is the part of the capture that one of the column's runs covers.
func (c Column) Area(r Run) image.Rectangle { return image.Rect(c.Left, r.Top, c.Right, r.Bottom) }

// Layout is the columns of a capture from left to right.
type Layout []Column

// NewIdentityLayout is the layout in which nothing moved.
func NewIdentityLayout(baseline, capture image.Point) Layout {
	return Layout{{Right: capture.X, Runs: []Run{{Bottom: min(baseline.Y, capture.Y)}}}}
}

// Equal reports whether two layouts are the same.
func (l Layout) Equal(other Layout) bool {
	return slices.EqualFunc(l, other, func(x, y Column) bool {
		return x.Left == y.Left && x.Right == y.Right && slices.Equal(x.Runs, y.Runs)
	})
}

// Areas yields every area of the capture that has a counterpart, with its offset.
func (l Layout) Areas() iter.Seq2[image.Rectangle, image.Point] {
	return func(yield func(image.Rectangle, image.Point) bool) {
		for _, column := range l {
			for _, run := range column.Runs {
				if !yield(column.Area(run), run.Offset()) {
					return
				}
			}
		}
	}
}

// OffsetAt returns the offset of the content at position in the capture. In inserted rows, it is the
// offset to the baseline row at which they were inserted.
func (l Layout) OffsetAt(position image.Point) image.Point {
	offset := image.Pt(0, position.Y)
	for area, runOffset := range l.Areas() {
		if area.Min.X <= position.X && position.X < area.Max.X && area.Min.Y <= position.Y {
			offset = runOffset.Add(image.Pt(0, max(position.Y-area.Max.Y, 0)))
		}
	}
	return offset
}

// HasSourceAt reports whether a point of the capture has a counterpart.
func (l Layout) HasSourceAt(position image.Point) bool {
	for area := range l.Areas() {
		if position.In(area) {
			return true
		}
	}
	return false
}

// Move is an area of the capture whose content only shifted.
type Move struct {
	Area   image.Rectangle
	Offset image.Point
}

// Edit is a block that was inserted or removed, and is not tolerated as reflow.
type Edit struct {
	// Area is in the capture. For a removed block it is a thin box at the seam.
	Area image.Rectangle
	// Content is the block itself: in the baseline if Removed, else in the capture.
	Content image.Rectangle
	// CaptureRow is the capture's row at which the block starts, or would have.
	CaptureRow int
	Removed    bool
	// IsVerticalStrip is set for columns of pixels, rather than rows.
	IsVerticalStrip bool
}

// Alignment is the result of FindAlignment or FindSectionAlignment.
type Alignment struct {
	Layout Layout
	Moves  []Move
	Edits  []Edit
	// Seams are the areas of the capture beside a change of offset.
	Seams []image.Rectangle
	// Displaced is set if most of the difference is a block that moved relative to its neighbours.
	Displaced bool
}

// FindAlignment aligns a capture with its baseline.
func FindAlignment(baseline, capture *raster.Image, options Options) Alignment {
	return computeAlignment(newCostModel(baseline, capture, interval{0, capture.Height}, options))
}

func computeAlignment(model *costModel) Alignment {
	offsetFinder{model}.findCandidateOffsets()
	columns := pathFinder{model}.findColumns()
	rules := classifier{model}
	var alignment Alignment
	alignment.Displaced = rules.revertDisplacements(columns)
	rules.relocateGaps(columns)
	columns = mergeEqualColumns(columns)
	alignment.Moves = rules.findMoves(columns)
	alignment.Edits = rules.findEdits(columns)
	alignment.Seams = rules.findSeams(columns)
	for _, c := range columns {
		column := Column{Left: c.left, Right: c.right, Runs: []Run{}}
		for _, s := range c.path {
			offset := model.offsets[s.offsetIndex]
			column.appendRun(Run{s.top, s.bottom, offset.X, offset.Y})
		}
		alignment.Layout = append(alignment.Layout, column)
	}
	return alignment
}

// appendRun appends run unless it is empty, merging it with the last run if it continues that.
func (c *Column) appendRun(run Run) {
	last := len(c.Runs) - 1
	if last >= 0 && c.Runs[last].Bottom == run.Top && c.Runs[last].Offset() == run.Offset() {
		c.Runs[last].Bottom = run.Bottom
	} else if run.Bottom > run.Top {
		c.Runs = append(c.Runs, run)
	}
}
