package browser

import (
	"bytes"
	"fmt"
	"image"
	"net/http"
	"slices"
	"strings"
	"testing"

	"redline/capture/site"
	"redline/internal/record"
	"redline/internal/shot"
)

const (
	// marker is 20 px square. A test finds it by its colour.
	marker      = `<div style="width: 20px; height: 20px; flex: none; background: #0f0"></div>`
	markerArea  = 20 * 20
	green       = "#00ff00"
	blue        = "#0000ff"
	magenta     = "#ff00ff"
	tallContent = `<div style="height: 980px; flex: none">rows</div>` + marker
	blueBar     = `height: 40px; width: 100%; background: #00f`
)

// findColor returns the bounds and the count of a screenshot's pixels that have a colour.
func (a shotMap) findColor(t testing.TB, name shot.Name, color string) (bounds image.Rectangle, count int) {
	t.Helper()
	var red, green, blue uint32
	_, err := fmt.Sscanf(color, "#%02x%02x%02x", &red, &green, &blue)
	requireNoError(t, err)
	img := a.decodeImage(t, name)
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if r, g, b, _ := img.At(x, y).RGBA(); r>>8 == red && g>>8 == green && b>>8 == blue {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
				count++
			}
		}
	}
	return bounds, count
}

func (a shotMap) assertColorBounds(t testing.TB, name shot.Name, color string, expected image.Rectangle) {
	t.Helper()
	if bounds, count := a.findColor(t, name, color); bounds != expected || count != expected.Dx()*expected.Dy() {
		t.Errorf("%s has %d pixels of %s in %v, expected all of %v", name, count, color, bounds, expected)
	}
}

// assertMarkers checks that count markers are wholly visible.
func (a shotMap) assertMarkers(t testing.TB, name shot.Name, count int) {
	t.Helper()
	if bounds, area := a.findColor(t, name, green); area != count*markerArea {
		t.Errorf("%s, of size %v, has %d marker pixels in %v, expected %d", name, a.decodeImage(t, name).Bounds().Size(), area, bounds, count*markerArea)
	}
}

func (a shotMap) assertSize(t testing.TB, name shot.Name, width, height int) {
	t.Helper()
	if size := a.decodeImage(t, name).Bounds().Size(); size != image.Pt(width, height) {
		t.Errorf("%s has size %v, expected %d × %d", name, size, width, height)
	}
}

// captureInlinePages captures pages, which holds HTML by page name. handlers serves further routes.
// A page's entry in overrides is added to its settings.
func captureInlinePages(t *testing.T, pages, overrides map[string]string, handlers map[string]http.HandlerFunc) shotMap {
	routes := map[string]string{}
	var lines strings.Builder
	for name, html := range pages {
		routes["/"+name] = html
		fmt.Fprintf(&lines, "\n\t%s: {route: /%[1]s, %s}", name, overrides[name])
	}
	mux := newPageMux(routes)
	for route, handler := range handlers {
		mux.Handle(route, handler)
	}
	return takeAllShots(t, openSite(t, parseProfile(t, "url: "+startServer(t, mux)+"\ncrawl: false\npages:"+lines.String())))
}

func TestScrollContainersAreCapturedWhole(t *testing.T) {
	t.Parallel()
	const shell = `<div style="height: 100vh; overflow: hidden; display: flex; flex-direction: column"><header style="height: 40px"></header>
		<main style="flex: 1; overflow: auto">` + tallContent + `</main><footer style="` + blueBar + `"></footer></div>`
	const rows = `<div id=list style="height: 200px; overflow: auto"><div id=rows style="height: 1000px; position: relative"></div></div>`
	pages := map[string]string{
		"shell": shell, "steps": shell,
		"fixed": `<main style="position: fixed; inset: 40px 0; overflow: auto">` + tallContent + `</main><footer style="position: fixed; bottom: 0; ` + blueBar + `"></footer>`,
		"body":  `<style>html, body { height: 100% } html { overflow: hidden } body { overflow: auto }</style><div style="height: 100%"></div>` + tallContent,
		"grid": `<div style="height: 100vh; display: grid; grid: repeat(2, minmax(0, 1fr)) / 1fr 1fr">` +
			strings.Repeat(`<div style="overflow: auto; background: #fff">`+tallContent+`</div>`, 4) + `</div>`,
		"modal":  `<dialog id=d style="max-height: 200px; overflow: auto">` + tallContent + `</dialog><script>d.showModal()</script>`,
		"menu":   `<div style="position: absolute; height: 100px; width: 99px; overflow: auto; background: #fff">` + tallContent + `</div><div style="height: 150px"></div>` + marker,
		"closed": `<div style="height: 0; overflow: hidden"><div style="height: 100px; overflow: auto">` + tallContent + `</div></div>`,
		"frame":  `<iframe style="display: block" srcdoc='` + tallContent + `'></iframe>` + marker,
		"wide": `<div style="display: flex; overflow: auto"><b style="position: sticky; left: 0; flex: 0 0 100px; background: #fff"></b>` +
			strings.Repeat(`<i style="flex: 0 0 130px"></i>`+marker, 7) + `</div>`,
		"lazy": `<main style="height: 100vh; overflow: auto"><div style="height: 900px"></div><div id=late style="height: 20px"></div></main>
			<script>new IntersectionObserver(([entry]) => { late.innerHTML = entry.isIntersecting ? '` + marker + `' : '' }).observe(late)</script>`,
		"virtual": rows + `<script>(list.onscroll = () => { const first = Math.floor(list.scrollTop / 50);
			rows.innerHTML = [0, 1, 2, 3, 4].map((i) => first + i).filter((i) => i < 20).map((i) =>
				'<div style="position: absolute; top: ' + i * 50 + 'px">row ' + i + '` + marker + `</div>').join('') })()</script>`,
		"endless": `<main id=list style="height: 100vh; overflow: auto"><div id=end style="height: 1px"></div></main><script>let isVisible;
			const load = () => { end.insertAdjacentHTML('beforebegin', '<div style="height: 500px">more</div>'); setTimeout(() => isVisible && load(), 900) };
			new IntersectionObserver(([entry]) => (isVisible = entry.isIntersecting) && load()).observe(end)</script>`,
		"wheel": `<main onwheel="scrollTop += event.deltaY" style="height: 100px; overflow: hidden">` + tallContent + `</main>`,
		"hover": `<style>main { height: 100px; overflow: hidden } main:hover { overflow: auto }</style><main>` + tallContent + `</main>`,
		"cut":   `<main style="height: 100px; overflow: hidden">` + tallContent + `</main>`,
		"long":  `<main style="height: 100vh; overflow: auto"><div style="height: 900000px"></div></main>`,
	}
	shots := captureInlinePages(t, pages, map[string]string{
		"steps": `steps: [{screenshot: main, element: main}, {screenshot: rows, element: main > div}, scroll: bottom, {screenshot: end, area: viewport}, screenshot: page,
			{screenshot: after, area: viewport}]`,
	}, nil)
	for name, count := range map[shot.Name]int{
		"shell": 1, "fixed": 1, "body": 1, "grid": 4, "modal": 1, "menu": 2, "closed": 0, "frame": 2, "wide": 7, "lazy": 1, "virtual": 20, "steps/main": 1, "steps/end": 1,
		"wheel": 1, "hover": 1, "cut": 0,
	} {
		shots.assertMarkers(t, name, count)
	}
	for _, name := range []shot.Name{"shell", "fixed", "steps/page"} {
		shots.assertSize(t, name, 400, 1080)
		shots.assertColorBounds(t, name, blue, image.Rect(0, 1040, 400, 1080))
	}
	shots.assertSize(t, "steps/main", 400, 1000)
	shots.assertSize(t, "steps/rows", 400, 980)
	shots.assertSize(t, "closed", 400, 300)
	shots.assertSize(t, "long", 400, 20000)
	shots.assertText(t, "virtual", "row 0", "row 19")
	if count := strings.Count(site.NewContent(shots.getShot(t, "endless").Snapshot).Text, "more"); count != 4 {
		t.Errorf("the endless list has %d batches, expected its first and 3 more", count)
	}
	if !bytes.Equal(shots.getShot(t, "steps/end").PNG, shots.getShot(t, "steps/after").PNG) {
		t.Error("the page is not restored after a full-page screenshot")
	}
}

func TestOffscreenAndCoveredContentIsCaptured(t *testing.T) {
	t.Parallel()
	embed := startServer(t, newPageMux(map[string]string{
		"/": marker, "/tall": tallContent,
		"/lazy": `<script>new IntersectionObserver(([entry]) => entry.isIntersecting && (document.body.innerHTML = '` + marker + `')).observe(document.documentElement)</script>.`,
	}))
	const spacer = `<div style="height: 900px"></div>`
	const bottomButton = spacer + `<button>Send</button><div style="height: 100px"></div>`
	const spinner = `<style>@keyframes a { to { background: #00f } }</style><div style="width: 20px; height: 20px; background: #0f0; animation: a 1s infinite"></div>`
	const stamps = `<p>Seen <span class=m>TEXT</span> ago</p><table><tr><td class=m>TEXT<td>next</table><div class=m>TEXT</div><div style="display: flex"><b class=m>TEXT</b>end</div>
		<div class=m style="width: PERCENT%"></div><div class=m id=bar></div><script>bar.style.height = 'PERCENTpx'</script>`
	pages := map[string]string{
		"embeds": `<header style="position: fixed; ` + blueBar + `"></header>` + spacer + `<iframe src=` + embed + `></iframe>` + spacer +
			`<iframe sandbox=allow-scripts src=` + embed + `/lazy></iframe><iframe height=500 src=` + embed + `/tall></iframe>` + spacer +
			`<iframe sandbox src=` + embed + `></iframe>`,
		"sections": `<style>section { opacity: 0; transition: 1s } .seen { opacity: 1 }</style>` + strings.Repeat(`<section style="height: 250px">`+marker+`</section>`, 4) + bottomButton +
			`<script>const observer = new IntersectionObserver((entries) => entries.forEach((entry) => entry.target.classList.toggle('seen', entry.intersectionRatio > 0.9)), {threshold: 0.9});
			document.querySelectorAll('section').forEach((section) => observer.observe(section))</script>`,
		"listener": `<style>section, p { opacity: 0; transition: 1s } .seen { opacity: 1 }</style>` + strings.Repeat(`<section style="height: 250px">`+marker+`</section>`, 4) +
			`<p id=spinner class=seen><i style="display: block; width: 20px; height: 20px; background: #0f0"></i></p>` + bottomButton + `<script>setTimeout(() => spinner.className = '', 2000);
			const update = () => document.querySelectorAll('section').forEach((section) => section.classList.toggle('seen', Math.abs(section.getBoundingClientRect().top) < 260));
			addEventListener('scroll', () => { spinner.title = scrollY; setTimeout(update, 50) }); update()</script>`,
		"sticky": `<header style="position: sticky; top: 0; ` + blueBar + `"></header>` + bottomButton,
		"fixed": `<style>button:hover + div > div { display: block !important }</style><header style="position: fixed; top: 0; ` + blueBar + `"></header>` + spacer +
			`<button>Send</button><div style="height: 100px"><div style="display: none; position: fixed; top: 100px; left: 200px">` + marker + `</div></div>`,
		"dialogs": `<div style="position: absolute; top: 10px">` + marker + `</div><div class=m style="height: 200px">map<b>pin</b><dialog open style="top: 50px">Pay` + marker + `</dialog></div>
			<iframe class=m style="display: block" width=50 height=50 srcdoc='` + marker + `'></iframe>`,
		"short":    strings.NewReplacer("TEXT", "1 s", "PERCENT", "10").Replace(stamps),
		"long":     strings.NewReplacer("TEXT", strings.Repeat("many hours ", 20), "PERCENT", "70").Replace(stamps),
		"hidden":   hiddenTextPage,
		"attached": `<p id=host></p><script>host.attachShadow({mode: 'closed'}).innerHTML = '` + spinner + `'</script>`,
		"declared": `<div><template shadowrootmode=closed>` + spinner + `</template></div>`,
	}
	shots := captureInlinePages(t, pages, map[string]string{
		"sections": "steps: [screenshot: loaded, click: button, screenshot: clicked]",
		"listener": "steps: [screenshot: loaded, click: button, screenshot: clicked]", "sticky": "steps: [click: button]", "fixed": "steps: [hover: button]",
		"dialogs": "mask: .m", "short": "mask: .m", "long": "mask: .m",
	}, nil)
	for name, count := range map[shot.Name]int{
		"embeds": 4, "sections/loaded": 4, "sections/clicked": 4, "listener/loaded": 4, "listener/clicked": 4,
		"fixed": 1, "dialogs": 2, "attached": 1, "declared": 1,
	} {
		shots.assertMarkers(t, name, count)
	}
	for _, name := range []shot.Name{"embeds", "sticky", "fixed"} {
		shots.assertColorBounds(t, name, blue, image.Rect(0, 0, 400, 40))
	}
	if tooltip, _ := shots.findColor(t, "fixed", green); tooltip.Min.Y < 700 {
		t.Errorf("the tooltip is at %v, away from its button", tooltip)
	}
	assertOnlyVisibleTextIsRecorded(t, shots.getShot(t, "hidden"))
	shots.assertPixel(t, "dialogs", image.Pt(400, 300), image.Pt(25, 225), magenta)
	if text := site.NewContent(shots.getShot(t, "dialogs").Snapshot).Text; text != "Pay" {
		t.Errorf("the masked page's text is %q", text)
	}
	if _, count := shots.findColor(t, "short", magenta); count == 0 || !bytes.Equal(shots.getShot(t, "short").PNG, shots.getShot(t, "long").PNG) {
		t.Errorf("the masks have %d pixels, or depend on their text", count)
	}
}

func TestPageProblemsAreRecorded(t *testing.T) {
	t.Parallel()
	otherOrigin := startServer(t, http.NotFoundHandler())
	shots := captureInlinePages(t, map[string]string{
		"fallback": "index page",
		"broken": `<link rel=stylesheet href="/absent.css?token=1"><link rel=stylesheet href=/fallback><img src=/fallback><img src=/reset.png><script src=/absent.js></script>
			<style>@font-face { font-family: a; src: url(/absent.woff2) } @font-face { font-family: b; src: url(/fallback) }</style><p style="font-family: a">a<p style="font-family: b">b
			<script>setTimeout(() => { throw new TypeError('no\n price') }, 100); Promise.reject('refused')</script>`,
		"sound": `<script src=` + otherOrigin + `/analytics.js></script><iframe sandbox=allow-scripts srcdoc="<script>throw 1</script>"></iframe>
			<script>fetch('/absent'); navigator.serviceWorker.register('/worker.js').then((registration) => registration.scope)</script>`,
	}, nil, map[string]http.HandlerFunc{"/reset.png": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }})
	expected := []record.PageProblem{
		{Kind: record.ProblemException, Detail: "TypeError: no price"}, {Kind: record.ProblemException, Detail: "refused"},
		{Kind: record.ProblemFont, Detail: "/absent.woff2"}, {Kind: record.ProblemFont, Detail: "/fallback"},
		{Kind: record.ProblemImage, Detail: "/fallback"}, {Kind: record.ProblemImage, Detail: "/reset.png"},
		{Kind: record.ProblemScript, Detail: "/absent.js"},
		{Kind: record.ProblemStyleSheet, Detail: "/absent.css"}, {Kind: record.ProblemStyleSheet, Detail: "/fallback"},
	}
	if actual := shots.getShot(t, "broken").Problems; !slices.Equal(actual, expected) {
		t.Errorf("the problems are\n%v, expected\n%v", actual, expected)
	}
	if actual := shots.getShot(t, "sound").Problems; actual != nil {
		t.Errorf("a sound page has the problems %v", actual)
	}
}
