package ui

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"redline/assets"
	"redline/compare"
	"redline/compare/raster"
	"redline/internal/review"
	"redline/internal/testpage"
	"redline/ui/scene"
	"redline/ui/state"
)

func TestACaptureIsWatchedViewedMaskedApprovedAndUndone(t *testing.T) {
	project := testpage.NewProject(t)
	before, after := page{}, page{ButtonColor: testpage.ColorFromHex(0x2060E0)}
	project.WriteFile("baselines/home.png", before.PNG())
	d := newWindowDriver(project, 1)
	d.waitUntil("the empty project", func() bool { return d.app.Session.Screen == state.ScreenReview && !d.app.Session.Loading })
	d.WriteFile("captures/home.png", after.PNG())
	d.waitForShot("home", compare.Changed)

	green, blue := raster.RGBA(0x28, 0xA7, 0x45, 255), raster.RGBA(0x20, 0x60, 0xE0, 255)
	samplePoint := before.ButtonBox().Min.Add(image.Pt(12, 8))
	d.waitForPixel(scene.Before, samplePoint, green)
	d.dragPointer(d.toWindowPosition(scene.After, before.ButtonBox().Min.X+70, 200), d.toWindowPosition(scene.After, 100, 200))
	d.waitForPixel(scene.After, samplePoint, blue)
	d.clickControl("Side by side")
	d.waitForPixel(scene.Before, samplePoint, green)
	d.waitForPixel(scene.After, samplePoint, blue)
	d.clickControl("Onion skin")
	d.waitForPixel(scene.After, samplePoint, blue.WithAlpha(128).CompositeOver(green))
	d.clickControl("Blink")
	d.waitForPixel(scene.After, samplePoint, green)
	d.waitForPixel(scene.After, samplePoint, blue)
	d.clickControl("Diff")
	d.waitForPixel(scene.After, samplePoint, compare.ChangeColor)

	box := before.ButtonBox().Inset(-10)
	d.clickControl("Draw an ignore region")
	d.dragPointer(d.toWindowPosition(scene.After, box.Min.X, box.Min.Y), d.toWindowPosition(scene.After, box.Max.X, box.Max.Y))
	d.waitForShot("home", compare.Match)
	d.pressKeys("Delete")
	d.waitForShot("home", compare.Changed)

	d.clickControl("Approve")
	d.waitUntil("the capture's bytes", func() bool { return bytes.Equal(d.ReadFile("baselines/home.png"), after.PNG()) })
	d.pressKeys("ctrl+z")
	d.waitUntil("the old bytes", func() bool { return bytes.Equal(d.ReadFile("baselines/home.png"), before.PNG()) })
	d.waitForUndecidedCount(1)
}

func TestMasksAreExactAtAnyZoomAndScale(t *testing.T) {
	for _, scale := range []float32{1, 1.5, 2} {
		t.Run(fmt.Sprint(scale), func(t *testing.T) {
			project := testpage.NewProject(t)
			project.WritePair("home", page{}, page{Price: "$78.00", Padding: 6})
			d := newWindowDriver(project, scale)
			d.waitForShot("home", compare.Changed)
			d.pressKeys("2", "0", "shift+equal", "shift+equal", "shift+equal", "shift+equal", "m")
			waitForSealText := func(expected string) {
				t.Helper()
				d.waitUntil(expected, func() bool { return strings.Contains(string(d.ReadFile(".redline/seals/home.json")), expected) })
			}
			// The view is the capture, whose content lies 6 px below the baseline's.
			d.dragPointer(d.toWindowPosition(scene.After, 572, 272), d.toWindowPosition(scene.After, 592, 294))
			waitForSealText(`"572,266,20,22"`)
			d.dragPointer(d.toWindowPosition(scene.Before, 582, 283), d.toWindowPosition(scene.Before, 579, 285))
			waitForSealText(`"569,268,20,22"`)
			d.dragPointer(d.toWindowPosition(scene.After, 589, 296), d.toWindowPosition(scene.After, 594, 293))
			waitForSealText(`"569,268,25,19"`)
			d.waitForShot("home", compare.Moved)
		})
	}
}

func newDemoOverviewDriver(t *testing.T) *windowDriver {
	project := testpage.NewProject(t)
	project.RequireNoError(review.WriteDemo(t.Context(), project.Dir, assets.Demo()))
	project.InitRepository()
	d := newWindowDriver(project, 1)
	d.waitUntil("the overview", func() bool { return d.app.Session.IsOnPage(state.PageOverview) && len(d.app.Queue.Outline.Entries) > 0 })
	return d
}

func newDemoDriver(t *testing.T) *windowDriver {
	d := newDemoOverviewDriver(t)
	d.waitForShot("account/dashboard", compare.Changed)
	return d
}

func TestAHeldKeyApprovesOnceAndTypingDecidesNothing(t *testing.T) {
	d := newDemoDriver(t)
	d.runXdotool("keydown", "a", "sleep", "1.5", "keyup", "a")
	d.waitForUndecidedCount(9)
	d.pressKeys("slash")
	d.runXdotool("type", "a gift")
	d.waitForShot("shop/gift-cards", compare.New)
	d.pressKeys("Escape", "Escape", "shift+slash", "a", "Escape")
	d.waitForUndecidedCount(9)
}

func TestAClickCountsAlthoughItsPaneIsRebuiltDuringIt(t *testing.T) {
	d := newDemoDriver(t)
	slowClick := func(from, to string) {
		d.movePointer(d.locateControl(from))
		d.runXdotool("mousedown", "1")
		d.waitForFrames(2)
		fyne.DoAndWait(func() { d.applyChange(state.ChangeShot) })
		d.waitForFrames(2)
		d.movePointer(d.locateControl(to))
		d.runXdotool("mouseup", "1")
		d.waitForFrames(2)
	}
	slowClick("Reject…", "Approve")
	d.waitForUndecidedCount(10)
	slowClick("Approve", "Approve")
	d.waitForUndecidedCount(9)
}

func TestDialogsEditASharedMaskAndASetting(t *testing.T) {
	d := newDemoDriver(t)
	d.pressKeys("shift+m")
	d.clickControl("Percent")
	d.clickControl("This folder")
	d.clickControl("Save")
	d.waitForShot("account/dashboard", compare.Match)
	d.pressKeys("ctrl+comma")
	d.clickControl("Only this shot")
	d.clickControl("Advanced")
	d.clickControl("off")
	d.clickControl("Save")
	d.waitForShot("account/dashboard", compare.Skipped)
	if text := string(d.ReadFile("redline.yaml")); !strings.Contains(text, "account/**:\n    ignore:\n      - [90.16%, ") || !strings.Contains(text, "account/dashboard:\n    mode: off") {
		t.Fatalf("got:\n%s", text)
	}
}

func TestTheReadoutAndTheCropAreCopied(t *testing.T) {
	project := testpage.NewProject(t)
	project.WritePair("home", page{}, page{ButtonColor: testpage.ColorFromHex(0x2060E0)})
	d := newWindowDriver(project, 1)
	d.waitForShot("home", compare.Changed)
	corner := page{}.ButtonBox().Min
	d.pressKeys("0")
	d.movePointer(d.toWindowPosition(scene.After, corner.X+10, corner.Y+5))
	d.pressKeys("ctrl+c")
	expected := fmt.Sprintf("%d, %d  #28A745 → #2060E0", corner.X+10, corner.Y+5)
	d.waitUntil(expected, func() bool { return d.fyneApp.Clipboard().Content() == expected })

	d.pressKeys("c")
	d.waitUntil("the copy", func() bool { return strings.HasPrefix(d.app.Toasts.Current.Text, "Copied the change") })
	pasted, err := exec.Command("xclip", "-out", "-selection", "clipboard", "-target", "image/png").Output()
	d.RequireNoError(err)
	if config, err := png.DecodeConfig(bytes.NewReader(pasted)); err != nil || config.Height != 100 {
		t.Fatalf("got %+v, %v", config, err)
	}
}

func TestEveryActionIsSafeOnEveryScreen(t *testing.T) {
	d := newDemoDriver(t)
	pair := []string{d.Dir + "/captures/home.png", d.Dir + "/captures/shop/pricing.png"}
	openProject := func() { d.app.OpenProject(d.Dir, "") }
	for _, target := range []struct {
		screen state.Screen
		page   state.Page
		open   func()
	}{
		{screen: state.ScreenReview, page: state.PageCause, open: openProject},
		{screen: state.ScreenReview, page: state.PageFinish, open: openProject},
		{screen: state.ScreenReview, page: state.PageShot, open: openProject},
		{screen: state.ScreenBaselines, open: openProject},
		{screen: state.ScreenPair, open: func() { d.app.OpenPaths(pair) }},
		{screen: state.ScreenSetup, open: func() { d.app.OpenProject(t.TempDir(), "") }},
		{screen: state.ScreenWelcome, open: d.app.CloseProject},
	} {
		// isAtTarget takes one step towards target if it returns false.
		isAtTarget := func() bool {
			session, entries := &d.app.Session, d.app.Queue.Outline.Entries
			switch {
			case session.IsReviewScreen() && target.screen == state.ScreenBaselines:
				d.app.ShowScreen(target.screen)
			case session.Screen != target.screen:
				target.open()
			case !session.IsReviewScreen() || session.Page == target.page:
				return true
			case target.page != state.PageCause:
				d.app.ShowPage(target.page)
			case len(entries) > 0:
				d.app.Pages.OpenEntry(entries[len(entries)-1].ID)
			default:
				d.app.Runs.ShowRun(1)
			}
			return false
		}
		for _, action := range d.actions.allActions() {
			// These open a file picker or another project.
			named := &d.actions.named
			if action == named.OpenProject || action == named.OpenDemo || action == named.SaveReview || slices.Equal(action.Keys, commandKey(fyne.KeyI)) {
				continue
			}
			// Skipping a disabled action here saves waiting for frames.
			isDisabled := false
			fyne.DoAndWait(func() { isDisabled = d.scheduler.IsIdle() && isAtTarget() && !action.IsEnabled() })
			if isDisabled {
				continue
			}
			d.waitUntil("the screen", func() bool {
				if strings.Contains(d.app.Toasts.Current.Text, "internal error") {
					t.Errorf("before %q: %s", action.Name, d.app.Toasts.Current.Text)
					d.app.Toasts.DismissToast()
				}
				d.dialogs.CloseModal()
				return isAtTarget()
			})
			fyne.DoAndWait(action.RunIfEnabled)
		}
	}
}

func TestEveryActionHasAKeyAndItsOwnName(t *testing.T) {
	skipWithoutDisplay(t)
	var w *window
	fyne.DoAndWait(func() { w = newWindow(fyne.CurrentApp(), fyneScheduler{}) })
	var names []string
	for _, action := range w.actions.allActions() {
		if len(action.Keys) == 0 || w.menuBar.items[action] == nil || slices.Contains(names, action.Name) {
			t.Errorf("%q lacks a key or a menu item, or is there twice", action.Name)
		}
		names = append(names, action.Name)
	}
}

func TestTheMetadataAgreesWithFyneApp(t *testing.T) {
	file, err := os.ReadFile("../FyneApp.toml")
	for _, expected := range []string{metadata.ID, metadata.Name} {
		if !strings.Contains(string(file), `"`+expected+`"`) {
			t.Errorf("FyneApp.toml lacks %q (%v)", expected, err)
		}
	}
}
