package ui

import (
	"context"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"

	"redline/compare"
	"redline/internal/shot"
	"redline/internal/testpage"
	"redline/ui/dialog"
	"redline/ui/scene"
	"redline/ui/widgets"
)

// waitForFullText waits for a line that is exactly text, and has room for all of it.
func (d *windowDriver) waitForFullText(text string) {
	d.Helper()
	d.waitUntil("the whole text "+text, func() bool {
		return findObject(d.topLayer(), func(object fyne.CanvasObject) bool {
			line, isText := object.(*widgets.Text)
			return isText && line.String() == text && line.Size().Max(line.MinSize()) == line.Size()
		}) != nil
	})
}

func TestNamesReadoutSidebarAndDropInAPickedProject(t *testing.T) {
	const name = "e2e/shop.spec.ts/basket-with-a-long-list-of-items-narrow-linux"
	project := testpage.NewProject(t)
	project.WritePair(name, page{}, page{ButtonColor: testpage.ColorFromHex(0x2060E0)})
	project.WritePair("e2e/shop.spec.ts/basket-with-a-long-list-of-items-wide-linux", page{}, page{})
	d := newWindowDriver(testpage.NewProject(t), 1)
	t.Cleanup(func() { fyne.DoAndWait(func() { d.preferences.setSidebarWidth(0) }) })
	d.waitUntil("the setup screen", d.app.Session.HasProject)
	fyne.DoAndWait(func() {
		d.dialogs.Picker = func(context.Context, dialog.PickerRequest) (string, error) { return project.Dir, nil }
	})
	d.pressKeys("ctrl+o")
	d.waitUntil("the picked project", func() bool { return len(d.app.Queue.Items) == 2 })
	d.openShot(name, compare.Changed)

	d.movePointer(d.toWindowPosition(scene.After, page{}.ButtonBox().Min.X+10, page{}.ButtonBox().Min.Y+5))
	d.waitForFullText("#2060E0")
	d.waitForFullText("narrow")

	var zoom float64
	var edge fyne.Position
	fyne.DoAndWait(func() {
		zoom = d.screen.Viewer.Zoom()
		edge = d.fyneApp.Driver().AbsolutePositionForObject(d.screen.Viewer).AddXY(-3, 200)
	})
	d.dragPointer(edge, edge.AddXY(150, 0))
	d.waitUntil("a wider sidebar, and a refitted image", func() bool {
		return d.preferences.sidebarWidth() > edge.X+100 && d.screen.Viewer.Zoom() < zoom
	})

	rowCenter := d.locateControl(rowTitlePrefix + "wide")
	export := storage.NewFileURI(project.Dir + "/captures/" + name + ".png")
	fyne.DoAndWait(func() { d.handleDrop(rowCenter, []fyne.URI{export}) })
	d.waitUntil("the export on the shot of that row", func() bool {
		return d.app.Designs.ShowsPair() && d.app.Session.Labels.Label(d.app.List.Current) == "wide"
	})
	d.clickControl("Nudge right")
	d.waitForFullText("x +1, y +0")
}

// openShot opens the shot name in the viewer, and waits until it is drawn with status.
func (d *windowDriver) openShot(name string, status compare.Status) {
	d.Helper()
	fyne.DoAndWait(func() { d.app.Pages.OpenShot(shot.Name(name)) })
	d.waitForShot(name, status)
}
