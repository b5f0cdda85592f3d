//go:build !(amd64 || arm64) || purego

package decode

import "redline/compare/raster"

func reversePaeth(span *raster.Span, residuals *spanResiduals, around neighbors, format pixelFormat) {
	reversePaethPortable(span, residuals, around, format)
}
