// Package testpage provides test fixtures: a synthetic web page with configurable changes, temporary
// projects, the built binaries, and fake model and webhook servers.
package testpage

import (
	"cmp"
	"image"
	"image/color"
	"image/png"

	"redline/compare/raster"
)

// Page is an order list under a header, beside a sidebar. The zero value is the baseline.
type Page struct {
	// Width and Rows default to 720 and 12.
	Width, Rows int
	// Padding and Banner are heights in pixels that move the list down. ExtraRow inserts an order before that row.
	Padding, Banner, ExtraRow int
	// Price and Clock replace one order's price and the header's time.
	Price, Clock string
	// ButtonOffset is the offset of the button.
	ButtonOffset image.Point
	// Button, Ink and Ground override the button, text and background colours.
	ButtonColor, TextColor, BackgroundColor color.NRGBA
	Bold                                    bool
	// RowSeparators draws a separator under each order.
	RowSeparators bool
	// Currency replaces every dollar sign.
	Currency string
	// SubpixelOffset is the offset of all text, in 64ths of a pixel.
	SubpixelOffset int
}

// RowHeight is the height of one order, in pixels.
const RowHeight = 36

const (
	defaultWidth    = 720
	defaultRowCount = 12
	headerHeight    = 56
	sidebarWidth    = 150
	listTop         = headerHeight + 24
	listLeft        = sidebarWidth + 24
	// priceRow is the index of the order whose price Page.Price replaces.
	priceRow = 5
)

// ClockBox is the bounding box of the header's time.
var ClockBox = image.Rect(590, 16, 700, 40)

func (p Page) rowCount() int { return cmp.Or(p.Rows, defaultRowCount) }

func (p Page) rowTop(row int) int {
	if p.ExtraRow > 0 && row >= p.ExtraRow {
		row++
	}
	return listTop + p.Padding + p.Banner + row*RowHeight
}

// PriceBox returns the bounding box of the price that Price replaces.
func (p Page) PriceBox() image.Rectangle {
	return image.Rect(560, 0, 640, RowHeight).Add(image.Pt(0, p.rowTop(priceRow)))
}

// ButtonBox returns the bounding box of the button.
func (p Page) ButtonBox() image.Rectangle {
	origin := image.Pt(listLeft, p.rowTop(p.rowCount())+16).Add(p.ButtonOffset)
	return image.Rect(0, 0, 140, 36).Add(origin)
}

// Raster renders the page in the comparison engine's format.
func (p Page) Raster() *raster.Image { return raster.FromImage(p.Draw()) }

// PNG renders the page as a PNG file.
func (p Page) PNG() []byte { return EncodePNG(p.Draw(), png.BestSpeed) }
