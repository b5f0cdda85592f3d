package compare

import (
	"errors"

	"redline/compare/raster"
)

// RestoreOrCompare returns the Comparison that stored describes. It compares the images again only if
// stored is nil, or lacks something that drawing needs, as some results of engine version 1 do.
func RestoreOrCompare(baseline, capture *raster.Image, settings Settings, stored *Result) (*Comparison, error) {
	if stored != nil {
		comparison, err := RestoreComparison(baseline, capture, settings, *stored)
		if !errors.Is(err, ErrNotRestorable) {
			return comparison, err
		}
	}
	return DiffImages(baseline, capture, settings)
}
