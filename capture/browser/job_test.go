package browser

import (
	"bytes"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"redline/capture/site"
	"redline/internal/shot"
)

func TestAShotUsesItsFirstRouteWithoutRedirect(t *testing.T) {
	t.Parallel()
	mux := newPageMux(map[string]string{
		"/new": "new", "/folder/": "folder",
		"/script":  `<script>setTimeout(() => location.replace('/new'), 800)</script>`,
		"/router":  `<script>history.replaceState(0, '', '/new')</script>`,
		"/refresh": `<meta http-equiv=refresh content="2; url=/new">`,
		"/query":   `query<script>history.replaceState(0, '', '?tab=1#top')</script>`,
	})
	mux.Handle("/old", http.RedirectHandler("/new", http.StatusFound))
	shots := takeAllShots(t, openSite(t, parseProfile(t, "url: "+startServer(t, mux)+`
crawl: false
pages:
	lost: [/old, /script, /router, /refresh, /gone]
	slash: [/folder, /new]
	query: [/gone, /query, /new]`)))
	shots.assertText(t, "slash", "folder")
	shots.assertText(t, "query", "query")
	shots.assertError(t, "lost", "no route is usable: /old redirects to /new; /script redirects to /new; /router redirects to /new; /refresh redirects to /new; /gone answered 404 Not Found")
}

func TestStepsMakeFlows(t *testing.T) {
	t.Parallel()
	v := openSite(t, parseProfile(t, "url: "+startServer(t, newPageMux(map[string]string{
		"/": `<style>i:not(:hover) + u { display: none }</style><i>help</i><u>tip</u><button hidden></button>
			<button onclick="confirm('Sure?') && setTimeout(() => document.forms[0].hidden = false, 4000)">Open</button>
			<form hidden action=/next><input name=q><select name=size><option>S<option value=l>Large</select></form>`,
		"/next": `<script>setTimeout(() => document.body.append(location.search), 2000)</script>`,
	}))+`
crawl: false
pages:
	broken:
		route: /
		steps:
			- screenshot: before
			- press: Nonsense
			- screenshot: after
			- screenshot: later
	flow:
		route: /
		steps:
			- hover: i
			- screenshot: tip
			- click: button
			- wait: form
			- fill: {select: Large, input: tea}
			- press: Enter
			- screenshot: sent
	ended:
		route: /
		steps: [screenshot: first, screenshot: second, screenshot: third]`))
	shots, _ := takeShots(t, v, site.Callbacks{
		ShouldCapture: func(name shot.Name) bool { return name != "ended/first@s" },
		OnShot:        func(s site.Shot) bool { return s.Name != "ended/second@s" },
	})
	shots.assertNames(t, "broken/after broken/before broken/later ended/second flow/sent flow/tip")
	shots.assertText(t, "flow/tip", "helptip")
	shots.assertText(t, "flow/sent", "?q=tea&size=l")
	shots.assertText(t, "broken/before", "help")
	for _, name := range []shot.Name{"broken/after", "broken/later"} {
		shots.assertError(t, name, `the step "press Nonsense" on line 9 failed: Unknown key: "Nonsense"`)
	}
}

func TestFlowsThatChangeTheSiteGoLastAndOnce(t *testing.T) {
	t.Parallel()
	var count, loads atomic.Int32
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		loads.Add(1)
		if r.Method == http.MethodPost {
			count.Add(1)
		}
		_, _ = fmt.Fprintf(w, `<!doctype html><p>count %d<form method=post><button>Add</button></form>
			<script>document.body.append('seen ', localStorage.seen ?? 'never', document.cookie); localStorage.seen = document.cookie = 'before'</script>`, count.Load())
	})
	v := openSite(t, parseProfile(t, "url: "+startServer(t, mux)+`
crawl: false
pages:
	a: {route: /, steps: [screenshot: before, click: button, screenshot: after]}
	b: {route: /, steps: [click: button]}
	c: {route: /, steps: [click: p]}`))
	shots, _ := takeShots(t, v, site.Callbacks{OnShot: func(s site.Shot) bool {
		before := loads.Load()
		again := s.Retake()
		if again.Err != nil || again.Name != s.Name || !bytes.Equal(again.PNG, s.PNG) {
			t.Errorf("%s differs when it is taken again (error: %v)", s.Name, again.Err)
		}
		if fresh := loads.Load() > before; fresh != (s.Name == "a/before@s" || s.Name == "c@s") {
			t.Errorf("%s: taken again from a new page: %t", s.Name, fresh)
		}
		return true
	}})
	shots.assertText(t, "a/before", "count 0", "seen never")
	shots.assertText(t, "c", "count 0", "seen never")
	shots.assertText(t, "a/after", "count 1")
	shots.assertText(t, "b", "count 2")
}

func TestAPageThatTimesOutFailsAlone(t *testing.T) {
	t.Parallel()
	mux := newPageMux(map[string]string{"/": "fine", "/loop": "<script>setTimeout(() => { const call = new XMLHttpRequest(); call.open('GET', '/hang', false); call.send() }, 1)</script>", "/image": "<img src=/hang>"})
	mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	shots := takeAllShots(t, openSite(t, parseProfile(t, "url: "+startServer(t, mux)+`
timeout: 8s
pages: {fine: /, loop: /loop, image: /image, step: {route: /, steps: [click: .absent]}}`)))
	shots.assertText(t, "fine", "fine")
	shots.assertError(t, "loop", "/loop could not be loaded: the page did not respond for 8s")
	shots.assertError(t, "image", "/image could not be loaded: /hang was still loading after 8s")
	shots.assertError(t, "step", `the step "click .absent" on line 4 failed: nothing visible matched it in 8s`)
}
