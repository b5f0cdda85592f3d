package decode

import "redline/compare/raster"

// reversePaethPortable is reverseFilter for filterPaeth, which encoders choose for most rows with text.
// Assembly versions replace it on amd64 and arm64.
func reversePaethPortable(span *raster.Span, residuals *spanResiduals, around neighbors, format pixelFormat) {
	format.unpackResiduals(span, residuals)
	left, corner := around.left, around.corner
	for i, up := range around.above {
		prediction := left
		if left == corner {
			prediction = up
		} else if up != corner {
			prediction = predictPaeth(left, up, corner)
		}
		left = addChannels(span[i], prediction) | format.alpha
		corner = up
		span[i] = left
	}
}

// predictPaeth picks, in each channel, the neighbour nearest to left + up - corner. That is the larger of
// left and up when the corner is well below both, the smaller when it is well above, and else the corner.
func predictPaeth(left, up, corner raster.Pixel) raster.Pixel {
	a, b, c := left.Lanes(), up.Lanes(), corner.Lanes()
	low := a ^ (a^b)&raster.MaskGreaterOrEqual(a, b)
	high := a ^ b ^ low
	selected := c ^ (c^low)&raster.MaskGreaterOrEqual(3*c, a+b+high)
	return raster.FromLanes(selected ^ (selected^high)&raster.MaskGreaterOrEqual(a+b+low, 3*c))
}
