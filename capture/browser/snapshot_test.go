package browser

import (
	"slices"
	"strings"
	"testing"

	"redline/capture/dom"
	"redline/capture/site"
	"redline/compare"
)

// assertOnlyVisibleTextIsRecorded checks the snapshot of hiddenTextPage.
func assertOnlyVisibleTextIsRecorded(t *testing.T, taken site.Shot) {
	t.Helper()
	img, err := compare.File{Data: taken.PNG}.Decode()
	requireNoError(t, err)
	taken.Snapshot.BindToImage(img, "")
	snapshot, err := dom.Decode(taken.Snapshot.Encode())
	requireNoError(t, err)
	if text := site.NewContent(snapshot).Text; text != "Total $49\ncut" {
		t.Errorf("the recorded text is %q", text)
	}
	price := snapshot.Elements[snapshot.Texts[1].Element]
	style := strings.Join(snapshot.Styles[price.Style], ";")
	radius := snapshot.Styles[price.Style][slices.Index(snapshot.Properties, "border-radius")]
	if price.Selector != ".price" || snapshot.Elements[price.Parent].Selector != "#total" || radius != "6px" || strings.Contains(style, "token") {
		t.Errorf("the price is %+v, with the style %s", price, style)
	}
}

const hiddenTextPage = `<style>p { margin: 0 }</style><p id=total aria-label=no>Total <b class=price style="border-radius: 6px; background: url(/hidden?token=1)">$49</b>
	<p style="font-family: monospace; width: 3ch; overflow: hidden; white-space: nowrap">cut no</p>
	<p hidden>no<p style="visibility: hidden">no<p style="color: transparent">transparent<p style="color: #fff">white<p style="filter: blur(3px); margin: 20px 0">blurred
	<p style="-webkit-text-security: disc">disc<p style="position: absolute; width: 1px; height: 1px; overflow: hidden">no
	<p style="position: absolute; left: -999px">no<p style="position: relative">covered<i style="position: absolute; inset: 0; background: #fff"></i></p>
	<input type=password value=no><details><summary></summary>no</details>`
