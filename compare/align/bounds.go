package align

import (
	"fmt"
	"image"
)

// CheckBounds returns an error unless every column and run lies inside images of the given sizes,
// as Warp requires. A layout that was read from storage must pass it before use.
func (l Layout) CheckBounds(baselineSize, captureSize image.Point) error {
	for i, column := range l {
		if !isRangeInside(column.Left, column.Right, captureSize.X) {
			return fmt.Errorf("column %d spans x = %d to %d, and the capture is %d px wide",
				i, column.Left, column.Right, captureSize.X)
		}
		for _, run := range column.Runs {
			isInside := isRangeInside(run.Top, run.Bottom, captureSize.Y) &&
				isRangeInside(run.Top-run.DY, run.Bottom-run.DY, baselineSize.Y)
			if !isInside {
				return fmt.Errorf("column %d has the run %+v, and the baseline and capture are %d and %d px high",
					i, run, baselineSize.Y, captureSize.Y)
			}
		}
	}
	return nil
}

func isRangeInside(start, end, length int) bool { return 0 <= start && start <= end && end <= length }
