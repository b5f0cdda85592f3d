package compare

import (
	"image"
	"testing"
)

func expectBothDirections(t *testing.T, name string, first, second canvas, expected Status) {
	t.Helper()
	for _, pair := range [][2]canvas{{first, second}, {second, first}} {
		if c := compareImages(t, pair[0].NRGBA, pair[1].NRGBA); c.Status != expected {
			t.Errorf("%s, %v at %dx: got %s with %+v and %+v, expected %s", name, first.Rect.Size(), first.scale, c.Status, c.Regions, c.Moves, expected)
		}
	}
}

func TestAShiftCannotAddOrHideContent(t *testing.T) {
	for _, size := range []image.Point{{300, 20}, {140, 20}, {640, 200}} {
		for _, colors := range [][2]uint32{{0xFFFFFF, 0}, {0x1F2937, 0x9CA3AF}} {
			drawLabel := func(x, y int, text string) canvas {
				c := newCanvas(size.X, size.Y, 1, colors[0])
				c.drawText(x, y, colors[1], text)
				return c
			}
			for _, texts := range [][2]string{
				{"149.00 EUR", "49.00 EUR"}, {"-49.00 EUR", "49.00 EUR"}, {".5 percent off", "5 percent off"},
				{"1000 EUR a month", "100 EUR a month"}, {"Total 1250 EUR", "Total 125 EUR"},
			} {
				expectBothDirections(t, texts[0], drawLabel(0, 15, texts[0]), drawLabel(0, 15, texts[1]), Changed)
			}
			const text = "Pay now 1,250"
			expectBothDirections(t, "clipped at the left", drawLabel(2, 15, text), drawLabel(-4, 15, text), Changed)
			expectBothDirections(t, "clipped at the top", drawLabel(2, 14, text), drawLabel(2, 8, text), Changed)
			expectBothDirections(t, "clipped at the bottom", drawLabel(2, size.Y-4, text), drawLabel(2, size.Y+2, text), Changed)
		}
	}
}

func TestAShiftThatHidesOnlyBackgroundIsAMove(t *testing.T) {
	drawLabel := func(x, y int) canvas {
		c := newCanvas(300, 24, 1, 0xF3F4F6)
		c.drawText(x, y, 0, "Pay 1,250 now by card or bank transfer")
		return c
	}
	expectBothDirections(t, "sideways", drawLabel(10, 18), drawLabel(14, 18), Moved)
	expectBothDirections(t, "down", drawLabel(10, 18), drawLabel(10, 21), Moved)
}

func TestAComponentThatChangesSizeFails(t *testing.T) {
	for scale := 1; scale <= 2; scale++ {
		growth := 8 / scale
		drawElement := func(extra image.Point) canvas {
			c := newCanvas(128+extra.X, 36+extra.Y, scale, 0x2563EB)
			c.drawText(20+extra.X/2, 23+extra.Y/2, 0xFFFFFF, "Save changes")
			return c
		}
		expectBothDirections(t, "taller element", drawElement(image.Point{}), drawElement(image.Pt(0, growth)), Changed)
		expectBothDirections(t, "wider element", drawElement(image.Point{}), drawElement(image.Pt(growth, 0)), Changed)

		for _, fill := range []uint32{0x2563EB, 0xFFFFFF} {
			drawPage := func(extra, margin int) canvas {
				c := newCanvas(500, 400+extra+margin, scale, 0xFFFFFF)
				c.drawText(20, 30, 0, "Account settings")
				button := image.Rect(20, 60+margin, 150, 96+extra+margin)
				c.fillRoundedRect(button, 4, 2, 0x2563EB)
				c.fillRoundedRect(button.Inset(1), 3, 2, fill)
				c.drawText(40, 83+extra/2+margin, 0x111111, "Save changes")
				for i, text := range []string{"Name and address", "Billing", "Two-step sign-in", "Connected apps", "Export your data", "Close the account"} {
					c.drawText(20, button.Max.Y+40+45*i, 0, text)
				}
				return c
			}
			expectBothDirections(t, "taller button", drawPage(0, 0), drawPage(growth, 0), Changed)
			expectBothDirections(t, "margin above a button", drawPage(0, 0), drawPage(0, growth), Moved)
		}
	}
}

func TestChartDataThatMovesAgainstItsFrameFails(t *testing.T) {
	values := []int{130, 170, 150, 220, 140, 190}
	for name, drawData := range map[string]func(c canvas, x, top int){
		"bars": func(c canvas, x, top int) { c.fillRect(image.Rect(x, top, x+40, 280), 0x2563EB) },
		"labelled bars": func(c canvas, x, top int) {
			c.fillRect(image.Rect(x, top, x+40, 280), 0x2563EB)
			c.drawText(x, top-6, 0, "1,250")
		},
		"area":   func(c canvas, x, top int) { c.fillRect(image.Rect(x, top, x+60, 280), 0x93C5FD) },
		"points": func(c canvas, x, top int) { c.fillRoundedRect(image.Rect(x, top, x+8, top+8), 4, 2, 0xDC2626) },
	} {
		for scale := 1; scale <= 2; scale++ {
			for _, height := range []int{310, 700} {
				drawChart := func(rise int) canvas {
					c := newCanvas(420, height, scale, 0xFFFFFF)
					c.drawText(20, 16, 0, "Orders per month")
					c.fillRect(image.Rect(20, 24, 21, 281), 0x666666)
					c.fillRect(image.Rect(20, 280, 400, 281), 0x666666)
					for i, value := range values {
						drawData(c, 30+60*i, 280-value-(value-130)/3-rise)
					}
					return c
				}
				expectBothDirections(t, name, drawChart(0), drawChart(6/scale), Changed)
			}
		}
	}
}
