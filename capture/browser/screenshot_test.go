package browser

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"redline/capture/site"
	"redline/compare"
	"redline/internal/shot"
)

const boxes = `<meta name=viewport content="width=device-width">
	<style>div { height: 100px; background: #00f } @media (prefers-color-scheme: dark) { html { background: #000 } }</style>
	<div class=ad>advert</div><div id=banner><b style="visibility: visible">cookies</b></div><p style="height: 500px; margin: 0">words</p>
	<div id=card style="margin-left: 40px; width: 200px; background: #0f0"><div class=ad style="height: 20px"></div>card</div>`

func TestFramingSelectsTheScreenshotArea(t *testing.T) {
	t.Parallel()
	shots := takeAllShots(t, openSite(t, parseProfile(t, "url: "+startServer(t, newPageMux(map[string]string{
		"/":     boxes,
		"/long": `<div style="height: 20000px"></div><div style="height: 10px; background: #0f0"></div>`,
		"/huge": `<div style="height: 70000px"></div>`,
	}))+`
crawl: false
pages:
	long: /long
	huge: /huge
	bad: {route: /, mask: "a[["}
	flow:
		route: /
		steps:
			- {screenshot: covered, mask: .ad, hide: "#banner"}
			- {screenshot: top, area: viewport}
			- scroll: 500
			- {screenshot: bottom, area: viewport}
			- {screenshot: scrolled, mask: .ad}
			- {screenshot: card, element: "#card", mask: .ad}`)))
	page := image.Pt(400, 800)
	window := image.Pt(400, 300)
	for _, name := range []shot.Name{"flow/covered", "flow/scrolled"} {
		shots.assertPixel(t, name, page, image.Pt(399, 99), "#ff00ff")
		shots.assertPixel(t, name, page, image.Pt(50, 710), "#ff00ff")
	}
	shots.assertPixel(t, "flow/covered", page, image.Pt(399, 150), "#ffffff")
	shots.assertPixel(t, "flow/top", window, image.Pt(399, 150), "#0000ff")
	shots.assertPixel(t, "flow/bottom", window, image.Pt(230, 290), "#00ff00")
	shots.assertPixel(t, "flow/card", image.Pt(200, 100), image.Pt(199, 19), "#ff00ff")
	shots.assertPixel(t, "flow/card", image.Pt(200, 100), image.Pt(199, 20), "#00ff00")
	shots.assertPixel(t, "long", image.Pt(400, 20010), image.Pt(9, 20005), "#00ff00")
	shots.assertError(t, "huge", "the screenshot would be 70000 px long, and the limit is 60000; capture the viewport or an element instead")
	if err := shots.getShot(t, "bad").Err; err == nil || !strings.HasPrefix(err.Error(), `the mask selector "a[[" cannot be used: `) {
		t.Errorf("a bad selector gave %v", err)
	}
	for name, expected := range map[shot.Name]string{"flow/covered": "words\ncard", "flow/top": "advert\ncookies\nwords", "flow/bottom": "card", "flow/card": "card"} {
		if actual := site.NewContent(shots.getShot(t, name).Snapshot).Text; actual != expected {
			t.Errorf("%s says %q, not %q", name, actual, expected)
		}
	}
	element, _ := site.NewContent(shots.getShot(t, "flow/bottom").Snapshot).FindElement(compare.Box{X: 50, Y: 250, Width: 9, Height: 9})
	if element.Selector != "#card" || element.Box != (compare.Box{X: 40, Y: 200, Width: 200, Height: 100}) {
		t.Errorf("the card is %+v", element)
	}
}

func TestVariantsSetTheDeviceAndTheScheme(t *testing.T) {
	t.Parallel()
	mux := newPageMux(map[string]string{
		"/":     boxes + "<script>card.append(navigator.userAgent)</script>",
		"/tall": `<meta name=viewport content="width=device-width"><style>@media (pointer: coarse) and (hover: none) { html { background: #0f0 } }</style><div style="height: 900px"></div>`,
	})
	shots := takeAllShots(t, openSite(t, parseProfile(t, "url: "+startServer(t, mux)+`
area: viewport
crawl: 1
pages: {tall: {route: /tall, area: page}}
variants: [phone-dark, pixel: {device: pixel-7, scale: 1}]`)))
	shots.assertPixel(t, "auto_index@phone-dark", image.Pt(780, 1688), image.Pt(779, 500), "#000000")
	shots.assertPixel(t, "auto_index@pixel", image.Pt(412, 839), image.Pt(411, 500), "#ffffff")
	shots.assertPixel(t, "tall@phone-dark", image.Pt(780, 1800), image.Pt(9, 1799), green)
	shots.assertText(t, "auto_index@pixel", "Pixel 7")
	element, _ := site.NewContent(shots.getShot(t, "auto_index@phone-dark").Snapshot).FindElement(compare.Box{X: 90, Y: 1500, Width: 9, Height: 9})
	if element.Box != (compare.Box{X: 80, Y: 1400, Width: 400, Height: 200}) {
		t.Errorf("the card is %+v", element)
	}
}

func TestEachSelectorPicksItsElementAlone(t *testing.T) {
	t.Parallel()
	v := openSite(t, parseProfile(t, "url: "+startServer(t, newPageMux(map[string]string{"/": `
		<ul id=menu><li>a<li class="css-1x2y3z active">b<li><i class=icon>c</i></ul><ul class=list><li id=twin>d<li id=twin>e<li><i class=icon>f</i></ul>
		<p id=":r1:" class="md:flex">g<p data-testid=total>h<form><input name=id value=i></form><x-y></x-y><b class=chip>k</b>
		<script>document.querySelector('x-y').attachShadow({mode: 'open'}).innerHTML = '<b class=chip>j</b>'</script>`}))))
	own, err := v.(*visit).newTab(t.Context(), v.(*visit).variants[0], session{})
	requireNoError(t, err)
	defer own.close()
	requireNoError(t, own.loadWithoutRedirect(own.base))
	taken, err := own.takeScreenshot(site.Framing{}, false)
	requireNoError(t, err)
	named := map[string]string{}
	for _, element := range site.NewContent(taken.snapshot).Elements {
		named[element.Label] = element.Selector
		if count, err := own.page.Locator(element.Selector).Count(); count != 1 {
			t.Errorf("%s picks %d elements (%v)", element.Selector, count, err)
		}
	}
	for label, expected := range map[string]string{"b": "#menu > li:nth-of-type(2)", "c": "#menu .icon", "h": `[data-testid="total"]`, "i": `[name="id"]`, "j": "x-y .chip"} {
		if named[label] != expected {
			t.Errorf("%s is %q, not %q", label, named[label], expected)
		}
	}
}

func TestAVisibleSecretIsDetectedAndNeverRecorded(t *testing.T) {
	const value = "s3cret-Value"
	t.Setenv("KEY", value)
	cases := map[string]string{
		"text":     "<p>" + strings.Repeat("x", 55) + value,
		"split":    "<b>s3cret</b>-Value",
		"input":    "<input value=" + value + ">",
		"shadow":   "<p><template shadowrootmode=open>" + value + "</template></p>",
		"frame":    "<iframe srcdoc=" + value + "></iframe>",
		"password": "<input type=password value=" + value + " id=" + value + " title=" + value + ">",
		"unseen":   "<p hidden>" + value + "<p class=key>" + value + "<p><iframe class=key srcdoc=" + value + "></iframe>",
	}
	page := "<style>section:not(:target) { display: none }</style>"
	steps := ""
	for name, html := range cases {
		page += fmt.Sprintf("<a href=#%s>.</a><section id=%[1]s>%s</section>", name, html)
		steps += fmt.Sprintf("\n\t\t\t- click: \"[href='#%s']\"\n\t\t\t- screenshot: %[1]s", name)
	}
	mux := newPageMux(map[string]string{"/": page + "<a href=/to/" + value + ">.</a>", "/to/" + value: "linked"})
	shots := takeAllShots(t, openSite(t, parseProfile(t, "url: "+startServer(t, mux)+`
mask: .key
pages:
	gone: "/gone?key={{secrets.KEY}}"
	flow:
		route: /
		steps:`+steps)))
	for name := range cases {
		s := shots.getShot(t, "flow/"+shot.Name(name))
		if expected := name != "password" && name != "unseen"; s.Err != nil || site.NewContent(s.Snapshot).ShowsSecret != expected {
			t.Errorf("%s: ShowsSecret is %t (error: %v)", name, !expected, s.Err)
		}
	}
	shots.assertError(t, "gone", "/gone?key={{secrets.KEY}} answered 404 Not Found")
	if all := strings.ToLower(fmt.Sprint(shots)); strings.Contains(all, "s3cr") || !strings.Contains(all, "linked") {
		t.Errorf("the secret is in the records of %s", shots.sortedNames())
	}
}
