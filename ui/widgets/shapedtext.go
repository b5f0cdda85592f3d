package widgets

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	fynetheme "fyne.io/fyne/v2/theme"

	"redline/ui/typeset"
)

var typesetter = typeset.New(fynetheme.DefaultEmojiFont().Content())

// shapedTextOverflow is the distance, in points, by which glyphs may exceed the line's height, as Arabic ones do.
const shapedTextOverflow = 4

// newShapedText returns a drawing of text whose baseline is where a canvas.Text of height has it.
func newShapedText(text string, style TextStyle, height float32) fyne.CanvasObject {
	line := typesetter.ShapeLine(text, style.Size, style.Bold)
	lineSize, ascent := fyne.CurrentApp().Driver().RenderedTextSize("x", style.Size, fyne.TextStyle{Bold: style.Bold}, nil)
	size := fyne.NewSize(float32(math.Ceil(float64(line.Width)))+1, height+2*shapedTextOverflow)
	baseline := (size.Height-lineSize.Height)/2 + ascent
	raster := canvas.NewRaster(func(pixelWidth, pixelHeight int) image.Image {
		scale := float32(pixelWidth) / size.Width
		pixels := image.NewRGBA(image.Rect(0, 0, pixelWidth, pixelHeight))
		line.Draw(pixels, style.Role.Color(), scale, int(baseline*scale+0.5))
		return pixels
	})
	raster.ScaleMode = canvas.ImageScalePixels
	raster.Move(fyne.NewPos(0, -shapedTextOverflow))
	raster.Resize(size)
	return raster
}

// textRenderer displays the one object that its Text currently draws with.
type textRenderer struct{ text *Text }

func (r textRenderer) Objects() []fyne.CanvasObject { return r.text.objects[:] }
func (r textRenderer) MinSize() fyne.Size           { return r.text.size }
func (r textRenderer) Refresh()                     { canvas.Refresh(r.text.objects[0]) }
func (textRenderer) Layout(fyne.Size)               {}
func (textRenderer) Destroy()                       {}
