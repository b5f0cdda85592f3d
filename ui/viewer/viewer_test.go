package viewer

import (
	"image"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/testpage"
	"redline/ui/scene"
	"redline/ui/task/tasktest"
)

type page = testpage.Page

// eventLoopApp is Fyne's test app, except that fyne.Do runs its callback on the test's goroutine.
type eventLoopApp struct {
	fyne.App
	loop *tasktest.EventLoop
}

func (a eventLoopApp) Driver() fyne.Driver { return eventLoopDriver{a.App.Driver(), a.loop} }

type eventLoopDriver struct {
	fyne.Driver
	loop *tasktest.EventLoop
}

func (d eventLoopDriver) DoFromGoroutine(callback func(), _ bool) { d.loop.Post(callback) }

type drawnMask struct {
	index int
	box   image.Rectangle
}

// fixture is a Viewer in a headless window, and its Listener.
type fixture struct {
	viewer          *Viewer
	loop            *tasktest.EventLoop
	clickedPixels   []image.Point
	selectedChanges []int
	drawnMasks      []drawnMask
}

func (f *fixture) OnChangeSelected(index int)  { f.selectedChanges = append(f.selectedChanges, index) }
func (f *fixture) OnMaskSelected(int)          {}
func (f *fixture) OnPinPlaced(image.Rectangle) {}

func (f *fixture) OnElementClicked(_ scene.Side, pixel image.Point) {
	f.clickedPixels = append(f.clickedPixels, pixel)
}

func (f *fixture) OnViewChanged() {}

func (f *fixture) OnMaskDrawn(index int, box image.Rectangle) {
	f.drawnMasks = append(f.drawnMasks, drawnMask{index, box})
}

// newContent compares capture with the default page.
func newContent(t *testing.T, capture page, options scene.Options) Content {
	source, err := scene.New([2]*raster.Image{page{}.Raster(), capture.Raster()}, [2]string{"Before", "After"}, compare.DefaultSettings(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return Content{Scene: source, SubjectKey: "first", Options: options, MaskIndex: -1, MasksEditable: true}
}

func newFixture(t *testing.T, content Content) *fixture {
	f := &fixture{loop: tasktest.NewEventLoop()}
	fyne.SetCurrentApp(eventLoopApp{test.NewTempApp(t), f.loop})
	f.viewer = New(f)
	window := test.NewTempWindow(t, f.viewer)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(1800, 1200))
	f.viewer.SetContent(content, nil)
	return f
}

func (f *fixture) mouseEventAt(side scene.Side, viewPixel image.Point) *desktop.MouseEvent {
	position := f.viewer.PositionOf(side, viewPixel)
	absolutePosition := position.Add(fyne.CurrentApp().Driver().AbsolutePositionForObject(f.viewer))
	return &desktop.MouseEvent{
		PointEvent: fyne.PointEvent{Position: position, AbsolutePosition: absolutePosition},
		Button:     desktop.MouseButtonPrimary,
	}
}

func (f *fixture) dragBetween(side scene.Side, from, to image.Point) {
	f.viewer.MouseDown(f.mouseEventAt(side, from))
	f.viewer.Dragged(&fyne.DragEvent{PointEvent: f.mouseEventAt(side, to).PointEvent})
	f.viewer.DragEnd()
}

func (f *fixture) clickAt(side scene.Side, viewPixel image.Point) {
	event := f.mouseEventAt(side, viewPixel)
	f.viewer.MouseDown(event)
	f.viewer.Tapped(&event.PointEvent)
}

func TestEveryModeDisplaysTheTilesOfItsSides(t *testing.T) {
	for _, mode := range scene.Modes {
		t.Run(string(mode), func(t *testing.T) {
			f := newFixture(t, newContent(t, page{Price: "$78.00"}, scene.Options{Mode: mode}))
			if !f.loop.RunUntil(f.viewer.IsDrawn, time.Minute) {
				t.Fatal("timed out waiting for the tiles")
			}
			for side, pane := range f.viewer.panes {
				expected := mode != scene.Diff || scene.Side(side) == scene.After
				if actual := pane.clip.Visible() && len(pane.images) > 0; actual != expected {
					t.Errorf("side %d displays tiles: %t, expected %t", side, actual, expected)
				}
			}
		})
	}
}

func TestMasksAreDrawnMovedAndResizedInBaselinePixels(t *testing.T) {
	// The capture's content is 60 px lower than the baseline's.
	content := newContent(t, page{Banner: 60}, scene.Options{Mode: scene.SideBySide, Tool: scene.Mask})
	content.Masks = []compare.Mask{compare.MaskFromRect(image.Rect(300, 200, 400, 260))}
	f := newFixture(t, content)
	f.viewer.ZoomTo(1)
	f.dragBetween(scene.After, image.Pt(500, 300), image.Pt(550, 340))
	f.dragBetween(scene.Before, image.Pt(350, 290), image.Pt(360, 295))
	f.dragBetween(scene.After, image.Pt(400, 320), image.Pt(420, 330))
	f.dragBetween(scene.After, image.Pt(300, 70), image.Pt(400, 100))
	expected := []drawnMask{
		{-1, image.Rect(500, 240, 550, 280)},
		{0, image.Rect(310, 205, 410, 265)},
		{0, image.Rect(300, 200, 420, 270)},
		{-1, image.Rectangle{}}, // the baseline has no banner
	}
	if !slices.Equal(f.drawnMasks, expected) {
		t.Fatalf("drawnMasks is %v, expected %v", f.drawnMasks, expected)
	}
}

func TestTheElementUnderThePointerIsOutlinedAndClicked(t *testing.T) {
	price := page{}.PriceBox()
	content := newContent(t, page{}, scene.Options{Mode: scene.SideBySide, Tool: scene.Mask})
	content.FindElement = func(_ scene.Side, pixel image.Point) Element {
		if !pixel.In(price) {
			return Element{}
		}
		return Element{Boxes: [2]image.Rectangle{price, price}, Title: "td.total"}
	}
	f := newFixture(t, content)
	showsCard := func() bool {
		return slices.ContainsFunc(f.viewer.overlay.root.Objects, func(object fyne.CanvasObject) bool {
			text, isText := object.(*canvas.Text)
			return isText && text.Text == "td.total"
		})
	}
	f.viewer.MouseMoved(f.mouseEventAt(scene.After, centerOf(price)))
	f.clickAt(scene.After, centerOf(price))
	if !showsCard() || len(f.clickedPixels) != 1 || !f.clickedPixels[0].In(price) {
		t.Errorf("the card is shown: %t, and the clicks are at %v, expected one in %v", showsCard(), f.clickedPixels, price)
	}
	f.viewer.MouseOut()
	if showsCard() {
		t.Error("the card outlasts the pointer")
	}
}

func TestReadOnlyMasksCannotBeDrawn(t *testing.T) {
	content := newContent(t, page{Price: "$78.00"}, scene.Options{Mode: scene.Diff, Tool: scene.Mask})
	content.MasksEditable = false
	f := newFixture(t, content)
	f.dragBetween(scene.After, image.Pt(500, 250), image.Pt(550, 290))
	if len(f.drawnMasks) > 0 {
		t.Fatalf("drawnMasks is %v, expected none", f.drawnMasks)
	}
}

func TestPinnedReadoutOutlastsThePointer(t *testing.T) {
	f := newFixture(t, newContent(t, page{ButtonColor: testpage.ColorFromHex(0x2060E0)}, scene.Options{Mode: scene.Diff}))
	pixel := page{}.ButtonBox().Min.Add(image.Pt(10, 5))
	f.viewer.MouseMoved(f.mouseEventAt(scene.After, pixel))
	readout := f.viewer.Readout()
	if readout.ImagePosition != pixel || readout.Colors[scene.Before].String() != "#28A745" || readout.Colors[scene.After].String() != "#2060E0" {
		t.Fatalf("the readout at %v is %v", pixel, readout)
	}
	f.viewer.MouseOut()
	if f.viewer.Readout().HasPixel() {
		t.Fatal("an unpinned readout remains after MouseOut")
	}
	f.clickAt(scene.After, pixel)
	f.viewer.MouseOut()
	if pinned := f.viewer.Readout(); pinned.String() != readout.String() {
		t.Fatalf("the pinned readout is %v, expected %v", pinned, readout)
	}
}

func TestClickSelectsAnotherRegion(t *testing.T) {
	content := newContent(t, page{Price: "$78.00", ButtonColor: testpage.ColorFromHex(0x2060E0)}, scene.Options{Mode: scene.Diff})
	f := newFixture(t, content)
	f.viewer.ZoomToFit()
	f.clickAt(scene.After, centerOf(content.Scene.Changes()[1]))
	if !slices.Equal(f.selectedChanges, []int{1}) {
		t.Fatalf("selectedChanges is %v, expected [1]", f.selectedChanges)
	}
}

func TestZoomIsKeptUntilTheSubjectChanges(t *testing.T) {
	content := newContent(t, page{Price: "$78.00"}, scene.Options{Mode: scene.Swipe})
	f := newFixture(t, content)
	initialZoom := f.viewer.Zoom()
	f.viewer.ZoomTo(8)
	content.Mode = scene.Onion
	f.viewer.SetContent(content, nil)
	if zoom := f.viewer.Zoom(); zoom != 8 {
		t.Errorf("the zoom is %v after a mode change, expected 8", zoom)
	}
	content.SubjectKey = "second"
	f.viewer.SetContent(content, nil)
	if zoom := f.viewer.Zoom(); zoom != initialZoom {
		t.Errorf("the zoom is %v for a new subject, expected %v", zoom, initialZoom)
	}
}

func TestMovedEdgesStayWithinBounds(t *testing.T) {
	box, bounds := image.Rect(20, 30, 60, 50), image.Pt(100, 80)
	rapid.Check(t, func(t *rapid.T) {
		edges := image.Pt(rapid.IntRange(-1, 1).Draw(t, "edgeX"), rapid.IntRange(-1, 1).Draw(t, "edgeY"))
		delta := image.Pt(rapid.IntRange(-200, 200).Draw(t, "dx"), rapid.IntRange(-200, 200).Draw(t, "dy"))
		moved := moveEdges(box, edges, delta, bounds)
		if !moved.In(image.Rectangle{Max: bounds}) || edges == (image.Point{}) && moved.Size() != box.Size() {
			t.Fatalf("%v became %v", box, moved)
		}
	})
}
