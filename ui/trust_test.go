package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"redline/internal/testpage"
)

func TestAProjectContactsNothingUntilItIsTrusted(t *testing.T) {
	project, receiver := testpage.NewProject(t), testpage.NewReceiver(t, nil)
	t.Setenv("HOOK", receiver.URL+"/hunter2")
	project.WriteFile("redline.yaml", []byte("webhooks: {url_env: HOOK, format: slack}"))
	project.WritePair("home", page{}, page{Price: "$78.00"})
	d := newWindowDriver(project, 1)
	waitForState := func(description string, runCount, postCount int, isPrompting bool) {
		t.Helper()
		d.waitUntil(description, func() bool {
			return len(d.app.Queue.StoredRuns) == runCount && len(receiver.Posts()) == postCount && d.dialogs.IsModalOpen() == isPrompting
		})
	}
	waitForState("the question", 1, 0, true)
	d.pressKeys("Return")
	d.waitUntil("no trust from Enter", func() bool {
		ungranted := d.app.Trust.Ungranted
		return len(ungranted) == 1 && strings.HasPrefix(ungranted[0].Target, receiver.URL) && !strings.Contains(ungranted[0].Target, "hunter2")
	})
	d.WriteFile("captures/home.png", page{Price: "$11.00"}.PNG())
	waitForState("a run that neither sends nor asks again", 2, 0, false)

	d.pressKeys("ctrl+comma")
	d.clickControl("Trust…")
	d.clickControl("Trust")
	d.waitUntil("trust", func() bool { return len(d.app.Trust.Ungranted) == 0 })
	d.WriteFile("captures/home.png", page{Price: "$22.00"}.PNG())
	waitForState("the shot's message and the run's", 3, 2, false)

	fyne.DoAndWait(func() {
		d.app.CloseProject()
		d.app.OpenProject(d.Dir, "")
	})
	waitForState("the project again, with no question", 3, 2, false)
	d.pressKeys("ctrl+r")
	waitForState("a check that repeats nothing", 4, 2, false)

	t.Setenv("HOOK", receiver.URL+"/other")
	d.WriteFile("captures/home.png", page{Price: "$33.00"}.PNG())
	waitForState("a question about the new address", 5, 2, true)
}
