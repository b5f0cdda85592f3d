package scene

import "redline/compare/align"

// maxThinGap is the tallest gap, in pixels, whose hatching would read as a rule across the page.
const maxThinGap = 12

// closeThinGaps returns a layout for drawing, in which each thin gap repeats the row next to it.
// height is that of the view.
func closeThinGaps(layout align.Layout, height int) align.Layout {
	closed := make(align.Layout, len(layout))
	for i, column := range layout {
		closed[i] = align.Column{Left: column.Left, Right: column.Right}
		for j, run := range column.Runs {
			if j == 0 {
				closed[i].Runs = appendRepeatedRows(closed[i].Runs, run, run.Top, 0, run.Top)
			}
			gapBottom := height
			if j+1 < len(column.Runs) {
				gapBottom = column.Runs[j+1].Top
			}
			closed[i].Runs = appendRepeatedRows(append(closed[i].Runs, run), run, run.Bottom-1, run.Bottom, gapBottom)
		}
	}
	return closed
}

// appendRepeatedRows maps each row from top up to bottom to the source of row in run, if that gap is thin.
func appendRepeatedRows(runs []align.Run, run align.Run, row, top, bottom int) []align.Run {
	if bottom-top > maxThinGap {
		return runs
	}
	for y := top; y < bottom; y++ {
		runs = append(runs, align.Run{Top: y, Bottom: y + 1, DX: run.DX, DY: run.DY + y - row})
	}
	return runs
}
