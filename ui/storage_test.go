package ui

import (
	"strings"
	"testing"

	"redline/compare"
	"redline/internal/testpage"
)

func TestPruningFromTheStorageDialog(t *testing.T) {
	project := testpage.NewProject(t)
	project.WritePair("home", page{}, page{Price: "$78.00"})
	d := newWindowDriver(project, 1)
	d.waitForShot("home", compare.Changed)
	d.WriteFile("captures/home.png", page{Price: "$11.00"}.PNG())
	d.waitUntil("a second run", func() bool { return len(d.app.Queue.StoredRuns) == 2 })

	d.pressKeys("ctrl+u")
	d.clickControl("Only the newest")
	d.waitUntil("the prune plan", func() bool { return d.dialogs.IsModalOpen() })
	d.pressKeys("Return")
	d.waitUntil("no prune from Enter", func() bool { return !d.dialogs.IsModalOpen() && len(d.app.Queue.StoredRuns) == 2 })

	d.pressKeys("ctrl+u")
	d.clickControl("Only the newest")
	d.clickControl("Prune")
	d.waitUntil("the prune", func() bool {
		return len(d.app.Queue.StoredRuns) == 1 && strings.HasPrefix(d.app.Toasts.Current.Text, "Removed 1 run and 1 image, and freed")
	})
	d.waitForShot("home", compare.Changed)
}
