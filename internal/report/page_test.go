package report

import (
	"fmt"
	"image"
	"net/url"
	"slices"
	"testing"

	"redline/internal/overview"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/testpage"
)

// JavaScript expressions for what the page shows.
const (
	listedShots  = `all("#list .row").map(e => e.title)`
	selectedShot = `all("#name")[0].title`
	imageWidths  = `all("#stage figure").map(f => [...f.querySelectorAll("img")].map(i => i.naturalWidth).join("+"))`
	// isChangeInView is true if the selected outline is within its pane, and that within the window.
	isChangeInView = `all(".box.selected").map(e => [e, e.closest(".pane")].map(n => n.getBoundingClientRect())).map(([b, p]) =>
		b.top >= p.top && b.bottom <= Math.min(p.bottom, innerHeight) && b.left >= p.left && b.right <= Math.min(p.right, innerWidth))`
	// lowContrastTexts lists the visible texts whose contrast with their background is below 4.5:1.
	lowContrastTexts = `(() => {
		const context = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
		const getLuminance = (colors) => {
			for (context.fillStyle of colors) context.fillRect(0, 0, 1, 1);
			const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map(v => v / 255).map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
			return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
		};
		const listBackgrounds = (e) => e ? [...listBackgrounds(e.parentElement), getComputedStyle(e).backgroundColor] : [];
		const hasText = (e) => e.placeholder || [...e.childNodes].some(n => n.nodeType === Node.TEXT_NODE && n.data.trim());
		return all("body *").filter(hasText).filter(e => {
			const color = getComputedStyle(e, e.placeholder && "::placeholder").color;
			const ratio = getLuminance(listBackgrounds(e)) / getLuminance([...listBackgrounds(e), color]);
			return Math.max(ratio, 1 / ratio) < 4.5;
		}).map(e => e.outerHTML);
	})()`
)

func TestPageRespondsToKeysAndClicks(t *testing.T) {
	const allShots = "truncated,shop/cart," + markupName + ",sale,blog,about"
	f := newMixedFixture(t)
	f.RequireNoError(f.writeReport(f.checkShard(record.Shard{})))
	b := f.startBrowser()
	b.openReport("")
	b.waitForValue(listedShots, allShots)
	b.waitForValue(`all("#chips button").map(e => e.textContent)`, "1 error,1 changed,1 new,1 removed,1 moved,1 identical")
	b.waitForValue(`all("#keys kbd").map(e => e.textContent).join("")`, "JKNP123ZO/Esc")
	b.waitForValue(`all(".card").map(e => e.title)`, "truncated,shop/cart,blog,"+markupName+",sale")
	b.waitForValue(`all(".card[title='shop/cart'] img").map(e => e.naturalWidth > 0 && e.naturalWidth < 100)`, "true,true")
	b.expectReadableText()

	b.clickElement(".card[title=blog]", 0.5)
	b.waitForValue(listedShots, "blog")
	b.waitForValue(selectedShot, "blog")
	b.expectReadableText()
	b.clickElement("#cause", 0.5)
	b.clickElement("#list .row", 0.5)
	b.expectReadableText()

	b.pressKeys("j")
	b.waitForValue(selectedShot, "shop/cart")
	b.waitForValue(imageWidths, "720+720")
	b.expectReadableText()
	b.clickElement("#stage .frame", 0.25)
	b.waitForValue(`Math.round(getComputedStyle(all(".layer")[1]).clipPath.match(/([0-9.]+)%/)[1])`, "25")
	b.clickElement("#side", 0.5)
	b.waitForValue(imageWidths, "720,720")
	b.pressKeys("3")
	b.waitForValue(imageWidths+` + all("#stage img")[0].src.slice(-9)`, "720/diff.png")
	b.waitForValue(`all(".region img").map(e => e.naturalWidth > 0)`, "true,true")

	b.clickElement("#chips [data-tone=new]", 0.5)
	b.clickElement("#chips [data-tone=moved]", 0.5)
	b.waitForValue(listedShots, markupName+",blog")
	b.waitForValue(selectedShot, markupName)
	b.waitForValue(imageWidths, "720")
	b.waitForValue(`document.querySelectorAll("b b, #name *").length`, "0")
	b.pressKeys("/logj")
	b.waitForValue(`all("#no-match").length`, "1")
	b.pressNamedKey("Escape")
	b.waitForValue(listedShots, markupName+",blog")
	b.pressNamedKey("Escape")
	b.waitForValue(`all("#overview").length + ":" + `+listedShots, "1:"+allShots)
}

// expectReadableText checks the contrast of the visible text in both themes.
func (b *headlessBrowser) expectReadableText() {
	b.Helper()
	for scheme, background := range map[string]string{"dark": "rgb(17, 18, 20)", "light": "rgb(236, 237, 240)"} {
		b.sendCommand("Emulation.setEmulatedMedia", `{"features":[{"name":"prefers-color-scheme","value":%q}]}`, scheme)
		b.waitForValue(`getComputedStyle(document.body).backgroundColor`, background)
		b.waitForValue(lowContrastTexts, "")
	}
}

func TestTheAddressNamesTheOpenShot(t *testing.T) {
	const specialName = "shop/café 100% (a+b)@phone"
	const openShotAndAddress = `all("#name").map(e => e.title) + " " + decodeURIComponent(location.hash)`
	f := newFixture(t)
	for _, name := range []string{"home", "shop/big cart", "shop/cart", specialName} {
		f.WritePair(name, testpage.Page{Rows: 1}, testpage.Page{Rows: 1, Clock: "11:11:11"})
	}
	f.RequireNoError(f.writeReport(f.checkShard(record.Shard{})))
	b := f.startBrowser()
	waitForShot := func(name string) {
		t.Helper()
		b.waitForValue(openShotAndAddress, name+" #shot="+name)
	}
	b.openReport("#shot=home")
	b.pressKeys("/cart big")
	waitForShot("shop/big cart")
	b.waitForValue(listedShots, "shop/big cart")
	b.pressNamedKey("Enter")
	b.pressKeys("2")
	b.waitForValue(`all("#stage figure").length + all("#search")[0].value`, "2cart big")
	b.evaluateExpression(`history.back()`)
	waitForShot("home")
	b.pressKeys("jj")
	waitForShot(specialName)
	b.evaluateExpression(`history.back()`)
	waitForShot("shop/big cart")

	for _, encoded := range []string{
		specialName, url.PathEscape(specialName), url.QueryEscape(specialName), url.PathEscape(url.PathEscape(specialName)),
		"shop%2fcafe%cc%81%20100%25%20(a%2bb)%40phone",
	} {
		b.evaluateExpression(`location.hash = "shot=gone%20now"`)
		b.waitForValue(`all("#notice, #name").map(e => e.textContent)`, "This report has no shot named “gone now”.")
		b.evaluateExpression(fmt.Sprintf(`location.hash = %q`, "shot="+encoded))
		b.waitForValue(selectedShot, specialName)
	}
}

func TestTheChangeIsInViewAtEverySize(t *testing.T) {
	const scrollPositions = `new Set(all(".pane").map(e => e.scrollLeft + "," + e.scrollTop)).size`
	f := newFixture(t)
	before := testpage.Page{Width: 1600, Rows: 60}
	after := before
	after.ButtonColor = testpage.ColorFromHex(0x2060E0)
	f.WritePair("tall", before, after)
	f.RequireNoError(f.writeReport(f.checkShard(record.Shard{})))
	b := f.startBrowser()
	b.openReport("")
	b.waitForValue(`all(".swatches i").map(e => e.style.background)`, "rgb(40, 167, 69),rgb(32, 96, 224)")
	b.clickElement(".card", 0.5)
	b.waitForValue(isChangeInView, "true")
	b.pressKeys("2z")
	b.waitForValue(isChangeInView, "true,true")
	b.waitForValue(`all(".frame").map(e => e.offsetWidth)`, "1600,1600")
	b.evaluateExpression(`all(".pane")[0].scrollTo(700, 900)`)
	b.waitForValue(`all(".pane")[1].scrollLeft + ":" + `+scrollPositions, "700:1")
	b.waitForValue(`all("figcaption span").map(e => (r => document.elementFromPoint(r.x + 2, r.y + 2) === e)(e.getBoundingClientRect()))`, "true,true")
	b.pressKeys("z")
	b.waitForValue(isChangeInView, "true,true")

	b.sendCommand("Emulation.setTouchEmulationEnabled", `{"enabled":true}`)
	for _, size := range []image.Point{{390, 844}, {844, 390}} {
		b.sendCommand("Emulation.setDeviceMetricsOverride", `{"width":%d,"height":%d,"deviceScaleFactor":1,"mobile":true}`, size.X, size.Y)
		b.waitForValue(`innerWidth + "," + document.documentElement.scrollWidth`, fmt.Sprintf("%d,%[1]d", size.X))
		b.evaluateExpression(`all("#list .row")[0].click()`)
		b.pressKeys("1")
		b.waitForValue(isChangeInView, "true")
		b.waitForValue(`all(".pane")[0].clientHeight > innerHeight / 2`, "true")
	}
	// A pane's scroll event is delivered at the next frame, by which time a new pane can have replaced it.
	b.evaluateExpression(`(all(".pane")[0].scrollBy(0, -50), all("#slider")[0].click())`)
	b.waitForFrames()
	b.waitForValue(isChangeInView, "true")

	b.pressKeys("z")
	b.waitForValue(`all(".pane")[0].scrollLeft`, "0")
	b.dragFinger(image.Pt(700, 250), image.Pt(400, 250))
	b.waitForValue(`all(".pane")[0].scrollLeft > 100`, "true")
}

func TestLargeReportLoadsOnlyVisibleImages(t *testing.T) {
	f := newMixedFixture(t)
	run := f.checkShard(record.Shard{})
	f.RequireNoError(f.writeReport(run))
	cart := run.Results[1]
	run.Results = []queue.Item{cart}
	for i := range 999 {
		cart.Shot = shot.Name(fmt.Sprint("page-", i))
		run.Results = append(run.Results, cart)
	}
	html, err := renderPage(overview.Subject{Project: "large"}, run, newOverviewCards(run.Results))
	f.RequireNoError(err)
	f.WriteFile("out/"+PageFile, html)

	b := f.startBrowser()
	b.sendCommand("Performance.enable", `{"timeDomain":"threadTicks"}`)
	b.openReport("#shot=page-998")
	b.waitForValue(selectedShot, "page-998")
	b.waitForValue(imageWidths, "720+720")
	b.waitForValue(`[all("#list .row").length, document.images.length]`, "1000,6")
	// The measure is CPU time, which does not depend on the machine's load.
	metrics := b.sendCommand("Performance.getMetrics", `{}`).Metrics
	index := slices.IndexFunc(metrics, func(candidate metric) bool { return candidate.Name == "TaskDuration" })
	if seconds := metrics[index].Value; seconds == 0 || seconds > 5 {
		t.Errorf("the page took %.2f s of CPU time to build", seconds)
	}
	t.Logf("built in %.2f s of CPU time", metrics[index].Value)
}

func TestPageDescribesAnEmptyShard(t *testing.T) {
	f := newMixedFixture(t)
	f.RequireNoError(f.writeReport(f.checkShard(record.Shard{Index: 1, Count: record.MaxShards})))
	b := f.startBrowser()
	b.openReport("")
	b.waitForValue(`all("#verdict, #headline").map(e => e.textContent)`, "pass,Nothing to review. Shard 1/1000 has no shots.")
}
