package widgets

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"redline/ui/imagecache"
	"redline/ui/theme"
)

// NewThumbnail returns a bordered thumbnail, which is blank if it is not rendered yet. size is in
// points and scale in screen pixels per point; they determine request.Size and request.MaxZoom.
func NewThumbnail(thumbnails *imagecache.Thumbnails, request imagecache.ThumbnailRequest, size fyne.Size, scale float64) fyne.CanvasObject {
	const borderWidth = 1
	request.Size = image.Pt(int(float64(size.Width-2*borderWidth)*scale), int(float64(size.Height-2*borderWidth)*scale))
	request.MaxZoom = scale / 2
	view := &canvas.Image{ScaleMode: canvas.ImageScaleFastest, CornerRadius: 3}
	if pixels := thumbnails.GetOrRequest(request); pixels != nil {
		view.Image = pixels
	}
	return WithMinSize(size.Width, size.Height, WithBackground(theme.Border, 4, WithPadding(borderWidth, borderWidth, view)))
}
