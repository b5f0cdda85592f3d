package testpage

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var (
	loadRegularFont = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(goregular.TTF) })
	loadBoldFont    = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(gobold.TTF) })

	white        = ColorFromHex(0xFFFFFF)
	productNames = []string{"Walnut shelf", "Linen curtain", "Brass lamp", "Wool throw", "Glass jug", "Oak stool", "Clay vase"}
)

// renderer draws the parts of one page on canvas.
type renderer struct {
	page      Page
	canvas    *image.NRGBA
	face      font.Face
	textColor color.NRGBA
}

// Draw renders the page.
func (p Page) Draw() *image.NRGBA {
	bounds := image.Rect(0, 0, cmp.Or(p.Width, defaultWidth), p.rowTop(p.rowCount())+130)
	r := renderer{
		page:      p,
		canvas:    image.NewNRGBA(bounds),
		face:      newFontFace(p.Bold),
		textColor: cmp.Or(p.TextColor, ColorFromHex(0x222222)),
	}
	FillRect(r.canvas, bounds, cmp.Or(p.BackgroundColor, white))
	r.drawNavigation()
	r.drawBanner()
	r.drawOrders()
	r.drawFooter()
	return r.canvas
}

func newFontFace(bold bool) font.Face {
	loadFont := loadRegularFont
	if bold {
		loadFont = loadBoldFont
	}
	// The embedded fonts are valid.
	typeface, _ := loadFont()
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 14, DPI: 72})
	return face
}

func (r renderer) drawText(x, y int, textColor color.NRGBA, text string) {
	offset := fixed.Int26_6(r.page.SubpixelOffset)
	drawer := font.Drawer{
		Dst:  r.canvas,
		Src:  image.NewUniform(textColor),
		Face: r.face,
		Dot:  fixed.P(x, y).Add(fixed.Point26_6{X: offset, Y: offset}),
	}
	drawer.DrawString(text)
}

func (r renderer) drawNavigation() {
	FillRect(r.canvas, image.Rect(0, 0, sidebarWidth, r.canvas.Rect.Dy()), ColorFromHex(0xEEF0F4))
	FillRect(r.canvas, image.Rect(0, 0, r.canvas.Rect.Dx(), headerHeight), ColorFromHex(0x1F2A44))
	r.drawText(20, 33, white, "Orders")
	r.drawText(ClockBox.Min.X+8, 33, white, cmp.Or(r.page.Clock, "09:41:07"))
	for i, link := range []string{"Overview", "Customers", "Returns", "Shipping", "Reports", "Settings"} {
		r.drawText(20, listTop+20+i*40, r.textColor, link)
	}
}

func (r renderer) drawBanner() {
	height := r.page.Banner
	if height <= 0 {
		return
	}
	FillRect(r.canvas, image.Rect(sidebarWidth, headerHeight, r.canvas.Rect.Dx(), headerHeight+height), ColorFromHex(0xFFE08A))
	r.drawText(listLeft, headerHeight+height/2+5, r.textColor, "Free delivery all this week")
}

func (r renderer) drawOrders() {
	page := r.page
	for row := range page.rowCount() {
		price := fmt.Sprintf("$%d.%02d", 13+17*row%80, 35*row%100)
		if row == priceRow {
			price = cmp.Or(page.Price, "$38.00")
		}
		r.drawOrder(page.rowTop(row), row, price)
	}
	if page.ExtraRow > 0 {
		r.drawOrder(page.rowTop(page.ExtraRow)-RowHeight, 99, "$5.50")
	}
}

func (r renderer) drawOrder(top, number int, price string) {
	product := productNames[number%len(productNames)]
	description := fmt.Sprintf("#%d  %s, %d in the parcel", 1000+37*number, product, 1+number*number%23)
	r.drawText(listLeft, top+22, r.textColor, description)
	r.drawText(570, top+22, r.textColor, strings.Replace(price, "$", cmp.Or(r.page.Currency, "$"), 1))
	if r.page.RowSeparators {
		bottom := top + RowHeight
		FillRect(r.canvas, image.Rect(listLeft, bottom-1, r.canvas.Rect.Dx()-24, bottom), ColorFromHex(0xE8E8E8))
	}
}

func (r renderer) drawFooter() {
	button := r.page.ButtonBox()
	FillRect(r.canvas, button, cmp.Or(r.page.ButtonColor, ColorFromHex(0x28A745)))
	r.drawText(button.Min.X+28, button.Min.Y+23, white, "Track parcel")
	r.drawText(listLeft, r.canvas.Rect.Dy()-36, r.textColor, "Prices include tax. Returns are free for thirty days.")
}
