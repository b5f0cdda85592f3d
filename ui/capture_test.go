package ui

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/testpage"
	"redline/ui/state"
)

func TestASiteIsCapturedFromAnEmptyDirectory(t *testing.T) {
	var price atomic.Pointer[string]
	price.Store(new("$29"))
	stalled := make(chan bool, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if *price.Load() == "" {
			stalled <- true
			<-r.Context().Done()
		}
		_, _ = w.Write([]byte(`<!doctype html><link rel=icon href="data:,"><h1>Tea</h1><p><b id=price>` + *price.Load() + `</b> a month`))
	}))
	defer server.Close()
	d := newWindowDriver(testpage.NewProject(t), 1)
	captureSite := func(typed ...string) {
		t.Helper()
		d.clickControl("Capture a site…")
		d.waitUntil("the dialog", func() bool { return d.dialogs.IsModalOpen() })
		for _, text := range typed {
			d.runXdotool("type", text)
			d.waitForFrames(3)
		}
		d.pressKeys("Return")
	}

	d.waitUntil("the setup screen", func() bool { return d.app.Session.Screen == state.ScreenSetup })
	captureSite(server.URL)
	d.waitForShot("auto_index@desktop", compare.New)
	d.pressKeys("a")
	d.waitForUndecidedCount(0)
	if settings := string(d.ReadFile("redline.yaml")); !strings.Contains(settings, "url: "+server.URL) {
		t.Fatalf("the address is not in %q", settings)
	}

	price.Store(new("$79"))
	captureSite()
	d.waitForShot("auto_index@desktop", compare.Changed)
	d.waitUntil("the element's name", func() bool {
		region, _ := d.app.Comparison.CurrentRegion()
		element, _ := d.app.Comparison.PageContent.FindElement(region.Box)
		return element.Selector == "#price"
	})

	price.Store(new(""))
	captureSite()
	<-stalled
	d.pressKeys("ctrl+shift+t")
	d.waitUntil("the capture to end", func() bool { return d.app.Toasts.Current.Text == "The capture was cancelled." })
	fyne.DoAndWait(func() {
		if len(d.app.Queue.StoredRuns) != 2 {
			t.Errorf("there are %d runs, expected 2", len(d.app.Queue.StoredRuns))
		}
	})
}
