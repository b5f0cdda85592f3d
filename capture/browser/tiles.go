package browser

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"
	"time"

	"redline/capture/dom"
	"redline/capture/site"
)

const (
	// tileSettleTime is how far the clock runs for a virtual list or a frame to render what has been scrolled into view.
	tileSettleTime = 300 * time.Millisecond
	// scriptlessPaintDelay is the real time that a frame gets to render if no script in it can report that.
	scriptlessPaintDelay = time.Second
	// pieceGap separates appended pieces, in device pixels.
	pieceGap = 8
)

// settleScope is what must settle before a tile is captured.
type settleScope string

const (
	settleChildFrames settleScope = "frames"
	settleWholePage   settleScope = "page"
)

// tile is a further screenshot, as page/tiles.js describes it.
type tile struct {
	Page    cssRect
	Settles settleScope
	Pieces  []struct {
		Box     cssRect
		IsPatch bool
		Group   int
	}
}

// piece is one part of a tile's pixels.
type piece struct {
	pixels image.Image
	// source is its area in pixels, and target that in the finished screenshot.
	source, target image.Rectangle
	// A patch replaces part of the first screenshot. Any other piece is appended, with those of the same group.
	isPatch bool
	group   int
	// parts are in the coordinates of source.
	parts []dom.Part
}

// composition is a screenshot that tiles are added to.
type composition struct {
	frames [][]byte
	bounds image.Rectangle
	parts  []dom.Part
	// hasSecretInPatch covers what a frame rendered only after parts had its text.
	hasSecretInPatch bool
}

// addTiles completes a screenshot of the document's area clip with what it cannot show: cross-origin frames
// outside the viewport, and the rest of the scroll containers that are not expanded.
func (t *tab) addTiles(composed *composition, framing site.Framing, clip cssRect) error {
	pieces, err := t.capturePieces(framing, clip, float64(composed.bounds.Dx())/clip.Width)
	if err != nil || len(pieces) == 0 {
		return err
	}
	pieces, composed.bounds = layOutPieces(pieces, composed.bounds)
	for _, p := range pieces {
		if p.isPatch {
			patch, _ := dom.Build(p.parts, t.secrets) // it has no elements, and so no invalid index
			composed.hasSecretInPatch = composed.hasSecretInPatch || patch.ShowsSecret
			continue
		}
		for _, part := range p.parts {
			part.Target = part.Target.Add(p.target.Min.Sub(p.source.Min))
			composed.parts = append(composed.parts, part)
		}
	}
	for i, frame := range composed.frames {
		composed.frames[i], err = drawPieces(frame, pieces, composed.bounds)
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *tab) capturePieces(framing site.Framing, clip cssRect, scale float64) (pieces []piece, err error) {
	for {
		next, err := runCommand[*tile](t, t.page.MainFrame(), "nextTile", nil)
		if err != nil || next == nil {
			return pieces, err
		}
		captured, err := t.captureTile(*next, framing, clip, scale)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, captured...)
	}
}

// captureTile returns the pieces of next. scale is the number of device pixels in a CSS pixel.
func (t *tab) captureTile(next tile, framing site.Framing, clip cssRect, scale float64) (pieces []piece, err error) {
	if len(next.Pieces) == 0 {
		return nil, nil
	}
	if err := t.settleTile(next.Settles, framing); err != nil {
		return nil, err
	}
	area := next.Pieces[0].Box
	for _, described := range next.Pieces {
		area = area.unionWith(described.Box)
	}
	if next.Settles == settleChildFrames {
		t.waitForFramePaint(area)
	}
	frames, err := t.captureFrames(buildScreenshotOptions(true, next.Page, area))
	if err != nil {
		return nil, err
	}
	pixels, err := png.Decode(bytes.NewReader(frames[len(frames)-1]))
	if err != nil {
		return nil, err
	}
	toPixels := func(box cssRect) image.Rectangle {
		round := func(length float64) int { return int(math.Round(length * scale)) }
		return image.Rect(round(box.X), round(box.Y), round(box.X+box.Width), round(box.Y+box.Height))
	}
	for _, described := range next.Pieces {
		p := piece{
			pixels:  pixels,
			source:  toPixels(described.Box.toDocument(area)).Intersect(pixels.Bounds()),
			target:  toPixels(described.Box.toDocument(next.Page).toDocument(clip)),
			isPatch: described.IsPatch,
			group:   described.Group,
		}
		p.parts, err = t.describeArea(described.Box, p.source, 0)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, p)
	}
	return pieces, nil
}

// waitForFramePaint waits for each frame in area to render. Until then, it is blank in every screenshot.
func (t *tab) waitForFramePaint(area cssRect) {
	hasScriptlessFrame := false
	for _, frame := range t.page.Frames() {
		if frame == t.page.MainFrame() {
			continue
		}
		visible := t.measureFrame(frame).intersectWith(area)
		switch {
		case visible.Width <= 0 || visible.Height <= 0:
		case t.unresponsive[frame]:
			hasScriptlessFrame = true
		default:
			_, _ = runCommand[struct{}](t, frame, "waitForPaint", nil) // a frame may be detached at any time
		}
	}
	if hasScriptlessFrame {
		_ = t.sleepFor(scriptlessPaintDelay) // the screenshot reports a cancelled tab
	}
}

// settleTile lets newly visible content render, and applies framing to it.
func (t *tab) settleTile(scope settleScope, framing site.Framing) (err error) {
	switch scope {
	case settleWholePage:
		err = t.settlePage(tileSettleTime)
	case settleChildFrames:
		err = t.settleFrames(tileSettleTime, 1)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	return t.applyFraming(framing)
}

// layOutPieces sets the targets of the appended pieces, in rows below bounds, and returns the bounds of the whole.
// It drops those that would exceed maxImageSide.
func layOutPieces(pieces []piece, bounds image.Rectangle) (kept []piece, whole image.Rectangle) {
	slices.SortStableFunc(pieces, func(a, b piece) int { return a.group - b.group })
	whole = bounds
	cursor := image.Pt(bounds.Dx(), 0)
	group := -1
	for _, p := range pieces {
		if !p.isPatch {
			if p.group != group || cursor.X+p.source.Dx() > bounds.Dx() {
				cursor = image.Pt(0, whole.Max.Y+pieceGap)
			}
			p.target = p.source.Sub(p.source.Min).Add(cursor)
			cursor.X += p.source.Dx() + pieceGap
			group = p.group
		}
		if p.target.Max.Y <= maxImageSide {
			whole.Max.Y = max(whole.Max.Y, p.target.Max.Y)
			kept = append(kept, p)
		}
	}
	return kept, whole
}

// drawPieces returns a PNG with the size of bounds that has pieces drawn over frame.
func drawPieces(frame []byte, pieces []piece, bounds image.Rectangle) ([]byte, error) {
	first, err := png.Decode(bytes.NewReader(frame))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(bounds)
	draw.Draw(canvas, bounds, image.NewUniform(color.Gray{Y: 0xd0}), image.Point{}, draw.Src)
	draw.Draw(canvas, first.Bounds(), first, image.Point{}, draw.Src)
	for _, p := range pieces {
		draw.Draw(canvas, p.target, p.pixels, p.source.Min, draw.Src)
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, canvas)
	return encoded.Bytes(), err
}
