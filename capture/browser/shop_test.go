package browser

import (
	"fmt"
	"image"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"redline/capture/site"
	"redline/compare"
	"redline/internal/shot"
	"redline/internal/testsite"
)

func TestMain(m *testing.M) {
	if err := os.Setenv(testsite.PasswordVariable, testsite.Password); err != nil {
		panic(err)
	}
	m.Run()
}

// The environment variable SELF_CHECKS sets how often the captures are repeated.
func TestTheShopIsDeterministicAndItsReleasesDifferAsExpected(t *testing.T) {
	t.Parallel()
	shop := testsite.NewSite(testsite.Stable)
	v := openSite(t, testsite.NewProfile(startServer(t, shop)))
	stable := takeAllShots(t, v)
	checks, _ := strconv.Atoi(os.Getenv("SELF_CHECKS"))
	for i := range 2*max(checks, 1) - 1 {
		again := takeAllShots(t, v)
		if differing := stable.listDiffering(again); differing != nil || len(again) != len(stable) {
			t.Fatalf("take %d differs in %s, of %s", i+2, differing, again.sortedNames())
		}
		for name, s := range again {
			if !reflect.DeepEqual(s.Snapshot, stable[name].Snapshot) {
				t.Errorf("the content of %s differs", name)
			}
		}
	}
	stable.assertText(t, "home@desktop", "1/15/2026, 10:30:03", "Fresh this week")
	stable.assertText(t, "order/details@desktop", "Two teapots, invoiced")
	stable.assertText(t, "order/note@desktop", "Ring twice")
	stable.assertText(t, "login@desktop", "Sign in")
	home := site.NewContent(stable["home@desktop"].Snapshot)
	photo := home.Elements[slices.IndexFunc(home.Elements, func(e site.Element) bool { return e.Selector == "#photo" })].Box
	stable.assertPixel(t, "home@desktop", image.Pt(1280, photo.Y+photo.Height+15), image.Pt(photo.X+239, photo.Y+119), "#2a9d8f")
	if shop.CountRequests("GET /leave") != 0 || shop.CountRequests("POST /login") != 1 || shop.CountRequests("POST /api/orders") != 2 {
		t.Errorf("%d sign-outs, %d logins and %d new orders", shop.CountRequests("GET /leave"), shop.CountRequests("POST /login"), shop.CountRequests("POST /api/orders"))
	}

	next := takeAllShots(t, openSite(t, testsite.NewProfile(startServer(t, testsite.NewSite(testsite.New)))))
	for release, shots := range []shotMap{stable, next} {
		if expected := testsite.ListShots(testsite.Release(release)); !slices.Equal(shots.sortedNames(), expected) {
			t.Errorf("the shots are %s, not %s", shots.sortedNames(), expected)
		}
	}
	if actual := stable.listDiffering(next); !slices.Equal(actual, []shot.Name{testsite.Padded, testsite.Repriced}) {
		t.Errorf("the releases differ in %s", actual)
	}
	if was, is := stable[testsite.Repriced].Route, next[testsite.Repriced].Route; was != "/pricing" || is != "/plans" {
		t.Errorf("the routes are %s and %s", was, is)
	}
	var changed image.Rectangle
	before, after := stable.decodeImage(t, testsite.Repriced), next.decodeImage(t, testsite.Repriced)
	for i := range 1280 * 800 {
		if x, y := i%1280, i/1280; before.At(x, y) != after.At(x, y) {
			changed = changed.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if element, _ := site.NewContent(next[testsite.Repriced].Snapshot).FindElement(compare.BoxFromRect(changed)); element.Selector != "#price" || element.Label != "$39" {
		t.Errorf("the change at %v is in %+v", changed, element)
	}
	if all := fmt.Sprint(stable); strings.Contains(all, shop.Token) || strings.Contains(all, testsite.Password) {
		t.Error("a secret is in the shots' records")
	}
}
