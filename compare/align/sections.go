package align

import (
	"image"
	"slices"

	"redline/compare/raster"
	"redline/internal/parallel"
)

// minSeparatorRows separates an unchanged block, which no content moved past, from a few rows that
// match by chance. It counts rows of detail that are equal across the whole width.
const minSeparatorRows = 8

// FindSectionAlignment aligns two images of one size, where differingRows[y] is set if row y differs.
// Sections with unchanged content between them are aligned separately, and other rows are not read.
func FindSectionAlignment(differingRows []bool, baseline, capture *raster.Image, options Options) Alignment {
	sections := findSections(differingRows, capture, options.Band)
	alignments := make([]Alignment, len(sections))
	parallel.For(len(sections), func(i int) {
		sectionOptions := options
		sectionOptions.Masks = nil
		for _, mask := range options.Masks {
			sectionOptions.Masks = append(sectionOptions.Masks, mask.Sub(image.Pt(0, sections[i].start)))
		}
		alignments[i] = computeAlignment(newCostModel(baseline, capture, sections[i], sectionOptions))
	})
	merged := Alignment{Layout: mergeLayouts(sections, alignments, capture.Size())}
	for i, alignment := range alignments {
		origin := image.Pt(0, sections[i].start)
		for _, move := range alignment.Moves {
			merged.Moves = append(merged.Moves, Move{move.Area.Add(origin), move.Offset})
		}
		for _, edit := range alignment.Edits {
			edit.Area = edit.Area.Add(origin)
			edit.Content = edit.Content.Add(origin)
			edit.CaptureRow += origin.Y
			merged.Edits = append(merged.Edits, edit)
		}
		for _, seam := range alignment.Seams {
			merged.Seams = append(merged.Seams, seam.Add(origin))
		}
		merged.Displaced = merged.Displaced || alignment.Displaced
	}
	return merged
}

// findSections returns the ranges of rows to align, each with band rows of context on both sides.
func findSections(differingRows []bool, img *raster.Image, band int) []interval {
	var sections []interval
	separatorCount := 0
	for y, differs := range differingRows {
		if !differs {
			if y > 0 && separatorCount < minSeparatorRows && !slices.EqualFunc(img.Row(y), img.Row(y-1), (*raster.Span).Equal) {
				separatorCount++
			}
			continue
		}
		last := len(sections) - 1
		if last < 0 || separatorCount == minSeparatorRows && y-sections[last].end >= 2*band {
			sections = append(sections, interval{y, y + 1})
		} else {
			sections[last].end = y + 1
		}
		separatorCount = 0
	}
	minHeight := getMinReflowHeight(band, img.Height)
	sections = slices.DeleteFunc(sections, func(section interval) bool { return section.length() < minHeight })
	for i, section := range sections {
		sections[i] = interval{max(section.start-band, 0), min(section.end+band, img.Height)}
	}
	return sections
}

// mergeLayouts combines the layouts of sections into one, with a column boundary wherever any of them has one.
func mergeLayouts(sections []interval, alignments []Alignment, size image.Point) Layout {
	boundaries := []int{size.X}
	for _, alignment := range alignments {
		for _, c := range alignment.Layout {
			boundaries = append(boundaries, c.Right)
		}
	}
	slices.Sort(boundaries)
	var layout Layout
	left := 0
	for _, right := range slices.Compact(boundaries) {
		column := Column{Left: left, Right: right}
		y := 0
		for i, alignment := range alignments {
			column.appendRun(Run{Top: y, Bottom: sections[i].start})
			columnIndex := slices.IndexFunc(alignment.Layout, func(c Column) bool { return c.Right >= right })
			for _, run := range alignment.Layout[columnIndex].Runs {
				column.appendRun(Run{run.Top + sections[i].start, run.Bottom + sections[i].start, run.DX, run.DY})
			}
			y = sections[i].end
		}
		column.appendRun(Run{Top: y, Bottom: size.Y})
		layout = append(layout, column)
		left = right
	}
	return layout
}
