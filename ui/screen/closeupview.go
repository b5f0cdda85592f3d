package screen

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/ui/imagecache"
	"redline/ui/scene"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const (
	closeupGap           = 6
	closeupCaptionHeight = 18
)

var sideCaptions = [2]string{"Before", "After"}

// closeupPage is a page that displays close-ups.
type closeupPage interface {
	// listRequests returns the visible close-ups, followed by those that are likely to be needed next.
	listRequests() []imagecache.CloseupRequest
	rebindCloseups()
}

// closeupLoader renders the close-ups of the page that is displayed.
type closeupLoader struct {
	screen *Screen
	cache  *imagecache.Closeups
	// page is nil while the viewer is displayed.
	page                        closeupPage
	requestQueued, rebindQueued bool
	isRebinding                 bool
}

func newCloseupLoader(options Options, screen *Screen) *closeupLoader {
	l := &closeupLoader{screen: screen}
	l.cache = options.App.Session.NewCloseups(theme.Backdrop(1), func() { l.runOnce(&l.rebindQueued, l.rebindPage) })
	return l
}

// runOnce merges the calls of one event into one call of work.
func (l *closeupLoader) runOnce(isQueued *bool, work func()) {
	if *isQueued {
		return
	}
	*isQueued = true
	fyne.Do(func() {
		*isQueued = false
		if !l.screen.closed && l.page != nil {
			work()
		}
	})
}

func (l *closeupLoader) rebindPage() {
	l.isRebinding = true
	l.page.rebindCloseups()
	l.isRebinding = false
}

// scheduleRequests must be called when other close-ups may have become visible. A rebind is not such a
// case: if the cache were too small for the page, it would render them again without end.
func (l *closeupLoader) scheduleRequests() {
	if !l.isRebinding {
		l.runOnce(&l.requestQueued, func() { l.cache.SetPending(l.page.listRequests()) })
	}
}

func (l *closeupLoader) setPage(page closeupPage) {
	l.page = page
	l.cache.SetPending(nil)
	l.scheduleRequests()
}

// hasRendered reports whether the page's first count close-ups are rendered.
func (l *closeupLoader) hasRendered(count int) bool {
	return !slices.ContainsFunc(l.page.listRequests()[:count], func(request imagecache.CloseupRequest) bool {
		_, isRendered := l.cache.Get(request)
		return !isRendered
	})
}

// newRequest describes the close-up of occurrence with panels of panelSize points.
func (l *closeupLoader) newRequest(item *queue.Item, occurrence record.Occurrence, panelSize fyne.Size) imagecache.CloseupRequest {
	scale := widgets.ComputePixelScale(l.screen.canvas)
	request := imagecache.CloseupRequest{Images: [2]record.Image{item.Baseline, item.Capture}, Settings: item.EffectiveSettings()}
	request.Scale = scale
	request.Size = image.Pt(max(int(float64(panelSize.Width)*scale), 1), max(int(float64(panelSize.Height)*scale), 1))
	request.Boxes = [2]image.Rectangle{occurrence.BaselineBox.Rect(), occurrence.Box.Rect()}
	for _, move := range item.Moves {
		// A move is visible only if both sides show the same position.
		if move.Box == occurrence.Box && move.Signature() == occurrence.Signature {
			area := request.Boxes[scene.Before].Union(request.Boxes[scene.After])
			request.Boxes = [2]image.Rectangle{area, area}
		}
	}
	return request
}

// closeupPanel displays one of several images. Each keeps its texture, so that switching uploads nothing.
type closeupPanel struct {
	root             *fyne.Container
	background       *canvas.Rectangle
	images           []*canvas.Image
	caption, message *widgets.Text
}

func newCloseupPanel(imageCount int) *closeupPanel {
	p := &closeupPanel{
		background: widgets.NewRectangle(theme.Raised, theme.CornerRadius),
		caption:    widgets.NewText("", widgets.CaptionText),
		message:    widgets.NewText("", widgets.CaptionText),
	}
	p.background.StrokeColor = theme.Border.Color()
	p.background.StrokeWidth = 1
	p.root = container.NewWithoutLayout(p.background, p.caption, p.message)
	for range imageCount {
		view := &canvas.Image{ScaleMode: canvas.ImageScaleFastest, CornerRadius: theme.CornerRadius - 1}
		p.images = append(p.images, view)
		p.root.Objects = append(p.root.Objects, view)
	}
	return p
}

// setBounds places the image, of size, under a caption of captionHeight.
func (p *closeupPanel) setBounds(position fyne.Position, size fyne.Size, captionHeight float32) {
	p.root.Move(position)
	p.root.Resize(size.AddWidthHeight(2, 2+captionHeight))
	p.caption.Resize(fyne.NewSize(size.Width, p.caption.MinSize().Height))
	p.background.Move(fyne.NewPos(0, captionHeight))
	p.background.Resize(size.AddWidthHeight(2, 2))
	for _, view := range p.images {
		view.Move(fyne.NewPos(1, 1+captionHeight))
		view.Resize(size)
	}
}

// showImage displays images[index], or else message.
func (p *closeupPanel) showImage(images []*image.RGBA, index int, message string) {
	for i, view := range p.images {
		if images[i] != nil && view.Image != image.Image(images[i]) {
			view.Image = images[i]
			canvas.Refresh(view)
		}
		widgets.SetVisible(view, i == index && images[i] != nil)
	}
	p.message.SetText(message)
	size := p.message.MinSize()
	p.message.Resize(size)
	p.message.Move(p.background.Position().AddXY((p.background.Size().Width-size.Width)/2, (p.background.Size().Height-size.Height)/2))
	widgets.SetVisible(p.message, images[index] == nil)
}

// closeupStyle selects what the second panel of a closeupPair displays.
type closeupStyle int

const (
	closeupMarked closeupStyle = iota
	closeupUnmarked
	// closeupBlinked displays the Before side.
	closeupBlinked
)

// closeupPair displays a close-up's two sides, each under its caption.
type closeupPair struct {
	root   *fyne.Container
	panels [2]*closeupPanel
}

func newCloseupPair() *closeupPair {
	p := &closeupPair{panels: [2]*closeupPanel{newCloseupPanel(1), newCloseupPanel(int(closeupBlinked) + 1)}}
	p.root = container.NewWithoutLayout(p.panels[scene.Before].root, p.panels[scene.After].root)
	return p
}

// pairLayout is the arrangement of a closeupPair.
type pairLayout struct {
	// panelSize is the size of each image, and offset the position of the second panel.
	panelSize fyne.Size
	offset    fyne.Position
}

// newPairLayout fills pairSize with the sides next to each other or, if that shows a wide box much larger, one above the other.
func newPairLayout(pairSize fyne.Size, box compare.Box) pairLayout {
	const border, minStackedHeight, minGain = 2, 36, 1.4
	toPanelSize := func(width, height float32) fyne.Size {
		return fyne.NewSize(float32(int(width)-border), float32(int(height)-closeupCaptionHeight-border))
	}
	beside := toPanelSize((pairSize.Width-closeupGap)/2, pairSize.Height)
	stacked := toPanelSize(pairSize.Width, (pairSize.Height-theme.SpaceTiny)/2)
	needed := scene.AddCloseupMargins(box.Rect().Size())
	computeZoom := func(size fyne.Size) float32 {
		return min(size.Width/float32(needed.X), size.Height/float32(needed.Y), 1)
	}
	if stacked.Height >= minStackedHeight && computeZoom(stacked) >= minGain*computeZoom(beside) {
		return pairLayout{panelSize: stacked, offset: fyne.NewPos(0, stacked.Height+border+closeupCaptionHeight+theme.SpaceTiny)}
	}
	return pairLayout{panelSize: beside, offset: fyne.NewPos(beside.Width+border+closeupGap, 0)}
}

func (p *closeupPair) showCloseup(loader *closeupLoader, request imagecache.CloseupRequest, layout pairLayout, style closeupStyle) {
	closeup, isRendered := loader.cache.Get(request)
	before := closeup.Sides[scene.Before]
	secondSide := scene.After
	if style == closeupBlinked {
		secondSide = scene.Before
	}
	positions := [2]fyne.Position{{}, layout.offset}
	for index, side := range [2]scene.Side{scene.Before, secondSide} {
		p.panels[index].caption.SetText(sideCaptions[side])
		p.panels[index].setBounds(positions[index], layout.panelSize, closeupCaptionHeight)
	}
	p.panels[0].showImage([]*image.RGBA{before}, 0, describeMissingImage(request.Images[scene.Before], isRendered))
	secondImages := []*image.RGBA{closeup.Marked, closeup.Sides[scene.After], before}
	p.panels[1].showImage(secondImages, int(style), describeMissingImage(request.Images[secondSide], isRendered))
}

func describeMissingImage(stored record.Image, isRendered bool) string {
	switch {
	case stored.Path == "" && stored.Hash == "":
		return "No image"
	case isRendered:
		return "Cannot be shown"
	}
	return ""
}
