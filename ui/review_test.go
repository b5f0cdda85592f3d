package ui

import (
	"context"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/overview"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/ui/dialog"
	"redline/ui/scene"
	"redline/ui/state"
)

// demoCause identifies a cause of the demo independently of how the engine words it.
type demoCause struct {
	aspect compare.Aspect
	shot   shot.Name
}

var (
	demoClock   = demoCause{compare.AspectContent, "account/dashboard"}
	demoPrice   = demoCause{compare.AspectContent, "shop/pricing"}
	demoRecolor = demoCause{compare.AspectColor, "checkout/cart"}
)

func (c demoCause) matchesEntry(entry overview.Entry) bool {
	return entry.Aspect == c.aspect && slices.Contains(entry.Shots, c.shot)
}

func (d *windowDriver) waitForPage(page state.Page) {
	d.Helper()
	d.waitUntil("another page", func() bool { return d.app.Session.IsOnPage(page) })
}

func (d *windowDriver) findEntryIndex(cause demoCause) (index int) {
	d.Helper()
	d.waitUntil("the cause on "+string(cause.shot), func() bool {
		index = slices.IndexFunc(d.app.Queue.Outline.Entries, cause.matchesEntry)
		return index >= 0
	})
	return index
}

func (d *windowDriver) clickCard(cause demoCause) {
	d.Helper()
	index := d.findEntryIndex(cause)
	var id record.CauseID
	fyne.DoAndWait(func() { id = d.app.Queue.Outline.Entries[index].ID })
	d.clickControl("Open cause " + string(id))
	d.waitForPage(state.PageCause)
}

// approveRemainingCauses calls approve for each contact sheet that opens, until the finish page does.
func (d *windowDriver) approveRemainingCauses(approve func()) {
	d.Helper()
	var undecidedCount int
	d.waitUntil("a contact sheet", func() bool {
		undecidedCount = d.app.Queue.Outline.CountUndecidedEntries()
		return d.app.Session.IsOnPage(state.PageCause)
	})
	for ; undecidedCount > 0; undecidedCount-- {
		approve()
		d.waitUntil("the approval", func() bool { return d.app.Queue.Outline.CountUndecidedEntries() == undecidedCount-1 })
	}
	d.waitForPage(state.PageFinish)
}

func (d *windowDriver) assertDemoCommitted() {
	d.Helper()
	d.waitUntil("the commit", func() bool { return strings.HasPrefix(d.app.Toasts.Current.Text, "Committed") })
	if status, subject := d.RunGit("status", "--short"), d.RunGit("log", "-1", "--format=%s"); status != "" || subject != "Update 8 baselines\n" {
		d.Fatalf("the commit is %q, and leaves:\n%s", subject, status)
	}
	service, err := review.Open(d.Dir)
	d.RequireNoError(err)
	report, err := service.Runs.CheckSource(d.Context(), source.Directories{}, review.RunOptions{})
	d.RequireNoError(err)
	if worst := report.Results[0]; report.Run.OpenCounts[compare.VerdictPass] != 9 || worst.Shot != demoPrice.shot || worst.Rejection == nil {
		d.Fatalf("got %v, expected only the wrong price to fail", report.Run.OpenCounts)
	}
}

func TestTheDemoIsReviewedByKeyboardAlone(t *testing.T) {
	d := newDemoOverviewDriver(t)
	openCard := func(cause demoCause) {
		d.pressKeys(slices.Concat([]string{"q"}, slices.Repeat([]string{"Up"}, 2), slices.Repeat([]string{"Left"}, 3))...)
		d.pressKeys(append(slices.Repeat([]string{"Right"}, d.findEntryIndex(cause)), "Return")...)
		d.waitUntil("the contact sheet", func() bool { return cause.matchesEntry(*d.app.Pages.CurrentEntry()) })
	}
	openCard(demoClock)
	d.pressKeys("Return")
	d.waitForShot("account/dashboard", compare.Changed)
	d.pressKeys("i")
	d.waitForShot("account/dashboard", compare.Match)

	openCard(demoPrice)
	d.pressKeys("r")
	d.typeText("Should be 29")
	d.pressKeys("shift+Return")
	d.typeText("as agreed")
	d.pressKeys("Return")
	d.approveRemainingCauses(func() { d.pressKeys("a") })
	d.pressKeys("ctrl+k")
	d.waitUntil("the commit dialog", func() bool { return d.dialogs.IsModalOpen() })
	d.pressKeys("Return")
	d.assertDemoCommitted()
	if seal := string(d.ReadFile(".redline/seals/shop/pricing.json")); !strings.Contains(seal, `"Should be 29\nas agreed"`) || !strings.Contains(seal, `"region"`) {
		t.Fatalf("the seal lacks the pinned note:\n%s", seal)
	}
}

func TestTheDemoIsReviewedByMouseAlone(t *testing.T) {
	d := newDemoOverviewDriver(t)
	d.clickControl("Shots")
	d.clickControl("Open shot account/dashboard")
	d.waitForShot("account/dashboard", compare.Changed)
	d.clickControl("Ignore this change")
	d.waitForShot("account/dashboard", compare.Match)
	d.clickControl("Overview")

	// A comment is pinned to a point of one occurrence's shot, and the sheet is as it was left.
	d.clickCard(demoRecolor)
	d.clickControl("Tick occurrence 2")
	d.clickControl("Open occurrence 1")
	var pinned image.Point
	d.waitUntil("the occurrence", func() bool {
		region, _ := d.app.Comparison.CurrentRegion()
		if !d.screen.Viewer.IsDrawn() || region.Box != d.app.Pages.CurrentEntry().Occurrences[0].Box {
			return false
		}
		pinned = region.Rect().Min
		return true
	})
	d.clickControl("Comment")
	d.clickAt(d.toWindowPosition(scene.After, pinned.X, pinned.Y))
	d.typeText("a darker shade?")
	d.clickControl("Save the comment")
	d.waitUntil("a comment at the point", func() bool {
		comments := d.app.Queue.Outline.Summary.Comments
		return len(comments) == 1 && comments[0].Kind == record.AnchorPoint && pinned.In(comments[0].Example.Box.Rect().Inset(-4))
	})
	d.clickControl("Back")
	d.clickControl("Tick all")

	d.clickControl("Overview")
	d.clickCard(demoPrice)
	d.clickControl("Reject…")
	d.clickControl("Reject")
	d.approveRemainingCauses(func() { d.clickControl("Approve the ticked") })

	d.clickControl("Copy as Markdown")
	d.waitUntil("the Markdown", func() bool { return strings.Contains(d.fyneApp.Clipboard().Content(), "\na darker shade?\n") })
	pagePath := filepath.Join(t.TempDir(), "review.html")
	fyne.DoAndWait(func() {
		d.dialogs.Picker = func(context.Context, dialog.PickerRequest) (string, error) { return pagePath, nil }
	})
	d.clickControl("Save as HTML…")
	d.waitUntil("the HTML file", func() bool {
		page, _ := os.ReadFile(pagePath)
		return strings.Count(string(page), "data:image/png") == 4
	})
	d.clickControl("Commit…")
	d.clickControl("Commit now")
	d.assertDemoCommitted()
}
