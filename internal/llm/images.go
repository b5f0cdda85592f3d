package llm

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"

	"golang.org/x/image/draw"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/llm/wire"
)

const (
	// maxEdge is the longest side of any image that is sent. Providers scale larger ones down themselves.
	maxEdge = 1568
	// maxAspectRatio is the height-to-width ratio above which a single column would be scaled down until illegible.
	maxAspectRatio = 6
	gutter         = 12
	// maxPNGBytes keeps four images, in base64, inside the 4 MB that the strictest endpoints take.
	maxPNGBytes = 700 << 10
)

// backgroundFill is behind transparency, where both white and black artwork must show, and over ignore regions.
var backgroundFill = &image.Uniform{C: color.Gray{Y: 0xA0}}

func newCanvas(size image.Point) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(out, out.Rect, backgroundFill, image.Point{}, draw.Src)
	return out
}

// maskedImage is an image and the rectangles to paint over.
type maskedImage struct {
	*raster.Image
	ignored []image.Rectangle
}

func scaleSize(size image.Point, zoom float64) image.Point {
	return image.Pt(max(int(float64(size.X)*zoom+1e-6), 1), max(int(float64(size.Y)*zoom+1e-6), 1))
}

// drawArea draws area of the image into out, at origin and scaled by zoom.
func (v maskedImage) drawArea(out *image.RGBA, origin image.Point, area image.Rectangle, zoom float64) {
	area = area.Intersect(v.Bounds())
	if area.Empty() {
		return
	}
	// Scaling allocates memory for every source row, so a tall area is drawn in bands.
	const bandHeight = 2048
	size := scaleSize(area.Size(), zoom)
	for top := 0; top < area.Dy(); top += bandHeight {
		source := image.Rect(area.Min.X, area.Min.Y+top, area.Max.X, min(area.Min.Y+top+bandHeight, area.Max.Y))
		flattened := newCanvas(source.Size())
		pixels := v.Crop(source)
		draw.Draw(flattened, flattened.Rect, pixels, pixels.Rect.Min, draw.Over)
		for _, box := range v.ignored {
			draw.Draw(flattened, box.Sub(source.Min), backgroundFill, image.Point{}, draw.Src)
		}
		destination := image.Rect(0, top*size.Y/area.Dy(), size.X, (top+source.Dy())*size.Y/area.Dy()).Add(origin)
		var scaler draw.Scaler = draw.BiLinear
		if zoom >= 1 && zoom == math.Trunc(zoom) {
			scaler = draw.NearestNeighbor
		}
		scaler.Scale(out, destination, flattened, flattened.Rect, draw.Src, nil)
	}
}

// renderOverview scales the image to fit maxEdge. A very tall one is split into columns.
func (v maskedImage) renderOverview() (img image.Image, columns int) {
	columns = 1
	if v.Height > maxAspectRatio*v.Width && v.Height > maxEdge {
		const maxColumns = 16
		columns = min(int(math.Round(math.Sqrt(float64(v.Height)/float64(v.Width)))), maxColumns)
	}
	column := image.Pt(v.Width, (v.Height+columns-1)/columns)
	zoom := min(1, float64((maxEdge-gutter*(columns-1))/columns)/float64(column.X), maxEdge/float64(column.Y))
	size := scaleSize(column, zoom)
	out := newCanvas(image.Pt(columns*(size.X+gutter)-gutter, size.Y))
	for i := range columns {
		v.drawArea(out, image.Pt(i*(size.X+gutter), 0), image.Rectangle{Max: column}.Add(image.Pt(0, i*column.Y)), zoom)
	}
	return out, columns
}

// encodeImage encodes img as PNG, or as JPEG if that would exceed maxPNGBytes.
func encodeImage(img image.Image) (wire.Part, error) {
	var data bytes.Buffer
	if err := compare.EncodePNG(&data, img); err != nil || data.Len() <= maxPNGBytes {
		return wire.Part{MediaType: "image/png", Image: data.Bytes()}, err
	}
	data.Reset()
	err := jpeg.Encode(&data, img, &jpeg.Options{Quality: 90})
	return wire.Part{MediaType: "image/jpeg", Image: data.Bytes()}, err
}
