package compare

import (
	"fmt"
	"image"

	"golang.org/x/image/draw"

	"redline/compare/decode"
	"redline/compare/raster"
)

// ScalePair returns the two images at the sizes in which settings compares them.
func ScalePair(baseline, capture *raster.Image, settings Settings) (scaledBaseline, scaledCapture *raster.Image, err error) {
	baselineSize, captureSize := baseline.Size(), capture.Size()
	switch {
	case settings.Fit:
		height := (baselineSize.Y*captureSize.X + baselineSize.X/2) / baselineSize.X
		baselineSize = image.Pt(captureSize.X, max(height, 1))
	case settings.Size == SizeScale:
		baselineSize = image.Pt(max(baselineSize.X, captureSize.X), max(baselineSize.Y, captureSize.Y))
		captureSize = baselineSize
	}
	if baselineSize.X*baselineSize.Y > decode.MaxPixels {
		return nil, nil, fmt.Errorf("%w once scaled: %dx%d", decode.ErrTooLarge, baselineSize.X, baselineSize.Y)
	}
	return ScaleImage(baseline, baselineSize), ScaleImage(capture, captureSize), nil
}

// ScaleImage resamples img to size with a Catmull-Rom filter.
func ScaleImage(img *raster.Image, size image.Point) *raster.Image {
	if img.Size() == size {
		return img
	}
	scaled := image.NewRGBA(image.Rectangle{Max: size})
	draw.CatmullRom.Scale(scaled, scaled.Rect, img.Crop(img.Bounds()), img.Bounds(), draw.Src, nil)
	return raster.FromImage(scaled)
}

// ScaleRect maps a rectangle between two sizes of one image, rounding outwards.
func ScaleRect(r image.Rectangle, from, to image.Point) image.Rectangle {
	return image.Rect(
		r.Min.X*to.X/from.X, r.Min.Y*to.Y/from.Y,
		(r.Max.X*to.X+from.X-1)/from.X, (r.Max.Y*to.Y+from.Y-1)/from.Y,
	)
}
