//go:build (amd64 || arm64) && !purego

package decode

import "redline/compare/raster"

//go:noescape
func reversePaeth(span *raster.Span, residuals *spanResiduals, around neighbors, format pixelFormat)
