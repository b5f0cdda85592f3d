package decode

import (
	"bytes"
	"image"

	"golang.org/x/image/webp"

	"redline/compare/raster"
)

func decodeStillWebP(data []byte) (image.Image, error) {
	const flagsAt, animationFlag = 20, 2
	if len(data) > flagsAt && string(data[12:16]) == "VP8X" && data[flagsAt]&animationFlag != 0 {
		return nil, ErrAnimated
	}
	m, err := webp.Decode(bytes.NewReader(data))
	switch lossy := m.(type) {
	case *image.YCbCr:
		return convertLimitedRange(lossy, func(_, _ int) uint8 { return 255 }), nil
	case *image.NYCbCrA:
		return convertLimitedRange(&lossy.YCbCr, func(x, y int) uint8 { return lossy.A[lossy.AOffset(x, y)] }), nil
	}
	return m, classifyError(err)
}

// convertLimitedRange applies BT.601 with luma from 16 to 235, as lossy WebP needs. The image package
// assumes JPEG's full range, which turns white into light grey.
func convertLimitedRange(m *image.YCbCr, alpha func(x, y int) uint8) *image.NRGBA {
	clamp := func(v int) uint8 { return uint8(min(max((v+1<<15)>>16, 0), 255)) }
	out := image.NewNRGBA(m.Rect)
	pixels := raster.ViewAsPixels(out.Pix)
	for y := range m.Rect.Dy() {
		for x := range m.Rect.Dx() {
			luma := (int(m.Y[m.YOffset(x, y)]) - 16) * 76309
			cb, cr := int(m.Cb[m.COffset(x, y)])-128, int(m.Cr[m.COffset(x, y)])-128
			pixels[y*m.Rect.Dx()+x] = raster.RGBA(
				clamp(luma+104597*cr), clamp(luma-25675*cb-53279*cr), clamp(luma+132201*cb), alpha(x, y))
		}
	}
	return out
}
